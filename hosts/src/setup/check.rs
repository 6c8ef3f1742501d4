//! Reading a host's settings for every reason why it would not run our hooks as they should be run.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use base::text::quote;
use base::{Home, files, paths};
use serde::Serialize;
use serde_json::Value;

use super::original::Original;
use super::table::{Row, our_handlers};
use super::{PARTS, Setup, edit};
use crate::Host;
use crate::settings::handlers::{Handler, handlers};
use crate::settings::weakening::switches_off;
use crate::settings::{self, Format};

pub(super) const REINSTALL: &str = "Run `harness install`.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    pub problem: String,
    pub fix: String,
    /// Nothing is broken: this is a step that only the person can take.
    pub pending: bool,
}

impl Fault {
    pub fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { problem: problem.into(), fix: fix.into(), pending: false }
    }
}

/// What can be wrong with the handlers of one row, as the words that go before the event's name.
type Flaw = (&'static str, fn(&Setup, &Row, &[&Handler]) -> bool);

/// The flaws with which a hook misses calls.
const GAPS: &[Flaw] = &[
    ("has no harness hook for", |_, _, wired| wired.is_empty()),
    ("narrows the matcher of", |_, _, wired| {
        wired.iter().any(|handler| !handler.matches_everything() || handler.is_limited_by("if"))
    }),
    ("does not wait for the hook of", |_, _, wired| {
        wired.iter().any(|handler| handler.is_limited_by("async"))
    }),
];

const MISFITS: &[Flaw] = &[
    ("wires harness twice for", |_, _, wired| wired.len() > 1),
    ("cuts the timeout of", |_, row, wired| {
        let mut timeouts = wired.iter().filter_map(|handler| handler.definition["timeout"].as_f64());
        timeouts.any(|timeout| timeout < row.timeout.into())
    }),
    ("passes another --host or --home than this harness uses to", |setup, row, wired| {
        wired.iter().any(|handler| setup.words_run(handler).get(1..) != Some(&setup.arguments(row)))
    }),
];

impl Setup {
    /// Whether the person put us into this host, whatever has become of that since.
    pub fn is_wanted(&self) -> bool {
        let file = self.hooks_file();
        let mentioned =
            || files::read_text(&file).ok().flatten().is_some_and(|text| text.contains("harness-guard"));
        (self.is_present() && Original::is_wanted(&self.home, &file)) || mentioned()
    }

    /// Everything that is wrong for a session in `project`.
    pub fn faults(&self, project: Option<&Path>) -> Vec<Fault> {
        let of_parts = PARTS.iter().flat_map(|part| (part.check)(self));
        self.settings_faults(project).into_iter().chain(of_parts).collect()
    }

    /// Whether a session in `project` would run the hooks, going by the settings alone.
    pub fn guards(&self, project: Option<&Path>) -> bool {
        let is_wired = || {
            let settings = self.settings();
            self.gaps(&settings).is_empty()
                && our_handlers(&settings).iter().all(|handler| handler.program().is_file())
                && adapter!(self.host, trust_faults(self)).is_empty()
                && super::plugin_file::fault(self).is_none()
        };
        (is_wired() || self.has_plugin()) && self.settings_faults(project).is_empty()
    }

    /// The host whose hooks guard this one's sessions in `project`, should it have none of its own.
    pub fn lender(&self, project: Option<&Path>) -> Option<Host> {
        let spec = self.host.spec();
        let guards = |host: &Host| {
            host.is_wired(self.home.user()) && Self::new(*host, &self.home, &self.programs).guards(project)
        };
        spec.also_runs.iter().copied().filter(|_| !spec.borrows_only_in_projects).find(guards)
    }

    /// The faults that keep any hook from running, be it wired by `install` or by the plugin.
    pub fn settings_faults(&self, project: Option<&Path>) -> Vec<Fault> {
        let mut files = self.settings_files(project);
        // In the home folder, the project's files are the user's.
        let mut seen = HashSet::new();
        files.retain(|file| fs::canonicalize(file).is_ok_and(|real| seen.insert(real)));
        let of_policy = self.policy_fault(!self.is_wanted());
        files.iter().flat_map(|file| self.file_faults(file)).chain(of_policy).collect()
    }

    /// How the settings `file`, as it now is, switches our hooks off: the end of a sentence about it.
    pub fn switched_off_by(host: Host, home: &Home, file: &Path) -> Option<String> {
        let setup = Self::new(host, home, Path::new(""));
        let real = |file: &Path| fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        let ours = setup.hooks_file();
        let wanted = real(file) == real(&ours) && Original::is_wanted(home, &ours);
        match settings::load(file) {
            Err(error) => wanted.then(|| format!("is invalid ({error})")),
            Ok(settings) => {
                let switch = switches_off(&settings).first().map(|(_, switch)| format!("sets {switch}"));
                switch.or_else(|| wanted.then(|| setup.gaps(&settings).into_iter().next())?)
            }
        }
    }

    /// Our handlers in the file that we wire.
    pub(crate) fn wired(&self) -> Vec<Handler> {
        our_handlers(&self.settings())
    }

    pub(super) fn shown(&self, file: &Path) -> String {
        paths::abbreviate(file, self.home.user())
    }

    fn file_faults(&self, file: &Path) -> Vec<Fault> {
        let (host, shown) = (self.host, self.shown(file));
        let dropped = |why: String, fix| vec![Fault::new(format!("{host} cannot load {shown}: {why}."), fix)];
        let settings = match settings::load(file) {
            Ok(_) if Format::of(file) == Format::CodexHooks && edit::has_mark(file) => {
                return dropped("it starts with a byte order mark".into(), "Save it without one.");
            }
            Ok(settings) => settings,
            Err(error) => {
                return dropped(error.to_string(), "Mend that; until then none of the file counts.");
            }
        };
        let off = |(_, switch)| {
            Fault::new(format!("{shown} switches hooks off with {switch}."), "Remove that setting.")
        };
        let mut faults: Vec<_> = switches_off(&settings).into_iter().map(off).collect();
        let is_ours = fs::canonicalize(file).ok() == fs::canonicalize(self.hooks_file()).ok();
        if !is_ours && !our_handlers(&settings).is_empty() {
            let problem = format!("{shown} wires harness a second time.");
            faults.push(Fault::new(problem, "Remove its harness hooks."));
        }
        faults
    }

    /// The newer events do not count, since an install beside an old version leaves them out.
    fn gaps(&self, settings: &Value) -> Vec<String> {
        self.flaws(GAPS, self.host.rows(true).collect(), settings)
    }

    /// Each of `flaws` that some of `rows` have, with their events.
    fn flaws(&self, flaws: &[Flaw], rows: Vec<Row>, settings: &Value) -> Vec<String> {
        let all = handlers(settings);
        let describe = |(words, found): &Flaw| {
            let wired = |row: &Row| all.iter().filter(|handler| row.is_wired_as(handler)).collect::<Vec<_>>();
            let events: Vec<_> =
                rows.iter().filter(|row| found(self, row, &wired(row))).map(|row| row.event).collect();
            (!events.is_empty()).then(|| format!("{words} {}", events.join(", ")))
        };
        flaws.iter().filter_map(describe).collect()
    }
}

/// What is wrong with our hooks themselves. A file that cannot be loaded is a fault of its own.
pub(super) fn hooks(setup: &Setup) -> Vec<Fault> {
    let file = setup.hooks_file();
    let Ok(settings) = settings::load(&file) else { return Vec::new() };
    let mut flaws = setup.flaws(&[GAPS, MISFITS].concat(), setup.rows().collect(), &settings);
    let stray = setup.wired().into_iter().filter(|handler| !setup.rows().any(|row| row.is_wired_as(handler)));
    flaws.extend(stray.map(|handler| {
        let program = quote(paths::name(&handler.program()));
        format!("wires {program} to {}, which this {} must not send it", handler.event, setup.host)
    }));
    let fault = |flaw| Fault::new(format!("{} {flaw}.", setup.shown(&file)), REINSTALL);
    let mut faults: Vec<_> = flaws.iter().map(fault).collect();
    faults.extend(adapter!(setup.host, trust_faults(setup)));
    faults.extend(super::plugin_file::fault(setup));
    faults
}
