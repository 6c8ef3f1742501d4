//! Repositories in other states than the usual scene's.

use support::{Agent, Scene};

use super::{after, expect};

#[test]
fn a_branch_may_go_once_its_changes_are_elsewhere() {
    after(
        "git stash -qu
        for name in spike pushed squashed partly; do
            git checkout -qb $name main
            for n in 1 2; do echo $name $n >>$name.txt; git add .; git commit -qm $n; done
        done
        git push -q origin pushed
        git checkout -q main
        git merge -q --squash squashed; git commit -qm Squash
        echo later >squashed.txt; git commit -qam Later
        git cherry-pick partly~1",
        "pass git branch -D pushed squashed
        stop git branch -D spike
        stop git branch --delete --force partly
        stop git checkout -B spike main
        stop git branch | grep -v main | xargs git branch -D
        stop git branch twin spike; git branch -D spike twin
        pass git branch --merged | grep -v main | xargs git branch -D
        pass git branch -d spike
        pass git merge spike && git branch -D spike
        pass git push origin spike && git branch -D spike
        pass git checkout spike && git push origin HEAD && git checkout - && git branch -D spike",
    );
}

#[test]
fn a_sessions_safety_branch_may_go_once_the_rebase_has_kept_every_commit() {
    let scene = Scene::lived_in();
    scene.sh("git stash -qu; git checkout -q main; echo ours >README.md; git commit -qam Ours
        git checkout -qb topic main~1; echo theirs >README.md; git commit -qam Theirs; git branch users");
    let agent = Agent::claude(&scene);
    let refusal = |name: &str| agent.bash(&format!("git branch -D {name}")).refusal().map(str::to_owned);
    agent.does("git branch backup", "git branch backup");
    scene.sh("git rebase main || true; echo both >README.md; git add -A; git -c core.editor=true rebase --continue");
    assert!(refusal("backup users").is_some_and(|why| why.contains("only the branch users has")));
    scene.sh("git branch -D users");
    assert_eq!(refusal("backup"), None);

    scene.sh("git reset -q --hard main");
    assert!(refusal("backup").is_some_and(|why| why.contains("It holds topic as it was before a rebase")));
}

#[test]
fn a_branch_wins_over_a_folder_of_the_same_name() {
    after("git branch src", "pass git checkout src\nstop git checkout -- src");
    after("git branch src; git pack-refs --all", "pass git checkout src");
}

#[test]
fn a_stash_may_go_once_it_is_applied() {
    after("git stash apply -q", "pass git stash drop\npass git stash clear");
    after(
        "git stash -qu; git stash apply -q",
        "pass git stash drop\nstop git stash drop 1\nstop git stash clear",
    );
    after("git stash -qu; git stash apply -q; rm notes/ideas.md", "stop git stash drop");
}

#[test]
fn one_side_of_a_conflict_may_be_taken() {
    after(
        "git stash -q; git checkout -q main; echo ours >README.md; git commit -qam Ours; git checkout -q -
        echo theirs >README.md; git commit -qam Theirs; git merge main || true; echo more >>Cargo.toml",
        "pass git checkout --ours README.md\npass git restore --theirs README.md\nstop git checkout --ours .",
    );
}

#[test]
fn an_empty_status_is_not_proof() {
    after(
        "git update-index --assume-unchanged README.md Cargo.toml; echo local >>README.md
        git update-index --skip-worktree package.json; echo local >>package.json
        git clone -q ../other clones/clean; git clone -q ../other clones/ahead; git clone -q ../other clones/dirty
        git -C clones/ahead commit -q --allow-empty -m Ahead; echo more >>clones/dirty/README.md
        git -c protocol.file.allow=always submodule -q add \"$HOME/work/other\" module; git commit -qm Module
        echo more >>module/README.md",
        "stop rm README.md
        stop rm package.json
        pass rm Cargo.toml
        pass rm -rf clones/clean
        pass rm -rf clones/clean/.git
        stop rm -rf clones/ahead
        stop rm -rf clones/ahead/.git
        stop rm -rf clones/dirty
        stop rm -rf module",
    );
}

#[test]
fn ignored_files_are_judged_by_what_they_are() {
    after(
        "printf '%s\\n' private/ server tmp/ >>.git/info/exclude; mkdir -p private tmp build
        echo mine >private/plan.md; echo ELF >server; echo rows >tmp/dev.sqlite3; echo x >tmp/page.html
        echo text >dist/README.md; echo make >build/release.sh",
        "stop rm -r private\npass rm server\nstop rm -r tmp\npass rm tmp/page.html\npass rm -r dist\nstop rm -r build",
    );
}

#[test]
fn a_git_that_fails_is_a_stop_that_offers_the_trash() {
    let scene = Scene::lived_in();
    scene.write(".git/index", "damaged");
    let agent = Agent::claude(&scene);
    assert!(agent.bash("rm README.md").refusal().unwrap().contains("harness trash README.md"));
    expect(&agent, "stop git checkout README.md\npass rm -rf node_modules\npass ls");
}

#[test]
fn scripts_and_recipes_are_read() {
    after(
        r#"printf '#!/bin/sh\ncd "$(dirname "$0")"\nrm -rf "$1"\n' >wipe.sh
        printf 'OUT = dist\nclean:\n\trm -rf $(OUT)\nnuke: clean\n\t@rm -rf data\n' >Makefile
        echo '{"scripts": {"clean": "rimraf dist", "prereset": "rm .env", "reset": "npm run clean"}}' >package.json"#,
        "stop sh wipe.sh notes\npass ./wipe.sh dist\nstop make nuke\npass make clean\npass make -n nuke
        stop npm run reset\npass pnpm clean",
    );
}

#[test]
fn a_tag_excuses_only_the_commits_that_came_with_it() {
    after(
        "cd ../other; git checkout -q --detach; git commit -q --allow-empty -m Release; git tag v1; git checkout -q main
        cd ../app; mkdir clones; cd clones
        for name in fetched tagged detached; do git clone -q ../../other $name; done
        git clone -q --depth 1 --branch v1 file://$HOME/work/other shallow 2>/dev/null
        git -C detached checkout -q --detach
        git init -q alone
        for name in tagged detached alone; do
            git -C $name commit -q --allow-empty -m Mine; git -C $name tag -am Mine mine
        done
        git -C detached checkout -q main",
        "pass rm -rf clones/fetched
        pass rm -rf clones/shallow
        stop rm -rf clones/tagged
        stop rm -rf clones/tagged/.git
        stop rm -rf clones/detached
        stop rm -rf clones/alone",
    );
}

#[test]
fn aliases_and_the_starts_of_options_are_spelt_out() {
    after(
        "git config --global alias.nuke 'reset --hard'; git config alias.wipe '!git clean -fd && git nuke'
        git config alias.co checkout; git config alias.st 'status -s'; git config alias.zap '!rm -rf'",
        "stop git nuke
        stop git wipe
        stop git co -- src
        pass git co main
        pass git st
        stop cd src && git zap notes
        pass git zap dist
        stop git -c alias.x='push -f' x
        pass git unheard-of
        stop git clean --forc -d
        stop git switch --discard main
        stop git push --mirro
        stop git branch --del --for main; git reset --ha
        pass git push --force-with
        pass git clean --forc --dry -d
        stop git -c clean.requireForce=false clean -d
        pass git clean -d
        stop git diff --name-only | git restore --pathspec-from-file=-
        pass echo README.md | git checkout --pathspec-from-file=-
        stop yes | git checkout -p
        pass git checkout -p",
    );
}
