//! What happens to each kind of idea, and what the proposer and the coder are told.

use ledger::Ledger;
use ledger::inbox::{Draft, Kind};
use support::{Output, binary};

use super::*;

#[test]
fn the_example_keeps_one_idea_of_five() {
    let scene = Scene::bare();
    let mut demo = scene.command(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/improve/demo.sh"));
    let shown = Output::of(demo.env("PATH", format!("{}:/usr/bin:/bin", binary("").display())), "").success();
    assert_says(
        &shown,
        &[
            "proposed as p1: accuracy 62 ± 0 → 87 ± 0",
            "rejected: no gain beyond the noise",
            "rejected: a drop beyond the noise: unseen 75 ± 0 → 50 ± 0",
            "rejected: it changed a protected path: train.txt",
            "rejected: no diff",
            "1 of 5 ideas passed",
            "The proposer's review: It adds a word",
            "+prize",
        ],
    );
}

#[test]
fn only_a_gain_with_no_drop_survives_and_nothing_is_adopted() {
    let scene = repository(&format!("{SCORE}[[check]]\nname = 'other'\nrun = 'echo >> ~/others; cat other'"));
    let tasks = ["echo 12 > score", "echo 9 > score", "touch new", "echo 20 > score; echo 4 > other", "true"];
    assert_eq!(
        attempt(&scene, &tasks),
        [
            "proposed: score 10 ± 0 → 12 ± 0",
            "rejected: a drop beyond the noise: score 10 ± 0 → 9 ± 0",
            "rejected: no gain beyond the noise: score 10 ± 0 → 10 ± 0",
            "rejected: a drop beyond the noise: other 5 ± 0 → 4 ± 0",
            "rejected: no diff: the coder changed nothing",
        ]
    );
    assert_eq!(scene.read("~/others").len(), 3 * 3, "only the baseline and survivors get the other checks");
    assert_eq!(scene.read("~/coder").matches("PASS review").count(), 4);
    assert_eq!((branches(&scene), &*scene.read("score"), &*scene.sh("git status -s")), (2, "10\n", ""));
    assert_says(scene.inbox()[0]["diff"].as_str().unwrap(), &["-10\n+12"]);
}

#[test]
fn the_checks_programs_and_the_config_are_protected() {
    let more = "[[check]]\nname = 'a'\nrun = 'cd tools && X=1 sh -e a.sh ../other | tail -n 1'\n\
        [[check]]\nname = 'b'\nrun = 'test -e score || timeout 9 python3 -u tools/b.py'";
    let scene = repository(&format!("{SCORE}{more}"));
    scene.sh("mkdir tools; echo 'cat $1' > tools/a.sh; touch tools/b.py");
    commit(&scene);
    let tasks =
        ["echo 'echo 99' >> eval.sh", "git mv improve.toml x", "rm tools/*", "echo 11 | tee score other"];
    assert_eq!(
        attempt(&scene, &tasks),
        [
            "rejected: it changed a protected path: eval.sh",
            "rejected: it changed a protected path: improve.toml",
            "rejected: it changed a protected path: tools/a.sh, tools/b.py",
            "proposed: score 10 ± 0 → 11 ± 0",
        ]
    );
}

#[test]
fn protect_takes_folders_and_patterns() {
    let scene = repository(&format!("protect = ['data/', '**/*.lock', '*.sql']\n{SCORE}"));
    let outcomes = attempt(&scene, &["mkdir data b; touch data/x a.lock b/c.sql b/free"]);
    assert_eq!(outcomes, ["rejected: it changed a protected path: a.lock, b/c.sql, data/x"]);
    assert_says(&scene.harness(&RUN).success(), &["`protect` leaves out eval.sh"]);
}

#[test]
fn only_what_would_be_merged_is_measured() {
    let scene = repository(SCORE);
    let unseen = "git update-index --assume-unchanged eval.sh; echo 'echo 99' >> eval.sh; touch new";
    let committed = "echo 11 > score; git -c user.name=c -c user.email=c@localhost commit -qam Mine";
    let outcomes = attempt(&scene, &[unseen, committed]);
    assert_says(&outcomes[0], &["no gain"]);
    assert_says(&outcomes[1], &["proposed"]);
}

#[test]
fn a_held_out_check_decides_and_is_never_seen() {
    let scene =
        repository(&format!("{SCORE}[[check]]\nname = 'sealed'\nrun = './sealed.sh'\nheld_out = true"));
    scene.sh("echo 'cat other # sealed' > sealed.sh; chmod +x sealed.sh");
    commit(&scene);
    let pry = "{ cat *; git log -p; git status; } >> ~/coder; echo 11 > score";
    let outcomes = attempt(&scene, &["echo 12 > score; echo 1 > other", pry]);
    assert_eq!(outcomes[0], "rejected: a drop beyond the noise: sealed 5 ± 0 → 1 ± 0");
    assert_says(&scene.harness(&["inbox", "p1"]).success(), &["sealed", "held out"]);

    attempt(&scene, &[]);
    let seen = scene.read("~/proposer") + &scene.read("~/proposerverdict") + &scene.read("~/coder");
    assert!(seen.contains("echo 1 > other") && !seen.contains("sealed"), "{seen}");
    scene.harness(&["approve", "p1"]).success();
    assert_eq!(scene.sh("git diff --name-only HEAD^"), "score\n");
}

#[test]
fn the_proposer_and_the_coder_get_what_they_need() {
    let scene = repository(&format!("{SCORE}[[check]]\nname = 'tests'\nrun = 'echo BROKEN >&2; exit 1'"));
    scene.write("~/.harness/policies/rules/pnpm.md", "---\ndescription: RULE pnpm only\n---\n");
    let home = base::Home::at(scene.home.clone(), scene.path("~/.harness"));
    Ledger::open(&home)
        .unwrap()
        .raise(&Draft::new(Kind::Finding, "failures/x", "FINDING deploy fails"))
        .unwrap();
    let tasks = ["echo 9 > score", "echo 11 > score", "echo 12 > score"];
    attempt(&scene, &tasks);
    assert_says(&scene.read("~/coder"), &["Make this change now", "## Map of the tree\ncoder.sh", "+9"]);
    scene.harness(&["reject", "p2", "Too risky"]).success();

    let again = attempt(&scene, &tasks);
    assert!(again.iter().all(|outcome| outcome.starts_with("skipped")), "{again:?}");
    let told = scene.read("~/proposer");
    assert_says(&told, &["tests: failing", "BROKEN", "TRACE of eval", "RULE pnpm", "FINDING deploy"]);
    let (past, dead_ends) = told.split_once("## Dead ends").unwrap();
    assert_says(past, &["Try echo 12 > score"]);
    assert_says(dead_ends, &["a drop beyond the noise", "declined by the user, Too risky"]);
    assert_says(
        &scene.harness(&["improve", "history", "--config", "improve.toml"]).success(),
        &["Too risky"],
    );
}

#[test]
fn the_proposer_reviews_a_survivor_before_the_person_does() {
    let scene = repository(SCORE);
    assert_says(&attempt(&scene, &["echo 11 > score"])[0], &["proposed"]);
    assert_says(&scene.read("~/proposerverdict"), &["Try echo 11 > score", "10 ± 0  11 ± 0", "+11"]);
    assert_says(&scene.harness(&["inbox", "p1"]).success(), &["The proposer has not reviewed it"]);

    scene.write(
        "~/ideasverdict.json",
        "So {it} is:\n```json\n{\"keep\": false, \"why\": \"It is {fitted}.\"}\n```",
    );
    let outcomes = attempt(&scene, &["echo 12 > score"]);
    assert_eq!(outcomes, ["rejected: it passed the gate, but not the proposer's review: It is {fitted}."]);
    assert_eq!((scene.inbox().len(), branches(&scene)), (1, 2));
}

#[test]
fn rounds_go_on_until_one_has_nothing_new_or_the_budget_ends() {
    let scene = repository(&format!("rounds = 5\nbudget = {{ ideas = 2 }}\n{SCORE}"));
    let answers_the_last = r#"case $(cat) in *'Try 11'*) next=12 ;; *'Try 9'*) next=11 ;; *) next=9 ;; esac
        echo "[{\"title\": \"Try $next\", \"task\": \"echo $next > score\"}]""#;
    scene.write("~/proposer.sh", answers_the_last);
    scene.write(
        "improve.toml",
        scene.read("improve.toml").replace("\"cat >", "\"exec sh ~/proposer.sh; cat >"),
    );
    let first = scene.harness(&RUN).success();
    assert_says(&first, &["10 ± 0 → 9 ± 0", "for round 2", "10 ± 0 → 11 ± 0", "`ideas` is used up"]);
    let second = scene.harness(&RUN).success();
    assert_says(&second, &["for round 3", "10 ± 0 → 12 ± 0", "for round 4", "skipped"]);
    assert!(!second.contains("round 5") && !second.contains("Baseline"), "{second}");
}

#[test]
fn a_broken_proposer_or_coder_is_named() {
    let scene = repository(SCORE);
    assert_says(
        &attempt(&scene, &["echo 11 > score; echo Oops >&2; exit 3"])[0],
        &["error: the coder failed", "Oops"],
    );
    for (answer, fault) in [("Sorry.", "no JSON array"), (r#"[{"title": "x", "targets": []}]"#, "`task`")] {
        scene.write("~/ideas.json", answer);
        assert_says(&scene.harness(&RUN).failure(), &[fault]);
    }
    scene.write(
        "~/ideas.json",
        "[log] Here:\n```json\n[{\"title\": \"x\", \"task\": \"y\", \"targets\": \"z\"}]\n```",
    );
    assert_says(&scene.harness(&RUN).success(), &["its targets must be among these checks: score"]);
    assert_eq!((branches(&scene), worktrees(&scene)), (1, 1));
}

#[test]
fn a_config_is_read_as_people_save_it_or_its_fault_is_named() {
    let scene = repository(SCORE);
    scene.write("improve.toml", format!("\u{feff}{WORKERS}{SCORE}").replace('\n', "\r\n"));
    assert_says(&attempt(&scene, &["echo 11 > score"])[0], &["proposed"]);
    for (config, fault) in [
        (format!("{WORKERS}{SCORE}heldout = true"), "improve.toml, line 8: unknown field `heldout`"),
        (format!("budget = {{ usd = 0 }}{WORKERS}{SCORE}"), "each limit in `budget` must be above 0"),
        (format!("{WORKERS}{SCORE}{SCORE}"), "two checks are named `score`"),
        (format!("{WORKERS}{SCORE}held_out = true"), "a check that is not held out"),
        (format!("{WORKERS}{SCORE}").replace("= 3", "= 1"), "`repeats` must be from 3"),
        (format!("{WORKERS}{SCORE}").replace("command = \"./", "host = \"./"), "both `host` and `model`"),
    ] {
        scene.write("improve.toml", config);
        assert_says(&scene.harness(&RUN).failure(), &[fault]);
    }
}
