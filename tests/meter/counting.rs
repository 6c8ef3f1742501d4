//! Each response counts once, at its own price.

use serde_json::json;
use support::Scene;

use super::transcripts::*;
use super::{assert_cost, lines, meter};

#[test]
fn claude_codes_rows_subagents_and_forks_count_once() {
    let scene = Scene::bare();
    tangled_claude(&scene);
    let meter = meter(&scene);
    assert_eq!(lines(&meter["sessions"], "session", "output_tokens"), ["fork 50000", "main 4320"]);
    assert_eq!(lines(&meter["projects"], "project", "responses"), ["app 4"]);
    let dollars = 400.0 * 5.0 + 54_320.0 * 25.0 + 50_000.0 * 0.5 + 1_000.0 * 6.25 + 2_000.0 * 10.0;
    assert_cost(&meter["totals"]["cost_usd"], dollars / 1e6);
}

#[test]
fn each_field_is_the_largest_that_any_row_gives() {
    let scene = Scene::bare();
    let mut rows = [90, 7].map(|output| assistant(&scene, "s", "msg", days_ago(1), output));
    rows[1]["message"]["usage"]["cache_read_input_tokens"] = json!(500);
    claude(&scene, "s", &rows);
    assert_eq!(meter(&scene)["totals"]["total_tokens"], 100 + 90 + 500);
}

#[test]
fn rows_that_are_no_response_cost_nothing_and_hide_none() {
    let scene = Scene::bare();
    let row = |id| assistant(&scene, "s", id, days_ago(1), 5);
    let (mut quoted, mut error) = (row("quoted"), row("error"));
    quoted["type"] = json!("user");
    error["message"] = json!({ "id": "e", "model": "<synthetic>", "usage": { "input_tokens": 0 } });
    let text = format!("\u{feff}{}\r\n\r\n{quoted}\n{error}\n{{\"usage\": \n{}", row("first"), row("last"));
    scene.write("~/.claude/projects/app/s.jsonl", text);
    assert_eq!(lines(&meter(&scene)["models"], "model", "output_tokens"), ["claude-opus-5 10"]);
}

#[test]
fn what_a_codex_fork_replays_is_left_out_with_or_without_its_parent() {
    let scene = Scene::bare();
    tangled_codex(&scene);
    let whole = meter(&scene);
    assert_eq!(lines(&whole["sessions"], "session", "output_tokens"), ["child 300", "parent 21"]);
    assert_cost(&whole["totals"]["cost_usd"], (1_800.0 * 5.0 + 1_200.0 * 0.5 + 321.0 * 30.0) / 1e6);

    scene.sh("rm ~/.codex/sessions/*/*/*/rollout-parent.jsonl");
    assert_eq!(lines(&meter(&scene)["sessions"], "session", "output_tokens"), ["child 300"]);
}

#[test]
fn codex_subagents_count_for_their_session_even_when_their_totals_match() {
    let scene = Scene::bare();
    let first = |second| running_total(second, counts(1, 5), 5);
    codex(&scene, 0, json!({ "id": "root" }), &[first(10), first(11)]);
    let spawned = |id| json!({ "id": id, "source": { "subagent": { "thread_spawn": { "parent_thread_id": "root" } } } });
    codex(&scene, 20, spawned("fresh"), &[first(30)]);
    for heir in ["heir", "twin"] {
        codex(&scene, 20, spawned(heir), &[first(10), running_total(30, counts(2, 105), 100)]);
    }
    scene.sh("cd ~/.codex; mkdir archived_sessions; cp sessions/*/*/*/rollout-heir.jsonl archived_sessions");
    assert_eq!(lines(&meter(&scene)["sessions"], "session", "output_tokens"), ["root 210"]);
}

#[test]
fn a_codex_record_stands_in_for_its_running_total() {
    let scene = Scene::bare();
    let record = |second, thread, id, output| {
        let record =
            json!({ "thread_id": thread, "response_id": id, "model": "gpt-5.4", "usage": counts(1, output) });
        row(second, "token_usage_record", record)
    };
    let upgraded =
        [running_total(1, counts(1, 1), 1), record(9, "old", "a", 20), running_total(9, counts(2, 21), 20)];
    codex(&scene, 0, json!({ "id": "old" }), &upgraded);
    let fork = [record(30, "gone", "b", 4_000), record(40, "fork", "c", 300)];
    codex(&scene, 30, json!({ "id": "fork", "forked_from_id": "gone" }), &fork);
    assert_eq!(lines(&meter(&scene)["models"], "model", "output_tokens"), ["gpt-5.4 320", "gpt-5.5 1"]);
}

#[test]
fn unattended_runs_and_earlier_days_are_told_apart() {
    let scene = Scene::bare();
    let mut headless = assistant(&scene, "job", "a", days_ago(5), 1);
    headless["entrypoint"] = json!("sdk-cli");
    claude(&scene, "job", &[headless]);
    claude(&scene, "chat", &[assistant(&scene, "chat", "b", days_ago(1), 20)]);
    codex(&scene, 0, json!({ "id": "exec", "source": "exec" }), &[running_total(5, counts(1, 300), 300)]);

    let all = meter(&scene);
    assert_eq!(["totals", "attended", "unattended"].map(|sum| &all[sum]["output_tokens"]), [321, 20, 301]);
    let lately = scene.harness(&["meter", "--json", "--since", "3d"]).json();
    let yesterday = days_ago(1).with_timezone(&chrono::Local).date_naive();
    assert_eq!(lines(&lately["days"], "day", "output_tokens"), [format!("{yesterday} 320")]);
    assert_eq!(lately["days"][0]["unattended"]["output_tokens"], 300);
}

#[test]
fn an_unknown_model_is_unpriced_until_the_config_prices_it() {
    let scene = Scene::bare();
    let mut row = assistant(&scene, "s", "a", days_ago(1), 1_000);
    row["message"]["model"] = json!("otter-9\u{1b}[2J");
    claude(&scene, "s", &[row]);
    assert_eq!(meter(&scene)["totals"]["cost_usd"], json!(null));
    let shown = scene.harness(&["meter"]).success();
    assert!(shown.contains("unpriced") && !shown.contains("$0") && !shown.contains('\u{1b}'), "{shown}");

    claude(&scene, "t", &[assistant(&scene, "t", "b", days_ago(1), 40_000)]);
    assert!(scene.harness(&["meter", "--by", "day"]).success().contains("$1.00+"));
    assert!(scene.harness(&["meter", "--by", "source"]).success().contains("MCP tools"));

    let prices = "\u{feff}[meter.prices]\r\n\"Otter-9\\u001b[2J\" = { input = 0, output = 1000 }\r\n\
        claude-opus-5 = { input = 0, output = 50.0, cache_reed = 1 }\r\n";
    scene.write("~/.harness/config.toml", prices);
    let priced = meter(&scene);
    assert_cost(&priced["totals"]["cost_usd"], 3.0);
    assert_eq!(priced["unpriced_models"], json!([]));
    assert!(priced["warnings"][0].as_str().unwrap().contains("cache_reed"));

    scene.write("~/.harness/config.toml", "[meter.prices]\nx = { input = -1, output = 1 }\n");
    assert!(
        scene.harness(&["meter"]).failure().contains("config.toml, line 2: expected a number, zero or more")
    );
}
