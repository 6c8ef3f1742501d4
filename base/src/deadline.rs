//! Running a program that may hang.

use std::io::{self, ErrorKind, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

/// The most that is read of a program's standard output. Past it, the program finds its pipe closed.
const OUTPUT_LIMIT: u64 = 32 << 20;

/// What `command` printed. Past `limit` it is killed with all that it started, and the error is `TimedOut`.
pub fn output_within(command: &mut Command, limit: Duration) -> io::Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = command.spawn()?;
    let group = Pid::from_child(&child);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut stdout = Vec::new();
        let read = child.stdout.take().map_or(Ok(0), |pipe| pipe.take(OUTPUT_LIMIT).read_to_end(&mut stdout));
        sender.send(read.and_then(|_| child.wait_with_output()).map(|rest| Output { stdout, ..rest })).ok();
    });
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        kill_process_group(group, Signal::KILL).ok();
        Err(ErrorKind::TimedOut.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up_on() {
        let error = output_within(Command::new("sleep").arg("600"), Duration::from_millis(20)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut);
    }
}
