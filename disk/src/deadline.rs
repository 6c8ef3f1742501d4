//! When to give up, if ever.

use std::io;
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(time: Duration) -> Self {
        Self(Some(Instant::now() + time))
    }

    /// The same, unless that leaves less than `time`.
    pub fn or_after(self, time: Duration) -> Self {
        Self(self.0.map(|end| end.max(Instant::now() + time)))
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    pub fn left(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn check(self) -> io::Result<()> {
        if self.has_passed() { Err(Self::missed()) } else { Ok(()) }
    }

    pub fn missed() -> io::Error {
        io::Error::new(io::ErrorKind::TimedOut, "it took too long")
    }
}
