//! Where a push goes is for git's config to say.

use super::after;

#[test]
fn a_branch_that_follows_main_may_push_to_it() {
    let follows = "git branch -qu origin/main";
    after(
        follows,
        "pass git push\nstop git -c push.default=upstream push\nstop git config push.default upstream; git push",
    );
    for setting in [
        "git config --global push.default upstream",
        "printf '[Push]\\r\\n Default = tracking ; as before\\r\\n' >~/more; git config include.path '~/more'",
    ] {
        after(
            &format!("{follows}; {setting}"),
            "stop git push
            stop git push origin
            stop git push origin feature/login
            pass git push origin HEAD
            pass git push origin feature/login:feature/login
            pass git branch -u origin/feature/login && git push
            stop git switch -c fix origin/main && git push
            pass git switch -c fix --no-track origin/main && git push",
        );
    }
}

#[test]
fn a_remotes_own_settings_choose_what_is_sent() {
    after("git config push.default matching", "stop git push\npass git push origin HEAD");
    after("git config remote.origin.push HEAD:main", "stop git push\npass git push origin HEAD");
    after("git config remote.origin.push +feature/login:feature/login", "stop git push origin feature/login");
    after(
        "git remote add --mirror=push backup ~/remotes/app.git; git config remote.pushDefault backup",
        "stop git push\npass git push origin",
    );
}

#[test]
fn git_says_which_branch_came_before() {
    after(
        "git switch -q main && git switch -q feature/login",
        "stop git switch - && git push
        stop git checkout @{-1} && git push
        pass git switch - && git switch - && git push",
    );
}

#[test]
fn a_push_from_a_named_git_directory_is_that_repositorys() {
    after(
        "git clone -q -b main ~/remotes/app.git ~/second",
        "stop git --git-dir ~/second/.git push\nstop GIT_DIR=~/second/.git git push\npass git --git-dir=.git push",
    );
}
