//! The processes that run now: from `/proc` where there is one, and else from `ps` and `lsof`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use base::child::Bounded;
use base::paths;
use shell::view::Process;

pub(crate) const HAS_PROC: bool = cfg!(target_os = "linux");
const TIME: Duration = Duration::from_secs(2);
/// The state of a socket that listens, in `/proc/net/tcp`.
const LISTENING: &str = "0A";

pub fn all() -> Option<Vec<Process>> {
    let mut all = if HAS_PROC { ids()?.filter_map(from_proc).collect() } else { from_ps()? };
    let (own, mut next) = (std::process::id(), std::os::unix::process::parent_id());
    all.retain(|process| process.id != own && process.parent != own);
    for height in 0.. {
        let Some(ancestor) = all.iter_mut().find(|it| it.id == next && it.above.is_none()) else { break };
        (ancestor.above, next) = (Some(height), ancestor.parent);
    }
    Some(all)
}

pub(crate) fn on_port(port: u16, clients: bool) -> Vec<u32> {
    if !HAS_PROC {
        let address = format!("-iTCP:{port}");
        let args = ["-nPt", &address, "-sTCP:LISTEN"];
        let ids = output("lsof", &args[..if clients { 2 } else { 3 }]).unwrap_or_default();
        return ids.lines().filter_map(|id| id.parse().ok()).collect();
    }
    let tables =
        ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
    let ending = format!(":{port:04X}");
    let socket = |line: &str| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [_, here, there, state, _, _, _, _, _, inode, ..] = fields[..] else { return None };
        ((here.ends_with(&ending) && state == LISTENING) || (clients && there.ends_with(&ending)))
            .then(|| PathBuf::from(format!("socket:[{inode}]")))
    };
    let sockets: Vec<_> = tables.iter().flat_map(|table| table.lines()).filter_map(socket).collect();
    let holds_one = |id: &u32| {
        let mut open = base::files::inside(format!("/proc/{id}/fd").as_ref());
        open.any(|file| fs::read_link(file).is_ok_and(|target| sockets.contains(&target)))
    };
    ids().filter(|_| !sockets.is_empty()).into_iter().flatten().filter(holds_one).collect()
}

/// Whether a process has inherited the variable in which a host names `session` to its commands.
pub fn is_of_session(id: u32, session: &str) -> bool {
    sessions_of(id).iter().any(|it| it == session)
}

/// The ids in all such variables of a process.
pub fn sessions_of(id: u32) -> Vec<String> {
    variables(id).iter().filter_map(|variable| Some(variable.split_once("_ID=")?.1.to_owned())).collect()
}

/// A variable that a process started with.
pub fn variable(id: u32, name: &str) -> Option<String> {
    variables(id).iter().find_map(|variable| Some(variable.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

fn variables(id: u32) -> Vec<String> {
    let by_ps = || output("ps", &["-Eww", "-o", "command=", "-p", &id.to_string()]);
    let (variables, gaps): (_, &[char]) =
        if HAS_PROC { (read(id, "environ"), &['\0']) } else { (by_ps(), &[' ', '\n']) };
    variables.unwrap_or_default().split(gaps).map(str::to_owned).collect()
}

/// One of a process's files in `/proc`.
pub(crate) fn read(id: u32, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{name}")).ok()?).into_owned())
}

fn ids() -> Option<impl Iterator<Item = u32>> {
    Some(fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()))
}

fn is_users(owner: &str) -> bool {
    let user = rustix::process::geteuid();
    user.is_root() || owner.parse() == Ok(user.as_raw())
}

/// `None` for a kernel thread, and for a process that has ended.
fn from_proc(id: u32) -> Option<Process> {
    let (line, status) = (read(id, "cmdline").filter(|line| !line.is_empty())?, read(id, "status")?);
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name))?.split('\t').nth(1);
    Some(Process {
        id,
        parent: field("PPid:")?.parse().ok()?,
        group: field("NSpgid:").and_then(|group| group.parse().ok()).unwrap_or(id),
        name: field("Name:")?.to_owned(),
        line: line.trim_end_matches('\0').replace('\0', " "),
        folder: fs::read_link(format!("/proc/{id}/cwd")).unwrap_or_default(),
        is_users: is_users(field("Uid:")?),
        above: None,
    })
}

fn from_ps() -> Option<Vec<Process>> {
    // A name and a line may both hold spaces, so each is asked for as a last column.
    let names = output("ps", &["-Aww", "-o", "pid=", "-o", "comm="])?;
    let names: HashMap<_, _> = names.lines().filter_map(column).collect();
    let folders = output("lsof", &["-nPw", "-d", "cwd", "-Fpn"]).unwrap_or_default();
    let folders = folders.split("\np").filter_map(|it| it.lines().next().zip(it.split_once("\nn")));
    let folders: HashMap<_, _> =
        folders.map(|(id, (_, it))| (id.trim_start_matches('p'), it.trim_end())).collect();
    let process = |row| {
        let (id, row) = column(row)?;
        let (parent, row) = column(row)?;
        let (group, row) = column(row)?;
        let (owner, line) = column(row)?;
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            group: group.parse().ok()?,
            name: paths::name(Path::new(names.get(id)?)).to_owned(),
            line: line.to_owned(),
            folder: folders.get(id).map(PathBuf::from).unwrap_or_default(),
            is_users: is_users(owner),
            above: None,
        })
    };
    let rows =
        output("ps", &["-Aww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "uid=", "-o", "args="])?;
    Some(rows.lines().filter_map(process).collect())
}

/// The first column of a row, and the rest.
pub(crate) fn column(row: &str) -> Option<(&str, &str)> {
    row.trim_start().split_once(' ').map(|(first, rest)| (first, rest.trim_start()))
}

/// What one of the system's own programs prints, unless that is nothing.
pub(crate) fn output(program: &str, args: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    command.args(args).env("PATH", "/bin:/usr/bin:/usr/sbin");
    Some(Bounded::new(command, TIME).cap(16 << 20).run().ok()?.stdout).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_and_lsof_show_a_process_as_it_was_started() {
        let folder = tempfile::tempdir().unwrap();
        let mut child = Command::new("sleep").arg("600").current_dir(&folder).spawn().unwrap();
        let found = from_ps().and_then(|all| all.into_iter().find(|it| it.id == child.id()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let found = found.unwrap();
        assert_eq!((&*found.name, &*found.line, found.parent), ("sleep", "sleep 600", std::process::id()));
        assert_eq!((found.folder, found.is_users), (folder.path().canonicalize().unwrap(), true));
    }
}
