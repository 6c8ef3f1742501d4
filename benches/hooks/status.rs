//! `harness status --line`, as Claude Code runs it, among ten sessions.

use serde_json::json;
use support::{Agent, Scene, assert_says, binary};

use crate::measure::Job;

pub const NAME: &str = "status line, ten sessions";
pub const RATIO: f64 = 8.0;
pub const MEGABYTES: f64 = 30.0;

/// Both hosts are wired, each session has a question open, and two are blocked.
pub fn scene() -> Scene {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'true'\n");
    scene.harness(&["install", "--status-line"]).success();
    for number in 0..10 {
        let agent = if number % 2 == 0 { Agent::claude(&scene) } else { Agent::codex(&scene) };
        agent.prompt("Tidy up.");
        let question = json!({
            "question": format!("Take step {number}?"), "options": ["Yes", "No"], "default": "No", "impact": "reversible",
        });
        agent.tool("decision_ask", question).unwrap();
        if number < 2 {
            agent.bash("rm -rf notes");
            agent.finish("I need your yes.");
        }
    }
    let limits = json!({ "primary": { "used_percent": 70, "window_minutes": 300 } });
    let row = json!({ "type": "event_msg", "payload": { "type": "token_count", "rate_limits": limits } });
    scene.write("~/.codex/sessions/2027/01/02/rollout-1.jsonl", format!("{row}\n").repeat(10_000));
    scene
}

pub fn job(scene: &Scene) -> Job<'_> {
    let told = json!({ "cwd": scene.project, "rate_limits": { "five_hour": { "used_percentage": 14 } } });
    Box::new(move |meter| {
        let mut command = scene.command(binary("harness"));
        command.args(["status", "--line"]);
        let (figure, line) = meter(command, &told.to_string());
        assert_says(
            &line,
            &["harness: guarded · 2 blocked in app · 12 waiting · claude 5h 14% · codex 5h 70%"],
        );
        figure
    })
}
