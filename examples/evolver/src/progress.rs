//! How far a run has come.

use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// Where a run stands after a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The generation that has just been scored, from 0.
    pub generation: u64,
    /// The number of the last generation. The play-off comes after it.
    pub generations: u64,
    /// The generation's best score in training.
    pub best: f64,
}

impl Progress {
    /// Moves a bar that counts generations.
    #[cfg(feature = "mario")]
    pub fn show_on(self, bar: &indicatif::ProgressBar) {
        let is_resumed = self.generation > bar.position() + 1;
        bar.set_length(self.generations);
        bar.set_position(self.generation);
        if is_resumed || self.generation == 0 {
            bar.reset_eta();
        }
        if self.generation < self.generations {
            bar.set_message(format!("best {:.0}", self.best));
        } else {
            bar.set_message("choosing the champion");
        }
    }

    fn tenths(self) -> u64 {
        self.generation * 10 / self.generations.max(1)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "generation {}/{}, best {:.2}", self.generation, self.generations, self.best)
    }
}

/// Progress for a log: a line at the start, at each tenth of the run, and after 30 seconds without one.
#[derive(Debug)]
pub struct ProgressLines<W> {
    log: W,
    last_line: Option<(Progress, Instant)>,
}

impl<W: Write> ProgressLines<W> {
    /// Lines that go to `log`.
    pub fn new(log: W) -> Self {
        ProgressLines { log, last_line: None }
    }

    /// Writes a line if one is due.
    pub fn show(&mut self, now: Progress) {
        let is_due = self
            .last_line
            .is_none_or(|(then, time)| then.tenths() < now.tenths() || time.elapsed() >= LONGEST_SILENCE);
        if is_due {
            // A log that is closed or full is no reason to stop a run.
            let _ = self.log.write_all(format!("{now}\n").as_bytes());
            self.last_line = Some((now, Instant::now()));
        }
    }
}
