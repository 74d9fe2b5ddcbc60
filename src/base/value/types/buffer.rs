use std::fmt::{self, Write};

use smallvec::SmallVec;

/// Text that stays on the stack while it is short.
#[derive(Default)]
pub(crate) struct Buffer(SmallVec<[u8; 128]>);

impl Buffer {
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).expect("only whole strings are added")
    }

    pub fn push(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
