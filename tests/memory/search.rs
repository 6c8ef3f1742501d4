//! Search in a store too large to look at every note each time.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;
use support::{Agent, Output, Scene, binary, wait_until};

use super::note;

fn large_store() -> Scene {
    let scene = Scene::bare();
    (0..2_001).for_each(|n| note(&scene, &format!("note-{n}"), &format!("description: Filler {n}")));
    scene.harness(&["memory", "index"]).success();
    scene
}

fn finds(scene: &Scene, word: &str) -> bool {
    scene.tool("memory_search", json!({ "query": word })).unwrap().to_lowercase().contains(word)
}

#[test]
fn notes_that_are_added_written_or_removed_show_at_once() {
    let scene = large_store();
    note(&scene, "added", "description: Otter");
    assert!(finds(&scene, "otter"));
    scene.tool("memory_write", json!({ "op": "update", "name": "added", "description": "Hippo" })).unwrap();
    assert!(finds(&scene, "hippo") && !finds(&scene, "otter"));
    std::fs::remove_file(scene.path("~/.harness/knowledge/added.md")).unwrap();
    assert!(!finds(&scene, "hippo"));
}

#[test]
fn a_note_that_is_renamed_or_saved_anew_shows_at_once() {
    let scene = large_store();
    let path = |name| scene.path(&format!("~/.harness/knowledge/{name}.md"));
    note(&scene, "draft", "description: Otter");
    std::fs::rename(path("draft"), path("note-7")).unwrap();
    assert!(finds(&scene, "otter"));
    // As git replaces a file, which may leave it the same inode.
    std::fs::remove_file(path("note-7")).unwrap();
    note(&scene, "note-7", "description: Hippo");
    assert!(finds(&scene, "hippo") && !finds(&scene, "otter"));
    std::fs::rename(path("note-7"), path("walrus")).unwrap();
    assert!(finds(&scene, "walrus"));
}

#[test]
fn an_edit_in_place_shows_after_a_prompt_or_a_search_from_a_terminal() {
    let scene = large_store();
    let agent = Agent::claude(&scene);
    scene.harness(&["memory", "index"]).success();

    note(&scene, "note-7", "description: Otter");
    assert!(!finds(&scene, "otter"), "the search looked at every note");
    agent.prompt("What is the cluster called?");
    wait_until(|| finds(&scene, "otter"));

    note(&scene, "note-7", "description: Hippo");
    let last_sweep = File::open(scene.path("~/.harness/data/cache/search-is-large")).unwrap();
    last_sweep.set_modified(SystemTime::now() - Duration::from_mins(1)).unwrap();
    scene.harness(&["memory", "search", "hippo"]).success();
    wait_until(|| finds(&scene, "hippo"));
}

#[test]
fn a_sweep_that_cannot_be_set_off_costs_no_answer() {
    let scene = large_store();
    let from_a_deleted_folder = "mkdir gone; cd gone; rmdir ../gone; exec \"$0\" memory search filler";
    let mut shell = scene.command("/bin/sh");
    shell.args(["-c", from_a_deleted_folder]).arg(binary("harness"));
    assert!(Output::of(&mut shell, "").success().contains("Filler"));
}
