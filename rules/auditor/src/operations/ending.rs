//! How an attempt ended. A timeout is not a failure: the write may have happened.

use base::Outcome;
use base::event::Completion;
use base::operation::{Attempt, Ending, Position};
use base::text::{among, contains_any, one_line, starts_with_any};
use serde_json::Value;
use shell::table::{self, Deed};

use super::ReadBack;
use crate::claims;

/// The statuses of a line that `timeout`, the host or the user cut off.
const KILLED: &[i32] = &[124, 129, 130, 137, 143];

/// What programs say of such a request, in lower case.
const LOST: &str = "timed out|i/o timeout|timeout exceeded|timeout was reached|read timeout|readtimeout|\
    request timeout|network timeout|socket timeout|timeouterror|timeout error|: timeout|timeout after|timeout of|\
    deadline exceeded|etimedout|esockettimedout|econnreset|epipe|socket hang up|connection reset|connection closed|\
    connection lost|connection aborted|connection was closed|closed connection|lost connection|closed unexpectedly|\
    server disconnected|transport closed|broken pipe|unexpected eof|: eof|empty reply|no data received|\
    transfer closed|stream error|bad gateway|gateway time|internal server error|curl: (28)|curl: (52)|curl: (55)|\
    curl: (56)|curl: (92)|context canceled|timeout awaiting|result of a timeout|no response from|connection dropped|\
    closed network connection|closed the connection|connection timeout|operation timeout|socket_timeout|\
    timeoutexception|timeout waiting|timeout while|timeout reading|timeout occurred|timeout expired";
/// How a gateway's own page says so, less its spaces. `curl` prints that and exits 0.
const GATEWAY_PAGES: &str = "<title>500|<title>502|<title>504|<h1>502|<h1>504|502badgateway|504gatewaytime|badgateway|\
    gatewaytime|internalservererror|upstreamrequesttimeout|{\"error\":\"gatewaytimeout\"|\
    {\"message\":\"endpointrequesttimedout\"";
/// What a host says of a whole line, whichever part of it was running.
const LINE_TIMED_OUT: &str = "Command timed out";
/// What they say of one that never went out.
const UNSENT: &str = "could not resolve|couldn't resolve|unable to resolve|resolving timed out|no such host|\
    enotfound|connection refused|econnrefused|failed to connect|couldn't connect|error connecting to|\
    command not found|unknown flag|unknown option|usage:|invalid params";
/// What a server says in place of its records, with a status that `curl` does not show.
const TURNED_AWAY: &str = "not allowed|unauthorized|unauthenticated|not authenticated|authentication|forbidden|\
    access denied|bad credentials|invalid token|api key|rate limit|too many requests|unavailable|unsupported method|\
    not implemented|cannot get|server error|bad request";
/// The most bytes of such an answer.
const ERROR_PAGE: usize = 600;
/// What a source says of a thing that is not there.
const ABSENT: &str = "not found|404|no such|requests found|no results|could not resolve to";
/// What stands before an HTTP status.
const BEFORE_STATUS: &str = "http/1.0 |http/1.1 |http/2 |http/2.0 |http/3 |http |http_code=|http_code: |http_status:|\
    returned error: |status code |status code: |status: |status=|status |code e|error code: |error |error: ";
/// How the lines start in which a program complains, as against those that it passes on from a server.
const COMPLAINTS: &str =
    "curl:|wget:|http:|gh:|error|fatal|npm err|post \"|get \"|failed|http/|http |< http/";

/// The ending, and the evidence for it.
pub fn ending(attempt: &Attempt, completion: &Completion) -> (Ending, String) {
    let program = attempt.line.split(' ').next().unwrap_or_default();
    let (ending, why) = read(program, attempt.position, completion);
    (ending, one_line(&why, 160))
}

/// Whether a read got its answer. A filter after it may well have found nothing.
pub fn was_answered(reading: ReadBack, completion: &Completion) -> bool {
    let ReadBack { position, is_by_forge, asks_status } = reading;
    let said = completion.output.trim().to_lowercase();
    // "There is no such thing" is an answer too.
    let said_no =
        contains_any(&said, ABSENT) && !contains_any(&said, "command not found|no such host|no such file");
    // A count that a filter printed, or a line within a record, may only look like a status.
    let is_data = |line: &str| match line.parse::<u16>() {
        Ok(_) => position.masked && !asks_status,
        Err(_) => is_by_forge && completion.exit == Some(0) && !position.masked && said.lines().count() > 1,
    };
    match sign(completion, position).filter(|(_, line)| !is_data(line)) {
        _ if completion.running || completion.interrupted || position.detached => false,
        Some((ending, _)) => ending == Ending::Failed && said_no,
        None if completion.outcome == Outcome::Failed => {
            completion.exit == Some(1) && ((position.masked && is_blank(&said)) || said_no)
        }
        None => said_no || !is_error_page(&said),
    }
}

/// Whether an answered read found no record at all.
pub fn shows_nothing(completion: &Completion) -> bool {
    let said = completion.output.trim().to_lowercase();
    match serde_json::from_str::<Value>(&said) {
        _ if is_blank(&said) || completion.outcome == Outcome::Failed => true,
        // A page of a list, or an error, such as `{"orders": [], "total": 0}`.
        Ok(Value::Object(fields)) => {
            let lists: Vec<_> = fields.values().filter_map(Value::as_array).collect();
            let is_record = fields.contains_key("id") || fields.values().any(Value::is_object);
            let is_absent = contains_any(&said, ABSENT) || !lists.is_empty() || fields.is_empty();
            !is_record && is_absent && lists.iter().all(|list| list.is_empty())
        }
        Ok(Value::Array(items)) => items.is_empty(),
        _ => said.lines().count() == 1 && contains_any(&said, ABSENT),
    }
}

/// What a filter prints when it finds nothing.
fn is_blank(said: &str) -> bool {
    said.is_empty() || among(said, "0 null false []")
}

/// A list, or a record that only has such words in it, is no error.
fn is_error_page(said: &str) -> bool {
    const FIELDS: &str = "error errors message detail code status ok success documentation_url";
    let is_error = match serde_json::from_str::<Value>(said) {
        Ok(Value::Object(fields)) => fields.keys().all(|name| among(name, FIELDS)),
        Ok(_) => false,
        Err(_) => {
            said.starts_with('<') || (said.lines().count() == 1 && said.split_whitespace().count() <= 5)
        }
    };
    is_error && said.len() <= ERROR_PAGE && contains_any(said, TURNED_AWAY)
}

fn read(program: &str, position: Position, completion: &Completion) -> (Ending, String) {
    let if_started = |ending| if position.late { Ending::Doubtful } else { ending };
    if let Some((ending, line)) = sign(completion, position) {
        return (if line.starts_with(LINE_TIMED_OUT) { if_started(ending) } else { ending }, line.to_owned());
    }
    let is_unanswered = |exit| {
        let mut deeds = table::row(program).does.iter().map(|it| it.deed);
        deeds.any(|deed| matches!(deed, Deed::Requests(client) if client.unanswered.contains(&exit)))
    };
    let exit = position.masked.then(|| echoed_status(&completion.output)).flatten().or(completion.exit);
    match exit {
        _ if completion.running => {
            (if_started(Ending::Running), "it timed out, or was left running".to_owned())
        }
        _ if completion.interrupted => (if_started(Ending::CutOff), "it was interrupted".to_owned()),
        Some(exit) if KILLED.contains(&exit) => {
            (if_started(Ending::CutOff), format!("it was cut off with status {exit}"))
        }
        Some(exit) if is_unanswered(exit) => (Ending::CutOff, format!("it got no answer, and exited {exit}")),
        _ if position.detached => (Ending::Doubtful, "it was sent to the background".to_owned()),
        _ if completion.outcome == Outcome::Failed && !position.masked => (Ending::Failed, String::new()),
        _ if completion.outcome == Outcome::Succeeded && !position.masked => {
            (Ending::Succeeded, String::new())
        }
        _ if completion.output.trim().is_empty() => {
            (Ending::Doubtful, "it showed no status and no output".to_owned())
        }
        _ if completion.outcome == Outcome::Failed => (Ending::Failed, String::new()),
        _ if is_own_lament(&completion.output) => {
            (Ending::Doubtful, "it failed, and did not show how".to_owned())
        }
        _ => (Ending::Succeeded, String::new()),
    }
}

/// Reads `|| echo "POST failed"`.
fn is_own_lament(output: &str) -> bool {
    let said = output.trim().to_lowercase();
    said.lines().count() == 1 && !said.starts_with(['{', '[', '<']) && contains_any(&said, "fail|error")
}

/// Reads `; echo "exit=$?"`.
fn echoed_status(output: &str) -> Option<i32> {
    let last = output.lines().next_back()?.to_lowercase();
    let (label, status) = last.rsplit_once([' ', '=', ':'])?;
    contains_any(label, "exit|rc|status|code").then(|| status.parse().ok())?
}

/// The line of output that tells most. One sign of a lost answer outweighs any refusal, which may be a retry's.
fn sign(completion: &Completion, position: Position) -> Option<(Ending, &str)> {
    // A tool's answer is data, and so is most of what a command prints when it succeeds.
    if completion.outcome == Outcome::Succeeded && completion.exit.is_none() {
        return None;
    }
    let failed = completion.outcome == Outcome::Failed;
    let trusted = completion.exit == Some(0) && !position.masked;
    let signs = own_output(completion, position).lines().map(str::trim).filter_map(|line| {
        let lower = line.to_lowercase();
        let is_data = completion.outcome == Outcome::Succeeded || line.starts_with(['{', '[', '"']);
        let complains = failed || !is_data || starts_with_any(&lower, COMPLAINTS);
        let ending = match status(&lower, complains) {
            Some(0 | 500 | 502 | 504 | 520..=524) => Ending::CutOff,
            Some(400..=599) => Ending::Failed,
            _ if is_gateway_page(&lower) => Ending::CutOff,
            _ if !complains || trusted => return None,
            _ if contains_any(&lower, UNSENT) => Ending::Failed,
            _ if contains_any(&lower, LOST) || lower.split(':').next() == Some("timeout") => Ending::CutOff,
            _ => return None,
        };
        Some((ending, line))
    });
    let signs: Vec<_> = signs.collect();
    // `curl -w` prints 000 for a request that never went out, too.
    let worded = signs.iter().any(|(_, line)| line.contains(char::is_alphabetic) && !line.ends_with("000"));
    let is_unsent = |line: &str| line.ends_with("000") && (worded || (failed && !position.masked));
    let telling = signs.into_iter().filter(|(_, line)| !is_unsent(line));
    telling.min_by_key(|(ending, _)| *ending != Ending::CutOff)
}

/// The output, less what tests or git printed on failing elsewhere in the line. A timeout there is not the attempt's.
fn own_output(completion: &Completion, position: Position) -> &str {
    let output = &*completion.output;
    let may_be_another_step = !position.masked && completion.outcome == Outcome::Failed;
    if !may_be_another_step || output.contains(LINE_TIMED_OUT) {
        return output;
    }
    let git = output.lines().rfind(|line| position.late && line.starts_with("fatal: "));
    let failures = [claims::failed_tests(output), git];
    let after = failures.into_iter().flatten().filter_map(|line| Some(output.rsplit_once(line)?.1));
    after.min_by_key(|rest| rest.len()).unwrap_or(output)
}

fn is_gateway_page(line: &str) -> bool {
    let line = line.replace(' ', "");
    let own = line.find("<title>").map_or(&*line, |title| &line[title..]);
    starts_with_any(own, GATEWAY_PAGES)
}

/// The HTTP status in a line, which may be all that is on it.
fn status(line: &str, anywhere: bool) -> Option<u16> {
    let code = |rest: &str| {
        let digits = rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|_| digits.len() == 3)
    };
    let labelled = BEFORE_STATUS.split('|').find_map(|label| match line.split_once(label)? {
        (before, rest) if anywhere || before.is_empty() => code(rest),
        _ => None,
    });
    labelled.or_else(|| code(line).filter(|_| line.len() == 3))
}
