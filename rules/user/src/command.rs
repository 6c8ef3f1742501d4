//! `when.command`: a program and its leading arguments, wherever its options stand.

use base::args::Args;
use base::effect::{Command, Run};
use base::text::among;

use shell::pattern;
use shell::table::{self, form};

/// A command with each word spelled the first way that its program's synonyms list, and all but its options' names in
/// lower case.
#[derive(Debug)]
pub(super) struct Spelled(Command);

#[derive(Debug)]
pub(super) struct Pattern {
    command: Spelled,
    /// The assignments that it starts with.
    variables: Vec<(String, String)>,
}

impl Spelled {
    /// The ways to read one run: `python -m pip install` is `pip install` too, and `go run ./cmd/acme` is `acme`.
    pub(super) fn readings(run: &Run) -> Vec<Self> {
        let interpreter = run.script().map(|_| Self::as_written(&run.program, &run.args));
        let launched = table::launched(run).map(|(program, args)| Self::as_written(&program, args));
        interpreter.into_iter().chain(launched).chain([Self::new(run.command.clone())]).collect()
    }

    /// With no look past an interpreter.
    pub(super) fn as_written(program: &str, args: &[String]) -> Self {
        let lower = program.to_ascii_lowercase();
        let program = if table::row(plain_name(program)).names.is_empty() { &lower } else { program };
        Self::new(table::read(plain_name(program), args, &[]))
    }

    fn new(mut command: Command) -> Self {
        let synonyms = table::of(&command).synonyms;
        let values = command.parsed.options.iter_mut().filter_map(|(_, value)| value.as_mut());
        let words = values.chain(&mut command.parsed.operands).chain([&mut command.program]);
        words.for_each(|word| word.make_ascii_lowercase());
        let names = command.parsed.options.iter_mut().map(|(name, _)| name);
        for word in names.chain(&mut command.parsed.operands) {
            let term = synonyms.split_whitespace().find(|term| form::is_one_of(term, word));
            if let Some((first, _)) = term.and_then(|term| term.split_once('|')) {
                *word = first.to_owned();
            }
        }
        Self(Command { program: plain_name(&command.program).to_owned(), ..command })
    }

    /// The program and the operands.
    fn leading_words(&self) -> impl Iterator<Item = &str> {
        [&self.0.program].into_iter().chain(&self.0.parsed.operands).map(String::as_str)
    }

    /// Every word that a pattern's operand could stand for.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.leading_words().chain(self.0.parsed.options.iter().filter_map(|(_, value)| value.as_deref()))
    }
}

impl Pattern {
    pub(super) fn parse(written: &str) -> Option<Self> {
        let words = shlex::split(written)?;
        let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let assigned = words.iter().map_while(|word| word.split_once('=').filter(|(name, _)| is_name(name)));
        let variables: Vec<_> = assigned.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let command = match &words[variables.len()..] {
            [] if variables.is_empty() => return None,
            [] => Spelled::as_written("*", &[]),
            [program, args @ ..] => {
                Spelled::as_written(program, args.strip_suffix(&["*".to_owned()]).unwrap_or(args))
            }
        };
        Some(Self { command, variables })
    }

    /// The words that a command must have for this to cover it.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.command.leading_words()
    }

    /// Whether one of the `readings` of a run has this program, these leading operands and these options, and the
    /// line gave the run these variables.
    pub(super) fn covers(&self, readings: &[Spelled], run: Option<&Run>) -> bool {
        let is_set = |(name, wanted): &(String, String)| {
            run.and_then(|run| run.var(name)).is_some_and(|value| pattern::matches(wanted, value))
        };
        let Spelled(own) = &self.command;
        let mut named = readings.iter().filter(|Spelled(it)| pattern::matches(&own.program, &it.program));
        named.any(|Spelled(it)| fits(&own.args(), it)) && self.variables.iter().all(is_set)
    }
}

fn fits(wanted: &Args, command: &Command) -> bool {
    let given = &command.args();
    // In `--env prod`, `prod` is the value of an unlisted option if the other side has it there too.
    let has_value = |option: &str, value: &str| {
        let unlisted = given.doubtful.iter().filter(|(_, at)| given.spells(&given.options[*at].0, option));
        let mut values = given.values(option).chain(unlisted.map(|(at, _)| given.operands[*at]));
        values.any(|given| pattern::matches(value, given))
    };
    let is_value = |operand: usize| {
        let option = wanted.doubtful.iter().find(|(at, _)| *at == operand);
        option.is_some_and(|(_, option)| has_value(&wanted.options[*option].0, wanted.operands[operand]))
    };
    let operands = (0..wanted.operands.len()).filter(|at| !is_value(*at)).map(|at| Some(wanted.operands[at]));
    // `make build deploy` and `rails db:create db:migrate` run each of their operands.
    let is_task = |args: &Args| args.operands.first().is_some_and(|it| it.contains(':'));
    let runs_all = table::of(command).tasks.map_or(is_task(wanted) && is_task(given), |it| it.runs_all);
    let operands = runs_all.then_some(None).into_iter().chain(operands);
    wanted.options.iter().all(|(name, value)| value.map_or_else(|| given.has(name), |it| has_value(name, it)))
        && form::leads(operands, given, pattern::matches).is_some()
}

/// Whether `run` starts as the pattern `written` does.
pub fn starts(written: &str, run: &Run) -> bool {
    Pattern::parse(written).is_some_and(|pattern| pattern.covers(&Spelled::readings(run), Some(run)))
}

/// A program's name without its folder, or the version in `python3.12` and `pip3`.
pub(super) fn plain_name(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or(program);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if among(unversioned, "python pip") { unversioned } else { name }
}

pub(super) fn fault(written: &str) -> Option<String> {
    if written.split_whitespace().any(|word| among(word, "| && || ; >")) {
        return Some(format!("`{written}` is more than one program with its arguments: list each by itself"));
    }
    Pattern::parse(written).is_none().then(|| format!("`{written}` names no program, or leaves a quote open"))
}
