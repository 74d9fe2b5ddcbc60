//! Standard output, whose reader may leave early.

use std::io::{self, BufWriter, StdoutLock, Write};

/// Once the reader has gone, as `head` does, the rest is dropped. So a command still comes to its verdict.
pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    is_closed: bool,
}

impl Output {
    pub fn new() -> Output {
        Output { stdout: BufWriter::new(io::stdout().lock()), is_closed: false }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn unless_closed(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if !self.is_closed {
            match action(&mut self.stdout) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
                result => result?,
            }
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stdout| stdout.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|stdout| stdout.flush())
    }
}
