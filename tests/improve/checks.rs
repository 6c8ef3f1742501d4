//! The kinds of check, and those that cannot run.

use super::*;

#[test]
fn with_no_baseline_nothing_is_tried() {
    for run in ["./missing.sh", "kill -9 $$", "sleep 60'\ntimeout = '100ms", "echo NaN", "exit 125"] {
        let scene = repository(&SCORE.replace("./eval.sh", run));
        assert_says(&scene.harness(&RUN).failure(), &["infrastructure error: check `score` could not run"]);
        assert!(!scene.path("~/proposer").exists() && worktrees(&scene) == 1);
    }
}

#[test]
fn a_check_that_breaks_is_not_a_zero_and_the_idea_may_be_tried_again() {
    let scene = repository(SCORE);
    scene.write("score", "-5\n");
    commit(&scene);
    for _ in 0..2 {
        assert_says(&attempt(&scene, &["rm score"])[0], &["error: infrastructure error", "it gave no score"]);
    }
    assert!(scene.inbox().is_empty() && branches(&scene) == 1);
}

#[test]
fn a_check_may_pass_or_fail_after_a_setup() {
    let check = SCORE.replace("./eval.sh", "test -e built && grep -q 11 score");
    let scene = repository(&format!("setup = 'touch built'\n{check}"));
    scene.write(".gitignore", "built\n");
    commit(&scene);
    assert_eq!(attempt(&scene, &["echo 11 > score"]), ["proposed: score 0 of 6 → 6 of 6"]);
}

#[test]
fn a_gain_must_stand_out_from_the_noise() {
    let scene = repository(&SCORE.replace("./eval.sh", "echo $(($(cat score) * 10 + HARNESS_REPEAT * 10))"));
    assert_eq!(
        attempt(&scene, &["echo 11 > score", "echo 20 > score"]),
        [
            "rejected: no gain beyond the noise: score 120.0 ± 10.0 → 130.0 ± 10.0",
            "proposed: score 120.0 ± 10.0 → 220.0 ± 10.0"
        ]
    );
}

#[test]
fn a_judge_scores_signals_and_weights_give_a_composite_with_its_parts() {
    let judged = "weight = 3\nsignals = ['Is a number', 'Is large']\njudge = { command = 'sh ~/judge.sh' }\n";
    let scene =
        repository(&format!("{SCORE}{judged}[[check]]\nname = 'other'\nrun = 'cat other'\nweight = 1"));
    scene.write(
        "~/judge.sh",
        r#"case $(tee ~/judged) in
        *'eval'?99*) echo '[{"met": true}, {"met": true}]' ;;
        *'eval'?77*) echo '[{"met": true}]' ;;
        *) echo '[{"met": true}, {"met": false, "why": "TOO SMALL"}]' ;;
        esac"#,
    );
    let outcomes = attempt(&scene, &["echo 99 > score", "echo 77 > score"]);
    assert_says(&outcomes[1], &["infrastructure error", "1 of 2 signals"]);
    assert_says(&scene.read("~/judged"), &["2. Is large"]);
    assert_says(&scene.read("~/proposer"), &["not met: Is large. TOO SMALL"]);
    assert_says(
        scene.inbox()[0]["body"].as_str().unwrap(),
        &["check      before     after\n\
           score      0.5 ± 0    1 ± 0  gain, weight 3\n\
           other      5 ± 0      5 ± 0  within noise, weight 1\n\
           composite  1.625 ± 0  2 ± 0  weighted mean"],
    );
}
