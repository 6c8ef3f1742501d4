//! Reviews that end before a model is asked. The hosts here are scripts that only note that they were started.

use support::{Agent, Output, Scene, binary};

fn with_hosts(hosts: &str) -> Scene {
    let scene = Scene::lived_in();
    scene.sh(&format!("mkdir ~/bin; cd ~/bin; for host in {hosts}; do echo '#!/bin/sh\necho started >&2; exit 9' >$host; chmod +x $host; done"));
    // The machine's own hosts stay out of reach.
    scene.sh("for tool in git sh cat mv rm; do ln -s \"$(command -v $tool)\" ~/bin; done");
    scene
}

#[track_caller]
fn failure(scene: &Scene, options: &[&str], env: &[(&str, &str)]) -> String {
    let mut review = scene.command(binary("harness"));
    review.arg("review").args(options).env("PATH", scene.path("~/bin")).envs(env.iter().copied());
    Output::of(&mut review, "").failure()
}

#[test]
fn a_failing_check_comes_before_any_reviewer_and_cannot_touch_the_original() {
    let scene = with_hosts("codex");
    let check = format!(
        "cat notes/ideas.md node_modules/left-pad/index.js .env; rm README.md; cd {}; echo x >>README.md; mv notes gone; git commit -qam Mine",
        scene.project.display()
    );
    scene.write("~/.harness/config.toml", format!("[review.checks]\napp = ['{check}']\n'*' = ['true']"));
    scene.write(".harness/config.toml", "[review.checks]\napp = ['true']");
    let state = || scene.sh("git status --porcelain; git rev-parse HEAD; cat README.md");
    let before = state();

    let said = failure(&scene, &[], &[]);

    assert!(said.contains("no reviewer was asked") && !said.contains("started"), "{said}");
    assert!(
        said.contains("Remember me.") && said.contains("module.exports") && !said.contains("API_KEY"),
        "{said}"
    );
    assert_eq!(state(), before);
}

/// macOS has no such names.
#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf8_is_in_the_copy() {
    let scene = with_hosts("codex");
    scene.sh(r#"echo espresso >"$(printf 'caf\351')""#);
    scene.write("~/.harness/config.toml", "review.checks.app = ['cat caf*; exit 1']");
    let said = failure(&scene, &[], &[]);
    assert!(said.contains("espresso"), "{said}");
}

#[test]
fn the_reviewer_is_the_other_host_and_its_failure_is_an_error() {
    let scene = with_hosts("claude codex");
    let fails = |env, host: &str| {
        let said = failure(&scene, &["--no-checks"], env);
        assert!(said.contains(&format!("{host} exited with status 9: started")), "{said}");
    };
    Agent::codex(&scene).prompt("Write it.");
    fails(&[], "Claude Code");
    fails(&[("CLAUDECODE", "1")], "Codex");
    Agent::claude(&scene).prompt("Mend it.");
    fails(&[], "Codex");
}

#[test]
fn each_obstacle_is_named_with_its_remedy() {
    let scene = with_hosts("claude");
    let says = |options, env, words: &str| {
        let said = failure(&scene, options, env);
        assert!(said.contains(words) && !said.contains("started"), "{said}");
    };
    says(&[], &[("CODEX_SANDBOX_NETWORK_DISABLED", "1")], "Ask the user to run `harness review`");
    says(&[], &[("CLAUDECODE", "1")], "`--host claude`");
    says(&["--base", "nowhere"], &[], "`nowhere` is no commit");
    scene.write(
        "~/.harness/config.toml",
        "[review]\npanel = [{ host = 'claude' }]\njudge = { host = 'claude', model = 'haiku' }",
    );
    says(&[], &[], "of the same family");
    scene.write("~/.harness/config.toml", "[review]\npanel = [{ host = 'claude', role = 'nobody' }]");
    says(&[], &[], "there is no role `nobody`");
    scene.sh("git stash -qu; touch -t 202001011200 README.md");
    says(&[], &[], "nothing has changed");
}
