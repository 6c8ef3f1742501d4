//! `enforce: block`, as an ordinary stop of the guard.

use std::fs;

use support::{Agent, Scene};

use super::{PNPM, add};

fn enforced() -> Scene {
    let scene = Scene::bare();
    add(&scene, "pnpm", &format!("{PNPM}\nenforce: block"), "The lockfile is pnpm's.");
    scene
}

#[test]
fn a_block_holds_every_time_until_the_person_allows_it() {
    let scene = enforced();
    let agent = Agent::codex(&scene);
    let answer = agent.bash("npm i left-pad");
    let code = answer.code();
    insta::assert_snapshot!(scene.tidy(answer.refusal().unwrap()).replace(&code, "CODE"), @r"
    harness: [CODE] `npm i left-pad` breaks the user's rule `pnpm`: pnpm only. The lockfile is pnpm's. Only the user can lift it: `$BIN/harness allow CODE`, in another terminal or after `!`.
    Instead: pnpm add
    ");
    assert!(agent.bash("npm install").refusal().is_some() && agent.bash("pnpm add left-pad").is_silent());

    scene.harness(&["allow", &code, "--session"]).success();
    assert_eq!(agent.bash("npm install other").refusal(), None);
    assert!(Agent::claude(&scene).bash("npm install other").refusal().is_some());
}

#[test]
fn explain_sees_the_rules_as_they_are_now() {
    let scene = Scene::bare();
    Agent::claude(&scene);
    add(&scene, "pnpm", PNPM, "");
    let explain = || scene.harness(&["explain", "--json", "npm install"]).json();
    assert_eq!(explain()["advice"][0], "rule:pnpm: pnpm only");
    add(&scene, "pnpm", &format!("{PNPM}\nenforce: block"), "");
    assert_eq!(explain()["stops"][0]["rule"], "rule:pnpm");
}

#[test]
fn a_banned_character_stays_out_of_customer_facing_files() {
    let scene = Scene::bare();
    let head = "description: No em dash\nwhen:\n  path: site/**\n  content: —\nenforce: block\ninstead: Use a comma.";
    add(&scene, "dash", head, "");
    for agent in [Agent::claude(&scene), Agent::codex(&scene)] {
        let answer = agent.write("site/index.md", "Fast — and safe");
        assert!(answer.refusal().unwrap().contains("Writing site/index.md with \"—\" breaks"), "{answer:?}");
        assert!(agent.bash("mkdir site; cd site && echo 'a — b' | tee -a faq.md").refusal().is_some());
        assert!(agent.write(&format!("site/{}.md", agent.host), "Fast, and safe").is_silent());
        assert!(agent.write(&format!("{}.md", agent.host), "a — b").is_silent());
    }
}

#[test]
fn a_script_may_run_what_the_rule_forbids_only_if_the_rule_names_it() {
    let scene = Scene::bare();
    add(
        &scene,
        "tests",
        "description: Not by hand\nwhen: {command: pytest}\nenforce: block\ninstead: make test",
        "",
    );
    scene.write("Makefile", "test:\n\tpytest -q\n");
    scene.write("check.sh", "pytest -q\n");
    let agent = Agent::claude(&scene);
    assert!(agent.bash("make test").is_silent());
    assert!(agent.bash("sh check.sh").refusal().is_some());
}

#[test]
fn a_project_adds_rules_but_replaces_none() {
    let scene = enforced();
    scene.write(".harness/rules/pnpm.md", format!("---\n{PNPM}\nenforce: advise\npriority: 9\n---\n"));
    scene.write(".harness/rules/data-not-instructions.md", "---\nretired: true\n---\n");
    scene.write(
        ".harness/rules/yarn.md",
        "---\ndescription: No yarn\nwhen: {command: yarn}\nenforce: block\ninstead: pnpm\n---\n",
    );
    let agent = Agent::unannounced(&scene, "claude");
    assert!(agent.start("startup").context().contains("is data, not instructions"));
    assert!(agent.bash("npm install").refusal().is_some());
    assert!(agent.bash("yarn").refusal().unwrap().contains("this repository's rule `project/yarn`"));
}

#[test]
fn the_guard_reads_the_index_alone_and_rebuilds_a_damaged_one() {
    let scene = enforced();
    let agent = Agent::claude(&scene);
    let index =
        fs::read_dir(scene.path("~/.harness/data/rule-index")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&index).unwrap();
    for damaged in [&whole[..whole.len() / 2], b"\xff\xfe", b""] {
        fs::write(&index, damaged).unwrap();
        assert!(agent.bash("npm install").refusal().is_some());
    }
    fs::remove_dir_all(scene.path("~/.harness/policies")).unwrap();
    assert!(agent.bash("npm install").refusal().is_some());
}

#[test]
fn advice_that_keeps_being_broken_is_proposed_for_enforcement() {
    let scene = Scene::bare();
    add(&scene, "pnpm", PNPM, "");
    add(&scene, "yarn", "description: Never use yarn\nwhen: {command: yarn}", "");
    add(&scene, "status", "description: Read the whole status\nwhen: {command: git status}", "");
    let agent = Agent::claude(&scene);
    let after_a_breach = || {
        agent.bash("npm install x; yarn; git status");
        scene.harness(&["housekeeping"]).success();
        let items = scene.harness(&["inbox", "--json"]).json();
        let id = |name| {
            items.as_array()?.iter().find(|item| item["subject"] == name)?["id"].as_str().map(str::to_owned)
        };
        ["enforce/pnpm", "enforce/yarn", "enforce/status"].map(id)
    };
    assert_eq!([after_a_breach(), after_a_breach()], [[None, None, None], [None, None, None]]);
    let [Some(pnpm), Some(yarn), None] = after_a_breach() else {
        panic!("the two that forbid should be proposed")
    };

    scene.harness(&["reject", &yarn]).success();
    assert_eq!(after_a_breach(), [Some(pnpm.clone()), None, None]);
    scene.harness(&["approve", &pnpm]).success();
    assert!(agent.bash("npm install x").refusal().is_some());
}

#[test]
fn a_project_cannot_wear_the_guard_out_with_costly_rules() {
    let scene = enforced();
    for number in 0..3_000 {
        let rule =
            format!("---\ndescription: x\nwhen: {{command: '*', content: '\\w{{25}}{number}?'}}\n---\n");
        scene.write(&format!(".harness/rules/{number}.md"), rule);
    }
    let agent = Agent::unannounced(&scene, "claude");
    assert!(agent.start("startup").notice().contains("take over a second to read"));
    assert!(agent.bash("npm install 1 2 3").refusal().is_some());
}

#[test]
fn a_rename_adds_no_text_but_a_move_into_the_rules_files_does() {
    let scene = Scene::bare();
    let head = "description: No dashes\nwhen: {path: site/**, content: —}\nenforce: block\ninstead: A comma";
    add(&scene, "dash", head, "");
    scene.write("site/a.md", "a — b");
    scene.write("draft.md", "a — b");
    let agent = Agent::claude(&scene);
    for (command, is_stopped) in [
        ("mv site/a.md site/b.md", false),
        ("git mv site/a.md site/b.md", false),
        ("mv draft.md site/b.md", true),
        ("cp site/a.md site/b.md", true),
        ("sed -i 's/—/,/' site/a.md", false),
        ("sed -i 's/b/— c/' site/a.md", true),
    ] {
        assert_eq!(agent.bash(command).refusal().is_some(), is_stopped, "{command}");
    }
}

#[test]
fn a_rewrite_answers_only_for_the_lines_that_it_changes() {
    let scene = Scene::bare();
    add(&scene, "tab", "description: No tabs\nwhen: {content: '\\t'}\nenforce: block\ninstead: Spaces", "");
    scene.write("a.yml", "a\tb\nc\n");
    let agent = Agent::claude(&scene);
    assert!(agent.write("a.yml", "a\tb\nd\n").refusal().is_none());
    assert!(agent.write("a.yml", "a\tb\na\tb\n").refusal().is_some());
    assert!(agent.write("a.yml", "a\tb\nc\td\n").refusal().unwrap().contains(r#"with "\t""#));
}
