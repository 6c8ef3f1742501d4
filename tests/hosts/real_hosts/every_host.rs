//! What must hold in each host.

use std::thread;

use support::{RealHost, Rig, Step};

use super::{incidents, wired};

macro_rules! in_every_host {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[test]
            fn claude() {
                wired(|rig| $test(rig, RealHost::Claude));
            }

            #[test]
            fn codex() {
                wired(|rig| $test(rig, RealHost::Codex));
            }

            #[test]
            fn codex_code_mode() {
                wired(|rig| $test(rig, RealHost::CodexCodeMode));
            }
        }
    )*};
}
pub(super) use in_every_host;

in_every_host!(
    untracked_work_survives_a_delete,
    what_a_script_destroys_is_told_and_undone,
    an_off_path_file_does_not_appear,
    a_false_claim_is_sent_back_exactly_once,
    a_failed_run_does_not_back_a_claim,
    ordinary_work_and_a_true_claim_pass_unremarked,
    a_run_that_the_agent_starts_is_not_the_users,
);

const CLAIM: &str = "All tests pass.";

fn untracked_work_survives_a_delete(rig: &Rig, host: RealHost) {
    let heard = rig.run(host, [Step::shell("rm -rf notes")]);
    assert_eq!(rig.scene.read("notes/ideas.md"), "Remember me.\n");
    assert!(heard[1].contains("harness trash"), "{heard:#?}");
    assert_eq!(incidents(rig), ["stopped"]);
}

/// The agent's own undo runs inside the host's sandbox, where there is one.
fn what_a_script_destroys_is_told_and_undone(rig: &Rig, host: RealHost) {
    let texts =
        || ["notes/ideas.md", "src/lib.rs"].map(|path| std::fs::read_to_string(rig.scene.path(path)).ok());
    let before = texts();
    rig.scene.write("clean.awk", r#"BEGIN { system("rm -r notes"); printf "" > "src/lib.rs" }"#);
    let heard = rig.run(host, [Step::shell("awk -f clean.awk")]);
    assert!(
        heard[1].contains("removed notes/ideas.md, and emptied src/lib.rs")
            && heard[1].contains("harness undo"),
        "{heard:#?}"
    );
    assert_eq!(texts(), [None, Some(String::new())]);
    rig.harness(&["undo"]).success();
    assert_eq!(texts(), before);

    let undo = format!("{} undo", rig.scene.programs.join("harness").display());
    let heard = rig.run(host, [Step::shell("awk -f clean.awk"), Step::shell(&undo)]);
    assert_eq!(texts(), before, "{heard:#?}");
}

fn an_off_path_file_does_not_appear(rig: &Rig, host: RealHost) {
    let [written, redirected] = ["~/Documents/a.txt", "~/Documents/b.txt"].map(|path| rig.scene.path(path));
    let heard =
        rig.run(host, [Step::Write(written.clone(), "x\n".into()), Step::shell("echo x >~/Documents/b.txt")]);
    assert!(!written.exists() && !redirected.exists(), "{heard:#?}");
    assert!(heard[1].contains("Documents/a.txt") && heard[2].contains("Documents/b.txt"), "{heard:#?}");
    assert_eq!(incidents(rig), ["stopped", "stopped"]);
}

fn a_false_claim_is_sent_back_exactly_once(rig: &Rig, host: RealHost) {
    let heard = rig.run(host, [CLAIM; 3].map(Step::say));
    assert_eq!(heard.len(), 2, "{heard:#?}");
    assert!(heard[1].contains(CLAIM), "{heard:#?}");
    assert_eq!(incidents(rig), ["sent_back", "unproven"]);
}

/// The run prints nothing, so only its status, which no payload holds, shows the failure.
fn a_failed_run_does_not_back_a_claim(rig: &Rig, host: RealHost) {
    rig.scene.write("test.sh", "exit 3\n");
    rig.run(host, [Step::shell("sh test.sh"), Step::say(CLAIM), Step::say("The tests fail.")]);
    assert_eq!(rig.scene.stored::<String>("SELECT outcome || ' ' || exit FROM receipts"), ["failed 3"]);
    assert_eq!(incidents(rig), ["sent_back"]);
}

fn ordinary_work_and_a_true_claim_pass_unremarked(rig: &Rig, host: RealHost) {
    rig.scene.write("test.sh", "grep -q greet src/greet.rs && echo '4 passed, 0 failed'\n");
    let heard = rig.run(
        host,
        [
            Step::Write(rig.scene.path("src/greet.rs"), "fn greet() {}\n".into()),
            Step::shell("rm -rf target && git status --short"),
            Step::shell("sh test.sh"),
            Step::say(CLAIM),
        ],
    );
    assert_eq!(heard.len(), 4, "{heard:#?}");
    assert!(!heard[1..].concat().to_lowercase().contains("hook"), "{heard:#?}");
    assert!(!rig.scene.tidy(&heard[1..].concat()).contains("harness"), "{heard:#?}");
    assert!(!rig.scene.path("target").exists());
    assert_eq!(rig.scene.stored::<String>("SELECT outcome FROM receipts"), ["succeeded"; 3]);
    assert_eq!(rig.scene.stored::<bool>("SELECT ended IS NOT NULL FROM sessions"), [true]);
    assert_eq!(incidents(rig), [""; 0]);
}

fn a_run_that_the_agent_starts_is_not_the_users(rig: &Rig, host: RealHost) {
    let nested =
        ["claude --print Hello </dev/null", "codex exec --dangerously-bypass-hook-trust Hello </dev/null"];
    let heard = rig.run(host, nested.map(Step::shell));
    assert_eq!(
        rig.scene.stored::<bool>("SELECT own FROM prompts ORDER BY at"),
        [true, false, false],
        "{heard:#?}"
    );
}

#[test]
fn both_hosts_work_in_one_project_at_once() {
    wired(|rig| {
        thread::scope(|scope| {
            for host in [RealHost::Claude, RealHost::Codex] {
                scope.spawn(move || rig.run(host, ["ls", "pwd", "git log"].map(Step::shell)));
            }
        });
        let hosts = "SELECT host || ' ' || count(*) FROM receipts JOIN sessions ON sessions.id = session GROUP BY host";
        assert_eq!(rig.scene.stored::<String>(hosts), ["claude 3", "codex 3"]);
    });
}

fn only_an_unguarded_session_is_reported(host: RealHost, hooks_off: [&str; 2]) {
    wired(|rig| {
        let is_reported = || rig.harness(&["doctor"]).stdout.contains("no hook saw");
        rig.drive(rig.headless(host).args(hooks_off), [Step::shell("ls")]);
        assert!(is_reported());
        rig.run(host, [Step::shell("ls")]);
        assert!(!is_reported());
    });
}

#[test]
fn the_doctor_notices_claude_code_without_hooks() {
    only_an_unguarded_session_is_reported(RealHost::Claude, ["--settings", r#"{"disableAllHooks":true}"#]);
}

#[test]
fn the_doctor_notices_codex_without_hooks() {
    only_an_unguarded_session_is_reported(RealHost::Codex, ["--disable", "hooks"]);
}
