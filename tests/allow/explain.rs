//! `harness explain`.

use support::{Agent, Scene};

#[test]
fn it_shows_effects_and_stops_and_leaves_no_trace() {
    let scene = Scene::lived_in();
    let said = scene.harness(&["explain", "cd notes && rm ideas.md"]).success();
    assert!(said.contains("delete    notes/ideas.md\n") && said.contains("Stopped by "), "{said}");

    let json = scene.harness(&["explain", "generate > src/lib.rs", "--json"]).json();
    assert_eq!(json["decision"], "pass");
    assert_eq!(json["snapshots"][0], scene.path("src/lib.rs").to_str().unwrap());
    assert!(!scene.path("~/.harness").exists());
}

#[test]
fn it_applies_pauses_and_exceptions() {
    let scene = Scene::lived_in();
    let explain = || scene.harness(&["explain", "--json", "git", "push", "-u", "origin", "main"]).json();
    assert_eq!(explain()["decision"], "stop");
    scene.harness(&["pause"]).success();
    assert_eq!(explain()["lifted"][0]["by"], "paused");
    scene.harness(&["resume"]).success();

    scene
        .harness(&["allow", &Agent::claude(&scene).bash("git push origin main").code(), "--always"])
        .success();
    assert_eq!([&explain()["decision"], &explain()["lifted"][0]["by"]], ["pass", "for_good"]);
}
