//! The one inbox: all that waits for the person.
//!
//! Whoever sees a cause calls [`Ledger::raise`], as often as it likes, and [`Ledger::resolve`] once the cause is
//! gone. A sweep that sees all its causes at once calls [`Ledger::reconcile`].

mod decisions;
mod expiry;
mod item;
mod notify;
mod options;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use self::decisions::{Asked, Impact, Question, Terms, take_asked};
pub use self::expiry::take_due_defaults;
pub use self::item::{
    Action, Branch, Content, Draft, HistoryLine, Item, Kind, Payload, Quoted, State, Tier, amended,
};
pub use self::notify::{notify, notify_failure};
pub use self::read::{glance, peek};
pub use self::write::Raised;
#[cfg(doc)]
use crate::Ledger;
