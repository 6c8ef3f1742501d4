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
    /// US dollars for a million input tokens.
    pub input: Rate,
    /// The same for output.
    pub output: Rate,
    /// The same for tokens read from the cache.
    pub cache_read: Option<Rate>,
    /// The same for tokens written to it.
    pub cache_write: Option<Rate>,
    /// The same for its one-hour tier.
    pub cache_write_1h: Option<Rate>,
    /// What the fast mode multiplies them all by.
    pub fast: Option<Rate>,
    /// The surcharge for a long prompt.
    pub long: Option<LongPrompt>,
}

/// What the rates are multiplied by for a request whose prompt is `above` this many tokens.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct LongPrompt {
    /// The number of tokens past which a prompt is long.
    pub above: u64,
    /// What the rates for input and the cache are multiplied by.
    pub input: Rate,
    /// What the rate for output is multiplied by.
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
