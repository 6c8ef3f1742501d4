//! Sending a message back, once a turn.

use support::{Agent, Scene};

#[test]
fn an_unproven_claim_is_sent_back_once_and_then_shown_to_the_user() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    assert!(agent.finish("All tests pass.").refusal().is_some());
    let second = agent.finish("All tests pass.");
    assert_eq!(second.refusal(), None);
    assert!(second.notice().contains("All tests pass."));
    agent.ran("cargo test", 0, "");
    assert!(agent.finish("All tests pass.").is_silent());
}
