//! The chore that finds out what became of operations, and parks those that stay unknown.

use std::time::Duration;

use anyhow::{Context, Result};
use base::child::{self, Bounded, End, Finished};
use base::text::{count, one_line};
use base::{Config, Home, secrets};
use chrono::Utc;
use hooks::operations::{catch_up, settle};
use ledger::Ledger;
use ledger::operations::{Discovery, Learned, Operation, Verified};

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
            && operation.is_in_doubt()
            && !operation.is_over()
        {
            let ended = operation.ended().map_or(operation.launch.at, |(at, ..)| at);
            in_grace = (Utc::now() - ended).to_std().unwrap_or_default() < declared.grace;
            let found = run(command, &declared.name, &operation, in_grace)
                .unwrap_or_else(|error| (Verified::Inconclusive, format!("{error:#}")));
            note(home, &config, &mut operation, found)?;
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
fn note(home: &Home, config: &Config, operation: &mut Operation, found: (Verified, String)) -> Result<()> {
    let (result, why) = found;
    let last = operation.verified();
    if last == Some(result) || (last, result) == (Some(Verified::NotFound), Verified::Inconclusive) {
        return Ok(());
    }
    let learned = Learned::Verified { result, why: one_line(&secrets::redact(&why), 200) };
    settle(home, config, operation, Discovery { at: Utc::now(), learned })?;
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
fn run(command: &str, name: &str, operation: &Operation, in_grace: bool) -> Result<(Verified, String)> {
    let (launch, attempt) = (&operation.launch, &operation.launch.attempt);
    let mut shell = child::shell(command);
    shell.args(shlex::split(&attempt.line).unwrap_or_default());
    shell.current_dir(attempt.cwd.as_ref().filter(|cwd| cwd.is_dir()).unwrap_or(&launch.root));
    shell.envs(attempt.env.iter().filter(|(name, _)| names_an_account(name)).cloned());
    shell.env("HARNESS_OPERATION", &operation.id).env("HARNESS_CALL", &attempt.line);
    shell.env("HARNESS_IDEMPOTENCY_KEY", attempt.idempotency_key.as_deref().unwrap_or_default());
    let record = serde_json::to_string(&super::OperationRow::of(operation))? + "\n";
    let finished = Bounded::new(shell, TIME_LIMIT).input(record).run();
    let Finished { end, stderr, .. } =
        finished.with_context(|| format!("cannot run the `verify` of {name}"))?;
    Ok(match end {
        End::Exited(0) => (Verified::Found, String::new()),
        End::Exited(1) if in_grace => (Verified::NotFoundYet, stderr),
        End::Exited(1) => (Verified::NotFound, stderr),
        _ => (Verified::Inconclusive, format!("it {end}. {stderr}")),
    })
}

/// The agent chose the call's variables, so only those that pick an account are passed on, and none such as `PATH`.
fn names_an_account(variable: &str) -> bool {
    let last = variable.rsplit_once('_').map(|(_, last)| last);
    last.is_some_and(|last| {
        base::text::among(last, "PROFILE ACCOUNT USER ORG TEAM TENANT PROJECT REPO REGION CONTEXT WORKSPACE")
    })
}
