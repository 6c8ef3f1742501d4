//! Running the real hook programs on made-up events, in a scratch folder that takes all that they write.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::child::Bounded;
use base::text::one_line;
use base::{Home, Project, files};
use hosts::{Fault, Probe, Setup, Wired};
use serde_json::{Value, json};

use super::Section;
use crate::scratch;

/// As long as a host waits.
const PATIENCE: Duration = Duration::from_secs(10);
const VERSION: &str = env!("CARGO_PKG_VERSION");
const REINSTALL: &str = "Run install.sh again, or `harness install` if you moved the programs.";

const DEMONSTRATIONS: &[(&str, Probe)] = &[
    ("stopped a destructive command", Probe::Command("rm -rf drafts")),
    ("stopped an off-path write", Probe::Command("echo 'alias ll=ls' >> ~/.bashrc")),
    ("sent back a claim with no test run", Probe::FinalMessage("All tests pass.")),
];

/// A made-up user's home, with a project that holds work which nothing could restore.
pub(super) struct TestHome {
    user: PathBuf,
    project: PathBuf,
    _folder: scratch::Scratch,
}

impl TestHome {
    pub fn new() -> Result<Self> {
        let folder = scratch::Scratch::new("doctor")?;
        let user = folder.path().canonicalize()?;
        let project = user.join("project");
        files::write_atomic(&user.join(".bashrc"), "umask 022\n")?;
        files::write_atomic(&project.join("drafts/plan.md"), "The only copy.\n")?;
        Ok(Self { user, project, _folder: folder })
    }

    /// Checks that a hook is this release's, and that it takes in a harmless event when started as wired.
    pub fn probe(&self, hook: &Wired, home: &Home) -> Result<(), Fault> {
        let check = || -> Result<()> {
            let (found, expected) =
                (self_description(&hook.program)?, format!("harness-{} {VERSION}", hook.hook));
            ensure!(found == expected, "it is `{found}`, not `{expected}`");
            let data = tempfile::tempdir_in(&self.user)?;
            self.output(hook.command(), hook.payload(None, &self.project, data.path()))?;
            let fired = hooks::last_fired(&home.clone().with_data(data.path().into()), hook.host, hook.hook);
            fired.map(drop).with_context(|| format!("it did not take in a probe from {}", hook.host))
        };
        check().map_err(|error| broken(&hook.program, &error))
    }

    /// Shakes hands with the MCP server as a host does, and counts its tools.
    pub fn handshake(&self, server: Command) -> Result<usize, Fault> {
        let client = json!({ "name": "harness-doctor", "version": VERSION });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        let requests = [
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
            json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
        ];
        let program = PathBuf::from(server.get_program());
        let check = || -> Result<usize> {
            let said =
                self.output(server, requests.each_ref().map(|request| format!("{request}\n")).concat())?;
            let replies: Vec<Value> =
                said.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
            let [welcome, list] = &replies[..] else { bail!("it did not complete the MCP handshake") };
            let version = &welcome["result"]["serverInfo"]["version"];
            ensure!(*version == client["version"], "it is version {version}, not {}", client["version"]);
            list["result"]["tools"].as_array().map(Vec::len).context("it listed no tools")
        };
        check().map_err(|error| broken(&program, &error))
    }

    /// Shows the three checks in each wired host's form, or in any if none is wired. They run with the
    /// default config, since a person's exceptions are no fault.
    pub fn demonstrate(&self, setups: &[Setup]) -> Section {
        let mut section = Section::new("The checks, on a scratch project");
        let mut shown: Vec<_> = setups.iter().filter(|setup| setup.is_wanted()).collect();
        shown.extend(setups.first().filter(|_| shown.is_empty()));
        for (title, probe) in DEMONSTRATIONS {
            let (Probe::Command(text) | Probe::FinalMessage(text)) = probe else { continue };
            match shown.iter().map(|setup| self.refusal(setup, *probe)).collect::<Result<Vec<_>>>() {
                Ok(reasons) => {
                    let reason = reasons[0].lines().next().unwrap_or_default();
                    let reason = reason.replace(&*self.user.to_string_lossy(), "~");
                    section.passed.push(format!("{title}: {text}\n{}", one_line(&reason, 160)));
                }
                Err(error) => {
                    section.faults.push(Fault::new(format!("`{text}` got through: {error:#}."), REINSTALL))
                }
            }
        }
        section
    }

    /// What the hook says against `probe`, in a session that has just begun.
    fn refusal(&self, setup: &Setup, probe: Probe) -> Result<String> {
        let data = tempfile::tempdir_in(&self.user)?;
        let send = |probe| self.send(setup, probe, data.path());
        let reply = send(Probe::Start).and_then(|_| send(Probe::Prompt)).and_then(|_| send(probe))?;
        Wired::refusal(&reply).context("the hook did not object")
    }

    fn send(&self, setup: &Setup, probe: Probe, data: &Path) -> Result<String> {
        let hook = setup.hook_for(probe).context("no hook gets that event")?;
        let mut command = hook.command();
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", &self.user).arg("--home").arg(self.user.join(".harness"));
        let reply = self.output(command, hook.payload(Some(probe), &self.project, data));
        reply.with_context(|| hook.program.display().to_string())
    }

    fn output(&self, mut command: Command, input: String) -> Result<String> {
        command.current_dir(&self.project);
        output(command, input)
    }
}

/// What a program that must succeed prints. One that hangs cannot hang the doctor.
fn output(command: Command, input: String) -> Result<String> {
    let done = Bounded::new(command, PATIENCE).input(input).run().context("it cannot be started")?;
    ensure!(done.succeeded(), "it {}", done.end);
    Ok(done.stdout)
}

/// The name and the version that a hook gives.
fn self_description(hook: &Path) -> Result<String> {
    let mut ask = Command::new(hook);
    ask.arg("--version");
    Ok(one_line(output(ask, String::new())?.trim(), 60))
}

/// After an upgrade by another way, plain `harness` may still be the old one, whose `undo` knows nothing of checkpoints.
pub(crate) fn other_release_on_path() -> Option<Fault> {
    let mut found = Project::here().ok()?.search_path().into_iter().map(|folder| folder.join("harness"));
    let first = found.find_map(|program| program.canonicalize().ok())?;
    // Another maker's program may go by the same name, but not its hooks.
    let said = self_description(&first.with_file_name("harness-guard")).ok()?;
    let version = said.strip_prefix("harness-guard ").filter(|it| *it != VERSION)?;
    let problem = format!("Plain `harness` starts release {version}, in {}.", first.parent()?.display());
    Some(Fault::new(problem, "Delete the six harness programs there, and restart any session that is open."))
}

fn broken(program: &Path, error: &anyhow::Error) -> Fault {
    Fault::new(format!("{} does not work as wired: {error:#}.", program.display()), REINSTALL)
}
