//! How work outside a session ends: as a finding in the inbox.

use ledger::inbox::{Draft, Kind, Quoted, Tier};

pub(crate) fn finding(tier: Tier, subject: String, title: String, body: String) -> Draft {
    let mut draft = Draft::new(Kind::Finding, subject, title);
    (draft.content.tier, draft.content.body) = (tier, body);
    draft
}

/// `draft`, marked as holding the words of `source`.
pub(crate) fn quoting(source: Option<Quoted>, mut draft: Draft) -> Draft {
    draft.content.sources.extend(source);
    draft
}
