//! Routines: commands and prompts that run with nobody watching, and the watchdog over them.
//!
//! The system's scheduler calls [`tick`] each minute through one [`entry`]. There is no daemon.

mod agent;
mod check;
mod clock;
mod cycle;
mod digest;
pub mod entry;
mod forgetting;
mod gaps;
mod given;
mod health;
mod irreversible;
mod kinds;
mod pinned;
mod queue;
mod record;
mod remarks;
mod routine;
mod run;
mod templates;
mod tick;
mod tune;
pub mod watchdog;

use anyhow::{Context, Result};
use base::{Home, text};
use memory::Store;
use memory::frontmatter::Fault;
use memory::store::StoreFile;

pub use self::check::{Class, Criterion, LoopTest};
pub use self::clock::Schedule;
pub use self::cycle::{Estimate, set_up};
pub use self::forgetting::{folders, forget_runs, working_in};
pub use self::gaps::fill_gap;
pub use self::health::{Health, Status, health};
pub use self::queue::{OneOff, one_offs};
pub use self::record::{Cause, Run, last_output};
pub use self::remarks::rescue as rescue_remarks;
pub use self::routine::{Agent, Routine, Work};
pub use self::run::run;
pub use self::templates::{TEMPLATES, add};
pub use self::tick::{schedule, tick, unschedule};
pub use self::tune::tune;

/// Where routines are written, in the store.
pub const ROUTINES: &str = "policies/routines";

/// A file in [`ROUTINES`], and what could be made of it.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub path: String,
    pub routine: Result<Routine, Fault>,
}

/// Every routine, by name. Folders below [`ROUTINES`] are left for the routines' own scripts and files.
pub fn declared(home: &Home) -> Vec<Declared> {
    let files = Store::at(home).list(ROUTINES).into_iter().filter(StoreFile::is_content);
    let read = |file: StoreFile| {
        let name = name_of(&file.path)?.to_owned();
        Some(Declared { name, routine: Routine::read(home, &file.path), path: file.path })
    };
    let mut all: Vec<_> = files.filter_map(read).collect();
    all.sort_by(|one, other| one.name.cmp(&other.name));
    all
}

/// The routines whose files can be understood.
pub fn readable(home: &Home) -> impl Iterator<Item = Routine> + use<> {
    declared(home).into_iter().filter_map(|declared| declared.routine.ok())
}

/// The routine called `name`, in any letter case.
pub fn find(home: &Home, name: &str) -> Result<Routine> {
    let (mut all, name) = (declared(home), name.trim_end_matches(".md"));
    let exact = all.iter().position(|each| each.name == name);
    let index = exact.or_else(|| all.iter().position(|each| each.name.eq_ignore_ascii_case(name)));
    let index = index.with_context(|| {
        let names: Vec<_> = all.iter().map(|each| each.name.as_str()).collect();
        let known = match names.join(", ") {
            names if names.is_empty() => format!("write one in {}", home.root().join(ROUTINES).display()),
            names => format!("the routines are {names}"),
        };
        format!("there is no routine `{}`; {known}", text::one_line(name, 60))
    })?;
    Ok(all.swap_remove(index).routine?)
}

/// The name of the routine that a path in the store would hold.
pub fn name_of(path: &str) -> Option<&str> {
    let (name, ending) = path.strip_prefix(ROUTINES)?.strip_prefix('/')?.rsplit_once('.')?;
    let is_prose = text::among(&name.to_lowercase(), "readme _index");
    (ending.eq_ignore_ascii_case("md") && !name.contains('/') && !is_prose).then_some(name)
}
