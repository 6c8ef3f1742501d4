//! Who is listed, and what each session hears of the others.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;
use support::{Agent, Output, Scene, binary};

use super::{age, assert_says, end, listed, run, scene};

fn live(scene: &Scene) -> BTreeSet<String> {
    listed(scene, "sessions", "id").iter().map(|id| id.as_str().unwrap().to_owned()).collect()
}

/// To its hooks, every other [`Agent`] runs in the test's own process.
fn start_in_another_process(agent: &Agent) {
    let mut host = agent.scene.command("/bin/sh");
    host.args(["-c", r#""$0" --host "$1"; exit"#]).arg(binary("harness-context")).arg(agent.host);
    Output::of(&mut host, agent.payload("SessionStart", json!({})).to_string()).success();
}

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
fn a_clear_ends_the_session_before_it_with_no_goodbye() {
    for host in ["claude", "codex"] {
        let scene = scene();
        let (mut before, bystander) = (Agent::unannounced(&scene, host), Agent::unannounced(&scene, host));
        before.start("startup");
        start_in_another_process(&bystander);
        for _ in 0..2 {
            before.prompt("Rewrite the parser");
            before.writes("src/main.rs", &before.session);
            let after = Agent::unannounced(&scene, host);
            assert!(!after.start("clear").context().contains("parser"));
            assert_eq!(live(&scene), BTreeSet::from([&after, &bystander].map(|it| it.session.clone())));
            // Codex's comes a minute later.
            end(&before);
            assert!(after.write("src/main.rs", "b").is_silent());
            after.finish("Fine.");
            before = after;
        }
    }
}

#[test]
fn a_clear_that_may_not_have_replaced_a_session_leaves_it_alone() {
    let clear = |scene: &Scene| Agent::unannounced(scene, "codex").start("clear");
    let [after_a_goodbye, one_of_two, in_a_daemon] = &[scene(), scene(), scene()];

    let [gone, _other] = [Agent::codex(after_a_goodbye), Agent::codex(after_a_goodbye)];
    end(&gone);
    clear(after_a_goodbye);
    assert_eq!(live(after_a_goodbye).len(), 2);

    let _both = [Agent::codex(one_of_two), Agent::codex(one_of_two)];
    clear(one_of_two);
    assert_eq!(live(one_of_two).len(), 3);

    in_a_daemon.write("~/rollout", r#"{"type":"session_meta","payload":{"source":"vscode"}}"#);
    let start = json!({ "transcript_path": in_a_daemon.path("~/rollout") });
    Agent::unannounced(in_a_daemon, "codex").send("context", "SessionStart", start);
    assert_says(clear(in_a_daemon).context(), &["perhaps the chat that the user left"]);
    assert_eq!(live(in_a_daemon).len(), 2);
}

#[test]
fn a_session_that_goes_on_after_its_goodbye_is_live_again() {
    let scene = scene();
    let agent = Agent::codex(&scene);
    end(&agent);
    agent.prompt("Go on");
    agent.finish("Fine.");
    assert_eq!(listed(&scene, "sessions", "state"), ["idle"]);
    end(&agent);
    agent.bash("ls");
    assert_eq!(live(&scene).len(), 1);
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

#[test]
fn many_sessions_are_summed_up() {
    let scene = scene();
    let crowd: Vec<_> = (0..10).map(|_| Agent::claude(&scene)).collect();
    for agent in &crowd[..3] {
        agent.prompt("Rewrite the parser");
    }
    Agent::codex(&scene).prompt("Write the docs");
    let heard = Agent::unannounced(&scene, "claude").start("startup");
    let lines: Vec<_> = heard.context().lines().filter(|line| line.contains("in this work tree")).collect();
    assert_eq!(
        lines,
        [
            r#"- 10 Claude Code sessions and Codex in this work tree, on feature/login, working on "Write the docs", "Rewrite the parser""#
        ]
    );
}

#[test]
fn a_session_is_not_blocked_once_the_loss_has_been_let_through() {
    let scene = scene();
    let agent = Agent::codex(&scene);
    agent.prompt("Tidy up");
    let code = agent.bash("rm -rf notes").code();
    agent.bash("cd notes/.. && rm -r notes && git status");
    agent.finish("May I?");
    assert_eq!(listed(&scene, "sessions", "state"), ["blocked"]);
    scene.harness(&["allow", &code]).success();
    run(&agent, "rm -rf notes", 1, "");
    agent.finish("I tried.");
    assert_eq!(listed(&scene, "sessions", "state"), ["idle"]);
}

#[test]
fn a_session_at_the_hosts_prompt_is_blocked_until_the_answer() {
    let scene = scene();
    scene.write("~/.harness/config.toml", "guard.ask = true");
    let agent = Agent::claude(&scene);
    let call =
        json!({ "tool_use_id": "1", "tool_name": "Bash", "tool_input": { "command": "rm -rf notes" } });
    for (hook, answer) in [("record", "PostToolUse"), ("context", "Interrupt")] {
        agent.prompt("Tidy up");
        let mut guard = scene.command(binary("harness-guard"));
        guard.env("CLAUDE_CODE_SESSION_ATTENDED", "1");
        Output::of(&mut guard, agent.payload("PreToolUse", call.clone()).to_string()).success();
        assert_eq!(listed(&scene, "sessions", "state"), ["blocked"]);
        let stop = listed(&scene, "sessions", "stop").remove(0);
        assert_eq!(stop["at_prompt"], true);

        agent.send(hook, answer, call.clone());
        assert_ne!(listed(&scene, "sessions", "state"), ["blocked"]);
        assert!(!scene.harness(&["allow"]).success().contains(stop["code"].as_str().unwrap()));
    }
}

#[test]
fn a_session_is_listed_with_its_pane_for_as_long_as_its_host_runs() {
    let scene = scene();
    let payload = Agent::unannounced(&scene, "codex").payload("SessionStart", json!({}));
    scene.write("~/payload", payload.to_string());
    scene.sh("ln -s /bin/bash ~/codex");
    let mut host = scene.command(scene.path("~/codex"));
    host.args(["-c", r#""$0" --host codex <~/payload >/dev/null; echo started; read -r"#]);
    host.arg(binary("harness-context")).envs([("TMUX", "/run/a,b/default,81,0"), ("TMUX_PANE", "%7")]);
    let mut host = host.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    host.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();

    age(&scene, "live", 5 * 60);
    let pane = &listed(&scene, "sessions", "terminal")[0]["pane"];
    assert_eq!(*pane, json!({ "id": "%7", "socket": "/run/a,b/default" }));
    host.kill().and_then(|()| host.wait()).unwrap();
    age(&scene, "live", 0);
    assert!(live(&scene).is_empty());
}
