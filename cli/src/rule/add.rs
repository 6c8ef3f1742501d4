//! `harness rule add`: a rule in one command.

use anyhow::{Context, Result, ensure};
use base::Config;
use base::text::printable;
use rulebook::Ban;
use rulebook::capture::{self, Request};
use serde_json::json;
use user_rules::{Enforce, When};

use super::Here;
use super::backtest::{Backtest, LISTED};
use crate::output;

#[derive(Debug, clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    /// Its file's name [default: its first words]
    name: Option<String>,
    /// The rule in one line, in quotes. With nothing to fire it, it is always on
    rule: String,
    /// A command that fires it, such as "npm install"
    #[arg(long)]
    command: Vec<String>,
    /// A glob of the files whose writing fires it
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
    /// A tool that fires it
    #[arg(long)]
    tool: Vec<String>,
    /// Words in a prompt that fire it
    #[arg(long, value_name = "WORDS")]
    prompt: Vec<String>,
    /// A regex that the text must also match
    #[arg(long, value_name = "REGEX")]
    content: Option<String>,
    /// Stop the calls that fire it. With none named, those that its words forbid
    #[arg(long)]
    block: bool,
    /// What the agent should do instead
    #[arg(long, value_name = "TEXT")]
    instead: Option<String>,
    /// It holds in this project alone
    #[arg(long)]
    here: bool,
    /// Only show what it would have stopped, and what it would retire
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(here: &Here, args: &Args) -> Result<()> {
    let request = request(args)?;
    let new = request.preview(&here.project)?;
    let config = Config::load(here.home, Some(&here.project.root));
    let failures = new.examples.failures(&new.rule, &here.project.root, here.home.user(), &config.guard);
    ensure!(failures.is_empty(), "nothing was added: {}", failures.join("; "));

    let tried = if args.block { std::slice::from_ref(&new) } else { &[] };
    let backtest = Backtest::of_each(here.home, &here.project, tried)?.pop();
    let done = if args.dry_run {
        rulebook::Succession::of(here.home, &here.project, &here.book, &new).foretold()
    } else {
        capture::add(here.home, &here.project, &request)?
    };
    if here.json {
        output::json(&json!({ "when": new.rule.when, "backtest": backtest, "done": done }));
        return Ok(());
    }
    let mut lines = vec![match (new.rule.when.is_always(), args.block) {
        (true, _) => "It is always on.".to_owned(),
        (_, true) => format!("It blocks on {}.", new.rule.when),
        (_, false) => format!("It advises on {}.", new.rule.when),
    }];
    lines.extend(backtest.map(|backtest| backtest.describe(LISTED)));
    lines.extend(done);
    lines.extend(args.dry_run.then(|| "Nothing was added.".to_owned()));
    output::line(printable(&lines.join("\n")));
    Ok(())
}

fn request(args: &Args) -> Result<Request> {
    let Args { name, rule, command, path, tool, prompt, content, .. } = args;
    // With no quotes, a rule of two words would be taken for a name and a word.
    ensure!(name.is_none() || rule.trim().contains(' '), "put the rule in quotes, as one argument");
    let [command, path, tool, prompt] = [command, path, tool, prompt].map(Clone::clone);
    let (mut when, mut instead) =
        (When { command, path, tool, prompt, content: content.clone(), folder: None }, args.instead.clone());
    if args.block {
        let ban = Ban::in_words(rule);
        instead = instead.or_else(|| Some(ban.as_ref()?.instead.clone()));
        if when.is_always() {
            when = ban
                .context("its words name no call to stop: put the command in backticks, or give --command, --path, --tool or --content")?
                .when;
        }
        ensure!(instead.is_some(), "to block, a rule must say what the agent may do: give --instead");
    }
    Ok(Request {
        rule: rule.clone(),
        name: name.clone(),
        when: Some(when).filter(|when| !when.is_always()),
        enforce: args.block.then_some(Enforce::Block),
        instead,
        this_project: Some(args.here),
        ..Request::default()
    })
}
