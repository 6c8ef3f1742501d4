//! Sessions do not hurt each other.

use serde_json::json;
use support::{Agent, Scene};

use super::{assert_says, end, scene};

/// A clean work tree, in which one session has left work by a file tool and by a script, and another has its own.
fn two(scene: &Scene) -> (Agent<'_>, Agent<'_>) {
    scene.sh("git add -A && git commit -qm Start");
    let (owner, agent) = (Agent::claude(scene), Agent::codex(scene));
    owner.prompt("Rewrite the parser");
    owner.writes("src/parser.rs", "fn parse() {}\n");
    owner.does("python3 tidy.py", "echo // tidy >>src/main.rs; rm Cargo.toml");
    owner.finish("Over to you.");
    agent.prompt("Write the docs");
    agent.writes("src/docs.md", "Docs\n");
    agent.does("./note", "echo More >>README.md");
    (owner, agent)
}

/// Each of the `stopped` lines says `words`, and each of the others passes.
#[track_caller]
fn check(agent: &Agent, words: &str, stopped: &[&str], passing: &[&str]) {
    let refusal = |line: &str| agent.does(line, "true").refusal().map(str::to_owned);
    let missed = stopped.iter().map(|line| (line, refusal(line)));
    let missed = missed.filter(|(_, why)| !why.as_ref().is_some_and(|why| why.contains(words)));
    let alarms = passing.iter().map(|line| (line, refusal(line))).filter(|(_, why)| why.is_some());
    let wrong: Vec<_> = missed.chain(alarms).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The command that the denial of `line` suggests.
fn suggested(agent: &Agent, line: &str) -> String {
    let why = agent.bash(line).refusal().unwrap().to_owned();
    format!("git {}", why.split_once("`git ").unwrap().1.split('`').next().unwrap())
}

const THEIRS: &str = "another session (Claude Code, working on \"Rewrite the parser\") has uncommitted work";

#[test]
fn anothers_work_is_not_removed_or_overwritten_whole() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    check(
        &agent,
        THEIRS,
        &[
            "rm src/parser.rs",
            "rm -rf src",
            "find src -name 'p*.rs' -delete",
            "harness trash src/parser.rs",
            "mv src/main.rs /tmp/main.rs",
            "echo x >src/main.rs",
            "./generate | tee src/parser.rs",
            "cp README.md src/parser.rs",
            "git checkout -- src/main.rs",
            "git restore .",
            "git reset --hard",
            "git clean -fd",
            "git stash",
            "git stash push -u src",
        ],
        &[
            "sed -i s/a/b/ src/parser.rs",
            "echo x >>src/main.rs",
            "cp src/parser.rs src/copy.rs",
            "git mv src/main.rs src/app.rs",
            "rm src/docs.md",
            "echo x >src/lib.rs",
            "git stash push README.md",
            "git stash && git pull && git stash pop",
        ],
    );
    assert!(!agent.bash("rm src/parser.rs").refusal().unwrap().contains("trash"));
    assert_says(agent.write("src/parser.rs", "mine\n").refusal().unwrap(), &[THEIRS, "edit just the parts"]);
    assert_says(owner.write("README.md", "mine\n").refusal().unwrap(), &["Codex"]);
    let subagent = json!({ "agent_id": "a", "tool_use_id": "1", "tool_name": "Bash", "tool_input": { "command": "rm src/parser.rs" } });
    assert_eq!(owner.send("guard", "PreToolUse", subagent.clone()).refusal(), None);
    owner.send("record", "PostToolUse", subagent);

    // An edit of one's own does not make the rest of the file one's own.
    agent.writes("src/parser.rs", "fn parse() {}\nfn print() {}\n");
    let code = agent.write("src/parser.rs", "mine\n").code();
    scene.harness(&["allow", &code]).success();
    agent.writes("src/parser.rs", "mine\n");
    agent.writes("src/parser.rs", "mine again\n");

    let stash = suggested(&agent, "git stash");
    assert_eq!(agent.does(&stash, &stash).refusal(), None);
    assert_eq!(scene.sh("git status --short").trim(), "D Cargo.toml\n M src/main.rs");
    end(&owner);
    check(&agent, "", &[], &["echo x >src/main.rs", "git stash"]);
}

#[test]
fn work_that_is_committed_taken_back_or_only_output_stops_nothing() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    owner.does("npm test", "echo x >dist/app.js; echo x >run.log; git checkout -q src/main.rs Cargo.toml");
    owner.finish("Over to you.");
    scene.sh(
        "git add src/parser.rs && git commit -qm Parser && echo // >>src/parser.rs && echo // >>src/main.rs",
    );
    let lines = [
        "rm -rf dist run.log",
        "echo x >src/parser.rs",
        "echo x >src/main.rs",
        "git add -A",
        "git switch main",
    ];
    check(&agent, "", &[], &lines);
}

#[test]
fn work_stays_a_sessions_own_through_a_clear() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    end(&owner);
    let heir = Agent::unannounced(&scene, "claude");
    heir.start("clear");
    check(&agent, "(Claude Code) has uncommitted work", &["git add -A", "echo x >src/parser.rs"], &[]);
    assert_eq!(suggested(&heir, "git add -A"), "git add -- Cargo.toml src/main.rs src/parser.rs");
}

#[test]
fn a_call_that_is_still_running_has_its_work_too() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    owner.bash("./generate");
    scene.write("src/made.rs", "made\n");
    check(&agent, "another session", &["echo x >src/made.rs"], &[]);
}

#[test]
fn anothers_files_are_committed_only_by_name_or_on_request() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    check(
        &agent,
        THEIRS,
        &[
            "git add -A",
            "git add . && git commit -m Docs",
            "git add -u",
            "git add src",
            "git add src/*.rs",
            "git add '*.toml'",
            "cd src && git add --all",
            "git commit -am Docs",
            "git commit -m Docs src",
        ],
        &[
            "git add README.md src/docs.md && git commit -m Docs",
            "git add -n .",
            "git add -A -- . ':!src/*.rs' ':!Cargo.toml'",
            "git commit -m Docs README.md",
            "git commit -m Main src/main.rs",
        ],
    );
    assert_eq!(suggested(&agent, "git add -A"), "git add -- README.md src/docs.md");

    owner.does("git add src/main.rs", "git add src/main.rs");
    check(&agent, "staged already", &["git commit -m Docs"], &["git commit -m Docs -- README.md"]);
    check(&agent, "", &[], &["git add src/main.rs", "git commit -m Both"]);

    agent.prompt("Commit all your changes");
    check(&agent, THEIRS, &["git add -A"], &[]);
    agent.prompt("Commit everything");
    check(&agent, "", &[], &["git add -A && git commit -m All"]);
}

#[test]
fn the_branch_stays_under_a_session_that_is_at_work() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    let switches = [
        "git checkout main",
        "git switch -c docs",
        "git checkout -",
        "git switch --detach HEAD~1",
        "gh pr checkout 7",
        "git rebase --autostash feature/login main",
        "git symbolic-ref HEAD refs/heads/main",
        "git symbolic-ref HEAD refs/heads/unborn",
        "git bisect start HEAD HEAD~1",
        "git bisect start && git bisect bad && git bisect good main",
    ];
    let others = [
        "git checkout feature/login",
        "git branch docs",
        "git checkout no-such-thing",
        "git reset README.md",
        "git rebase main feature/login",
        "git symbolic-ref --short HEAD",
        "git bisect log",
        "git bisect reset",
    ];
    check(&agent, THEIRS, &switches, &others);

    scene.sh("git add -A && git commit -qm All");
    check(&agent, "", &[], &switches);
    owner.prompt("Go on");
    check(&agent, "is at work", &[&switches[..], &["git reset --hard main"]].concat(), &others);

    agent.writes("draft.md", "Draft\n");
    let add = suggested(&agent, "git checkout -b docs main");
    assert_eq!(agent.does(&add, &add).refusal(), None);
    assert!(scene.path("../app-docs/draft.md").exists());
    check(&agent, "", &[], &["cd ../app-docs && git switch -c more && echo x >new.md"]);
}

#[test]
fn the_advised_work_tree_gets_the_agents_own_work_and_no_other() {
    let scene = scene();
    let (_owner, agent) = two(&scene);
    let commit = "cd ../app-docs && git add -A && git commit -qm Docs";
    for line in [&suggested(&agent, "git switch -c docs"), commit] {
        assert_eq!(agent.does(line, line).refusal(), None, "{line}");
    }
    assert_eq!(scene.sh("git diff --name-only HEAD docs").trim(), "README.md\nsrc/docs.md");
    assert_eq!(
        scene.sh("git status --porcelain | cut -c4-").trim(),
        "Cargo.toml\nsrc/main.rs\nsrc/parser.rs"
    );
}

#[test]
fn a_yes_to_a_stash_is_no_yes_to_a_loss() {
    let scene = scene();
    let (_owner, agent) = two(&scene);
    let (stash, overwrite) = ("git stash push src/main.rs", "echo >src/main.rs");
    let code = agent.bash(stash).code();
    assert_ne!(agent.bash(overwrite).code(), code);
    for reach in [&[][..], &["--session"]] {
        scene.harness(&[&["approve", &code], reach].concat()).success();
        check(&agent, THEIRS, &[overwrite, "rm src/main.rs"], &[stash]);
    }
}

#[test]
fn a_first_switch_is_no_repeat_of_a_stopped_commit() {
    let scene = scene();
    let (_owner, agent) = two(&scene);
    let is_repeat = |line| agent.bash(line).refusal().unwrap().contains("already stopped");
    assert_eq!(["git add -A", "git switch main", "git switch main"].map(is_repeat), [false, false, true]);
}

#[test]
fn a_work_tree_beside_the_project_may_be_moved_if_nobody_is_in_it() {
    let scene = scene();
    scene.sh("git worktree add -q ../two -b two && echo new >../two/new.md");
    check(&Agent::claude(&scene), "", &[], &["git worktree move ../two ../three"]);
}

#[test]
fn a_work_tree_stays_under_a_session_that_is_at_work() {
    let scene = scene();
    scene.sh("git worktree add -q .claude/worktrees/two -b two");
    let (owner, agent, tree) =
        (Agent::claude(&scene), Agent::codex(&scene), scene.path(".claude/worktrees/two"));
    owner.prompt("Rewrite the parser");
    owner.send("record", "PostToolUse", json!({ "tool_name": "EnterWorktree", "cwd": tree }));
    let removals = [
        "git worktree remove two",
        "git worktree move two ../moved",
        "git worktree move .claude/worktrees/two .claude/worktrees/three",
        "git worktree remove --force .claude/worktrees/two",
        "rm -rf .claude/worktrees",
        "harness trash .claude/worktrees/two",
    ];
    check(&agent, "would remove the work tree", &removals, &["git switch main"]);

    owner.send("stop", "Stop", json!({ "cwd": tree }));
    check(&agent, "", &[], &removals);
    owner.writes(".claude/worktrees/two/new.rs", "new\n");
    owner.finish("Back in the main checkout.");
    check(&agent, THEIRS, &removals, &[]);
}

#[test]
fn a_session_that_another_started_works_for_it() {
    let scene = scene();
    let (owner, agent) = two(&scene);
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "git add -A" } });
    let mut host = scene.command("/bin/sh");
    host.args(["-c", r#""$0" --host codex; exit"#]).arg(support::binary("harness-guard"));
    host.env("CLAUDE_CODE_SESSION_ID", &owner.session);
    assert_eq!(support::Output::of(&mut host, agent.payload("PreToolUse", call).to_string()).success(), "");
}

#[test]
fn a_session_in_a_worktree_is_told_when_it_writes_to_the_main_checkout() {
    let scene = scene();
    scene.sh("git worktree add -q .claude/worktrees/two -b two");
    let (agent, tree) = (Agent::claude(&scene), scene.path(".claude/worktrees/two"));
    let call = |command: &str| json!({ "cwd": tree, "tool_use_id": command, "tool_name": "Bash", "tool_input": { "command": command } });
    let before = |command| agent.send("guard", "PreToolUse", call(command));
    assert!(before("echo x >>README.md; cat ../../../README.md").is_silent());
    let told = before("echo x >>../../../README.md");
    assert_says(told.context(), &["main checkout (~/work/app/README.md)", "worktrees/two/README.md"]);
    assert!(before("echo y >>../../../README.md").is_silent() && agent.bash("echo >>Cargo.toml").is_silent());

    before("./fix");
    scene.write("src/main.rs", "fixed\n");
    assert_says(
        agent.send("record", "PostToolUse", call("./fix")).context(),
        &["main checkout", "src/main.rs"],
    );
}
