//! `harness role`.

use support::Scene;

const TESTER: &str = "~/.harness/policies/roles/tester.md";
const METHOD: &str = "---\ndescription: \"Tests: all of them\"\nneeds: [Commands]\n---\nRun the tests that CONTEXT.md names, \
    e.g. after `git diff`. Check UTF-8 input and/or README.md. The app's API may be slow.\n";
const CONTEXT: &str = "# App\n\n## Commands\nRun `bin/check`.\n";

#[test]
fn a_method_and_a_context_that_fit_are_bound_for_both_hosts() {
    let scene = Scene::lived_in();
    scene.write(TESTER, format!("\u{feff}{}", METHOD.replace('\n', "\r\n")));
    scene.write("Context.md", CONTEXT);
    assert_eq!(scene.harness(&["role", "check"]).success(), "Checked 3 roles: all is well.\n");
    assert_eq!(scene.harness(&["role", "--json"]).json()[2]["name"], "tester");
    assert!(!scene.harness(&["role", "show", "tester"]).success().contains("bin/check"));

    scene.harness(&["role", "bind", "tester"]).success();
    let bound = scene.harness(&["role", "show", "Tester", "--bound"]).success();
    for text in [bound, scene.read(".claude/agents/tester.md"), scene.read(".codex/agents/tester.toml")] {
        assert!(text.contains("Run the tests") && text.contains("bin/check"), "{text}");
    }

    scene.write("Context.md", CONTEXT.replace("check", "verify"));
    assert!(scene.harness(&["role", "check"]).failure().contains("tester.toml is out of date"));
    scene.harness(&["role", "bind", "tester"]).success();
    scene.harness(&["role", "check"]).success();
}

#[test]
fn check_finds_project_facts_by_line() {
    let scene = Scene::lived_in();
    scene.write("CONTEXT.md", CONTEXT);
    let facts = [
        "Read src/lib.rs.",
        "Run `cargo test`.",
        "Then `bin/check`.",
        "See OPS-12.",
        "Use db.corp.internal:5432.",
        "Look in /srv/app/logs.",
    ];
    scene.write(TESTER, format!("{METHOD}{}", facts.join("\n")));
    let said = scene.harness(&["role", "check", "tester"]).failure();
    assert!(
        (6..12).all(|line| said.contains(&format!("tester.md, line {line}: "))) && said.contains("6 faults"),
        "{said}"
    );
}

#[test]
fn missing_context_is_named_and_nothing_is_bound_without_it() {
    let scene = Scene::lived_in();
    scene.write(TESTER, METHOD);
    assert!(scene.harness(&["role", "check"]).failure().contains("has no CONTEXT.md"));
    scene.write("CONTEXT.md", "## Commands\n\n## Other\nText\n");
    for command in ["check", "bind"] {
        assert!(
            scene.harness(&["role", command, "tester"]).failure().contains("needs `## Commands` filled in")
        );
    }
}

#[test]
fn nothing_of_the_users_is_replaced_or_sent_by_surprise() {
    let scene = Scene::lived_in();
    scene.write(".claude/agents/reviewer.md", "Mine");
    assert!(scene.harness(&["role", "bind", "reviewer"]).failure().contains("was not written by harness"));
    assert_eq!(scene.read(".claude/agents/reviewer.md"), "Mine");

    scene.write("~/.harness/policies/roles/judge.md", "---\ndescription: Torn\n");
    assert!(scene.harness(&["role", "show", "judge"]).failure().contains("judge.md, line 1: "));

    scene.sh("ln -s ~/Documents/taxes.txt CONTEXT.md");
    assert!(
        scene.harness(&["role", "show", "reviewer", "--bound"]).failure().contains("link out of the project")
    );
}
