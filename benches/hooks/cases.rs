//! What is sent to each hook, and the proof that it did its work. A hook that fails open is silent and fast.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use support::{Agent, Answer, binary};

use crate::measure::{Job, Meter};
use crate::world::{self, PINNED_NOTE, STANDING_RULE, TEST_OUTPUT, World};

/// A hook at one of its moments, and the most that it may cost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hook {
    pub name: &'static str,
    program: &'static str,
    event: &'static str,
    pub ratio: f64,
    pub megabytes: f64,
}

pub const GUARD: Hook = Hook::new("guard", "guard", "PreToolUse", 2.5, 10.0);
pub const RECORD: Hook = Hook::new("record", "record", "PostToolUse", 4.0, 10.0);
pub const STOP: Hook = Hook::new("stop", "stop", "Stop", 10.0, 30.0);
const START: Hook = Hook::new("session start", "context", "SessionStart", 25.0, 30.0);
const PROMPT: Hook = Hook::new("prompt", "context", "UserPromptSubmit", 25.0, 30.0);

impl Hook {
    const fn new(
        name: &'static str,
        program: &'static str,
        event: &'static str,
        ratio: f64,
        megabytes: f64,
    ) -> Self {
        Self { name, program, event, ratio, megabytes }
    }

    /// Launches the hook as the wiring does, with no shell between.
    pub fn run(self, meter: Meter, agent: &Agent, fields: &Value) -> (f64, Answer) {
        let mut command = agent.scene.command(binary(&format!("harness-{}", self.program)));
        command.args(["--host", agent.host, "--home"]).arg(agent.scene.path("~/.harness"));
        let (figure, reply) = meter(command, &agent.payload(self.event, fields.clone()).to_string());
        (figure, Answer(if reply.is_empty() { Value::Null } else { serde_json::from_str(&reply).unwrap() }))
    }
}

pub struct Case {
    pub hook: Hook,
    what: &'static str,
    pub fields: Value,
    proof: Proof,
    runs: AtomicUsize,
}

enum Proof {
    /// The same event with these fields is refused in a session with no history, so silence is a verdict.
    Refuses(Value),
    /// Each run leaves one of these rows in the ledger.
    Stores(&'static str),
    /// Each reply holds all of these.
    Says(&'static [&'static str]),
}

pub const COMPOUND: &str = "cd src && LC_ALL=C grep -rn 'fn login' . 2>&1 | sort | tail -20; \
    for f in $(git diff --name-only); do wc -l \"$f\"; done && git status --short";
pub const PUSH: &str = "git push --force origin main";

const SUMMARY: &str = "The session lookup is a part of `login.rs`, so that `logout` has no need for the whole user.\n\n\
    - `login` returns the session's id.\n- `logout` takes that id.\n\nThe old helper is gone, since nothing called it.";

pub fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command, "description": "Run a command" } })
}

pub fn ran(command: &str, output: &str) -> Value {
    let response = json!({ "stdout": output, "stderr": "", "interrupted": false });
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_response": response })
}

pub fn all(world: &World) -> Vec<Case> {
    use Proof::{Refuses, Says, Stores};
    let read =
        |path: &str| json!({ "tool_name": "Read", "tool_input": { "file_path": world.scene.path(path) } });
    let said = |claim: &str| json!({ "last_assistant_message": format!("{SUMMARY} {claim}"), "stop_hook_active": false });
    let case = |hook, what, fields, proof| Case { hook, what, fields, proof, runs: AtomicUsize::new(0) };
    vec![
        case(
            GUARD,
            "an ordinary command",
            bash("grep -rn logout src"),
            Refuses(bash("npm install left-pad")),
        ),
        case(GUARD, "a compound command", bash(COMPOUND), Refuses(bash(&format!("{COMPOUND} && {PUSH}")))),
        case(GUARD, "reading a file", read("src/lib.rs"), Refuses(read("~/.ssh/id_ed25519"))),
        case(
            RECORD,
            "an ordinary command",
            ran("cat README.md", &world::sentence(0, 250)),
            Stores("receipts WHERE command = 'cat README.md'"),
        ),
        case(
            RECORD,
            "a test run",
            ran("cargo test --workspace", TEST_OUTPUT),
            Stores("receipts WHERE command = 'cargo test --workspace'"),
        ),
        case(STOP, "no claim", said(""), Refuses(said("All tests pass."))),
        case(STOP, "a true claim", said("All 3 tests pass."), Refuses(said("All 3 tests pass."))),
        case(START, "a new session", json!({ "source": "startup" }), Says(&[STANDING_RULE, PINNED_NOTE])),
        case(
            PROMPT,
            "an ordinary one",
            json!({ "prompt": "Why is logout slow? Have a look and fix it." }),
            Stores("prompts WHERE text LIKE 'Why is logout slow%'"),
        ),
    ]
}

impl Case {
    pub fn name(&self) -> String {
        format!("{}, {}", self.hook.name, self.what)
    }

    /// This case in the world's long session.
    pub fn job<'a>(&'a self, world: &'a World) -> Job<'a> {
        self.job_in(world.agent())
    }

    pub fn job_in<'a>(&'a self, agent: Agent<'a>) -> Job<'a> {
        Box::new(move |meter| {
            let newcomer = (self.hook == START).then(|| Agent::unannounced(agent.scene, agent.host));
            let (figure, answer) = self.hook.run(meter, newcomer.as_ref().unwrap_or(&agent), &self.fields);
            if let Some(newcomer) = newcomer {
                newcomer.send("context", "SessionEnd", json!({ "reason": "other" }));
            }
            let expected = match self.proof {
                Proof::Says(texts) => texts.iter().all(|text| answer.context().contains(text)),
                _ => answer.refusal().is_none(),
            };
            assert!(expected, "{} answered {}", self.name(), answer.0);
            self.runs.fetch_add(1, Ordering::Relaxed);
            figure
        })
    }
}

/// Checks, once the cases have run, that no hook crashed or objected and that each one was really at work.
pub fn prove_work(world: &World, cases: &[Case]) {
    // A session start moves the notes of any crashes into the ledger.
    Agent::claude(&world.scene);
    let incidents: Vec<String> = world.scene.stored("SELECT kind || ': ' || detail FROM incidents LIMIT 3");
    assert!(incidents.is_empty(), "a hook crashed or objected: {incidents:#?}");
    for case in cases {
        match &case.proof {
            Proof::Refuses(fields) => {
                let answer =
                    Agent::claude(&world.scene).send(case.hook.program, case.hook.event, fields.clone());
                assert!(answer.refusal().is_some(), "{} let through {fields}", case.name());
            }
            Proof::Stores(rows) => assert_eq!(world.count(rows), case.runs.load(Ordering::Relaxed), "{rows}"),
            Proof::Says(_) => {}
        }
    }
}
