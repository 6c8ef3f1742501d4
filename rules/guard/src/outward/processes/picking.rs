//! Which processes a command picks, by itself or through the programs that feed it.

use std::path::Path;

use base::effect::{Run, is_known};
use base::paths;
use base::text::among;
use regex_lite::Regex;
use shell::args::Args;
use shell::table::{self, Deed, Filter, Pick};
use shell::view::Process;

use super::Step;

const SIGNALS: &str = "HUP INT QUIT ABRT KILL TERM STOP TSTP CONT USR1 USR2 WINCH INFO";

/// The signal that a run names, without `SIG`, and its other words.
pub(super) fn signal(run: &Run) -> (String, Vec<String>) {
    let bare = |name: &str| name.to_uppercase().trim_start_matches("SIG").to_owned();
    let is_signal = |name: &str| among(&bare(name), SIGNALS) || name.parse::<u8>().is_ok();
    let mut words = run.words().to_vec();
    let takes_one = |word: &String| word == "--signal" || (among(word, "-s -n") && run.program != "pkill");
    if let Some(at) = words.windows(2).position(|pair| takes_one(&pair[0]) && is_signal(&pair[1])) {
        let name = words.drain(at..at + 2).next_back().unwrap_or_default();
        return (bare(&name), words);
    }
    let mut options = words.iter().take_while(|word| *word != "--");
    let at = options.position(|word| word.strip_prefix('-').is_some_and(is_signal));
    // Alone, `-1` can only mean every process.
    let at = at.filter(|_| words != ["-1"]);
    (at.map(|at| bare(&words.remove(at)[1..])).unwrap_or_default(), words)
}

pub(super) fn picked<'a>(step: &Step, pick: Pick, words: &[String], all: &'a [Process]) -> Vec<&'a Process> {
    let mut picked = by_words(step, step.run, pick, words, all);
    let pick_of = |deed| if let Deed::Finds(pick) = deed { Some(pick) } else { None };
    let finds = |run: &Run| Some(table::find(&run.command, pick_of)?.0);
    if pick == Pick::Id
        && !words.iter().all(|word| is_known(word))
        && let Some((finder, filters)) = step.fed_by(|run| finds(run).is_some())
        && let Some(pick) = finds(finder)
    {
        let mut found = by_words(step, finder, pick, finder.words(), all);
        // Only these print more than ids, for a filter to read.
        for filter in filters.iter().filter(|_| pick == Pick::All || finder.command.args().has("-a -l")) {
            narrow(&mut found, filter);
        }
        picked.extend(found);
    }
    picked
}

fn by_words<'a>(
    step: &Step,
    run: &Run,
    pick: Pick,
    words: &[String],
    all: &'a [Process],
) -> Vec<&'a Process> {
    let args = Args::parse(words, table::of(&run.command).valued);
    let those = |wanted: &dyn Fn(&Process) -> bool| all.iter().filter(|it| wanted(it)).collect::<Vec<_>>();
    let has_id = |it: &Process, word: &str| match word.parse::<i64>() {
        Ok(-1) => true,
        Ok(id) => id == i64::from(it.id) || id == -i64::from(it.group),
        Err(_) => false,
    };
    let is_of_user = args.operands.is_empty() && args.has("-u -U --user --euid --uid");
    match pick {
        Pick::All => those(&|_| true),
        Pick::Id => those(&|it| words.iter().any(|word| has_id(it, word))),
        Pick::Pattern if args.has("-F --pidfile") => {
            let ids =
                args.value("-F --pidfile").and_then(|file| step.read_argument(file)).unwrap_or_default();
            those(&|it| has_id(it, ids.trim()))
        }
        // What is picked by its parent or its terminal is known to whoever picks it.
        Pick::Pattern if args.has("-P --parent -g --pgroup -s --session -t --terminal") => Vec::new(),
        Pick::Name | Pick::Pattern if is_of_user => those(&|_| true),
        Pick::Name => those(&|it| {
            let program = paths::name(Path::new(it.line.split(" -").next().unwrap_or_default()));
            let is_named = |word: &str| {
                let word = word.to_lowercase();
                let name = word.trim_start_matches("imagename eq ").trim_end_matches(".exe");
                [&*it.name, program].iter().any(|own| shell::pattern::matches(name, &own.to_lowercase()))
            };
            args.operands.iter().any(|word| is_named(word) || has_id(it, word))
        }),
        Pick::Pattern => {
            let pattern = args.operands.join("|");
            let exact = args.has("-x --exact").then(|| format!("^({pattern})$"));
            let Some(regex) = regex(&exact.unwrap_or(pattern), args.has("-i --ignore-case")) else {
                return Vec::new();
            };
            let (is_full, is_inverse) = (args.has("-f --full"), args.has("-v --inverse"));
            let mut found =
                those(&|it| regex.is_match(if is_full { &it.line } else { &it.name }) != is_inverse);
            found.sort_by_key(|it| it.id);
            match (args.has("-n --newest"), args.has("-o --oldest")) {
                (true, _) => found.pop().into_iter().collect(),
                (_, true) => found.into_iter().take(1).collect(),
                _ => found,
            }
        }
        Pick::Port => {
            // `lsof` lists whoever is connected to the port as well, such as a browser.
            let clients =
                run.program == "lsof" && !words.iter().any(|word| word.to_uppercase().contains("LISTEN"));
            let lists = words.iter().filter_map(|word| word.rsplit(':').next()?.split('/').next());
            let ports = lists.flat_map(|list| list.split(',')).filter_map(|port| port.parse().ok());
            let ids: Vec<_> = ports.flat_map(|port| step.view.on_port(port, clients)).collect();
            those(&|it| ids.contains(&it.id))
        }
    }
}

/// Keeps those whose line gets through a filter. If that cannot be told, none is known to.
fn narrow(found: &mut Vec<&Process>, filter: &Run) {
    let args = Args::parse(&filter.args, "-e -F");
    let script = args.value("-e").or(args.operands.first().copied()).unwrap_or_default();
    let (pattern, keeps) = match filter.program.as_str() {
        _ if table::filter(filter) == Some(Filter::Lines) => (script.replace("\\|", "|"), !args.has("-v")),
        "awk" if script.trim_start().starts_with('{') => return,
        "awk" => (script.split(['/', '"']).nth(1).unwrap_or_default().to_owned(), true),
        _ => return,
    };
    let regex = regex(&pattern, args.has("-i"));
    found.retain(|it| regex.as_ref().is_some_and(|regex| regex.is_match(&it.line) == keeps));
}

fn regex(pattern: &str, any_case: bool) -> Option<Regex> {
    shell::pattern::regex(pattern, any_case).filter(|_| !pattern.is_empty())
}
