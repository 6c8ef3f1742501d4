//! Trials, from registration to keep or cut.

use super::*;

const RULE: &str = "~/.harness/policies/rules/pnpm.md";
const HAS_RULE: &str = r#"grep -rq pnpm "$HARNESS_HOME/policies/rules""#;

fn with_rule() -> Scene {
    let scene = Scene::bare();
    scene.write(RULE, "---\ndescription: pnpm only\n---\n");
    scene
}

fn add(scene: &Scene, subject: &str, check: &str, review: &str) -> support::Output {
    let options = ["--hypothesis", "It helps", "--check", check, "--review", review, "--repeats", "3"];
    scene.harness(&[&["trial", "add", subject], &options[..]].concat())
}

#[test]
fn what_helps_is_kept_once_its_date_has_come() {
    let scene = with_rule();
    add(&scene, "rule/pnpm", HAS_RULE, "30d").success();
    assert_says(&scene.harness(&["trial", "run"]).success(), &["No trial is due"]);
    let file = "~/.harness/policies/trials/rule-pnpm.md";
    let date = scene.harness(&["trial", "--json"]).json()[0]["review"].as_str().unwrap().to_owned();
    scene.write(file, scene.read(file).replace(&date, "2020-01-01").replace('\n', "\r\n"));
    assert_says(&scene.harness(&["trial"]).success(), &["due since 2020-01-01", "It helps"]);

    assert_says(&scene.harness(&["trial", "run"]).success(), &["Keep rule/pnpm: check-1 0 of 6 → 6 of 6"]);
    scene.harness(&["approve", "p1"]).success();
    assert!(scene.path(RULE).exists());
    assert_says(&scene.harness(&["trial", "run"]).success(), &["No trial is due"]);
    assert_says(
        &scene.harness(&["trial", "show", "pnpm"]).success(),
        &["keep was proposed as p1 (approved)"],
    );
}

#[test]
fn what_makes_no_difference_is_cut_only_when_the_person_agrees() {
    let scene = Scene::bare();
    let files = ["skills/pdf/SKILL.md", "skills/pdf/run.sh", "routines/backup.md"];
    let files = files.map(|file| format!("~/.harness/policies/{file}"));
    files.iter().for_each(|file| scene.write(file, "---\nrun: 'true'\n---\n"));
    for subject in ["skill/pdf", "routine/backup", "rule/hand-over-state"] {
        add(&scene, subject, "echo 5", "2020-01-01").success();
    }
    scene.harness(&["trial", "run"]).success();
    assert!(files.iter().all(|file| scene.path(file).exists()));
    for item in scene.inbox() {
        assert_says(item["title"].as_str().unwrap(), &["Cut ", "no gain beyond the noise"]);
        scene.harness(&["approve", item["id"].as_str().unwrap()]).success();
    }
    assert!(!files.iter().any(|file| scene.path(file).exists()));
    assert_says(&scene.read("~/.harness/policies/rules/hand-over-state.md"), &["retired: true"]);
}

#[test]
fn a_check_that_cannot_run_is_a_finding_and_never_a_cut() {
    let scene = with_rule();
    add(&scene, "rule/pnpm", "./eval.sh", "2020-01-01").success();
    assert_says(&scene.harness(&["trial", "run"]).failure(), &["infrastructure error"]);
    let kinds = || scene.inbox().iter().map(|item| item["kind"].clone()).collect::<Vec<_>>();
    assert_eq!(kinds(), ["finding"]);
    scene.sh("echo 'echo 1' > eval.sh; chmod +x eval.sh");
    scene.harness(&["trial", "run"]).success();
    assert_eq!(kinds(), ["proposal"]);
    scene.harness(&["trial", "remove", "pnpm"]).success();
    assert!(kinds().is_empty() && scene.path(RULE).exists());
}

#[test]
fn a_trial_written_by_hand_may_have_a_judge_and_its_faults_are_named() {
    let scene = with_rule();
    let trial = "---\nsubject: rule/pnpm\nreview: 2020-01-01\nchecks:\n  - name: tone\n    run: echo $HARNESS_TRIAL\n    \
        signals: [Is kind]\n    judge: {command: sh judge.sh}\n---\nIt is kinder.\n";
    scene.write("~/judge.sh", r#"grep -qx with && echo '[{"met": true}]' || echo '[{"met": false}]'"#);
    scene.write("~/.harness/policies/trials/tone.md", trial);
    assert_says(&scene.harness(&["trial", "run"]).success(), &["Keep rule/pnpm: tone 0 ± 0 → 1 ± 0"]);
    scene.write("~/.harness/policies/trials/tone.md", trial.replace("2020-01-01", "soon"));
    assert_says(&scene.harness(&["trial"]).stderr, &["tone.md, line 3"]);
    assert_says(&add(&scene, "rule/yarn", "true", "1d").failure(), &["there is no rule `yarn`"]);
}

#[test]
fn the_installed_guard_lacks_the_rule_on_one_side_and_only_while_the_trial_runs() {
    let scene = Scene::bare();
    scene.write(
        RULE,
        "---\ndescription: pnpm only\nwhen: {command: [npm install]}\nenforce: block\ninstead: Use pnpm\n---\n",
    );
    let call =
        json!({ "tool_name": "Bash", "tool_input": { "command": "npm install" }, "tool_use_id": "one" });
    scene.write("~/call", support::Agent::claude(&scene).payload("PreToolUse", call).to_string());
    let guard =
        format!("{} --home ~/.harness < ~/call | grep -q deny", support::binary("harness-guard").display());
    add(&scene, "rule/pnpm", &format!("echo $HARNESS_VARIANT > ~/last; {guard}"), "2020-01-01").success();
    assert_says(&scene.harness(&["trial", "run"]).success(), &["Keep rule/pnpm: check-1 0 of 6 → 6 of 6"]);

    // What a killed trial would leave.
    scene.sh("mkdir ~/.harness/data/leashes/$(cat ~/last); printf ~/none > ~/.harness/data/leashes/$(cat ~/last)/root");
    scene.sh(&format!("export HARNESS_VARIANT=$(cat ~/last); {guard}"));
}

#[test]
fn a_trial_that_cannot_tell_is_extended_and_never_cut() {
    let scene = with_rule();
    add(&scene, "rule/pnpm", &format!("{HAS_RULE} || [ $HARNESS_REPEAT = 1 ]"), "2020-01-01").success();
    let file = "~/.harness/policies/trials/rule-pnpm.md";
    scene.write(file, scene.read(file).replace("repeats:", "max_repeats: 4\nrepeats:"));
    let shown = scene.harness(&["trial", "run"]).success();
    assert_says(
        &shown,
        &["Extend the trial of rule/pnpm: too close to call: check-1 1 of 4 → 4 of 4", "unsure"],
    );
    scene.harness(&["approve", "p1"]).success();
    assert!(scene.path(RULE).exists());
    assert_says(&scene.harness(&["trial"]).success(), &["review on"]);
}

#[test]
fn a_hosts_own_skill_is_cut_into_the_trash() {
    let scene = Scene::bare();
    let files = ["~/.claude/skills/pdf/SKILL.md", ".agents/skills/pdf/SKILL.md"];
    files.iter().for_each(|file| scene.write(file, "---\ndescription: Reads PDFs\n---\n"));
    assert_says(&add(&scene, "skill/df", "echo 5", "2020-01-01").failure(), &["there is no skill `df`"]);
    add(&scene, "skill/pdf", "echo 5", "2020-01-01").success();
    scene.harness(&["trial", "run"]).success();
    assert_says(&scene.harness(&["inbox", "p1"]).success(), &["Cut skill/pdf", ".claude/skills/pdf"]);
    let done = scene.harness(&["approve", "p1"]).success();
    assert!(!files.iter().any(|file| scene.path(file).exists()));
    let id = done.split_once("harness undo ").unwrap().1.split_whitespace().next().unwrap();
    scene.harness(&["undo", id]).success();
    assert!(files.iter().all(|file| scene.path(file).exists()));
}

#[test]
fn housekeeping_only_reminds() {
    let scene = with_rule();
    add(&scene, "rule/pnpm", "touch ran", "2020-01-01").success();
    scene.harness(&["housekeeping"]).success();
    assert_says(&scene.harness(&["inbox"]).success(), &["The trial of rule/pnpm is due"]);
    assert!(!scene.path("ran").exists());
    scene.harness(&["trial", "run"]).success();
    assert!(!scene.harness(&["inbox"]).success().contains("is due"));
}

#[test]
fn the_scheduler_measures_a_trial_once_and_leaves_a_broken_one_for_a_day() {
    let scene = with_rule();
    add(&scene, "rule/pnpm", &format!("echo >> ran; {HAS_RULE}"), "2020-01-01").success();
    add(&scene, "rule/hand-over-state", "echo >> broke; exit 125", "2020-01-01").success();
    for _ in 0..2 {
        scene.harness(&["routine", "tick"]).success();
    }
    assert_eq!((scene.read("ran").len(), scene.read("broke").len()), (2 * 6, 1));
    assert_says(&scene.harness(&["inbox"]).success(), &["Keep rule/pnpm", "could not be measured"]);
}
