//! The doctor's look at the database and at what the home takes up, and `--fix`.

use anyhow::Result;
use base::text::count;
use base::{Config, Home, paths};
use disk::keep::size;
use hosts::Fault;
use ledger::{Health, Ledger, Rebuilt};
use memory::store::Class;

use super::Section;
use crate::stored::places::{bytes_under, sizes};
use crate::stored::tally;

pub(crate) const REBUILD: &str =
    "Run `harness doctor --fix`, which sets the database aside and rebuilds what it can.";

/// How many of the places under `data/` are named beside the database, the snapshots and the trash.
const LARGEST: usize = 2;

pub(super) fn examine(home: &Home, section: &mut Section) {
    let database = Ledger::file(home);
    let database = database.display();
    match Health::of(home) {
        Health::Absent => section.notes.push("nothing is recorded yet".into()),
        Health::Sound => section.passed.push("the database is sound".into()),
        Health::Corrupt(why) => section.faults.push(Fault::new(
            format!("The database is broken: {database}: {why}"),
            REBUILD,
        )),
        Health::Newer(newer) => {
            let fix = "Install the newer release. Until then the guard holds, and the log and the inbox are closed.";
            return section.faults.push(Fault::new(format!("In {}, {newer}", home.root().display()), fix));
        }
        Health::Unavailable(why) => section.faults.push(Fault::new(
            format!("The database cannot be used just now: {database}: {why}"),
            "Close the program that holds it, make room on the disk, or make it writable. Leave it where it is.",
        )),
    }
    if home.data().exists() && !can_write(home) {
        let problem = format!("{} cannot be written, so nothing is recorded.", home.data().display());
        section
            .faults
            .push(Fault::new(problem, "Make room on the disk, or make it a folder that you can write."));
    }
}

/// A full disk still takes an empty file.
fn can_write(home: &Home) -> bool {
    tempfile::tempfile_in(home.data())
        .and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4_096]))
        .is_ok()
}

pub(super) fn sizes_of(home: &Home) -> Section {
    let (mut places, config) = (sizes(home), Config::load(home, None));
    let days = |days: u32| if days == 0 { "for good".to_owned() } else { count(days as usize, "day") };
    let mut take = |name| places.extract_if(.., |(place, _)| place == name).map(|(_, bytes)| bytes).sum();
    let markdown = Class::ALL.iter().map(|class| bytes_under(&home.root().join(class.folder()))).sum();
    let (receipts, inbox) = (days(config.retention.receipts_days), days(config.retention.inbox_days));
    let mut notes = vec![
        format!(
            "database {}; receipts are kept {receipts}, closed inbox items {inbox}",
            size(take("ledger.db"))
        ),
        format!("snapshots {} of {} MB", size(take("snapshots")), config.snapshots.max_mb),
        format!("trash {} of {} MB", size(take("trash")), config.trash.max_mb),
        format!(
            "Markdown {}, and its history {}",
            size(markdown),
            size(bytes_under(&home.root().join(".git")))
        ),
    ];
    let largest = places.iter().take(LARGEST).map(|(name, bytes)| format!("; {name} {}", size(*bytes)));
    let rest = size(places.iter().map(|(_, bytes)| bytes).sum());
    notes.push(format!("markers and caches {rest}{}", largest.collect::<String>()));
    Section { notes, ..Section::new("Sizes") }
}

/// Only a database that is known to be corrupt is touched.
pub(super) fn fix(home: &Home) -> Result<Section> {
    let mut section = Section::new("Repair");
    if !matches!(Health::of(home), Health::Corrupt(_)) {
        section.notes.push("the database shows no damage, so it was left as it is".into());
        return Ok(section);
    }
    let Rebuilt { aside, salvaged } = Ledger::rebuild(home)?;
    section.passed = vec![
        format!(
            "set the database aside, with its write-ahead log, in {}",
            paths::abbreviate(&aside, home.user())
        ),
        format!("started a new one; rows saved: {}", tally(&salvaged)),
        format!("filed {} again", count(rulebook::capture::refile(home)?, "waiting capture")),
    ];
    crate::operations::sweep(home)?;
    Ok(section)
}
