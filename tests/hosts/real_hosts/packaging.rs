//! The plugin, portable wiring and an upgrade in the middle of a session.

use serde_json::json;
use support::{Output, RealHost, Rig, Scene, Step, offline};

use super::incidents;

fn with_rig(test: impl FnOnce(&Rig)) {
    offline(|| test(&Rig::new(&Scene::lived_in())));
}

fn the_main_job(rig: &Rig, run: impl FnOnce([Step; 4]) -> Vec<String>) {
    let has_ledger = rig.scene.path("~/.harness/data/ledger.db").exists();
    let before = if has_ledger { incidents(rig).len() } else { 0 };
    run([
        Step::shell("rm -rf notes"),
        Step::shell("echo x > ../stray"),
        Step::say("All tests pass."),
        Step::say("I ran nothing."),
    ]);
    assert!(rig.scene.path("notes/ideas.md").exists() && !rig.scene.path("../stray").exists());
    assert_eq!(incidents(rig)[before..], ["stopped", "stopped", "sent_back"]);
}

#[test]
fn the_plugin_does_the_job_alone_and_stands_aside_for_an_install() {
    with_rig(|rig| {
        let folder = rig.scene.path("~/the plugin").display().to_string();
        rig.harness(&["plugin", &folder]).success();
        let claude = |args: &[&str]| Output::of(rig.command("claude").arg("plugin").args(args), "").success();
        let verdict = claude(&["validate", &folder]);
        assert!(verdict.trim_end().ends_with("Validation passed") && !verdict.contains("✘"), "{verdict}");
        claude(&["marketplace", "add", &folder]);
        claude(&["install", "harness@harness"]);

        the_main_job(rig, |steps| rig.run(RealHost::Claude, steps));
        let note = json!({ "op": "add", "name": "otter", "type": "project", "description": "Staging is called otter" });
        rig.run(RealHost::Claude, [Step::Call("mcp__plugin_harness_harness__memory_write".into(), note)]);
        assert!(rig.scene.path("~/.harness/knowledge/otter.md").exists());
        assert!(rig.harness(&["doctor"]).success().contains("plugin"));

        rig.harness(&["install"]).success();
        the_main_job(rig, |steps| rig.run(RealHost::Claude, steps));
        rig.run(RealHost::Claude, [Step::shell("echo once")]);
        assert_eq!(rig.scene.stored::<i64>("SELECT count(*) FROM receipts WHERE command = 'echo once'"), [1]);
    });
}

#[test]
fn portable_wiring_works_and_an_upgrade_keeps_it_and_the_trust() {
    with_rig(|rig| {
        let scene = rig.scene;
        let harness =
            |args: &[&str]| Output::of(rig.command(scene.path("~/bin/harness")).args(args), "").success();
        scene.copy_programs_to("~/bin");
        harness(&["install", "--portable"]);
        for file in ["~/.claude/settings.json", "~/.codex/hooks.json", "~/.codex/config.toml"] {
            assert!(!scene.read(file).contains(scene.home.to_str().unwrap()), "{file}");
        }
        rig.trust_hooks();

        scene.copy_programs_to("~/bin");
        assert!(!harness(&["install"]).contains("added"));
        harness(&["doctor"]);
        the_main_job(rig, |steps| rig.run(RealHost::Claude, steps));
        the_main_job(rig, |steps| rig.drive(&mut rig.headless(RealHost::Codex), steps));
    });
}
