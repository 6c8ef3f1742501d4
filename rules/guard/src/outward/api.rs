//! Signed requests that delete a whole project or collection, or make one public, whoever serves them.

use base::Verdict;
use base::text::{among, contains_any};
use shell::mcp::{has_word, words_of};
use shell::table::dangers::{API_DELETE, MAKE_PUBLIC};
use shell::table::{FORGES, Part, Request};

use super::database::{Database, names_a_test};
use super::{Step, aim, catalogue, named, sql};

const SIGNING_OPTIONS: &str =
    "-u --user -a --auth --oauth2-bearer -n --netrc -b --cookie -E --cert --aws-sigv4 --password";
const SIGNING_WORDS: &str = "authorization auth token key apikey secret cookie";
/// Those of search engines and databases, which often ask for no signature.
const OPEN_PORTS: &str = "9200 5984 6333 7700 8123 8983";
/// Collections that are emptied as a matter of course.
const PASSING: &str =
    "sessions caches tokens cookies labels likes reactions assignees reviewers locks status notifications";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let Some(request) = Request::of(step.run).filter(|it| it.writes() && verdict.stops.is_empty()) else {
        return;
    };
    let (address, query) = request.url.split_once('?').unwrap_or((request.url, ""));
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let signs = |pair: &&str| has_word(pair.split('=').next().unwrap_or(pair), SIGNING_WORDS);
    let (signing, filters): (Vec<_>, Vec<_>) = query.split_terminator('&').partition(signs);
    // To PostgREST, `id=gt.0` is a way to say "all of them".
    let is_range = |pair: &&str| contains_any(pair, "=gt.|=gte.|=neq.|=not.|=lt.");
    let picks_nothing = filters.iter().all(is_range) && request.body.iter().all(picks_all);
    let is_signed = step.args().has(SIGNING_OPTIONS)
        // A forge's own client signs for itself.
        || (address == "graphql" && step.run.is(FORGES))
        || host.contains('@')
        || host.rsplit_once(':').is_some_and(|(_, port)| among(port, OPEN_PORTS))
        || !signing.is_empty()
        || request.headers.iter().any(|it| has_word(it.split(':').next().unwrap_or(it), SIGNING_WORDS));
    let Some(server) = aim::server(host).filter(|_| is_signed && !names_a_test(path)) else { return };
    let target = format!("{server}/{path}");
    let mut stop =
        |danger| verdict.stop(catalogue::stop(danger, &format!("{} of {target}", request.method), &target));
    if request.method != "POST" && is_whole(path, false) && request.body.iter().any(makes_public) {
        return stop(&MAKE_PUBLIC);
    }
    let destroys = match request.method.as_str() {
        "DELETE" => is_whole(path, picks_nothing),
        _ if let Some((path, verb)) = path.rsplit_once('/')
            && among(verb, "delete destroy purge truncate reset wipe") =>
        {
            is_whole(path, picks_nothing)
        }
        _ => {
            request.body.iter().any(is_destroying_mutation)
                || path.ends_with("/_delete_by_query") && request.body.iter().any(picks_all)
        }
    };
    if destroys {
        return stop(&API_DELETE);
    }
    let takes_sql = path.is_empty() || has_word(path, "query sql");
    for sql in request.body.iter().filter(|_| takes_sql).filter_map(statement) {
        sql::check_text(step, &Database::on_server(step, Some(&server), ""), &sql, verdict);
    }
}

/// What may be SQL: the body, or a field of it.
fn statement(part: &Part) -> Option<String> {
    let Part::Text(text) = part else { return None };
    let fields: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    Some(fields["query"].as_str().or(fields["sql"].as_str()).unwrap_or(text).to_owned())
        .filter(|query| has_word(query, "from table database schema set"))
}

/// Whether a path is that of a project or the like, or of a collection from which nothing is picked.
pub(super) fn is_whole(path: &str, picks_nothing: bool) -> bool {
    let parts: Vec<_> = path.trim_end_matches(".json").split('/').filter(|part| !part.is_empty()).collect();
    let is_plural =
        |name: &str| name.ends_with('s') && name.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
    match parts[..] {
        [.., "repos" | "repositories" | "queues", _, _] => true,
        [.., kind, _] | [.., kind, _, "data"] if named::is_whole(kind) => true,
        // What belongs to one small thing is small too.
        [.., kind, id, _] if is_plural(kind) && !named::is_whole(kind) && !is_plural(id) => false,
        [.., last] => picks_nothing && (named::is_whole(last) || is_plural(last) && !among(last, PASSING)),
        [] => picks_nothing,
    }
}

fn is_destroying_mutation(part: &Part) -> bool {
    let Part::Text(text) = part else { return false };
    let Some((_, mutation)) = text.split_once("mutation") else { return false };
    let mut called = mutation.split('(').map(last_name);
    called.any(|name| named::is_destruction(&words_of(name)))
}

/// The name that `code` ends with.
pub(super) fn last_name(code: &str) -> &str {
    code.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn makes_public(part: &Part) -> bool {
    let Part::Text(text) = part else { return false };
    words_of(text).windows(2).any(|pair| pair == ["private", "false"] || pair == ["visibility", "public"])
}

fn picks_all(part: &Part) -> bool {
    let says_so = |pair: &[String]| pair == ["match", "all"] || pair == ["delete", "all"];
    matches!(part, Part::Text(text) if words_of(text).windows(2).any(says_so))
}
