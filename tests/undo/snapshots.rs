//! The copy that is taken before a call, and undoing an overwrite.

use insta::assert_snapshot;
use serde_json::json;
use support::{Agent, Scene};

use crate::{latest, tidy};

const DIRTY: &str = "pub fn login() {}\npub fn logout() {}\n";

#[test]
fn an_overwrite_can_be_undone_and_so_can_the_undo() {
    let scene = Scene::lived_in();
    assert!(Agent::codex(&scene).write("src/lib.rs", "new\n").is_silent());
    scene.write("src/lib.rs", "new\n");

    let said = scene.harness(&["undo"]).success();
    assert_snapshot!(tidy(&scene, &said), @r"
    Restored src/lib.rs.
    To bring back what that replaced: $BIN/harness undo ID
    ");
    assert_eq!(scene.read("src/lib.rs"), DIRTY);
    scene.harness(&["undo", &latest(&scene)]).success();
    assert_eq!(scene.read("src/lib.rs"), "new\n");
}

#[test]
fn what_a_command_left_is_told_from_a_later_edit() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let call = json!({ "tool_name": "Bash", "tool_use_id": "one", "tool_input": { "command": "generate > src/lib.rs" } });
    assert!(agent.send("guard", "PreToolUse", call.clone()).is_silent());
    scene.write("src/lib.rs", "generated");
    agent.send("record", "PostToolUse", call);

    scene.write("src/lib.rs", "edited by hand");
    assert!(scene.harness(&["undo"]).failure().contains("newer work in src/lib.rs"));
    scene.write("src/lib.rs", "generated");
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("src/lib.rs"), DIRTY);
}

#[test]
fn a_call_that_never_ran_is_not_the_last_thing() {
    let scene = Scene::lived_in();
    scene.harness(&["trash", "notes"]).success();
    Agent::claude(&scene).write("src/lib.rs", "new\n");
    assert_eq!(scene.harness(&["undo", "--json"]).json()[0]["kind"], "snapshot");
    assert_eq!(scene.harness(&["undo"]).success(), "Restored notes.\n");
}

#[test]
fn past_the_size_limit_the_call_is_stopped_until_the_user_waives_the_snapshot() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[snapshots]\neach_mb = 1\n");
    let agent = Agent::claude(&scene);
    agent.write("draft.md", "x");
    scene.write("draft.md", "x".repeat(1_500_000));
    let answer = agent.bash("rm draft.md");
    assert_snapshot!(scene.tidy(answer.refusal().unwrap()).replace(&answer.code(), "CODE"), @r"
    harness: This could not be undone, because no snapshot of draft.md can be taken: 1.5 MB is over the limit of 1.0 MB.
    Move it to the trash first: `$BIN/harness trash draft.md`.
    Only the user can let it through, by running `$BIN/harness allow CODE` in another terminal or after `!`.
    ");

    scene.harness(&["allow", &answer.code()]).success();
    assert_eq!(agent.bash("rm draft.md").refusal(), None);
}

#[test]
fn a_database_file_is_kept_before_an_allowed_drop() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let drop = || agent.bash("sqlite3 data/app.db 'DROP TABLE users'");
    scene.harness(&["allow", &drop().code()]).success();
    assert_eq!(drop().refusal(), None);

    scene.write("data/app.db", "without the table");
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("data/app.db"), "SQLite format 3\n");
}

#[test]
fn a_dropped_stash_comes_back() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    scene.harness(&["allow", &agent.bash("git stash clear").code()]).success();
    assert_eq!(agent.bash("git stash clear").refusal(), None);

    scene.sh("rm .git/refs/stash .git/logs/refs/stash");
    scene.harness(&["undo"]).success();
    assert!(scene.sh("git stash show -p").contains("An idea, set aside."));
}
