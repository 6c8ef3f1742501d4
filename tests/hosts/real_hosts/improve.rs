//! `harness improve run`, with a real host as proposer and as coder, and `harness trial` with one in a check.

use support::{RealHost, Rig, Scene, Step, assert_says, offline};

const IDEAS: &str =
    r#"Here they are: [{"title": "Raise it", "task": "Write 12 in score.", "targets": ["score"]}]"#;
const PROPOSE: &str = "Propose changes to this repository";
const VERDICT: &str = "Review a change before the user sees it";
const RUN: [&str; 4] = ["improve", "run", "--config", "improve.toml"];

#[test]
fn claude_proposes_and_codes() {
    offline(|| proposes_and_codes("claude", "claude-sonnet-4-5"));
}

#[test]
fn codex_proposes_and_codes() {
    offline(|| proposes_and_codes("codex", "gpt-5.5"));
}

/// Puts `subject` on trial with a plain run of `host` as its check, which answers with its score. Gives what was
/// printed, and in how many of the sessions with it and without it the model was told of each of `marks`.
fn trial(
    rig: &Rig,
    subject: &str,
    host: &str,
    scores: [&str; 2],
    marks: [&str; 2],
) -> (String, [[usize; 2]; 2]) {
    let check = format!(r#"{host} "Work $HARNESS_TRIAL it.""#);
    let terms = ["--hypothesis", "It helps", "--review", "0d", "--repeats", "3", "--check", &check];
    rig.harness(&[&["trial", "add", subject], &terms[..]].concat()).success();
    let sides = ["Work with it.", "Work without it."];
    sides.iter().zip(scores).for_each(|(side, score)| rig.model.on(side, vec![Step::say(score); 3]));
    let shown = rig.harness(&["trial", "run"]);
    rig.harness(&["trial", "remove", &subject.replace('/', "-")]).success();
    let told = |mark| sides.map(|side| rig.model.heard(side).iter().filter(|it| it.contains(mark)).count());
    (shown.stdout + &shown.stderr, marks.map(told))
}

fn skill(rig: &Rig, folder: &str, name: &str) {
    rig.scene.write(
        &format!("{folder}/{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Helps\n---\nHow."),
    );
}

/// The subject on one side only, and the other thing on both.
const APART: [[usize; 2]; 2] = [[3, 0], [3, 3]];
const RULES: [&str; 2] = ["RULE-brief", "RULE-other"];

fn rules(rig: &Rig) {
    for name in ["brief", "other"] {
        rig.scene.write(
            &format!("~/.harness/policies/rules/{name}.md"),
            format!("---\ndescription: RULE-{name}\n---\n"),
        );
    }
}

#[test]
fn a_rule_on_trial_reaches_a_plain_claude_on_one_side_only() {
    super::wired(|rig| {
        rules(rig);
        let (shown, told) = trial(rig, "rule/brief", "claude -p", ["9", "2"], RULES);
        assert_eq!(told, APART);
        assert_says(&shown, &["Keep rule/brief"]);
        assert!(rig.run(RealHost::Claude, [])[0].contains(RULES[0]));
    });
}

#[test]
fn a_rule_on_trial_reaches_a_plain_codex_on_one_side_only_and_is_not_cut_if_on_neither() {
    super::wired(|rig| {
        rules(rig);
        let (shown, told) = trial(rig, "rule/brief", "codex exec", ["2", "2"], RULES);
        assert_eq!(told, [[0, 0], [0, 0]]);
        assert_says(&shown, &["could not be measured", "no hook of harness ran in Codex"]);
        rig.trust_hooks();
        let (shown, told) = trial(rig, "rule/brief", "codex exec", ["2", "2"], RULES);
        assert_eq!(told, APART);
        assert_says(&shown, &["Cut rule/brief"]);
    });
}

#[test]
fn claude_loads_the_stores_skills_and_lacks_any_skill_on_trial() {
    super::wired(|rig| skills(rig, RealHost::Claude, "claude -p", "~/.claude/skills"));
}

#[test]
fn codex_loads_the_stores_skills_and_lacks_any_skill_on_trial() {
    super::wired(|rig| skills(rig, RealHost::Codex, "codex exec", "~/.agents/skills"));
}

fn skills(rig: &Rig, host: RealHost, command: &str, own: &str) {
    let [stored, kept, hosts] = ["stored-skill", "kept-skill", "hosts-skill"];
    skill(rig, "~/.harness/policies/skills", stored);
    skill(rig, "~/.harness/policies/skills", kept);
    skill(rig, own, hosts);
    for name in [stored, hosts] {
        let (shown, told) = trial(rig, &format!("skill/{name}"), command, ["2", "2"], [name, kept]);
        assert_eq!(told, APART, "{name}");
        assert_says(&shown, &["Cut skill/"]);
    }
    rig.harness(&["uninstall"]).success();
    let heard = rig.run(host, []).remove(0);
    assert!(heard.contains(hosts) && !heard.contains(kept), "{heard}");
}

#[test]
fn a_check_may_wire_a_host_to_its_side_by_itself() {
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
        assert_eq!(sides.map(with_rule), [[true; 6], [false; 6]]);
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
    rig.model.on(VERDICT, [Step::say(r#"{"keep": true, "why": "It is sound."}"#)]);
    rig.model.on("Make this change now", [Step::Write("score.new".into(), "11\n".into())]);
    rig.model.on("Review your work", [Step::shell("echo 12 > score")]);

    let shown = rig.harness(&RUN).success();
    assert!(shown.contains("proposed as p1: score 10 ± 0 → 12 ± 0"), "{shown}");
    assert!(rig.model.heard("Review your work")[0].contains("+11"));
    assert_says(&rig.model.heard(VERDICT)[0], &["Write 12 in score.", "+12"]);
    assert_says(&scene.harness(&["inbox", "p1"]).success(), &["The proposer's review: It is sound."]);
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
