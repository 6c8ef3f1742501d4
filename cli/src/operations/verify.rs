//! The chore that finds out what became of operations, and parks those that stay unknown.

use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use base::config::Declared;
use base::text::{count, one_line};
use base::{Config, Home, secrets};
use chrono::Utc;
use hooks::operations::{catch_up, settle};
use ledger::Ledger;
use ledger::operations::{Learned, Operation, State, Step, Verified};
use rustix::process::{Pid, Signal, kill_process_group};

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Says what it did.
pub fn sweep(home: &Home) -> Result<String> {
    // A config that cannot be read is the doctor's to report. What it would have verified is parked meanwhile.
    let config = Config::load(home, None);
    let (mut verified, mut parked) = (0, 0);
    for mut operation in Operation::open(home) {
        catch_up(home, &config, &mut operation)?;
        let mut in_grace = false;
        if let Some((declared, command)) = config.verifier(&operation.launch.attempt)
            && matches!(operation.state(), State::Unknown | State::NotFound)
            && !operation.is_over()
        {
            let ended = operation.ending().map_or(operation.launch.at, |(at, _)| at);
            in_grace = (Utc::now() - ended).to_std().unwrap_or_default() < declared.grace;
            let found = run(command, declared, &operation, in_grace);
            note(
                home,
                &config,
                &mut operation,
                found.unwrap_or_else(|error| (Verified::Inconclusive, format!("{error:#}"))),
            )?;
            verified += 1;
        }
        if operation.needs_the_person() && !in_grace {
            Ledger::open(home)?.follow_operation(&operation, true)?;
            parked += 1;
        }
    }
    Operation::prune(home);
    Ok(format!("{} checked, {parked} in the inbox", count(verified, "operation")))
}

/// Records a result that differs from the last. A failure of the command takes back no finding.
fn note(
    home: &Home,
    config: &Config,
    operation: &mut Operation,
    (result, why): (Verified, String),
) -> Result<()> {
    let last = operation.verified().map(|(_, (last, _))| last);
    if last == Some(result) || (last, result) == (Some(Verified::NotFound), Verified::Inconclusive) {
        return Ok(());
    }
    let learned = Learned::Verified { result, why: one_line(&secrets::redact(&why), 200) };
    settle(home, config, operation, Step { at: Utc::now(), learned })?;
    match result {
        Verified::Found => operation.tell(home, "`verify` has found its result. Do not repeat it."),
        Verified::NotFound if !operation.has_happened() => {
            operation.tell(home, "`verify` finds no sign of it. You may run it again.")
        }
        _ => Ok(()),
    }
}

/// Runs `verify` as the original call ran: in its folder, with its variables and its arguments. What the agent wrote
/// reaches the command only as data.
fn run(
    command: &str,
    declared: &Declared,
    operation: &Operation,
    in_grace: bool,
) -> Result<(Verified, String)> {
    let (launch, attempt) = (&operation.launch, &operation.launch.attempt);
    let (mut input, mut said) = (tempfile::tempfile()?, tempfile::tempfile()?);
    writeln!(input, "{}", serde_json::to_string(&super::Row::of(operation))?)?;
    input.rewind()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]).args(shlex::split(&attempt.line).unwrap_or_default());
    shell.current_dir(attempt.cwd.as_ref().filter(|cwd| cwd.is_dir()).unwrap_or(&launch.root));
    shell.envs(attempt.env.iter().filter(|(name, _)| names_an_account(name)).cloned());
    shell.env("HARNESS_OPERATION", &operation.id).env("HARNESS_CALL", &attempt.line);
    shell.env("HARNESS_IDEMPOTENCY_KEY", attempt.idempotency_key.as_deref().unwrap_or_default());
    shell.stdin(input).stdout(Stdio::null()).stderr(said.try_clone()?).process_group(0);
    let mut child = shell.spawn().with_context(|| format!("cannot run the `verify` of {}", declared.name))?;
    let (group, (sender, receiver)) = (Pid::from_child(&child), mpsc::channel());
    thread::spawn(move || sender.send(child.wait()));
    let Ok(status) = receiver.recv_timeout(TIME_LIMIT) else {
        kill_process_group(group, Signal::KILL).ok();
        return Ok((Verified::Inconclusive, format!("it took over {} s", TIME_LIMIT.as_secs())));
    };
    let (status, mut complaint) = (status?, Vec::new());
    said.rewind()?;
    said.take(4_096).read_to_end(&mut complaint)?;
    let complaint = String::from_utf8_lossy(&complaint);
    Ok(match status.code() {
        Some(0) => (Verified::Found, String::new()),
        Some(1) if in_grace => (Verified::NotFoundYet, complaint.into_owned()),
        Some(1) => (Verified::NotFound, complaint.into_owned()),
        _ => (Verified::Inconclusive, format!("{status}. {complaint}")),
    })
}

/// The agent chose the call's variables, so only those that pick an account are passed on, and none such as `PATH`.
fn names_an_account(variable: &str) -> bool {
    let last = variable.rsplit_once('_').map(|(_, last)| last);
    last.is_some_and(|last| {
        base::text::among(last, "PROFILE ACCOUNT USER ORG TEAM TENANT PROJECT REPO REGION CONTEXT WORKSPACE")
    })
}
