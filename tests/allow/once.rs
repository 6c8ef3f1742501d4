//! `harness allow CODE`.

use serde_json::json;
use support::{Agent, Scene};

use super::denied;

const DELETE: &str = "rm -rf notes";

fn allowed(scene: &Scene) -> Agent<'_> {
    let agent = Agent::claude(scene);
    let said = scene.harness(&["allow", &agent.bash(DELETE).code().to_uppercase()]).success();
    assert!(said.contains(DELETE), "{said}");
    agent
}

#[test]
fn that_loss_passes_once_and_can_be_undone() {
    let scene = Scene::lived_in();
    let agent = allowed(&scene);
    assert!(agent.prompt("Go on.").context().contains("the user allowed"));
    assert!(denied(&agent.bash("rm -r notes .env")) && denied(&Agent::claude(&scene).bash(DELETE)));

    assert!(agent.bash(DELETE).is_silent());
    assert!(denied(&agent.bash(DELETE)));
    scene.sh("mv notes ~/gone");
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("notes/ideas.md"), "Remember me.\n");
}

#[test]
fn one_of_many_parallel_calls_gets_the_grant() {
    let scene = Scene::lived_in();
    let agent = allowed(&scene);
    let passed = std::thread::scope(|scope| {
        let calls = [(); 6].map(|()| scope.spawn(|| agent.bash(DELETE)));
        calls.map(|call| call.join().unwrap()).iter().filter(|answer| !denied(answer)).count()
    });
    assert_eq!(passed, 1);
}

#[test]
fn a_grant_expires() {
    let scene = Scene::lived_in();
    let agent = allowed(&scene);
    scene.sh("touch -t 202001010000 ~/.harness/data/grants/*");
    assert!(denied(&agent.bash(DELETE)));
}

#[test]
fn a_grant_can_be_taken_back() {
    let scene = Scene::lived_in();
    let agent = allowed(&scene);
    let listing = scene.harness(&["allow", "--json"]).json();
    assert_eq!(listing["pending"], json!([]));
    scene.harness(&["allow", "--revoke", listing["grants"][0]["code"].as_str().unwrap()]).success();
    assert!(denied(&agent.bash(DELETE)));
}

#[test]
fn a_grant_does_not_cover_a_loss_that_was_not_shown() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let command = "rm -rf notes .env.local";
    scene.harness(&["allow", &agent.bash(command).code()]).success();
    scene.write(".env.local", "KEY=real");
    assert!(denied(&agent.bash(command)));
}

#[test]
fn a_grant_survives_codex_firing_twice_for_one_patch() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    let patch = "*** Begin Patch\n*** Delete File: notes/ideas.md\n*** End Patch";
    let shell = json!({ "command": format!("apply_patch <<'EOF'\n{patch}\nEOF") });
    let wrapped = || {
        agent.send(
            "guard",
            "PreToolUse",
            json!({ "tool_name": "Bash", "tool_input": shell, "tool_use_id": "outer" }),
        )
    };
    let unwrapped = |parent| {
        let call = json!({ "tool_name": "apply_patch", "tool_input": { "command": patch }, "parent_tool_use_id": parent });
        agent.send("guard", "PreToolUse", call)
    };
    scene.harness(&["allow", &wrapped().code()]).success();

    assert!(!denied(&wrapped()) && denied(&unwrapped("another")));
    assert!(!denied(&unwrapped("outer")) && denied(&unwrapped("outer")));
    scene.sh("rm notes/ideas.md");
    assert_eq!(scene.harness(&["undo", "--json"]).json().as_array().unwrap().len(), 1);
}

#[test]
fn an_unknown_code_says_where_to_look() {
    insta::assert_snapshot!(
        Scene::bare().harness(&["allow", "../x"]).failure(),
        @"error: no stop has the code `../x`. A code lasts a day; `harness allow` lists those that are waiting"
    );
}

#[test]
fn a_code_for_one_loss_in_other_words_names_the_latest_call() {
    let scene = Scene::lived_in();
    scene.write(".env", "DATABASE_URL=postgres://db.prod.example/app\n");
    let agent = Agent::claude(&scene);
    let code = agent.bash("npx vitest").code();
    assert_eq!(agent.bash("pytest").code(), code);
    let shown = scene.harness(&["allow", &code]).success().to_owned();
    let told = agent.prompt("Go on.").context().to_owned();
    for text in [shown, told] {
        assert!(text.contains("pytest") && !text.contains("vitest"), "{text}");
    }
}
