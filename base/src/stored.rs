//! Every place under `data/`: what it holds, how long that is kept, whether it is backed up, and how it is forgotten.
//!
//! Housekeeping, `backup`, `forget` and the table in `docs/stored.md` all follow from these rows.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use self::Backup::*;
use self::Content::*;
use self::Forget::*;
use self::Kept::*;
use crate::Home;
use crate::marks::Marks;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    pub name: &'static str,
    pub holds: &'static str,
    pub kept: Kept,
    pub backup: Backup,
    pub forget: Forget,
    pub content: Content,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    /// Housekeeping removes each entry that has not changed for this long.
    For(Duration),
    /// Its owner removes what these words say.
    Until(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backup {
    BackedUp,
    /// It lapses soon, can be made again, or holds files as they were.
    NotBackedUp,
}

/// What goes when a session or a project is forgotten.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Forget {
    /// Nothing in it is filed under a session or a project.
    Nothing,
    /// The ledger removes its own rows.
    Rows,
    /// Each file or folder that is named after it goes, and each file that holds its id.
    Files,
    /// Each line that holds its id goes.
    Lines,
    /// Each entry that was kept for it goes.
    Entries,
    /// What its calls changed goes, with the copies.
    Changes,
    /// Each folder with its id anywhere in its bytes goes.
    Folders,
    /// All of it goes, since it is made again on demand.
    All,
    /// The copies of the Markdown files that were changed go.
    Copies,
    /// The improvement loops on its repositories go.
    Loops,
    /// The runs of routines that worked in it go.
    Runs,
}

/// What housekeeping may do to its files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// They quote calls or prompts, plain or as JSON, and are redacted when a secret becomes known.
    Text,
    /// They are made from other stored text, and are dropped when a secret becomes known.
    Derived,
    /// They are left as they are.
    Opaque,
    /// They are not of our writing, so not even one that is named like a draft is touched.
    Foreign,
}

macro_rules! places {
    ($(#[doc = $holds:literal] $id:ident = $name:literal, $kept:expr, $backup:expr, $forget:expr, $content:expr;)*) => {
        $(#[doc = $holds]
        pub const $id: Place =
            Place { name: $name, holds: $holds, kept: $kept, backup: $backup, forget: $forget, content: $content };)*

        pub const PLACES: &[Place] = &[$($id),*];
    };
}

const IN_USE: Kept = Until("While in use");
const OVERWRITTEN: Kept = Until("Overwritten");
const ON_DEMAND: Kept = Until("Made again on demand");

const fn days(count: u64) -> Duration {
    Duration::from_hours(24 * count)
}

places! {
    /// The database. A backup has it copy itself.
    LEDGER = "ledger.db", Until("As `[retention]` says"), NotBackedUp, Rows, Opaque;
    /// What has yet to reach the database.
    SPOOL = "spool", Until("Until written"), BackedUp, Files, Opaque;
    /// Crashes that you have yet to be told of.
    CRASHES = "crashes", Until("Until you are told"), BackedUp, Nothing, Text;
    /// Databases that were set aside.
    CORRUPT = "corrupt", For(days(90)), NotBackedUp, Folders, Opaque;
    /// Outward calls that are unsafe to repeat.
    OPERATIONS = "operations", Until("30 days once closed"), BackedUp, Files, Text;
    /// Which of those may still bear on a call.
    OPEN_OPERATIONS = "open-operations", Until("Until closed"), BackedUp, Nothing, Opaque;
    /// Answers on their way to an agent.
    NEWS = "news", For(days(90)), BackedUp, Files, Text;
    /// Which session took an answer over.
    TAKEN_OVER = "heirs", For(days(90)), BackedUp, Files, Opaque;
    /// When decisions take their defaults.
    ALARMS = "alarms", Until("Until due"), BackedUp, Nothing, Opaque;
    /// Which sessions you are about to be told of, and how the `notify` command last failed.
    NOTIFY = "notify", Until("Until you are told"), NotBackedUp, Nothing, Text;
    /// What fired each rule.
    RULE_FIRINGS = "rule-firings", Until("64 KB a rule"), BackedUp, Lines, Text;
    /// The text of deleted Markdown files.
    DELETED = "deleted", For(days(90)), BackedUp, Copies, Opaque;
    /// Copies by which edits to the store are noticed. Those of its current files stay.
    WATCHED = "watched", For(days(2)), NotBackedUp, Copies, Opaque;
    /// Which of those edits were `harness`'s own.
    STEPS = "steps", For(days(2)), NotBackedUp, Nothing, Opaque;
    /// The store's state at the latest prompt, and git's latest fault.
    STORE = "store", OVERWRITTEN, NotBackedUp, Nothing, Opaque;
    /// Digests of text that agents passed to each other.
    HANDED_ON = "handed-on", Until("The latest 2,000"), BackedUp, Nothing, Opaque;
    /// The ids that each checkout has had.
    PROJECT_IDS = "project-ids", Until("Until its project is forgotten"), BackedUp, Files, Opaque;
    /// What `uninstall` needs to know.
    INSTALLED = "installed", IN_USE, BackedUp, Nothing, Opaque;
    /// What the audit last saw.
    AUDIT = "audit", IN_USE, BackedUp, Files, Opaque;
    /// What `import` has copied.
    IMPORTED = "imported", IN_USE, BackedUp, Nothing, Opaque;
    /// What a session start has cost in each project.
    UPFRONT = "upfront", For(days(365)), BackedUp, Files, Opaque;
    /// The state of each improvement loop.
    IMPROVE = "improve", Until("Until its project is forgotten"), BackedUp, Loops, Foreign;
    /// The notes of each loop's proposer.
    IMPROVE_NOTES = "improve-notes", Until("Until its project is forgotten"), BackedUp, Loops, Foreign;
    /// Each routine's runs and latest output.
    ROUTINES = "routines", Until("The latest 30 runs"), BackedUp, Runs, Text;
    /// What you approved of each routine.
    ROUTINE_PINS = "routine-pins", IN_USE, BackedUp, Nothing, Opaque;
    /// Runs that are queued.
    ONE_OFFS = "one-offs", Until("Until they run"), BackedUp, Runs, Text;
    /// When the scheduler last ran.
    SCHEDULER = "scheduler", OVERWRITTEN, NotBackedUp, Nothing, Opaque;
    /// When each trial was last brought up.
    TRIALS = "trials", OVERWRITTEN, NotBackedUp, Nothing, Opaque;
    /// Your files, as they were before each call, and what it changed.
    CHECKPOINTS = "checkpoints", Until("See [undo](undo.md)"), NotBackedUp, Changes, Foreign;
    /// Your files, as version 0.1 kept them before a call.
    SNAPSHOTS = "snapshots", Until("See [undo](undo.md)"), NotBackedUp, Entries, Foreign;
    /// What `harness trash` removed.
    TRASH = "trash", Until("See [undo](undo.md)"), NotBackedUp, Entries, Foreign;
    /// Stops, whose codes `harness allow` takes.
    STOPPED = "stopped", For(days(1)), NotBackedUp, Files, Text;
    /// Your permission to make a call once.
    GRANTS = "grants", For(Duration::from_mins(30)), NotBackedUp, Files, Text;
    /// Permissions that have been used.
    SPENT = "spent", For(GRANTS.lifetime()), NotBackedUp, Files, Text;
    /// Exceptions for one session, which may be resumed after it ends.
    LIFTED = "lifted", For(days(7)), NotBackedUp, Files, Text;
    /// Pauses.
    PAUSES = "pauses", For(days(1)), NotBackedUp, Files, Opaque;
    /// The reviews that count towards their cap.
    REVIEWS = "reviews", For(Duration::from_hours(6)), NotBackedUp, Files, Opaque;
    /// The limits of each unattended run.
    LEASHES = "leashes", For(days(30)), NotBackedUp, Nothing, Opaque;
    /// The register of sessions.
    LIVE = "live", For(Duration::from_hours(16)), NotBackedUp, Files, Text;
    /// Sessions that ended, until another takes their place.
    GOODBYES = "vacancies", For(LIVE.lifetime()), NotBackedUp, Files, Opaque;
    /// Whose call is on its way to the MCP server.
    MCP_CALLS = "mcp-calls", For(days(1)), NotBackedUp, Files, Opaque;
    /// When each hook last ran.
    FIRED = "fired", OVERWRITTEN, NotBackedUp, Nothing, Opaque;
    /// How much of your plan Claude Code last said was used.
    QUOTA = "quota", For(days(7)), NotBackedUp, Nothing, Opaque;
    /// Since when each host should have run the hooks.
    WIRED = "wired", Until("Until the next install"), NotBackedUp, Nothing, Opaque;
    /// Held while an item is answered.
    INBOX_LOCK = "inbox.lock", IN_USE, NotBackedUp, Nothing, Opaque;
    /// Held while a review is counted.
    REVIEWS_LOCK = "reviews.lock", IN_USE, NotBackedUp, Nothing, Opaque;
    /// Held while due routines are picked.
    ROUTINES_LOCK = "routines.lock", IN_USE, NotBackedUp, Nothing, Opaque;
    /// Held while the store is written.
    STORE_LOCK = "store.lock", IN_USE, NotBackedUp, Nothing, Opaque;
    /// 512 KB held back, so that `allow` and `pause` work on a full disk.
    RESERVE = "reserve", Until("For good"), NotBackedUp, Nothing, Opaque;
    /// When it last ran, and how that went.
    HOUSEKEEPING = "housekeeping", OVERWRITTEN, NotBackedUp, Nothing, Opaque;
    /// How far harvest has read, by row numbers that are used again.
    HARVEST = "harvest", ON_DEMAND, NotBackedUp, All, Text;
    /// The search index, and the notes' fields.
    CACHE = "cache", ON_DEMAND, NotBackedUp, All, Derived;
    /// Each project's compiled rules.
    RULE_INDEX = "rule-index", For(days(30)), NotBackedUp, All, Opaque;
    /// Where each project's secrets files are.
    SECRET_FILES = "secret-files", For(days(1)), NotBackedUp, Files, Opaque;
    /// Each config file as it last could be read.
    LAST_CONFIG = "last-config", For(days(90)), NotBackedUp, All, Opaque;
    /// The [report](report.md).
    REPORT = "report.html", ON_DEMAND, NotBackedUp, All, Derived;
    /// The [debug log](limits.md#the-debug-log), if it is on.
    DEBUG = "debug", Until("The latest 2 MB"), NotBackedUp, All, Text;
    // Last, since a session's marks say what else is its own.
    /// Each session's markers, and your own words in its prompts.
    SESSIONS = "sessions", For(days(90)), NotBackedUp, Files, Text;
}

impl Place {
    pub fn path(self, home: &Home) -> PathBuf {
        home.data().join(self.name)
    }

    /// The place as a folder of marker files.
    pub fn marks(self, home: &Home) -> Marks {
        Marks::new(self.path(home))
    }

    /// How long an entry lasts.
    pub const fn lifetime(self) -> Duration {
        match self.kept {
            For(lifetime) => lifetime,
            Until(_) => Duration::MAX,
        }
    }

    /// Removes the entries that have outlived their time and are not `in_use`, and says how many.
    pub fn expire(self, home: &Home, in_use: impl Fn(&String) -> bool) -> io::Result<usize> {
        let For(lifetime) = self.kept else { return Ok(0) };
        let marks = self.marks(home);
        let is_old =
            |name: &str| marks.time(name).is_some_and(|at| at.elapsed().is_ok_and(|age| age > lifetime));
        remove(marks.names().iter().filter(|name| !in_use(name) && is_old(name)).map(|name| marks.path(name)))
    }
}

/// Removes files and folders, and says how many were there. A hook may take one meanwhile.
pub fn remove(paths: impl IntoIterator<Item = PathBuf>) -> io::Result<usize> {
    let removed =
        |path: PathBuf| match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
            other => other.map(|()| 1),
        };
    paths.into_iter().map(removed).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_in_the_manual_is_current() {
        const HEAD: &str = "| Place | Holds | Kept | Backed up |\n|---|---|---|---|\n";
        let row = |place: &Place| {
            let kept = match place.kept {
                For(lifetime) => crate::text::length_of_time(lifetime),
                Until(words) => words.to_owned(),
            };
            let backed_up = if place.backup == BackedUp { "Yes" } else { "No" };
            format!("| `{}` |{} | {kept} | {backed_up} |\n", place.name, place.holds.trim_end_matches('.'))
        };
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/stored.md");
        let page = fs::read_to_string(file).unwrap();
        let (before, rest) = page.split_once(HEAD).unwrap();
        // The others are bookkeeping, which nobody needs to look up.
        let is_shown = |place: &&Place| {
            matches!(place.content, Text | Foreign) || [SPOOL, CORRUPT, DELETED, WATCHED].contains(place)
        };
        let rows: String = PLACES.iter().filter(is_shown).map(row).collect();
        let after = rest.split_once("\n\n").unwrap().1;
        expect_test::expect_file![file].assert_eq(&format!("{before}{HEAD}{rows}\n{after}"));
    }
}
