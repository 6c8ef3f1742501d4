//! Other tools' rules, brought in by `harness import`.

use support::{Agent, Scene};

fn scene() -> Scene {
    let scene = Scene::bare();
    let hookify = |name: &str, head: &str, body: &str| {
        scene.write(
            &format!(".claude/hookify.{name}.local.md"),
            format!("---\nname: {name}\n{head}\n---\n\n{body}\n"),
        );
    };
    scene.write("~/.claude/rules/tone.md", "# Be brief\n\nNo preamble.\n");
    scene.write(
        ".claude/rules/api/errors.md",
        "---\npaths:\n  - src/api/**/*.{ts,tsx}\n---\nReturn typed errors.\n",
    );
    scene.write(".cursor/rules/react.mdc", "---\ndescription: React: hooks\nglobs: *.{jsx,tsx}, ui/**\nalwaysApply: false\n---\nNo classes.\n@button.tsx\n");
    scene.write(
        ".cursor/rules/base.mdc",
        "\u{feff}---\r\ndescription: \r\nglobs: \r\nalwaysApply: true\r\n---\r\nSmall commits.\r\n",
    );
    scene.write(
        ".cursor/rules/manual.mdc",
        "---\ndescription: On request\nglobs:\nalwaysApply: false\n---\nRarely.\n",
    );
    hookify(
        "chmod",
        "enabled: true\nevent: bash\npattern: chmod\\s+777\naction: block",
        "**Too open**\n\nUse 755 instead.",
    );
    hookify("verify", "event: bash\npattern: \"--dry-run\\\\b\"", "Only a rehearsal.");
    let conditions = "event: file\nconditions:\n  - field: file_path\n    operator: regex_match\n    pattern: \\.tsx?$\n  \
        - field: new_text\n    operator: contains\n    pattern: console.log(";
    hookify("logs", conditions, "No debug output.");
    hookify("ship", "event: prompt\npattern: (deploy|go\\s+live)", "Check the list.");
    hookify("off", "enabled: false\nevent: bash\npattern: ls", "Off.");
    hookify("pipe", "event: bash\npattern: curl.*\\|\\s*sh", "Read it first.");
    hookify("stop", "event: stop\npattern: .*", "Run the tests.");
    hookify("ahead", "event: file\npattern: a(?!b)", "Odd.");
    scene
}

#[test]
fn import_previews_reports_what_is_lost_and_is_safe_to_repeat() {
    let scene = scene();
    let preview = scene.harness(&["import", "--dry-run"]).success();
    assert!(!scene.path("~/.harness/policies/rules").exists());
    insta::assert_snapshot!(preview);
    assert!(scene.harness(&["import"]).success().contains("Imported 8 files"));
    assert!(scene.harness(&["import"]).success().contains("Imported 0 files; 8 imported before"));
    scene.harness(&["rule", "check"]).success();
}

#[test]
fn imported_rules_fire_as_their_originals_meant() {
    let scene = scene();
    scene.harness(&["import"]).success();
    let agent = Agent::unannounced(&scene, "codex");
    let start = agent.start("startup");
    assert!(
        start.context().contains("- Be brief\n  No preamble.")
            && start.context().contains("- Small commits.")
    );
    assert!(agent.write("src/api/v1/a.ts", "x").context().ends_with("- Return typed errors."));
    assert!(agent.write("web/a.jsx", "x").context().contains("- React: hooks\n  No classes."));
    assert!(agent.write("a.md", "console.log(1)").is_silent());
    assert!(agent.write("lib/a.ts", "console.log(1)").context().ends_with("- No debug output."));
    assert!(agent.bash("echo chmod 777; chmod 755 a").is_silent());
    assert!(agent.bash("chmod  777 a").refusal().unwrap().contains("Instead: Use 755 instead."));
    assert!(agent.bash("tool --dry-run").context().ends_with("- Only a rehearsal."));
    assert!(agent.prompt("We go live today").context().ends_with("- Check the list."));

    scene.write("~/work/other/a", "");
    let elsewhere = serde_json::json!({ "source": "startup", "cwd": scene.path("~/work/other") });
    let start = Agent::unannounced(&scene, "claude").send("context", "SessionStart", elsewhere);
    assert!(!start.context().contains("Small commits"));
    assert!(!scene.read("~/.harness/policies/rules/tone.md").contains("project:"));
}

#[test]
fn a_host_is_not_given_what_it_loads_itself() {
    let scene = scene();
    scene.harness(&["import"]).success();
    let given = || {
        let agent = Agent::unannounced(&scene, "claude");
        let told = [agent.start("startup"), agent.write("src/api/a.ts", "x")]
            .map(|it| it.context().to_owned())
            .concat();
        ["Be brief", "typed errors", "Small commits"].map(|rule| told.contains(rule))
    };
    assert_eq!(given(), [false, false, true]);
    for folder in ["~/.claude/rules", ".claude/rules"] {
        std::fs::remove_dir_all(scene.path(folder)).unwrap();
    }
    assert_eq!(given(), [true; 3]);
}

#[test]
fn no_file_that_the_other_tool_reads_is_passed_over_or_cut_in_silence() {
    let scene = Scene::bare();
    scene.write(".claude/rules/_base.md", "<!-- generated -->\n# Be brief\n");
    scene.write(
        ".cursor/rules/long.md",
        format!("---\nalwaysApply: true\n---\n{}", "Mind this.\n".repeat(900)),
    );
    scene.write(".claude/hookify.disk.local.md", "---\nevent: bash\npattern: mkfs\n---\nMind the disk.\n");

    let report = scene.harness(&["import"]).success();

    assert!(report.contains("Imported 3 files") && report.contains("the middle of its text"), "{report}");
    assert!(scene.read("~/.harness/policies/rules/base.md").contains("description: Be brief"));
    assert!(scene.harness(&["rule", "check"]).success().contains("long.md: it is so long"));
    assert_eq!(
        scene.harness(&["explain", "--json", "mkfs.ext4 a.img"]).json()["advice"][0],
        "rule:disk: Mind the disk."
    );
}

#[test]
fn a_repeat_follows_a_rename_and_names_a_copy_whose_original_is_gone() {
    let scene = Scene::bare();
    scene.write(".claude/rules/a.md", "Use tabs\n");
    scene.write(".claude/rules/b.md", "Be brief\n");
    scene.harness(&["import"]).success();
    let copy = "~/.harness/policies/rules/b.md";
    scene.write(copy, scene.read(copy) + "Mine.\n");
    scene.sh("cd .claude/rules; rm a.md; mv b.md c.md");

    let report = scene.harness(&["import"]).success();

    support::assert_says(&report, &["gone   ~/work/app/.claude/rules/a.md", "update policies/rules/b.md"]);
    assert!(scene.read(copy).ends_with("source: \".claude/rules/c.md\"\n---\nMine.\n"));
    assert!(scene.harness(&["import"]).success().contains("Imported 0 files; 1 imported before, 0 skipped"));
}

#[test]
fn a_text_that_two_tools_hold_is_given_once() {
    let scene = Scene::bare();
    scene.write(".claude/rules/style.md", "# Style\nUse tabs\n");
    scene.write(
        ".cursor/rules/style.mdc",
        "---\ndescription: Ours\nalwaysApply: true\n---\n# Style\n\nUse tabs\n",
    );
    scene.harness(&["import"]).success();
    let times =
        |host| Agent::unannounced(&scene, host).start("startup").context().matches("Use tabs").count();
    assert_eq!(["claude", "codex"].map(times), [0, 1]);
}

#[test]
fn advice_is_left_to_hookify_where_that_runs() {
    let scene = scene();
    scene.harness(&["import"]).success();
    let advises = |agent: Agent| agent.write("lib/a.ts", "console.log(1)").context().contains("No debug");
    assert!(advises(Agent::claude(&scene)));
    scene.write("~/.claude/settings.json", r#"{"enabledPlugins": {"hookify@market": true}}"#);
    assert!(!advises(Agent::claude(&scene)) && advises(Agent::codex(&scene)));
}
