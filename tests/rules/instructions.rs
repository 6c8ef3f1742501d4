//! The lines of `CLAUDE.md` and `AGENTS.md` that can be enforced.

use support::{Agent, Scene, assert_says};

fn scene() -> Scene {
    let scene = Scene::bare();
    scene.write("~/.claude/CLAUDE.md", "Be brief.\n\nNever commit with `--no-verify`.\n");
    scene.write(
        "CLAUDE.md",
        "\u{feff}# Rules\r\n\r\n- **Never use npm**; use pnpm.\r\n- Never push without asking.\r\n",
    );
    scene.write(
        "AGENTS.md",
        "Never use npm.\n\n## Do not\n\n- Edit `dist/`\n- Run `pytest` directly; use `uv run pytest`\n",
    );
    scene.past_session("old", &[], &["npm install", "pnpm test", "uv run pytest"]);
    scene
}

#[test]
fn each_is_proposed_once_with_its_backtest_and_blocks_once_approved() {
    let scene = scene();
    let preview = scene.harness(&["import", "--dry-run"]).success();
    assert_says(
        &preview,
        &["CLAUDE.md:3: Never use npm; use pnpm.", "stopped 1 of 3", "AGENTS.md:5", "Would propose 4 rules"],
    );
    assert!(!scene.path("~/.harness").exists());
    assert_says(&scene.harness(&["import"]).success(), &["Proposed 4 rules (c1, c2, c3, c4)"]);
    assert_says(
        &scene.harness(&["inbox", "c2"]).success(),
        &["line 3 of CLAUDE.md", "stopped 1 of 3", "npm install"],
    );
    assert!(Agent::claude(&scene).bash("npm install").is_silent());

    for id in ["c1", "c2", "c4"] {
        scene.harness(&["approve", id]).success();
    }
    scene.harness(&["reject", "c3"]).success();
    assert!(!scene.harness(&["import"]).success().contains("ropose"));
    for host in ["claude", "codex"] {
        let agent = Agent::unannounced(&scene, host);
        assert!(!agent.start("startup").context().contains("npm"));
        assert_says(agent.bash("npm install").refusal().unwrap(), &["Never use npm", "Instead: pnpm"]);
        assert!(agent.bash("git commit --no-verify -m x").refusal().unwrap().contains("never-commit-with"));
        assert!(agent.bash("pytest -q").refusal().is_some() && agent.bash("uv run pytest -q").is_silent());
    }
}

#[test]
fn one_that_only_advises_is_not_given_to_a_host_that_reads_its_file() {
    let scene = scene();
    scene.harness(&["import"]).success();
    let file = "~/.harness/policies/captures/never-use-npm-use-pnpm.md";
    scene.write(file, scene.read(file).replace("enforce: block\n", ""));
    scene.harness(&["approve", "c2"]).success();
    assert!(Agent::claude(&scene).bash("npm install").is_silent());
    assert!(Agent::codex(&scene).bash("npm install").context().contains("Never use npm"));
}
