//! Listing rules, and telling where one came from.

use anyhow::Result;
use base::text::{count, one_line, printable};
use base::{Time, text};
use ledger::Ledger;
use ledger::inbox::{Kind, State};
use rulebook::{RuleFile, firings};
use serde::Serialize;
use user_rules::{Origin, wording};

use super::{Here, place};
use crate::output;

/// How much of the prompt behind a rule is shown, from its start and its end.
const PROMPT_SHOWN: (usize, usize) = (800, 400);

pub(super) fn list(here: &Here) {
    let Here { book, project, .. } = here;
    if !book.faults.is_empty() {
        let faults = count(book.faults.len(), "fault");
        output::aside("warning", format!("the rule files have {faults}: run `harness rule check`"));
    }
    if here.json {
        return output::json(&book.files);
    }
    let names = memory::note::project_names(here.home, project);
    let row = |read: &rulebook::RuleFile| {
        let rule = &read.rule;
        let mode = match () {
            () if read.retired => output::faint("retired"),
            () if !read.applies_in(&names) => output::faint("not here"),
            () if rule.blocks() => output::bad("blocks"),
            () if rule.when.is_always() => output::good("always"),
            () => output::notable("advises"),
        };
        let when = if rule.when.is_always() {
            String::new()
        } else {
            format!("  [{}]", one_line(&rule.when.to_string(), 60))
        };
        [one_line(&rule.name, 200), mode, one_line(&rule.description, 100) + &output::faint(when)]
    };
    output::table(book.files.iter().map(row), output::Align::Left);
}

pub(super) fn one(here: &Here, read: &RuleFile) {
    if here.json {
        return output::json(read);
    }
    let rule = &read.rule;
    let does = if rule.blocks() { "blocks" } else { "advises" };
    let mode = if read.retired { "nothing: it is retired" } else { does };
    let mut rows =
        vec![("file", place(here.home, read)), ("when", rule.when.to_string()), ("does", mode.into())];
    rows.extend(read.project.clone().map(|project| ("project", project)));
    rows.extend(read.except.iter().map(|project| ("except", project.clone())));
    rows.extend((rule.priority != 0).then(|| ("priority", rule.priority.to_string())));
    rows.extend(read.examples.hit.iter().map(|case| ("hit", case.clone())));
    rows.extend(read.examples.miss.iter().map(|case| ("miss", case.clone())));
    output::line(output::strong(printable(&rule.name)));
    for (label, value) in rows {
        say!("{} {}", output::faint(format!("{label:<8}")), one_line(&value, 1_000));
    }
    say!("\n{}", printable(&wording::item(rule)));
}

#[derive(Debug, Serialize)]
struct Trace<'a> {
    name: &'a str,
    description: &'a str,
    /// How it came to be, in a sentence.
    origin: String,
    quote: Option<&'a str>,
    /// The prompt that the quote is from, if it is still on record.
    prompt: Option<String>,
    session: Option<&'a str>,
    fired: usize,
    last_fired: Option<Time>,
}

pub(super) fn why(here: &Here, read: &RuleFile) -> Result<()> {
    let rule = &read.rule;
    let fired = firings::of(here.home, rule);
    let (day, file) = (rule.added.format("%Y-%m-%d"), place(here.home, read));
    let mut prompt = None;
    let origin = match (&read.quote, &rule.source) {
        _ if rule.origin == Origin::Shipped => {
            let file = format!("{}/{}.md", rulebook::RULES, rule.name);
            format!("Shipped with harness. To drop it, put `retired: true` in {file}.")
        }
        _ if rule.origin == Origin::Project => format!("It came with this project, in {file}."),
        (Some(quote), _) => {
            let ledger = Ledger::open(here.home)?;
            prompt = rulebook::capture::prompt_with(&ledger, quote, read.session.as_deref())?;
            let items = ledger.items_about(Kind::Capture, &rule.name)?;
            let approved = items.iter().find(|item| item.state == State::Approved);
            let approved = approved.and_then(|item| {
                Some(format!(", and approved as {} on {}", item.id, item.settled?.format("%Y-%m-%d")))
            });
            format!("Captured from what you said on {day}{}. It is in {file}.", approved.unwrap_or_default())
        }
        (None, Some(source)) => format!("Imported from {}. It is in {file}.", source.display()),
        (None, None) => format!("Written by hand in {file}, and dated {day}."),
    };
    let trace = Trace {
        name: &rule.name,
        description: &rule.description,
        origin,
        quote: read.quote.as_deref(),
        prompt: prompt.map(|prompt| prompt.text),
        session: read.session.as_deref(),
        fired: fired.len(),
        last_fired: fired.last().map(|firing| firing.at),
    };
    if here.json {
        output::json(&trace);
        return Ok(());
    }
    let mut lines = vec![format!("{}: {}", trace.name, trace.description), trace.origin];
    lines.extend(trace.quote.map(|quote| format!("Your words: \"{quote}\"")));
    lines.extend(trace.prompt.zip(trace.session).map(|(prompt, session)| {
        let prompt = text::clip(&prompt, PROMPT_SHOWN.0, PROMPT_SHOWN.1).replace('\n', "\n  ");
        format!("The whole prompt, in session {session}:\n  {prompt}")
    }));
    lines.extend(match trace.last_fired {
        Some(last) => {
            Some(format!("It fired {} lately, last {}.", count(trace.fired, "time"), output::ago(last)))
        }
        None => (!rule.when.is_always()).then(|| "It has never fired.".to_owned()),
    });
    output::line(printable(&lines.join("\n")));
    Ok(())
}
