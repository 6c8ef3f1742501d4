//! What a session is told when it is cleared or resumed.

use serde_json::json;
use support::Agent;

use super::{assert_says, end, scene};

fn hand_over(agent: &Agent, task: &str) {
    let entry = json!({ "text": format!("## Next (ASSUMED)\nFinish {task}"), "not_observed": "Staging" });
    agent.tool("handoff_write", entry).unwrap();
}

/// The session that takes the place of `agent`, and what it is told.
fn clear<'a>(agent: &Agent<'a>) -> (Agent<'a>, String) {
    end(agent);
    let next = Agent::unannounced(agent.scene, agent.host);
    let heard = next.start("clear").context().to_owned();
    (next, heard)
}

#[test]
fn after_a_clear_or_a_compaction_a_session_gets_its_own_handoff() {
    let scene = scene();
    let [mut parser, docs, idle] = [(); 3].map(|()| Agent::claude(&scene));
    hand_over(&parser, "the parser");
    hand_over(&docs, "the docs");
    assert_says(parser.start("compact").context(), &["Finish the parser"]);
    for _ in 0..2 {
        let heard;
        (parser, heard) = clear(&parser);
        assert!(heard.contains("Finish the parser") && !heard.contains("the docs"), "{heard}");
    }
    let (idle, heard) = clear(&idle);
    assert!(!heard.contains("Finish"), "{heard}");
    end(&docs);
    assert_says(&clear(&idle).1, &["Finish the docs"]);
}

#[test]
fn a_resumed_session_keeps_its_own_handoff() {
    let scene = scene();
    let [parser, docs] = [(); 2].map(|()| Agent::claude(&scene));
    hand_over(&parser, "the parser");
    hand_over(&docs, "the docs");
    end(&parser);
    // Its own is in the conversation that it resumes.
    assert!(!parser.start("resume").context().contains("Finish"));
    assert_says(&clear(&parser).1, &["Finish the parser"]);
}

#[test]
fn a_resume_is_told_only_what_has_changed() {
    let scene = scene();
    let note = |name: &str, words: &str| {
        scene.write(&format!("~/.harness/knowledge/{name}.md"), format!("---\ndescription: {words}\n---\n"));
    };
    scene.write("~/.harness/identity/me.md", "I write compilers.");
    for (name, words) in [("kept", "Tabs are wrong"), ("edited", "The port is 80"), ("dropped", "Use npm")] {
        note(name, words);
    }
    let (other, agent) = (Agent::claude(&scene), Agent::unannounced(&scene, "codex"));
    hand_over(&other, "the parser");
    let whole = ["I write compilers", "Tabs are wrong", "Finish the parser", "rule_capture", "Claude Code"];
    assert_says(agent.start("startup").context(), &whole);
    let resume = || {
        end(&agent);
        agent.start("resume").context().to_owned()
    };
    assert_eq!(resume(), "");

    note("edited", "The port is 8080");
    scene.sh("rm ~/.harness/knowledge/dropped.md");
    hand_over(&other, "the docs");
    let heard = resume();
    assert_says(&heard, &["The port is 8080", "do not rely on them: dropped"]);
    assert!(!heard.contains("Finish the docs"), "{heard}");
    assert!(!whole.iter().any(|words| heard.contains(words)), "{heard}");
    assert_eq!(resume(), "");
    end(&other);
    assert_says(&resume(), &["Finish the docs"]);
    assert_says(agent.start("compact").context(), &["I write compilers", "Tabs are wrong", "rule_capture"]);
}
