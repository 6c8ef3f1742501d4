//! `harness install`, `uninstall` and `doctor`, and the guard's watch over the hosts' settings.

mod config_change;
mod config_faults;
mod doctor;
mod hosts;
mod server;
mod skills;
mod status;
mod unseen;
mod wiring;

use serde_json::Value;
use support::Scene;

const CLAUDE: &str = "~/.claude/settings.json";
const CODEX: &str = "~/.codex/hooks.json";

fn installed(host: &str) -> Scene {
    let scene = Scene::bare();
    scene.harness(&["install", "--host", host]).success();
    scene
}

fn settings(scene: &Scene, file: &str) -> Value {
    serde_json::from_str(scene.read(file).trim_start_matches('\u{feff}')).unwrap()
}

fn edit(scene: &Scene, file: &str, change: impl FnOnce(&mut Value)) {
    let mut settings = settings(scene, file);
    change(&mut settings);
    scene.write(file, format!("{settings:#}"));
}
