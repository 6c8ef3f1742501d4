//! The `[meter]` section. A project's config has no say in it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Meter {
    /// By how many percent what a session is given up front may exceed its median.
    pub context_margin: u32,
    /// The same for a day's spend.
    pub spend_margin: u32,
    /// By model. Each takes the place of the built-in one.
    pub prices: BTreeMap<String, Price>,
}

impl Default for Meter {
    fn default() -> Self {
        Self { context_margin: 10, spend_margin: 25, prices: BTreeMap::new() }
    }
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Price {
    pub input: Rate,
    pub output: Rate,
    pub cache_read: Option<Rate>,
    pub cache_write: Option<Rate>,
    pub cache_write_1h: Option<Rate>,
    /// What the fast mode multiplies them all by.
    pub fast: Option<Rate>,
    pub long: Option<LongPrompt>,
}

/// What the rates are multiplied by for a request whose prompt is `above` this many tokens.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct LongPrompt {
    pub above: u64,
    /// For the cache's rates too.
    pub input: Rate,
    pub output: Rate,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Rate(pub f64);

impl TryFrom<f64> for Rate {
    type Error = &'static str;

    fn try_from(rate: f64) -> Result<Self, Self::Error> {
        (rate.is_finite() && rate >= 0.0).then_some(Self(rate)).ok_or("expected a number, zero or more")
    }
}
