//! One place for many sessions: stops in the inbox, `watch`, the status line, and being told.

mod picture;
mod screen;
mod status;
mod stops;
mod telling;

use serde_json::{Value, json};
use support::{Agent, Pane, Scene, Tmux, binary};

/// Has the session end its turn on a stop, and returns the code.
fn block(agent: &Agent, command: &str) -> String {
    agent.prompt("Tidy up.");
    let code = agent.bash(command).code();
    agent.finish("I need your yes.");
    code
}

fn question(text: &str, impact: &str) -> Value {
    json!({ "question": text, "options": ["Today", "Monday"], "default": "Monday", "impact": impact })
}

fn watch<'a>(tmux: &'a Tmux, scene: &Scene) -> Pane<'a> {
    tmux.open(scene.command(binary("harness")).arg("watch"))
}

/// From here on, the scene's hooks run as if in this pane.
fn sit_in(scene: &mut Scene, tmux: &Tmux, pane: &str) {
    scene.env = vec![("TMUX", format!("{},1,0", tmux.socket.display())), ("TMUX_PANE", pane.to_owned())];
}
