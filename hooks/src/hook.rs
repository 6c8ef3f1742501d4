//! What every hook works with.

use std::cell::OnceCell;

use base::event::{Call, Moment, Start};
use base::{Config, Effect, Event, Home, OrLog, Project, Session};
use checkpoints::{Checkpoints, SeenChanges};
use hosts::{Host, Variant};
use ledger::{Entry, Incident, IncidentKind};
use rulebook::Index;
use shell::view::Blind;

use crate::crashes;

/// One event and its surroundings, each read only if it is asked for.
#[derive(Debug)]
pub struct Hook<'a> {
    pub host: Host,
    pub home: &'a Home,
    pub event: &'a Event,
    pub session: Session,
    /// The name of the hook that runs. Empty outside a hook's own process.
    pub(crate) program: &'static str,
    /// Set for the extra handlers of a session start, which only hand over their part of the briefing.
    pub(crate) part: Option<usize>,
    /// Whether context in the reply is known to reach the model.
    pub(crate) reaches_model: bool,
    /// The message that ends the turn may yet be followed by a call.
    pub(crate) is_draft: bool,
    /// What the look at the files has found that the session's calls changed, once there has been one.
    pub(crate) seen: OnceCell<Vec<SeenChanges>>,
    effects: OnceCell<Vec<Effect>>,
    project: OnceCell<Project>,
    config: OnceCell<Config>,
    rules: OnceCell<Index>,
}

impl<'a> Hook<'a> {
    pub fn new(host: Host, home: &'a Home, event: &'a Event) -> Self {
        let session = Session::new(home, &event.session);
        Self {
            host,
            home,
            event,
            session,
            program: "",
            part: None,
            reaches_model: false,
            is_draft: false,
            seen: OnceCell::new(),
            effects: OnceCell::new(),
            project: OnceCell::new(),
            config: OnceCell::new(),
            rules: OnceCell::new(),
        }
    }

    /// Like [`Hook::new`], for an event that is no part of a session: it leaves no mark of one.
    pub fn unrecorded(host: Host, home: &'a Home, event: &'a Event) -> Self {
        let project = Project::containing(&event.cwd);
        Self {
            rules: Index::unsaved(home, &project).into(),
            config: Config::load(home, Some(&project.root)).into(),
            project: project.into(),
            ..Self::new(host, home, event)
        }
    }

    /// The same hook, with this config in place of the one on disk.
    pub(crate) fn with_config(self, config: Config) -> Self {
        Self { config: config.into(), ..self }
    }

    /// The project that the session started in. The first hook to ask settles it.
    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| {
            if let Some(root) = self.session.root() {
                return Project::containing(&root);
            }
            let project = Project::containing(self.event.started_in.as_ref().unwrap_or(&self.event.cwd));
            // In a home that cannot be written, each call works it out again.
            self.session.set_root(&project.root).and_then(|()| self.home.keep_data_out_of_git()).or_log();
            project
        })
    }

    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::follow(self.home, Some(&self.project().root)))
    }

    /// What the event's own `call`, which has ended, did by its words alone. The disk is no longer as it found it.
    pub(crate) fn effects_of(&self, call: &Call) -> &[Effect] {
        self.effects
            .get_or_init(|| shell::effects(&call.action, &self.event.cwd, &Blind, &self.config().guard))
    }

    /// Whether a session is being taken up again with all that it was told.
    pub(crate) fn resumes_whole(&self) -> bool {
        self.event.moment == Moment::SessionStart(Start::Resume) && self.host.keeps_context()
    }

    /// Whether the debug log is on. Most hooks have read the config by the time that they ask.
    pub(crate) fn is_debugged(&self) -> bool {
        self.config.get().map_or_else(|| Config::load(self.home, None).debug.log, |config| config.debug.log)
    }

    pub(crate) fn checkpoints(&self) -> Checkpoints<'_> {
        Checkpoints { home: self.home, config: self.config() }
    }

    pub fn rules(&self) -> &Index {
        self.rules
            .get_or_init(|| self.rules_on_trial().unwrap_or_else(|| Index::load(self.home, self.project())))
    }

    /// The rules of the version of the store that is being measured, in a session that a check has started.
    pub(crate) fn rules_on_trial(&self) -> Option<Index> {
        Variant::of_hook(self.home, self.host).map(|home| Index::unsaved(&home, self.project()))
    }

    /// What a step gave. If it failed, the other steps go on, and the next session start tells of a crash.
    pub(crate) fn carry_on<T: Default>(&self, step: Result<T, impl Into<anyhow::Error>>) -> T {
        step.unwrap_or_else(|error| {
            crashes::note(self.home, self.program, &ledger::describe(&error.into()));
            T::default()
        })
    }

    /// Logs that the hook spoke up. A broken ledger never changes what it says.
    pub fn log(&self, kind: IncidentKind, rule: &str, subject: &str, detail: &str) {
        let incident = Incident::new(&self.event.session, kind, rule, subject, detail);
        ledger::append(self.home, &Entry::Incident(incident)).or_log();
    }
}
