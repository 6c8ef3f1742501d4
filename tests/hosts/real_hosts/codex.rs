//! Codex's trust in hooks, without the flag that bypasses it.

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
