//! What a session is given before its first prompt, source by source, and how that has changed.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use base::{Home, Project, paths, stored, text};
use chrono::NaiveDate;
use hosts::Host;
use memory::frontmatter::Document;
use serde::{Deserialize, Serialize};

use super::{Place, figures, median};

/// How many earlier readings make the median.
const KEPT: usize = 28;
/// About right for English. No host ships its tokenizer.
const BYTES_PER_TOKEN: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Ingredient {
    #[strum(to_string = "Instruction files")]
    Instructions,
    Rules,
    #[strum(to_string = "Memory page")]
    Page,
    Skills,
    #[strum(to_string = "MCP tools")]
    McpTools,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Part {
    pub source: Ingredient,
    pub name: String,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub day: NaiveDate,
    pub bytes: BTreeMap<Ingredient, u64>,
}

/// One host in one project.
#[derive(Debug, Clone, Serialize)]
pub struct Upfront {
    pub host: &'static str,
    #[serde(flatten)]
    pub place: Place,
    pub estimated_tokens: u64,
    #[serde(flatten)]
    pub now: Reading,
    /// The largest first.
    pub parts: Vec<Part>,
    /// Oldest first.
    pub earlier: Vec<Reading>,
}

/// What is kept of an [`Upfront`] between runs.
#[derive(Serialize, Deserialize)]
struct History {
    host: String,
    root: PathBuf,
    readings: Vec<Reading>,
    /// It had grown past the margin, so it is measured again wherever the next run starts.
    grown: bool,
}

pub fn estimated_tokens(bytes: u64) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN)
}

impl Ingredient {
    pub const ALL: [Self; 5] = [Self::Instructions, Self::Rules, Self::Page, Self::Skills, Self::McpTools];
}

impl Reading {
    pub fn of(&self, source: Ingredient) -> u64 {
        self.bytes.get(&source).copied().unwrap_or_default()
    }

    pub fn total(&self) -> u64 {
        self.bytes.values().sum()
    }
}

impl Upfront {
    pub(super) fn measure(home: &Home, host: Host, place: Place, tool_bytes: usize) -> Self {
        let today = memory::note::today();
        let mut parts = parts(home, host, &Project::containing(&place.root), tool_bytes);
        parts.retain(|part| part.bytes > 0);
        parts.sort_by_key(|part| std::cmp::Reverse(part.bytes));
        let sum = |source| parts.iter().filter(|part| part.source == source).map(|part| part.bytes).sum();
        let now = Reading { day: today, bytes: Ingredient::ALL.map(|source| (source, sum(source))).into() };
        let stored: Option<History> = stored::UPFRONT.marks(home).load(&mark(host.name(), &place.root));
        let mut earlier = stored.map(|history| history.readings).unwrap_or_default();
        // A day has one reading, its last. The very first stays too, so that the first day has a baseline.
        if earlier.len() > 1 {
            earlier.pop_if(|last| last.day == today);
        }
        earlier.drain(..earlier.len().saturating_sub(KEPT));
        let estimated_tokens = estimated_tokens(now.total());
        Self { host: host.name(), place, estimated_tokens, now, parts, earlier }
    }

    /// The median of a figure over the earlier readings.
    pub(super) fn usual(&self, figure: impl Fn(&Reading) -> u64) -> Option<f64> {
        median(self.earlier.iter().map(|reading| figure(reading) as f64))
    }

    /// How far the total is from its median.
    pub fn change(&self) -> String {
        let usual = self.usual(Reading::total);
        usual.map_or_else(|| "–".to_owned(), |usual| figures::change(self.now.total() as f64, usual))
    }

    pub(super) fn save(&self, home: &Home, grown: bool) -> io::Result<()> {
        let readings = self.earlier.iter().chain([&self.now]).cloned().collect();
        let history = History { host: self.host.to_owned(), root: self.place.root.clone(), readings, grown };
        stored::UPFRONT.marks(home).save(&mark(self.host, &history.root), &history)
    }
}

/// The name of a [`History`].
fn mark(host: &str, root: &Path) -> String {
    format!("{host}-{}", text::digest(root.as_os_str().as_encoded_bytes()))
}

/// The hosts and projects that had grown when they were last measured.
pub(super) fn grown(home: &Home) -> Vec<(String, PathBuf)> {
    let marks = stored::UPFRONT.marks(home);
    let all = marks.names().into_iter().filter_map(|name| marks.load::<History>(&name));
    all.filter(|history| history.grown).map(|history| (history.host, history.root)).collect()
}

fn parts(home: &Home, host: Host, project: &Project, tool_bytes: usize) -> Vec<Part> {
    let (preload, briefing) =
        (host.preload(home.user(), project), hooks::BriefingSize::of(host, home, project));
    let file =
        |source, path: &PathBuf, bytes| Part { source, name: paths::abbreviate(path, home.user()), bytes };
    let own = [
        (Ingredient::Instructions, "identity", briefing.identity),
        (Ingredient::Rules, "always-on rules", briefing.rules),
        (Ingredient::Page, "the page", briefing.page),
        (Ingredient::McpTools, "harness tools", tool_bytes),
    ];
    let mut parts =
        Vec::from(own.map(|(source, name, bytes)| Part { source, name: name.into(), bytes: bytes as u64 }));
    parts.extend(preload.instructions.iter().map(|path| file(Ingredient::Instructions, path, size(path))));
    parts.extend(preload.memory.iter().map(|path| file(Ingredient::Page, path, size(path))));
    parts.extend(preload.rules.iter().map(|path| file(Ingredient::Rules, path, standing_rule(path))));
    parts.extend(preload.skills.iter().map(|path| file(Ingredient::Skills, path, skill_listing(path))));
    parts
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn standing_rule(file: &Path) -> u64 {
    if Document::read(file).is_ok_and(|rule| rule.fields.has("paths")) { 0 } else { size(file) }
}

/// A skill that only the user can call is not listed to the model.
fn skill_listing(file: &Path) -> u64 {
    let Ok(Document { fields, body }) = Document::read(file) else { return 0 };
    if matches!(fields.flag("disable-model-invocation"), Ok(Some(true))) {
        return 0;
    }
    let field = |key| fields.text(key).ok().flatten();
    let name = field("name").or(file.parent().map(paths::name));
    let description = field("description").or(body.lines().next());
    [name, description, field("when_to_use")].into_iter().flatten().map(|text| text.len() as u64).sum()
}
