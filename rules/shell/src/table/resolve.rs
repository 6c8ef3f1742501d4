//! From the words of a run to its program, options and operands, and whether it is a dry run.

use base::args::{Args, Style};
use base::config::Taught;
use base::effect::{Command, Run};
use base::paths;
use base::text::among;

use super::{Program, Spelling, Use, form};

/// Long options with which any program only says what it would do.
const DRY_RUN: &str = "dry-run dryrun dryRun dry_run dry noop pretend preview-only what-if help";
/// Options that take no value in any program that does not say so.
const FLAGS: &str = "--no-* --verbose --quiet --silent --debug --yes --force";
/// Words that are a subcommand, whatever option comes before them.
const VERBS: &str = "get list ls show view describe status logs search help run add install";
/// The most words that an interpreter is given ahead of its script.
const MOST_LEADING: usize = 24;

/// Reads a run by its program's row, and by what the user has `taught` about that program.
pub fn resolve(program: &str, args: &[String], taught: &[&Taught]) -> Command {
    let position = super::position(program);
    match super::at(position).script(args) {
        Some((script, from)) => Command { from, ..read(&script_name(script, taught), &args[from..], taught) },
        None => read_by(position, program, args, taught),
    }
}

/// A module such as `tools.wipe` goes by its file's name, if that is how it was `taught`.
fn script_name(script: &str, taught: &[&Taught]) -> String {
    let name = paths::name(script.as_ref());
    let file = format!("{}.py", name.rsplit('.').next().unwrap_or(name));
    let is_taught = |name: &str| taught.iter().any(|row| row.is_about(name));
    if is_taught(&file) && !is_taught(name) { file } else { name.to_owned() }
}

/// Like [`resolve`], with no look past an interpreter.
pub fn read(program: &str, words: &[String], taught: &[&Taught]) -> Command {
    read_by(super::position(program), program, words, taught)
}

fn read_by(position: Option<usize>, program: &str, words: &[String], taught: &[&Taught]) -> Command {
    let row = super::at(position);
    let taught = || taught.iter().filter(|it| it.is_about(program));
    let listed = |column: fn(&Taught) -> &Vec<String>| {
        taught().flat_map(|it| column(it)).map(String::as_str).collect::<Vec<_>>().join(" ")
    };
    let (mut valued, flags, dry_run) =
        (listed(|it| &it.valued), listed(|it| &it.flags), listed(|it| &it.dry_run));

    // Programs in Go take `-env` for `--env`.
    valued.extend(
        taught()
            .flat_map(|it| &it.valued)
            .filter_map(|it| it.strip_prefix("--"))
            .flat_map(|name| [" -", name]),
    );

    let respelled = row.respell(words);
    let words = respelled.as_deref().unwrap_or(words);
    let mut parsed = row.read(words, &valued);
    // Which options take a value depends on the subcommand, which a first reading finds.
    let common = valued.len();
    for it in row.does.iter().filter(|it| it.options().next().is_some() && it.fit(&parsed).is_some()) {
        valued.extend(it.options().flat_map(|options| [" ", options]));
    }
    if valued.len() > common {
        parsed = row.read(words, &valued);
    }
    parsed.settle(|option, _| among(option, &flags));

    let is_taught_dry = |option| is_given(option, words, &parsed, &[&valued, &flags, &dry_run]);
    let dry_run = (row.is_dry_run(words, &parsed) || dry_run.split_whitespace().any(is_taught_dry))
        && !calls_off_dry_run(words);
    Command { program: program.to_owned(), row: position, from: 0, dry_run, parsed: parsed.owned() }
}

/// Whether `words` give a taught `option`. `-vn` holds `-n`, but with more letters that are not `listed`, as in
/// `-name`, it may be one option.
fn is_given(option: &str, words: &[String], parsed: &Args, listed: &[&str]) -> bool {
    let is_unlisted = |letter: &char| !listed.iter().any(|list| among(&format!("-{letter}"), list));
    let mut clusters =
        words.iter().filter_map(|word| word.strip_prefix('-').filter(|it| !it.starts_with('-')));
    match option.strip_prefix('-') {
        Some(letter) if letter.len() == 1 => {
            form::is_given(option, parsed)
                && clusters.any(|it| it.contains(letter) && it.chars().filter(is_unlisted).count() < 2)
        }
        Some(name) => form::is_given(option, parsed) || clusters.any(|it| it == name),
        None => form::is_given(option, parsed),
    }
}

/// Whether `words` say `--no-dry-run`, `--dry-run=false` or `--dry-run false`.
fn calls_off_dry_run(words: &[String]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let next = words.get(at + 1).filter(|next| next.eq_ignore_ascii_case("false"));
        let (option, value) = word.split_once('=').unwrap_or((word, next.map_or("", String::as_str)));
        let name = option.strip_prefix("--no-").or(option.strip_prefix('-').filter(|_| form::is_off(value)));
        name.is_some_and(|name| among(name.trim_start_matches('-'), DRY_RUN))
    })
}

/// A run that is known by its words alone.
pub fn run(written: &str, args: Vec<String>) -> Run {
    let program = written.rsplit('/').next().unwrap_or_default().to_owned();
    let command = resolve(&program, &args, &[]);
    Run { program, written: written.to_owned(), args, command, ..Run::default() }
}

impl Program {
    /// `words` as this program reads them, where the options in `valued` take a value too.
    pub fn read<'a>(&self, words: &'a [String], valued: &str) -> Args<'a> {
        self.settled(Args::styled(words, &[self.valued, valued].join(" "), self.style()))
    }

    /// The options before the first operand, and the words from there on.
    pub fn leading<'a>(&self, words: &'a [String], valued: &str) -> (Args<'a>, &'a [String]) {
        let (options, rest) = Args::leading(words, &[self.valued, valued].join(" "));
        (self.settled(options), rest)
    }

    pub fn style(&self) -> Style {
        match self.spelling {
            Spelling::Abbreviated(whole) => Style::Abbreviated(whole),
            Spelling::SingleDash => Style::LongestCluster(1),
            Spelling::Unknown => Style::LongestCluster(4),
            Spelling::Getopt | Spelling::Toolchain | Spelling::Kinds => Style::Getopt,
        }
    }

    /// Leaves in doubt only the operands that follow an option which nobody listed.
    fn settled<'a>(&self, mut args: Args<'a>) -> Args<'a> {
        let is_flag = |option: &str, list: &str| {
            list.split_whitespace().any(|flag| {
                crate::pattern::matches_stars(flag, option) || (flag == "-?" && option.len() == 2)
            })
        };
        let is_level = |word: &str| among(word, "true false") || word.parse::<u8>().is_ok();
        args.settle(|option, operand| {
            is_flag(option, self.flags)
                || among(operand, VERBS)
                || (is_flag(option, FLAGS) && !is_level(operand))
        });
        args
    }

    /// The script or module that an interpreter is given, and where the words that go to it start.
    fn script<'a>(&self, words: &'a [String]) -> Option<(&'a str, usize)> {
        let interpreter = self.interpreter?;
        let mut operands = 0;
        for (end, word) in (1..=MOST_LEADING).zip(words) {
            let args = self.read(&words[..end], interpreter.code);
            if args.has(interpreter.code) || args.has(interpreter.own) || word == "-" {
                return None;
            }
            if let Some(module) = args.value(interpreter.module) {
                return Some((module, end));
            }
            if args.operands.len() == operands {
                continue;
            }
            let is_script = crate::kinds::is_script(word);
            let may_be_value =
                args.is_doubtful(operands) && !word.contains('/') && super::position(word).is_none();
            if is_script || !(word == interpreter.verb || (may_be_value && end < words.len())) {
                return (is_script || interpreter.verb.is_empty()).then_some((word, end));
            }
            operands += 1;
        }
        None
    }

    /// The words in a form that `getopt` can read, if they are not in one.
    fn respell(&self, words: &[String]) -> Option<Vec<String>> {
        let is_value = |at: usize| {
            let mut valued = self.does.iter().flat_map(Use::options).chain([self.valued]);
            at > 0 && valued.any(|options| among(&words[at - 1], options))
        };
        let parts = |(at, word): (usize, &String)| match word.split_once('/') {
            Some((kind, name))
                if !(kind.is_empty() || name.is_empty() || name.contains(['.', '/']) || is_value(at))
                    && kind.chars().all(char::is_alphabetic) =>
            {
                vec![kind.to_owned(), name.to_owned()]
            }
            _ => vec![word.clone()],
        };
        match self.spelling {
            Spelling::Toolchain if words.first()?.starts_with('+') => Some(words[1..].to_vec()),
            Spelling::Kinds if words.iter().any(|word| word == "delete") => {
                Some(words.iter().enumerate().flat_map(parts).collect())
            }
            _ => None,
        }
    }

    fn is_dry_run(&self, words: &[String], args: &Args) -> bool {
        // Anywhere but last, these are as likely to name a host or a version.
        let asks = |word: &String| among(word, "-h --version") && !among(word, self.flags);
        // These count after `--` too, since they are passed on: `npm run deploy -- --dry-run`.
        let says_so = |word: &String| {
            let option = word.split('=').next().unwrap_or_default();
            let is_named = option.starts_with('-') && among(option.trim_start_matches('-'), DRY_RUN);
            is_named && !args.options.iter().any(|(_, value)| *value == Some(word))
        };
        // To `make`, `help` is one target among others.
        (words.first().is_some_and(|word| word == "help") && !self.tasks.is_some_and(|tasks| tasks.runs_all))
            || words.last().is_some_and(asks)
            || words.iter().any(says_so)
            || (!self.dry_run.is_empty() && form::fit(self.dry_run, args).is_some())
    }
}
