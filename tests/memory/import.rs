//! Importing Claude Code's own memory.

use support::{Agent, Scene};

/// Gives the scene's project a memory, and returns its folder.
fn remembered(scene: &Scene) -> String {
    let slug = scene.project.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let folder = format!("~/.claude/projects/{slug}/memory");
    for (name, text) in [
        ("MEMORY", "# Memory\n- [Cluster](cluster.md) - where staging runs\n- Lunch is at noon\n"),
        ("cluster", "---\nname: Cluster\ndescription: Staging is otter\ntype: project\n---\nDetail.\n"),
        (
            "user_role",
            "---\r\ndescription: Use when: baking\r\nmetadata:\r\n  type: User\r\n  mood: calm\r\n---\r\n",
        ),
        ("broken", "---\ndescription: [x\n---\n"),
    ] {
        scene.write(&format!("{folder}/{name}.md"), text);
    }
    folder
}

#[test]
fn a_preview_writes_nothing_and_a_repeat_changes_nothing() {
    let scene = Scene::bare();
    let folder = remembered(&scene);
    let preview = scene.harness(&["import", "--dry-run"]).success();
    for told in ["Would import 3 files", "not carried over: the field `mood`", "broken.md\n       line 2"] {
        assert!(preview.contains(told), "{preview}");
    }
    assert!(!scene.path("~/.harness").exists());

    scene.harness(&["import"]).success();
    assert_eq!(scene.harness(&["memory", "list", "--project", "app", "--json"]).json()[0]["name"], "cluster");
    assert!(scene.read("~/.harness/knowledge/memory.md").contains("description: Lunch is at noon\n"));
    scene.harness(&["memory", "delete", "user-role"]).success();
    assert!(scene.harness(&["import"]).success().contains("Imported 0 files; 3 imported before"));

    scene.write(&format!("{folder}/cluster.md"), "---\ndescription: Staging is beaver\n---\n");
    assert!(scene.harness(&["import"]).success().contains("update knowledge/cluster.md"));
    assert_eq!(scene.harness(&["memory", "list", "--json"]).json().as_array().unwrap().len(), 2);
}

#[test]
fn a_host_is_not_told_what_it_loads_by_itself() {
    let scene = Scene::bare();
    remembered(&scene);
    scene.harness(&["import"]).success();
    let [claude, codex] = ["claude", "codex"].map(|host| Agent::unannounced(&scene, host).start("startup"));
    assert!(codex.context().contains("Staging is otter") && !claude.context().contains("Staging is otter"));
    assert!(claude.context().contains("Use when: baking"), "the index does not name it");
    scene.write("~/.claude/settings.json", r#"{"autoMemoryEnabled": false}"#);
    assert!(Agent::unannounced(&scene, "claude").start("startup").context().contains("Staging is otter"));
}

#[test]
fn a_note_in_a_subfolder_comes_too() {
    let scene = Scene::bare();
    scene.write(&format!("{}/team/lunch.md", remembered(&scene)), "---\ndescription: [Fridays]\n---\n");
    scene.harness(&["import"]).success();
    assert!(scene.harness(&["memory", "page"]).success().contains("- [Fridays] (lunch)"));
}
