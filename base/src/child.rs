//! Running a program with bounds on its time and its output, and leaving nothing of it behind.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::fence::Fence;

const DEFAULT_CAP: usize = 1 << 20;
const POLL: Duration = Duration::from_millis(10);
/// How long a program has to clean up once it is told to end.
const GRACE: Duration = Duration::from_secs(2);

/// Leads the child's process group and reads a pipe from us. If we are killed, the pipe closes and it ends the
/// group, so that no work goes on with nobody to bound it.
const KEEPER: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 2; kill -s KILL 0";

#[derive(Debug)]
pub struct Bounded {
    command: Command,
    time: Duration,
    input: Vec<u8>,
    cap: usize,
    fence: Option<Fence>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
    /// The watcher ended it, for this reason.
    Stopped(String),
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub end: End,
    /// Past the cap, the middle is cut and marked.
    pub stdout: String,
    pub stderr: String,
    pub took: Duration,
}

enum Chunk {
    Out(Vec<u8>),
    Err(Vec<u8>),
}

/// `line` as a command of the system's shell.
pub fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}

impl Bounded {
    /// Time that the machine spends asleep does not count.
    pub fn new(command: Command, time: Duration) -> Self {
        Self { command, time, input: Vec::new(), cap: DEFAULT_CAP, fence: None }
    }

    /// What it reads on standard input. The default is nothing.
    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    /// The most bytes to keep of each stream. The default is 1 MB.
    pub fn cap(self, cap: usize) -> Self {
        Self { cap, ..self }
    }

    /// Where it may write. The default is wherever the user may.
    pub fn fenced(self, fence: impl Into<Option<Fence>>) -> Self {
        Self { fence: fence.into(), ..self }
    }

    /// An error means that the program could not be started.
    pub fn run(self) -> io::Result<Finished> {
        self.watch(|_| None)
    }

    /// Runs it past a `watcher`, which gets all of standard output as it comes, and an empty slice while there is
    /// none. It ends the program by giving a reason.
    pub fn watch(self, mut watcher: impl FnMut(&[u8]) -> Option<String>) -> io::Result<Finished> {
        let (group, started) = (Group::start()?, Instant::now());
        let start = |mut command: Command| {
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            command.process_group(group.id().as_raw_pid()).spawn()
        };
        let mut child = match &self.fence {
            Some(fence) => fence.spawn(self.command, start)?,
            None => start(self.command)?,
        };
        let chunks = connect(&mut child, self.input);
        let (mut stdout, mut stderr) = (Kept::new(self.cap), Kept::new(self.cap));
        let mut ending: Option<(End, Instant)> = None;
        let end = loop {
            let chunk = chunks.recv_timeout(POLL);
            let fresh: &[u8] = if let Ok(Chunk::Out(bytes)) = &chunk { bytes } else { &[] };
            let objection = watcher(fresh);
            let closed = matches!(chunk, Err(RecvTimeoutError::Disconnected));
            match chunk {
                Ok(Chunk::Out(bytes)) => stdout.push(&bytes),
                Ok(Chunk::Err(bytes)) => stderr.push(&bytes),
                Err(_) => {}
            }
            let exit = child.try_wait()?.map(End::from);
            // A process that left the group may hold the pipes for good, so the wait for them is bounded too.
            let over = closed && exit.is_some();
            if let Some((end, _)) = ending.take_if(|(_, since)| over || since.elapsed() > GRACE) {
                break end;
            }
            let late = (started.elapsed() > self.time).then_some(End::TimedOut(self.time));
            if let (None, Some(end)) = (&ending, exit.or(objection.map(End::Stopped)).or(late)) {
                group.signal(Signal::TERM);
                ending = Some((end, Instant::now()));
            } else if closed {
                thread::sleep(POLL / 5);
            }
        };
        drop(group);
        child.kill().and_then(|()| child.wait())?;
        Ok(Finished { end, stdout: stdout.text(), stderr: stderr.text(), took: started.elapsed() })
    }
}

/// Feeds the child, and gives what it prints.
fn connect(child: &mut Child, input: Vec<u8>) -> mpsc::Receiver<Chunk> {
    fn pump(
        pipe: Option<impl Read + Send + 'static>,
        chunks: SyncSender<Chunk>,
        wrap: fn(Vec<u8>) -> Chunk,
    ) -> Option<()> {
        let (mut pipe, mut buffer) = (pipe?, vec![0; 64 << 10]);
        thread::spawn(move || {
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && chunks.send(wrap(buffer[..length].to_vec())).is_ok()
            {}
        });
        Some(())
    }
    let (sender, receiver) = mpsc::sync_channel(16);
    pump(child.stdout.take(), sender.clone(), Chunk::Out);
    pump(child.stderr.take(), sender, Chunk::Err);
    let stdin = child.stdin.take();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    receiver
}

/// A process group that is killed when this is dropped.
struct Group(Child);

impl Group {
    fn start() -> io::Result<Self> {
        let mut keeper = shell(KEEPER);
        keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        keeper.env_clear().env("PATH", "/usr/bin:/bin").process_group(0).spawn().map(Self)
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    fn signal(&self, signal: Signal) {
        kill_process_group(self.id(), signal).ok();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        self.0.wait().ok();
    }
}

/// The two ends of a stream.
struct Kept {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: usize,
}

impl Kept {
    fn new(cap: usize) -> Self {
        Self { half: cap / 2, head: Vec::new(), tail: VecDeque::new(), cut: 0 }
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let over = self.tail.len().saturating_sub(self.half);
        self.tail.drain(..over);
        self.cut += over;
    }

    fn text(mut self) -> String {
        if self.cut > 0 {
            self.head.extend(format!("\n[… {} bytes cut …]\n", self.cut).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

impl From<ExitStatus> for End {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or_else(|| Self::Signalled(status.signal().unwrap_or_default()), Self::Exited)
    }
}

/// Ends a sentence about the program.
impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(signal) => write!(f, "was killed by signal {signal}"),
            Self::TimedOut(time) => write!(f, "timed out after {}", humantime::format_duration(*time)),
            Self::Stopped(why) => write!(f, "was stopped: {why}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[test]
    fn input_goes_in_and_both_streams_come_out() {
        let done = Bounded::new(shell("cat; echo no >&2; exit 3"), LONG).input("yes").run().unwrap();
        assert_eq!((done.end, &*done.stdout, &*done.stderr), (End::Exited(3), "yes", "no\n"));
    }

    #[test]
    fn a_flood_keeps_its_two_ends() {
        let flood = shell("printf start; head -c 3000000 /dev/zero; printf 'end..'");
        let done = Bounded::new(flood, LONG).cap(10).run().unwrap();
        assert_eq!(done.stdout, "start\n[… 3000000 bytes cut …]\nend..");
    }

    #[test]
    fn time_runs_out_even_for_a_program_that_ignores_the_request_to_end() {
        let time = Duration::from_millis(200);
        let done = Bounded::new(shell("trap '' TERM; sleep 600"), time).run().unwrap();
        assert_eq!(done.end, End::TimedOut(time));
    }

    #[test]
    fn a_stop_reaches_what_the_program_started() {
        let script = "(trap 'echo ended; exit' TERM; echo ready; while :; do sleep 0.1; done) & wait";
        let stop = |bytes: &[u8]| bytes.starts_with(b"ready").then(|| "enough".to_owned());
        let done = Bounded::new(shell(script), LONG).watch(stop).unwrap();
        assert_eq!((done.end, &*done.stdout), (End::Stopped("enough".into()), "ready\nended\n"));
    }
}
