//! What a session did to files, and taking its latest turn back.

use std::process::Command;

use anyhow::{Result, ensure};
use base::text::{ago, count, one_line, printable};
use base::{Home, Session, paths, secrets};
use checkpoints::ContentReader;
use checkpoints::record::{self, Among, Recorded};
use hooks::registry::{State, Status};

use crate::inbox::show::diff_line;
use crate::output::{faint, strong};

/// Past this many lines, the older calls are only counted.
const LINES_SHOWN: usize = 3_000;
const LARGEST_FILE: u64 = 1 << 20;

/// Each call that changed files, the latest first.
pub(super) fn diffs(home: &Home, session: &Status) -> String {
    let mut calls = record::read(home, Among::Project(&session.root));
    calls.retain(|call| call.label.session == session.id && !call.files().is_empty());
    if calls.is_empty() {
        return "It has changed no file.".to_owned();
    }
    let (mut lines, mut source) = (Vec::new(), ContentReader::default());
    for (shown, call) in calls.iter().enumerate() {
        lines.push(heading(call));
        for (how, path) in call.files() {
            let name = paths::abbreviate(path.strip_prefix(&session.root).unwrap_or(path), home.user());
            lines.push(strong(format!("{} {}", how, one_line(&name, 200))));
            lines.extend(source.texts(call, path, LARGEST_FILE).iter().flat_map(diff));
            if lines.len() > LINES_SHOWN {
                lines.truncate(LINES_SHOWN);
                let rest = count(calls.len() - shown, "call");
                lines.push(faint(format!(
                    "\nCut here, with {rest} to go. `harness undo --list` names their files."
                )));
                return lines.join("\n");
            }
        }
        lines.push(String::new());
    }
    lines.join("\n")
}

fn heading(call: &Recorded) -> String {
    let undo = if call.is_undone() { "undone".to_owned() } else { format!("harness undo {}", call.label.id) };
    faint(format!("── {} · {} · {undo}", one_line(&call.label.cause, 70), ago(call.at())))
}

fn diff([old, new]: &[String; 2]) -> Vec<String> {
    let diff = ledger::diff(old, new);
    secrets::redact(&diff).lines().map(|line| diff_line(&line[..line.floor_char_boundary(500)])).collect()
}

/// What undoing the latest turn would do.
pub(super) fn preview(home: &Home, session: &Status) -> Result<String> {
    ensure!(session.state != State::Working, "it is at work; interrupt it first");
    undo_turn(home, session, &["--dry-run"])
}

/// Undoes the latest turn, if that is still what was `shown`, and tells the agent.
pub(super) fn undo(home: &Home, session: &Status, shown: &str) -> Result<String> {
    // The first line says how long ago it was.
    let is_as_shown = preview(home, session)?.lines().skip(1).eq(shown.lines().skip(1));
    ensure!(is_as_shown, "the files have changed meanwhile; look again");
    let done = undo_turn(home, session, &[])?;
    let what = one_line(&done, 1_000);
    let news = format!("harness: the user took back what your latest turn did to files.\n{what}");
    Session::new(home, &session.id).tell(&news)?;
    Ok(done)
}

fn undo_turn(home: &Home, session: &Status, options: &[&str]) -> Result<String> {
    let mut undo = Command::new(base::programs::harness()?);
    undo.args(["undo", "--turn=1", &format!("--session={}", session.id)]).args(options);
    let ran =
        undo.env("HARNESS_HOME", home.root()).env("NO_COLOR", "1").current_dir(&session.root).output()?;
    let [said, error] = [&ran.stdout, &ran.stderr].map(|bytes| printable(&String::from_utf8_lossy(bytes)));
    ensure!(ran.status.success(), "{}", error.trim_start_matches("error: "));
    Ok(said)
}
