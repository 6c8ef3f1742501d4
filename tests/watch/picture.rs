//! The picture of `harness watch` in the README, taken from the real screen.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use anstyle::RgbColor;
use anstyle_svg::Palette;
use serde_json::{Value, json};
use support::{Agent, Output, Scene, Tmux, binary};

use super::{question, sit_in, watch};

/// What a session did last.
#[derive(Clone, Copy)]
enum Last {
    Stopped(&'static str),
    Asked(&'static str),
    Worked,
    Rested,
}
use Last::*;

/// Host, project, branch, prompt, what came of it, minutes since then, and thousands of tokens written.
const SESSIONS: &[(&str, &str, &str, &str, Last, u64, u64)] = &[
    (
        "claude",
        "api",
        "db-cleanup",
        "Remove what is left of the old billing",
        Stopped("psql -h db.example.com -c 'DROP TABLE invoices_old'"),
        4,
        96,
    ),
    ("codex", "shop", "checkout", "Get the checkout tests green", Stopped("git reset --hard"), 1, 41),
    (
        "claude",
        "site",
        "launch",
        "Write the launch post",
        Asked("Publish the post today or on Monday?"),
        12,
        28,
    ),
    ("claude", "api", "rate-limits", "Rate-limit the public endpoints", Worked, 0, 187),
    ("codex", "api", "webhooks", "Retry failed webhooks with a backoff", Worked, 0, 66),
    ("claude", "shop", "search", "Why is search slow for long queries?", Worked, 0, 133),
    ("codex", "site", "dark-mode", "Add a dark theme", Worked, 2, 19),
    ("claude", "api", "node-24", "Upgrade to Node 24", Rested, 26, 52),
    ("claude", "shop", "cart-badge", "Fix the badge on the cart icon", Rested, 48, 12),
];

/// The terminal's sixteen.
const COLOURS: [u32; 16] = [
    0x14161c, 0xff7b72, 0x7ee787, 0xe3b341, 0x79c0ff, 0xd2a8ff, 0x56d4dd, 0xd8dee9, 0x5c6370, 0xffa198,
    0x9be9a8, 0xf2cc60, 0xa5d6ff, 0xe2c5ff, 0xb3f0ff, 0xffffff,
];

fn rgb(colour: u32) -> RgbColor {
    let [_, red, green, blue] = colour.to_be_bytes();
    RgbColor(red, green, blue)
}

/// Makes it `minutes` since the session was last heard of, and since it was stopped or asked.
fn backdate(scene: &Scene, session: &str, minutes: u64) {
    let then = chrono::Utc::now() - Duration::from_mins(minutes);
    let data = scene.path("~/.harness/data");
    // Only a stop that came after the latest prompt blocks its session.
    let date =
        |mark: String, time: SystemTime| File::open(data.join(mark)).unwrap().set_modified(time).unwrap();
    date(format!("live/{session}"), then.into());
    date(format!("sessions/{session}/prompt"), SystemTime::UNIX_EPOCH);
    for file in fs::read_dir(data.join("stopped")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut stop: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        if stop["session"] == session {
            stop["at"] = json!(then);
            fs::write(file, stop.to_string()).unwrap();
        }
    }
    let ledger = rusqlite::Connection::open(data.join("ledger.db")).unwrap();
    ledger
        .execute("UPDATE items SET created = ? WHERE session = ?", (then.timestamp_micros(), session))
        .unwrap();
}

#[test]
fn the_picture_is_current() {
    let mut scene = Scene::lived_in();
    let Some(tmux) = Tmux::start(&scene, 118, 30) else { return };
    scene.sh("rmdir ~/.codex");
    scene.harness(&["install"]).success();
    for (&(host, project, branch, prompt, last, _, thousands), pane) in SESSIONS.iter().zip(1..) {
        scene.project = scene.path("~/work");
        scene.sh(&format!(
            "[ -d {project} ] || git clone -q ~/remotes/app.git {project}; cd {project}
            git remote set-url origin git@example.com:acme/{project}.git
            git worktree add -qb {branch} ../{branch}; echo '// Mine.' >>../{branch}/src/lib.rs"
        ));
        scene.project.push(branch);
        sit_in(&mut scene, &tmux, &format!("%{pane}"));
        let transcript = scene.path(&format!("~/{branch}.jsonl"));
        let usage =
            json!({ "input_tokens": 0, "cached_input_tokens": 0, "output_tokens": thousands * 1_000 });
        let row = match host {
            "claude" => {
                json!({ "type": "assistant", "message": { "model": "claude-opus-5", "usage": usage } })
            }
            _ => json!({ "type": "token_usage_record", "payload": { "model": "gpt-5.5", "usage": usage } }),
        };
        fs::write(&transcript, format!("{row}\n")).unwrap();

        let agent = Agent { scene: &scene, host, session: branch.to_owned() };
        agent.start("startup");
        agent.send("context", "UserPromptSubmit", json!({ "prompt": prompt, "transcript_path": transcript }));
        match last {
            Stopped(command) => drop(agent.bash(command).code()),
            Asked(text) => drop(agent.tool("decision_ask", question(text, "publishes")).unwrap()),
            Worked => continue,
            Rested => {}
        }
        agent.send("stop", "Stop", json!({ "transcript_path": transcript }));
    }
    scene.env.clear();
    scene
        .tool("decision_ask", question("Move the cache to Redis today or on Monday?", "reversible"))
        .unwrap();
    let used = |percent: u8| json!({ "used_percentage": percent });
    let told = json!({ "rate_limits": { "five_hour": used(38), "seven_day": used(61) } });
    Output::of(scene.command(binary("harness")).args(["status", "--line"]), told.to_string()).success();
    for (_, _, branch, _, _, minutes, _) in SESSIONS {
        backdate(&scene, branch, *minutes);
    }

    let screen = watch(&tmux, &scene);
    screen.expect(&["3 blocked", "$16.48 so far"]);
    // A code depends on the scratch folder's name.
    let code = scene.harness(&["inbox", "--json"]).json()[0]["id"].as_str().unwrap().to_owned();
    let painted = screen.painted().replace(&code, "5dd3f9");
    let picture = anstyle_svg::Term::new().palette(Palette(COLOURS.map(rgb))).render_svg(&painted);
    let picture = picture.replace("opacity: 0.4", "opacity: 0.65");
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/watch.svg")].assert_eq(&picture);
}
