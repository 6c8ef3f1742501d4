//! One line in the user's crontab. Every other line is kept as it is.

use anyhow::{Result, ensure};
use base::text::{one_line, quote};

use super::{Installed, attempt, call};

fn line(entry: &Installed) -> String {
    // To cron, a bare `%` ends the command. Its backslash must stand outside the quotes, for the shell to remove.
    let word = |word: String| word.split('%').map(quote).collect::<Vec<_>>().join(r"\%");
    format!("* * * * * {} >/dev/null 2>&1 # {}", entry.words().map(word).join(" "), entry.name)
}

fn is_ours(entry: &Installed, line: &str) -> bool {
    line.trim_end().ends_with(&format!("# {}", entry.name))
}

/// Writing back a table that could not be read whole would lose the user's own jobs.
fn read() -> Result<String> {
    let done = attempt("crontab", &["-l"], "")?;
    let has_none = done.end == base::child::End::Exited(1)
        && (done.stderr.trim().is_empty()
            || done.stderr.contains("no crontab")
            || done.stderr.contains("No such file"));
    ensure!(done.succeeded() || has_none, "`crontab -l` {}: {}", done.end, one_line(&done.stderr, 300));
    ensure!(!done.stdout.contains(char::REPLACEMENT_CHARACTER), "the crontab is not UTF-8");
    Ok(done.stdout)
}

fn write(entry: &Installed, ours: Option<String>) -> Result<()> {
    let old = read()?;
    let others = old.split_terminator('\n').filter(|line| !is_ours(entry, line)).map(str::to_owned);
    let new: String = others.chain(ours).map(|line| line + "\n").collect();
    if new == old { Ok(()) } else { call("crontab", &["-"], &new) }
}

pub(super) fn install(entry: &Installed) -> Result<()> {
    write(entry, Some(line(entry)))
}

pub(super) fn remove(entry: &Installed) -> Result<()> {
    write(entry, None)
}

/// A table that cannot be read from here is no sign of anything.
pub(super) fn altered(entry: &Installed) -> Option<String> {
    let (table, expected) = (read().ok()?, line(entry));
    let how = if table.lines().any(|line| is_ours(entry, line)) { "overwritten" } else { "removed" };
    table.lines().all(|line| line != expected).then(|| format!("the schedule in the crontab was {how}"))
}
