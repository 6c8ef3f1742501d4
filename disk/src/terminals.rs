//! One process at a time: whether it still runs, what it is, and which terminal it has.

use std::fs;
use std::path::PathBuf;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use crate::processes::{HAS_PROC, column, output};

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

/// A process's parent, and its program and arguments with spaces between them.
pub fn parent_and_line(id: u32) -> Option<(u32, String)> {
    if !HAS_PROC {
        let row = output("ps", &["-ww", "-o", "ppid=", "-o", "args=", "-p", &id.to_string()])?;
        return column(&row).and_then(|(parent, line)| Some((parent.parse().ok()?, line.to_owned())));
    }
    let line = String::from_utf8_lossy(&fs::read(format!("/proc/{id}/cmdline")).ok()?).replace('\0', " ");
    Some((status(id)?.split(' ').nth(1)?.parse().ok()?, line))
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
    Some(fs::read_to_string(format!("/proc/{id}/stat")).ok()?.rsplit_once(") ")?.1.to_owned())
}
