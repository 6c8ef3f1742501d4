//! The daily cycle: setting it up, what it is told, who is shown the plan, and what comes of the person's feedback.

use serde_json::{Value, json};
use support::{Agent, assert_says};

use super::{Desk, file};

const TODAY: &str = "~/.harness/state/today.md";
const PLAN: &str = "1. app: Ship the login page.\n2. site: Mend the footer.\n\n## app\nStart with the form.\n\n## site\nAsk Kim.";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.program("claude", "cat >~/prompt; cat ~/answer");
    desk.scene.sh("git init -q .");
    desk.harness("routine setup --model claude-sonnet-4-5 --with cron").success();
    desk
}

/// Runs a routine whose model gives `answer`, and returns what it was asked.
fn run(desk: &Desk, name: &str, answer: &str) -> String {
    desk.scene.write("~/answer", format!("{}\n", json!({ "type": "result", "result": answer })));
    desk.harness(&format!("routine run {name}")).success();
    desk.scene.read("~/prompt")
}

fn plan(desk: &Desk, mut more: Value) -> String {
    (more["plan"], more["runs"]) = (json!(PLAN), json!([]));
    run(desk, "morning-plan", &more.to_string())
}

fn remark(desk: &Desk, remarks: &str) {
    desk.scene.write(TODAY, desk.scene.read(TODAY) + remarks);
}

fn titles(desk: &Desk) -> Vec<String> {
    desk.scene.inbox().iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn one_command_sets_it_all_up_and_says_what_it_costs() {
    let desk = Desk::new();
    let setup =
        |more: &str| desk.harness(&format!("routine setup --model claude-sonnet-4-5 --with cron{more}"));
    assert_says(
        &setup(" --dry-run").success(),
        &["at 07:00, on weekdays", "at most $0.50", "a month", "Nothing was changed"],
    );
    assert!(!desk.scene.path("~/crontab").exists() && !desk.scene.path(&file("audit")).exists());

    desk.routine("meter", "schedule: '@weekly'\nrun: 'true'");
    let cost = setup(" --json").json();
    assert!(cost["usd"].as_f64() > Some(1.0) && cost["usd"].as_f64() < cost["max_usd"].as_f64(), "{cost}");
    assert_says(&desk.scene.read("~/crontab"), &["routine tick"]);
    assert_says(&desk.scene.read(&file("meter")), &["@weekly"]);
    assert_says(&desk.harness("routine check audit").success(), &["LOOP"]);
    assert_eq!(setup("").success().matches("(yours, kept)").count(), 7);
}

#[test]
fn the_review_is_told_of_the_day_within_bounds() {
    let desk = desk();
    let agent = Agent::claude(&desk.scene);
    agent.prompt("Add a login page.");
    agent.writes("login.rs", "fn login() {}\n");
    agent.ran("make", 2, "no rule");
    desk.scene.sh("git add .; git -c user.name=me -c user.email=me@x commit -qm 'Add the login page'");
    agent
        .tool(
            "decision_ask",
            json!({ "question": "Which font?", "options": ["a", "b"], "default": "a", "impact": "spends" }),
        )
        .unwrap();
    desk.scene.write(
        "~/.claude/projects/app/one.jsonl",
        json!({
            "type": "assistant", "sessionId": "one", "cwd": desk.scene.path(""), "timestamp": chrono::Utc::now(),
            "message": { "id": "m", "model": "claude-sonnet-4-5", "usage": { "input_tokens": 1_000_000, "output_tokens": 0 } },
        })
        .to_string() + "\n",
    );
    let told = run(&desk, "evening-review", "Fine.");
    assert_says(
        &told,
        &[
            "1 session in app",
            "> Add a login page.",
            "1 failed",
            "me: Add the login page",
            "changed login.rs",
            "0 files uncommitted",
            "Which font?",
            "$3.00",
        ],
    );

    desk.scene.write(&file("own"), "---\nmodel: claude-sonnet-4-5\ninput: [harness log]\n---\nReview.\n");
    assert_says(&run(&desk, "own", "Fine."), &["login.rs"]);

    for _ in 0..20 {
        let agent = Agent::claude(&desk.scene);
        (0..6).for_each(|turn| drop(agent.prompt(&format!("{turn} {}", "Go on. ".repeat(100)))));
    }
    let told = run(&desk, "evening-review", "Fine.");
    assert!(told.len() < 15_000, "{}", told.len());
    assert_says(&told, &["21 sessions in app", "There was no room for", "Which font?"]);
}

#[test]
fn the_longer_reviews_are_told_of_old_goals_idle_plans_and_the_rules_in_force() {
    let desk = desk();
    for (file, text) in
        [("identity/goals", "Ship the shop."), ("plans/blog", "Draft it."), ("plans/shop", "Add a cart.")]
    {
        desk.scene.write(&format!("~/.harness/{file}.md"), text);
    }
    desk.scene.sh("cd ~/.harness && touch -t 202001151200 identity/goals.md plans/blog.md");
    let [weekly, monthly] = ["weekly-review", "monthly-review"].map(|name| run(&desk, name, "Fine."));
    for told in [&weekly, &monthly] {
        assert_says(told, &["Add a cart.", "plans/blog.md (last changed 2020-01-15)", "hand-over-state"]);
        assert!(!told.contains("Draft it."));
    }
    assert_says(&monthly, &["Ship the shop."]);
}

#[test]
fn the_person_is_shown_the_plan_and_a_session_its_part() {
    let desk = desk();
    plan(&desk, json!({}));
    assert_says(
        &desk.scene.harness(&[]).success(),
        &["Plan         1. app: Ship the login page.\n             2. site"],
    );
    assert_says(&desk.harness("report -o -").success(), &["Ship the login page.", "Ask Kim."]);
    let start = || Agent::unannounced(&desk.scene, "claude").start("startup").context().to_owned();
    let told = start();
    assert_says(&told, &["Ship the login page.", "Start with the form."]);
    assert!(!told.contains("footer") && !told.contains("Kim"), "{told}");

    desk.scene.sh(&format!("touch -t 202001011200 {TODAY}"));
    assert!(!start().contains("login") && !desk.scene.harness(&[]).success().contains("login"));
}

#[test]
fn feedback_outlasts_a_rerun_and_ends_in_changes_that_approval_makes() {
    let desk = desk();
    Agent::claude(&desk.scene).prompt("Hello.");
    plan(&desk, json!({}));
    remark(
        &desk,
        "- Make it at half past eight.\r\n- Use a table.\r\n- Agents keep skipping the changelog in app.\r\n- Good one.\r\n- No emoji.\r\n",
    );
    let sorted =
        |number, change, of, text| json!({ "number": number, "change": change, "of": of, "text": text });
    let feedback = [
        sorted(1, "schedule", "morning-plan", "30 8 * * 1-5"),
        sorted(2, "prompt", "morning-plan", "Give the priorities as a table."),
        sorted(3, "rule", "app", "Update the changelog with each change"),
        sorted(4, "none", "", ""),
    ];
    assert_says(&plan(&desk, json!({ "feedback": feedback })), &["5. No emoji."]);
    assert!(!plan(&desk, json!({})).contains("5. No emoji."));
    assert_says(&desk.scene.read(TODAY), &["half past eight", "No emoji."]);
    assert_eq!(
        titles(&desk),
        [
            "Update the changelog with each change",
            "Run morning-plan at 08:30, on weekdays",
            "Add to the prompt of morning-plan: Give the priorities as a table.",
            "Add to the prompt of morning-plan: The person said: \"No emoji.\"",
        ]
    );

    for item in desk.scene.inbox().iter().rev() {
        desk.harness(&format!("approve {}", item["id"].as_str().unwrap())).success();
    }
    desk.harness("routine run meter").success();
    assert!(desk.findings().is_empty(), "{:?}", desk.titles());
    assert_says(&desk.harness("routine list").success(), &["30 8 * * 1-5"]);
    desk.scene.write(TODAY, "");
    assert_says(&plan(&desk, json!({})), &["as a table", "No emoji."]);
    assert_says(
        Agent::unannounced(&desk.scene, "claude").start("startup").context(),
        &["Update the changelog"],
    );
}

#[test]
fn feedback_that_no_plan_read_is_filed_before_the_days_erase_it() {
    let desk = desk();
    desk.scene.write("~/.harness/state/yesterday.md", "## Feedback\nToo long.\n");
    desk.scene.write(TODAY, "A note.\n");
    desk.scene.sh("touch -t 202001011200 ~/.harness/state/*day.md");
    desk.harness("housekeeping").success();
    assert_eq!(desk.scene.read("~/.harness/state/yesterday.md"), "A note.\n");
    assert!(titles(&desk).iter().any(|title| title.contains("Too long.")));
}

#[test]
fn the_plan_asks_one_question_at_a_time_and_the_answer_fills_the_gap() {
    let desk = desk();
    let ask = |heading: &str| {
        let question = json!({ "heading": heading, "text": "How long?", "options": ["I like it short.", "I like detail."] });
        plan(&desk, json!({ "question": question }))
    };
    assert_says(&ask("How I like to work"), &[r#"under "Who I am", "How I like to work""#]);
    assert!(!ask("Who I am").contains("you may ask"));
    assert_eq!(titles(&desk), ["How long?"]);
    desk.scene.harness(&["answer", "d1", "I like it short."]).success();
    let told = Agent::unannounced(&desk.scene, "claude").start("startup").context().to_owned();
    assert_says(&told, &["## How I like to work\nI like it short."]);

    ask("Who I am");
    desk.harness("reject d2").success();
    assert_says(&ask("Who I am"), &[r#"under "What I never want". "#]);
    assert!(titles(&desk).is_empty());
}

#[test]
fn close_out_runs_with_housekeeping_and_the_audit_finds_a_stale_binding() {
    let desk = desk();
    Agent::claude(&desk.scene).prompt("Hello.");
    desk.scene.sh("touch -t 202001011200 main.rs.orig");
    desk.harness("housekeeping").success();
    assert_says(&titles(&desk).concat(), &["main.rs.orig is a backup"]);
    desk.scene.sh("mv main.rs.orig main.rs");
    desk.harness("housekeeping").success();
    assert!(!titles(&desk).concat().contains("main.rs.orig"));

    let is_stale = || desk.harness("audit").stdout.contains("judge.md is out of date");
    desk.scene.write("CONTEXT.md", "A shop.\n");
    desk.harness("role bind judge --host claude").success();
    assert!(!is_stale());
    desk.scene.write("CONTEXT.md", "A bank.\n");
    assert!(is_stale());
}
