//! Playing a set of cases without starting a hook for each.
//!
//! The hooks read the environment and the current folder, which all threads share. So the test runs again in a process
//! of its own, which has those of its scene.

use std::env;

use base::Home;
use serde_json::Value;

use crate::image::Image;
use crate::rig::run_again;
use crate::{Agent, Scene};

/// Set in that process.
const ENTERED: &str = "HARNESS_TEST_ENTERED";

/// Gives `body` the scene, if one could be made. Its agents then call the hooks as functions.
pub fn in_process(scene: impl FnOnce() -> Option<Scene>, body: impl FnOnce(&Scene)) {
    if let Some(scene) = entered() {
        body(&scene);
    } else if let Some(scene) = scene() {
        enter(&scene);
    }
}

/// Plays each case [`in_process`], in the scene as it was made, and fails with all that do not hold.
#[track_caller]
pub fn play_each(
    scene: impl FnOnce() -> Scene,
    cases: impl Iterator<Item = Value>,
    holds: impl Fn(&Scene, &Value) -> bool,
) {
    let with_a_store = || {
        let scene = scene();
        // A home's first session makes it, which takes longer than most cases do.
        Agent::claude(&scene);
        scene.sh("rm -r ~/.harness/data");
        Some(scene)
    };
    in_process(with_a_store, |scene| {
        let start = Image::of(&scene.home);
        let is_wrong = |case: &Value| {
            start.lay_down(scene);
            env::set_current_dir(&scene.project).unwrap();
            !holds(scene, case)
        };
        let wrong: Vec<_> = cases.filter(is_wrong).map(|case| case.to_string()).collect();
        assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n\n"));
    });
}

/// The cases of a `.jsonl` file.
pub fn json_lines(file: &str) -> impl Iterator<Item = Value> {
    file.lines().map(|line| line.parse().unwrap())
}

pub(crate) fn enter(scene: &Scene) {
    run_again(scene.command("/usr/bin/env").env(ENTERED, "1"));
}

/// The scene that this process was started in.
pub(crate) fn entered() -> Option<Scene> {
    let mut scene = env::var_os(ENTERED).map(|_| Scene::at(env::home_dir().unwrap(), None))?;
    scene.env.extend(env::vars().map(|(name, value)| (&*name.leak(), value)));
    Some(scene)
}

/// What `harness-<hook>` would print. It must not crash.
pub(crate) fn reply(hook: &str, host: &str, payload: &str) -> String {
    let program = match hook {
        "context" => &hooks::CONTEXT,
        "guard" => &hooks::GUARD,
        "record" => &hooks::RECORD,
        "stop" => &hooks::STOP,
        _ => panic!("there is no harness-{hook}"),
    };
    let home = Home::new(None).unwrap();
    let printed = hooks::reply_to(program, host.parse().unwrap(), home.clone(), payload.as_bytes()).unwrap();
    let crashes = hooks::crashes::waiting(&home);
    assert!(crashes.is_empty(), "{payload}\n{crashes:?}");
    String::from_utf8(printed).unwrap()
}
