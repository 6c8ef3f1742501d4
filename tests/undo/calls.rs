//! Undoing one call.

use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::json;
use support::{Agent, Scene, assert_says};

use super::{DIRTY, IDEAS, latest, tidy};

#[test]
fn a_call_is_taken_back_whole_and_so_is_the_undo() {
    let scene = Scene::lived_in();
    Agent::claude(&scene)
        .does("python3 tidy.py", "rm -r notes README.md; : >src/lib.rs; mkdir new; echo x >new/file");
    assert_snapshot!(tidy(&scene, &scene.harness(&["undo", "--list"]).success()), @"ID  just now        removed README.md, notes/ideas.md; emptied src/lib.rs; created new/file  by python3 tidy.py");
    assert_says(
        &scene.harness(&["log"]).success(),
        &["python3 tidy.py", "emptied src/lib.rs", &latest(&scene)],
    );
    assert_says(&scene.harness(&["undo", "--dry-run"]).success(), &["restore  notes/ideas.md"]);
    assert!(!scene.path("notes").exists());

    let said = scene.harness(&["undo"]).success();
    assert_snapshot!(tidy(&scene, &said), @r"
    Undoing `python3 tidy.py`, just now:
      restore  README.md
      restore  notes/ideas.md
      restore  src/lib.rs
      remove   new/file
    Restored README.md, notes/ideas.md, src/lib.rs.
    Removed new/file.
    To bring back what that replaced: $BIN/harness undo ID
    ");
    assert_eq!(
        ["README.md", "notes/ideas.md", "src/lib.rs"].map(|path| scene.read(path)),
        ["# app\n", IDEAS, DIRTY]
    );
    assert!(!scene.path("new").exists());
    assert_eq!(scene.harness(&["undo", "--json"]).json()[1]["undone"], true);

    scene.harness(&["undo", &latest(&scene)]).success();
    assert_eq!(["src/lib.rs", "new/file"].map(|path| scene.read(path)), ["", "x\n"]);
    assert!(!scene.path("notes").exists());
}

#[test]
fn each_undo_goes_further_back_past_calls_that_lost_nothing() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    scene.harness(&["trash", "notes"]).success();
    agent.writes("src/lib.rs", "one\n");
    agent.writes("src/lib.rs", "two\n");
    agent.writes("new.rs", "new\n");
    agent.write("src/lib.rs", "never written\n");
    for text in ["one\n", DIRTY] {
        scene.harness(&["undo"]).success();
        assert_eq!(scene.read("src/lib.rs"), text);
    }
    assert_eq!(scene.harness(&["undo"]).success(), "Restored notes.\n");
    assert!(scene.harness(&["undo"]).failure().contains("nothing to undo"));
    assert_eq!(scene.read("new.rs"), "new\n");
}

#[test]
fn later_work_is_never_overwritten() {
    let scene = Scene::lived_in();
    Agent::claude(&scene).does("./generate", "echo generated >src/lib.rs; rm .env");
    let id = latest(&scene);
    scene.write("src/lib.rs", "edited by hand");
    assert!(scene.harness(&["undo"]).failure().contains("newer work in src/lib.rs"));
    assert!(!scene.path(".env").exists());

    scene.harness(&["undo", &id, ".env"]).success();
    assert_eq!(scene.read(".env"), "API_KEY=real\n");
    scene.harness(&["undo", &id[..6], "--beside"]).success();
    assert_eq!(
        [scene.read("src/lib.rs"), scene.read(&format!("src/lib.rs.restored-{id}"))],
        ["edited by hand", DIRTY]
    );
}

#[test]
fn undo_goes_on_past_what_has_been_put_beside() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.does("./clean", "rm -r notes");
    agent.does("./generate", "echo generated >src/lib.rs");
    scene.write("src/lib.rs", "edited by hand");
    scene.harness(&["undo", "--beside"]).success();
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("notes/ideas.md"), IDEAS);
}

#[test]
fn modes_links_folders_and_odd_names_come_back() {
    let scene = Scene::bare();
    scene.sh(r"mkdir -p a/empty swap; echo run >a/run; chmod 751 a/run; ln -s nowhere a/link; echo 1 >swap/in; echo 2 >file
        echo 3 >'-new
line'; echo 4 >$(printf 'caf\351') || true; head -c 700000 /dev/urandom >big; cp -a . ../copy");
    Agent::claude(&scene).does("./wreck", "rm -r ./*; ln -s .. swap; mkdir file; echo x >file/x");
    scene.harness(&["undo"]).success();
    scene.sh("diff -r --no-dereference . ../copy");
    assert_eq!(scene.path("a/run").metadata().unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn a_committed_file_comes_back_as_a_checkout_converts_it() {
    let scene = Scene::lived_in();
    scene.sh(r"echo '*.txt eol=crlf' >.gitattributes; printf 'a\r\nb\r\n' >dos.txt; git add -A; git commit -qm Dos; sleep 0.02");
    Agent::claude(&scene).does("./wreck", "rm dos.txt");
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("dos.txt"), "a\r\nb\r\n");
}

#[test]
fn work_is_not_destroyed_with_no_copy_until_the_user_waives_it() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[snapshots]\neach_mb = 1\n");
    scene.write("draft.md", "x".repeat(1_500_000));
    let agent = Agent::claude(&scene);
    let answer = agent.bash("./generate > draft.md");
    assert_snapshot!(scene.tidy(answer.refusal().unwrap()).replace(&answer.code(), "CODE"), @r"
    harness: [CODE] This could not be undone, because no copy of draft.md can be kept: 1.5 MB is over the limit of 1.0 MB. Only the user can lift it: `$BIN/harness allow CODE`, in another terminal or after `!`.
    Move it to the trash first: `$BIN/harness trash draft.md`.
    ");
    scene.harness(&["allow", &answer.code()]).success();
    assert_eq!(agent.does("./generate > draft.md", ":").refusal(), None);

    agent.does("./dump", "head -c 1500000 /dev/zero >dump.txt");
    assert_eq!(agent.bash("rm dump.txt").refusal(), None);
}

#[test]
fn what_is_allowed_outside_the_work_tree_is_kept_too() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    for (command, effect) in [
        ("git stash clear", "rm .git/refs/stash .git/logs/refs/stash"),
        ("rm ~/Documents/taxes.txt", "rm ~/Documents/taxes.txt"),
        ("sqlite3 data/app.db 'DROP TABLE users'", "echo without the table >data/app.db"),
    ] {
        scene.harness(&["allow", &agent.bash(command).code()]).success();
        assert!(agent.does(command, effect).is_silent());
        scene.harness(&["undo"]).success();
    }
    assert!(scene.sh("git stash show -p").contains("An idea, set aside."));
    assert_eq!(
        [scene.read("~/Documents/taxes.txt"), scene.read("data/app.db")],
        ["figures\n", "SQLite format 3\n"]
    );
}

#[test]
fn a_checkpoint_leaves_the_repository_alone_and_a_reading_call_takes_none() {
    let scene = Scene::lived_in();
    scene.sh("git config core.fsmonitor 'touch ~/ran'; git config filter.x.clean 'touch ~/ran'; echo '* filter=x' >.gitattributes; touch README.md");
    let (agent, state) =
        (Agent::claude(&scene), || scene.sh("ls -lRA --full-time . 2>/dev/null || ls -lRAT ."));
    let before = state();
    agent.does("cat README.md | wc -l", ":");
    agent.call("mcp__docs__search", json!({ "query": "x" }), || ());
    assert!(!scene.path("~/.harness/data/checkpoints").exists());
    agent.does("make", ":");
    assert!(scene.path("~/.harness/data/checkpoints").exists() && !scene.path("~/ran").exists());
    assert_eq!(state(), before);
    for (text, is_kept) in [
        ("Remember me", true),
        ("API_KEY=real", true),
        ("bundle", false),
        ("module.exports", false),
        ("fn main", false),
    ] {
        assert_eq!(!scene.files_holding(text).is_empty(), is_kept, "{text}");
    }
}

#[test]
fn an_undo_is_carried_out_though_nobody_reads_on() {
    let scene = Scene::lived_in();
    Agent::claude(&scene).does("python3 tidy.py", "rm -r notes");
    let (_, closed) = std::io::pipe().unwrap();
    assert!(scene.command(support::binary("harness")).arg("undo").stdout(closed).status().unwrap().success());
    assert_eq!(scene.read("notes/ideas.md"), IDEAS);
}
