//! `harness harvest`: feedback that no agent captured, failures that recur, and whether fixes helped.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use base::config::Refine;
use base::text::{count, one_line};
use base::{Config, Home};
use hosts::Host;
use ledger::inbox::Item;
use routines::harvest::feedback::{self, Feedback, Preview, PromptsRead, Repeated};
use routines::harvest::{self, Failures, Options};
use toml_edit::InlineTable;

use crate::config_file;
use crate::output::{self, faint, notable, strong};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Read past sessions: these transcripts or folders, or else all of yours from Claude Code and Codex
    #[arg(long, value_name = "PATH", num_args = 0..)]
    past: Option<Vec<PathBuf>>,
    /// Only list the feedback that it finds
    #[arg(long)]
    dry_run: bool,
    /// File all the feedback that it finds, and not three a day
    #[arg(long, conflicts_with = "dry_run")]
    all: bool,
    /// From now on, have a model read your prompts, through your own host. It asks first [default: a cheap one]
    #[arg(long, num_args = 0..=1, conflicts_with = "dry_run")]
    model: Option<Option<String>>,
    /// Do not ask first
    #[arg(long, short, requires = "model")]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    if let Some(model) = &args.model {
        engage(home, model.as_deref(), args.yes)?;
    }
    let options = Options { past: args.past.clone(), uncapped: args.all };
    let prompt = if args.past.is_some() { "prompt" } else { "new prompt" };
    if args.dry_run {
        output::show(args.json, &harvest::preview(home, &options)?, |found| preview(found, prompt));
        return Ok(());
    }
    let report = harvest::run(home, &options)?;
    if args.json {
        output::json(&report);
        return Ok(());
    }
    match &report.feedback {
        Some(found) => feedback(found, prompt),
        None => say!("Feedback: off, by `feedback = false` under [harvest]."),
    }
    failures(&report.failures);
    let found = report.feedback.unwrap_or_default();
    if !found.filed.is_empty() || !report.failures.findings.is_empty() {
        output::line(faint("\n`harness inbox ID` shows one whole, and how to settle it."));
    }
    if args.past.is_some() && found.reading.read > 0 && Config::load(home, None).harvest.refine.is_none() {
        say!(
            "{}",
            faint("A model finds more: `harness harvest --past --model` says what it costs, and asks.")
        );
    }
    Ok(())
}

/// Asks for the one yes that a model needs, and keeps it in the config.
fn engage(home: &Home, model: Option<&str>, is_agreed: bool) -> Result<()> {
    let before = Config::sound(home, "harvest")?.harvest.refine;
    if before.as_ref().is_some_and(|before| model.is_none_or(|model| model == before.model)) {
        return Ok(());
    }
    let busiest = || Host::headless().min_by_key(|host| Reverse(host.transcripts(home.user()).len()));
    let host = model.map(Host::for_model).or_else(busiest).context("no host is known")?;
    let model = model.unwrap_or(host.cheap_model());
    let refine =
        Refine { host: host.name().into(), model: model.into(), max_usd: before.and_then(|it| it.max_usd) };
    let terms = format!(
        "{model} would read what you type to your agents, less pasted text and secrets, through your {host}, with no tools. \
         That costs about ${:.2} for 1,000 prompts, and stops at ${:.2} a day.",
        feedback::cost_of(home, model, 1_000),
        refine.ceiling()
    );
    ensure!(is_agreed || output::is_a_terminal(), "{terms} To agree, add --yes");
    let is_agreed = is_agreed || output::agreed(&format!("{terms}\nGo ahead?"))?;
    ensure!(is_agreed, "no model was called, and nothing was changed");
    config_file::edit(home, "harvest", "harness harvest --model", |harvest, _| {
        let mut line = InlineTable::from_iter([("host", host.name()), ("model", model)]);
        line.insert("max_usd", refine.ceiling().into());
        harvest["refine"] = toml_edit::value(line);
    })
}

fn preview(Preview { candidates, wins, reading }: &Preview, prompt: &str) {
    let (read, rules) = (count(reading.read, prompt), count(candidates.len(), "rule"));
    say!("Feedback: {read} read, {rules} and {} found, nothing filed.", count(wins.len(), "win"));
    for (kind, listed) in [("rule", candidates), ("win ", wins)] {
        for Repeated { remark, times } in listed {
            let times = if *times > 1 { faint(format!(" ({times} times)")) } else { String::new() };
            say!("  {} {}{times}", strong(kind), one_line(&remark.rule, 200));
        }
    }
    notes(reading)
}

fn feedback(found: &Feedback, prompt: &str) {
    let mut parts = vec![
        format!("{} read", count(found.reading.read, prompt)),
        format!("{} filed", count(found.filed.len(), "capture")),
    ];
    parts.extend((found.repeats > 0).then(|| format!("{} left out", count(found.repeats, "repeat"))));
    parts.extend((found.waiting > 0).then(|| format!("{} kept for another day (or --all)", found.waiting)));
    say!("Feedback: {}.", parts.join(", "));
    found.filed.iter().for_each(row);
    notes(&found.reading)
}

fn notes(PromptsRead { usd, notes, .. }: &PromptsRead) {
    if *usd > 0.0 {
        output::line(faint(format!("  The model's reading cost ${usd:.3}.")));
    }
    notes.iter().for_each(|note| say!("  {}", notable(one_line(note, 300))));
}

fn failures(found: &Failures) {
    let (read, open) = (count(found.read, "new call"), count(found.findings.len(), "finding"));
    say!("Failures: {read} read, {open} open.");
    found.findings.iter().for_each(row);
    found.fixes.iter().for_each(|fix| say!("{}.", one_line(&fix.to_string(), 300)));
}

fn row(item: &Item) {
    say!("  {} {}", strong(format!("{:<5}", item.id)), one_line(&item.content.title, 200));
}
