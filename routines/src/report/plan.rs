//! The section on today's plan.

use base::Home;
use maud::html;
use memory::Store;
use memory::plan::Plan;

use super::parts::{Content, Section, Tone, recorded};

/// There is none for a day with no plan.
pub(super) fn today(home: &Home) -> Option<Section> {
    Some(Section::of("plan", "Plan", &Ok(Plan::today(&Store::at(home))?), |plan| Content {
        figure: "Today".to_owned(),
        caption: base::text::one_line(&recorded(plan.opening().next().unwrap_or_default()), 40),
        tone: Tone::Plain,
        body: html! {
            pre { @for line in plan.text.lines() { (recorded(line)) "\n" } }
            p.faint { "To answer it, write under Feedback in " code { (memory::rotation::TODAY) } "." }
        },
    }))
}
