//! Approving and rejecting what survived.

use support::{Output, binary};

use super::*;

#[test]
fn approving_merges_and_rejecting_deletes_the_branch() {
    let scene = repository(SCORE);
    attempt(&scene, &["echo 11 > score", "echo 12 > score"]);
    scene.write("later", "");
    commit(&scene);
    scene.write("other", "not committed");
    scene.sh("git switch -qc elsewhere");
    assert_says(&scene.harness(&["approve", "p1"]).failure(), &["measured on main"]);
    scene.sh("git switch -q main; git branch -qD elsewhere");
    assert_says(&scene.harness(&["approve", "p1"]).success(), &["Merged"]);

    assert_says(&scene.harness(&["approve", "p2"]).failure(), &["conflicts", "nothing was changed"]);
    assert_eq!((&*scene.read("score"), &*scene.sh("git status -s")), ("11\n", " M other\n"));
    scene.harness(&["reject", "p2"]).success();
    assert_eq!(branches(&scene), 1);
}

#[test]
fn approving_never_overwrites_work_in_progress() {
    let scene = repository(SCORE);
    attempt(&scene, &["echo 11 > score"]);
    scene.write("score", "mine");
    scene.harness(&["approve", "p1"]).failure();
    assert_eq!((&*scene.read("score"), scene.inbox().len()), ("mine", 1));
}

#[test]
fn approving_opens_a_pull_request_if_so_configured() {
    let scene = repository(&format!("adopt = 'pull-request'\n{SCORE}"));
    scene.write("~/bin/gh", "#!/bin/sh\n{ echo \"$@\"; cat; } > ~/gh\necho pull/1\n");
    scene.sh("chmod +x ~/bin/gh; git init -q --bare ~/remote; git remote add origin ~/remote");
    attempt(&scene, &["echo 11 > score"]);
    assert_eq!(scene.sh("git -C ~/remote branch"), "");

    let mut approve = scene.command(binary("harness"));
    approve.args(["approve", "p1"]).env("PATH", format!("{}:/usr/bin:/bin", scene.path("~/bin").display()));
    assert_says(&Output::of(&mut approve, "").success(), &["Opened a pull request: pull/1"]);
    assert_says(&scene.read("~/gh"), &["pr create --head improve-", "--base main", "11 ± 0"]);
    assert_eq!(scene.sh("cd ~/remote; git show $(git branch):score"), "11\n");
    assert_eq!(scene.read("score"), "10\n");
}

#[test]
fn the_harness_home_can_be_improved() {
    let scene = Scene::bare();
    scene.harness(&["housekeeping"]).success();
    let check = SCORE.replace("./eval.sh", "cat \"$HARNESS_HOME\"/policies/rules/* | wc -l");
    scene
        .write("~/.harness/improve.toml", format!("{WORKERS}{check}").replace("./coder.sh", "sh ~/coder.sh"));
    scene.write("~/.harness/policies/rules/old.md", "---\ndescription: Old\n---\n");
    scene.write("~/coder.sh", CODER);
    propose(&scene, &["sed s/Old/Newer/ policies/rules/old.md > policies/rules/new.md"]);
    let shown = scene.harness(&["improve", "run", "--config", "../../.harness/improve.toml"]).success();
    assert_says(&shown, &["score 3 ± 0 → 6 ± 0"]);
    scene.harness(&["approve", "p1"]).success();
    assert_says(&scene.harness(&["rule", "list"]).success(), &["Newer"]);
    assert_says(&scene.read("~/.harness/journal/agent.md"), &["the user approved p1"]);
}
