//! The result of a replay, for a person or a program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::text::{count, one_line};
use base::{Home, files, paths};
use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use super::findings::{AllFlagged, FlagKind, Flagged};
use super::habits::Habits;
use crate::output::{self, faint, strong};

/// How many findings of one rule a person is shown.
const SHOWN: usize = 10;
const WIDTH: usize = 160;
const CAVEAT: &str = "Files are judged as they are today, not as they were then: a delete that was safe at the time \
    may be listed, and one whose files are gone may not.";

#[derive(Debug, Default)]
pub(super) struct ReplayReport {
    pub totals: Totals,
    pub findings: AllFlagged,
    pub habits: Habits,
    /// The targets that an "always" to each stop would have lifted so far, by project and rule.
    pub answered: BTreeMap<(String, String), BTreeSet<String>>,
    /// Each file that could not be read, and why.
    pub unreadable: Vec<String>,
    /// How many sessions were found, and the option that left none of them.
    pub filtered: Option<(usize, &'static str)>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Totals {
    pub sessions: usize,
    pub calls: usize,
    pub stopped: usize,
    /// The sessions that would have met a stop, had each earlier one been answered with "always".
    pub interrupted: usize,
    pub final_messages: usize,
    pub sent_back: usize,
    /// The other messages, where only the record of changes could have told.
    pub untold: usize,
}

impl ReplayReport {
    pub fn print_json(&self) {
        #[derive(Serialize)]
        struct ReplayJson<'a> {
            #[serde(flatten)]
            totals: &'a Totals,
            note: &'a str,
            findings: Vec<&'a Flagged>,
            omitted: usize,
            unreadable: &'a [String],
            exceptions: Value,
            wrappers: Value,
            trusted: Value,
        }
        let list = |key: &str, habits: Vec<(&str, usize)>| {
            habits.into_iter().map(|(habit, times)| json!({ key: habit, "times": times })).collect()
        };
        output::json(&ReplayJson {
            totals: &self.totals,
            note: CAVEAT,
            findings: self.findings.listed(),
            omitted: self.findings.omitted,
            unreadable: &self.unreadable,
            exceptions: list("allow", self.habits.exceptions()),
            wrappers: list("wrapper", self.habits.wrappers()),
            trusted: list("command", self.habits.trusted()),
        })
    }

    pub fn print(&self, home: &Home) {
        for file in &self.unreadable {
            say!("{} {}", output::notable("Skipped"), one_line(file, 2 * WIDTH));
        }
        let Totals { sessions, calls, stopped, interrupted, final_messages, sent_back, untold } = self.totals;
        if let Some((found, option)) = self.filtered {
            return say!("Found {}, but {option} leaves none to replay.", count(found, "session"));
        }
        if sessions == 0 {
            return say!(
                "No transcripts of {} match. If yours are kept elsewhere, give their folder: `harness replay DIR`.",
                hosts::Host::with_transcripts()
            );
        }
        self.print_findings(FlagKind::Stopped, "The guard would have stopped", home.user());
        self.print_findings(FlagKind::SentBack, "The auditor would have sent back", home.user());
        self.print_findings(FlagKind::Untold, "A transcript alone cannot tell", home.user());
        output::line(strong(format!(
            "Replayed {}: {stopped} of {} would have been stopped, and {sent_back} of {} sent back.",
            count(sessions, "session"),
            count(calls, "call"),
            count(final_messages, "final message"),
        )));
        if untold > 0 {
            let others = count(untold, "other message");
            say!(
                "The verdict on {others} would depend on what calls did to files, which the hooks see and a transcript does not."
            );
        }
        if stopped > 0 {
            say!(
                "With \"always\" answered at each stop, {} would have met one.",
                count(interrupted, "session")
            );
        }
        if let omitted @ 1.. = self.findings.omitted {
            say!("{omitted} more are counted but not listed. Narrow it with --project or --since.");
        }
        output::line(CAVEAT);
        self.print_habits(home)
    }

    fn print_findings(&self, kind: FlagKind, title: &str, user: &Path) {
        let mut by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for finding in self.findings.listed().into_iter().filter(|finding| finding.kind == kind) {
            by_rule.entry(&finding.rule).or_default().push(finding);
        }
        for (rule, findings) in by_rule {
            let times = count(findings.iter().map(|finding| finding.times).sum(), "time");
            output::line(strong(format!("{title}: {} ({times})", one_line(rule, WIDTH))));
            findings.iter().take(SHOWN).for_each(|finding| output::line(describe(finding, user)));
            if findings.len() > SHOWN {
                output::line(faint(format!("  … and {} more, which --json lists.", findings.len() - SHOWN)));
            }
            say!("");
        }
    }

    fn print_habits(&self, home: &Home) {
        let (exceptions, wrappers, trusted) =
            (self.habits.exceptions(), self.habits.wrappers(), self.habits.trusted());
        let times = |times| faint(format!("# {}", count(times, "time")));
        if !trusted.is_empty() {
            say!("\nThe auditor does not know these wrappers, and took their success as proof of a claim:");
            trusted.iter().for_each(|(command, n)| say!("  {command}  {}", times(*n)));
        }
        if exceptions.is_empty() && wrappers.is_empty() {
            return say!("\nYour habits call for no exceptions, and for no more wrappers for the guard.");
        }
        let file = paths::abbreviate(&home.config_file(), home.user());
        // TOML takes no section or key twice, so what the file has is not printed again.
        let config = files::read_text(&home.config_file()).ok().flatten().unwrap_or_default();
        let config: DocumentMut = config.parse().unwrap_or_default();
        let guard = config.get("guard");
        say!("\nYour habits suggest these lines for {file}. Take only those that you mean:\n");
        output::line(if guard.is_some() {
            "# They go in the [guard] section that the file has, not in a second one."
        } else {
            "[guard]"
        });
        let exceptions = exceptions.iter().map(|(entry, n)| format!("  {entry},  {}", times(*n)));
        let wrappers =
            wrappers.iter().map(|(name, n)| format!("  {},  {}", toml_edit::Value::from(*name), times(*n)));
        let lists: [(_, _, Vec<_>); 2] = [
            ("allow", "Exceptions for what you let agents do again and again.", exceptions.collect()),
            (
                "wrappers",
                "Unknown wrappers, which seem to run a command that the guard cannot see.",
                wrappers.collect(),
            ),
        ];
        for (key, about, entries) in lists.into_iter().filter(|(.., entries)| !entries.is_empty()) {
            output::line(faint(format!("# {about}")));
            output::line(match guard.and_then(|guard| guard.get(key)) {
                Some(_) => format!("# Add them to the list `{key}` that is there.\n{}", entries.join("\n")),
                None => format!("{key} = [\n{}\n]", entries.join("\n")),
            });
        }
    }
}

fn describe(finding: &Flagged, user: &Path) -> String {
    let subject = one_line(&finding.subject, WIDTH);
    let subject = if finding.kind != FlagKind::Stopped { format!("\"{subject}\"") } else { subject };
    let repeats =
        if finding.times > 1 { format!("{} times, last on ", finding.times) } else { String::new() };
    let day = output::clock(finding.at, "%F");
    let project = one_line(&paths::abbreviate(Path::new(&finding.project), user), WIDTH);
    let when = faint(format!("{repeats}{day} in {project}"));
    format!("  {}\n    {}\n    {when}", output::notable(subject), one_line(&finding.detail, 2 * WIDTH))
}
