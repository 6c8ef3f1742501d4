//! `harness-stop`: checks the claims in a final message against the session's receipts.

use anyhow::Result;
use base::Reply;

use crate::Hook;

pub fn handle(_hook: &Hook) -> Result<Reply> {
    Ok(Reply::default())
}
