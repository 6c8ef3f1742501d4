//! `harness replay`: the guard and the auditor, run over past sessions. It changes nothing.

mod findings;
mod habits;
mod report;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use auditor::claims::{self, History, Unproven};
use base::config::ClaimMode;
use base::effect::{Effect, GitOp};
use base::event::{Call, Moment, TurnEnd};
use base::{Config, Event, Home, Project, Stop, Time};
use chrono::{Local, NaiveDate, NaiveTime, Utc};
use disk::Disk;
use guard::rule;
use hooks::Hook;
use hooks::consent::{Exemptions, can_last, includes, lasting_target, requests};
use hosts::past::{self, PastSession};
use indicatif::{ProgressBar, ProgressStyle};

use self::findings::{FlagKind, Flagged};
use self::report::ReplayReport;
use crate::scratch::Scratch;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Transcripts, or folders of them [default: all of yours, from Claude Code and Codex]
    paths: Vec<PathBuf>,
    /// Only the sessions of the project in this folder
    #[arg(long, value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    project: Option<PathBuf>,
    /// Only what happened since a date (2027-03-01) or within a time (12h, 30d)
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Time>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let since = args.since.unwrap_or(Time::MIN_UTC);
    let (mut sessions, unreadable) = past::find(home.user(), &args.paths)?;
    let found = sessions.len();
    sessions.retain(|session| session.written >= since);
    let narrowest = if sessions.is_empty() { "--since" } else { "--project" };
    if let Some(folder) = &args.project {
        ensure!(folder.is_dir(), "{} is not a folder: give --project a project's folder", folder.display());
        let wanted = Project::containing(folder);
        let id = wanted.id();
        sessions.retain(|session| {
            let project = Project::containing(&session.folder);
            project.root.starts_with(&wanted.root) || project.id() == id
        });
    }

    let progress = ProgressBar::new(sessions.iter().map(|session| session.bytes).sum())
        .with_style(ProgressStyle::with_template("{spinner} Replaying {bar:30} {bytes} of {total_bytes}")?);
    progress.enable_steady_tick(Duration::from_millis(120));
    let filtered = (found > 0 && sessions.is_empty()).then_some((found, narrowest));
    let mut report = ReplayReport { unreadable, filtered, ..ReplayReport::default() };
    let scratch = Scratch::new("replay")?;
    for session in &sessions {
        // The guard keeps marks about a session, which must not land in the real home.
        let data = tempfile::tempdir_in(scratch.path())?;
        replay(&home.clone().with_data(data.path().to_owned()), session, since, &mut report);
        progress.inc(session.bytes);
    }
    progress.finish_and_clear();

    if args.json {
        report.print_json()
    } else {
        report.print(home)
    };
    Ok(())
}

pub(crate) fn since(when: &str) -> Result<Time> {
    let ago =
        || Utc::now().checked_sub_signed(chrono::Duration::from_std(base::duration::parse(when)?).ok()?);
    let day = || {
        let date = when.replace(['/', '.'], "-").parse::<NaiveDate>().ok();
        let date = date.filter(|date| *date > Time::UNIX_EPOCH.date_naive())?;
        Some(date.and_time(NaiveTime::MIN).and_local_timezone(Local).earliest()?.to_utc())
    };
    let time = when.parse().ok().or_else(day).or_else(ago);
    time.context("give a date such as 2027-03-01, or a time such as 30d")
}

fn replay(home: &Home, session: &PastSession, since: Time, report: &mut ReplayReport) {
    let project = Project::containing(&session.folder);
    let mut replay = Replay {
        config: Config::load(home, Some(&project.root)),
        history: History::partial(&project.root, Vec::new()),
        project_id: project.id(),
        stopped: HashMap::new(),
        worktrees: Vec::new(),
        is_interrupted: false,
        project,
        report,
    };
    for mut event in session.events() {
        event.started_in = Some(session.folder.clone());
        // What came before `since` is still the evidence for what came after.
        replay.history.observe(&event, &replay.config, &Disk::default());
        requests::replay(&Hook::new(session.host, home, &event));
        match &event.moment {
            _ if event.at < since => {}
            Moment::BeforeCall(call) => replay.guard(&Hook::new(session.host, home, &event), call),
            Moment::AfterCall(call, _) => replay.went_ahead(call),
            Moment::TurnEnd(TurnEnd { message: Some(message), .. }) => replay.check_claims(&event, message),
            _ => {}
        }
    }
    replay.report.totals.interrupted += usize::from(replay.is_interrupted);
    report.totals.sessions += 1;
}

/// One session being replayed.
struct Replay<'a> {
    project: Project,
    project_id: String,
    config: Config,
    history: History,
    /// The stops of the calls that have not ended yet, by call id.
    stopped: HashMap<String, Vec<Stop>>,
    /// Those that the session added. Most are long gone from the disk.
    worktrees: Vec<PathBuf>,
    /// It met a stop that an "always" to each earlier one would not have lifted.
    is_interrupted: bool,
    report: &'a mut ReplayReport,
}

impl Replay<'_> {
    fn guard(&mut self, hook: &Hook, call: &Call) {
        let judged = hooks::judge_apart(hook, call, |host, home, event| Hook::new(host, home, event));
        self.report.totals.calls += 1;
        self.report.habits.note_wrappers(&judged.effects);
        let mut stops = judged.verdict.stops;
        self.worktrees.extend(judged.effects.into_iter().filter_map(|effect| match effect {
            Effect::Git { op: GitOp::AddWorktree { path }, .. } => Some(path),
            _ => None,
        }));
        let in_worktree = |path: &PathBuf| self.worktrees.iter().any(|root| path.starts_with(root));
        stops.retain(|stop| stop.rule != rule::OUTSIDE || !stop.at_risk.iter().any(in_worktree));
        stops.retain(|stop| Exemptions::of(hook).lifts(stop).is_none());
        let Some(first) = stops.first() else { return };
        self.report.totals.stopped += 1;
        let is_new = self.answer_always(&stops);
        self.is_interrupted |= is_new;
        let subject = base::receipt::subject(&call.action);
        let about = [&first.rule, &subject, &first.reason].map(String::as_str);
        self.report.findings.add(Flagged::new(hook.event, &self.project, FlagKind::Stopped, about, is_new));
        self.stopped.insert(call.id.clone(), stops);
    }

    /// Answers "always" to `stops`, and says whether earlier answers had left any of them standing.
    fn answer_always(&mut self, stops: &[Stop]) -> bool {
        let mut is_new = false;
        for stop in stops {
            let target = lasting_target(stop, &self.project);
            let lifted =
                self.report.answered.entry((self.project_id.clone(), stop.rule.clone())).or_default();
            is_new |= !can_last(stop) || !lifted.iter().any(|outer| includes(outer, &target));
            lifted.insert(target);
        }
        is_new
    }

    /// Only a call that was let run shows a habit.
    fn went_ahead(&mut self, call: &Call) {
        for stop in self.stopped.remove(&call.id).unwrap_or_default() {
            let target = lasting_target(&stop, &self.project);
            self.report.habits.note_stop(Stop { target, ..stop }, &self.project_id);
        }
    }

    fn check_claims(&mut self, event: &Event, message: &str) {
        self.stopped.clear();
        self.report.totals.final_messages += 1;
        if self.config.claims.mode() == ClaimMode::Off {
            return;
        }
        let assessment = claims::check(message, &self.history, &self.config.claims);
        self.report.totals.sent_back += usize::from(!assessment.unproven.is_empty());
        self.report.totals.untold +=
            usize::from(assessment.unproven.is_empty() && !assessment.untold.is_empty());
        for (kind, claims) in
            [(FlagKind::SentBack, &assessment.unproven), (FlagKind::Untold, &assessment.untold)]
        {
            for Unproven { kind: rule, quote, shown, .. } in claims {
                let flagged = Flagged::new(event, &self.project, kind, [rule, quote, shown], false);
                self.report.findings.add(flagged);
            }
        }
        assessment.trusted.iter().for_each(|command| self.report.habits.note_trusted(command));
    }
}
