//! The throwaway script that keeps being rewritten.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::effect::Change;
use base::text::{among, count, digest, one_line};
use base::{Effect, Home, Time};
use ledger::inbox::{Draft, Item, Kind, Payload, State};
use serde::{Deserialize, Serialize};
use shell::kinds::{is_script, is_temp_folder};
use shell::table;

use super::{FailureRate, Observed, Toll, Waste, blame, saved};
use crate::meter::estimated_tokens;

pub(super) const PREFIX: &str = "scripts/";
/// In how many sessions a script must have been written.
const SESSIONS: usize = 3;
/// A script with fewer different words is quicker to write than to look up.
const FEWEST_WORDS: usize = 10;
/// The words that any two scripts share, and how many others it takes to tell what one is for.
const IDIOM: &str = "import from as sys os re json print for in if else not and or is def return with open read load loads dumps \
    stdin items get indent len const let var require console log parse stringify fs readfilesync process";
const FEWEST_TELLING: usize = 5;
const MOST_WORDS: usize = 200;
/// The share of their words that two writings of one script have in common.
const ALIKE: f64 = 0.7;
/// How many of the latest scripts are compared.
const MOST_COMPARED: usize = 2_000;
/// Names that unrelated scripts share.
const ANY_NAME: &str = "test script tmp temp run main debug check fix repro scratch foo a t x";

/// One writing of a throwaway script.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Script {
    /// Those that are its own, sorted.
    pub words: Vec<String>,
    /// Empty if only `file` has it.
    pub text: String,
    /// The words that ran it, such as `uv run python`, if it was given to an interpreter.
    pub runner: Vec<String>,
    pub file: Option<PathBuf>,
    pub cwd: PathBuf,
}

/// The longest script that a command line gives to an interpreter or writes to a file.
pub(super) fn spelled_out(effects: &[Effect], cwd: &Path) -> Option<Script> {
    let script = |text: &String, runner, file| {
        let words =
            memory::words::all(text).filter(|word| word.len() > 1 && !word.contains(char::is_numeric));
        let all: BTreeSet<_> = words.collect();
        let words: Vec<_> = all.iter().filter(|word| !among(word, IDIOM)).take(MOST_WORDS).cloned().collect();
        let is_worth_saving = all.len() >= FEWEST_WORDS && words.len() >= FEWEST_TELLING;
        is_worth_saving.then(|| Script { words, text: text.clone(), runner, file, cwd: cwd.to_owned() })
    };
    let scripts = effects.iter().filter_map(|effect| match effect {
        Effect::Run(run) => {
            let code = table::of(&run.command).interpreter?.code;
            let inline = run.args.iter().skip_while(|arg| !among(arg, code)).nth(1);
            let text =
                inline.or(run.stdin.as_ref().filter(|_| run.args.first().is_none_or(|arg| arg == "-")))?;
            let mut runner = blame::layers(run).first()?.words();
            runner.truncate(runner.iter().position(|word| *word == run.written)? + 1);
            script(text, runner, None)
        }
        Effect::Write { path, change: Change::Rewrite(text), .. } if is_script(path) => {
            script(text.as_ref()?, Vec::new(), Some(path.clone()))
        }
        _ => None,
    });
    scripts.max_by_key(|script| script.words.len())
}

/// A file tool's receipt has no content, so a script in a scratch folder is known by its name alone.
pub(super) fn by_name(path: &Path, cwd: &Path) -> Option<Script> {
    let mut folders = path.strip_prefix(cwd).unwrap_or(path).iter();
    let scratch = folders.any(|part| is_temp_folder(part) || part == "T");
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || "-_".contains(c));
    let (words, file) = (vec![stem.to_owned()], Some(cwd.join(path)));
    let script = Script { words, text: String::new(), runner: Vec::new(), file, cwd: cwd.to_owned() };
    (scratch && is_script(path) && !among(stem, ANY_NAME)).then_some(script)
}

/// The latest calls that wrote a script.
#[derive(Debug, Default)]
pub(super) struct Latest(BTreeMap<(Time, i64), Observed>);

impl Latest {
    pub fn add(&mut self, call: &Observed) {
        if call.reading.script.is_some() {
            self.0.insert((call.at, call.number), call.clone());
        }
        if self.0.len() > MOST_COMPARED {
            self.0.pop_first();
        }
    }

    /// A finding for each that keeps being rewritten. One that the person has settled is not brought up again.
    pub fn drafts(&self, home: &Home, earlier: &[Item], past: bool) -> Vec<Draft> {
        let mut groups: Vec<Vec<&Observed>> = Vec::new();
        for call in self.0.values().rev() {
            match groups.iter_mut().find(|group| is_rewriting(call, words(group[0]))) {
                Some(group) => group.push(call),
                None => groups.push(vec![call]),
            }
        }
        groups.retain(|group| sessions(group) >= SESSIONS);
        groups.iter().filter_map(|group| draft(home, group, earlier, past)).collect()
    }
}

fn sessions(calls: &[&Observed]) -> usize {
    calls.iter().map(|call| &call.session).collect::<BTreeSet<_>>().len()
}

fn words(call: &Observed) -> &[String] {
    call.reading.script.as_ref().map_or(&[], |script| &script.words)
}

/// Whether `call` writes much the same script as one that had these sorted words.
pub(super) fn is_rewriting(call: &Observed, other: &[String]) -> bool {
    let ours = words(call);
    let shared = ours.iter().filter(|word| other.binary_search(word).is_ok()).count();
    shared > 0 && 2.0 * shared as f64 >= ALIKE * (ours.len() + other.len()) as f64
}

/// What the inbox keeps of a script that keeps being written.
#[derive(Serialize, Deserialize)]
pub(super) struct Rewritten {
    pub words: Vec<String>,
    times: usize,
    /// The name that it is saved under.
    #[serde(default)]
    pub saved: String,
    #[serde(flatten)]
    pub toll: Toll,
}

impl Payload for Rewritten {
    const KIND: Kind = Kind::Finding;
}

fn draft(home: &Home, group: &[&Observed], earlier: &[Item], past: bool) -> Option<Draft> {
    let is_alike = |Rewritten { words, .. }| group.iter().any(|call| is_rewriting(call, &words));
    let known = earlier.iter().rfind(|item| item.payload().is_some_and(is_alike));
    if known.is_some_and(|item| matches!(item.state, State::Approved | State::Rejected)) {
        return None;
    }
    let words = words(group[0]).to_vec();
    let subject =
        known.map_or_else(|| format!("{PREFIX}{}", digest(words.join(" "))), |item| item.subject.clone());
    let writings =
        group.iter().filter(|call| call.reading.worked).filter_map(|call| call.reading.script.as_ref());
    let saved = saved::SavedScript::of(&writings.collect::<Vec<_>>(), &subject)?;
    let (times, sessions) = (count(group.len(), "time"), count(sessions(group), "session"));
    let latest = one_line(&group[0].reading.shown, 60);
    let title = format!("A throwaway script was written {times} in {sessions}: {latest}");
    // Running the saved one is a call too, so only the writing is waste.
    let texts =
        group.iter().filter_map(|call| call.reading.script.as_ref()).map(|script| script.text.len() as u64);
    let cost = Waste { calls: 0, tokens: estimated_tokens(texts.sum()) as i64 };
    let toll = Toll { before: FailureRate { failures: group.len(), calls: group.len() }, cost, past };
    let mut draft =
        Draft::of(&Rewritten { words, times: group.len(), saved: saved.name.clone(), toll }, subject, title);
    let samples: String =
        group.iter().take(super::SAMPLES).map(|call| format!("\n  {}", call.reading.shown)).collect();
    draft.content.body =
        format!("Samples:{samples}\nApproving saves the latest, and tells each session that it is there.");
    saved.propose(home, &mut draft);
    Some(draft)
}
