//! Who is listed, and what each session hears of the others.

use serde_json::json;
use support::Agent;

use crate::{age, assert_says, end, listed, run, scene};

#[test]
fn a_session_shows_its_focus_or_else_its_last_prompt() {
    let scene = scene();
    let agent = Agent::codex(&scene);
    agent.prompt("Fix the\nlogin \u{1b}[2J form");
    agent.send("context", "UserPromptSubmit", json!({ "prompt": "A subagent's task", "agent_id": "a" }));
    let shown = scene.harness(&["sessions"]).success();
    assert_says(
        &shown,
        &["working", "codex", "app on feature/login", "just now", "Fix the login \u{fffd}[2J form"],
    );

    agent.tool("session_focus", json!({ "focus": "The login form" })).unwrap();
    agent.prompt("Go on");
    scene.sh("git checkout -qb other");
    assert_eq!(listed(&scene, "sessions", "focus"), ["The login form"]);
    assert_eq!(listed(&scene, "sessions", "branch"), ["other"]);
    scene.tool("session_focus", json!({ "focus": "" })).unwrap();
    assert_eq!(listed(&scene, "sessions", "focus"), ["Go on"]);
}

#[test]
fn resume_clear_and_subagents_make_no_ghosts() {
    let scene = scene();
    let first = Agent::claude(&scene);
    first.send("context", "SubagentStart", json!({ "agent_id": "a" }));
    first.start("compact");
    end(&first);
    first.start("resume");
    assert_eq!(listed(&scene, "sessions", "id"), [&*first.session]);

    end(&first);
    let second = Agent::unannounced(&scene, "claude");
    assert!(!second.start("clear").context().contains("other sessions"));
    first.send("stop", "SubagentStop", json!({ "agent_id": "a" }));
    first.ran("ls", 0, "");
    assert_eq!(listed(&scene, "sessions", "id"), [&*second.session]);
}

#[test]
fn a_crashed_session_ages_out_and_a_quiet_one_comes_back() {
    let scene = scene();
    let (_crashed, quiet) = (Agent::claude(&scene), Agent::codex(&scene));
    age(&scene, "live", 121);
    assert!(listed(&scene, "sessions", "id").is_empty());
    age(&scene, "live", 24 * 60);
    assert_says(&scene.harness(&["housekeeping"]).success(), &["sessions: 2 aged out"]);
    quiet.bash("ls");
    assert_eq!(listed(&scene, "sessions", "id"), [&*quiet.session]);
}

#[test]
fn a_turn_that_ends_on_an_unresolved_stop_is_blocked() {
    let scene = scene();
    let agent = Agent::claude(&scene);
    let turn = |then: &dyn Fn(String)| {
        agent.prompt("Tidy up");
        then(agent.bash("rm -rf notes").code());
        assert_eq!(listed(&scene, "sessions", "state"), ["working"]);
        agent.finish("That is all.");
        listed(&scene, "sessions", "state")
    };
    assert_eq!(turn(&|_| drop(run(&agent, "harness trash notes", 0, ""))), ["idle"]);
    assert_eq!(turn(&|code| drop(scene.harness(&["allow", &code]).success())), ["idle"]);
    agent.bash("rm -rf notes");
    assert_eq!(turn(&|_| drop(run(&agent, "ls notes", 0, ""))), ["blocked"]);

    age(&scene, "live", 8 * 60);
    assert_says(&scene.harness(&["sessions"]).success(), &["blocked", "rm -rf notes", "harness allow "]);
    agent.prompt("Never mind");
    agent.finish("Fine.");
    assert_eq!(listed(&scene, "sessions", "state"), ["idle"]);
}

#[test]
fn a_session_learns_of_the_others_in_its_project_once() {
    let scene = scene();
    let first = Agent::claude(&scene);
    first.prompt("Rewrite the parser");
    let elsewhere = json!({ "source": "startup", "cwd": scene.path("../other") });
    let stranger = Agent::unannounced(&scene, "claude").send("context", "SessionStart", elsewhere);
    assert!(!stranger.context().contains("parser"));

    let second = Agent::unannounced(&scene, "codex");
    assert_says(
        second.start("startup").context(),
        &["Claude Code in this work tree, on feature/login", "the parser"],
    );
    assert!(second.prompt("Write the docs").is_silent());
    let heard = first.prompt("Go on");
    assert_says(heard.context(), &["Codex", "Write the docs"]);
    assert!(!heard.context().contains("Claude Code"));
    assert!(first.prompt("Go on").is_silent());
}
