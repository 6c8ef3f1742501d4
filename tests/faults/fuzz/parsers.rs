//! Each parser, with its seeds and the words of its grammar, which `¦` separates.

use std::fs;
use std::path::Path;

use base::event::{Action, Call};
use base::{Config, Home};
use hooks::guard::judge_in;
use hooks::{Hook, with_situation};
use hosts::Host;
use memory::frontmatter::{self, Document};
use serde_json::{Value, json};
use support::Scene;
use user_rules::Origin;

use super::view::HomeAlone;
use super::{fuzz, fuzz_here, on_a_hooks_stack};

pub fn rows(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().filter(|line| !line.is_empty()).map(|line| serde_json::from_str(line).unwrap())
}

fn field(rows: impl Iterator<Item = Value>, name: &str) -> Vec<String> {
    rows.filter_map(|row| Some(row[name].as_str()?.to_owned())).collect()
}

fn event(host: Host, cwd: &Path, mut payload: Value) -> Option<base::Event> {
    (payload["session_id"], payload["cwd"], payload["tool_use_id"]) = (json!("s"), json!(cwd), json!("c"));
    Some(host.parse(payload.to_string().as_bytes()).ok()??.event)
}

fn claim_cases() -> impl Iterator<Item = Value> {
    rows(include_str!("../../claims/cases.jsonl"))
}

#[test]
fn shell() {
    let cases = [include_str!("../../guard/cases.jsonl"), include_str!("../../guard/more-cases.jsonl")];
    let mut seeds = field(cases.into_iter().flat_map(rows), "bash");
    seeds.extend(include_str!("../../../rules/shell/src/awkward.txt").split("\n----\n").map(str::to_owned));
    let words = "$(¦)¦(¦${x¦}¦{¦`¦$((¦))¦<(¦<<E\n¦\nE\n¦<<<¦ | ¦ && ¦; ¦ > ¦ 2>&1¦*¦**/¦[¦]¦[[ ¦~¦../¦{a,b}¦{1..9}¦$'\\x¦\\u¦\
        ${x:1:2}¦${x//a/b}¦${x%¦${#x}¦${x[@]}¦x=¦x=(¦$x¦\"$@\"¦ -¦ --¦=¦%s¦eval ¦sh -c '¦xargs -I¦env -S¦sudo ¦cd ¦\
        for x in ¦; do ¦; done¦case x in ¦f() { ¦printf ¦sed -i s/¦find . -exec ¦git -C ¦shift ¦python -c \"¦/*¦$$";
    let scene = Scene::lived_in();
    let home = Home::at(scene.home.clone(), scene.path("~/.harness"));
    let start = json!({ "hook_event_name": "SessionStart", "source": "startup" });
    let (start, view) = (event(Host::Claude, &scene.project, start).unwrap(), HomeAlone::new(&scene.home));
    on_a_hooks_stack(|| {
        let hook = Hook::unrecorded(Host::Claude, &home, &start);
        with_situation(&hook, |real| {
            let situation = guard::Situation { view: &view, ..real.clone() };
            fuzz_here("shell", &seeds, words, |command| {
                let action = Action::Shell(command.to_owned());
                let call = Call { id: "c".into(), parent: None, tool: "Bash".into(), action };
                judge_in(&situation, &hook, &call, |_, _| ());
                base::secrets::redact(command);
            });
        });
    });
}

#[test]
fn patches() {
    let seeds = [
        "*** Begin Patch\n*** Add File: a.txt\n+one\n+two\n*** Delete File: b.txt\n*** End Patch\n",
        "*** Begin Patch\n*** Update File: src/a.rs\n*** Move to: b.rs\n@@ fn a\n x\n-y\n+z\n*** End of File\n*** End Patch",
    ];
    let words = "*** ¦*** Add File: ¦*** Update File: ¦*** Move to: ¦*** End Patch\n¦@@¦\n+¦\n-¦\n ¦../¦~/";
    fuzz("patches", &seeds.map(str::to_owned), words, |patch| {
        let action = Action::Files(base::patch::parse(patch));
        shell::effects(&action, Path::new("/app"), &shell::view::Blind, &Config::default().guard);
    });
}

#[test]
fn frontmatter() {
    let seeds = [
        "---\ndescription: Use when: x\ntype: project\npinned: true\nweight: 2\nexpires: 2027-03-01\n---\n# A\nText\n## B\n",
        "---\ndescription: >\n  pnpm\n  only\nwhen:\n  command: [\"npm install\"]\n  path:\n    - '**/*.{sql,db}'\n  \
         content: \"TODO\"\nenforce: block # now\ninstead: pnpm add\nexamples: {hit: [\"npm install x\"], miss: []}\n---\nText\n",
        "\u{feff}---\r\nname: a\r\nmetadata:\r\n  type: user\r\n  description: 'It''s'\r\nexpires: 1 March 2027\r\n---\r\n",
    ];
    let words = "---\n¦: ¦- ¦\n  ¦[¦]¦{¦}¦{a: ¦, ¦&a ¦*a¦<<: ¦!!str ¦? ¦|\n¦>-\n¦ #¦...\n¦%YAML¦description: ¦when:\n¦/¦# ¦> ";
    let file = Path::new("note.md");
    fuzz("frontmatter", &seeds.map(str::to_owned), words, |text| {
        if let Ok(document) = Document::parse(file, text) {
            document.fields.date("expires").ok();
            memory::sections::edit(&document.body, Some("A"), "More", true);
        }
        frontmatter::with_field(file, text, "pinned", &json!(false)).ok();
        frontmatter::with_body(file, text, "Other").ok();
        rulebook::RuleFile::parse(text, "rule", Origin::Project).ok();
    });
}

#[test]
fn claims() {
    let words = "```¦`¦**¦| ¦\n- ¦\n> ¦# ¦[¦](¦(¦)¦. ¦, ¦: ¦ and ¦ not ¦n't ¦ all tests pass¦ pushed to ¦ no ¦ if ¦/¦12/12¦%";
    let config = Config::default().claims;
    fuzz("claims", &field(claim_cases(), "message"), words, |message| {
        auditor::claims::check(
            message,
            &auditor::claims::History::partial(Path::new("/app"), Vec::new()),
            &config,
        );
    });
}

/// The first line of an input is a command, and the rest is what it printed.
#[test]
fn evidence() {
    let steps = claim_cases().flat_map(|case| case["steps"].as_array().cloned().unwrap_or_default());
    let seeds: Vec<_> = steps
        .filter_map(|step| Some(format!("{}\n{}", step["bash"].as_str()?, step["output"].as_str()?)))
        .collect();
    let words =
        " passed¦ failed¦Tests: ¦test result: ¦ok ¦\u{1b}[¦m¦ | tail¦ || true¦; echo $?¦ -> ¦..¦[¦]¦=¦, ";
    let config = Config::default();
    fuzz("evidence", &seeds, words, |text| {
        let (command, output) = text.split_once('\n').unwrap_or((text, ""));
        let call = json!({
            "hook_event_name": "PostToolUse", "tool_name": "Bash",
            "tool_input": { "command": command }, "tool_response": { "stdout": output },
        });
        event(Host::Claude, Path::new("/app"), call)
            .map(|event| auditor::claims::facts(&event, &config, Default::default()));
    });
}

#[test]
fn transcripts() {
    let captured = Path::new(env!("CARGO_MANIFEST_DIR")).join("hosts/tests/captured");
    let texts: Vec<_> =
        hosts::transcripts_under(&captured).iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    // A few rows at a time, so that most changes fall on a row that matters.
    let windows = |text: &String| {
        text.lines().collect::<Vec<_>>().windows(3).map(|rows| rows.join("\n")).collect::<Vec<_>>()
    };
    let seeds: Vec<_> = texts.iter().flat_map(windows).collect();
    let words = "{¦}¦[¦]¦null¦\"\":¦,¦\\n¦\\ud800¦Exit code ¦<task-notification>¦</¦<status>¦Process exited with code ";
    let scene = Scene::bare();
    fuzz("transcripts", &seeds, words, |text| {
        scene.write("t.jsonl", text);
        let file = scene.path("t.jsonl");
        Host::of_transcript(&file).unwrap();
        for host in Host::all().filter(|host| host.has_transcripts()) {
            if let Some(last) = host.transcript(&file).unwrap().last() {
                host.unreported_calls(&last);
                host.late_results(&last, &["call".to_owned()]);
            }
        }
    });
}
