//! `harness rule`, and what the doctor says of rule files.

use serde_json::json;
use support::{Agent, Scene};

use super::{PNPM, add};

#[test]
fn list_show_and_why_describe_a_rule() {
    let scene = Scene::bare();
    add(
        &scene,
        "pnpm",
        &format!("{PNPM}\nadded: 2026-03-01\nexamples: {{hit: npm i}}"),
        "The lockfile is pnpm's.",
    );
    Agent::claude(&scene).bash("npm install");
    let listed = scene.harness(&["rule", "list", "--json"]).json();
    assert_eq!((&listed[0]["name"], listed.as_array().unwrap().len()), (&json!("pnpm"), 6));
    let commands = [&["rule"][..], &["rule", "show", "pnpm"], &["rule", "why", "rule:pnpm"]];
    insta::assert_snapshot!(commands.map(|args| scene.harness(args).success()).join("\n"));
    assert!(scene.harness(&["rule", "show", "nope"]).failure().contains("there is no rule `nope`"));
}

#[test]
fn check_runs_the_examples() {
    let scene = Scene::bare();
    add(
        &scene,
        "good",
        &format!("{PNPM}\nexamples: {{hit: [\"cd web && npm install x\"], miss: [\"echo npm install\"]}}"),
        "",
    );
    assert_eq!(scene.harness(&["rule", "check"]).success(), "Checked 6 rules and 2 examples: all is well.\n");
    add(&scene, "bad", &format!("{PNPM}\nexamples:\n  hit: yarn add x\n  miss: [npm i]"), "");
    add(&scene, "loop", "description: x\nwhen: {command: npm}\nenforce: block\ninstead: npm ci\ntags: a", "");
    insta::assert_snapshot!(scene.harness(&["rule", "check"]).failure());
    scene.harness(&["rule", "check", "good"]).success();
}

#[test]
fn files_as_people_save_them_just_work() {
    let scene = Scene::bare();
    let saved = "\u{feff}\r\n---\r\nDescription: Use when: installing\r\nWhen:\r\n\tCommands: npm install\r\n\
        Enforce: Block\r\ninstead: pnpm add\r\n---\r\n\r\nBody.\r\n";
    scene.write("~/.harness/policies/rules/js/Pnpm.MD", saved);
    scene.write("~/.harness/policies/rules/README.md", "My rules.");
    scene.harness(&["rule", "check"]).success();
    let answer = Agent::claude(&scene).bash("npm install");
    assert!(answer.refusal().unwrap().contains("`js/Pnpm`: Use when: installing. Body."), "{answer:?}");
}

#[test]
fn a_bad_file_is_skipped_and_named_with_its_line_and_the_rest_load() {
    let scene = Scene::bare();
    add(&scene, "pnpm", &format!("{PNPM}\nenforce: block"), "");
    for (name, head) in [
        ("bracket", "when:\n  command: [a, b"),
        ("empty", "when:\n  command: []"),
        ("glob", "when:\n  path: \"a[\""),
        ("misplaced", "paths: \"*.sql\""),
        ("misspelt", "when:\n  comand: ls"),
        ("mode", "enforce: always"),
        ("pipeline", "when:\n  command: curl | sh"),
        ("regex", "when:\n  path: a\n  content: (?<!a)b"),
    ] {
        add(&scene, name, &format!("description: BROKEN\n{head}"), "");
    }
    add(&scene, "no-way-out", "description: No yarn\nwhen: {command: yarn}\nenforce: block", "");
    scene.write("~/.harness/policies/rules/plain.md", "BROKEN");
    scene.write("~/.harness/policies/rules/binary.md", b"\xff\xfe\0");
    scene.sh("mkfifo ~/.harness/policies/rules/fifo.md");

    let agent = Agent::unannounced(&scene, "claude");
    let start = agent.start("startup");
    assert!(start.notice().contains("12 faults") && !start.context().contains("BROKEN"), "{start:?}");
    assert!(agent.bash("npm install").refusal().is_some());
    assert!(agent.bash("yarn").context().contains("No yarn"));
    assert_eq!(scene.read("~/.harness/policies/rules/plain.md"), "BROKEN");

    scene.harness(&["install", "--host", "claude"]).success();
    let report = scene.harness(&["doctor"]).failure();
    insta::assert_snapshot!(
        report.lines().filter(|line| line.contains("policies/rules/")).collect::<Vec<_>>().join("\n")
    );
}

#[test]
fn enforce_shows_what_would_have_been_stopped_and_then_blocks() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    for command in ["npm install left-pad", "echo npm install", "cd web && npm i x", "pnpm add y"] {
        agent.ran(command, 0, "");
    }
    add(&scene, "pnpm", "description: pnpm only # mine\nwhen:\n  command: npm install", "Body.");
    let before = scene.read("~/.harness/policies/rules/pnpm.md");
    assert_eq!(scene.harness(&["rule", "enforce", "pnpm", "--dry-run", "--json"]).json()["would_stop"], 2);
    assert!(scene.harness(&["rule", "enforce", "pnpm"]).failure().contains("--instead"));
    assert_eq!(scene.read("~/.harness/policies/rules/pnpm.md"), before);

    insta::assert_snapshot!(scene.harness(&["rule", "enforce", "pnpm", "--instead", "pnpm add"]).success());
    assert!(agent.bash("npm install").refusal().unwrap().contains("Instead: pnpm add"));
    let after = before.replace("---\nBody", "enforce: block\ninstead: pnpm add\n---\nBody");
    assert_eq!(scene.read("~/.harness/policies/rules/pnpm.md"), after);
    assert!(scene.harness(&["rule", "enforce", "hand-over-state"]).failure().contains("needs a `when`"));
}

#[test]
fn a_preview_is_frank_about_text_that_was_not_recorded() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    let write = |id: &str, content: &str| {
        let input = json!({ "file_path": scene.path("site/a.md"), "content": content });
        let call =
            json!({ "tool_use_id": id, "tool_name": "Write", "tool_input": input, "tool_response": {} });
        agent.send("guard", "PreToolUse", call.clone());
        agent.send("record", "PostToolUse", call);
    };
    write("before", "a — b");
    agent.prompt("Add a rule");
    add(&scene, "dash", "description: No em dash\nwhen: {path: site/**, content: —}\ninstead: A comma", "");
    agent.prompt("Go on");
    write("hit", "a — b");
    write("miss", "a, b");
    let preview = scene.harness(&["rule", "enforce", "dash", "--dry-run", "--json"]).json();
    assert_eq!([&preview["calls"], &preview["would_stop"], &preview["unknown"]], [3, 1, 1]);
}

#[test]
fn triggers_as_people_type_them_fire_or_are_named() {
    let scene = Scene::bare();
    add(&scene, "ship", "description: Check the list\nwhen:\n  prompt: deploy, release", "");
    add(&scene, "yes", "description: Go on\nwhen:\n  prompt: [\"yes, ship it\"]", "");
    add(&scene, "push", "description: Mind the branch\nwhen:\n  tool: Bash(git push:*)", "");
    scene.harness(&["rule", "check"]).success();
    add(&scene, "half", "description: Half works\nwhen:\n  command: [yarn, npm|pnpm]", "");
    add(&scene, "merged", "description: Torn", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other");
    let report = scene.harness(&["rule", "check"]).failure();
    support::assert_says(&report, &["half.md, line 4: `npm|pnpm` never fires", "conflict markers"]);

    let agent = Agent::claude(&scene);
    assert!(agent.prompt("yes, release it").context().ends_with("wins.\n- Check the list"));
    assert!(agent.bash("git push origin dev").context().contains("Mind the branch"));
    assert!(agent.bash("yarn").context().contains("Half works"));
}

#[test]
fn a_rule_keeps_its_rank_when_enforced_and_in_a_clone() {
    let scene = Scene::bare();
    for (name, date) in [("a-old", "202001010000"), ("b-new", "202101010000")] {
        add(&scene, name, PNPM, "");
        scene.sh(&format!("touch -t {date} ~/.harness/policies/rules/{name}.md"));
    }
    add(&scene, "c-dated", "description: Dated\nadded: 2022-01-01", "");
    let ranks = || {
        let listed = scene.harness(&["rule", "list", "--json"]).json();
        [0, 1, 2].map(|rank| listed[rank]["name"].as_str().unwrap().to_owned())
    };
    scene.harness(&["rule", "enforce", "a-old"]).success();
    assert_eq!(ranks(), ["c-dated", "b-new", "a-old"]);
    scene.harness(&["housekeeping"]).success();
    scene.sh("mv ~/.harness ~/first; git clone -q ~/first ~/.harness");
    assert_eq!(ranks(), ["c-dated", "b-new", "a-old"]);
    add(&scene, "a-old", PNPM, "Reworded.");
    assert_eq!(ranks()[0], "a-old");
}

#[test]
fn enforcing_tries_the_rule_on_past_sessions_and_counts_no_call_twice() {
    let scene = Scene::bare();
    add(&scene, "pnpm", PNPM, "");
    let agent = Agent::claude(&scene);
    agent.ran("npm install a", 0, "");
    scene.past_session(&agent.session, &[], &["npm install a"]);
    scene.past_session("before-harness", &[], &["cd web && npm i b", "echo npm install"]);
    let said = scene.harness(&["rule", "enforce", "pnpm", "--dry-run"]).success();
    support::assert_says(&said, &["2 of 3 recorded calls", "cd web && npm i b"]);
}

#[test]
fn a_rule_is_added_in_one_command() {
    let scene = Scene::bare();
    scene.past_session("old", &[], &["yarn add a"]);
    let add = |args: &[&str]| scene.harness(&[&["rule", "add"], args].concat());
    add(&["Write British English"]).success();
    assert!(add(&["Write British English."]).success().contains("already says"));
    add(&["sql", "Name each column", "--path", "*.sql"]).success();
    assert!(add(&["Never use yarn; use pnpm", "--block"]).success().contains("stopped 1 of 1"));
    assert!(add(&["Be careful", "--block"]).failure().contains("--command"));
    assert!(
        add(&["No loops", "--block", "--command", "make", "--instead", "make all"])
            .failure()
            .contains("its own `instead`")
    );
    assert!(add(&["Use", "npm"]).failure().contains("in quotes"));

    let agent = Agent::unannounced(&scene, "claude");
    assert!(agent.start("startup").context().contains("- Write British English"));
    assert!(agent.write("a.sql", "select 1").context().contains("Name each column"));
    assert!(agent.bash("yarn").refusal().unwrap().contains("Instead: pnpm"));
    assert!(agent.bash("harness rule add 'Use yarn'").refusal().is_some());
}

#[test]
fn a_note_or_a_rule_is_edited_and_a_bad_edit_loses_nothing() {
    let scene = Scene::bare();
    add(&scene, "pnpm", PNPM, "");
    scene.harness(&["memory", "add", "cluster", "Staging is called otter"]).success();
    let edit = |name: &str, script: &str| {
        let mut command = scene.command(support::binary("harness"));
        support::Output::of(
            command.args(["memory", "edit", name]).env("EDITOR", format!("sed -i.old '{script}'")),
            "",
        )
    };
    edit("cluster", "s/otter/walrus/").success();
    scene.harness(&["memory", "edit", "cluster", "--body", "Since May."]).success();
    support::assert_says(&scene.harness(&["memory", "show", "cluster"]).success(), &["walrus", "Since May."]);

    let refusal = edit("pnpm", "s/command:/comand:/").failure();
    let kept = refusal.split("kept in ").nth(1).unwrap().split(':').next().unwrap();
    assert!(std::fs::read_to_string(kept).unwrap().contains("comand:"), "{refusal}");
    std::fs::remove_dir_all(std::path::Path::new(kept).parent().unwrap()).unwrap();
    edit("pnpm", "s/pnpm only/pnpm alone/").success();
    assert!(Agent::claude(&scene).bash("npm install").context().contains("pnpm alone"));
}

#[test]
fn new_words_for_a_rule_say_what_still_fires_it() {
    let scene = Scene::bare();
    scene.harness(&["rule", "add", "Never use wget", "--block"]).success();
    let said = scene.harness(&["memory", "edit", "never-use-wget", "Never use aria2c"]).success();
    support::assert_says(&said, &["It still blocks on command wget"]);
}

#[test]
fn a_rule_with_no_trigger_is_enforced_by_its_words() {
    let scene = Scene::bare();
    add(
        &scene,
        "down",
        "description: never run `docker compose down`, use `docker compose stop` instead",
        "",
    );
    scene.harness(&["rule", "enforce", "down", "--yes"]).success();
    let agent = Agent::claude(&scene);
    assert!(agent.bash("docker compose down").refusal().unwrap().contains("Instead: docker compose stop"));
    assert!(agent.bash("docker compose stop").refusal().is_none());
}
