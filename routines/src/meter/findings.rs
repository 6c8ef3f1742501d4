//! What has risen well above its own median.

use base::config;
use chrono::{Days, NaiveDate};
use ledger::inbox::{Draft, Tier};

use super::figures::{change, dollars, tokens, tokens_in};
use super::{Day, Ingredient, Line, Reading, Split, Upfront, median};

pub(super) const PREFIX: &str = "meter/";

/// How far back a day's spend is compared.
const WINDOW: Days = Days::new(28);
/// With fewer days of spend than this, none is usual yet.
const FEWEST_DAYS: usize = 3;
const CENT: f64 = 0.01;

/// A kind of spend that is watched.
struct Watched {
    subject: &'static str,
    name: &'static str,
    tier: Tier,
    cost: fn(&Split) -> f64,
}

const WATCHED: [Watched; 2] = [
    // A person's own days differ widely, and they were there.
    Watched { subject: "spend", name: "Spend", tier: Tier::Low, cost: |sum| sum.all.priced() },
    Watched {
        subject: "unattended-spend",
        name: "Unattended spend",
        tier: Tier::High,
        cost: |sum| sum.unattended.priced(),
    },
];

pub(super) fn all(days: &[Line<Day>], upfront: &[Upfront], config: &config::Meter) -> Vec<Draft> {
    let today = memory::note::today();
    // A run in the small hours must still see the day before.
    let recent = [today, today - Days::new(1)];
    let spend = |watched| recent.iter().find_map(|day| spend(watched, days, *day, config.spend_margin));
    WATCHED.iter().filter_map(spend).chain(context(upfront, config.context_margin)).collect()
}

fn is_over(now: f64, usual: f64, margin: u32) -> bool {
    // The allowance keeps a rise of exactly the margin from being lost to rounding.
    now > usual && now * 100.0 >= usual * (100.0 + f64::from(margin)) - 1e-6
}

fn spend(watched: &Watched, days: &[Line<Day>], day: NaiveDate, margin: u32) -> Option<Draft> {
    let cost = (watched.cost)(&days.iter().find(|line| line.about.day == day)?.sum);
    let earlier = days.iter().filter(|line| (day - WINDOW..day).contains(&line.about.day));
    let earlier: Vec<_> = earlier.map(|line| (watched.cost)(&line.sum)).filter(|cost| *cost > 0.0).collect();
    let usual = median(earlier.iter().copied()).filter(|_| earlier.len() >= FEWEST_DAYS)?;
    (is_over(cost, usual, margin) && cost - usual >= CENT).then(|| {
        let (name, rise) = (watched.name, change(cost, usual));
        let title =
            format!("{name} on {day} is {}, {rise} on the median of {}", dollars(cost), dollars(usual));
        let body = format!(
            "The median is of {} earlier days with such spend. Costs are estimates at list prices.\n\
             `harness meter --since {day}` shows the projects, models and sessions behind it.",
            earlier.len()
        );
        Draft::finding(format!("{PREFIX}{}", watched.subject), title).tier(watched.tier).body(body)
    })
}

pub(super) fn has_grown(upfront: &Upfront, margin: u32) -> bool {
    upfront.usual(Reading::total).is_some_and(|usual| is_over(upfront.now.total() as f64, usual, margin))
}

/// One finding for them all, since one file of the user's is given in every project.
fn context(upfront: &[Upfront], margin: u32) -> Option<Draft> {
    let grown: Vec<_> = upfront.iter().filter(|upfront| has_grown(upfront, margin)).collect();
    let first = grown.first()?;
    let title = format!(
        "Up-front context in {} is about {} tokens, {} on the median",
        first.place.project,
        tokens(first.estimated_tokens),
        first.change()
    );
    let mut body = String::new();
    for upfront in grown {
        body += &format!("{} in {}: {}\n", upfront.host, upfront.place.root.display(), upfront.change());
        body.extend(Ingredient::ALL.into_iter().filter_map(|source| growth(upfront, source)));
    }
    body += "Trim what is no longer needed. If it all is, the median catches up and this closes by itself.";
    Some(Draft::finding(format!("{PREFIX}context"), title).body(body))
}

fn growth(upfront: &Upfront, source: Ingredient) -> Option<String> {
    let (now, usual) = (upfront.now.of(source), upfront.usual(|reading| reading.of(source))? as u64);
    let largest = upfront.parts.iter().find(|part| part.source == source).filter(|_| now > usual)?;
    let [usual, now] = [usual, now].map(tokens_in);
    Some(format!("- {source}: from {usual} to {now} tokens. The largest is {}.\n", largest.name))
}
