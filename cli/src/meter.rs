//! `harness meter`: tokens, cost, and what each session pays up front.

use anyhow::Result;
use base::text::{one_line, printable};
use base::{Home, Time, paths};
use ledger::inbox::Item;
use routines::meter::{Ingredient, Line, Meter, Scope, Tally, Upfront, figures};
use serde::Serialize;

use crate::output;

/// How many lines each table has in the overview.
const OVERVIEW: usize = 7;
const COLUMNS: [&str; 6] = ["Input", "Output", "Cache read", "Cache write", "Cost", "Unattended"];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only what was used since a date (2027-03-01) or within a time (12h, 30d)
    #[arg(long, value_name = "WHEN", value_parser = crate::replay::since)]
    since: Option<Time>,
    /// Show one table, in full
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    by: Option<By>,
    /// Print a JSON object with every table
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum By {
    Day,
    Project,
    Model,
    Session,
    /// What a session is given up front, file by file
    Source,
}

#[derive(Serialize)]
struct MeterJson<'a> {
    #[serde(flatten)]
    meter: &'a Meter,
    findings: &'a [Item],
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let mut meter = read(home, args.since)?;
    // The figures are still worth showing where the home cannot be written, as in a sandbox.
    let findings = meter.record(home).unwrap_or_else(|error| {
        let why = ledger::describe(&error);
        meter.warnings.push(format!("today's readings and findings were not recorded: {why}"));
        Vec::new()
    });
    if args.json {
        output::json(&MeterJson { meter: &meter, findings: &findings });
        return Ok(());
    }
    let mut paragraphs = vec![summary(&meter)];
    paragraphs.extend(match args.by {
        Some(By::Source) => meter.upfront.iter().map(parts).collect(),
        Some(by) => Vec::from_iter(spend(home, &meter, by, usize::MAX)),
        None => {
            let tables =
                [By::Day, By::Project, By::Model, By::Session].map(|by| spend(home, &meter, by, OVERVIEW));
            tables.into_iter().flatten().chain([sources(&meter.upfront)]).collect()
        }
    });
    paragraphs.push(notes(&meter, &findings).join("\n"));
    output::line(paragraphs.join("\n\n"));
    Ok(())
}

pub(crate) fn read(home: &Home, since: Option<Time>) -> Result<Meter> {
    let folder = &std::env::current_dir()?;
    Meter::read(home, Scope { since, folder, tool_bytes: mcp_server::listing_bytes() })
}

fn summary(meter: &Meter) -> String {
    let spend = &meter.spend;
    let Some(first) = spend.days.first() else {
        let when = if meter.since.is_some() { "in that time" } else { "yet" };
        return format!("No transcripts of {} show usage {when}.", hosts::Host::with_transcripts());
    };
    let rows = [("Attended", &spend.attended), ("Unattended", &spend.unattended), ("Total", &spend.totals)];
    let heading = format!("Since {}", first.about.day);
    table(&heading, &COLUMNS[..5], rows.map(|(name, tally)| row(name.to_owned(), tally)))
}

fn spend(home: &Home, meter: &Meter, by: By, most: usize) -> Option<String> {
    fn rows<'a, T: 'a>(
        lines: impl Iterator<Item = &'a Line<T>>,
        name: impl Fn(&T) -> String,
    ) -> Vec<Vec<String>> {
        let unattended = |line: &Line<T>| vec![figures::cost(&line.sum.unattended)];
        lines.map(|line| [row(name(&line.about), &line.sum.all), unattended(line)].concat()).collect()
    }
    let spend = &meter.spend;
    let (heading, rows) = match by {
        By::Day => ("Day", rows(spend.days.iter().rev(), |day| day.day.to_string())),
        By::Project => {
            ("Project", rows(spend.projects.iter(), |place| paths::abbreviate(&place.root, home.user())))
        }
        By::Model => ("Model", rows(spend.models.iter(), |model| model.model.clone())),
        By::Session => (
            "Session",
            rows(spend.sessions.iter(), |session| {
                let about = session.purpose.as_ref().unwrap_or(&session.place.project);
                format!("{:.13} {} {about}", session.session, session.host)
            }),
        ),
        By::Source => return None,
    };
    let more = left_out(rows.len(), most, &heading.to_lowercase());
    (!rows.is_empty()).then(|| table(heading, &COLUMNS, rows.into_iter().take(most)) + &more)
}

fn left_out(all: usize, most: usize, by: &str) -> String {
    if all <= most {
        return String::new();
    }
    format!("\n{}", output::faint(format!("and {} more: harness meter --by {by}", all - most)))
}

fn row(name: String, tally: &Tally) -> Vec<String> {
    let tokens = tally.tokens;
    let counts = [tokens.input, tokens.output, tokens.cache_read, tokens.cache_write].map(figures::tokens);
    [name].into_iter().chain(counts).chain([figures::cost(tally)]).collect()
}

fn sources(all: &[Upfront]) -> String {
    let names = Ingredient::ALL.map(|source| source.to_string());
    let columns: Vec<_> = names.iter().map(String::as_str).chain(["Total", "On median"]).collect();
    let rows = all.iter().take(OVERVIEW).map(|upfront| {
        let bytes =
            Ingredient::ALL.map(|source| upfront.now.of(source)).into_iter().chain([upfront.now.total()]);
        let name = format!("{} {}", upfront.host, upfront.place.project);
        [name].into_iter().chain(bytes.map(figures::tokens_in)).chain([upfront.change()]).collect()
    });
    table("Tokens up front", &columns, rows) + &left_out(all.len(), OVERVIEW, "source")
}

fn parts(upfront: &Upfront) -> String {
    let rows = upfront.parts.iter().map(|part| {
        let (name, bytes) = (part.name.clone(), part.bytes);
        vec![name, part.source.to_string(), bytes.to_string(), figures::tokens_in(bytes)]
    });
    table(&format!("{} in {}", upfront.host, upfront.place.project), &["Source", "Bytes", "Tokens"], rows)
}

fn notes(meter: &Meter, findings: &[Item]) -> Vec<String> {
    let date = &meter.prices_dated;
    let basis = format!(
        "Costs are estimates at the list prices of {date}. Tokens up front are estimated from bytes."
    );
    let mut notes = vec![output::faint(basis)];
    if let Some(first) = meter.spend.unpriced_models.first() {
        notes.push(output::notable(format!(
            "Unpriced, and left out of each cost marked +: {}. Give dollars per million tokens in config.toml:\n  \
             [meter.prices]\n  {:?} = {{ input = 3, output = 15 }}",
            one_line(&meter.spend.unpriced_models.join(", "), 300),
            one_line(first, 100),
        )));
    }
    let note = |label: &str, text: &str| format!("{} {}", output::notable(label), printable(text));
    notes.extend(meter.warnings.iter().map(|warning| note("warning:", warning)));
    notes.extend(findings.iter().map(|item| note(&format!("finding {}:", item.id), &item.content.title)));
    notes
}

/// Names on the left, and figures to the right of them.
fn table(heading: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let head =
        [heading].into_iter().chain(columns.iter().copied()).map(|cell| output::strong(one_line(cell, 80)));
    let rows = rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell, 80)).collect());
    base::table::lines([head.collect::<Vec<_>>()].into_iter().chain(rows), output::Align::Figures).join("\n")
}
