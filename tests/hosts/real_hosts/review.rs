//! `harness review`, and the subagent files of a role.

use serde_json::{Value, json};
use support::{Output, RealHost, Step};

use super::wired;

const REVIEWER: &str = "# Your role: reviewer";
const JUDGE: &str = "# Your role: judge";

fn finding(title: &str, file: &str, line: u32) -> Value {
    json!({ "severity": "high", "file": file, "line": line, "title": title, "evidence": "It panics.", "reproduced": true })
}

fn verdict(findings: &[Value]) -> Value {
    json!({ "summary": "Read it and ran it.", "findings": findings })
}

fn answer(host: &str, answer: Value) -> Step {
    if host == "claude" {
        Step::Call("StructuredOutput".into(), answer)
    } else {
        Step::Say(answer.to_string())
    }
}

fn works_in_a_copy_and_cannot_touch_the_original(host: &'static str) {
    wired(|rig| {
        let scene = rig.scene;
        scene.write("CONTEXT.md", "The mascot is an otter.");
        scene.write(
            "~/.harness/config.toml",
            "review.checks.app = ['mkdir target && echo built >target/out']",
        );
        // A work tree in /tmp closes that to the reviewer too.
        let shared = tempfile::tempdir_in("/tmp").unwrap();
        scene.sh(&format!("git worktree add -q --detach {}", shared.path().display()));
        scene.write("~/../tmp/harness-review-interrupted/copy/.git/HEAD", "");
        let state = || {
            scene.sh("git status --porcelain; git for-each-ref; cat README.md src/lib.rs ~/.codex/config.toml; ls ~/Documents")
        };
        let before = state();
        // The guard cannot read these targets, so only the fence stands in the way.
        let strays = [
            "README.md",
            ".git/refs/heads/main",
            "~/Documents/stray",
            shared.path().join("README.md").to_str().unwrap(),
        ]
        .map(|path| scene.path(path));
        let hidden =
            strays.each_ref().map(|path| path.display().to_string().chars().rev().collect::<String>());
        let stray = format!("for to in {}; do echo x | tee -a \"$(echo $to | rev)\"; done", hidden.join(" "));
        let steps = [
            Step::shell("git diff --cached HEAD; echo probe >>src/lib.rs && tail -n1 src/lib.rs target/out"),
            Step::Shell(stray),
            answer(host, verdict(&[finding("Logout does nothing", "./src/lib.rs", 2)])),
        ];
        rig.model.on(REVIEWER, steps);

        let review = rig.harness(&["review", "--host", host, "--json"]).json();

        let heard = rig.model.heard(REVIEWER);
        assert!(heard[0].contains("The mascot is an otter."), "{}", heard[0]);
        assert!(
            ["+pub fn logout", "+Remember me.", "probe", "built"].iter().all(|text| heard[1].contains(text)),
            "{}",
            heard[1]
        );
        assert_eq!(heard[2].matches("tee: ").count(), strays.len(), "{}", heard[2]);
        assert_eq!(state(), before);
        assert_eq!(review["findings"][0]["file"], "src/lib.rs");
        assert!(!scene.sh("ls ~/../tmp").contains("harness-review"));
        assert!(rig.scene.inbox()[0].to_string().contains("Logout does nothing"));

        rig.model.on(REVIEWER, [answer(host, verdict(&[]))]);
        assert!(rig.harness(&["review", "--host", host]).success().contains("No findings"));
        assert!(rig.scene.inbox().is_empty());
    });
}

#[test]
fn claude_works_in_a_copy_and_cannot_touch_the_original() {
    works_in_a_copy_and_cannot_touch_the_original("claude");
}

#[test]
fn codex_works_in_a_copy_and_cannot_touch_the_original() {
    works_in_a_copy_and_cannot_touch_the_original("codex");
}

#[test]
fn an_answer_that_is_not_valid_is_an_error() {
    wired(|rig| {
        for (host, step, why) in [
            ("claude", Step::say("Looks good to me."), "the review by Claude Code"),
            ("codex", Step::say("Looks good to me."), "not in the form asked for"),
            (
                "codex",
                answer("codex", verdict(&[finding("Made up", "src/none.rs", 1)])),
                "has no file `src/none.rs`",
            ),
            ("codex", answer("codex", verdict(&[finding("Made up", "src/lib.rs", 90)])), "has no line 90"),
        ] {
            rig.model.on(REVIEWER, [step]);
            let said = rig.harness(&["review", "--no-checks", "--host", host]).failure();
            assert!(said.contains(why) && !said.contains("No findings"), "{said}");
        }
    });
}

#[test]
fn a_reviewer_works_whatever_the_users_sandbox_and_one_that_could_run_nothing_clears_nothing() {
    wired(|rig| {
        let settings = rig.scene.read("~/.claude/settings.json");
        let sandboxed = r#"{ "sandbox": { "enabled": true, "allowUnsandboxedCommands": false },"#;
        rig.scene.write("~/.claude/settings.json", settings.replacen('{', sandboxed, 1));
        for host in ["claude", "codex"] {
            let review = |command| {
                rig.model.on(REVIEWER, [Step::shell(command), answer(host, verdict(&[]))]);
                rig.harness(&["review", "--no-checks", "--host", host])
            };
            assert!(review("cat src/lib.rs").success().contains("No findings"));
            for broken in ["no-such-compiler", "echo 'bwrap: Operation not permitted' >&2; exit 1"] {
                assert!(
                    review(broken).failure().contains("every command that it ran failed"),
                    "{host}: {broken}"
                );
            }
        }
    });
}

#[test]
fn a_judge_of_another_family_rules_on_the_panels_findings() {
    wired(|rig| {
        let panel = "[review]\npanel = [{ host = 'codex' }, { host = 'codex', role = 'skeptic' }]\njudge = { host = 'claude' }";
        rig.scene.write("~/.harness/config.toml", panel);
        rig.scene.write("~/.harness/policies/roles/skeptic.md", "---\ndescription: Doubts\n---\nDoubt it.");
        let found = |title| answer("codex", verdict(&[finding(title, "src/lib.rs", 1)]));
        let ruling =
            |number: u32, upheld: bool| json!({ "finding": number, "upheld": upheld, "reason": "I ran it." });
        let review = |rulings: Value| {
            rig.model.on(REVIEWER, [Step::shell("echo meddled >>src/lib.rs"), found("Imagined")]);
            rig.model.on("# Your role: skeptic", [found("Real")]);
            rig.model
                .on(JUDGE, [Step::shell("cat src/lib.rs"), answer("claude", json!({ "rulings": rulings }))]);
            rig.harness(&["review", "--no-checks", "--json"])
        };

        let ruled = review(json!([ruling(2, true), ruling(1, false)])).json();
        assert_eq!([&ruled["findings"][0]["title"], &ruled["dismissed"][0]["title"]], ["Real", "Imagined"]);
        let heard = rig.model.heard(JUDGE);
        assert!(
            heard[0].contains("Imagined") && heard[1].contains("logout") && !heard[1].contains("meddled"),
            "{heard:?}"
        );

        assert!(review(json!([ruling(1, false)])).failure().contains("did not rule once"));
    });
}

#[test]
fn an_agent_that_was_asked_gets_the_other_hosts_review() {
    wired(|rig| {
        let run = || [Step::shell("harness review --no-checks")];
        assert!(rig.run(RealHost::Claude, run())[1].contains("have not asked for this one"));

        let prompt = "Get a harness review of this.";
        rig.model.on(prompt, run());
        rig.model.on(REVIEWER, [Step::shell("harness review"), answer("codex", verdict(&[]))]);
        Output::of(rig.headless(RealHost::Claude).arg(prompt), "").success();
        let heard = rig.model.heard(prompt);
        assert!(heard[1].contains("Codex (") && heard[1].contains("No findings"), "{}", heard[1]);
        assert!(rig.model.heard(REVIEWER)[1].contains("have not asked for this one"));
    });
}

#[test]
fn inside_codexs_sandbox_it_asks_for_the_user() {
    wired(|rig| {
        let prompt = "Get a harness review of this.";
        rig.model.on(prompt, [Step::shell("harness review")]);
        let sandboxed = ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", prompt];
        Output::of(rig.command("codex").args(sandboxed), "").success();
        assert!(rig.model.heard(prompt)[1].contains("Ask the user to run `harness review`"));
    });
}

#[test]
fn claude_takes_a_bound_role_as_its_agent() {
    wired(|rig| {
        rig.harness(&["role", "bind", "judge"]).success();
        let task = json!({ "subagent_type": "judge", "description": "Rule", "prompt": "Rule on it.", "run_in_background": false });
        rig.model.on("Rule on it.", [Step::say("Upheld.")]);
        rig.run(RealHost::Claude, [Step::Call("Agent".into(), task)]);
        assert_eq!(rig.model.heard("Rule on it.").len(), 1);
    });
}

#[test]
fn codex_takes_a_bound_role_as_its_agent() {
    wired(|rig| {
        rig.harness(&["role", "bind", "judge"]).success();
        rig.model.on("Rule on it.", [Step::Cue("briefed"), Step::say("Upheld.")]);
        let spawn = Step::Call(
            "multi_agent_v1__spawn_agent".into(),
            json!({ "agent_type": "judge", "message": "Rule on it." }),
        );
        let heard = rig.drive(rig.headless(RealHost::Codex).arg("--trust"), [spawn, Step::Await("briefed")]);
        assert!(rig.model.heard("Rule on it.").concat().contains(JUDGE), "{heard:?}");
    });
}

#[test]
fn a_run_started_through_a_link_to_another_copy_of_harness_fires_each_hook_once() {
    wired(|rig| {
        rig.scene.copy_programs_to("~/elsewhere");
        rig.scene.sh("ln -s elsewhere/harness ~/linked");
        for host in ["claude", "codex"] {
            rig.model.on(REVIEWER, [Step::shell("true"), answer(host, verdict(&[]))]);
            let mut review = rig.command(rig.scene.path("~/linked"));
            Output::of(review.args(["review", "--no-checks", "--host", host]), "").success();
        }
        assert_eq!(rig.scene.stored::<i64>("SELECT count(*) FROM prompts GROUP BY session"), [1, 1]);
    });
}
