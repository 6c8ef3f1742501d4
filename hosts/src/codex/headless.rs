//! `codex exec`. It has no list of tools and gives usage only at the end, so the guard and the rollout stand in.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use base::{Time, paths};
use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::usage::tokens;
use super::{Codex, rollout, trust};
use crate::headless::{Follower, Headless, Job, Lines, Report, Unattended};
use crate::settings::handlers::handlers;
use crate::{SERVER, Setup, Withheld, settings, wire};

/// The file that Codex names as the source of a hook given on its command line.
const COMMAND_LINE: &str = "/<session-flags>/config.toml";
/// Tools that no allowlist can name.
const UNLISTED_FEATURES: &str = "apps browser_use computer_use goals image_generation";
const POLL: Duration = Duration::from_millis(100);

impl Unattended for Codex {
    fn prepare(&self, job: &Job, run: &Headless, command: &mut Command) -> Result<Box<dyn Follower>> {
        let Headless { setup, scratch, .. } = *run;
        command.arg("exec").args(job.resume.iter().flat_map(|session| ["resume", session]));
        command.args(["--json", "--skip-git-repo-check", "--model", &job.model]);
        for (key, value) in limits(job).into_iter().chain(hooks(setup)?).chain(servers(job, setup)) {
            command.arg("-c").arg(format!("{key}={}", toml::Value::try_from(value)?));
        }
        if let Some(schema) = &job.schema {
            let file = scratch.join("schema.json");
            fs::write(&file, schema.to_string())?;
            command.arg("--output-schema").arg(file);
        }
        command.arg("-");
        let (sessions, began) = (setup.folder.join("sessions"), chrono::Utc::now());
        Ok(Box::new(Stream { sessions, began, ..Stream::default() }))
    }

    fn without_skills(&self, withheld: Withheld, _root: &Path, _scratch: &Path) -> io::Result<Vec<String>> {
        let (Withheld::Stored(skills) | Withheld::Own(skills)) = withheld else { return Ok(Vec::new()) };
        let paths = skills.iter().map(|file| toml::Value::from(&*file.to_string_lossy()));
        let off: Vec<_> = paths.map(|path| format!("{{path={path},enabled=false}}")).collect();
        Ok(vec!["-c".into(), format!("skills.config=[{}]", off.join(","))])
    }
}

fn limits(job: &Job) -> Vec<(String, Value)> {
    let leash = &job.leash;
    let may_run = leash.may_run_anything() || !leash.read_only && leash.commands().next().is_some();
    let sandbox = if may_run || leash.may_edit() { "workspace-write" } else { "read-only" };
    let searches = leash.lists("WebSearch") || leash.lists("WebFetch");
    let mut limits = vec![
        ("approval_policy".to_owned(), json!("never")),
        ("sandbox_mode".to_owned(), json!(sandbox)),
        ("sandbox_workspace_write.network_access".to_owned(), json!(leash.lists("WebFetch"))),
        ("web_search".to_owned(), json!(if searches { "live" } else { "disabled" })),
        ("features.hooks".to_owned(), json!(true)),
        ("features.multi_agent".to_owned(), json!(leash.fan_out > 0)),
    ];
    if let Some(fence) = &job.fence {
        let folders: Vec<_> = fence.open().filter(|path| path.is_dir()).collect();
        limits.push(("sandbox_workspace_write.writable_roots".to_owned(), json!(folders)));
        limits.push(("sandbox_workspace_write.exclude_slash_tmp".to_owned(), json!(true)));
    }
    limits.extend(UNLISTED_FEATURES.split(' ').map(|feature| (format!("features.{feature}"), json!(false))));
    limits
}

/// Our own hooks and no others, trusted for this run only. Codex would skip them without a word.
fn hooks(setup: &Setup) -> Result<Vec<(String, Value)>> {
    let unwired = setup.unwired_hooks()?;
    let (files, wired) = (trust::files(setup), setup.own_hooks());
    let mut state: serde_json::Map<_, _> =
        files.iter().flat_map(|file| wired.iter().map(|handler| trust::granted(file, handler))).collect();
    state.extend(handlers(&unwired).iter().map(|handler| trust::granted(Path::new(COMMAND_LINE), handler)));
    let events = unwired["hooks"].as_object().into_iter().flatten();
    let events = events.map(|(event, groups)| (format!("hooks.{event}"), groups.clone()));
    Ok(events.chain([("hooks.state".to_owned(), state.into())]).collect())
}

/// A listed server runs without the approval that nobody is there to give, and the others do not start.
fn servers(job: &Job, setup: &Setup) -> Vec<(String, Value)> {
    let config = settings::load(&setup.folder.join("config.toml")).unwrap_or_default();
    let named = config["mcp_servers"].as_object().into_iter().flatten();
    let mut servers: serde_json::Map<_, _> = named.map(|(name, _)| (name.clone(), json!({}))).collect();
    servers.insert(SERVER.to_owned(), setup.server_entry());
    for (name, server) in &mut servers {
        if job.leash.uses_server(name) {
            server["default_tools_approval_mode"] = json!("approve");
        } else {
            server["enabled"] = json!(false);
        }
    }
    vec![("mcp_servers".to_owned(), servers.into())]
}

#[derive(Default)]
struct Stream {
    sessions: PathBuf,
    /// A resumed rollout also holds what earlier runs spent.
    began: Time,
    polled: Option<Instant>,
    rollout: Option<PathBuf>,
    /// How far each rollout has been read.
    read: HashMap<PathBuf, (u64, Lines)>,
    completed: bool,
}

impl Follower for Stream {
    fn event(&mut self, event: &Value, report: &mut Report) {
        match event["type"].as_str().unwrap_or_default() {
            "thread.started" => report.session = wire::text(event, "thread_id"),
            "item.completed" if event["item"]["type"] == "agent_message" => {
                report.text = wire::text(&event["item"], "text").unwrap_or_default();
            }
            "item.completed" if event["item"]["type"] == "command_execution" => {
                let output = event["item"]["aggregated_output"].as_str().unwrap_or_default();
                report.commands.note(event["item"]["exit_code"] == 0, output);
            }
            "turn.completed" => {
                self.completed = true;
                self.poll(report, true);
                if self.rollout.is_none() {
                    report.tokens = tokens(&event["usage"]).unwrap_or_default();
                }
            }
            "turn.failed" => report.failure = wire::text(&event["error"], "message"),
            _ => {}
        }
    }

    fn poll(&mut self, report: &mut Report, is_over: bool) {
        let is_due = is_over || self.polled.is_none_or(|then| then.elapsed() > POLL);
        let Some(session) = report.session.as_ref().filter(|_| is_due) else { return };
        self.rollout = self.rollout.take().or_else(|| find(&self.sessions, session));
        let children = self.rollout.iter().flat_map(|root| rollout::children(root));
        for file in children.chain(self.rollout.clone()) {
            let (offset, lines) = self.read.entry(file.clone()).or_default();
            let bytes = read_from(&file, *offset).unwrap_or_default();
            *offset += bytes.len() as u64;
            for row in lines.push(&bytes) {
                if !Time::deserialize(&row["timestamp"]).is_ok_and(|at| at >= self.began) {
                    continue;
                }
                if row["type"] == "token_usage_record" {
                    report.tokens += tokens(&row["payload"]["usage"]).unwrap_or_default();
                }
                if let Some(output) = unreported_try(&row["payload"]) {
                    report.commands.note(false, output);
                }
            }
        }
        self.polled = Some(Instant::now());
    }

    fn completed(&self) -> bool {
        self.completed
    }
}

/// A command that fails at once, in words like a sandbox's refusal, is in no event. The rollout has its output or, in
/// code mode, only the script that tried it. Any command that worked is in an event, which outweighs this.
fn unreported_try(item: &Value) -> Option<&str> {
    match item["type"].as_str()? {
        "function_call_output" => {
            let (header, output) = item["output"].as_str()?.split_once("Output:")?;
            (wire::number_after(header, "Process exited with code ")? != 0).then_some(output)
        }
        "custom_tool_call" => item["input"].as_str().filter(|script| script.contains("tools.exec_command(")),
        _ => None,
    }
}

/// The newest days are looked at first.
fn find(sessions: &Path, session: &str) -> Option<PathBuf> {
    let entries = WalkDir::new(sessions).max_depth(4).sort_by(|a, b| b.file_name().cmp(a.file_name()));
    let mut files = entries.into_iter().flatten().map(walkdir::DirEntry::into_path);
    files.find(|path| paths::name(path).strip_suffix(".jsonl").is_some_and(|name| name.ends_with(session)))
}

fn read_from(file: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(file)?, Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}
