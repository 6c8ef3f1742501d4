//! What the session itself made or changed, it may undo. Whose work a file is comes from the record of changes.

use support::{Agent, Scene};

use super::expect;

#[test]
fn files_that_the_session_made_may_go_but_secrets_and_databases() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.does(
        "./scaffold",
        "mkdir probe; for f in probe/a.py notes/new.md .env.local dev.db; do echo $f >$f; done",
    );
    expect(
        &agent,
        "pass rm -r probe notes/new.md\npass git clean -fd probe\nstop rm -r notes\nstop rm .env.local\nstop rm dev.db",
    );
    expect(&agent, "pass cp probe/a.py src/lib.rs");
    expect(&Agent::claude(&scene), "stop rm -r probe");
}

#[test]
fn a_log_is_the_sessions_though_it_grows_between_calls() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.does("nohup ./serve >server.out 2>&1 &", "echo up >server.out");
    agent.does("./serve 2>&1 | tee watch.txt &", "echo up >watch.txt");
    agent.does("./serve >>notes/ideas.md &", "echo up >>notes/ideas.md");
    agent.does("./draft >plan.md", "echo draft >plan.md");
    let left_running = serde_json::json!({
        "tool_name": "Bash",
        "tool_input": { "command": "./work >worker.out" },
        "tool_response": { "stdout": "", "backgroundTaskId": "b1" },
    });
    agent.send("record", "PostToolUse", left_running);
    scene.sh("for f in server.out watch.txt worker.out notes/ideas.md plan.md; do echo more >>$f; done");
    expect(
        &agent,
        "pass rm server.out\npass rm watch.txt worker.out\nstop rm notes/ideas.md\nstop rm plan.md",
    );
    expect(&Agent::claude(&scene), "stop rm server.out");
}

#[test]
fn what_the_person_types_with_a_session_open_is_theirs() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.writes("probe.py", "print()\n");
    agent.call("Write", serde_json::json!({ "file_path": scene.path("b.py"), "content": "" }), || {
        scene.write("during.md", "x")
    });
    scene.sh("echo draft >idea.md; echo '# Mine.' >>probe.py");
    expect(&agent, "stop rm idea.md\nstop rm probe.py\nstop rm during.md");
}

#[test]
fn work_stays_its_authors_through_a_rewrite_a_move_and_a_stash() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.writes("own.md", "The session's.\n");
    agent.does("./rewrite", "sed s/me/us/ notes/ideas.md >saved; mv saved notes/ideas.md");
    agent.does("./move", "mv notes/ideas.md moved.md; echo More >>moved.md");
    agent.does("./hide", "git stash -qu");
    agent.does("./show", "git stash pop -q");
    expect(&agent, "stop rm moved.md\nstop git checkout src/lib.rs\npass rm own.md");
}

#[test]
fn a_file_is_its_writers_though_another_session_once_had_the_same() {
    let scene = Scene::lived_in();
    let (first, second) =
        (Agent::claude(&scene), Agent { scene: &scene, host: "claude", session: "second".into() });
    first.writes("probe.py", "print(2)\n");
    first.writes("kept.py", "print(3)\n");
    first.does("./tidy", "rm probe.py; mv kept.py ~");
    second.writes("again.py", "print(2)\n");
    second.does("./fetch", "mv ~/kept.py .");
    expect(&second, "pass rm again.py\nstop rm kept.py");
}

#[test]
fn databases_and_copies_that_the_session_made_are_its_to_clear() {
    let scene = Scene::lived_in();
    scene.write("shop.db", "The user's rows.");
    scene.write(".env.local", "KEY=1");
    let agent = Agent::claude(&scene);
    agent.does(
        "./try",
        "echo rows >try.db; cp .env.local .env.bak; cp shop.db shop.backup.db; cp .env.local .env.old",
    );
    agent.does("./migrate", "echo migrated >shop.db; echo 2 >>.env.old");
    agent.ran("createdb -T shop trial", 0, "");
    agent.ran("createdb shop || true", 0, "");
    agent.ran("createdb -h db.example.com far", 0, "");
    expect(
        &agent,
        "pass rm try.db\npass sqlite3 try.db 'DROP TABLE users'\npass rm .env.bak\npass dropdb trial\n\
        pass psql trial -c 'DROP TABLE users'\nstop rm .env.bak .env.local\nstop rm .env.old\nstop rm shop.backup.db\n\
        stop rm shop.db\nstop dropdb shop\nstop dropdb far\nstop dropdb -h db.example.com trial\nstop ssh web dropdb trial",
    );
    expect(&Agent::claude(&scene), "stop rm try.db\nstop dropdb trial");
}

#[test]
fn named_files_may_be_discarded_if_every_change_is_the_sessions() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.writes("src/main.rs", "fn main() { todo!() }\n");
    agent.does("./codemod", "echo // >>src/lib.rs; echo x >>README.md");
    scene.write("README.md", "The user's own edit.\n");
    expect(
        &agent,
        "pass git checkout src/main.rs\npass rm src/main.rs\nstop git restore src/lib.rs\nstop git reset --hard\n\
        stop git checkout README.md",
    );
}

#[test]
fn a_file_that_the_session_made_in_a_writable_folder_is_its_own() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[guard]\nwritable = [\"~/Documents\"]\n");
    let agent = Agent::claude(&scene);
    agent.writes("~/Documents/draft.txt", "A draft.\n");
    expect(&agent, "pass rm ~/Documents/draft.txt\nstop rm ~/Documents/taxes.txt");
}
