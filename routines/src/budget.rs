//! What a run may spend, and what it has.

use std::cell::Cell;
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use hosts::headless::{Ceilings, Report};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    #[serde(deserialize_with = "base::duration::deserialize")]
    pub time: Duration,
    pub usd: f64,
    pub tokens: Option<u64>,
    pub ideas: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spent {
    pub seconds: f64,
    pub usd: f64,
    pub tokens: u64,
    pub ideas: usize,
}

#[derive(Debug)]
pub struct Budget {
    allowance: Allowance,
    /// All but the time since `began`.
    spent: Cell<Spent>,
    began: Instant,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { time: Duration::from_hours(2), usd: 10.0, tokens: None, ideas: None }
    }
}

impl Allowance {
    /// A run with none of something could never take a step, however often it was started again.
    pub fn validate(&self) -> Result<()> {
        let has_some =
            !self.time.is_zero() && self.usd > 0.0 && self.tokens != Some(0) && self.ideas != Some(0);
        ensure!(has_some, "each limit in `budget` must be above 0");
        Ok(())
    }
}

impl Budget {
    pub fn new(allowance: Allowance, spent: Spent) -> Self {
        Self { allowance, spent: Cell::new(spent), began: Instant::now() }
    }

    pub fn spent(&self) -> Spent {
        let spent = self.spent.get();
        Spent { seconds: spent.seconds + self.began.elapsed().as_secs_f64(), ..spent }
    }

    pub fn charge(&self, report: &Report) {
        let (usd, tokens) = (report.usd.unwrap_or_default(), report.tokens.total());
        self.spent.update(|spent| Spent { usd: spent.usd + usd, tokens: spent.tokens + tokens, ..spent });
    }

    pub fn count_idea(&self) {
        self.spent.update(|spent| Spent { ideas: spent.ideas + 1, ..spent });
    }

    /// The name of a limit that has been reached.
    pub fn exhausted(&self) -> Option<&'static str> {
        let (spent, most) = (self.spent(), self.allowance);
        let limits = [
            ("time", spent.seconds >= most.time.as_secs_f64()),
            ("usd", spent.usd >= most.usd),
            ("tokens", most.tokens.is_some_and(|most| spent.tokens >= most)),
            ("ideas", most.ideas.is_some_and(|most| spent.ideas >= most)),
        ];
        limits.into_iter().find_map(|(name, reached)| reached.then_some(name))
    }

    pub fn ensure_left(&self) -> Result<()> {
        self.exhausted().map_or(Ok(()), |limit| bail!("the budget's `{limit}` is used up"))
    }

    /// The ceilings for one step that may take `timeout`. It is an error if nothing is left.
    pub fn ceilings(&self, timeout: Duration) -> Result<Ceilings> {
        let (spent, most) = (self.spent(), self.allowance);
        self.ensure_left()?;
        Ok(Ceilings {
            time: timeout.min(most.time.saturating_sub(Duration::from_secs_f64(spent.seconds))),
            usd: Some(most.usd - spent.usd),
            tokens: most.tokens.map(|most| most - spent.tokens),
        })
    }
}

impl fmt::Display for Spent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", humantime::format_duration(Duration::from_secs(self.seconds.ceil() as u64)))?;
        if self.tokens > 0 {
            write!(f, ", {} tokens", self.tokens)?;
        }
        if self.usd > 0.0 {
            write!(f, ", ${:.2}", self.usd)?;
        }
        Ok(())
    }
}
