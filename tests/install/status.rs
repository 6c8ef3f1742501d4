//! `harness` with no command, and its help.

use support::{Agent, Scene, assert_says};

#[test]
fn the_next_step_follows_the_state() {
    let scene = Scene::bare();
    let says = |words: &str| {
        let status = scene.harness(&[]).success();
        assert!(status.contains(words), "{status}");
    };
    says("Start your agent once");
    assert!(!scene.path("~/.harness").exists());
    scene.write("~/.claude/settings.json", "{}");
    says("`harness replay`");
    scene.harness(&["install"]).success();
    says("guarded, no call seen yet");
    Agent::claude(&scene).bash("rm -rf ~");
    says("`harness watch` shows who is blocked");
    scene.harness(&["install", "--host", "codex"]).success();
    says("Start `codex` and trust");
}

#[test]
fn help_shows_only_the_daily_commands_and_bash_takes_the_completions() {
    let scene = Scene::bare();
    let help = scene.harness(&["--help"]).success();
    let commands =
        |help: &str| help.lines().filter(|line| line.starts_with("  ") && !line.contains("  -")).count();
    assert!(help.contains("  watch") && help.contains("`harness help`") && commands(&help) == 8, "{help}");
    assert_says(&scene.harness(&["help"]).success(), &["  watch", "  housekeeping"]);
    scene.write("completions", scene.harness(&["completions", "bash"]).success());
    assert!(scene.sh("bash -c '. ./completions; complete -p harness'").contains("_harness"));
}

#[test]
fn it_does_not_say_guarded_where_the_project_switches_hooks_off() {
    let by_plugin = Scene::bare();
    by_plugin.write(super::CLAUDE, r#"{"enabledPlugins":{"harness@harness":true}}"#);
    for scene in [super::installed("claude"), by_plugin] {
        assert_says(&scene.harness(&[]).success(), &["guarded"]);
        scene.write(".claude/settings.json", r#"{"disableAllHooks":true}"#);
        let status = scene.harness(&[]).success();
        assert_says(&status, &["switches hooks off", "`harness doctor`"]);
        assert!(!status.contains("guarded"), "{status}");
    }
}

#[test]
fn a_home_that_cannot_be_written_is_named() {
    let scene = Scene::bare();
    // Permissions would not hold root back.
    scene.write("~/.harness/data", "a file, where the folder should be");
    assert_says(&scene.harness(&[]).success(), &["nothing is recorded", "Run `harness doctor`"]);
}
