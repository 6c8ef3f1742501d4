//! Listing routines and templates, and showing one routine.

use std::path::Path;

use anyhow::Result;
use base::text::{one_line, printable};
use base::{Home, paths};
use memory::frontmatter::Document;
use routines::schedule::{self, Health, OneOff, Routine, Run, Status, TEMPLATES, entry};
use serde_json::{Value, json};

use crate::output;

const RUNS_SHOWN: usize = 5;

pub(super) fn list(home: &Home, json: bool) {
    let all = schedule::health(home);
    if json {
        return output::json(&all);
    }
    let row = |health: &Health| {
        let when = one_line(health.schedule.as_deref().unwrap_or("on demand"), 40);
        let about = one_line(health.problem.as_ref().unwrap_or(&health.description), 200);
        [one_line(&health.name, 200), status(health), when, about]
    };
    output::table(all.iter().map(row), output::Align::Left);
    for OneOff { at, routine, note, .. } in schedule::one_offs(home) {
        output::line(one_line(&format!("Queued for {}: {routine}, {note}", at.format("%R")), 200));
    }
    output::line(match (entry::problem(home), entry::installed(home)) {
        (Some(problem), _) => output::bad(printable(&format!(
            "No routine is being run: {problem}. Run `harness routine schedule`."
        ))),
        _ if all.is_empty() => {
            "There are no routines. `harness routine setup` adds the daily ones, and `harness routine templates` lists all.".to_owned()
        }
        (_, Some(entry)) => output::faint(format!("Scheduled with {}.", entry.scheduler)),
        (_, None) => output::faint("Nothing runs by itself until `harness routine schedule`."),
    });
}

fn status(health: &Health) -> String {
    let word = health.status;
    match health.status {
        Status::Broken | Status::Failed => output::bad(word),
        Status::Waiting | Status::Late => output::notable(word),
        Status::Ok | Status::Running => output::good(word),
        Status::Off | Status::NeverRun => output::faint(word),
    }
}

pub(super) fn one(home: &Home, routine: &Routine, json: bool) {
    super::warn(routine);
    let health = schedule::health(home).into_iter().find(|health| health.name == routine.name);
    let printed = schedule::last_output(home, &routine.name);
    if json {
        return output::json(&json!({ "routine": routine, "health": health, "output": printed }));
    }
    let row =
        |label: &str, value: &str| say!("{} {}", output::faint(format!("{label:<13}")), one_line(value, 400));
    say!("{}  {}", output::strong(printable(&routine.name)), one_line(&routine.description, 200));
    row("file", &paths::abbreviate(&home.root().join(&routine.path), home.user()));
    for (field, value) in json!(routine).as_object().into_iter().flatten() {
        let value = shown(value);
        if !value.is_empty() && !["name", "path", "description", "enabled", "tasks"].contains(&field.as_str())
        {
            row(field, &base::secrets::redact(&value));
        }
    }
    if let Some(health) = health {
        let problem = health.problem.map(|why| format!(": {why}")).unwrap_or_default();
        row("status", &format!("{}{problem}", health.status));
        health.next.inspect(|next| row("next", &next.format("%a %F %R").to_string()));
        for run in health.runs.iter().rev().take(RUNS_SHOWN) {
            let outcome =
                run.failure.as_deref().unwrap_or(if run.ended.is_some() { "succeeded" } else { "not ended" });
            row("ran", &format!("{}: {outcome} ({})", output::ago(run.started), cost(run)));
        }
    }
    if !printed.is_empty() {
        say!("\n{}", printable(printed.trim_end()));
    }
}

/// Empty for a field that is not set.
fn shown(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// How long a run took, and what it spent.
pub(super) fn cost(run: &Run) -> String {
    let seconds = (run.ended.unwrap_or_else(chrono::Utc::now) - run.started).as_seconds_f64();
    let spent =
        [(run.tokens > 0).then(|| format!("{} tokens", run.tokens)), run.usd.map(|usd| format!("${usd:.2}"))];
    [format!("{seconds:.1} s")].into_iter().chain(spent.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

pub(super) fn templates(json: bool) -> Result<()> {
    let mut all = Vec::new();
    for (name, text) in TEMPLATES {
        let fields = Document::parse(Path::new(name), text)?.fields;
        let description = fields.text("description")?.unwrap_or_default();
        if !json {
            say!("{name:<15} {description}");
        }
        all.push(json!({ "name": name, "description": description, "text": text }));
    }
    let hint = output::faint("To use one: harness routine add TEMPLATE --model MODEL");
    output::show(json, &all, |_| output::line(hint));
    Ok(())
}
