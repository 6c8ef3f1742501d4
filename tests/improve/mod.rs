//! `harness improve` and `harness trial`, through the built program.

mod adopting;
mod checks;
mod drafting;
mod ideas;
mod resuming;
mod sampling;
mod trials;

use serde_json::{Value, json};
use support::{Scene, assert_says};

const RUN: [&str; 4] = ["improve", "run", "--config", "improve.toml"];

/// The proposer and the coder keep what they are told in the home. The coder runs the first line of its task.
const WORKERS: &str = r#"
proposer = { command = "cat > ~/proposer$HARNESS_PASS; ls >> ~/proposer; cat ~/ideas$HARNESS_PASS.json" }
coder = { command = "./coder.sh" }
repeats = 3
"#;
const CODER: &str = r#"#!/bin/sh
told=$(cat)
printf 'PASS %s\n%s\n' "$HARNESS_PASS" "$told" >> ~/coder
if [ "$HARNESS_PASS" = write ]; then eval "$(echo "$told" | head -n 1)"; fi
"#;
const SCORE: &str = "[[check]]\nname = 'score'\nrun = './eval.sh'\n";

/// A repository whose `score` is 10, with `config` after the workers.
fn repository(config: &str) -> Scene {
    let scene = Scene::bare();
    scene.write("improve.toml", format!("{WORKERS}{config}"));
    scene.write("coder.sh", CODER);
    scene.write("eval.sh", "#!/bin/sh\necho >> ~/evals\necho 'TRACE of eval'\ncat score\n");
    scene.sh("echo 10 > score; echo 5 > other; chmod +x *.sh; git init -qb main");
    commit(&scene);
    scene
}

fn commit(scene: &Scene) {
    scene.sh("git add -A; git -c user.name=t -c user.email=t@localhost commit -qm Change");
}

/// Has the proposer answer with one idea for each task.
fn propose(scene: &Scene, tasks: &[&str]) {
    let idea = |task: &&str| json!({ "title": format!("Try {task}"), "task": task, "targets": ["score"] });
    scene.write("~/ideas.json", tasks.iter().map(idea).collect::<Value>().to_string());
}

/// Runs the tasks, and gives `outcome: why` for each.
fn attempt(scene: &Scene, tasks: &[&str]) -> Vec<String> {
    propose(scene, tasks);
    let summary = scene.harness(&[&RUN[..], &["--json"]].concat()).json();
    assert_eq!(worktrees(scene), 1);
    let line = |it: &Value| format!("{}: {}", it["outcome"].as_str().unwrap(), it["why"].as_str().unwrap());
    summary["attempts"].as_array().unwrap().iter().map(line).collect()
}

fn worktrees(scene: &Scene) -> usize {
    scene.sh("git worktree list").lines().count()
}

fn branches(scene: &Scene) -> usize {
    scene.sh("git branch").lines().count()
}
