//! What code sends to a database server, judged as if the server's own client had sent it.

use std::path::PathBuf;

use base::effect::{Run, is_known};
use base::text::among;
use base::{Verdict, paths};

use super::aim::{self, ADDRESSES, ENV_FILES};
use super::{Step, catalogue, production, sql, stores};
use shell::mcp;
use shell::table::{self, Deed};

/// Words in the name of a script or a database that is there to be started afresh.
const RENEWED: &str =
    "seed seeds fixture fixtures migrate migration migrations test tests setup init dev development local";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let (shell::DRIVER, [_, given, statements @ ..]) = (step.run.program.as_str(), &step.run.args[..]) else {
        return;
    };
    let (flushes, statements): (Vec<_>, Vec<_>) = statements.iter().partition(|it| it.starts_with("FLUSH"));
    let send = |client: &str, args: Vec<&str>, verdict: &mut Verdict| {
        let run = table::run(client, args.into_iter().map(str::to_owned).collect());
        let step = Step { run: &Run { cwd: step.run.cwd.clone(), scripted: true, ..run }, ..*step };
        sql::check(&step, verdict);
        stores::check(&step, verdict);
    };
    if let (Some(flush), Some(address)) = (flushes.first(), address(step, given, "REDIS_URL REDIS_HOST")) {
        send("redis-cli", vec!["-u", &address, flush], verdict);
    }
    let production = given.is_empty().then(|| production::database(step, false)).flatten();
    let production = production.map(|place| format!("postgres://{place}"));
    let options = || statements.iter().flat_map(|statement| ["-c", statement.as_str()]);
    let console = console(step).filter(|_| given.is_empty());
    let is_for_tests = |run| catalogue::is_for_tests(&Step { run, ..*step }, &run.command.args());
    let usual = || address(step, given, ADDRESSES);
    if production.is_none() && console.is_some_and(is_for_tests) {
        return;
    }
    if let Some(address) = production.or_else(usual) {
        send("psql", ["-d", &address].into_iter().chain(options()).collect(), verdict);
    } else if console.is_some_and(|run| !run.scripted) {
        send("psql", options().collect(), verdict);
    }
}

/// The framework's console that the code runs in. It is connected to the project's own database.
fn console<'a>(step: &'a Step) -> Option<&'a Run> {
    let run = step.earlier_runs().find(|run| run.program != shell::DRIVER)?;
    table::does(&run.command, |deed| matches!(deed, Deed::Evaluates(_))).then_some(run)
}

/// Where the statements go, if that matters. To clear the development database is what seeds and tests are for.
fn address(step: &Step, given: &str, usual: &str) -> Option<String> {
    let address = match given.strip_prefix('$') {
        _ if given.contains("://") => Some(given.to_owned()),
        name => setting(step, name.unwrap_or(usual)),
    }?;
    if let Some(place) = aim::server(&address).filter(|place| !place.starts_with('$')) {
        return Some(format!("postgres://{place}"));
    }
    let words = step.run.through.iter().flat_map(|words| words.iter().map(String::as_str));
    let mut names = words.chain(address.rsplit('/').next());
    let is_renewed = names.any(|name| mcp::has_word(name, RENEWED));
    (address.contains("://") && !(step.run.scripted && is_renewed)).then_some(address)
}

/// The first of these variables to be set: by the line, by an env file that it names, or by the project's own.
fn setting(step: &Step, names: &str) -> Option<String> {
    let (mut usual, named): (Vec<_>, Vec<_>) =
        aim::env_files(step).into_iter().partition(|file| among(paths::name(file), ENV_FILES));
    let in_file = |file: &PathBuf| {
        let text = step.read(file)?;
        let value = |name| Some(aim::assignments(&text).find(|it| it.0 == name)?.1.to_owned());
        names.split_whitespace().find_map(value)
    };
    let set = names.split_whitespace().find_map(|name| step.var(name).filter(|value| is_known(value)));
    usual.sort_by_key(|file| ENV_FILES.split(' ').position(|name| name == paths::name(file)));
    set.or_else(|| named.iter().chain(&usual).find_map(in_file))
}
