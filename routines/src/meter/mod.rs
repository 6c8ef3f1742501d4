//! What the agents use and cost, and what each session pays before it has done anything.

pub mod figures;
mod findings;
mod prices;
mod spend;
mod upfront;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base::{Config, Home, Time, config};
use chrono::{NaiveDate, TimeDelta, Utc};
use hosts::Host;
use hosts::usage::Usage;
use ledger::Ledger;
use ledger::inbox::{Draft, Item, Kind};
use serde::Serialize;

pub use self::prices::{Prices, price};
pub use self::spend::{Day, Line, Model, Place, Session, Spend, Split, Tally};
pub use self::upfront::{Ingredient, Part, Reading, Upfront, estimated_tokens};

/// What a session is given is measured in each project that has had one this lately.
const LATELY: TimeDelta = TimeDelta::days(14);

#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// Earlier responses are left out of the figures, though not out of the medians.
    pub since: Option<Time>,
    /// The folder that the person is in.
    pub folder: &'a Path,
    /// What our MCP server tells each session, which only a layer above this one knows.
    pub tool_bytes: usize,
}

#[derive(Debug, Serialize)]
pub struct Meter {
    pub since: Option<Time>,
    pub prices_dated: NaiveDate,
    #[serde(flatten)]
    pub spend: Spend,
    /// The project that the person is in comes first.
    pub upfront: Vec<Upfront>,
    /// Why the figures may be off.
    pub warnings: Vec<String>,
    #[serde(skip)]
    findings: Vec<Draft>,
    #[serde(skip)]
    config: config::Meter,
}

impl Meter {
    /// Reads the transcripts and what sessions are given. It records nothing.
    pub fn read(home: &Home, scope: Scope) -> Result<Self> {
        // Falling back on the built-in prices would give a wrong figure with a straight face.
        let Config { meter: config, faults, .. } = Config::sound(home, "meter")?;
        let prices = Prices::new(&config)?;
        let Usage { responses, unreadable: mut warnings, .. } = Usage::of_user(home.user());
        warnings.extend(faults.iter().map(ToString::to_string));

        let ever = Spend::since(home, &responses, &prices, Time::MIN_UTC);
        let measure = |(host, place)| Upfront::measure(home, host, place, scope.tool_bytes);
        let upfront: Vec<_> = workplaces(home, scope.folder, &ever).into_iter().map(measure).collect();
        let findings = findings::all(&ever.days, &upfront, &config);
        let since = scope.since;
        let spend = since.map_or(ever, |since| Spend::since(home, &responses, &prices, since));
        Ok(Self { since, prices_dated: prices.dated, spend, upfront, warnings, findings, config })
    }

    /// Keeps today's readings, and brings the inbox into step with them. Returns the open findings.
    pub fn record(&self, home: &Home) -> Result<Vec<Item>> {
        for upfront in &self.upfront {
            upfront.save(home, findings::has_grown(upfront, self.config.context_margin))?;
        }
        let raised = Ledger::open(home)?.reconcile(Kind::Finding, findings::PREFIX, &self.findings)?;
        Ok(raised.iter().map(|raised| raised.item().clone()).filter(Item::is_open).collect())
    }
}

/// The spend alone.
pub fn spend_since(home: &Home, since: Time) -> Result<Spend> {
    let (prices, usage) = (Prices::new(&Config::sound(home, "meter")?.meter)?, Usage::of_user(home.user()));
    Ok(Spend::since(home, &usage.responses, &prices, since))
}

/// Where it matters what a session is given: here, where sessions have been lately, and where it had grown.
fn workplaces(home: &Home, folder: &Path, spend: &Spend) -> Vec<(Host, Place)> {
    let mut hosts: Vec<_> = Host::headless().filter(|host| host.config_dir(home.user()).is_dir()).collect();
    if hosts.is_empty() {
        hosts.extend(Host::headless());
    }
    let here = hosts.into_iter().map(|host| (host.name().to_owned(), folder.to_owned()));
    let sessions = spend.sessions.iter().map(|line| &line.about);
    let lately = sessions.filter(|session| Utc::now() - session.last < LATELY);
    let lately = lately.map(|session| (session.host.to_owned(), session.place.root.clone()));
    let mut seen = HashSet::new();
    let place = |(host, folder): (String, PathBuf)| {
        let (host, place) = (host.parse::<Host>().ok()?, Place::of(&folder));
        // A routine runs in the harness home, where no session is started.
        let is_project = place.root.is_dir() && !place.root.starts_with(home.root());
        (is_project && seen.insert((host.name(), place.root.clone()))).then_some((host, place))
    };
    here.chain(lately).chain(upfront::grown(home)).filter_map(place).collect()
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}
