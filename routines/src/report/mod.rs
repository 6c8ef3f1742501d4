//! One page that needs nothing else: no script, and nothing to fetch. Whatever is put in a template is escaped.

mod chart;
mod cost;
mod health;
mod incidents;
mod parts;
mod plan;
mod style;
mod waiting;
mod work;

use anyhow::{Context, Result};
use base::{Home, Time};
use chrono::{Local, Utc};
use ledger::inbox::Item;
use ledger::{Incident, Ledger};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::meter::Meter;

const GENERATOR: &str = "harness report";
/// Should some text ever get through as markup, it can still run nothing and fetch nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// What the ledger has for the page.
#[derive(Default)]
struct FromLedger {
    /// Newest first.
    incidents: Vec<Incident>,
    inbox: Vec<Item>,
}

/// The page for the time `since`. A part that cannot be read says so, and the others are shown.
pub fn page(home: &Home, since: Time, meter: &Result<Meter>) -> String {
    let record =
        FromLedger::read(home, since).context("the log is unreadable; `harness doctor` says how to mend it");
    let sections = [
        cost::spend(meter, since),
        cost::context(meter),
        waiting::inbox(&record),
        health::routines(home),
        incidents::stopped(&record),
        incidents::sent_back(&record),
        work::sessions(home, meter),
    ];
    let sections: Vec<_> = plan::today(home).into_iter().chain(sections).collect();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Without one, a browser asks for an icon.
                link rel="icon" href="data:,";
                title { "harness report" }
                style { (PreEscaped(style::SHEET)) }
            }
            body {
                (masthead(since))
                nav aria-label="Summary" { @for section in &sections { (section.tile()) } }
                main { @for section in &sections { (section) } }
            }
        }
    }
    .into_string()
}

/// Whether `text` is a page that [`page`] made.
pub fn is_ours(text: &str) -> bool {
    text.contains(&html! { meta name="generator" content=(GENERATOR); }.into_string())
}

fn masthead(since: Time) -> Markup {
    html! {
        header {
            div {
                h1 { "harness " span { "report" } }
                p.faint { (since.with_timezone(&Local).format("%-d %B %Y")) " to " (Utc::now().with_timezone(&Local).format("%-d %B %Y, %H:%M")) }
            }
            fieldset aria-label="Theme" {
                @for theme in ["auto", "light", "dark"] {
                    label { input type="radio" name="theme" id=(theme) checked[theme == "auto"]; (theme) }
                }
            }
        }
    }
}

impl FromLedger {
    fn read(home: &Home, since: Time) -> Result<Self> {
        // With no hook ever run there is nothing to read, and opening the ledger would create it.
        if !home.data().is_dir() {
            return Ok(Self::default());
        }
        let ledger = Ledger::open(home)?;
        Ok(Self { incidents: ledger.latest_incidents(since)?, inbox: ledger.open_items()? })
    }
}
