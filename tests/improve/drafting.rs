//! `harness improve init`, through to a first proposal.

use support::Agent;

use super::*;

const INIT: [&str; 2] = ["improve", "init"];

#[test]
fn a_draft_has_the_projects_checks_and_what_failed_and_runs_as_it_is() {
    let scene = repository("");
    scene.sh("rm improve.toml; mkdir tests web; touch tests/a.py tests/b.py tests/c.py web/x deploy.sh");
    scene.write("Makefile", "test:\n\ttrue\n");
    commit(&scene);
    let (agents, root) = ([(); 2].map(|()| Agent::claude(&scene)), scene.project.display().to_string());
    for (agent, version) in agents.iter().zip(1..) {
        agent.ran(
            &format!("cd {root} && pytest {root}/tests/a.py 2>&1 | tail -20"),
            0,
            "=== 1 failed in 0.1s ===",
        );
        agent.ran(&format!("./deploy.sh v{version}"), 1, "No such target");
        for other in ["make test", "pytest tests/gone.py", "pytest && rm -r web", "git push", "grep x score"]
        {
            agent.ran(other, 1, "=== 1 failed in 0.1s ===");
        }
    }
    agents[0].ran("cd web && pytest ../tests/b.py", 1, "=== 2 failed in 0.1s ===");
    agents[0].ran("pytest tests/c.py", 1, "=== 3 failed in 0.1s ===");
    agents[0].ran("mypy .", 127, "bash: mypy: command not found");
    agents[0].ran("python3 -m pytest", 1, "/usr/bin/python3: No module named pytest");
    agents[0].ran("ruff check", 0, "All checks passed!");

    insta::assert_snapshot!(scene.tidy(&scene.harness(&INIT).success()), @r"
    Wrote ~/work/app/improve.toml, with 1 check of the project's own.
      make test
    The golden set has 4 commands that failed for your agents.
      golden/01-pytest-tests-a-py.sh: pytest ./tests/a.py
      golden/02-cd-web-pytest-tests-b-py.sh: cd web && pytest ../tests/b.py
      golden/03-pytest-tests-c-py.sh: pytest tests/c.py (held out)
      golden/04-deploy-sh-v1.sh: ./deploy.sh v1 (off, until you say that it is safe to repeat)
    Nothing was run. Read these files, commit them, and then: harness improve run
    ");
    let config = scene.read("improve.toml");
    assert_says(
        &config,
        &[
            "proposer = { host = \"claude\"",
            "files = [\"*Makefile\", \"tests/\"]",
            "# run = \"bash golden/04",
        ],
    );
    assert_says(&scene.harness(&INIT).failure(), &["improve.toml exists already"]);

    // Only the workers are changed, and the programs are stood in for.
    scene.write("improve.toml", format!("{WORKERS}{}", config.splitn(3, '\n').last().unwrap()));
    scene.write("~/bin/pytest", "#!/bin/sh\necho 7\ngrep -q 11 \"$(git rev-parse --show-toplevel)/score\"\n");
    scene.sh("printf '#!/bin/sh\n' > ~/bin/make; chmod +x ~/bin/*");
    commit(&scene);
    let idea = |task| json!({ "title": task, "task": task });
    scene.write("~/ideas.json", json!([idea("echo 11 > score"), idea("rm tests/a.py")]).to_string());
    let mut scene = scene;
    scene.env.push(("PATH", format!("{}:/usr/bin:/bin", scene.path("~/bin").display())));
    let shown = scene.harness(&["improve", "run"]).success();
    assert_says(
        &shown,
        &["proposed as p1: golden/01-pytest-tests-a-py 0 of 6 → 6 of 6", "protected path: tests/a.py"],
    );
}

#[test]
fn with_nothing_to_go_by_nothing_is_written() {
    let scene = repository("");
    scene.sh("rm improve.toml");
    assert_says(&scene.harness(&["improve", "run"]).failure(), &["`harness improve init` drafts one"]);
    assert_says(&scene.harness(&INIT).failure(), &["no build or test is known for app"]);

    scene.sh("touch pnpm-lock.yaml");
    Agent::claude(&scene).ran("pnpm vitest run", 0, " Tests  3 passed (3)");
    scene.harness(&INIT).success();
    assert_says(&scene.read("improve.toml"), &["setup = \"pnpm install", "run = \"pnpm vitest run\""]);
}

#[test]
fn what_the_checks_run_is_protected_and_what_they_test_is_not() {
    let scene = repository("");
    scene.write("Makefile", "test:\n\t./test.sh\n\tsh ci.sh\n");
    scene.write("test.sh", "#!/bin/sh\nsh app.sh\n");
    scene.sh("rm improve.toml; echo true > app.sh; echo true > ci.sh; chmod +x test.sh");
    commit(&scene);
    scene.harness(&INIT).success();
    assert_says(&scene.read("improve.toml"), &[r#"files = ["*Makefile", "ci.sh", "test.sh"]"#]);
}
