//! Which program of a command line failed. A wrapper counts as one, whether or not the table knows it.

use std::path::{Path, PathBuf};

use base::effect::{Run, Sink, is_known};
use base::paths;
use base::text::among;
use shell::kinds::is_script;
use shell::table;
use shell::table::Filter;

use super::signature::Complaint;

/// How many words of a command can name what it does.
const MOST_VERBS: usize = 3;

/// A run, a wrapper around it, or the command that an unlisted wrapper seems to have been given.
#[derive(Debug, Clone)]
pub(super) struct Layer {
    pub run: Run,
    pub wraps: bool,
}

/// What a layer is called in a finding.
pub(super) struct ToolName {
    pub name: String,
    /// The folder of the skill that it is part of.
    pub skill: Option<PathBuf>,
    /// It is a script, a skill or an MCP tool, which somebody wrote instructions for.
    pub custom: bool,
}

pub(super) struct Blame {
    pub layer: Layer,
    /// The word that it would not take: its own name, if it is not installed.
    pub refused: Option<String>,
}

/// The outermost first. A shell that was given the line as one string is no wrapper.
pub(super) fn layers(run: &Run) -> Vec<Layer> {
    let started = |words: &[String]| {
        let (program, args) = words.split_first()?;
        Some(Run { cwd: run.cwd.clone(), ..table::run(program, args.to_vec()) })
    };
    let wrappers = run.through.iter().filter(|words| words.len() > 1 && words[1..].contains(&run.written));
    let mut runs: Vec<_> = wrappers.filter_map(|words| started(words)).chain([run.clone()]).collect();
    runs.extend(handed_on(run).and_then(started));
    let last = runs.len() - 1;
    runs.into_iter().enumerate().map(|(at, run)| Layer { run, wraps: at < last }).collect()
}

/// The command that a program with no row is given: after `--`, or else from a first operand that names a program.
fn handed_on(run: &Run) -> Option<&[String]> {
    let is_listed =
        |word: &str| table::run(word, Vec::new()).command.row.is_some() && !table::is_plain_word(word);
    let is_program = |word: &String| is_listed(word) || is_script(word);
    let args = run.command.row.is_none().then(|| run.words())?;
    let marked = args.iter().position(|arg| arg == "--").map(|at| at + 1);
    let first = || args.iter().position(|arg| !arg.starts_with('-') && !among(arg, "run exec"));
    let rest = &args[marked.or_else(first)?..];
    (rest.len() > 1 && is_program(&rest[0])).then_some(rest)
}

/// The layer that the error names, or else the innermost of the last run that is not a filter.
pub(super) fn blame(runs: &[&Run], complaint: &Complaint) -> Option<Blame> {
    let all: Vec<_> = runs.iter().flat_map(|run| layers(run)).collect();
    let called = |name: &String| all.iter().rfind(|layer| layer.is_called(name));
    if let Some(layer) = complaint.missing.as_ref().and_then(called) {
        return Some(Blame { refused: Some(layer.run.written.clone()), layer: layer.clone() });
    }
    let refuses = |layer: &Layer| complaint.refused(layer.run.words());
    let leads = |at: &usize| *at == 0 || runs[at - 1].flow.output != Sink::Pipe || !is_filter(runs[*at]);
    let last = || layers(runs[(0..runs.len()).rfind(leads)?]).pop();
    // An inner program's name is an argument only to the wrapper around it.
    let named =
        complaint.speakers.iter().find_map(called).or_else(|| all.iter().rfind(|it| refuses(it).is_some()));
    let layer = named.cloned().or_else(|| hidden_wrapper(&all, complaint)).or_else(last)?;
    Some(Blame { refused: refuses(&layer), layer })
}

/// A wrapper that is not on the line, since an alias or another hook put it there, and that shows its usage.
fn hidden_wrapper(all: &[Layer], complaint: &Complaint) -> Option<Layer> {
    let [wrapper, inner, ..] = &complaint.usage[..] else { return None };
    let Layer { run, .. } = all.iter().rfind(|layer| layer.is_called(inner))?;
    let args = [run.written.clone()].into_iter().chain(run.args.clone()).collect();
    Some(Layer { run: table::run(wrapper, args), wraps: true })
}

fn is_filter(run: &Run) -> bool {
    // A pattern or a query is as likely to be at fault as what feeds it.
    run.is("wc")
        || matches!(table::filter(run), Some(Filter::Whole | Filter::End | Filter::Recoded | Filter::Edited))
}

impl Layer {
    fn is_called(&self, name: &str) -> bool {
        self.run.program == name || self.run.command.program == name
    }

    /// The command as it was written.
    pub fn words(&self) -> Vec<String> {
        [&self.run.written].into_iter().chain(&self.run.args).cloned().collect()
    }

    /// The program or script, and the plain words that follow it.
    pub fn lead(&self) -> Vec<String> {
        let verbs = self.run.words().iter().take_while(|word| is_verb(word)).take(MOST_VERBS);
        [&self.run.command.program].into_iter().chain(verbs).cloned().collect()
    }

    pub fn tool(&self) -> ToolName {
        let run = &self.run;
        let script = run.script().filter(|script| is_script(script));
        let own = (run.written.contains('/') && !run.written.contains("bin/")) || is_script(&run.written);
        if let Some(path) = script.or(own.then_some(run.written.as_str())) {
            let whole = paths::normalize(&run.cwd.clone().unwrap_or_default().join(path));
            let is_skill = |folder: &&Path| folder.parent().is_some_and(|all| all.ends_with("skills"));
            let skill = whole.ancestors().skip(1).find(is_skill).map(Path::to_owned);
            let file = paths::name(Path::new(path));
            let name =
                skill.as_ref().map_or_else(|| file.to_owned(), |it| format!("{}/{file}", paths::name(it)));
            return ToolName { name, skill, custom: true };
        }
        let words = [run.command.program.as_str()].into_iter().chain(self.verbs());
        ToolName { name: words.collect::<Vec<_>>().join(" "), skill: None, custom: false }
    }

    fn verbs(&self) -> Vec<&str> {
        let run = &self.run;
        if self.wraps {
            return Vec::from_iter(run.words().iter().map(String::as_str).find(|word| is_verb(word)));
        }
        let operands = run.command.args().operands.into_iter().take_while(|arg| is_known(arg));
        let mut verbs: Vec<_> = operands.filter(|arg| !arg.contains(['/', '=', ' '])).collect();
        let has_two = verbs.first() == Some(&"run") || among(&run.program, "gh glab aws");
        verbs.truncate(if table::of(&run.command).has_verbs() { 1 + usize::from(has_two) } else { 0 });
        verbs
    }
}

fn is_verb(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-:".contains(c))
}
