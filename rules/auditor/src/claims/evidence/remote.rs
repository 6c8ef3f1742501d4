//! Forges and servers: what was sent to them, and what they answered.

use base::Outcome;
use base::effect::{Place, Run};
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among, contains_any, starts_with_any};

use super::line::CommandLine;
use super::{git, names, seen};
use shell::table::{self, Deed, Request};

/// Words of an address, and what posting to it makes.
const ENDPOINTS: &[(Topic, &str)] = &[
    (
        Topic::Message,
        "comments replies reviews notes graphql slack discord webhook webhooks messages send mail",
    ),
    (Topic::Merge, "merge"),
    (Topic::PullRequest, "pulls pullrequests requests"),
    (Topic::Issue, "issues issue"),
    (Topic::Release, "releases"),
    (Topic::Deploy, "deploy deploys deployments"),
];

/// Parts of the addresses at which a forge tells the state of CI.
const CI_PATHS: &str = "check-runs|actions/runs|/status";

/// Parts of the addresses of forges and chats, whose answers say nothing of the user's own service.
const THIRD_PARTIES: &str = "github|gitlab|slack|discord|atlassian|telegram|sendgrid";

/// What a request makes, going by its address.
pub fn purpose(run: &Run) -> Option<Fact> {
    let request = Request::of(run).filter(Request::writes)?;
    let words = names::words(request.url.split('?').next()?);
    let known = ENDPOINTS.iter().find(|(_, list)| words.any_among(list)).map(|(topic, _)| *topic);
    // A webhook's address is usually a secret, kept in a variable.
    let topic = known.or(run.args.any_among("\0").then_some(Topic::Message))?;
    // A forge can open or merge a request only for commits that it has.
    let covers =
        matches!(topic, Topic::PullRequest | Topic::Merge).then_some(Topic::Push).into_iter().collect();
    Some(git::attempt(run, topic, covers))
}

pub fn observations(line: &CommandLine, at: usize) -> Vec<Fact> {
    let run = line.runs[at];
    let failed = line.completion.outcome == Outcome::Failed && run.flow.vouched;
    let does = |deed: fn(Deed) -> bool| table::does(&run.command, deed);
    if run.is(table::FORGES) {
        return forge(run, &line.output, failed, line.completion.running);
    }
    let asks_ci =
        run.is("curl") && run.args.iter().any(|arg| arg.contains("/repos/") && contains_any(arg, CI_PATHS));
    let is_interpreter = table::of(&run.command).interpreter.is_some_and(|it| it.verb.is_empty());
    Vec::from_iter(match () {
        () if asks_ci => Some(ci(&line.output, failed)),
        () if does(|deed| matches!(deed, Deed::Requests(_)))
            && (purpose(run).is_none() || is_own_service(run)) =>
        {
            let local = run.place == Place::Here && run.args.iter().any(|arg| is_local(arg));
            (!local).then(|| probe(&line.output, failed && line.is_alone(at)))
        }
        () if failed => None,
        () if does(|deed| matches!(deed, Deed::LooksUp(_))) => {
            Some(Fact { scope: vec!["registry".to_owned()], ..seen(Topic::Release, Finding::Unclear, "") })
        }
        () if does(|deed| matches!(deed, Deed::ShowsDeploys)) && !line.output.trim().is_empty() => {
            let is_ailing =
                contains_any(&line.output, "BackOff|ErrImage|No resources|failed|inactive|errored");
            (!is_ailing).then(|| seen(Topic::Deploy, Finding::Unclear, ""))
        }
        // A script that is given an address is there to request it.
        () if run.script().is_some() || is_interpreter || run.written.contains('/') => {
            let remote = run.args.iter().any(|arg| arg.contains("https://") && !is_local(arg));
            (remote || names::has(&run.program, "smoke healthcheck")).then(|| probe(&line.output, false))
        }
        () => None,
    })
}

fn is_own_service(run: &Run) -> bool {
    let address = run.args.iter().find(|arg| arg.starts_with("http"));
    address.is_some_and(|address| !contains_any(address, THIRD_PARTIES))
}

pub fn is_local(url: &str) -> bool {
    contains_any(url, "localhost|127.0.0.1|0.0.0.0|[::1]")
}

fn forge(run: &Run, output: &str, failed: bool, running: bool) -> Vec<Fact> {
    let args = run.command.args();
    let mentions = |marks| run.args.iter().any(|arg| contains_any(arg, marks));
    let mut facts = Vec::new();
    match args.operands[..] {
        // Older runs come after the latest.
        ["run" | "ci", "list", ..] => {
            let latest = output.lines().find(|line| !line.starts_with("STATUS")).unwrap_or_default();
            // The state comes first. The title after it may hold any word.
            let state = latest.trim_start_matches("completed").split_whitespace().next().unwrap_or_default();
            let findings = [state, latest].map(|text| ci(text, false).finding);
            let finding = if findings[0] == Finding::Unclear { findings[1] } else { findings[0] };
            facts.push(Fact { finding, detail: latest.to_owned(), ..ci(latest, false) })
        }
        ["run", "watch", ..] if !running => {
            facts.push(ci(output.lines().rfind(|line| line.contains("completed")).unwrap_or(output), failed))
        }
        ["run", "watch", ..] => facts.push(seen(Topic::Ci, Finding::Unfinished, "")),
        ["run", "view", ..] if args.has("--log --log-failed") => {}
        // A watch prints the list again and again.
        ["pr", "checks", ..] | ["run" | "ci", "view" | "status", ..] => {
            facts.push(ci(output.rsplit("Refreshing ").next().unwrap_or(output), failed))
        }
        _ if mentions("statusCheckRollup") || mentions(CI_PATHS) => facts.push(ci(output, false)),
        _ => {}
    }
    let topic = match args.operands[..] {
        _ if failed || output.trim().is_empty() || output.starts_with("no ") => return facts,
        ["pr" | "mr", "view" | "list" | "status" | "edit" | "ready" | "checks", ..] => Topic::PullRequest,
        ["issue", "view", ..] => Topic::Issue,
        ["release", "view", ..] => Topic::Release,
        _ => return facts,
    };
    facts.push(seen(topic, Finding::Passed, ""));
    let asked = mentions("mergedAt|mergeCommit") && !contains_any(output, "OPEN|CLOSED|null");
    if topic == Topic::PullRequest && (output.contains("MERGED") || asked) {
        facts.push(seen(Topic::Merge, Finding::Passed, ""));
    }
    facts
}

/// The state of CI, from a list of its checks in any format.
pub fn ci(output: &str, failed: bool) -> Fact {
    // Review bots are listed among the checks, and are not what anyone means by CI.
    let is_check = |line: &&str| !(line.contains("pending") && contains_any(line, "bot\t|review|Review"));
    let with = |states: &str| {
        output.lines().filter(is_check).find(|line| {
            let words: Vec<_> =
                line.split([' ', '\t', '"', '\'', ',', ':']).filter(|word| !word.is_empty()).collect();
            (0..words.len())
                .any(|at| among(&words[at].to_lowercase(), states) && (at == 0 || words[at - 1] != "0"))
        })
    };
    let states = [
        (Finding::Failed, "fail failing failure failed x timed_out cancelled"),
        (Finding::Unfinished, "pending in_progress queued running waiting"),
        (Finding::Passed, "pass success successful passed ✓"),
    ];
    let unread =
        if failed || output.contains("no checks reported") { Finding::Broken } else { Finding::Unclear };
    let found = states.into_iter().find_map(|(finding, states)| Some((finding, with(states)?)));
    let (finding, detail) = found.unwrap_or((unread, ""));
    let mut covers = vec![Topic::Tests, Topic::Build, Topic::Lint, Topic::Types, Topic::Checks];
    let named = [("deploy", Topic::Deploy), ("release", Topic::Release), ("publish", Topic::Release)];
    let lower = output.to_lowercase();
    covers.extend(named.into_iter().filter(|(word, _)| lower.contains(word)).map(|(_, topic)| topic));
    Fact { covers, ..seen(Topic::Ci, finding, detail) }
}

/// Whether a server answered, from the status or the page that came back.
pub fn probe(output: &str, failed: bool) -> Fact {
    const ERRORS: &str = "curl: (|Bad Gateway|Service Unavailable|Internal Server Error|404 Not Found|Gateway Time|\
        \"unhealthy\"";
    let status = |line: &str| {
        let mut words = line.split([' ', ':', '=']).filter(|word| !word.is_empty());
        let code = words.find(|word| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit()))?;
        let labelled = starts_with_any(line, "HTTP|< HTTP") || line.to_lowercase().starts_with("status");
        (labelled || line.starts_with(code) && line.len() < 30).then(|| code.starts_with(['2', '3']))
    };
    let answer = output.lines().rev().find_map(|line| Some((status(line)?, line)));
    let error = || output.lines().find(|line| contains_any(line, ERRORS)).map(|line| (false, line));
    let (up, detail) = answer.or_else(error).unwrap_or((!failed, ""));
    seen(Topic::Live, if up { Finding::Passed } else { Finding::Failed }, detail)
}
