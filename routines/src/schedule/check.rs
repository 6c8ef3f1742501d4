//! The loop test: whether a routine may be left to itself.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use base::effect::{self, Place, Run, is_known};
use base::text::among;
use base::{Effect, Home, paths};
use serde::Serialize;

use super::irreversible::{self, Act};
use super::routine::Kind;
use super::{Routine, Work};
use crate::secret;

/// Programs that wait for a person at a terminal.
const INTERACTIVE: &str = "vi vim nvim nano emacs less more top htop fzf dialog whiptail passwd";
/// What the shell runs by itself, and `harness`, which a routine always finds.
const BUILT_IN: &str = ". : [ [[ alias break cd command continue declare echo eval exec exit export false getopts \
    hash kill local printf pwd read readonly return set shift source test trap true type ulimit umask unset wait harness";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Class {
    /// It may run and act by itself.
    Loop,
    /// It may run by itself, but only to read and propose.
    Surface,
    /// A person has to start it.
    Manual,
}

/// One of the four boxes.
#[derive(Debug, Clone, Serialize)]
pub struct Criterion {
    pub question: &'static str,
    pub ticked: bool,
    /// False where this is only what the file says, or a presumption.
    pub verified: bool,
    pub why: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct LoopTest {
    pub name: String,
    pub class: Class,
    pub boxes: [Criterion; 4],
    pub irreversible: Vec<Act>,
    /// Why the scheduler holds it to read-only work and proposals, if it does.
    pub held: Option<String>,
    /// Its own commands do more than read, so that being held means not being run.
    pub waits_for_person: bool,
}

impl LoopTest {
    pub fn of(home: &Home, routine: &Routine) -> Self {
        let lines = irreversible::commands(routine);
        let effects: Vec<_> =
            lines.flat_map(|line| irreversible::analyse(home, routine, line).effects).collect();
        let boxes = [
            recurring(routine),
            verifiable(routine),
            low_in_judgment(routine),
            headless(home, routine, &effects),
        ];
        let mut irreversible = irreversible::of_commands(home, routine);
        // A prompt can be given less, but a command can only be run or not.
        let acts =
            !irreversible.is_empty() || routine.agent().is_none() && !guard::leash::only_reads(&effects);
        irreversible.extend(irreversible::of_tools(home, routine));
        if routine.irreversible {
            irreversible.insert(0, Act { kind: "declared".into(), what: "is declared irreversible".into() });
        }
        let [recurring, verifiable, low_in_judgment, headless] = &boxes;
        let unticked = [verifiable, low_in_judgment].into_iter().find(|answer| !answer.ticked);
        let held = irreversible.first().map(|act| format!("it {}", act.what));
        let held = held.or(unticked.map(|answer| answer.why.clone()));
        let class = match held {
            _ if !recurring.ticked || !headless.ticked => Class::Manual,
            Some(_) => Class::Surface,
            None => Class::Loop,
        };
        let waits_for_person = acts && held.is_some();
        Self { name: routine.name.clone(), class, boxes, irreversible, held, waits_for_person }
    }
}

fn answer(question: &'static str, (ticked, verified, why): (bool, bool, impl Into<String>)) -> Criterion {
    Criterion { question, ticked, verified, why: why.into() }
}

fn recurring(routine: &Routine) -> Criterion {
    let why = routine.schedule.as_ref().map(|schedule| format!("its schedule is {}", schedule.written));
    answer("recurring", (why.is_some(), true, why.unwrap_or("it has no `schedule`".into())))
}

fn verifiable(routine: &Routine) -> Criterion {
    let found = match routine.work {
        _ if routine.check.is_some() => (true, true, "its `check` must pass"),
        _ if routine.sentinel_file.is_some() => (true, true, "it must write its sentinel file"),
        Work::Command { .. } if routine.sentinel.is_some() => (true, true, "it must print its sentinel"),
        Work::Command { .. } => {
            (true, false, "only its exit status is checked; a `sentinel` would prove more")
        }
        Work::Prompt(_) if routine.sentinel.is_some() => {
            (true, false, "it has a sentinel, which is the model's own word")
        }
        Work::Prompt(_) => (false, true, "it has no `check`, `sentinel_file` or `sentinel`"),
    };
    answer("mechanically verifiable", found)
}

fn low_in_judgment(routine: &Routine) -> Criterion {
    let found = match (routine.judgment, routine.agent()) {
        _ if matches!(routine.kind, Kind::Plan | Kind::Tasks) => {
            (false, true, "its kind of work takes judgment")
        }
        (Some(true), _) => (false, false, "it declares `judgment: high`"),
        (_, None) => (true, true, "it is a command"),
        (Some(false), Some(_)) => (true, false, "it declares `judgment: low`"),
        (None, Some(_)) => (false, false, "it is a prompt, and does not declare `judgment: low`"),
    };
    answer("low in judgment", found)
}

fn headless(home: &Home, routine: &Routine, effects: &[Effect]) -> Criterion {
    let place = routine.place(home);
    let no_folder =
        (!place.is_dir()).then(|| format!("there is no folder {}", paths::abbreviate(&place, home.user())));
    let host = routine.agent().map(|agent| agent.host.name());
    let no_host = host.filter(|host| !is_on_path(host)).map(|host| format!("`{host}` is not on the PATH"));
    let no_secret =
        || routine.secrets.iter().find_map(|name| Some(secret::command_for(home, name).err()?.to_string()));
    let obstacle =
        no_folder.or(no_host).or_else(no_secret).or_else(|| effect::runs(effects).find_map(obstacle));
    let clear = "what it needs is here, and nothing is seen to need a terminal";
    answer("able to run headless", (obstacle.is_none(), true, obstacle.unwrap_or(clear.into())))
}

/// A script may set its own `PATH`, so only the programs of the line itself are looked for.
fn obstacle(run: &Run) -> Option<String> {
    let prompts = run.program == "read" && run.args.iter().any(|arg| arg == "-p");
    if among(&run.program, INTERACTIVE) || prompts {
        return Some(format!("`{}` needs a person at a terminal", run.program));
    }
    let is_plain =
        !run.scripted && run.place == Place::Here && run.through.is_empty() && run.var("PATH").is_none();
    let is_found = if run.written.contains('/') {
        run.cwd.as_ref().is_none_or(|cwd| is_program(&cwd.join(&run.written)))
    } else {
        among(&run.program, BUILT_IN) || is_on_path(&run.written)
    };
    (is_plain && is_known(&run.written) && !is_found)
        .then(|| format!("`{}` is missing, or not executable", run.written))
}

fn is_on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| is_program(&folder.join(program)))
}

fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
