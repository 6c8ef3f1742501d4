//! A stop as an inbox item, and the commands that serve many sessions.

use serde_json::{Value, json};
use support::{Agent, Scene, assert_says};

use super::{block, question};

const PUSH: &str = "git push origin HEAD:main";

fn inbox(scene: &Scene) -> Vec<Value> {
    scene.harness(&["inbox", "--json"]).json().as_array().unwrap().clone()
}

fn passes(agent: &Agent, command: &str) -> bool {
    agent.bash(command).refusal().is_none()
}

#[test]
fn a_stop_is_one_item_however_often_it_is_reworded() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let code = block(&agent, "rm -rf notes");
    let again = agent.bash("git clean -fd notes && ls");
    assert!(again.refusal().unwrap().lines().next().unwrap().contains(&format!(" allow {code}`")));

    let [item] = &inbox(&scene)[..] else { panic!("{:?}", inbox(&scene)) };
    assert_eq!([&item["id"], &item["kind"], &item["session"]], [&*code, "stop", &agent.session]);
    assert_says(&scene.harness(&["inbox", &code]).success(), &["notes/ideas.md", "this session", "--always"]);
    scene.harness(&["approve", &code]).success();
    assert!(inbox(&scene).is_empty());
    assert_says(&scene.harness(&["approve", &code]).failure(), &["already"]);
    assert!(passes(&agent, "rm -r notes && git status") && !passes(&agent, "rm -rf notes"));
}

#[test]
fn a_yes_covers_the_same_loss_and_no_other() {
    let scene = Scene::lived_in();
    scene.sh("mkdir dev prod; echo more >notes/more.md");
    for (allowed, others, reworded) in [
        (
            "rm -r notes",
            &["rm -r notes .env", "git reset --hard"][..],
            &["rm notes/more.md", "cd notes; rm *deas.md"][..],
        ),
        ("git reset --hard", &["git stash clear"], &["git checkout -- src && git status"]),
        (
            "touch ~/Documents/taxes.txt",
            &["rm ~/Documents/taxes.txt"],
            &["cd ~/Documents && touch taxes.txt"],
        ),
        ("git push -f origin x", &["git push -f upstream x"], &["git push --force origin x 2>&1 | tail"]),
        (
            "cd dev && terraform destroy",
            &["cd prod && terraform destroy"],
            &["cd dev; terraform destroy -auto-approve"],
        ),
        ("rm -rf $(./stale)", &["rm -rf $(./stale) && ls"], &["rm -rf $(./stale)"]),
    ] {
        let agent = Agent::claude(&scene);
        scene.harness(&["approve", &agent.bash(allowed).code()]).success();
        assert!(!passes(&Agent::codex(&scene), allowed), "another session: {allowed}");
        others.iter().for_each(|other| assert!(!passes(&agent, other), "{other}"));
        reworded.iter().for_each(|same| assert!(passes(&agent, same), "{same}"));
        assert!(!passes(&agent, allowed), "twice: {allowed}");
    }
}

#[test]
fn a_yes_can_last_for_the_session_or_settle_every_sessions_stop() {
    let scene = Scene::lived_in();
    let [first, second, third] = [(); 3].map(|()| Agent::claude(&scene));
    let codes = [&first, &second, &third].map(|agent| block(agent, PUSH));
    scene.harness(&["approve", &codes[0], "--session"]).success();
    assert!(passes(&first, PUSH) && passes(&first, PUSH));
    assert_eq!(inbox(&scene).len(), 2);

    scene.harness(&["approve", &codes[1], "--always"]).success();
    assert!(inbox(&scene).is_empty());
    assert_says(third.prompt("Go on.").context(), &["the user allowed"]);
    assert!(passes(&third, PUSH));
}

#[test]
fn several_ids_are_settled_at_once_and_a_slip_settles_none() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    for text in ["First?", "Second?", "Third?"] {
        agent.tool("decision_ask", question(text, "reversible")).unwrap();
    }
    scene.tool("decision_ask", question("Fourth?", "reversible")).unwrap();
    let code = block(&agent, "rm -rf notes");
    scene.harness(&["reject", "d1", "d9"]).failure();
    assert_says(&scene.harness(&["reject", &code, "aa0dd"]).failure(), &["no item has the id `aa0dd`"]);
    scene.harness(&["approve", "d1", "--always"]).failure();
    assert_eq!(inbox(&scene).len(), 5);

    scene.harness(&["reject", "d1,", &code, "keep", "them"]).success();
    scene.harness(&["approve", "d2", "D3"]).success();
    let outcome = |id| scene.harness(&["inbox", id, "--json"]).json()["note"].clone();
    assert_eq!(
        ["d1", "d2", "d3", "d4"].map(outcome),
        [json!("keep them"), json!("Monday"), json!("Monday"), json!(null)]
    );
    assert_says(agent.prompt("Go on.").context(), &["the user said no", "They said: keep them"]);
    assert!(!passes(&agent, "rm -rf notes"));
}

#[test]
fn a_yes_that_comes_as_the_turn_ends_keeps_it_going() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    agent.prompt("Tidy up.");
    scene.harness(&["approve", &agent.bash("rm -rf notes").code()]).success();
    assert_says(agent.finish("I need your yes.").refusal().unwrap(), &["the user allowed"]);
}

#[test]
fn one_session_can_be_paused() {
    let scene = Scene::lived_in();
    let (paused, other) =
        (Agent { scene: &scene, host: "claude", session: "4f2a-1".into() }, Agent::claude(&scene));
    paused.start("startup");
    assert_says(&scene.harness(&["pause", "--session", "nobody"]).failure(), &["no session"]);
    scene.harness(&["pause", "10m", "--session", "4F2A"]).success();
    assert!(passes(&paused, PUSH) && !passes(&other, PUSH));
    scene.harness(&["resume", "--session", "4f2a"]).success();
    assert!(!passes(&paused, PUSH));
}

#[test]
fn the_log_narrows_to_a_session_and_a_time() {
    let scene = Scene::lived_in();
    let (first, second) = (Agent::claude(&scene), Agent::claude(&scene));
    first.ran("echo early", 0, "");
    first.bash("rm -rf notes");
    let between = chrono::Utc::now().to_rfc3339();
    second.ran("echo other", 0, "");
    first.ran("echo late", 0, "");
    let shows = |args: &[&str]| {
        let log = scene.harness(&[&["log"], args].concat()).success();
        ["early", "rm -rf notes", "other\n", "late"].map(|words| log.contains(words))
    };
    assert_eq!(shows(&["--session", &first.session]), [true, true, false, true]);
    assert_eq!(shows(&["--since", &between]), [false, false, true, true]);
    assert_eq!(shows(&["--since", "1h", "--session", &second.session]), [false, false, true, false]);
}
