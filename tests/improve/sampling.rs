//! Checks that pass only at times, and the further runs that they get.

use super::*;

/// The target is fixed once `score` is 11. `flaky` fails on the repeats that the file `fails` matches.
fn flaky(settings: &str) -> Scene {
    let flaky =
        "[[check]]\nname = 'flaky'\nrun = 'cat score >> ~/flaky; ! echo $HARNESS_REPEAT | grep -qxf fails'";
    let scene = repository(&format!("{settings}\n{}{flaky}", SCORE.replace("./eval.sh", "grep -q 11 score")));
    scene.write("fails", "5\n");
    commit(&scene);
    scene
}

#[test]
fn an_apparent_drop_is_run_again_on_both_sides_and_only_a_real_one_rejects() {
    let scene = flaky("");
    let outcomes = attempt(&scene, &["echo 11 > score; echo 2 > fails"]);
    assert_eq!(outcomes, ["proposed: score 0 of 6 → 6 of 6"]);
    assert_eq!(["10", "11"].map(|side| scene.read("~/flaky").matches(side).count()), [48, 48]);
    assert_says(scene.inbox()[0]["body"].as_str().unwrap(), &["47 of 48  47 of 48  within noise"]);

    let outcomes = attempt(&scene, &["echo 11 > score; echo '.*[02468]' > fails"]);
    assert_eq!(outcomes, ["rejected: a drop beyond the noise: flaky 23 of 24 → 12 of 24"]);
}

#[test]
fn an_undecided_idea_is_no_dead_end() {
    let scene = flaky("max_repeats = 6");
    for _ in 0..2 {
        let outcomes = attempt(&scene, &["echo 11 > score; echo 2 >> fails"]);
        assert_eq!(outcomes, ["undecided: too close to call: flaky 5 of 6 → 4 of 6"]);
    }
    let told = scene.read("~/proposer");
    assert!(told.contains("undecided, too close to call") && !told.contains("Dead ends"), "{told}");
    assert!(scene.inbox().is_empty() && branches(&scene) == 1);
}
