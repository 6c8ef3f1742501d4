//! A project's rules, compiled into one file so that a hook reads no Markdown.
//!
//! The file is a line of header, the table of [`user_rules::index`], and then each rule as JSON. A hook
//! reads the table, and after it only the rules that the table picks.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;

use base::marks::Marks;
use base::{Home, OrLog, Project, stored};
use memory::frontmatter::Fault;
use user_rules::{Occasion, Rule, index};

use crate::book::{Book, RulePaths};

/// Changes with the layout of the file, of the table or of a rule.
const FORMAT: &str = "rules-4";

#[derive(Debug)]
pub struct Index {
    stamp: String,
    table: String,
    stored: Stored,
}

#[derive(Debug)]
enum Stored {
    /// The file, and where its rules start.
    File(File, u64),
    Memory(String),
}

impl Index {
    /// The index as it was last compiled. Only if there is none are the rule files read.
    pub fn load(home: &Home, project: &Project) -> Self {
        Self::open(home, project)
            .unwrap_or_else(|| Self::rebuild(home, project, &RulePaths::find(home, Some(project))).0)
    }

    /// The index of the rule files as they are now, with their faults if they have changed.
    pub fn refresh(home: &Home, project: &Project) -> (Self, Vec<Fault>) {
        let sources = RulePaths::find(home, Some(project));
        match Self::open(home, project).filter(|index| index.stamp == sources.stamp()) {
            Some(index) => (index, Vec::new()),
            None => Self::rebuild(home, project, &sources),
        }
    }

    /// The same index, leaving the news of any fault to [`Index::refresh`].
    pub fn peek(home: &Home, project: &Project) -> Self {
        let stamp = RulePaths::find(home, Some(project)).stamp();
        Self::open(home, project)
            .filter(|index| index.stamp == stamp)
            .unwrap_or_else(|| Self::unsaved(home, project))
    }

    /// The index of the rule files as they are now, leaving no trace.
    pub fn unsaved(home: &Home, project: &Project) -> Self {
        Self::compile(home, &Book::read(home, Some(project)), project, String::new())
    }

    /// Has every running session take up a change of rules at its next call.
    pub fn discard_all(home: &Home) {
        stored::remove([stored::RULE_INDEX.path(home)]).or_log();
    }

    /// The rules with no `when`, ranked.
    pub fn always(&self) -> Vec<Rule> {
        self.read(index::always(&self.table))
    }

    /// The rules that may fire on `occasion`, ranked.
    pub fn candidates(&self, occasion: &Occasion) -> Vec<Rule> {
        self.read(index::candidates(&self.table, occasion))
    }

    fn read(&self, places: Vec<&str>) -> Vec<Rule> {
        let read = |place: &str| {
            let (start, length) = place.split_once('+')?;
            let (start, length): (usize, usize) = (start.parse().ok()?, length.parse().ok()?);
            match &self.stored {
                Stored::Memory(rules) => serde_json::from_str(rules.get(start..start + length)?).ok(),
                Stored::File(file, offset) => {
                    let mut json = vec![0; length];
                    file.read_exact_at(&mut json, offset + start as u64).ok()?;
                    serde_json::from_str(str::from_utf8(&json).ok()?).ok()
                }
            }
        };
        places.into_iter().filter_map(read).collect()
    }

    /// `None` if it is missing, cut short, or from another release.
    fn open(home: &Home, project: &Project) -> Option<Self> {
        let file = File::open(folder(home).path(&project.root.to_string_lossy())).ok()?;
        let (mut reader, mut header) = (BufReader::with_capacity(128, &file), String::new());
        reader.read_line(&mut header).ok()?;
        let [FORMAT, stamp, table, rules] = header.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (table, rules): (u32, u32) = (table.parse().ok()?, rules.parse().ok()?);
        let offset = header.len() as u64 + u64::from(table);
        (file.metadata().ok()?.len() == offset + u64::from(rules)).then_some(())?;
        let mut table = vec![0; table as usize];
        reader.read_exact(&mut table).ok()?;
        let table = String::from_utf8(table).ok()?;
        Some(Self { stamp: stamp.to_owned(), table, stored: Stored::File(file, offset) })
    }

    fn rebuild(home: &Home, project: &Project, sources: &RulePaths) -> (Self, Vec<Fault>) {
        // Stamped first, so that an edit made during the read is seen next time.
        let stamp = sources.stamp();
        let book = Book::of(sources);
        let index = Self::compile(home, &book, project, stamp);
        if let Self { stamp, table, stored: Stored::Memory(rules) } = &index {
            let text = format!("{FORMAT} {stamp} {} {}\n{table}{rules}", table.len(), rules.len());
            // In a home that cannot be written, each call compiles the rules again.
            folder(home).put(&project.root.to_string_lossy(), &text).or_log();
        }
        (index, book.faults)
    }

    fn compile(home: &Home, book: &Book, project: &Project, stamp: String) -> Self {
        let (mut table, mut rules) = (String::new(), String::new());
        for rule in book.in_force(home, project) {
            let json = serde_json::to_string(rule).unwrap_or_default();
            table += &index::rows(rule, &format!("{}+{}", rules.len(), json.len()));
            rules.extend([&json, "\n"]);
        }
        Self { stamp, table, stored: Stored::Memory(rules) }
    }
}

fn folder(home: &Home) -> Marks {
    stored::RULE_INDEX.marks(home)
}
