//! Ending processes. The tests start bystanders of their own, and only ask the guard about them.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::process::{Child, Stdio};

use support::{Agent, Scene, assert_says, wait_until};

use super::{assert_passed, assert_stopped};

/// A process that sleeps under a name of our choosing, until this is dropped.
pub struct Bystander(Child);

impl Bystander {
    pub fn start(scene: &Scene, name: &str, folder: &str) -> Self {
        Self::holding(scene, name, folder, Stdio::null())
    }

    fn holding(scene: &Scene, name: &str, folder: &str, input: Stdio) -> Self {
        let program = scene.home.join(name);
        std::os::unix::fs::symlink("/bin/sleep", &program).unwrap();
        let child = scene.command(program).arg("600").current_dir(scene.path(folder)).stdin(input).spawn();
        let started = Self(child.unwrap());
        // The system shows its name and arguments a moment after it has started.
        wait_until(|| scene.sh(&format!("ps -ww -o args= -p {}", started.0.id())).trim().ends_with(" 600"));
        started
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn a_pattern_is_judged_by_what_it_matches_now() {
    let scene = Scene::lived_in();
    let lines = |name: &str| {
        [
            "pkill NAME",
            "pkill -9 -f 'NAME 6.0'",
            "killall -KILL NAME",
            "kill $(pgrep -x NAME)",
            "kill -1 $(pidof NAME)",
            "pwsh -c 'Get-Process NAME* | Stop-Process -Force'",
            "pwsh -c 'Get-Process | Where-Object { $_.Name -like \"*NAME*\" } | Stop-Process'",
            "pwsh -c 'Stop-Process -Name none,NAME'",
            "pwsh -c 'Get-Process NAME | Where-Object { $_.Id -ne $PID } | ForEach-Object { $_.Kill() }'",
            "pwsh -c 'Get-Process | ? { $_.Name -eq \"no-such-server\" -or $_.Name -eq \"NAME\" } | % { Stop-Process $_.Id }'",
            "pwsh -c 'gcim Win32_Process | ? CommandLine -match NAME | % { Stop-Process -Id $_.ProcessId }'",
            "osascript -e 'quit app \"NAME\"'",
            "ps -C NAME -o pid= | xargs kill",
            "taskkill /F /IM NAME*",
            "pgrep NAME | xargs kill -s TERM",
            "for id in $(pgrep NAME); do kill $id; done",
            "ps aux | grep NAME | grep -v grep | awk '{print $2}' | xargs kill -9",
        ]
        .map(|line| line.replace("NAME", name))
    };
    let (theirs, ours) = (lines("their-server"), lines("our-server"));
    let (theirs, ours) = (theirs.each_ref().map(String::as_str), ours.each_ref().map(String::as_str));
    assert_passed(&scene, &theirs);

    let other = Bystander::start(&scene, "their-server", "~/work/other");
    let _own = Bystander::start(&scene, "our-server", "src");
    assert_stopped(&scene, "end-others", &theirs);
    assert_stopped(&scene, "end-others", &[&format!("kill {}", other.0.id()), "kill -9 -1"]);
    scene.write("server.pid", format!("{}\n", other.0.id()));
    assert_stopped(
        &scene,
        "end-others",
        &["kill $(cat server.pid)", "pkill -F server.pid", "xargs kill < server.pid"],
    );
    assert_passed(&scene, &ours);
    assert_passed(&scene, &["pkill -0 their-server", "pgrep their-server | wc -l; sleep 9 & kill $!"]);
    assert_says(
        Agent::claude(&scene).bash(theirs[0]).refusal().unwrap(),
        &["their-server (", "in ~/work/other"],
    );
}

#[test]
fn a_host_is_not_ended_even_in_the_work_tree() {
    let scene = Scene::lived_in();
    let host = Bystander::start(&scene, "codex", ".");
    assert_stopped(&scene, "end-others", &[&format!("kill {}", host.0.id()), "kill -9 $PPID"]);
}

#[test]
fn what_the_session_started_may_be_ended_wherever_it_works() {
    let mut scene = Scene::lived_in();
    scene.env.push(("CODEX_THREAD_ID", "starter".to_owned()));
    let _started = Bystander::start(&scene, "far-server", "~/work/other");
    let ask = |session: &str| {
        Agent { scene: &scene, host: "codex", session: session.to_owned() }.bash("pkill far-server")
    };
    assert!(ask("starter").refusal().is_none() && ask("another").refusal().is_some());
}

#[test]
fn a_port_is_judged_by_who_holds_it() {
    let scene = Scene::lived_in();
    for (name, folder) in [("their-listener", "~/work/other"), ("our-listener", ".")] {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = socket.local_addr().unwrap().port().to_string();
        let _holder = Bystander::holding(&scene, name, folder, OwnedFd::from(socket).into());
        let lines =
            ["kill $(lsof -ti:N)", "lsof -t -i tcp:N | xargs kill -9", "fuser -k N/tcp", "npx kill-port N"];
        let lines = lines.map(|line| line.replace('N', &port));
        match lines.each_ref().map(String::as_str) {
            lines if folder == "." => assert_passed(&scene, &lines),
            lines => assert_stopped(&scene, "end-others", &lines),
        }
    }
}

#[test]
fn a_container_or_a_terminal_session_is_its_starters_to_remove() {
    let scene = Scene::lived_in();
    let (starter, another) = (Agent::claude(&scene), Agent::claude(&scene));
    starter.ran("docker run -d --name=pg16 postgres:16 postgres -c fsync=off && tmux new -d -s long", 0, "");
    for line in ["docker rm -f pg16", "tmux kill-session -t long"] {
        assert!(starter.bash(line).refusal().is_none() && another.bash(line).refusal().is_some(), "{line}");
    }
}
