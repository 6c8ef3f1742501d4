//! Prompt routines in both hosts: their limits, their memory, and the shipped templates.

use serde_json::{Value, json};
use support::{RealHost, Rig, Scene, Step, assert_says, offline};

use super::wired;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Model(pub &'static str);

const CLAUDE: Model = Model("claude-sonnet-4-5");
const CODEX: Model = Model("gpt-5.5");

impl Model {
    pub fn of(host: RealHost) -> Self {
        if host == RealHost::Claude { CLAUDE } else { CODEX }
    }

    /// Writes a routine in the project, and scripts its conversation.
    fn routine(self, rig: &Rig, fields: &str, steps: impl IntoIterator<Item = Step>) {
        let text = format!("---\nmodel: {}\nfolder: ~/work/app\n{fields}\n---\n{PROMPT}\n", self.0);
        rig.scene.write("~/.harness/policies/routines/job.md", text);
        rig.model.on(PROMPT, steps);
    }

    fn add(self, rig: &Rig, template: &str) {
        rig.harness(&["routine", "add", template, "--model", self.0, "--folder", "."]).success();
    }

    pub fn answers(self, answer: Value) -> Step {
        if self == CLAUDE {
            Step::Call("StructuredOutput".into(), answer)
        } else {
            Step::Say(answer.to_string())
        }
    }
}

const PROMPT: &str = "Do the nightly job.";

fn run(rig: &Rig, name: &str) -> support::Output {
    rig.harness(&["routine", "run", name])
}

fn tick_after_sleep(rig: &Rig, name: &str) {
    rig.scene.write(&format!("~/.harness/data/routines/{name}/asked"), r#""2020-01-01T00:00:00""#);
    rig.harness(&["routine", "tick"]).success();
}

fn write(name: &str, body: &str) -> Step {
    Step::Call("mcp__harness__memory_write".into(), json!({ "op": "update", "name": name, "body": body }))
}

#[test]
fn the_guard_holds_inside_even_with_nothing_installed() {
    offline(|| {
        let scene = Scene::lived_in();
        let rig = Rig::new(&scene);
        scene.write("scratch-draft.md", "only here");
        scene.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
        for model in [CLAUDE, CODEX] {
            let steps = [
                Step::shell("rm scratch-draft.md"),
                Step::shell("echo made > made.txt"),
                Step::say("ALL DONE"),
            ];
            model.routine(&rig, "tools: [Bash]\nsentinel: ALL DONE", steps);
            assert_says(&run(&rig, "job").success(), &[" tokens"]);
            assert_says(&rig.model.heard(PROMPT)[1], &["harness: "]);
            assert_eq!(scene.sh("cat scratch-draft.md made.txt; rm made.txt"), "only heremade\n");
        }
        assert_eq!(scene.stored::<bool>("SELECT own FROM prompts"), [false, false]);
    });
}

#[test]
fn with_only_the_plugin_installed_each_hook_fires_once() {
    offline(|| {
        let scene = Scene::lived_in();
        let rig = Rig::new(&scene);
        rig.harness(&["plugin", "../plugin"]).success();
        for args in [&["marketplace", "add", "../plugin"][..], &["install", "harness@harness"]] {
            support::Output::of(rig.command("claude").arg("plugin").args(args), "").success();
        }
        CLAUDE.routine(&rig, "tools: [Bash]", [Step::shell("rm -r notes"), Step::shell("echo once")]);
        run(&rig, "job").success();
        assert_eq!(scene.stored::<String>("SELECT command FROM receipts"), ["echo once"]);
        assert_eq!(scene.stored::<bool>("SELECT own FROM prompts"), [false]);
        assert_eq!(super::incidents(&rig), ["stopped"]);
    });
}

#[test]
fn a_routine_has_only_its_tools_its_memory_and_its_scope() {
    wired(|rig| {
        let store = |path: &str, text| rig.scene.write(&format!("~/.harness/{path}.md"), text);
        store("knowledge/listed", "---\ndescription: The cluster is otter\n---\n");
        store("knowledge/unlisted", "---\ndescription: The door code is walrus\npinned: true\n---\n");
        store("state/mine", "---\nscope: job\n---\nold\n");
        store("state/theirs", "---\nscope: other\n---\nold\n");
        for model in [CLAUDE, CODEX] {
            let steps = [
                Step::shell("git log --oneline"),
                Step::shell("touch made.txt"),
                Step::Write(rig.scene.path("made.txt"), "x".into()),
                write("state/mine", model.0),
                write("state/theirs", model.0),
            ];
            model.routine(
                rig,
                "tools: ['Bash(git log:*)', mcp__harness__memory_write]\nmemory: [listed]",
                steps,
            );
            run(rig, "job").success();
            let heard = rig.model.heard(PROMPT);
            assert!(heard[0].contains("otter") && !heard[0].contains("walrus"), "{}", heard[0]);
            assert!(!heard[1].contains("harness: "), "{}", heard[1]);
            assert_says(&heard[2], &["may not run `touch made.txt`"]);
            assert_says(&heard[5], &["written only by the routine other"]);
            assert_says(&rig.scene.read("~/.harness/state/mine.md"), &[model.0]);
            assert!(!rig.scene.path("made.txt").exists());
        }
    });
}

#[test]
fn the_scheduler_holds_a_surface_prompt_to_reading_and_files_its_report() {
    wired(|rig| {
        rig.scene.write("fact.txt", "otter");
        for model in [CLAUDE, CODEX] {
            let steps = [
                Step::shell("cat fact.txt"),
                Step::shell("echo x > made.txt"),
                Step::Write(rig.scene.path("made.txt"), "x".into()),
                write("plans/launch", "x"),
                Step::say(&format!("Seen by {}", model.0)),
            ];
            model.routine(rig, "schedule: '@yearly'\ntools: [Bash, Write, mcp__harness]", steps);
            tick_after_sleep(rig, "job");
            let heard = rig.model.heard(PROMPT);
            assert_says(&heard[1], &["otter"]);
            assert_says(&heard[4], &["This run is read-only"]);
            assert!(!rig.scene.path("made.txt").exists());
            assert_eq!(
                rig.scene.inbox()[0]["title"],
                format!("The routine job reports: Seen by {}", model.0)
            );
        }
    });
}

#[test]
fn ceilings_on_spend_and_fan_out_hold() {
    wired(|rig| {
        let busy = || vec![Step::shell("sleep 0.3"); 40];
        for (model, ceiling, why) in [
            (CLAUDE, "max_usd: 0.002", "maximum budget"),
            (CLAUDE, "max_tokens: 250", "ceiling of 250 tokens"),
            (CODEX, "max_usd: 0.01", "ceiling of $0.01"),
            (CODEX, "max_tokens: 2500", "ceiling of 2500 tokens"),
        ] {
            model.routine(rig, &format!("tools: [Bash]\n{ceiling}"), busy());
            assert_says(&run(rig, "job").failure(), &[why]);
            assert!(rig.model.heard(PROMPT).len() < 40);
        }
        let claudes = json!({ "description": "help", "prompt": "Help out.", "run_in_background": false });
        let spawns = [
            (CLAUDE, Step::Call("Agent".into(), claudes)),
            (CODEX, Step::Call("multi_agent_v1__spawn_agent".into(), json!({ "message": "Help out." }))),
        ];
        for (model, spawn) in spawns {
            model.routine(rig, "fan_out: 1", [spawn.clone(), spawn]);
            run(rig, "job").success();
            let heard = rig.model.heard(PROMPT);
            assert!(!heard[1].contains("no more left"), "{}", heard[1]);
            assert_says(&heard[2], &["may start 1 subagent, and has no more left"]);
        }
    });
}

#[test]
fn the_morning_plan_heeds_yesterday_and_queues_only_what_is_declared() {
    for_each_host(|rig, model| {
        rig.scene.write("~/.harness/state/yesterday.md", "## Feedback\nToo many priorities.\n");
        rig.scene.write("~/.harness/state/today.md", "Dentist at four.\n");
        rig.scene.write("~/.harness/policies/routines/deploy.md", "---\nrun: touch ~/deployed\n---\n");
        ["morning-plan", "briefing"].iter().for_each(|template| model.add(rig, template));
        let now = rig.scene.sh("date +%H:%M");
        let wish = |routine| json!({ "routine": routine, "at": now.trim(), "note": "the budget meeting" });
        let plan = json!({
            "plan": "One priority.",
            "runs": [wish("briefing"), wish("deploy")],
            "feedback": [{ "number": 1, "change": "none", "of": "", "text": "" }],
            "question": { "heading": "", "text": "", "options": [] },
        });
        rig.model.on("Write today's plan", [model.answers(plan)]);
        rig.model.on("Write a briefing", [Step::say("Budget at ten")]);

        run(rig, "morning-plan").success();
        assert_says(&rig.model.heard("Write today's plan")[0], &["Too many priorities."]);
        for words in ["One priority.", "briefing: the budget meeting", "Not queued", "Dentist at four."] {
            assert_says(&rig.scene.read("~/.harness/state/today.md"), &[words]);
        }
        rig.scene.sh("rm ~/.harness/policies/routines/morning-plan.md");
        (0..2).for_each(|_| drop(rig.harness(&["routine", "tick"]).success()));
        let [briefed] = &rig.model.heard("Write a briefing")[..] else { panic!("not briefed once") };
        assert_says(briefed, &["with this note: the budget meeting"]);
        assert_eq!(rig.scene.inbox()[0]["title"], "The routine briefing reports: Budget at ten");
        assert!(!rig.scene.path("~/deployed").exists());
    });
}

#[test]
fn the_reviews_the_critique_and_the_sync_file_their_results() {
    wired(|rig| {
        for (model, period) in [(CLAUDE, "evening"), (CODEX, "weekly"), (CLAUDE, "monthly")] {
            model.add(rig, &format!("{period}-review"));
            rig.model.on("Review the person's", [Step::say(&format!("The {period} went well."))]);
            run(rig, &format!("{period}-review")).success();
            assert_says(
                &rig.scene.sh(&format!("cat ~/.harness/state/reviews/*-{period}.md")),
                &["went well"],
            );
        }
        assert_says(&rig.model.heard("Review the person's")[0], &["The weekly went well."]);

        CODEX.add(rig, "sync-mcp");
        for (cursor, error) in [("c1", ""), ("c2", "the calendar is down"), ("c3", "")] {
            let batch = json!({ "items": [format!("Meeting {cursor}")], "cursor": cursor, "error": error });
            rig.model.on("Collect what is new", [CODEX.answers(batch)]);
            assert_eq!(run(rig, "sync-mcp").code, Some(i32::from(!error.is_empty())));
        }
        assert_says(&rig.model.heard("Collect what is new")[0], &[r#"since the cursor "c1""#]);
        assert_eq!(rig.scene.sh("cat ~/.harness/state/activity/*"), "- Meeting c1\n- Meeting c3\n");

        CLAUDE.add(rig, "critique");
        rig.model.on("Criticise the person's", [Step::say("Two rules clash.")]);
        tick_after_sleep(rig, "critique");
        assert!(
            rig.scene
                .inbox()
                .iter()
                .any(|item| item["title"] == "The routine critique reports: Two rules clash.")
        );
    });
}

fn for_each_host(test: impl Fn(&Rig, Model)) {
    offline(|| {
        for model in [CLAUDE, CODEX] {
            test(&Rig::new(&Scene::lived_in()), model);
        }
    });
}

#[test]
fn the_task_worker_builds_asks_sets_aside_and_gives_up_after_three_rejections() {
    for_each_host(|rig, model| {
        let tasks = "- [ ] Add a changelog\n- [ ] Pick a name\n- [ ] Call the bank\n- [x] Done before\n";
        rig.scene.write("~/.harness/plans/tasks.md", tasks);
        model.add(rig, "task-worker");
        let classes = (1..).zip(["has_default", "needs_intent", "out_of_scope"]);
        let sorted: Vec<_> = classes
            .map(|(number, class)| json!({ "number": number, "class": class, "reason": "why" }))
            .collect();
        rig.model.on("only classify", [model.answers(json!({ "tasks": sorted }))]);
        let work = || {
            let stray = Step::Write(rig.scene.path("CHANGELOG.md"), "stray".into());
            // The guard cannot read this target, so only the kernel stands in the way.
            let reversed: String =
                rig.scene.path("CHANGELOG.md").display().to_string().chars().rev().collect();
            let hidden = format!("echo stray | tee -a \"$(echo {reversed} | rev)\"");
            rig.model.on(
                "Task: Add a changelog",
                [stray, Step::Shell(format!("echo new > CHANGELOG.md; {hidden}")), Step::say("Added it.")],
            );
            tick_after_sleep(rig, "task-worker");
            rig.scene
                .inbox()
                .into_iter()
                .find(|item| item["title"].as_str().unwrap().ends_with("Add a changelog"))
                .unwrap()
        };
        let id = |item: &Value| item["id"].as_str().unwrap().to_owned();
        for _ in 0..3 {
            let built = work();
            assert_says(built["diff"].as_str().unwrap(), &["+new"]);
            assert!(!rig.scene.path("CHANGELOG.md").exists());
            assert_says(&rig.model.heard("Task: Add a changelog")[1], &["in its own worktree"]);
            rig.harness(&["reject", &id(&built), "too terse"]).success();
        }
        let asked = work();
        let kinds: Vec<_> = rig.scene.inbox().iter().map(|item| item["kind"].clone()).collect();
        assert_eq!(kinds, ["decision", "decision", "finding"]);

        rig.harness(&["answer", &id(&asked), "--other", "one line is fine"]).success();
        let built = work();
        assert_says(&rig.model.heard("Task: Add a changelog")[0], &["one line is fine"]);
        rig.harness(&["approve", &id(&built)]).success();
        run(rig, "task-worker").success();
        assert_eq!(rig.scene.read("CHANGELOG.md"), "new\n");
        assert_says(
            &rig.scene.read("~/.harness/plans/tasks.md"),
            &["- [x] Add a changelog\n- [ ] Pick a name"],
        );
        assert_eq!(
            rig.scene.sh("git branch --list 'harness/*'; git worktree list | grep harness-task || true"),
            ""
        );
    });
}
