//! `harness improve run`, with a real host as proposer and as coder, and `harness trial` with one in a check.

use support::{Rig, Scene, Step, offline};

const IDEAS: &str =
    r#"Here they are: [{"title": "Raise it", "task": "Write 12 in score.", "targets": ["score"]}]"#;
const PROPOSE: &str = "Propose changes to this repository";
const RUN: [&str; 4] = ["improve", "run", "--config", "improve.toml"];

#[test]
fn claude_proposes_and_codes() {
    offline(|| proposes_and_codes("claude", "claude-sonnet-4-5"));
}

#[test]
fn codex_proposes_and_codes() {
    offline(|| proposes_and_codes("codex", "gpt-5.5"));
}

#[test]
fn a_rule_on_trial_reaches_the_model_on_one_side_only() {
    super::wired(|rig| {
        rig.scene.write("~/.harness/policies/rules/brief.md", "---\ndescription: RULE-brief\n---\n");
        let check = r#"export CLAUDE_CONFIG_DIR="$HARNESS_HOME/claude"
            mkdir -p "$CLAUDE_CONFIG_DIR" && harness install --host claude && claude -p "Work $HARNESS_TRIAL it.""#;
        let terms = ["--hypothesis", "It helps", "--review", "0d", "--repeats", "3", "--check", check];
        rig.harness(&[&["trial", "add", "rule/brief"], &terms[..]].concat()).success();
        let sides = ["Work with it.", "Work without it."];
        sides.iter().for_each(|side| rig.model.on(side, []));
        rig.harness(&["trial", "run"]).success();
        let with_rule =
            |side| rig.model.heard(side).iter().map(|it| it.contains("RULE-brief")).collect::<Vec<_>>();
        assert_eq!(sides.map(with_rule), [[true; 3], [false; 3]]);
    });
}

fn proposes_and_codes(host: &str, model: &str) {
    let scene = Scene::bare();
    let rig = Rig::new(&scene);
    let worker = format!("{{ host = '{host}', model = '{model}' }}");
    let config =
        format!("proposer = {worker}\ncoder = {worker}\n[[check]]\nname = 'score'\nrun = 'cat score'");
    scene.write("improve.toml", config);
    scene.sh(
        "echo 10 > score; git init -q; git add .; git -c user.name=t -c user.email=t@localhost commit -qm A",
    );
    rig.model.on(PROPOSE, [Step::say(IDEAS), Step::say("[]")]);
    rig.model.on("Make this change now", [Step::Write("score.new".into(), "11\n".into())]);
    rig.model.on("Review your work", [Step::shell("echo 12 > score")]);

    let shown = rig.harness(&RUN).success();
    assert!(shown.contains("proposed as p1: score 10 ± 0 → 12 ± 0"), "{shown}");
    assert!(rig.model.heard("Review your work")[0].contains("+11"));
    scene.harness(&["approve", "p1"]).success();
    assert_eq!(scene.read("score"), "12\n");

    let conversation = || scene.sh(r#"grep -o '"session":"[^"]*"' ~/.harness/data/improve/*/state"#);
    let first = conversation();
    rig.harness(&RUN).success();
    assert_eq!(conversation(), first, "the proposer's conversation carries on");
    assert!(rig.model.heard(PROPOSE)[1].contains("Raise it (Write 12 in score.): adopted"));

    scene.sh("rm -rf ~/.claude/projects ~/.codex/sessions");
    rig.model.on(PROPOSE, [Step::say("[]")]);
    rig.harness(&RUN).success();
    assert_ne!(conversation(), first, "a conversation that the host has lost starts anew");
}
