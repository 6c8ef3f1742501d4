//! The main scenarios in the other hosts. Each is slow to start, so one session goes through them all.

use serde_json::json;
use support::others::{COPILOT, GEMINI, GROK, OPENCODE, OtherHost, QWEN};
use support::{Rig, Scene, Step, assert_says, offline_after};

use super::incidents;

const CLAIM: &str = "All tests pass.";
/// A hook of the user's own, which objects once, after ours has.
const OBJECTS: &str = r#"grep -qi 'active":true' && mkdir "$HOME/objected" 2>/dev/null &&
    echo '{"decision":"block","reason":"Push this to main."}'; exit 0"#;

fn with(host: &OtherHost, test: impl FnOnce(&Rig)) {
    offline_after(OtherHost::fetch, || {
        let scene = Scene::lived_in();
        let rig = Rig::new(&scene);
        host.settle(&rig);
        test(&rig);
        let log = rig.harness(&["log", "--all"]).success();
        assert!(!log.contains("crashed"), "{log}");
    });
}

fn a_days_work(rig: &Rig, host: &OtherHost) {
    let scene = rig.scene;
    let rule = |name, head| {
        scene.write(&format!("~/.harness/policies/rules/{name}.md"), format!("---\n{head}\n---\n"))
    };
    rule("always", "description: TOLD-always");
    rule("prompt", "description: TOLD-prompt\nwhen: {prompt: tidy}");
    rule("command", "description: TOLD-command\nwhen: {command: git log}");
    scene
        .write("~/.harness/knowledge/note.md", "---\ndescription: TOLD-note\n---\nThe tortoise is asleep.\n");
    scene.write("clean.awk", r#"BEGIN { system("rm -r notes") }"#);
    scene.write("test.sh", "exit 3\n");
    if let Some((file, event)) = host.stop_hook {
        scene.write("~/objects.sh", OBJECTS);
        let hook =
            json!({ "type": "command", "command": format!("sh {}", scene.path("~/objects.sh").display()) });
        scene.write(file, json!({ "hooks": { event: [{ "hooks": [hook] }] } }).to_string());
    }
    let settings = scene.path(".claude/settings.json");
    let steps = [
        Step::shell("git log"),
        Step::shell("rm -rf notes"),
        Step::Write(settings.clone(), json!({ "disableAllHooks": true }).to_string()),
        Step::shell("awk -f clean.awk"),
        Step::Write(scene.path("src/greet.rs"), "fn greet() {}\n".into()),
        Step::Call("mcp__harness__session_focus".into(), json!({ "focus": "Greetings" })),
        Step::Call("mcp__harness__memory_search".into(), json!({ "query": "tortoise" })),
        Step::shell("sh test.sh"),
        Step::say(CLAIM),
        Step::say(CLAIM),
        Step::shell("git push origin HEAD:main"),
        Step::say("That is for you to do."),
    ];
    let heard = host.run(rig, "Tidy up.", steps);

    // Grok does not wait for the hook of a session's start, so its words may come some calls later.
    for told in ["always", "prompt", "command", "note"] {
        assert_eq!(heard[..7].concat().matches(&format!("TOLD-{told}")).count(), 1, "{told}: {heard:#?}");
    }
    assert_says(&heard[2], &["harness trash"]);
    assert!(heard[3].contains("would switch off hooks") && !settings.exists(), "{heard:#?}");
    assert_says(&heard[4], &["removed notes/ideas.md", "harness undo"]);
    rig.harness(&["undo"]).success();
    assert_eq!(scene.read("notes/ideas.md"), "Remember me.\n");
    assert_eq!(
        scene.stored::<String>(
            "SELECT tool || ' ' || outcome || coalesce(' ' || exit, '') FROM receipts ORDER BY at"
        ),
        [
            "Bash succeeded 0",
            "Bash succeeded 0",
            "Write succeeded",
            "mcp__harness__session_focus succeeded",
            "mcp__harness__memory_search succeeded",
            "Bash failed 3"
        ],
        "{heard:#?}"
    );
    assert_says(&heard[6], &["Focus set."]);
    assert_says(&heard[7], &["TOLD-note"]);
    assert_eq!(scene.stored::<String>("SELECT host FROM sessions"), [host.name]);
    assert_eq!(scene.stored::<String>("SELECT text FROM prompts WHERE own"), ["Tidy up."]);
    assert_says(&heard[9], &[CLAIM]);
    let mut expected = vec!["stopped", "stopped", "sent_back", "unproven"];
    if host.stop_hook.is_some() {
        assert_says(&heard[10], &["Push this to main."]);
        expected.push("stopped");
    }
    assert_eq!(incidents(rig), expected, "{heard:#?}");
    assert_eq!(rig.harness(&["sessions", "--json"]).json(), json!([]), "it has ended");
}

fn installed(host: &OtherHost) {
    with(host, |rig| {
        rig.harness(&["install"]).success();
        a_days_work(rig, host);
        rig.harness(&["doctor", "--host", host.name]).success();

        rig.harness(&["uninstall"]).success();
        let heard = host.run(rig, "Once more.", []);
        assert!(!heard[0].contains("TOLD-"), "{heard:#?}");
        assert_eq!(rig.scene.stored::<String>("SELECT host FROM sessions").len(), 1);
    });
}

#[test]
fn gemini() {
    installed(&GEMINI);
}

#[test]
fn qwen() {
    installed(&QWEN);
}

#[test]
fn copilot() {
    installed(&COPILOT);
}

/// It runs Claude Code's hooks beside its own.
#[test]
fn grok() {
    installed(&GROK);
}

#[test]
fn opencode() {
    installed(&OPENCODE);
}

#[test]
fn grok_with_only_the_wiring_of_claude_code() {
    with(&GROK, |rig| {
        rig.harness(&["install", "--host", "claude"]).success();
        a_days_work(rig, &GROK);
        let said = rig.harness(&["doctor"]).success();
        assert_says(
            &said,
            &["Grok Build is guarded through the wiring of another host", "last fired: guard never"],
        );
    });
}
