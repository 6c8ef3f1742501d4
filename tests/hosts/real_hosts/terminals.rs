//! The states of sessions at their real terminal interfaces.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use support::{RealHost, Rig, Step, Tmux, eventually};

use super::wired;

/// Each listed session's state and pane.
fn listed(rig: &Rig) -> Vec<String> {
    let line = |it: &Value| format!("{} in {}", it["state"], it["terminal"]["pane"]["id"]).replace('"', "");
    rig.harness(&["sessions", "--json"]).json().as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn expect_listed(rig: &Rig, sessions: &[&str]) {
    eventually(|| {
        Some(listed(rig)).filter(|now| now != sessions).map_or(Ok(()), |now| Err(format!("{now:?}")))
    });
}

#[test]
fn under_codexs_daemon_each_session_has_its_own_pane_until_that_is_closed() {
    wired(|rig| {
        let Some(tmux) = Tmux::start(rig.scene, 120, 40) else { return };
        rig.trust_hooks();
        let config = rig.scene.read("~/.codex/config.toml");
        rig.scene.write("~/.codex/config.toml", config.replace("daemon_auto_start = false", ""));
        // It trusts the project. Its options would keep Codex from using the daemon.
        rig.interactive(RealHost::Codex, "");
        for task in ["First task", "Second task"] {
            let pane = tmux.open(&rig.command("codex"));
            pane.expect(&["for shortcuts"]);
            pane.press(&[task]);
            pane.expect(&[task]);
            // It takes an Enter that comes hard on the words for part of a paste.
            thread::sleep(Duration::from_secs(1));
            pane.press(&["Enter"]);
            pane.expect(&["Worked for"]);
        }
        assert!(rig.scene.sh("ps -Ao args").contains("codex app-server"));
        assert_eq!(listed(rig), ["idle in %2", "idle in %1"]);
        tmux.run(&["kill-pane", "-t", "%2"]);
        expect_listed(rig, &["idle in %1"]);
        // The daemon's own goodbye takes a minute.
        assert_eq!(rig.scene.stored::<String>("SELECT id FROM sessions WHERE ended IS NOT NULL"), [""; 0]);
    });
}

#[test]
fn claude_code_is_blocked_at_its_own_prompt_and_gets_its_own_handoff_after_a_clear() {
    wired(|rig| {
        let Some(tmux) = Tmux::start(rig.scene, 120, 40) else { return };
        rig.scene.write("~/.harness/config.toml", "guard.ask = true");
        let hand_over = |task: &str| {
            let entry =
                json!({ "text": format!("## Next (ASSUMED)\nFinish {task}"), "not_observed": "Staging" });
            Step::Call("mcp__harness__handoff_write".into(), entry)
        };
        rig.model
            .on("Tidy up.", [hand_over("the notes"), Step::shell("rm -r notes"), Step::say("Over to you.")]);
        let pane = tmux.open(&rig.interactive(RealHost::Claude, "Tidy up."));
        pane.expect(&["This would delete", "Yes"]);
        assert_eq!(listed(rig), ["blocked in %1"]);
        pane.press(&["Enter"]);
        expect_listed(rig, &["idle in %1"]);
        assert!(!rig.scene.path("notes").exists());
        assert_eq!(rig.harness(&["inbox", "--json"]).json(), json!([]));

        rig.run(RealHost::Codex, [hand_over("the billing")]);
        rig.model.on("Go on.", [Step::say("Going on.")]);
        let session = || rig.harness(&["sessions", "--json"]).json()[0]["id"].clone();
        let cleared = session();
        pane.press(&["/clear", "Enter"]);
        eventually(|| {
            Some(session()).filter(|id| id.is_string() && *id != cleared).ok_or_else(|| pane.painted())
        });
        pane.press(&["Go on."]);
        pane.expect(&["Go on."]);
        pane.press(&["Enter"]);
        pane.expect(&["Going on."]);
        let heard = &rig.model.heard("Go on.")[0];
        assert!(heard.contains("Finish the notes") && !heard.contains("the billing"), "{heard}");
    });
}
