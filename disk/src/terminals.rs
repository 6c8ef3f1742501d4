//! One process at a time: whether it still runs, what it is, and which terminal it has.

use std::fs;
use std::path::PathBuf;

use base::layout::Starter;
use base::paths;
use base::text::among;
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use shell::table::SHELLS;

use crate::processes::{HAS_PROC, column, output, read};

/// What process ids are numbered within. From inside a sandbox or a container, those of another mean nothing.
pub fn namespace() -> Option<PathBuf> {
    fs::read_link("/proc/self/ns/pid").ok()
}

/// One that has ended, and only waits for its parent to notice, does not run.
pub fn is_running(id: u32) -> bool {
    let exists = |pid| test_kill_process(pid) != Err(Errno::SRCH);
    let pid = i32::try_from(id).ok().and_then(Pid::from_raw);
    pid.is_some_and(exists) && !status(id).is_some_and(|fields| fields.starts_with('Z'))
}

/// The process that started this one, past any shell between them.
pub fn starter() -> Option<Starter> {
    let (parent, above) = with_parent(std::os::unix::process::parent_id())?;
    let is_shell = parent.words.first().is_some_and(|it| among(paths::name(it.as_ref()), SHELLS));
    if is_shell { Some(with_parent(above)?.0) } else { Some(parent) }
}

fn with_parent(id: u32) -> Option<(Starter, u32)> {
    let folder = fs::read_link(format!("/proc/{id}/cwd")).unwrap_or_default();
    let split = |line: &str, gap| line.split_terminator(gap).map(str::to_owned).collect();
    if !HAS_PROC {
        let row = output("ps", &["-ww", "-o", "ppid=", "-o", "args=", "-p", &id.to_string()])?;
        let (parent, line) = column(row.trim_end())?;
        return Some((Starter { id, words: split(line, ' '), folder }, parent.parse().ok()?));
    }
    let words = split(&read(id, "cmdline")?, '\0');
    Some((Starter { id, words, folder }, status(id)?.split(' ').nth(1)?.parse().ok()?))
}

/// The terminal that a process reads or writes.
pub fn device(id: u32) -> Option<PathBuf> {
    let is_terminal = |path: &PathBuf| {
        path.to_str().is_some_and(|path| path.starts_with("/dev/pts/") || path.starts_with("/dev/tty"))
            && !path.ends_with("tty")
    };
    if !HAS_PROC {
        let name = output("ps", &["-o", "tty=", "-p", &id.to_string()])?;
        return Some(PathBuf::from("/dev").join(name.trim())).filter(is_terminal);
    }
    (0..3).filter_map(|stream| fs::read_link(format!("/proc/{id}/fd/{stream}")).ok()).find(is_terminal)
}

/// The fields of `/proc/ID/stat` that follow the name, which may hold anything.
fn status(id: u32) -> Option<String> {
    Some(read(id, "stat")?.rsplit_once(") ")?.1.to_owned())
}
