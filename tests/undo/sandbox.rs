//! A home that cannot be written, as inside Codex's sandbox.

use std::fs;

use serde_json::json;
use support::{Agent, Scene};

/// A file where the trash belongs keeps out even root, which a mode would not.
fn without_home(scene: &Scene, args: &[&str]) {
    scene.write("~/.harness/data/trash", "");
    scene.harness(args).success();
    fs::remove_file(scene.path("~/.harness/data/trash")).unwrap();
}

#[test]
fn the_trash_waits_in_the_project_until_the_next_hook() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    without_home(&scene, &["trash", "notes"]);
    assert!(scene.path(".harness-trash").is_dir());
    assert!(!scene.sh("git status --porcelain").contains(".harness-trash"));

    assert!(agent.bash("ls").is_silent());
    assert!(!scene.path(".harness-trash").exists());
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("notes/ideas.md"), "Remember me.\n");
}

#[test]
fn undo_works_before_the_sweep() {
    let scene = Scene::lived_in();
    without_home(&scene, &["trash", ".env"]);
    without_home(&scene, &["undo"]);
    assert_eq!(scene.read(".env"), "API_KEY=real\n");
}

#[test]
fn an_entry_shipped_by_a_repository_cannot_plant_a_guarded_file() {
    for path in ["~/.profile", ".git/hooks/pre-commit"] {
        let scene = Scene::lived_in();
        let items = [json!({ "path": scene.path(path), "bytes": 1 })];
        let manifest = json!({ "kind": "trashed", "at": "2999-01-01T00:00:00Z", "project": "/", "cause": "", "items": items });
        scene.write(".harness-trash/abc123/manifest.json", manifest.to_string());
        scene.write(".harness-trash/abc123/0", "planted");
        Agent::codex(&scene).bash("ls");

        scene.harness(&["undo", "abc123"]).failure();
        assert!(!scene.path(path).exists());
    }
}
