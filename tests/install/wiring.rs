//! What `install` and `uninstall` do to a user's files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use support::{Output, Scene, binary};

use super::{CLAUDE, CODEX, edit, installed, settings};

#[test]
fn every_shape_of_file_comes_back_byte_for_byte() {
    let shapes = [
        "",
        " \n",
        "{}",
        "{ }\n",
        "\u{feff}{\r\n\t\"description\": \"é\"\r\n}",
        r#"{"description":"one line"}"#,
        "{\n    \"hooks\": {\n    }\n}\n\n",
        r#"{"hooks": {"Stop": [ ], "PreCompact": []}}"#,
        r#"{ "hooks": { "Stop": [ {"hooks": [{"type": "command", "command": "say done"}]} ] } }"#,
    ];
    for shape in shapes {
        let scene = Scene::bare();
        let both = || [CLAUDE, CODEX].map(|file| scene.read(file));
        scene.write(CLAUDE, shape);
        scene.write(CODEX, shape);
        scene.harness(&["install"]).success();
        let wired = both();
        assert!(settings(&scene, CLAUDE)["hooks"]["PreToolUse"][0].is_object(), "{shape:?}");
        assert_eq!(wired[0].contains("\r\n\t\t\"Stop\""), shape.contains('\r'));
        assert!(wired[1].starts_with('{'), "Codex cannot read past a byte order mark");
        scene.harness(&["install"]).success();
        assert_eq!(both(), wired);
        scene.harness(&["uninstall"]).success();
        assert_eq!(both(), [shape, shape]);
    }
}

#[test]
fn what_was_missing_goes_again() {
    let scene = installed("codex");
    scene.harness(&["uninstall"]).success();
    assert!(!scene.path("~/.codex").exists() && !scene.path("~/.claude").exists());
}

#[test]
fn later_edits_stay_and_lost_trust_is_named() {
    let scene = installed("codex");
    let own = json!({ "hooks": [{ "type": "command", "command": "say done" }] });
    edit(&scene, CODEX, |file| file["hooks"]["Stop"].as_array_mut().unwrap().push(own.clone()));
    insta::assert_snapshot!(scene.harness(&["uninstall"]).success(), @r"
    Claude Code: hooks not in ~/.claude/settings.json
    Claude Code: MCP server not in ~/.claude.json
    Claude Code: skills not in ~/.claude/skills/harness-skills
    Codex: hooks removed from ~/.codex/hooks.json
      Your own Stop hooks moved up, and Codex trusts a hook by its position.
      They will not run until you trust them again: type /hooks in Codex.
    Codex: MCP server removed from ~/.codex/config.toml
    Codex: skills removed from ~/.codex/skills/harness-skills
    Your config and stored data stay in ~/.harness.
    ");
    assert_eq!(settings(&scene, CODEX), json!({ "hooks": { "Stop": [own] } }));
}

#[test]
fn links_modes_and_odd_folders_are_kept() {
    let scene = Scene::bare();
    let (real, folder) = (scene.path("~/dots/claude.json"), scene.path("~/my claude"));
    scene.write("~/dots/claude.json", "{}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(&folder).unwrap();
    symlink(&real, folder.join("settings.json")).unwrap();
    let harness = |args: &[&str]| {
        let mut command = scene.command(binary("harness"));
        command.env("CLAUDE_CONFIG_DIR", &folder).env("CODEX_HOME", &folder);
        Output::of(command.env("HARNESS_HOME", scene.path("~/it's home")).args(args), "")
    };
    harness(&["install"]).success();
    assert!(folder.join("settings.json").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let report = harness(&["doctor"]).stdout;
    assert_eq!(report.matches("hooks answered a probe").count(), 2, "{report}");
}

#[test]
fn a_broken_file_is_refused_and_the_other_host_is_still_wired() {
    for (broken, cause) in
        [("{\n\"a\": 1,\n}", "line 3: trailing comma"), ("{\n\"hooks\": []}", "line 2: `hooks`")]
    {
        let scene = Scene::bare();
        scene.write(CLAUDE, broken);
        scene.write(CODEX, "");
        assert!(scene.harness(&["install"]).failure().contains(&format!("settings.json, {cause}")));
        assert_eq!(scene.read(CLAUDE), broken);
        assert!(scene.read(CODEX).contains("harness-guard"));
    }
}

#[test]
fn an_old_claude_code_gets_only_what_it_can_read() {
    let scene = Scene::bare();
    scene.write("~/versions/2.1.80", "");
    symlink("versions/2.1.80", scene.path("~/claude")).unwrap();
    let mut command = scene.command(binary("harness"));
    Output::of(command.env("PATH", &scene.home).args(["install", "--host", "claude"]), "").success();
    let wired = scene.read(CLAUDE);
    assert!(
        wired.contains("--host claude") && !wired.contains("\"args\"") && !wired.contains("PostToolBatch")
    );
}

#[test]
fn portable_wiring_goes_through_a_home_that_is_a_link() {
    let scene = Scene::bare();
    let link = scene.home.with_file_name("link");
    symlink(&scene.home, &link).unwrap();
    scene.copy_programs_to("~/bin");
    let harness = |args: &[&str]| {
        Output::of(scene.command(scene.path("~/bin/harness")).env("HOME", &link).args(args), "").success()
    };
    harness(&["install", "--host", "claude", "--portable"]);
    assert!(!harness(&["install"]).contains("added"));
    assert!(!scene.read(CLAUDE).contains(link.parent().unwrap().to_str().unwrap()));
    assert!(harness(&["doctor"]).contains("All is well."));
}

#[test]
fn wiring_outlasts_an_upgrade_by_homebrew() {
    let scene = Scene::bare();
    scene.copy_programs_to("~/brew/Cellar/harness/1/bin");
    let link = "mkdir -p bin opt; ln -sfn ../$keg opt/harness; ln -sf ../$keg/bin/harness bin/harness";
    let harness =
        |args: &[&str]| Output::of(scene.command(scene.path("~/brew/bin/harness")).args(args), "").success();
    scene.sh(&format!("cd ~/brew; keg=Cellar/harness/1; {link}"));
    harness(&["install", "--host", "claude"]);
    assert!(scene.read(CLAUDE).contains("/brew/opt/harness/bin/harness-guard"));

    scene.sh(&format!("cd ~/brew; keg=Cellar/harness/2; mv Cellar/harness/1 $keg; {link}"));
    assert!(harness(&["doctor"]).contains("All is well."));
}

#[test]
fn a_plugin_is_written_over_an_earlier_one_and_nothing_else() {
    let scene = Scene::bare();
    scene.write("bin/harness-guard", "");
    scene.write("README.md", "Mine.");
    assert!(scene.harness(&["plugin", "."]).failure().contains("holds other things"));
    assert_eq!(scene.read("README.md"), "Mine.");
    for _ in 0..2 {
        scene.harness(&["plugin", "new"]).success();
    }
}

#[test]
fn a_hook_of_the_users_that_starts_like_ours_stays() {
    let scene = Scene::bare();
    let lines = [
        "harness-record x && say done",
        "harness-stop --host claude;say",
        "/bin/harness-guard --home h >log",
    ];
    let hooks = lines.map(|line| serde_json::json!({ "type": "command", "command": line }));
    let own = serde_json::json!({ "hooks": { "PostToolUse": [{ "hooks": hooks }] } }).to_string();
    scene.write(CLAUDE, &own);
    scene.harness(&["install"]).success();
    scene.harness(&["uninstall"]).success();
    assert_eq!(scene.read(CLAUDE), own);
}
