//! The keys that settle an item, in `harness inbox` and in `harness watch` alike.

use ledger::inbox::{Item, Kind};

use super::settle::Settlement;
use crate::output::strong;

#[derive(Debug)]
pub(crate) enum Press {
    Choose(Settlement),
    Write(Writing),
}

/// A choice that takes a line of the person's own.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Writing {
    Reason,
    Answer,
}

impl Writing {
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Reason => "Why? (Enter for no reason, Esc to go back)",
            Self::Answer => "Your answer (Esc to go back):",
        }
    }

    pub fn choice(self, words: String) -> Option<Settlement> {
        match self {
            Self::Reason => Some(Settlement::Reject(words)),
            Self::Answer => (!words.trim().is_empty()).then_some(Settlement::OwnWords(words)),
        }
    }
}

pub(crate) fn press(item: &Item, key: char) -> Option<Press> {
    let options = &item.content.options;
    match key {
        'a' if options.is_empty() || item.kind == Kind::Stop => Some(Press::Choose(Settlement::Approve)),
        'r' if item.kind != Kind::Operation => Some(Press::Write(Writing::Reason)),
        'o' if item.kind == Kind::Decision => Some(Press::Write(Writing::Answer)),
        '1'..='9' => {
            Some(Press::Choose(Settlement::Option(options.get(key as usize - '1' as usize)?.clone())))
        }
        _ => None,
    }
}

/// Each key that the item takes, with what it does.
pub(crate) fn offered(item: &Item) -> Vec<String> {
    let (content, is_finding) = (&item.content, item.kind == Kind::Finding);
    let mut keys = match content.options.len() {
        0 => vec![hint("a", if is_finding && content.actions.is_empty() { "dealt with" } else { "approve" })],
        _ if item.kind == Kind::Stop => {
            content.options.iter().zip(1..).map(|(option, key)| hint(&key.to_string(), option)).collect()
        }
        last => vec![hint(&format!("1-{last}"), "answer")],
    };
    for (key, meaning) in [('o', "other"), ('r', if is_finding { "dismiss" } else { "reject" })] {
        keys.extend(press(item, key).map(|_| hint(&key.to_string(), meaning)));
    }
    keys
}

pub(crate) fn hint(key: &str, meaning: &str) -> String {
    format!("{} {meaning}", strong(format!("[{key}]")))
}
