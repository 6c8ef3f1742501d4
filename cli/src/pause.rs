//! `harness pause` and `harness resume`: switching the checks off for a time.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::{Home, Project, Session, text};
use hooks::consent::Pause;

use crate::{output, sessions};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How long, such as 90s, 30m or 2h
    #[arg(default_value = "30m")]
    duration: String,
    /// Pause in every project, not only this one
    #[arg(long)]
    all: bool,
    /// Pause only this session; the start of its id will do
    #[arg(long, value_name = "ID", conflicts_with = "all")]
    session: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct ResumeArgs {
    /// End the pauses of every project, not only this one
    #[arg(long)]
    all: bool,
    /// End only the pause of this session
    #[arg(long, value_name = "ID", conflicts_with = "all")]
    session: Option<String>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let length = base::duration::parse(&args.duration).filter(|length| !length.is_zero());
    let length = length
        .with_context(|| format!("`{}` is not a length of time: write 90s, 30m or 2h", args.duration))?;
    let instead = "To lift one stop for good, see `harness allow --help`";
    ensure!(length <= Pause::LONGEST, "a pause lasts 24h at most. {instead}");

    let (pause, place) = match &args.session {
        Some(start) => {
            let id = sessions::find(home, start)?;
            (of_session(home, &id, length), format!("session {}", text::one_line(&id, 40)))
        }
        None => {
            let project = Project::here()?;
            let place =
                if args.all { "every project".to_owned() } else { text::one_line(&project.name(), 80) };
            let project = (!args.all).then(|| project.id());
            (Pause { project, session: None, until: chrono::Utc::now() + length }, place)
        }
    };
    pause.begin(home).with_context(|| format!("cannot write {}", home.data().display()))?;
    let which =
        pause.session.as_ref().map(|id| format!(" --session {}", text::quote(&text::one_line(id, 100))));
    say!(
        "The guard and the claim auditor are paused in {place} for {}, until {}.\nTo end it sooner: harness resume{}",
        humantime::format_duration(length),
        end(&pause),
        which.unwrap_or_default(),
    );
    Ok(())
}

pub(crate) fn of_session(home: &Home, id: &str, length: Duration) -> Pause {
    let root = Session::new(home, id).root().unwrap_or_default();
    let project = Some(Project::containing(&root).id());
    Pause { project, session: Some(id.to_owned()), until: chrono::Utc::now() + length }
}

pub fn resume(home: &Home, args: &ResumeArgs) -> Result<()> {
    let project = Project::here()?;
    let session = args.session.as_ref().map(|start| sessions::find(home, start)).transpose()?;
    let is_meant = |pause: &Pause| match session {
        Some(_) => pause.session == session,
        None => args.all || pause.covers(home, &project),
    };
    let (ending, others): (Vec<_>, Vec<_>) = Pause::running(home).into_iter().partition(is_meant);
    for pause in &ending {
        ensure!(pause.end(home), "cannot end the pause: {} cannot be written", home.data().display());
    }
    output::line(if ending.is_empty() { "Nothing was paused here." } else { "The checks are back on." });
    if !others.is_empty() {
        let is_projects = session.is_none() && others.iter().all(|pause| pause.session.is_none());
        let count = text::count(others.len(), if is_projects { "other project" } else { "other pause" });
        say!("Still paused: {count}. To end that too: harness resume --all");
    }
    Ok(())
}

/// When a pause ends, on the person's clock.
pub fn end(pause: &Pause) -> String {
    output::clock(pause.until, "%a %H:%M")
}
