//! The one question that a plan may ask: what belongs under an empty heading of `identity/`. The answer is written there.

use anyhow::{Context, Result};
use base::{Home, text};
use ledger::Ledger;
use ledger::inbox::{Draft, Item, Kind, Payload, State, Tier};
use memory::frontmatter::{self, Document};
use memory::{Store, identity, sections};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const OPTIONS: std::ops::RangeInclusive<usize> = 2..=4;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Gap {
    path: String,
    heading: String,
}

impl Payload for Gap {
    const KIND: Kind = Kind::Decision;
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Question {
    heading: String,
    text: String,
    options: Vec<String>,
}

/// Those that may be asked about: none while a question waits, and never one that the person turned down.
pub(super) struct Gaps(Vec<Gap>);

impl Gaps {
    pub fn find(home: &Home) -> Result<Self> {
        let mut asked = Ledger::open(home)?.items_of(Kind::Decision)?;
        asked.retain(|item| item.payload::<Gap>().is_some());
        let bars = |item: &Item, gap: &Gap| {
            item.is_open() || item.state == State::Rejected && item.payload().as_ref() == Some(gap)
        };
        let gaps = identity::gaps(&Store::at(home)).into_iter().map(|(path, heading)| Gap { path, heading });
        Ok(Self(gaps.filter(|gap| !asked.iter().any(|item| bars(item, gap))).collect()))
    }

    /// What the model is asked. Nothing, if there is no gap.
    pub fn request(&self) -> Option<String> {
        let headings: Vec<_> = self.0.iter().map(|gap| format!("\"{}\"", gap.heading)).collect();
        let request = format!(
            "The person has written nothing about themselves under {}. In `question` you may ask, for them to answer later, one thing that belongs under \
             such a `heading`, if the answer would have changed this plan or their agents' work. Give its `text`, and two to four \
             `options`. The one that they pick is saved as their own words, so make each a whole sentence in the first person. \
             To ask nothing, leave `text` empty.",
            headings.join(", ")
        );
        (!headings.is_empty()).then_some(request)
    }

    /// Files the question if it is about one of these, and returns its item.
    pub fn ask(&self, home: &Home, question: &Question) -> Result<Option<Item>> {
        let is_meant =
            |gap: &&Gap| gap.heading.eq_ignore_ascii_case(question.heading.trim_matches(['#', ' ', '"']));
        let is_whole = !question.text.trim().is_empty() && OPTIONS.contains(&question.options.len());
        let Some(gap) = self.0.iter().find(is_meant).filter(|_| is_whole) else { return Ok(None) };
        let mut draft =
            Draft::of(gap, format!("{}#{}", gap.path, gap.heading), &question.text).tier(Tier::Low);
        draft.content.options = question.options.iter().map(|option| text::one_line(option, 300)).collect();
        draft.content.body = format!(
            "Today's plan asks this. Your answer goes under \"{}\" in {}, which every session is told. Reject it, and that \
             heading is not asked about again.",
            gap.heading, gap.path
        );
        Ok(Some(Ledger::open(home)?.raise(&draft)?.item().clone()))
    }
}

/// Writes the person's answer into `identity/`, if `item` is such a question. Returns a line on what it did.
pub fn fill_gap(home: &Home, item: &Item, answer: &str) -> Result<Option<String>> {
    let Some(Gap { path, heading }) = item.payload() else { return Ok(None) };
    let store = Store::open(home)?;
    let store = store.lock()?;
    let old =
        store.read(&path)?.with_context(|| format!("{path} is gone: put it back, or reject {}", item.id))?;
    let body = Document::parse(path.as_ref(), &old)?.body;
    let body = sections::edit(&body, Some(&heading), &base::secrets::redact(answer), true);
    let new = frontmatter::with_body(path.as_ref(), &old, &body)?;
    store.change(&[(&path, Some(&new))], &format!("the user answered {}", item.id))?;
    Ok(Some(format!("Wrote it under \"{heading}\" in {path}.")))
}
