//! From receipts to findings, and from a fix to its verdict.

use serde_json::json;
use support::{Agent, Scene, assert_says};

use super::{harvest, id, titles};

const EXPORT: &str = "python3 .claude/skills/report/export.py";

/// Does `step` so many times, in three sessions.
fn repeat(scene: &Scene, times: usize, step: impl Fn(&Agent, usize)) {
    let agents = [(); 3].map(|()| Agent::claude(scene));
    (0..times).for_each(|turn| step(&agents[turn % 3], turn));
}

/// Approves the one finding, and starts another session.
fn approved(scene: &Scene) -> Agent<'_> {
    let [finding] = &harvest(scene)[..] else { panic!("not one finding: {:?}", titles(&scene.inbox())) };
    scene.harness(&["approve", id(finding)]).success();
    scene.harness(&["rule", "check"]).success();
    Agent::claude(scene)
}

fn crash(agent: &Agent, turn: usize) {
    let error = format!(
        "Traceback (most recent call last):\n  File \"export.py\", line {turn}\nKeyError: 'row{turn}'"
    );
    agent.ran(&format!("cd docs && {EXPORT} {turn}.csv"), 1, &error);
}

#[test]
fn a_dozen_like_failures_are_one_finding_with_the_whole_story() {
    let scene = Scene::bare();
    repeat(&scene, 12, |agent, turn| {
        crash(agent, turn);
        agent.ran("cat notes.txt", 0, "");
        agent.ran(&format!("{EXPORT} --legacy"), 0, "done");
    });
    let items = harvest(&scene);
    assert_eq!(titles(&items), ["`report/export.py` failed 12 times: KeyError: …"]);
    let body = items[0]["body"].as_str().unwrap();
    for part in [
        "12 of 24 calls (50%), in 3 sessions",
        "wasted: 24",
        "export.py --legacy",
        "code of the skill `report`",
        "'row11'",
    ] {
        assert!(body.contains(part), "{part} is not in {body}");
    }
    assert_eq!(scene.harness(&["harvest", "--json"]).json()["failures"]["read"], 0);
    assert_eq!(titles(&scene.inbox()), titles(&items));

    scene.harness(&["reject", id(&items[0])]).success();
    repeat(&scene, 2, crash);
    assert!(harvest(&scene).is_empty());
}

#[test]
fn a_few_failures_one_bad_session_red_tests_and_empty_searches_are_noise() {
    let scene = Scene::bare();
    repeat(&scene, 3, crash);
    let alone = Agent::claude(&scene);
    repeat(&scene, 12, |agent, _| {
        alone.ran("terraform plan", 1, "Error: no credentials");
        agent.ran(
            "cargo test",
            101,
            "test result: FAILED. 3 passed; 1 failed; 0 ignored\nerror: test failed",
        );
        agent.ran(
            "./scripts/test.sh",
            1,
            "FAILED tests/test_a.py::test_b\n=== 1 failed, 2 passed in 0.1s ===",
        );
        agent.ran("git merge main", 1, "Automatic merge failed; fix conflicts and then commit the result.");
        agent.ran("git log | grep fix", 1, "");
    });
    assert!(harvest(&scene).is_empty());
}

#[test]
fn a_test_runner_that_cannot_start_is_no_red_test() {
    let scene = Scene::bare();
    repeat(&scene, 12, |agent, _| {
        agent.ran("pytest -q", 127, "bash: line 1: pytest: command not found");
        agent.ran("python3 -m pytest -q", 0, "3 passed in 0.1s");
    });
    let items = harvest(&scene);
    assert_eq!(items.len(), 1);
    assert_eq!(items[0]["detail"]["worked"], "python3 -m pytest -q");
    let agent = approved(&scene);
    assert_says(agent.bash("pytest -x tests").context(), &["Put `python3 -m` in front"]);
    assert!(agent.bash("python3 -m pytest -x").is_silent());
}

#[test]
fn a_missing_program_stops_no_call_that_may_find_it() {
    let scene = Scene::bare();
    repeat(&scene, 3, |agent, _| {
        agent.ran("python -m pytest", 127, "bash: python: command not found");
        agent.ran("python3 -m pytest", 0, "3 passed in 0.1s");
    });
    let agent = approved(&scene);
    assert!(agent.bash("python3 -m pytest").is_silent());
    assert_says(agent.bash("python -m pytest").context(), &["Use `python3`"]);
    for call in
        [".venv/bin/python -m pytest", "uv run python x.py", ". .venv/bin/activate && python -m pytest"]
    {
        assert!(agent.bash(call).refusal().is_none(), "{call}");
    }
}

const NO_MANIFEST: &str = "npm error code ENOENT\nnpm error syscall open\nnpm error path /app/package.json\n\
    npm error enoent Could not read package.json: Error: ENOENT: no such file or directory";

#[test]
fn a_command_that_works_after_a_cd_is_stopped_in_the_wrong_folder_alone() {
    for (command, exit, error) in [
        ("npm test", 254, NO_MANIFEST),
        ("npm test 2>&1 | tail -20", 0, NO_MANIFEST),
        ("cargo test", 101, "error: could not find `Cargo.toml` in `/app` or any parent directory"),
        ("make lint", 2, "make: *** No rule to make target 'lint'.  Stop."),
        (
            "python3 manage.py migrate",
            2,
            "python3: can't open file '/app/manage.py': No such file or directory",
        ),
        ("./up.sh", 127, "bash: ./up.sh: No such file or directory"),
    ] {
        let scene = Scene::bare();
        scene.write("web/notes.txt", "");
        let right = format!("cd web && {command}");
        repeat(&scene, 3, |agent, _| {
            agent.ran(command, exit, error);
            agent.ran("ls", 0, "web");
            agent.ran(&right, 0, "ok");
        });
        let agent = approved(&scene);
        assert_says(agent.bash(command).refusal().expect(command), &["as in `cd web && "]);
        assert!(agent.bash(&right).is_silent(), "{right}");
        assert!(agent.bash("npm test --prefix web").is_silent());
    }
}

#[test]
fn the_right_folder_is_learnt_from_a_host_whose_folder_follows_the_cd() {
    let scene = Scene::bare();
    scene.sh("git init -q . && mkdir web");
    let ran = |agent: &Agent, folder: &str, command: &str, exit, output| {
        let (event, mut report) = support::command_report(command, exit, output);
        report["cwd"] = json!(scene.path(folder));
        agent.send("record", event, report);
    };
    repeat(&scene, 3, |agent, turn| {
        let command = format!("pytest tests/test_{turn}.py");
        ran(agent, "web", &command, 4, "ERROR: file or directory not found: tests/x.py");
        ran(agent, "", &format!("cd .. && {command}"), 0, "1 passed in 0.1s");
    });
    let agent = approved(&scene);
    assert!(agent.bash("pytest tests").is_silent());
    assert_says(agent.bash("cd web && pytest tests").context(), &["run it in the project's top folder"]);
}

#[test]
fn a_folder_in_which_the_command_has_worked_is_not_the_wrong_one() {
    let scene = Scene::bare();
    repeat(&scene, 3, |agent, _| {
        agent.ran("npm test", 254, NO_MANIFEST);
        agent.ran("cd web && npm test", 0, "ok");
    });
    Agent::claude(&scene).ran("npm test", 0, "ok");
    assert!(harvest(&scene).is_empty());
}

#[test]
fn scattered_errors_point_at_the_text() {
    let scene = Scene::bare();
    let errors = ["stage is required", "unknown field owner", "date must be ISO", "no such pipeline"];
    repeat(&scene, 12, |agent, turn| {
        let call =
            json!({ "tool_name": "mcp__crm__add", "tool_input": { "n": turn }, "error": errors[turn % 4] });
        agent.send("record", "PostToolUseFailure", call);
    });
    let items = harvest(&scene);
    assert_eq!(titles(&items), ["`mcp__crm__add` failed 12 times, in 4 ways"]);
    assert!(items[0]["body"].as_str().unwrap().contains("points at the text"));
    assert_says(approved(&scene).before("mcp__crm__add", json!({})).context(), &["no such pipeline"]);
}

#[test]
fn after_a_fix_it_says_whether_the_rate_fell() {
    for (exit, verdict) in [(0, "rate fell"), (1, "rate did not fall")] {
        let scene = Scene::bare();
        repeat(&scene, 12, crash);
        scene.harness(&["approve", id(&harvest(&scene)[0])]).success();
        assert!(scene.harness(&["harvest"]).success().contains("too early"));
        assert!(scene.inbox().is_empty());

        repeat(&scene, 12, |agent, _| drop(agent.ran(EXPORT, exit, "ValueError: another fault")));
        let items = harvest(&scene);
        let told = items.iter().find(|item| item["title"].as_str().unwrap().contains(verdict)).unwrap();
        scene.harness(&["approve", id(told)]).success();
        assert_eq!(harvest(&scene).len(), items.len() - 1);
    }
}

#[test]
fn a_script_that_keeps_being_rewritten_is_surfaced() {
    let scene = Scene::bare();
    repeat(&scene, 3, |agent, turn| {
        let script = format!(
            "import csv\nrows = list(csv.DictReader(open('day{turn}.csv')))\nprint(sum(float(r['amount']) for r in rows))"
        );
        agent.ran(&format!("python3 - <<'EOF'\n{script}\nEOF"), 0, "12");
        agent.ran("python3 -c 'print(1 + 1)'", 0, "2");
        let idiom =
            "import json,sys; print(json.dumps({k: v for k, v in json.load(sys.stdin).items() if k in";
        agent.ran(
            &format!(
                "cat a | python3 -c '{idiom} {}}}, indent=2))'",
                ["os.environ", "sys.argv", "dir()"][turn]
            ),
            0,
            "{}",
        );
    });
    let items = harvest(&scene);
    assert!(items.len() == 1 && titles(&items)[0].contains("written 3 times in 3 sessions"), "{items:?}");
    scene.harness(&["approve", id(&items[0])]).success();
    assert!(harvest(&scene).is_empty());

    let told = Agent::unannounced(&scene, "claude").start("startup").context().to_owned();
    let call = told.split('`').find(|code| code.starts_with("python3 - day2.csv < ")).expect(&told);
    assert_says(
        &scene.sh("cat ~/.harness/policies/scripts/*.py"),
        &["import sys\n", "open(sys.argv[1])", "r['amount']"],
    );
    assert!(Agent::claude(&scene).bash(call).is_silent());
    repeat(&scene, 9, |agent, _| drop(agent.ran(call, 0, "12")));
    assert_says(titles(&harvest(&scene))[0], &["rate fell", "Saved so far"]);
}

#[test]
fn a_wrapper_that_refuses_is_blamed_and_stopped_and_the_file_that_taught_it_is_corrected() {
    for wrapper in ["rtk", "slim"] {
        let scene = Scene::bare();
        scene.write("package.json", r#"{"scripts": {"lint": "biome check"}}"#);
        scene.write(
            "AGENTS.md",
            format!("\u{feff}Test with `{wrapper} bun run test`.\r\nPush with `{wrapper} git push`.\r\n"),
        );
        let error = format!("error: unrecognized subcommand 'bun'\n\nUsage: {wrapper} [OPTIONS] <COMMAND>");
        repeat(&scene, 3, |agent, turn| {
            let (tail, exit) = [("", 2), (" 2>&1 | tail -20", 0)][turn % 2];
            agent.ran(&format!("{wrapper} bun run test{tail}"), exit, &error);
            agent.ran(&format!("{wrapper} git status"), 0, "clean");
            agent.ran(&format!("bun run test{tail}"), 0, "3 pass");
        });
        assert_eq!(
            titles(&harvest(&scene)),
            [format!("`{wrapper} bun` failed 3 times: error: unrecognized subcommand 'bun'")]
        );
        scene.sh(r"printf 'Be brief.\r\n' >> AGENTS.md");

        let agent = approved(&scene);
        let refusal = format!("Leave out \"{wrapper}\", as in `bun run test`");
        assert_says(agent.bash(&format!("cd . && {wrapper} bun run lint")).refusal().unwrap(), &[&refusal]);
        assert!(agent.bash(&format!("{wrapper} git status; bun run lint")).is_silent());
        assert_eq!(
            std::fs::read_to_string(scene.path("AGENTS.md")).unwrap(),
            format!("\u{feff}Test with `bun run test`.\r\nPush with `{wrapper} git push`.\r\nBe brief.\r\n")
        );
    }
}

#[test]
fn what_fails_behind_an_unlisted_wrapper_is_not_the_wrappers_fault() {
    let scene = Scene::bare();
    repeat(&scene, 12, |agent, _| {
        agent.ran(
            "slim cargo test",
            101,
            "test result: FAILED. 3 passed; 1 failed; 0 ignored\nerror: test failed",
        );
        agent.ran("slim -q -- python3 sync.py", 1, "Traceback (most recent call last):\nKeyError: 'id'");
    });
    assert_eq!(titles(&harvest(&scene)), ["`sync.py` failed 12 times: KeyError: …"]);
}

#[test]
fn a_call_that_has_ever_worked_is_not_blocked() {
    let scene = Scene::bare();
    repeat(&scene, 12, |agent, turn| {
        agent.ran(&format!("gh pr diff {turn} --stat"), 1, "unknown flag: --stat");
        agent.ran(&format!("gh pr diff {turn} --name-only"), 0, "a.rs");
    });
    Agent::claude(&scene).ran("gh pr diff 7 --stat", 0, "a.rs | 2");
    let answer = approved(&scene).bash("gh pr diff 9 --stat");
    assert!(answer.refusal().is_none());
    assert_says(answer.context(), &["Use `--name-only` in place of \"--stat\""]);
}

#[test]
fn a_skills_failure_is_noted_in_the_skill() {
    let (scene, skill) = (Scene::bare(), ".claude/skills/report/SKILL.md");
    scene.write(skill, "# Report\nRun export.py.\n");
    repeat(&scene, 12, |agent, turn| {
        agent.ran(&format!("{EXPORT} {turn}.csv"), 1, "KeyError: 'row'");
        agent.ran(&format!("{EXPORT} {turn}.csv --legacy"), 0, "done");
    });
    approved(&scene);
    assert_says(&scene.read(skill), &["Run export.py.\n\n`report/export.py` often fails", "Add `--legacy`"]);
}

#[test]
fn failures_in_old_transcripts_are_found_kept_open_and_measured_against() {
    let scene = Scene::bare();
    for session in ["a", "b", "c"] {
        let calls = [
            ("cat -A a.txt", true, "Exit code 1\ncat: illegal option -- A"),
            ("od -c a.txt", false, "0000000"),
        ];
        let rows = calls.into_iter().enumerate().flat_map(|(number, (command, failed, output))| {
            let id = format!("{session}{number}");
            let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
            let result = json!({ "type": "tool_result", "tool_use_id": id, "is_error": failed, "content": output });
            [("assistant", call), ("user", result)].map(|(role, block)| {
                let (at, message) = (format!("2020-01-01T10:00:0{number}Z"), json!({ "role": role, "content": [block] }));
                format!("{}\n", json!({ "type": role, "sessionId": session, "cwd": scene.path(""), "timestamp": at, "message": message }))
            })
        });
        scene.write(&format!("~/.claude/projects/app/{session}.jsonl"), rows.collect::<String>());
    }
    assert_says(&scene.harness(&["harvest", "--past"]).success(), &["`cat` failed 3 times"]);
    let agent = approved(&scene);
    assert_says(agent.bash("cat -A b.txt").refusal().unwrap(), &["od -c"]);
    assert!(agent.bash("cat b.txt").is_silent());
    let fixes = &scene.harness(&["harvest", "--json"]).json()["failures"]["fixes"];
    assert_eq!(fixes[0]["before"], json!({ "failures": 3, "calls": 6 }));
}
