//! The user's own rules, through the built hooks and commands.

mod blocking;
mod captures;
mod commands;
mod delivery;
mod importing;
mod instructions;
mod succession;

use support::Scene;

const PNPM: &str = "description: pnpm only\nwhen:\n  command: [\"npm install\"]\ninstead: pnpm add";

/// Drops a rule into the home, by hand.
fn add(scene: &Scene, name: &str, head: &str, body: &str) {
    scene.write(&format!("~/.harness/policies/rules/{name}.md"), format!("---\n{head}\n---\n{body}\n"));
}
