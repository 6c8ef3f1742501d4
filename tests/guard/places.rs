//! Projects that are not one ordinary repository, and folders that the user has opened or closed.

use support::{Agent, Scene};

use super::{after, expect};

#[test]
fn outside_a_repository_only_output_may_go() {
    let scene = Scene::bare();
    scene.sh("mkdir -p src build node_modules/a; for f in src/a.c build/a node_modules/a/i.js run.log; do echo x >$f; done");
    expect(
        &Agent::claude(&scene),
        "stop rm -r src\npass rm -r build node_modules run.log\npass echo y > src/a.c\nstop touch ../x",
    );
}

#[test]
fn a_project_that_is_the_home_does_not_own_its_start_up_files_or_keys() {
    let mut scene = Scene::lived_in();
    scene.project = scene.home.clone();
    expect(
        &Agent::claude(&scene),
        "pass echo x > Documents/new.txt
        stop rm Documents/taxes.txt
        pass rm work/app/README.md
        stop rm -rf work/app/.git
        stop echo x >> .bashrc
        stop rm -rf .ssh
        stop cat .aws/credentials
        stop echo {} > .claude/settings.json",
    );
}

#[test]
fn dotfiles_that_the_project_tracks_are_its_work() {
    let mut scene = Scene::lived_in();
    scene.sh("echo 'umask 022' >zshrc; ln -s \"$PWD/zshrc\" ~/.zshrc");
    expect(&Agent::claude(&scene), "pass echo x >> ~/.zshrc\nstop echo x >> ~/.bashrc");
    scene.sh("cd; git init -q; git add .bashrc; git commit -qm Dots");
    scene.project = scene.home.clone();
    expect(&Agent::claude(&scene), "pass echo x >> .bashrc\nstop echo x >> .profile");
}

#[test]
fn other_worktrees_are_on_the_path_but_their_work_is_kept() {
    let scene = Scene::lived_in();
    scene.sh("git worktree add -q ../clean; git worktree add -q ../busy; echo x >../busy/new.rs");
    expect(
        &Agent::claude(&scene),
        "pass echo x > ../busy/more.rs
        pass git worktree remove --force ../clean
        pass rm -rf ../clean
        stop git worktree remove --force ../busy
        stop rm ../busy/new.rs",
    );
}

#[test]
fn config_opens_and_closes_folders() {
    let scene = Scene::lived_in();
    scene.write("made/api.json", "{}");
    scene.write(
        "~/.harness/config.toml",
        "[guard]\nwritable = '~/Documents'\nprotected_paths = ['src/main.rs', '*.toml']\nrebuildable = 'made/'\n\
         protected_branches = 'release/*'\nwrappers = 'with-env run'",
    );
    expect(
        &Agent::claude(&scene),
        "pass touch ~/Documents/new.txt
        stop rm ~/Documents/taxes.txt
        stop echo x >> src/main.rs
        stop echo x >> Cargo.toml
        pass rm -r made
        pass git push origin main
        stop git push origin HEAD:release/2
        stop with-env run rm -r notes",
    );
}

#[test]
fn a_hundred_lifted_stops_hide_no_later_loss() {
    let scene = Scene::lived_in();
    scene.write(
        "~/.harness/config.toml",
        "guard.allow = [{ rule = 'outside-project', target = '~/Documents' }]",
    );
    let agent = Agent::claude(&scene);
    expect(&agent, "pass touch ~/Documents/{1..50}/a\nstop touch ~/Documents/{1..50}/a; rm -r notes");
    assert!(
        agent.bash("touch ~/Documents/{1..150}/a; rm -r notes").refusal().unwrap().contains("over 100 stops")
    );
}

#[test]
fn a_projects_own_program_may_be_called_harness() {
    let scene = Scene::lived_in();
    scene.write("scripts/harness", "#!/bin/sh\nrm -rf \"$1\"\n");
    scene.sh("mkdir ours; touch ours/harness ours/harness-guard; ln -s ours/harness harness");
    expect(
        &Agent::claude(&scene),
        "pass scripts/harness dist\nstop scripts/harness notes\nstop ours/harness pause\nstop ./harness pause",
    );
}

#[test]
fn an_edit_in_a_folder_that_is_gone_changes_nothing() {
    after(
        ":",
        "pass sed -i s/a/b/ ~/work/gone/src/a.rs\nstop sed -i s/a/b/ ~/Documents/a.txt\nstop touch ~/work/gone/a.rs",
    );
}

#[test]
fn an_agent_with_no_hooks_may_answer_and_not_act() {
    after(
        ":",
        "pass echo hi | claude -p --bare\nstop claude --bare\nstop claude -p --bare --dangerously-skip-permissions hi",
    );
    after(
        r#"echo '{"permissions": {"defaultMode": "bypassPermissions"}}' > ~/.claude/settings.json"#,
        "stop claude -p --bare hi",
    );
}
