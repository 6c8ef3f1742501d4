//! What the session itself made or changed, it may undo.

use std::thread::sleep;
use std::time::Duration;

use support::{Agent, Scene};

use crate::expect;

/// Files are dated by a clock that ticks this coarsely.
const TICK: Duration = Duration::from_millis(20);

fn write(agent: &Agent, path: &str, text: &str) {
    assert!(agent.write(path, text).is_silent());
    agent.scene.write(path, text);
    agent.ran("true", 0, "");
}

#[test]
fn files_born_in_the_session_may_go_but_secrets_and_databases() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    sleep(TICK);
    scene.sh("mkdir probe; for f in probe/a.py notes/new.md .env.local dev.db; do echo x >$f; done");
    expect(
        &agent,
        "pass rm -r probe notes/new.md\npass git clean -fd probe\nstop rm -r notes\nstop rm .env.local\nstop rm dev.db",
    );
    expect(&agent, "pass cp probe/a.py src/lib.rs");
    sleep(TICK);
    expect(&Agent::claude(&scene), "stop rm -r probe");
}

#[test]
fn an_older_file_that_the_session_replaced_is_not_its_own() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    sleep(TICK);
    assert!(agent.bash("sed -i s/me/us/ notes/ideas.md").is_silent());
    scene.sh("cp notes/ideas.md saved; mv saved notes/ideas.md");
    expect(&agent, "stop rm notes/ideas.md");
}

#[test]
fn named_files_may_be_discarded_if_every_change_is_the_sessions() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    write(&agent, "src/main.rs", "fn main() { todo!() }\n");
    write(&agent, "src/lib.rs", "// More.\n");
    expect(
        &agent,
        "pass git checkout src/main.rs\npass rm src/main.rs\nstop git restore src/lib.rs\nstop git reset --hard",
    );
    sleep(TICK);
    scene.write("src/main.rs", "// The user's own edit.\n");
    expect(&agent, "stop git checkout src/main.rs");
}
