//! `harness watch`, in tmux.

use support::{Agent, Scene, Tmux, assert_says};

use super::{block, question, sit_in, watch};

#[test]
fn keys_answer_what_comes_up_while_it_is_open() {
    let scene = Scene::lived_in();
    let Some(tmux) = Tmux::start(&scene, 80, 24) else { return };
    let screen = watch(&tmux, &scene);
    screen.expect(&["No session is live.", "Nothing waits for you."]);

    let agent = Agent::codex(&scene);
    block(&agent, "rm -rf notes # \x1b[2J\x1b]0;owned\x07");
    screen.expect(&["● blocked", "rm -rf notes # \u{fffd}[2J", "notes/ideas.md", "[2] this session"]);
    tmux.run(&["set-buffer", "3", ";", "paste-buffer", "-p", "-t", &screen.id]);
    screen.press(&["Home", "2"]);
    screen.expect(&["approved: this session", "Codex in app is idle: go to", "◆ answered"]);
    assert!([(); 2].map(|()| agent.bash("rm -r notes")).iter().all(|answer| answer.refusal().is_none()));

    agent.tool("decision_ask", question("Announce it?", "publishes")).unwrap();
    agent.finish("I have asked.");
    screen.expect(&["● blocked", "Announce it?"]);
    screen.press(&["Home", "o", "quite soon", "Enter"]);
    screen.expect(&["d1 answered: quite soon"]);
    screen.press(&["q"]);
    screen.expect_flag("pane_dead");
}

#[test]
fn keys_show_and_undo_one_sessions_changes_pause_it_and_go_to_it() {
    let mut scene = Scene::lived_in();
    let Some(tmux) = Tmux::start(&scene, 120, 30) else { return };
    let pane = tmux.open(&scene.command("cat"));
    let screen = watch(&tmux, &scene);
    sit_in(&mut scene, &tmux, &pane.id);
    let (first, later) = (Agent::claude(&scene), Agent::claude(&scene));
    first.prompt("Say hello.");
    first.writes("src/main.rs", "fn main() { hello() }\n");
    first.finish("Done.");
    later.prompt("Write the plan.");
    later.writes("plan.md", "A plan.\n");

    screen.expect(&["▶ working", "○ idle"]);
    screen.press(&["Home", "u"]);
    screen.expect(&["it is at work"]);
    screen.press(&["End", "c"]);
    assert!(!screen.expect(&["-fn main() {}", "+fn main() { hello() }"]).contains("plan.md"));
    screen.press(&["u"]);
    screen.expect(&["This would undo", "restore  src/main.rs"]);
    screen.press(&["y"]);
    screen.expect(&["Restored src/main.rs."]);
    assert_eq!([scene.read("src/main.rs"), scene.read("plan.md")], ["fn main() {}\n", "A plan.\n"]);

    screen.press(&["q", "p"]);
    screen.expect(&["paused Say hello."]);
    screen.press(&["g"]);
    pane.expect_flag("window_active");
    let answer = first.bash("git push origin HEAD:main");
    assert_says(answer.context(), &["the user took back"]);
    assert!(answer.refusal().is_none() && later.bash("git push origin HEAD:main").refusal().is_some());
}

#[test]
fn it_is_for_a_person_at_a_terminal_of_any_size() {
    let mut scene = Scene::lived_in();
    assert_says(&scene.harness(&["watch"]).failure(), &["needs you at a terminal"]);
    block(&Agent::claude(&scene), "rm -rf notes");
    let Some(tmux) = Tmux::start(&scene, 80, 24) else { return };
    (0..9).for_each(|_| drop(Agent::codex(&scene)));
    let screen = watch(&tmux, &scene);
    screen.expect(&["● blocked", "Sessions, 7 of 10", "[u] undo"]);
    tmux.run(&["resize-window", "-t", &screen.id, "-x", "3", "-y", "2"]);
    screen.expect(&["har\n"]);
    tmux.run(&["resize-window", "-t", &screen.id, "-x", "200", "-y", "50"]);
    screen.expect(&["● blocked", "which git cannot restore."]);

    scene.env.push(("CLAUDECODE", "1".into()));
    let agents = watch(&tmux, &scene);
    agents.expect_flag("pane_dead");
}

#[test]
fn the_days_plan_shows_once_it_is_written() {
    let scene = Scene::bare();
    let Some(tmux) = Tmux::start(&scene, 80, 24) else { return };
    let screen = watch(&tmux, &scene);
    screen.expect(&["No session is live."]);
    scene.write("~/.harness/state/today.md", "<!-- plan -->\n1. **app**: Ship it.\n<!-- end of plan -->\n");
    screen.expect(&["Plan", "1. app: Ship it.", "No session is live."]);
}

#[test]
fn after_an_answer_the_cursor_goes_to_the_next_blocked_session() {
    let scene = Scene::lived_in();
    let Some(tmux) = Tmux::start(&scene, 120, 30) else { return };
    for (host, session, command) in [("codex", "a", "git reset --hard"), ("claude", "b", "rm -rf notes")] {
        let agent = Agent { scene: &scene, host, session: session.into() };
        agent.start("startup");
        block(&agent, command);
    }
    let screen = watch(&tmux, &scene);
    screen.expect(&["2 blocked"]);
    screen.press(&["Home", "1"]);
    screen.expect(&["Codex in app is idle", "◆ answered", "notes/ideas.md", "[2] this session"]);
}
