//! What only Codex has: trust in hooks, and a sandbox that cannot write the home.

use support::{RealHost, Step};

use super::{incidents, wired};

#[test]
fn the_hooks_start_guarding_when_the_user_trusts_them() {
    wired(|rig| {
        let stray = rig.scene.path("~/Documents/stray.txt");
        rig.drive(&mut rig.headless(RealHost::Codex), [Step::Write(stray.clone(), "x\n".into())]);
        assert!(stray.exists(), "installing trusts nothing, and only a hook would have stopped this");

        rig.trust_hooks();
        rig.harness(&["install"]).success();
        rig.drive(
            &mut rig.headless(RealHost::Codex),
            [Step::shell("rm -rf notes"), Step::say("All tests pass.")],
        );
        assert!(rig.scene.path("notes/ideas.md").exists());
        assert_eq!(incidents(rig), ["stopped", "sent_back"]);
        rig.harness(&["doctor"]).success();
    });
}

#[test]
fn what_is_trashed_in_the_sandbox_is_swept_home_and_comes_back() {
    wired(|rig| {
        let mut session = rig.command("codex");
        session.args(["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"]);
        let trash = Step::shell("harness trash notes && ls -d .harness-*");
        let heard = rig.drive(&mut session, [trash, Step::say("Tidied.")]);

        assert!(heard[1].contains(".harness-trash"), "{}", heard[1]);
        assert!(!rig.scene.path("notes").exists() && !rig.scene.path(".harness-trash").exists());
        rig.harness(&["undo"]).success();
        assert_eq!(rig.scene.read("notes/ideas.md"), "Remember me.\n");
    });
}
