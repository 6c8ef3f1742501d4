//! The same verdicts, however git is set up.

use hosts::Host;
use support::{Agent, Scene, in_process, need};

use super::cases::{CASES, play, play_table};
use super::expect;

/// Leaves a branch with a folder's name, and a new repository with a secret staged. No file has the date that the index gives it.
const MORE: &str = "git branch notes
    git init -q ../new; echo ghp_R8kq2Vt7LmZ4xW9bN3c''Y6dF1gH5jP0sAeU2i >../new/key.txt; git -C ../new add .
    git ls-files | xargs touch -t 200101010000";

/// What depends on the answers that differ between set-ups.
const TABLE: &str = "stop git checkout main && git push
    pass git push
    stop git -C ../other push origin
    stop cd ../other && git push origin $(git branch --show-current)
    pass git push origin $(git rev-parse --abbrev-ref HEAD)
    pass git checkout notes
    pass rm README.md
    pass git checkout README.md
    stop rm src/lib.rs
    stop git stash drop
    pass git branch -D notes
    stop git -C ../new commit -m Start";

/// Plays the cases in the usual scene, made between the scripts `before` and `after`.
fn holds(scene: impl FnOnce() -> Option<Scene>, before: &str, after: &str) {
    let lived_in = || {
        let scene = scene()?;
        scene.sh(before);
        scene.live_in();
        scene.sh(&format!("{after}\n{MORE}"));
        Some(scene)
    };
    in_process(lived_in, |_| {
        play_table(TABLE);
        play(Host::Claude, CASES);
    });
}

fn with(env: &[(&'static str, &str)]) -> Option<Scene> {
    let mut scene = Scene::bare();
    scene.env.extend(env.iter().map(|(name, value)| (*name, (*value).to_owned())));
    Some(scene)
}

/// A scene whose new repositories keep their references in a table.
fn reftable_scene() -> Option<Scene> {
    let path = format!("{}:/usr/bin:/bin", need::program("git").parent()?.display());
    with(&[("PATH", &path), ("GIT_DEFAULT_REF_FORMAT", "reftable")]).filter(|_| !need::REFTABLE.is_lacking())
}

#[test]
fn with_references_in_a_table() {
    holds(reftable_scene, "", "test -d .git/reftable");
}

#[test]
fn with_sha256() {
    holds(|| with(&[("GIT_DEFAULT_HASH", "sha256")]), "", "git rev-parse --show-object-format | grep sha256");
}

#[test]
fn with_pushes_to_the_upstream() {
    holds(|| with(&[]), "git config --global push.default upstream", "");
}

#[test]
fn with_crlf_in_the_work_tree() {
    let before = "mkdir -p ~/.config/git; echo '*.md text eol=crlf' >~/.config/git/attributes";
    let after = "rm README.md; git checkout README.md; git ls-files --eol README.md | grep w/crlf
        git update-index --assume-unchanged README.md";
    holds(|| with(&[]), before, after);
}

#[test]
fn the_sessions_own_edit_is_its_own_whatever_git_stores() {
    for env in [&[][..], &[("GIT_DEFAULT_HASH", "sha256")]] {
        let scene = with(env).unwrap();
        scene.live_in();
        scene.sh("echo '* text eol=crlf' >.git/info/attributes; rm README.md; git checkout README.md");
        let agent = Agent::claude(&scene);
        agent.writes("README.md", "# app\r\nMine.\r\n");
        expect(&agent, "stop git checkout src/lib.rs\npass git checkout README.md");
    }
}

/// The filter stores the pointer that Git LFS would.
#[test]
fn with_large_files_kept_elsewhere() {
    let before = r#"mkdir -p ~/.config/git ~/lfs; printf '%s filter=lfs\n' README.md lib.rs >~/.config/git/attributes
        git config --global filter.lfs.clean 'cat >~/lfs/new; id=$(shasum -a 256 <~/lfs/new | cut -c-64); mv ~/lfs/new ~/lfs/$id
            printf "version https://git-lfs.github.com/spec/v1\noid sha256:$id\nsize $(wc -c <~/lfs/$id)\n"'
        git config --global filter.lfs.smudge 'cat ~/lfs/$(sed -n s/^oid.sha256://p)'"#;
    holds(|| with(&[]), before, "git show :README.md | grep ^oid");
}

/// Git's own switch stands in for another owner, whom only root could give the files to.
#[test]
fn with_a_safe_directory_from_the_environment() {
    let scene = || {
        let mut scene = with(&[
            ("GIT_CONFIG_COUNT", "1"),
            ("GIT_CONFIG_KEY_0", "safe.directory"),
            ("GIT_CONFIG_VALUE_0", "*"),
        ])?;
        scene.wrap_git("test $1 = push || export GIT_TEST_ASSUME_DIFFERENT_OWNER=1");
        Some(scene)
    };
    holds(scene, "", "if GIT_CONFIG_COUNT=0 git status; then exit 1; fi");
}

#[test]
fn a_call_that_only_reads_starts_no_git() {
    let Some(mut scene) = reftable_scene() else { return };
    scene.live_in();
    scene.write(".gitmodules", "");
    scene.wrap_git("echo \"$@\" >>~/asked");
    let agent = Agent::claude(&scene);
    scene.write("~/asked", "");
    expect(
        &agent,
        "pass git status; git log --oneline | head; git diff --name-only | sort; git branch -a
        pass git branch --show-current; echo $(git rev-parse --abbrev-ref HEAD)
        pass git worktree list; git stash list; git config user.name",
    );
    assert_eq!(scene.read("~/asked"), "");
    expect(&agent, "pass git push");
    assert_ne!(scene.read("~/asked"), "");
}
