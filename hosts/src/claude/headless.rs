//! `claude --print`.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use base::fence::Fence;
use base::leash::Leash;
use base::text::among;
use base::{OrLog, Session, paths};
use serde_json::{Value, json};

use super::Claude;
use super::usage::tokens;
use crate::headless::{Follower, Headless, Job, Report, Unattended};
use crate::settings::handlers::items;
use crate::usage::Tokens;
use crate::{DELEGATED, SERVER, Setup, Withheld, settings, wire};

/// Left out of a read-only run. `Bash` stays, for the commands that the host itself knows to be reads.
const WRITERS: &str = "Edit Write NotebookEdit Monitor PowerShell";
/// A session's mark that holds the totals of its latest run.
const SPENT: &str = "spent";

impl Unattended for Claude {
    fn prepare(&self, job: &Job, run: &Headless, command: &mut Command) -> Result<Box<dyn Follower>> {
        let Headless { setup, leash, .. } = *run;
        // It keeps its own temporary files in /tmp whatever `TMPDIR` says, and a fence may have closed that.
        if run.is_fenced {
            let given = job.env.iter().find(|(name, _)| name == "TMPDIR");
            let temp = given.map_or(run.scratch, |(_, folder)| Path::new(folder));
            command.env("TMPDIR", temp).env("CLAUDE_CODE_TMPDIR", temp);
        }
        // These beat a project's settings, which could otherwise switch the hooks off or take the leash away.
        let mut settings = setup.unwired_hooks()?;
        settings["disableAllHooks"] = json!(false);
        settings["enabledPlugins"] = plugin_off(setup);
        settings["env"] = json!({ DELEGATED: leash });
        // Its sandbox mounts, which nothing inside a fence can, so no command would start.
        if job.fence.is_some() {
            settings["sandbox"] = json!({ "enabled": false });
        }
        let (offered, allowed) = tools(&job.leash);
        command.args([
            "--print",
            "--output-format",
            "stream-json",
            "--verbose",
            "--permission-mode",
            "dontAsk",
        ]);
        command.args([
            "--model",
            &job.model,
            "--settings",
            &settings.to_string(),
            "--tools",
            &offered.join(","),
        ]);
        if !allowed.is_empty() {
            command.arg("--allowedTools").args(allowed);
        }
        if job.leash.uses_server(SERVER) {
            let mut server = setup.server_entry();
            server["alwaysLoad"] = json!(true);
            command.arg("--mcp-config").arg(json!({ "mcpServers": { SERVER: server } }).to_string());
        }
        let is_users = |tool: &String| tool.starts_with("mcp__") && tool.split("__").nth(1) != Some(SERVER);
        if !job.leash.tools.iter().any(is_users) {
            command.arg("--strict-mcp-config");
        }
        let options = [
            ("--max-budget-usd", job.ceilings.usd.map(|usd| usd.to_string())),
            ("--json-schema", job.schema.as_ref().map(Value::to_string)),
            ("--resume", job.resume.clone()),
        ];
        command
            .args(options.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).flatten());
        Ok(Box::<Stream>::default())
    }

    /// The job's fence, or else one around the other checkouts of its worktree, with the host's own state left open.
    fn fence(&self, job: &Job, setup: &Setup) -> Option<Fence> {
        let state = [setup.folder.clone(), setup.home.data().to_owned()];
        if let Some(fence) = &job.fence {
            return Some(fence.clone().opening(state));
        }
        // Its own sandbox keeps commands to the folder that they run in.
        let worktree =
            job.leash.worktree.as_ref().filter(|_| setup.settings()["sandbox"]["enabled"] != true)?;
        // The guard cannot see what a script writes. A checkout may also hold what the run needs.
        let fence = Fence::sparing(worktree.others()).opening_the_rest();
        let is_open = |needed: &PathBuf| {
            needed.canonicalize().is_ok_and(|needed| fence.open().any(|open| needed.starts_with(open)))
        };
        (Fence::is_supported() && state.iter().chain([&worktree.root]).all(is_open)).then_some(fence)
    }

    fn without_skills(&self, withheld: Withheld, root: &Path, scratch: &Path) -> io::Result<Vec<String>> {
        let Withheld::Own(skills) = withheld else {
            // A plugin's skills cannot be switched off one by one, but a plugin of the same name takes its place.
            crate::setup::bundle(scratch, root)?;
            return Ok(vec![format!("--plugin-dir={}", scratch.display())]);
        };
        let names = skills.iter().filter_map(|file| file.parent()).map(paths::name);
        let off: Value = names.map(|name| (name, "off")).collect();
        Ok(vec!["--settings".into(), json!({ "skillOverrides": off }).to_string()])
    }

    /// The totals of a resumed session include its earlier runs, which were reported in their time.
    fn settle(&self, session: &Session, report: &mut Report) {
        let Some(total) = report.usd else { return };
        let earlier = session.marks().load::<(f64, Tokens)>(SPENT);
        session.marks().save(SPENT, &(total, report.tokens)).or_log();
        if let Some((usd, tokens)) = earlier.filter(|(usd, _)| *usd < total) {
            report.usd = Some(total - usd);
            report.tokens = report.tokens.combine(tokens, u64::saturating_sub);
        }
    }
}

/// Our plugin would run every hook a second time. It goes by its marketplace's name: ours, or one of the person's.
fn plugin_off(setup: &Setup) -> Value {
    let own = setup.settings();
    let ours = settings::our_plugins(&own).map(|(name, _)| name.clone());
    ours.chain([format!("{SERVER}@{SERVER}")]).map(|name| (name, false)).collect()
}

/// The built-in tools that the model is shown, and the calls that need no permission.
fn tools(leash: &Leash) -> (Vec<&str>, Vec<&str>) {
    let mut allowed: Vec<_> = leash.tools.iter().map(String::as_str).collect();
    allowed.retain(|tool| !(leash.read_only && among(bare(tool), WRITERS)));
    allowed.extend((leash.fan_out > 0).then_some("Agent"));
    let mut offered: Vec<_> =
        allowed.iter().map(|tool| bare(tool)).filter(|tool| !tool.starts_with("mcp__")).collect();
    offered.sort_unstable();
    offered.dedup();
    allowed.retain(|tool| !(leash.read_only && *tool == "Bash"));
    (offered, allowed)
}

fn bare(tool: &str) -> &str {
    tool.split('(').next().unwrap_or(tool)
}

#[derive(Default)]
struct Stream {
    /// Each block of a response repeats its usage.
    responses: HashMap<String, Tokens>,
    /// The ids of the calls that run a command.
    commands: HashSet<String>,
    completed: bool,
}

impl Follower for Stream {
    fn event(&mut self, event: &Value, report: &mut Report) {
        report.session = report.session.take().or_else(|| wire::text(event, "session_id"));
        if event["type"] == "assistant" {
            let message = &event["message"];
            self.responses.insert(wire::text(message, "id").unwrap_or_default(), tokens(&message["usage"]));
            report.tokens = self.responses.values().copied().sum();
            let commands = items(&message["content"]).iter().filter(|block| block["name"] == "Bash");
            self.commands.extend(commands.filter_map(|call| wire::text(call, "id")));
            self.completed = false;
        } else if event["type"] == "user" {
            for result in items(&event["message"]["content"]) {
                if result["tool_use_id"].as_str().is_some_and(|id| self.commands.remove(id)) {
                    let output = wire::response_text(&result["content"]);
                    report.commands.note(result["is_error"] != true, &output);
                }
            }
        } else if event["type"] == "result" {
            self.completed = true;
            finish(event, report);
        }
    }

    fn completed(&self) -> bool {
        self.completed
    }
}

fn finish(result: &Value, report: &mut Report) {
    report.usd = result["total_cost_usd"].as_f64();
    // Unlike `usage`, this has the subagents and the last response of a run that was cut short.
    report.tokens = match result["modelUsage"].as_object() {
        Some(models) => models.values().map(tokens_of_model).sum(),
        None => tokens(&result["usage"]),
    };
    report.text = match &result["structured_output"] {
        Value::Null => wire::text(result, "result").unwrap_or_default(),
        structured => structured.to_string(),
    };
    // An error from the API still has the subtype `success`.
    report.failure = (result["is_error"] == true).then(|| {
        let reasons = [&result["errors"][0], &result["result"], &result["subtype"]];
        reasons.into_iter().find_map(Value::as_str).unwrap_or("no reason given").to_owned()
    });
}

fn tokens_of_model(usage: &Value) -> Tokens {
    let count = |key| usage[key].as_u64().unwrap_or_default();
    Tokens {
        input: count("inputTokens"),
        output: count("outputTokens"),
        cache_read: count("cacheReadInputTokens"),
        cache_write: count("cacheCreationInputTokens"),
        cache_write_1h: count("cacheCreationEphemeral1hInputTokens"),
    }
}
