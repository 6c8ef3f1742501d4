//! What this user does again and again, and the config that would suit it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::effect;
use base::effect::Run;
use base::text::{self, among};
use base::{Effect, Stop, secrets};
use shell::table::{self, Role};

/// How often something must happen to be a habit.
const OFTEN: usize = 3;
/// The most different things that one tally counts, and the longest.
const MOST_COUNTED: usize = 10_000;
const LONGEST: usize = 500;
/// The most that are suggested of each sort.
const MOST_SUGGESTED: usize = 20;

/// Programs that take the names of others without running them, besides those in the table.
const NAMERS: &str = "help tldr info for apt-cache dpkg dnf yum apk pacman snap service journalctl";

/// How often each thing was seen.
#[derive(Debug, Default)]
struct Frequencies(BTreeMap<String, usize>);

impl Frequencies {
    fn add(&mut self, thing: String) {
        // A line of config with a secret taken out of it would not work.
        let printable =
            thing.len() <= LONGEST && secrets::find(&thing).is_empty() && text::printable(&thing) == thing;
        if printable && (self.0.len() < MOST_COUNTED || self.0.contains_key(&thing)) {
            *self.0.entry(thing).or_default() += 1;
        }
    }

    /// The things seen at least `least` times, commonest first.
    fn top(&self, least: usize) -> Vec<(&str, usize)> {
        let counts = self.0.iter().map(|(thing, times)| (thing.as_str(), *times));
        let mut top: Vec<_> = counts.filter(|(_, times)| *times >= least).collect();
        top.sort_by_key(|(_, times)| Reverse(*times));
        top.truncate(MOST_SUGGESTED);
        top
    }
}

#[derive(Debug, Default)]
pub(super) struct Habits {
    exceptions: Frequencies,
    wrappers: Frequencies,
    trusted: Frequencies,
}

impl Habits {
    pub fn note_stop(&mut self, stop: Stop, project: &str) {
        let fields = [("rule", stop.rule.as_str()), ("target", &stop.target), ("project", project)];
        self.exceptions.add(toml_edit::InlineTable::from_iter(fields).to_string());
    }

    /// Notes the programs that seem to run the rest of their line, where the guard did not look inside.
    pub fn note_wrappers(&mut self, effects: &[Effect]) {
        for (wrapper, wrapped) in effect::runs(effects).filter(|run| !run.scripted).filter_map(wrapping) {
            if !effect::runs(effects).any(|run| run.program == wrapped) {
                self.wrappers.add(wrapper);
            }
        }
    }

    pub fn note_trusted(&mut self, command: &str) {
        self.trusted.add(text::one_line(&secrets::redact(command), 100));
    }

    /// Entries for `allow`, in TOML.
    pub fn exceptions(&self) -> Vec<(&str, usize)> {
        self.exceptions.top(OFTEN)
    }

    pub fn wrappers(&self) -> Vec<(&str, usize)> {
        self.wrappers.top(OFTEN)
    }

    /// Commands that the auditor does not know, and took for the check that a message claimed.
    pub fn trusted(&self) -> Vec<(&str, usize)> {
        self.trusted.top(1)
    }
}

/// The leading words of `run` as `wrappers` would list them, and the program that they seem to run.
fn wrapping(run: &Run) -> Option<(String, &str)> {
    if table::named(&run.program).is_some() || among(&run.program, NAMERS) {
        return None;
    }
    let is_program = |word: &String| {
        table::named(word).is_some_and(|row| row.role != Role::Plain) || among(word, "git gh rm mv")
    };
    let at = run.args.iter().position(is_program).filter(|at| at + 1 < run.args.len())?;
    let is_subcommand = |word: &&String| word.starts_with(char::is_alphabetic) && text::quote(word) == **word;
    let leading: Vec<_> = run.args[..at].iter().take_while(is_subcommand).collect();
    // Flags may come between, if `--` marks where they end.
    let fits = leading.len() <= 2 && (leading.len() == at || run.args[at - 1] == "--");
    let words = [&run.program].into_iter().chain(leading).map(String::as_str);
    fits.then(|| (words.collect::<Vec<_>>().join(" "), run.args[at].as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapper_is_a_program_that_is_followed_by_a_command() {
        let wrapper = |line: &str| {
            let mut words = line.split(' ').map(str::to_owned);
            let run = Run { program: words.next().unwrap(), args: words.collect(), ..Run::default() };
            wrapping(&run).map(|(wrapper, _)| wrapper)
        };
        assert_eq!(wrapper("with-env git push").as_deref(), Some("with-env"));
        assert_eq!(wrapper("keybox run --env=dev -- npm test").as_deref(), Some("keybox run"));
        for line in ["which git cargo", "git rm old.txt", "tool --shell bash x", "tool completion bash"] {
            assert_eq!(wrapper(line), None, "{line}");
        }
    }
}
