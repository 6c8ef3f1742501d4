//! The whole product, as `harness install` wires it into the real Claude Code and the real Codex.

/// One name for them all, so that `--skip real_hosts` leaves out exactly these.
mod real_hosts {
    mod challenge;
    mod claude;
    mod codex;
    mod every_host;
    mod improve;
    mod memory;
    mod others;
    mod packaging;
    mod review;
    mod routines;
    mod rules;
    mod sessions;
    mod terminals;
    mod tools;
    mod watch;
    mod week;

    use support::{Rig, Scene, offline};

    /// Runs a test in a lived-in scene with both hosts wired, and then checks that no hook crashed.
    fn wired(test: impl FnOnce(&Rig)) {
        offline(|| {
            let scene = Scene::lived_in();
            let rig = Rig::new(&scene);
            rig.harness(&["install"]).success();
            test(&rig);
            let log = rig.harness(&["log", "--all"]).success();
            assert!(!log.contains("crashed"), "{log}");
        });
    }

    /// The kind of each time that a hook spoke up.
    fn incidents(rig: &Rig) -> Vec<String> {
        rig.scene.stored("SELECT kind FROM incidents ORDER BY at")
    }
}
