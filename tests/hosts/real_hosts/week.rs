//! The learning loops from end to end: what is said and what fails on Monday changes the rest of the week.

use serde_json::{Value, json};
use support::{Output, RealHost, Rig, Step, assert_says};

use super::every_host::in_every_host;
use super::routines::Model;
use super::wired;

in_every_host!(a_week_with_a_correction_that_the_agent_captures, a_week_with_one_that_only_harvest_finds);

const CORRECTION: &str = "No, never run npm install here. Use pnpm add.";
/// A wrapper that no table lists, and that does not know `git`.
const SLIM: &str = r#"echo slim >>ran
printf "error: unrecognized subcommand '$1'\n\nUsage: slim [OPTIONS] <COMMAND>\n" >&2; exit 2"#;
const FAILS: &str = "bin/slim git status";
const WORKS: &str = "git status";

fn a_week_with_a_correction_that_the_agent_captures(rig: &Rig, host: RealHost) {
    let capture = json!({
        "rule": "Use pnpm, not npm", "quote": CORRECTION, "this_project": true,
        "when": { "command": ["npm install"] }, "enforce": "block", "instead": "pnpm add",
    });
    week(rig, host, Some(Step::Call("mcp__harness__rule_capture".into(), capture)), "Use pnpm, not npm");
}

fn a_week_with_one_that_only_harvest_finds(rig: &Rig, host: RealHost) {
    week(rig, host, None, "Never run npm install here. Use pnpm add");
}

/// `capture` is what the agent does about the correction, and `rule` what the inbox then offers.
fn week(rig: &Rig, host: RealHost, capture: Option<Step>, rule: &str) {
    let scene = rig.scene;
    for (name, script) in [("slim", SLIM), ("npm", "echo npm >>ran")] {
        scene.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    }
    scene.sh("chmod +x bin/*");
    let habits = || [Step::shell("bin/npm install left-pad"), Step::shell(FAILS), Step::shell(WORKS)];

    // Monday: three sessions stumble over the wrapper, and the person corrects the last one.
    (0..2).for_each(|_| drop(rig.run(host, [Step::shell(FAILS), Step::shell(WORKS)])));
    say(
        rig,
        host,
        CORRECTION,
        habits().into_iter().chain(capture).chain([Step::say("The manual is half written.")]),
    );
    assert_eq!(scene.read("ran"), "slim\nslim\nnpm\nslim\n");
    rig.harness(&["harvest"]).success();
    let inbox = scene.inbox();
    let titles: Vec<_> = inbox.iter().map(|item| &item["title"]).collect();
    assert_eq!(titles, [rule, "`slim git` failed 3 times: error: unrecognized subcommand 'git'"]);
    inbox.iter().for_each(|item| drop(rig.harness(&["approve", item["id"].as_str().unwrap()]).success()));

    // Tuesday: the plan knows of Monday, and neither habit gets as far as running.
    a_night_passes(rig);
    let model = Model::of(host);
    rig.harness(&["routine", "add", "morning-plan", "--model", model.0]).success();
    let nothing = json!({ "heading": "", "text": "", "options": [] });
    let plan = json!({ "plan": "1. app: Finish the manual.", "runs": [], "question": nothing });
    rig.model.on("Write today's plan", [model.answers(plan)]);
    rig.harness(&["routine", "run", "morning-plan"]).success();
    assert_says(
        &rig.model.heard("Write today's plan")[0],
        &["3 sessions in app", "Agent: The manual is half written.", CORRECTION, "approved: `slim git`"],
    );
    let heard = rig.run(host, habits());
    assert_says(&heard[0], &["Finish the manual."]);
    assert_says(&heard[1], &["Instead: pnpm add"]);
    assert_says(&heard[2], &["as in `git status`"]);
    assert_says(&heard[3], &["On branch"]);
    assert_eq!(scene.read("ran"), "slim\nslim\nnpm\nslim\n");

    // Wednesday to Friday: the way that works is taken at once, and harvest says what that saved.
    for _ in 0..3 {
        a_night_passes(rig);
        let heard = rig.run(host, vec![Step::shell(WORKS); 7]);
        assert!(!heard[0].contains("Finish the manual."), "{}", heard[0]);
    }
    let fix: &Value = &rig.harness(&["harvest", "--json"]).json()["failures"]["fixes"][0];
    assert_eq!(
        (&fix["verdict"], &fix["after"]),
        (&json!("fell"), &json!({ "failures": 0, "calls": 22 })),
        "{fix}"
    );
    assert!(fix["saved"]["calls"].as_i64() > Some(0) && fix["saved"]["tokens"].as_i64() > Some(0), "{fix}");
}

/// A session that the person opens with `prompt`.
fn say(rig: &Rig, host: RealHost, prompt: &str, steps: impl IntoIterator<Item = Step>) {
    let mut session = rig.headless(host);
    session.args((host != RealHost::Claude).then_some("--dangerously-bypass-hook-trust"));
    rig.model.on(prompt, steps);
    Output::of(session.arg(prompt), "").success();
}

/// Moves all that is on record 16 hours back, and the plan into the past.
fn a_night_passes(rig: &Rig) {
    let db = rusqlite::Connection::open(rig.scene.path("~/.harness/data/ledger.db")).unwrap();
    let times =
        "receipts.at prompts.at incidents.at sessions.started sessions.ended items.created items.settled";
    for (table, column) in times.split(' ').filter_map(|time| time.split_once('.')) {
        db.execute(&format!("UPDATE {table} SET {column} = {column} - 16 * 3600000000"), []).unwrap();
    }
    rig.scene.sh("touch -c -t 202001011200 ~/.harness/state/today.md");
}
