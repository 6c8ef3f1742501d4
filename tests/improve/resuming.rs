//! Runs that are killed, or run out of budget.

use std::process::Stdio;

use support::{binary, wait_until};

use super::*;

const HANG_ONCE: &str = "test -e ~/hung || { touch ~/hung; sleep 600; }";

/// Starts a run, and kills it once it hangs.
fn kill(scene: &Scene, tasks: &[&str]) {
    propose(scene, tasks);
    let mut run = scene.command(binary("harness")).args(RUN).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| scene.path("~/hung").exists());
    assert_says(&scene.harness(&RUN).failure(), &["under way already"]);
    run.kill().and_then(|()| run.wait()).unwrap();
}

#[test]
fn a_killed_run_leaves_no_worktree_and_repeats_no_work() {
    let scene = repository(SCORE);
    kill(&scene, &["echo 11 > score", &format!("{HANG_ONCE}; echo 12 > score")]);
    wait_until(|| worktrees(&scene) == 1);
    assert_eq!(attempt(&scene, &[]), ["proposed: score 10 ± 0 → 12 ± 0"]);
    assert_eq!((scene.read("~/evals").len(), scene.inbox().len(), branches(&scene)), (3 * 3, 2, 3));
}

#[test]
fn a_kill_while_measuring_keeps_the_coders_work() {
    let scene =
        repository(&SCORE.replace("./eval.sh", &format!("grep -q 10 score || {HANG_ONCE}; cat score")));
    kill(&scene, &["echo 11 > score"]);
    assert_eq!(attempt(&scene, &[]), ["proposed: score 10 ± 0 → 11 ± 0"]);
    assert_eq!(scene.read("~/coder").matches("PASS write").count(), 1);
}

#[test]
fn a_new_commit_makes_a_killed_run_start_over() {
    let scene = repository(SCORE);
    kill(&scene, &[HANG_ONCE]);
    scene.write("score", "20\n");
    commit(&scene);
    assert_says(&attempt(&scene, &["echo 11 > score"])[0], &["20 ± 0 → 11 ± 0"]);
    assert_eq!(branches(&scene), 1);
}

#[test]
fn a_run_that_the_first_release_left_carries_on() {
    let scene = repository("");
    let config = "budget = { ideas = 1 }\nproposer = { command = 'cat > ~/proposer; ls >> ~/proposer; cat ~/ideas.json' }\n\
        coder = { command = './coder.sh' }\nrepeats = 3\n";
    scene.write("improve.toml", format!("{config}{SCORE}"));
    attempt(&scene, &[]);
    let state = include_str!("state-0.1.0.json").replace("$BASE", scene.sh("git rev-parse HEAD").trim());
    scene.write(scene.sh("ls ~/.harness/data/improve/*/state").trim(), state);
    assert_eq!(attempt(&scene, &[]), ["proposed: score 10 ± 0 → 12 ± 0"]);
    assert_says(&scene.harness(&["improve", "history"]).success(), &["rejected  Lower", "proposed  Raise"]);
}

#[test]
fn a_run_stops_at_its_budget_and_the_next_carries_on() {
    let scene = repository(&format!("budget = {{ ideas = 1 }}\n{SCORE}"));
    propose(&scene, &["echo 11 > score", "echo 12 > score"]);
    assert_says(&scene.harness(&RUN).success(), &["1 of 1 idea", "The budget's `ideas` is used up"]);
    assert_eq!(attempt(&scene, &[]), ["proposed: score 10 ± 0 → 12 ± 0"]);

    let scene = repository(&format!("budget = {{ time = '1s' }}\n{SCORE}"));
    propose(&scene, &["sleep 600"]);
    assert_says(&scene.harness(&RUN).success(), &["0 of 0 ideas", "The budget's `time` is used up"]);
    assert_eq!((worktrees(&scene), branches(&scene)), (1, 1));
}
