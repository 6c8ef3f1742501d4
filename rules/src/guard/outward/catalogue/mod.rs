//! The catalogue of commands that destroy data or infrastructure, kept as data.

mod cloud;
mod data;
mod form;
mod frameworks;
mod machines;
mod platforms;

use std::fmt::Write;

use base::effect::UNKNOWN;
use base::text::one_line;
use base::{Stop, Verdict, secrets};

pub(super) use self::data::{MONGO, REDIS, SQL_DROP, SQL_TRUNCATE, SQL_UNBOUNDED};
use self::form::Tool;
pub(super) use self::form::command;
use super::Step;

const SECTIONS: &[(&str, &[Entry])] = &[
    ("Databases", data::ENTRIES),
    ("Frameworks", frameworks::ENTRIES),
    ("Containers, clusters and machines", machines::ENTRIES),
    ("Clouds", cloud::ENTRIES),
    ("Platforms and registries", platforms::ENTRIES),
];

pub(super) struct Entry {
    id: &'static str,
    /// Ends a sentence that starts with the command.
    reason: &'static str,
    fallback: &'static str,
    /// Empty where a reader of the tool's own language finds the match.
    tools: &'static [Tool],
    /// Commands that this entry must stop.
    stops: &'static [&'static str],
    /// Commands that no entry may stop.
    passes: &'static [&'static str],
}

impl Entry {
    /// A stop that says what `subject` would do.
    pub fn stop(&self, subject: &str, target: &str) -> Stop {
        let shown = |text: &str| secrets::redact(&text.replace(UNKNOWN, "…")).into_owned();
        let reason = format!("{} {}", one_line(&shown(subject), 160), self.reason);
        Stop::new(self.id, shown(target), reason, self.fallback)
    }
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    SECTIONS.iter().flat_map(|(_, entries)| *entries)
}

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let (program, words) = command(step.run);
    for entry in entries() {
        if let Some(target) = entry.tools.iter().find_map(|tool| tool.target(step, program, words)) {
            verdict.stop(entry.stop(&format!("`{}`", step.run.line()), &target));
        }
    }
}

/// The catalogue as a page of the manual.
pub fn reference() -> String {
    let mut page = include_str!("preface.md").to_owned();
    for (title, entries) in SECTIONS {
        write!(page, "\n## {title}\n").ok();
        for Entry { id, reason, fallback, stops, passes, .. } in *entries {
            let (stops, passes) = (stops.join("\n"), passes.join("\n"));
            write!(page, "\n### `{id}`\n\nThe command {reason} {fallback}\n\n").ok();
            write!(page, "```sh\n# Stopped\n{stops}\n\n# Passed\n{passes}\n```\n").ok();
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_complete_and_has_its_own_id() {
        for entry in entries() {
            assert_eq!(entries().filter(|other| other.id == entry.id).count(), 1, "{}", entry.id);
            assert!(entry.reason.ends_with('.') && entry.fallback.ends_with('.'), "{}", entry.id);
            assert!(!entry.stops.is_empty() && !entry.passes.is_empty(), "{}", entry.id);
        }
    }
}
