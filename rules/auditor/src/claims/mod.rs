//! The auditor: a final message into claims, calls into facts, and each claim held against those facts.
//!
//! To audit with no database, give each event of a session to [`History::observe`] and call [`check`].

mod claim;
mod evidence;
mod extract;
mod history;
mod judge;

use base::config::Claims;

pub use self::claim::{Admissions, Certainty, Claim, Extent, Mentions};
pub(crate) use self::evidence::is_call_of;
pub use self::evidence::{
    FileRevision, Look, Witness, bears_on_tests, facts, failed_tests, of_background, plain,
};
pub use self::extract::{claim_of_making, claims};
pub use self::history::History;
pub use self::judge::{Assessment, Unproven, failure_to_run, judge, topics};

/// Holds every claim in `message` against `history`.
pub fn check(message: &str, history: &History, config: &Claims) -> Assessment {
    judge(&claims(message, config), history)
}
