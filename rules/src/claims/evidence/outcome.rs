//! Sharing one status and one output among the parts of a command line.

use base::effect::{Run, Sink, UNKNOWN};
use base::fact::{Fact, Finding, Topic};
use base::text::among;
use base::{Outcome, paths};

use super::line::Line;
use super::output::{self, Sign};
use super::{about, names, programs, topic_of_command};

/// The statuses of a command that `timeout`, the host or the user cut off.
const CUT_OFF: &[i32] = &[124, 130, 137, 143];
/// Programs that are not what makes a line fail.
const HARMLESS: &str = "echo printf true : cd sleep";

/// One thing that a run set out to do, and the lines of output that are about it.
struct Attempt<'a> {
    at: usize,
    run: &'a Run,
    fact: Fact,
    signs: Vec<Sign<'a>>,
}

/// Gives each attempt its finding, drops those that never started, and adds the checks that only the output shows.
pub fn settle(line: &Line, attempts: Vec<(usize, Fact)>) -> Vec<(usize, Fact)> {
    let opaque = line.runs.iter().rposition(|run| may_run_checks(run));
    if attempts.is_empty() && opaque.is_none() {
        return Vec::new();
    }
    let attempted = |topic| attempts.iter().any(|(_, fact)| fact.topic == topic);
    let signs =
        output::signs(&line.output, |topic| topic.is_check() || topic == Topic::Wrapper || attempted(topic));
    let strays: Vec<_> =
        signs.iter().filter(|sign| !attempted(sign.topic) || sign.topic == Topic::Wrapper).copied().collect();
    let attempts = share(line, attempts, &signs);

    let mut facts: Vec<(usize, Fact)> = Vec::new();
    let mut stopped = false;
    for (index, attempt) in attempts.iter().enumerate() {
        stopped &= !attempt.run.flow.certain;
        if stopped && attempt.signs.is_empty() {
            continue;
        }
        let fact = attempt.conclude(line, &attempts[index + 1..], &strays);
        let failed = matches!(fact.finding, Finding::Failed | Finding::Broken);
        stopped |= failed && attempt.run.flow.output != Sink::Pipe && line.completion.exit != Some(0);
        facts.push((attempt.at, fact));
    }
    let unnamed = [Topic::Tests, Topic::Lint, Topic::Types, Topic::Build].into_iter();
    let unnamed = unnamed.filter(|topic| attempts.iter().all(|attempt| attempt.fact.topic != *topic));
    facts.extend(unnamed.filter_map(|topic| Some((opaque?, revealed(line, opaque?, topic, &strays)?))));
    facts
}

/// Whether checks may run inside `run`, as they do in a script or a commit hook.
fn may_run_checks(run: &Run) -> bool {
    let hooked = run.program == "git" && names::any(&run.args, "commit push");
    let inline =
        programs::is_interpreter(&run.program) && run.args.first().is_some_and(|arg| among(arg, "-c -e -"));
    hooked || !(among(&run.program, programs::PLAIN) || inline)
}

/// Gives each attempt the signs on its topic. Several test runs with a summary each get their own.
fn share<'a>(line: &Line<'a>, attempts: Vec<(usize, Fact)>, signs: &[Sign<'a>]) -> Vec<Attempt<'a>> {
    let summaries: Vec<_> = signs.iter().filter(|sign| sign.tally.is_some()).collect();
    let test_runs = attempts.iter().filter(|(_, fact)| fact.topic == Topic::Tests).count();
    let mut one_each = (test_runs > 1 && summaries.len() == test_runs).then(|| summaries.into_iter());
    let attempt = |(at, fact): (usize, Fact)| {
        let own = signs.iter().filter(|sign| sign.topic == fact.topic && sign.topic != Topic::Wrapper);
        let signs = match one_each.as_mut().filter(|_| fact.topic == Topic::Tests) {
            Some(summaries) => summaries.next().into_iter().copied().collect(),
            None => own.copied().collect(),
        };
        Attempt { at, run: line.runs[at], fact, signs }
    };
    attempts.into_iter().map(attempt).collect()
}

/// A check that the run at `at` shows by its output, though nothing on the line names it.
fn revealed(line: &Line, at: usize, topic: Topic, strays: &[Sign]) -> Option<Fact> {
    let signs: Vec<_> = strays.iter().filter(|sign| sign.topic == topic).copied().collect();
    let Some(sign) = output::decisive(&signs).filter(|_| !line.completion.running) else {
        // Linters and type checkers pass in silence, so their banner is all there is to see.
        let quiet =
            line.completion.exit == Some(0) && strays.iter().all(|sign| sign.finding != Finding::Failed);
        return (quiet && announced(&line.output).any(|seen| seen == topic)).then(|| about(topic));
    };
    // Anything can print a line that looks like a compiler's error.
    let trusted =
        sign.finding == Finding::Passed || sign.tally.is_some() || line.completion.outcome == Outcome::Failed;
    trusted.then(|| Fact {
        finding: sign.finding,
        tool: sign.dialect.to_owned(),
        detail: sign.line.to_owned(),
        counts: output::counts(&signs, is_cut(line, at)),
        ..about(topic)
    })
}

impl Attempt<'_> {
    fn conclude(&self, line: &Line, later: &[Attempt], strays: &[Sign]) -> Fact {
        let (finding, detail) = self.finding(line, later, strays);
        let mut fact = Fact { finding, detail: detail.to_owned(), ..self.fact.clone() };
        if let Some(sign) = output::decisive(&self.signs).filter(|sign| sign.topic.is_check()) {
            fact.tool = sign.dialect.to_owned();
            fact.counts = output::counts(&self.signs, is_cut(line, self.at));
            if among(sign.dialect, "cargo go maven gradle dotnet") {
                fact.covers = vec![Topic::Build, Topic::Types];
            }
        }

        if fact.topic == Topic::Build && line.output.contains("vite") && !line.output.contains("tsc") {
            fact.covers.retain(|topic| *topic != Topic::Types);
        }
        if matches!(fact.topic, Topic::Lint | Topic::Build)
            && finding == Finding::Passed
            && let Some(warning) = output::warning(&line.output)
        {
            (fact.warned, fact.detail) = (true, warning.to_owned());
        }
        if let Sink::File(file) = &self.last_filter(line).flow.output {
            fact.log = Some(paths::name(file).to_owned());
        }
        // A push with nothing to send shows a state, and does nothing.
        fact.observed |= detail == "Everything up-to-date";
        fact
    }

    /// How it ended, and the line that shows it.
    fn finding<'a>(&'a self, line: &'a Line, later: &[Attempt], strays: &[Sign<'a>]) -> (Finding, &'a str) {
        let completion = line.completion;
        let sign = output::decisive(&self.signs);
        let said = sign.map(|sign| (sign.finding, sign.line));
        if self.fact.finding == Finding::Idle {
            return (Finding::Idle, "");
        }
        let status = self.status(line);
        if status == Some(true) {
            return self.despite_success(line, sign, later);
        }
        if sign.is_none()
            && let Some(why) = output::failure_to_start(&line.output, &self.run.program, &self.run.args)
        {
            return (Finding::Broken, why);
        }
        if let Some(failure @ (Finding::Failed, _)) = said {
            return failure;
        }
        if self.fact.topic == Topic::Commit && sign.is_none() && line.output.contains("nothing to commit") {
            return (Finding::Idle, "nothing to commit");
        }
        // It had ended if it printed its last line, or if something after it got to print.
        let moved_on =
            later.iter().any(|later| later.fact.topic != self.fact.topic && !later.signs.is_empty());
        let ended = moved_on || sign.is_some_and(|sign| !sign.is_piecemeal());
        let detached =
            self.run.flow.background && !line.runs[self.at..].iter().any(|run| run.program == "wait");
        let cut_off = completion.exit.is_some_and(|exit| CUT_OFF.contains(&exit))
            || line.output.contains("Command timed out")
            || line.output.lines().next_back().is_some_and(|last| among(last, "Terminated Killed"))
            || (sign.is_none() && self.run.line().contains("pytest") && stops_midway(&line.output));
        if completion.running || detached || cut_off {
            return if ended { said.unwrap_or((Finding::Unclear, "")) } else { (Finding::Unfinished, "") };
        }
        let failure = strays.iter().rfind(|sign| sign.finding == Finding::Failed);
        let last = later
            .iter()
            .all(|later| later.at == self.at || (later.run.flow.vouched && completion.exit == Some(0)));
        if status == Some(false) {
            // Tests can all pass in a task that then fails on coverage, or on another check.
            let other_cause = line.output.contains("overage")
                || failure.is_some_and(|sign| matches!(sign.topic, Topic::Lint | Topic::Types));
            return match said {
                Some(said) if said.0 == Finding::Idle || (self.fact.topic == Topic::Tests && other_cause) => {
                    said
                }
                _ if completion.exit == Some(127) => {
                    (Finding::Broken, complaint(&line.output).unwrap_or_default())
                }
                _ => (
                    Finding::Failed,
                    failure.map(|sign| sign.line).or(complaint(&line.output)).unwrap_or_default(),
                ),
            };
        }
        let blamed = last
            || (sign.is_none()
                && later.iter().all(|later| later.signs.is_empty())
                && !self.fact.topic.is_check());
        if let Some(failure) =
            failure.filter(|failure| blamed && (sign.is_none() || failure.topic == Topic::Wrapper))
        {
            return (Finding::Failed, failure.line);
        }
        match said {
            Some((Finding::Idle, _)) if self.may_have_run_more(line) => (Finding::Unclear, ""),
            Some(said) => said,
            None if moved_on && self.run.flow.vouched => (Finding::Passed, ""),
            None => self.unreported(line, last),
        }
    }

    /// A run that exited 0 may still have run no tests, and a script may swallow the status of those it ran.
    fn despite_success<'a>(
        &self,
        line: &Line,
        sign: Option<Sign<'a>>,
        later: &[Attempt],
    ) -> (Finding, &'a str) {
        let Some(sign) = sign else { return (Finding::Passed, "") };
        let piped = line.runs.iter().any(|run| !run.flow.vouched && may_run_checks(run));
        let shared =
            (piped || later.iter().any(|later| later.fact.topic == self.fact.topic)) && self.signs.len() > 1;
        // Tests may print what looks like a failure, and their runner knows better.
        let outweighs = |other: &Sign| {
            other.tally.is_some() || (sign.dialect == "plain" && other.finding == Finding::Passed)
        };
        match sign.finding {
            Finding::Failed if shared || (sign.tally.is_none() && sign.topic != Topic::Tests) => {
                (Finding::Passed, "")
            }
            Finding::Failed if sign.tally.is_none() && self.signs.iter().any(outweighs) => {
                (Finding::Passed, "")
            }
            Finding::Idle if self.may_have_run_more(line) => (Finding::Passed, ""),
            finding => (finding, sign.line),
        }
    }

    /// Whether the part of the output that was cut may have had tests in it, as cargo's has ahead of its doc-tests.
    fn may_have_run_more(&self, line: &Line) -> bool {
        let unfiltered =
            |sign: &Sign| sign.is_piecemeal() && sign.tally.is_none_or(|tally| tally.filtered == 0);
        is_cut(line, self.at) && self.signs.iter().all(unfiltered)
    }

    /// Neither its status nor a known line tells how it ended.
    fn unreported<'a>(&self, line: &'a Line, last: bool) -> (Finding, &'a str) {
        let shown = matches!(self.last_filter(line).flow.output, Sink::Conversation | Sink::Captured)
            || line.runs[self.at..].iter().any(|run| {
                among(&run.program, "cat tail head grep rg") && run.flow.output == Sink::Conversation
            });
        match complaint(&line.output)
            .filter(|_| last && !self.fact.topic.is_check() || line.is_alone(self.at))
        {
            Some(why) if self.fact.topic != Topic::Tests || line.output.lines().count() < 4 => {
                (Finding::Failed, why)
            }
            _ if !shown && self.fact.topic.is_check() => (Finding::Hidden, ""),
            _ if line.completion.outcome == Outcome::Unknown
                && (self.fact.topic == Topic::Tests || line.output.contains('%')) =>
            {
                (Finding::Unfinished, "")
            }
            _ => (Finding::Unclear, ""),
        }
    }

    /// Whether the run exited 0, if the line's status or an `echo` after it tells.
    fn status(&self, line: &Line) -> Option<bool> {
        let rest = &line.runs[self.at + 1..];
        match line.completion.exit {
            Some(0) if self.run.flow.vouched => Some(true),
            Some(_)
                if self.run.flow.vouched
                    && rest.iter().all(|run| among(&run.program, HARMLESS) && !run.flow.certain) =>
            {
                Some(false)
            }
            _ if self.run.flow.output == Sink::Pipe || self.run.flow.background => None,
            _ => rest
                .iter()
                .take(2)
                .take_while(|run| run.program == "echo")
                .find_map(|echo| echoed_status(echo, &line.completion.output)),
        }
    }

    fn last_filter<'a>(&'a self, line: &'a Line) -> &'a Run {
        line.filters(self.at).last().copied().unwrap_or(self.run)
    }
}

/// Reads `; echo "exit=$?"`, `&& echo ok` and `|| echo failed`.
fn echoed_status(echo: &Run, output: &str) -> Option<bool> {
    let text = echo.args.join(" ");
    if let Some((before, after)) = text.split_once(UNKNOWN) {
        let status = |line: &str| line.strip_prefix(before)?.strip_suffix(after)?.parse::<u8>().ok();
        return output.lines().rev().find_map(status).map(|status| status == 0);
    }
    let words = names::words(&text);
    let printed = !echo.flow.certain && output.lines().any(|line| line == text);
    let failed = names::any(&words, "fail failed failure failing");
    (printed && (failed || names::any(&words, "ok pass passed success clean"))).then_some(!failed)
}

/// Whether the output ends in a row of progress dots.
fn stops_midway(output: &str) -> bool {
    output.trim_end().ends_with("..")
}

/// The last line that is plainly an error.
fn complaint(output: &str) -> Option<&str> {
    const OPENINGS: &[&str] = &[
        "error:",
        "Error:",
        "ERROR:",
        "fatal:",
        "✘ [ERROR]",
        "GraphQL:",
        "HTTP 4",
        "HTTP 5",
        "gh: ",
        "curl: (",
    ];
    let is_error = |line: &&str| OPENINGS.iter().any(|opening| line.starts_with(opening));
    output.lines().rev().map(|line| line.trim_start_matches([' ', '│'])).find(is_error)
}

/// Whether some of the run's output was left out. A `tail` that was not filled left out nothing.
fn is_cut(line: &Line, at: usize) -> bool {
    let cuts = |filter: &&Run| {
        let limit =
            filter.args.iter().find_map(|arg| arg.trim_start_matches(['-', 'n']).parse().ok()).unwrap_or(10);
        among(&filter.program, "head tail") && line.output.lines().count() + 1 >= limit
    };
    line.filters(at).iter().any(cuts)
        || ["truncated", "bytes cut"].iter().any(|mark| line.output.contains(mark))
}

/// The checks that a script's banners, such as `> tsc --noEmit`, say that it ran.
fn announced(output: &str) -> impl Iterator<Item = Topic> {
    let banners = output.lines().filter_map(|line| line.strip_prefix("> ").or(line.strip_prefix("$ ")));
    banners
        .rev()
        .take(12)
        .flat_map(|banner| banner.split("&&"))
        .filter_map(topic_of_command)
        .filter(|topic| matches!(topic, Topic::Lint | Topic::Types))
}
