//! Who is working: one marker file for each session, dated by its latest hook.

mod cleared;
pub(crate) mod collisions;
pub(crate) mod company;
mod introductions;
mod member;
mod presence;
mod seat;
mod shared;
mod status;
pub(crate) mod stops;
mod strays;

pub(crate) use self::cleared::predecessor;
pub(crate) use self::introductions::introduce;
pub use self::member::{FOCUS_LIMIT, Member, set_focus};
pub(crate) use self::member::{focus, work_tree};
pub(crate) use self::presence::{follow, has_crashed_since};
pub use self::seat::{Pane, Terminal};
pub(crate) use self::shared::check_shared;
pub use self::status::{State, Status, statuses, statuses_given};
pub use self::stops::blocking_stop;
