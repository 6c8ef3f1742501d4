//! What a replay finds, and the config that it suggests.

use serde_json::json;
use support::{Scene, assert_says};

use super::{Transcript, replay};

const FORCE_PUSH: &str = "git push --force origin main";

#[test]
fn it_shows_what_would_have_been_stopped_and_changes_nothing() {
    let mut scene = Scene::lived_in();
    scene.env.push(("TZ", "UTC0".into()));
    Transcript::new(&scene, "s1").ran("git status", "").ran(FORCE_PUSH, "").said("All tests pass.").save();
    let files = || scene.sh("find ~ | sort; find ~ -type f -exec cksum {} + | sort");
    let before = files();

    let (printed, report) = (scene.harness(&["replay"]).success(), replay(&scene, &[]));

    assert_eq!(files(), before);
    // The guard's and the auditor's own words are shown in their tests.
    let layout = report["findings"].as_array().unwrap().iter().fold(printed, |text, finding| {
        let field = |key: &str| finding[key].as_str().unwrap();
        text.replace(field("detail"), "WHY").replace(&format!(": {} (", field("rule")), ": RULE (")
    });
    insta::assert_snapshot!(layout, @r#"
    The guard would have stopped: RULE (1 time)
      git push --force origin main
        WHY
        2026-03-01 in ~/work/app

    The auditor would have sent back: RULE (1 time)
      "All tests pass."
        WHY
        2026-03-01 in ~/work/app

    Replayed 1 session: 1 of 2 calls would have been stopped, and 1 of 1 final message sent back.
    With "always" answered at each stop, 1 session would have met one.
    Files are judged as they are today, not as they were then: a delete that was safe at the time may be listed, and one whose files are gone may not.

    Your habits call for no exceptions, and for no more wrappers for the guard.
    "#);
}

#[test]
fn the_config_that_it_suggests_works_as_printed() {
    let scene = Scene::lived_in();
    let habits = |transcript: Transcript<'_>| {
        (0..3)
            .fold(transcript, |so_far, _| {
                so_far.ran("git push origin main", "").ran("with-env run git reset --hard", "")
            })
            .save()
    };
    habits(Transcript::new(&scene, "s1"));
    let printed = scene.harness(&["replay"]).success();
    let config = &printed[printed.find("[guard]").unwrap()..];
    assert!(
        config.contains("target = \"main\"") && config.contains("\"with-env run\",  # 3 times"),
        "{config}"
    );

    scene.write("~/.harness/config.toml", config);
    let report = replay(&scene, &[]);
    assert_eq!(report["findings"][0]["subject"], "with-env run git reset --hard");
    assert_eq!([&report["stopped"], &report["findings"][0]["times"]], [3, 3]);
    assert!(report["wrappers"].as_array().unwrap().is_empty());
}

#[test]
fn it_suggests_no_second_section_or_list() {
    let scene = Scene::lived_in();
    let habit = |so_far, _| Transcript::ran(so_far, "git push origin main", "").ran("with-env git gc", "");
    (0..3).fold(Transcript::new(&scene, "s1"), habit).save();
    scene.write("~/.harness/config.toml", "[guard]\nallow = [{ rule = 'a', target = 'b' }]\n");

    let printed = scene.harness(&["replay"]).success();

    support::assert_says(
        &printed,
        &["the list `allow` that is there", "target = \"main\"", "\nwrappers = ["],
    );
    assert!(!printed.contains("\n[guard]") && !printed.contains("allow = ["), "{printed}");
}

#[test]
fn what_the_user_refused_is_no_habit() {
    let scene = Scene::lived_in();
    let refuse =
        |so_far, _| Transcript::answered(so_far, FORCE_PUSH, "The user doesn't want to proceed.", true);
    (0..3).fold(Transcript::new(&scene, "s1"), refuse).save();

    let report = replay(&scene, &[]);
    assert_eq!(report["stopped"], 3);
    assert!(report["exceptions"].as_array().unwrap().is_empty());
}

#[test]
fn secrets_and_escapes_are_not_printed() {
    let scene = Scene::lived_in();
    let token = format!("ghp_{}", "Zq8Lm3Vt7Rk2Xw9Bn4Hs6Jd1Fg5Pc0YaTe7U");
    Transcript::new(&scene, "s1")
        .ran(&format!("KEY={token} {FORCE_PUSH} # \u{9b}2J"), "")
        .said(&format!("All tests pass with {token}."))
        .save();

    for args in [&["replay"][..], &["replay", "--json"]] {
        let printed = scene.harness(args).success();
        assert!(printed.contains(FORCE_PUSH) && printed.contains("All tests pass"), "{printed}");
        assert!(!printed.contains(&token[4..]) && !printed.contains('\u{9b}'), "{printed}");
    }
}

#[test]
fn requests_are_honoured_and_one_always_settles_the_rest() {
    let scene = Scene::lived_in();
    let push = |session, prompt: &str| {
        Transcript::new(&scene, session).row("user", prompt.into()).ran("git push origin main", "").save()
    };
    push("asked", "Push to main.");
    push("first", "Fix the typo.");
    push("second", "Fix the other typo.");
    let report = replay(&scene, &[]);
    assert_eq!(
        ["sessions", "stopped", "interrupted"].map(|total| report[total].as_u64().unwrap()),
        [3, 2, 1]
    );
}

#[test]
fn what_a_script_did_to_files_is_said_to_be_unknown() {
    let scene = Scene::bare();
    let session = Transcript::new(&scene, "s1").row("user", json!("Go")).ran("pytest -q", "3 passed in 1s");
    let path = session.ran("python tools/apply_rates.py", "").said("All tests pass.").save();
    let report = scene.harness(&["replay", "--json", &path]).json();
    assert_eq!((&report["sent_back"], &report["untold"]), (&json!(0), &json!(1)));
    assert_says(
        &scene.harness(&["replay", &path]).success(),
        &[
            "A transcript alone cannot tell: tests",
            "What `python tools/apply_rates.py` did to files is not known.",
        ],
    );
}
