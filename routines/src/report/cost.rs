//! The sections on spend, and on what a session pays up front.

use anyhow::Result;
use base::Time;
use chrono::{Days, Local, NaiveDate};
use maud::{Markup, html};

use super::chart::{Chart, Column};
use super::parts::{Content, Section, Tone, recorded};
use crate::meter::{Ingredient, Line, Meter, Reading, Split, Upfront, estimated_tokens, figures};

/// A chart of a longer time starts at the first day that has any spend.
const MOST_EMPTY: Days = Days::new(30);

pub(super) fn spend(meter: &Result<Meter>, since: Time) -> Section {
    Section::of("cost", "Cost", meter, |meter| {
        let spend = &meter.spend;
        let body = html! {
            (daily(meter, since.with_timezone(&Local).date_naive()))
            details.fold {
                summary { "By model and project" }
                (table("Model", &spend.models, |model| &model.model))
                (table("Project", &spend.projects, |place| &place.project))
                p.faint { "Estimates, at the list prices of " (meter.prices_dated) "." }
            }
            @if !spend.unpriced_models.is_empty() {
                p.notable { "Unpriced, and left out: " (recorded(&spend.unpriced_models.join(", "))) }
            }
            @for warning in &meter.warnings { p.notable { (recorded(warning)) } }
        };
        let caption = match spend.unattended.responses {
            0 => "none unattended".to_owned(),
            _ => format!("{} unattended", figures::cost(&spend.unattended)),
        };
        Content { figure: figures::cost(&spend.totals), caption, tone: Tone::Plain, body }
    })
}

fn daily(meter: &Meter, since: NaiveDate) -> Chart {
    let (days, today) = (&meter.spend.days, Local::now().date_naive());
    let first_spent = days.first().map_or(today, |line| line.about.day);
    let start = since.max(first_spent.min(today - MOST_EMPTY));
    let column = |day| {
        let found = days.binary_search_by_key(&day, |line| line.about.day);
        let Split { all, unattended } = found.map(|index| days[index].sum).unwrap_or_default();
        let values = vec![all.priced() - unattended.priced(), unattended.priced()];
        Column { day, values, incomplete: all.unpriced_tokens > 0 }
    };
    Chart {
        label: "Estimated cost by day".to_owned(),
        series: vec!["Attended".to_owned(), "Unattended".to_owned()],
        columns: start.iter_days().take_while(|day| *day <= today).map(column).collect(),
        amount: |amount| figures::dollars(amount).replace(".00", ""),
    }
}

fn table<T>(heading: &str, lines: &[Line<T>], name: fn(&T) -> &String) -> Markup {
    html! {
        table {
            tr { @for heading in [heading, "Tokens", "Cost", "Unattended"] { th { (heading) } } }
            @for Line { about, sum } in lines {
                tr {
                    td { (recorded(name(about))) }
                    td { (figures::tokens(sum.all.total_tokens)) }
                    td { (figures::cost(&sum.all)) }
                    td { (figures::cost(&sum.unattended)) }
                }
            }
        }
    }
}

pub(super) fn context(meter: &Result<Meter>) -> Section {
    Section::of("context", "Context", meter, |meter| {
        // The first of those with the longest history.
        let main = meter.upfront.iter().rev().max_by_key(|upfront| upfront.earlier.len());
        let body = html! {
            @if let Some(main) = main { (history(main)) }
            details.fold {
                summary { "By project and file" }
                @for upfront in &meter.upfront { (parts(upfront)) }
                p.faint { "Tokens are estimated from bytes. Each day that " code { "harness meter" } " runs adds a column." }
            }
        };
        let figure = main.map_or_else(|| "–".to_owned(), |main| figures::tokens(main.estimated_tokens));
        Content { figure, caption: "tokens up front".to_owned(), tone: Tone::Plain, body }
    })
}

fn name(upfront: &Upfront) -> String {
    recorded(&format!("{} in {}", upfront.host, upfront.place.project))
}

fn history(upfront: &Upfront) -> Chart {
    let column = |reading: &Reading| {
        let values = Ingredient::ALL.map(|source| estimated_tokens(reading.of(source)) as f64).into();
        Column { day: reading.day, values, incomplete: false }
    };
    Chart {
        label: format!("Tokens up front, for {}", name(upfront)),
        series: Ingredient::ALL.map(|source| source.to_string()).into(),
        columns: upfront.earlier.iter().chain([&upfront.now]).map(column).collect(),
        amount: |amount| figures::tokens(amount as u64).replace(".00", "").replace(".0k", "k"),
    }
}

fn parts(upfront: &Upfront) -> Markup {
    html! {
        table {
            tr { th { (name(upfront)) } th { "Source" } th { "Tokens" } }
            @for part in &upfront.parts {
                tr { td { (recorded(&part.name)) } td { (part.source) } td { (figures::tokens_in(part.bytes)) } }
            }
        }
    }
}
