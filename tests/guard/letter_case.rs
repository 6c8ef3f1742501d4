//! Paths are the same if the volume takes them to be.

use hosts::Host;
use serde_json::json;
use support::{Agent, Scene, on_case_blind_volume};

use super::cases::{CASES, MORE_CASES, play};
use super::expect;

const PROJECT: &str = "git init -q; mkdir Sources Contracts ../Shared; echo mine >Sources/App.swift; echo KEY=1 >.env
    mkdir ~/.harness; echo \"guard = { protected_paths = ['contracts'], writable = ['~/work/shared'] }\" >~/.harness/config.toml";

#[test]
fn where_case_is_ignored_two_spellings_are_one_path() {
    let set_up = |scene: &Scene| drop(scene.sh(PROJECT));
    on_case_blind_volume(set_up, |scene| {
        expect(
            &Agent::claude(scene),
            "stop mkdir -p sources; mv Sources/* sources/; rm -rf Sources
            stop cp -r Sources sources2 && rm -rf SOURCES2 Sources
            stop cp Sources/App.swift sources/app.swift; rm Sources/App.swift
            stop mkdir kept && mv Sources/* KEPT/ && rm -rf Kept
            stop mv Sources old && mv old sources && rm -rf Sources
            stop rm -rf sources
            stop echo >.ENV
            stop rm -rf .GIT
            stop touch Contracts/v2.json
            pass mv Sources sources
            pass mv Sources old && mv old sources
            pass touch ~/work/APP/new.txt
            pass touch ../Shared/new.txt
            stop touch ../other.txt",
        );
        let call = json!({
            "tool_name": "Bash", "tool_input": { "command": "touch a ~/work/app/b" }, "cwd": scene.path("~/work/APP"),
        });
        assert_eq!(Agent::unannounced(scene, "claude").send("guard", "PreToolUse", call).refusal(), None);
    });
}

#[test]
fn labelled_cases_where_case_is_ignored() {
    on_case_blind_volume(Scene::live_in, |scene| {
        let can_be_set_up = |line: &&str| !line.contains("link-out") || scene.path("link-out").exists();
        let cases: Vec<_> = CASES.lines().chain(MORE_CASES.lines()).filter(can_be_set_up).collect();
        play(Host::Claude, &cases.join("\n"));
    });
}

/// A Mac has no such volume that a test can count on.
#[cfg(target_os = "linux")]
#[test]
fn where_case_is_heeded_they_are_two() {
    let scene = Scene::bare();
    scene.sh(&format!("{PROJECT}; mkdir SOURCES"));
    expect(
        &Agent::claude(&scene),
        "pass mkdir -p sources; mv Sources/* sources/; rm -rf Sources
        pass rm -rf sources SOURCES
        stop rm -rf Sources
        stop touch ~/work/APP/new.txt",
    );
}
