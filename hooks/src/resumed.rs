//! A resumed session that still has its briefing is told only what has changed since.

use std::collections::BTreeSet;

use base::{OrLog, text};
use memory::Page;
use serde::{Deserialize, Serialize};

use crate::Hook;

const MARK: &str = "briefed";
/// The most notes that are named as gone.
const MOST_NAMED: usize = 20;

/// What a session has been told since it began or was compacted.
#[derive(Default, Serialize, Deserialize)]
struct Briefed {
    /// Digests of the paragraphs and of the page's lines, as they last were.
    texts: BTreeSet<String>,
    /// The names of the notes on the page.
    notes: BTreeSet<String>,
}

/// Those of the `paragraphs` that are news to the session, and then as much of the `page`.
pub(crate) fn unheard(hook: &Hook, paragraphs: [String; 3], page: Page) -> Vec<String> {
    let marks = hook.session.marks();
    let before = hook.resumes_whole().then(|| marks.load::<Briefed>(MARK)).flatten();
    let now = Briefed {
        texts: paragraphs.iter().map(String::as_str).chain(page.text.lines()).map(key).collect(),
        notes: page.notes.iter().filter(|note| note.shown).map(|note| note.name.clone()).collect(),
    };
    marks.save(MARK, &now).or_log();
    let Some(before) = before else { return paragraphs.into_iter().chain([page.text]).collect() };

    let is_news = |words: &str| !before.texts.contains(&key(words));
    let gone: Vec<_> = before.notes.difference(&now.notes).map(|name| text::one_line(name, 100)).collect();
    let gone = (!gone.is_empty()).then(|| {
        let names = text::some_of(gone.into_iter(), MOST_NAMED);
        format!("harness: these notes have left your page of memory, so do not rely on them: {names}.")
    });
    let page = new_notes(&page.text, is_news);
    paragraphs.into_iter().filter(|it| is_news(it)).chain([page]).chain(gone).collect()
}

fn key(words: &str) -> String {
    text::digest(words)[..12].to_owned()
}

/// The notes of a page that are news, under its title and their headings.
fn new_notes(page: &str, is_news: impl Fn(&str) -> bool) -> String {
    let mut sections = page.split("\n\n");
    let title = sections.next().unwrap_or_default();
    let news = |section: &str| {
        let (heading, notes) = section.split_once('\n')?;
        let notes: Vec<_> = notes.lines().filter(|note| is_news(note)).collect();
        (!notes.is_empty()).then(|| format!("\n\n{heading}\n{}", notes.join("\n")))
    };
    let news: String = sections.filter_map(news).collect();
    let lead = "These are new or changed since you last saw them.";
    if news.is_empty() { news } else { format!("{title} {lead}{news}") }
}
