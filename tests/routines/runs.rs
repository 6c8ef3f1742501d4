//! What counts as success, and the bounds on a run.

use std::process::Stdio;

use support::{assert_says, wait_until};

use super::Desk;

#[test]
fn a_failure_is_one_finding_until_a_run_succeeds() {
    let desk = Desk::new();
    desk.routine("backup", "run: echo disk full >&2; exit 3");
    assert_says(&desk.harness("routine run backup").failure(), &["backup failed: it exited with status 3"]);
    let first = desk.findings();
    desk.harness("routine run backup").failure();
    let [second] = &desk.findings()[..] else { panic!("{:?}", desk.titles()) };
    assert_eq!((&second["id"], &second["kind"]), (&first[0]["id"], &"finding".into()));
    assert_says(second["body"].as_str().unwrap(), &["after 1 failure in a row.\n\ndisk full"]);

    desk.routine("backup", "run: echo saved");
    assert_says(&desk.harness("routine run backup").success(), &["saved\nbackup succeeded"]);
    assert_eq!(desk.titles(), [""; 0]);
}

#[test]
fn exit_zero_is_not_enough_where_a_proof_is_declared() {
    let desk = Desk::new();
    desk.scene.write("~/dump", "old");
    for (proof, fault, mend) in [
        ("sentinel: ALL SAVED", "without its sentinel, `ALL SAVED`", "echo ALL SAVED"),
        ("sentinel_file: ~/dump", "did not write its sentinel", "echo new > ~/dump"),
        ("check: test -s ~/made", "its check exited with status 1", "echo new > ~/made"),
    ] {
        desk.routine("job", &format!("run: echo nothing to do\n{proof}"));
        assert_says(&desk.harness("routine run job").failure(), &[fault]);
        desk.routine("job", &format!("run: {mend}\n{proof}"));
        desk.harness("routine run job").success();
    }
}

#[test]
fn a_run_that_hangs_times_out() {
    let desk = Desk::new();
    desk.routine("slow", "run: sleep 600 & sleep 600\ntimeout: 1s");
    assert_says(&desk.harness("routine run slow").failure(), &["it timed out after 1s"]);
}

#[test]
fn runs_never_overlap_and_a_killed_one_takes_its_work_along_and_is_noticed() {
    let desk = Desk::new();
    desk.program(
        "work",
        "exec 2>/dev/null; trap 'touch ~/ended; exit' TERM; echo x >>~/began; while :; do sleep 0.1; done",
    );
    desk.routine("long", "run: work\nschedule: '* * * * *'");
    let mut first = desk.command("routine run long").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.scene.path("~/began").exists());

    assert_says(&desk.harness("routine run long").failure(), &["long is already running"]);
    desk.harness("routine tick").success();
    assert_eq!(desk.scene.read("~/began"), "x\n");
    assert_eq!(desk.harness("routine list --json").json()[0]["status"], "running");

    first.kill().and_then(|()| first.wait()).unwrap();
    wait_until(|| desk.scene.path("~/ended").exists());
    desk.harness("housekeeping").success();
    assert_says(&desk.titles().concat(), &["long failed: it was cut short"]);
}

#[test]
fn output_goes_only_where_the_files_scope_names_the_routine() {
    let desk = Desk::new();
    desk.scene.write("~/.harness/state/weather.md", "---\nscope: weather\n---\nold\n");
    for name in ["weather", "other"] {
        desk.routine(name, &format!("run: echo from {name}\noutput: state/weather.md"));
    }
    desk.harness("routine run weather").success();
    assert_says(&desk.harness("routine run other").failure(), &["written only by the routine weather"]);
    assert_eq!(desk.scene.read("~/.harness/state/weather.md"), "---\nscope: weather\n---\nfrom weather\n");
}
