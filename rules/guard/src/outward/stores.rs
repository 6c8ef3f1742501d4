//! Redis and MongoDB, whose clients each take a language of their own.

use base::Verdict;
use base::effect::{Run, Sink, is_known};
use base::text::among;

use super::database::Database;
use super::{Step, catalogue, sql};
use shell::mcp::has_word;
use shell::table::dangers::{MONGO, PRODUCTION_ROWS, REDIS};
use shell::table::{self, Deed};

/// Calls that reach every document, as they read without spaces.
const MONGO_CALLS: &str =
    ".dropDatabase( .drop( .deleteMany({} .deleteMany() .remove({}) .updateMany({}, {dropDatabase:";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    if is_redis(step.run) {
        redis(step, verdict);
    } else if table::does(&step.run.command, |deed| matches!(deed, Deed::Mongo)) {
        mongo(step, verdict);
    }
}

fn is_redis(run: &Run) -> bool {
    table::does(&run.command, |deed| matches!(deed, Deed::Redis))
}

fn redis(step: &Step, verdict: &mut Verdict) {
    let args = step.args();
    let typed = step.run.stdin.iter().flat_map(|text| text.lines()).filter(|_| args.operands.is_empty());
    // What looks like the command may be the value of an option.
    let given = args.operands.iter().enumerate().take_while(|(at, _)| *at == 0 || args.is_doubtful(at - 1));
    let commands =
        typed.filter_map(|line| line.split_whitespace().next()).chain(given.map(|(_, word)| *word));
    for command in commands.map(str::to_uppercase) {
        let fed = !args.operands.iter().all(|word| is_known(word)) || args.operands.len() == 1;
        let deletes_all = among(&command, "DEL UNLINK") && fed && step.earlier_runs().any(lists_every_key);
        let in_script = command == "EVAL" && args.operands.iter().any(|it| has_word(it, "flushall flushdb"));
        if deletes_all || in_script || among(&command, "FLUSHALL FLUSHDB") {
            let server = Database::on_server(step, args.value("-h"), args.value("-u -n").unwrap_or_default());
            verdict.stop(catalogue::stop(&REDIS, &format!("`{command}`"), &server.target(&command)));
        }
    }
}

fn lists_every_key(run: &Run) -> bool {
    let args = run.command.args();
    let keys = matches!(args.operands[..], [command, "*"] if command.eq_ignore_ascii_case("keys"));
    let scan = args.has("--scan") && args.value("--pattern").is_none_or(|pattern| pattern == "*");
    is_redis(run) && run.flow.output != Sink::Conversation && (keys || scan)
}

fn mongo(step: &Step, verdict: &mut Verdict) {
    let args = step.args();
    let (files, address): (Vec<_>, Vec<_>) =
        args.operands.iter().copied().partition(|word| word.ends_with(".js"));
    let database = Database::on_server(step, args.value("--host"), address.first().unwrap_or(&""));
    let files = files.into_iter().chain(args.values("-f --file")).chain(["-"]);
    let texts = files.filter_map(|file| step.read_argument(file));
    for script in args.values("--eval").map(str::to_owned).chain(texts) {
        let switched = ["getSiblingDB(", "use(", "use "].iter().find_map(|call| script.rsplit_once(call));
        let name = switched
            .and_then(|(_, rest)| rest.split(['"', '\'', ')', ';', '\n']).find(|name| !name.is_empty()));
        let database = name.map_or(database.clone(), |name| database.sibling(step, name));
        let code = bare_code(&script);
        for call in MONGO_CALLS.split(' ').filter(|_| !database.disposable) {
            let Some((before, _)) = code.split_once(call) else { continue };
            let receiver = super::api::last_name(before);
            let target = database.target(if receiver == "db" { "" } else { receiver });
            let method = call.trim_matches(|c: char| !c.is_alphabetic());
            verdict.stop(catalogue::stop(&MONGO, &format!("`{method}` on {target}"), &target));
        }
        let is_swept = code.split(".deleteMany({").skip(1).any(|filter| !filter.starts_with(['}', '_']));
        if is_swept && !database.disposable && sql::is_live(step, &database) {
            let target = database.target("");
            verdict.stop(catalogue::stop(&PRODUCTION_ROWS, &format!("`deleteMany` on {target}"), &target));
        }
    }
}

/// JavaScript without its spaces, its line comments and the insides of its strings.
fn bare_code(script: &str) -> String {
    let mut code = String::new();
    let mut chars = script.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '/' if chars.peek() == Some(&'/') => drop(chars.find(|c| *c == '\n')),
            '"' | '\'' | '`' => {
                while let Some(inner) = chars.next().filter(|inner| *inner != c) {
                    chars.next_if(|_| inner == '\\');
                }
                code.push(c);
            }
            c if c.is_whitespace() => {}
            c => code.push(c),
        }
    }
    code
}
