//! Sharing one status and one output among the parts of a command line.

use base::effect::{Run, Sink};
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among, contains_any};
use base::{Outcome, paths};

use super::line::CommandLine;
use super::output::{self, Sign};
use super::{about, complaints, status, topic_of_command};
use shell::table::{self, Filter, Interpreter, Role};

/// The statuses of a command that `timeout`, the host or the user cut off.
const CUT_OFF: &[i32] = &[124, 130, 137, 143];

/// How an attempt ended, and the line that shows it.
type AttemptEnd<'a> = (Finding, &'a str);

/// One thing that a run set out to do, and the lines of output that are about it.
struct RunAttempt<'a> {
    at: usize,
    run: &'a Run,
    fact: Fact,
    signs: Vec<Sign<'a>>,
}

/// Gives each attempt its finding, and adds the checks that only the output shows.
pub fn settle(line: &CommandLine, attempts: Vec<(usize, Fact)>) -> Vec<(usize, Fact)> {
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
            // A check that never started leaves the one before it standing. An act is on record as not done.
            let undone = Fact { finding: Finding::Idle, ..attempt.fact.clone() };
            facts.extend((!undone.topic.is_check()).then_some((attempt.at, undone)));
            continue;
        }
        let fact = attempt.conclude(line, &attempts[index + 1..], &strays);
        let failed = matches!(fact.finding, Finding::Failed | Finding::Broken);
        stopped |= failed && attempt.run.flow.output != Sink::Pipe && line.completion.exit != Some(0);
        facts.extend(compiled(&fact, line).map(|build| (attempt.at, build)));
        facts.push((attempt.at, fact));
    }
    let unnamed = [Topic::Tests, Topic::Lint, Topic::Types, Topic::Build].into_iter();
    let unnamed = unnamed.filter(|topic| attempts.iter().all(|attempt| attempt.fact.topic != *topic));
    facts.extend(unnamed.filter_map(|topic| Some((opaque?, revealed(line, opaque?, topic, &strays)?))));
    facts
}

/// The build that is proved by tests which had to be compiled, and then failed.
fn compiled(run: &Fact, line: &CommandLine) -> Option<Fact> {
    let ran =
        run.counts.as_ref().is_some_and(|counts| counts.failed > 0) || line.output.contains("--- FAIL: ");
    let built = ran && run.covers.contains(&Topic::Build) && !line.output.contains("[build failed]");
    (built && run.finding == Finding::Failed)
        .then(|| Fact { covers: vec![Topic::Types], ..about(Topic::Build) })
}

/// Whether checks may run inside `run`, as they do in a script or a commit hook.
fn may_run_checks(run: &Run) -> bool {
    let hooked = run.program == "git" && run.args.any_among("commit push");
    hooked || !(table::row(&run.program).role == Role::Plain || is_inline(run))
}

/// Whether `run` is an interpreter that is given its code on the line.
pub fn is_inline(run: &Run) -> bool {
    let takes_code =
        |it: &Interpreter| run.args.first().is_none_or(|arg| among(arg, it.code) || among(arg, "-c -e -"));
    table::row(&run.program).interpreter.is_some_and(takes_code)
}

/// Gives each attempt the signs on its topic. Several test runs with a summary each get their own.
fn share<'a>(
    line: &CommandLine<'a>,
    attempts: Vec<(usize, Fact)>,
    signs: &[Sign<'a>],
) -> Vec<RunAttempt<'a>> {
    // After a commit, `git status` says of the other files what a failed commit says.
    let committed = signs.iter().any(|sign| sign.topic == Topic::Commit && sign.finding == Finding::Passed);
    let signs: Vec<_> =
        signs.iter().filter(|sign| !(committed && sign.line.contains("added to commit"))).copied().collect();
    let summaries: Vec<_> = signs.iter().filter(|sign| sign.tally.is_some()).collect();
    let test_runs = attempts.iter().filter(|(_, fact)| fact.topic == Topic::Tests).count();
    let mut one_each = (test_runs > 1 && summaries.len() == test_runs).then(|| summaries.into_iter());
    let tries = |topic| attempts.iter().filter(|(_, fact)| fact.topic == topic).count();
    let retried: Vec<_> =
        [Topic::Commit, Topic::Push].into_iter().filter(|topic| tries(*topic) > 1).collect();
    let attempt = |(at, fact): (usize, Fact)| {
        let own = signs.iter().filter(|sign| sign.topic == fact.topic && sign.topic != Topic::Wrapper);
        let signs = match one_each.as_mut().filter(|_| fact.topic == Topic::Tests) {
            Some(summaries) => summaries.next().into_iter().copied().collect(),
            // Of several tries at one thing, the last tells how it ended.
            None if retried.contains(&fact.topic) => own.copied().next_back().into_iter().collect(),
            None => own.copied().collect(),
        };
        RunAttempt { at, run: line.runs[at], fact, signs }
    };
    attempts.into_iter().map(attempt).collect()
}

/// A check that the run at `at` shows by its output, though nothing on the line names it.
fn revealed(line: &CommandLine, at: usize, topic: Topic, strays: &[Sign]) -> Option<Fact> {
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
        tool: sign.dialect.name.to_owned(),
        detail: sign.line.to_owned(),
        counts: output::counts(&signs, is_cut(line, at)),
        failing: output::failing(&line.output, sign.finding),
        ..about(topic)
    })
}

impl<'a> RunAttempt<'a> {
    fn conclude(&self, line: &'a CommandLine, later: &[RunAttempt], strays: &[Sign<'a>]) -> Fact {
        let (finding, detail) = self.ending(line, later, strays);
        let mut fact = Fact { finding, detail: detail.to_owned(), ..self.fact.clone() };
        if let Some(sign) = output::decisive(&self.signs).filter(|sign| sign.topic.is_check()) {
            fact.tool = sign.dialect.name.to_owned();
            fact.counts = output::counts(&self.signs, is_cut(line, self.at));
            if sign.dialect.compiles {
                fact.covers = vec![Topic::Build, Topic::Types];
            }
        }
        if fact.topic == Topic::Tests {
            let is_sifted = line.filters(self.at).iter().any(|run| !status::only_passes_on(run));
            let is_shown =
                self.last_filter(line).flow.output == Sink::Conversation && !line.completion.running;
            let uncounted = || output::uncounted(&line.output, is_sifted || is_cut(line, self.at));
            fact.counts = fact.counts.or(is_shown.then(uncounted));
            fact.failing = output::failing(&line.output, finding);
        }

        self.correct_reach(&mut fact, line);
        if matches!(fact.topic, Topic::Lint | Topic::Build)
            && (finding == Finding::Passed || (finding == Finding::Unclear && line.is_alone(self.at)))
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

    /// Corrects what the command suggested that it covers, by what it printed.
    fn correct_reach(&self, fact: &mut Fact, line: &CommandLine) {
        // A Go pattern that takes in this many packages may well take in them all.
        if fact.tool == "go" && self.signs.iter().filter(|sign| sign.line.starts_with("ok")).count() > 5 {
            fact.scope.retain(|part| !part.ends_with("/..."));
        }
        if fact.topic == Topic::Build && line.output.contains("vite") && !line.output.contains("tsc") {
            fact.covers.retain(|topic| *topic != Topic::Types);
        }
        if fact.topic == Topic::Build && line.output.contains("Linting and checking") {
            fact.covers.push(Topic::Lint);
        }
    }

    fn ending(&self, line: &'a CommandLine, later: &[RunAttempt], strays: &[Sign<'a>]) -> AttemptEnd<'a> {
        let status = status::succeeded(line, self.at);
        let sign = output::decisive(&self.signs);
        let said = sign.map(|sign| (sign.finding, sign.line));
        if self.fact.finding == Finding::Idle {
            return (Finding::Idle, "");
        }
        let is_queued =
            self.fact.topic == Topic::Merge && line.output.contains("will be automatically merged");
        if is_queued || line.output.contains("The tool use was rejected") {
            return (Finding::Unfinished, "");
        }
        if status == Some(true) {
            return self.despite_success(line, sign, later);
        }
        let early = said.or_else(|| self.non_starter(line));
        if let Some(ending) = early.filter(|(finding, _)| sign.is_none() || *finding == Finding::Failed) {
            return ending;
        }
        // It had ended if it printed its last line, or if something after it got to print.
        let moved_on =
            later.iter().any(|later| later.fact.topic != self.fact.topic && !later.signs.is_empty());
        if self.is_cut_off(line) {
            let ended = moved_on || sign.is_some_and(|sign| !sign.piecemeal);
            return if ended { said.unwrap_or((Finding::Unclear, "")) } else { (Finding::Unfinished, "") };
        }
        let failure = strays.iter().rfind(|sign| sign.finding == Finding::Failed);
        if status == Some(false) {
            return self.after_failure(line, said, failure);
        }
        // A failure that names no check falls on the last attempt that could have failed.
        let succeeded = |later: &RunAttempt| later.run.flow.vouched && line.completion.exit == Some(0);
        let last = later.iter().all(|later| later.at == self.at || succeeded(later));
        let blamed = last || (sign.is_none() && !moved_on && !self.fact.topic.is_check());
        match (said, failure.filter(|failure| blamed && (sign.is_none() || failure.topic == Topic::Wrapper)))
        {
            (_, Some(failure)) => (Finding::Failed, failure.line),
            (Some((Finding::Idle, _)), _) if self.may_have_run_more(line) => (Finding::Unclear, ""),
            (Some(said), _) => said,
            _ if moved_on && self.run.flow.vouched => (Finding::Passed, ""),
            _ => self.unreported(line, last),
        }
    }

    /// The ending of a run that never got to its work.
    fn non_starter(&self, line: &'a CommandLine) -> Option<AttemptEnd<'a>> {
        const NOTHING: &str = "nothing to commit";
        let broken = output::failure_to_start(&line.output, &self.run.program, &self.run.args);
        let idle = self.fact.topic == Topic::Commit && line.output.contains(NOTHING);
        broken.map(|why| (Finding::Broken, why)).or(idle.then_some((Finding::Idle, NOTHING)))
    }

    /// Whether it was left running, or was stopped from outside.
    fn is_cut_off(&self, line: &CommandLine) -> bool {
        let detached =
            self.run.flow.background && !line.runs[self.at..].iter().any(|run| run.program == "wait");
        let last = line.output.trim_end().lines().next_back().unwrap_or_default();
        // Behind a pipe, a row of progress dots is all that shows of a timeout.
        let midway = self.signs.is_empty() && last.ends_with("..") && self.run.line().contains("pytest");
        let killed = line.completion.exit.is_some_and(|exit| CUT_OFF.contains(&exit))
            || among(last, "Terminated Killed");
        line.completion.running || detached || midway || killed || line.output.contains("Command timed out")
    }

    /// Tests can all pass in a task that then fails on coverage, or on another check.
    fn after_failure(
        &self,
        line: &'a CommandLine,
        said: Option<AttemptEnd<'a>>,
        why: Option<&Sign<'a>>,
    ) -> AttemptEnd<'a> {
        let other_check = why.is_some_and(|sign| matches!(sign.topic, Topic::Lint | Topic::Types));
        let excused = self.fact.topic == Topic::Tests
            && (other_check || line.output.to_lowercase().contains("coverage"));
        let why = why.map(|sign| sign.line).or(complaints::error(&line.output)).unwrap_or_default();
        match said {
            Some(said) if said.0 == Finding::Idle || excused => said,
            _ if line.completion.exit == Some(127) => (Finding::Broken, why),
            _ => (Finding::Failed, why),
        }
    }

    /// A run that exited 0 may still have run no tests, and a script may swallow the status of those it ran.
    fn despite_success(
        &self,
        line: &'a CommandLine,
        sign: Option<Sign<'a>>,
        later: &[RunAttempt],
    ) -> AttemptEnd<'a> {
        let Some(sign) = sign else {
            // A home-made suite may exit 0 whatever it finds.
            let is_home_made = table::of(&self.run.command).language.is_none() && line.is_alone(self.at);
            let is_suite = matches!(self.fact.topic, Topic::Tests | Topic::Checks)
                || self.fact.covers.contains(&Topic::Tests);
            let verdict = complaints::of_suite(&line.output).filter(|_| is_home_made && is_suite);
            return verdict.map_or((Finding::Passed, ""), |why| (Finding::Failed, why));
        };
        let piped = line.runs.iter().any(|run| !run.flow.vouched && may_run_checks(run));
        let shared =
            (piped || later.iter().any(|later| later.fact.topic == self.fact.topic)) && self.signs.len() > 1;
        // Tests may print what looks like a failure, and their runner knows better.
        let outweighs = |other: &Sign| {
            other.tally.is_some() || (sign.dialect.name == "plain" && other.finding == Finding::Passed)
        };
        let is_doubtful =
            sign.tally.is_none() && (sign.topic != Topic::Tests || self.signs.iter().any(outweighs));
        match sign.finding {
            Finding::Failed if shared || is_doubtful => (Finding::Passed, ""),
            Finding::Idle if self.may_have_run_more(line) => (Finding::Passed, ""),
            finding => (finding, sign.line),
        }
    }

    /// Whether the part of the output that was cut may have had tests in it, as cargo's has ahead of its doc-tests.
    fn may_have_run_more(&self, line: &CommandLine) -> bool {
        let unfiltered = |sign: &Sign| sign.piecemeal && sign.tally.is_none_or(|tally| tally.filtered == 0);
        is_cut(line, self.at) && self.signs.iter().all(unfiltered)
    }

    /// Neither its status nor a known line tells how it ended.
    fn unreported(&self, line: &'a CommandLine, last: bool) -> AttemptEnd<'a> {
        let shows_a_log =
            |run| matches!(table::filter(run), Some(Filter::Whole | Filter::End | Filter::Lines));
        let shows = |run: &&'a Run| shows_a_log(*run) && run.flow.output == Sink::Conversation;
        let shown = matches!(self.last_filter(line).flow.output, Sink::Conversation | Sink::Captured)
            || line.runs[self.at..].iter().any(shows);
        let is_midway = self.fact.topic == Topic::Tests || line.output.contains('%');
        match self.complaint(line, last) {
            Some(why) => (Finding::Failed, why),
            _ if !shown && self.fact.topic.is_check() => (Finding::Hidden, ""),
            _ if line.completion.outcome == Outcome::Unknown && is_midway => (Finding::Unfinished, ""),
            _ => (Finding::Unclear, ""),
        }
    }

    /// A line of no known dialect that says that it failed.
    fn complaint(&self, line: &'a CommandLine, last: bool) -> Option<&'a str> {
        let (output, alone) = (line.output.as_str(), line.is_alone(self.at));
        let (error, verdict) = (complaints::error(output), complaints::verdict(output));
        match self.fact.topic {
            topic if !alone => error.filter(|_| last && !topic.is_check()),
            // Tests that pass may log errors.
            Topic::Tests => verdict.or(error.filter(|_| output.lines().count() < 4)),
            Topic::Lint | Topic::Types => error.or(verdict).or(complaints::diagnostic(output)),
            _ => error.or(verdict),
        }
    }

    fn last_filter(&self, line: &'a CommandLine) -> &'a Run {
        line.filters(self.at).last().copied().unwrap_or(self.run)
    }
}

/// Whether some of the run's output was left out. A `tail` that was not filled left out nothing.
fn is_cut(line: &CommandLine, at: usize) -> bool {
    let cuts = |filter: &&Run| {
        let limit =
            filter.args.iter().find_map(|arg| arg.trim_start_matches(['-', 'n']).parse().ok()).unwrap_or(10);
        table::filter(filter) == Some(Filter::End) && line.output.lines().count() + 1 >= limit
    };
    line.filters(at).iter().any(cuts) || contains_any(&line.output, "truncated|bytes cut")
}

/// The checks that a script's banners, such as `> tsc --noEmit`, say that it ran.
fn announced(output: &str) -> impl Iterator<Item = Topic> {
    let banners = output.lines().filter_map(|line| line.strip_prefix("> ").or(line.strip_prefix("$ ")));
    let commands = banners.rev().take(12).flat_map(|banner| banner.split("&&"));
    commands.filter_map(topic_of_command).filter(|topic| matches!(topic, Topic::Lint | Topic::Types))
}
