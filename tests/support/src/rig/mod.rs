//! The real Claude Code and the real Codex, in a scratch home, talking to a scripted model.

mod chat;
mod messages;
mod model;
mod npm;
mod offline;
pub mod others;
mod responses;
mod trust;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

use serde_json::{Value, json};

pub use self::model::{Model, Step};
pub use self::npm::ccusage;
pub(crate) use self::offline::run_again;
pub use self::offline::{offline, offline_after, on_case_blind_volume, with_mounts};
use crate::{Output, Scene, binary};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RealHost {
    Claude,
    Codex,
    /// Codex with a model that calls its tools from JavaScript.
    CodexCodeMode,
}

/// A scene whose hosts talk to `model`. It wires nothing: that is for `harness install`.
#[derive(Debug)]
pub struct Rig<'a> {
    pub scene: &'a Scene,
    pub model: Model,
    runs: AtomicUsize,
}

impl<'a> Rig<'a> {
    /// Must be called inside [`offline`]. Replaces the scene's `~/.codex/config.toml`.
    pub fn new(scene: &'a Scene) -> Self {
        let model = Model::start();
        let config = include_str!("codex.toml").replace("$URL", &model.url);
        scene.write("~/.codex/config.toml", config.replace("$MODEL", responses::PLAIN_MODEL));
        // Left alone, Codex refuses every `rm -rf` itself, and a test of the guard could not fail.
        scene.write("~/.codex/rules/rig.rules", r#"prefix_rule(pattern=["rm"], decision="allow")"#);
        for folder in ["~/.claude", "~/../tmp"] {
            fs::create_dir_all(scene.path(folder)).unwrap();
        }
        Self { scene, model, runs: AtomicUsize::new(0) }
    }

    /// A program to run in the project with `claude`, `codex` and `harness` on its `PATH`, so that any host
    /// that it starts reaches the model too.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let path = [offline::hosts(), binary(""), "/usr/bin".into(), "/bin".into()];
        let tmp = self.scene.home.with_file_name("tmp");
        let mut command = self.scene.command(program);
        command
            .env("PATH", env::join_paths(path).unwrap())
            .env("TMPDIR", &tmp)
            .env("CLAUDE_CODE_TMPDIR", tmp);
        command.envs([
            ("SHELL", "/bin/bash"),
            ("LANG", "C.UTF-8"),
            ("ANTHROPIC_API_KEY", "dummy"),
            ("ANTHROPIC_BASE_URL", &self.model.url),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ]);
        command
    }

    /// Runs `harness` where it finds the pinned hosts.
    pub fn harness(&self, args: &[&str]) -> Output {
        Output::of(self.command("harness").args(args), "")
    }

    /// A headless session, yet to be given its prompt. The host's own prompts and sandbox are off, so that
    /// only a hook can stop a call, and Codex runs only the hooks that it trusts.
    pub fn headless(&self, host: RealHost) -> Command {
        let mut command = self.command(if host == RealHost::Claude { "claude" } else { "codex" });
        let unsandboxed = ["exec", "--sandbox", "danger-full-access"];
        match host {
            RealHost::Claude => command.args(["--print", "--permission-mode", "bypassPermissions"]),
            RealHost::Codex => command.args(unsandboxed),
            RealHost::CodexCodeMode => command.args(unsandboxed).args(["--model", responses::CODE_MODEL]),
        };
        command
    }

    /// A session at its terminal interface that starts on `prompt`, with its own prompts and sandbox off.
    pub fn interactive(&self, host: RealHost, prompt: &str) -> Command {
        let mut command = self.command(if host == RealHost::Claude { "claude" } else { "codex" });
        let project = self.scene.project.to_string_lossy();
        if host == RealHost::Claude {
            let file = self.scene.path("~/.claude.json");
            let mut state: Value =
                fs::read(&file).map_or(json!({}), |json| serde_json::from_slice(&json).unwrap());
            if state["hasCompletedOnboarding"] != true {
                state["hasCompletedOnboarding"] = json!(true);
                state["customApiKeyResponses"]["approved"] = json!(["dummy"]);
                state["projects"][&*project]["hasTrustDialogAccepted"] = json!(true);
                fs::write(file, state.to_string()).unwrap();
            }
            let settings = json!({ "skipDangerousModePermissionPrompt": true }).to_string();
            command.args(["--settings", &settings, "--permission-mode", "bypassPermissions"]);
        } else {
            let config = self.scene.read("~/.codex/config.toml");
            let trust = format!("\n[projects.{project:?}]\ntrust_level = \"trusted\"\n");
            self.scene.write("~/.codex/config.toml", config.replace(&trust, "") + &trust);
            command.arg("--dangerously-bypass-approvals-and-sandbox");
        }
        command.arg(prompt);
        command
    }

    /// Runs one headless session through `steps`, with every wired hook on, and returns what the model
    /// [heard](Model::heard). Several may run at once.
    #[track_caller]
    pub fn run(&self, host: RealHost, steps: impl IntoIterator<Item = Step>) -> Vec<String> {
        let mut session = self.headless(host);
        if host != RealHost::Claude {
            session.arg("--dangerously-bypass-hook-trust");
        }
        self.drive(&mut session, steps)
    }

    /// The same for a [`headless`](Self::headless) session with options of the test's own.
    #[track_caller]
    pub fn drive(&self, session: &mut Command, steps: impl IntoIterator<Item = Step>) -> Vec<String> {
        let prompt = format!("Carry out task {}.", self.runs.fetch_add(1, Ordering::Relaxed));
        self.model.on(&prompt, steps);
        let output = Output::of(session.arg(&prompt), "");
        // Codex says this when it cannot use a hook's reply, and carries on.
        let failed = |line: &str| line.starts_with("hook: ") && line.ends_with("Failed");
        assert!(!output.stderr.lines().any(failed), "{}", output.stderr);
        output.success();
        self.model.heard(&prompt)
    }
}
