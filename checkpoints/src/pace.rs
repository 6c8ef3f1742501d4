//! How long there is.

use std::time::Duration;

use disk::Deadline;

/// The time for one piece of work.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    /// Past this, no further folder or file is begun. What is left is finished later.
    pub soft: Deadline,
    /// Past this, what is under way is given up.
    pub hard: Deadline,
}

impl Pace {
    /// An agent is waiting.
    pub fn of_a_hook() -> Self {
        Self { soft: Deadline::after(Duration::from_secs(1)), hard: Deadline::after(Duration::from_secs(3)) }
    }

    /// Nobody is waiting, but a hook may come to need the lock.
    pub fn of_a_chore() -> Self {
        Self { soft: Deadline::after(Duration::from_millis(500)), hard: Deadline::NEVER }
    }
}
