//! `harness operations`: the outward calls that are unsafe to repeat, and what is known of each.

mod verify;

use base::text::{ago, one_line};
use base::{Home, Time};
use ledger::operations::{Discovery, Operation, State, Testimony};
use serde::Serialize;

pub(crate) use self::verify::sweep;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// List those that plainly succeeded, failed or never started too
    #[arg(long)]
    all: bool,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Serialize)]
struct OperationRow<'a> {
    id: &'a str,
    at: Time,
    session: &'a str,
    project: &'a str,
    call: &'a str,
    declared: Option<&'a str>,
    idempotency_key: Option<&'a str>,
    /// What the machine has established.
    state: State,
    /// The person's latest word.
    answer: Option<Testimony>,
    contradiction: Option<String>,
    history: &'a [Discovery],
}

impl<'a> OperationRow<'a> {
    fn of(operation: &'a Operation) -> Self {
        let launch = &operation.launch;
        Self {
            id: &operation.id,
            at: launch.at,
            session: &launch.session,
            project: &launch.project,
            call: &launch.attempt.line,
            declared: launch.attempt.declared.as_deref(),
            idempotency_key: launch.attempt.idempotency_key.as_deref(),
            state: operation.state(),
            answer: operation.answer(),
            contradiction: operation.contradiction().map(|it| it.to_string()),
            history: &operation.steps,
        }
    }
}

pub fn run(home: &Home, args: &Args) {
    let mut operations = Operation::all(home);
    let is_plain = |it: &Operation| it.steps.len() == 1 && it.is_over();
    operations.retain(|operation| args.all || !is_plain(operation));
    if args.json {
        return output::json(&operations.iter().map(OperationRow::of).collect::<Vec<_>>());
    }
    match &operations[..] {
        [] if args.all => say!("No operation is on record."),
        [] => say!("No operation's outcome has been in doubt."),
        some => some.iter().map(describe).for_each(output::line),
    }
}

fn describe(operation: &Operation) -> String {
    let state = format!("{:13}", operation.state());
    let state = if operation.needs_the_person() { output::notable(state) } else { state };
    let step = |step: &Discovery| one_line(&format!("{}: {}", ago(step.at), step.learned), 200);
    let mut lines = vec![format!("{state}  {}  {}", operation.name(), output::faint(&operation.id))];
    lines.extend(operation.steps.iter().map(step).map(output::faint));
    lines.extend(operation.contradiction().map(output::bad));
    lines.join(&format!("\n{:15}", ""))
}
