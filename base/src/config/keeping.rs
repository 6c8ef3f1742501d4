//! The `[retention]`, `[trash]` and `[snapshots]` sections.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Retention {
    /// How long receipts, prompts and incidents are kept. 0 keeps them for good.
    pub receipts_days: u32,
    /// How long an inbox item is kept once it is closed. 0 keeps it for good.
    pub inbox_days: u32,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Trash {
    /// How long a trashed thing is kept.
    pub days: u32,
    /// What the trash holds in all. When it is full, it refuses more.
    pub max_mb: u32,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Snapshots {
    /// How long a snapshot is kept.
    pub days: u32,
    /// What the snapshots hold in all. Past it, the oldest go.
    pub max_mb: u32,
    /// The most that is copied before one call.
    pub each_mb: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { receipts_days: 90, inbox_days: 365 }
    }
}

impl Default for Trash {
    fn default() -> Self {
        Self { days: 30, max_mb: 5_000 }
    }
}

impl Default for Snapshots {
    fn default() -> Self {
        Self { days: 7, max_mb: 1_000, each_mb: 200 }
    }
}
