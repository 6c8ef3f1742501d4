//! Defaults, taken on time with no daemon: each reversible decision sets an alarm file, and whichever hook or
//! command runs next sees that it is due.

use std::io;

use anyhow::Result;
use base::stored::ALARMS;
use base::{Home, Time};
use chrono::Utc;

use super::{Impact, Kind, State};
use crate::{Ledger, columns, spool};

pub(super) fn set_alarm(home: &Home, at: Time) -> io::Result<()> {
    ALARMS.marks(home).touch(&columns::micros(at).to_string())
}

fn due_alarms(home: &Home) -> Vec<String> {
    let (mut names, now) = (ALARMS.marks(home).names(), columns::micros(Utc::now()));
    names.retain(|name| name.parse().is_ok_and(|at: i64| at <= now));
    names
}

/// What [`Ledger::open`] does about expiry, for a hook: it opens the database only if an alarm is due.
pub fn take_due_defaults(home: &Home) -> Result<()> {
    if due_alarms(home).is_empty() {
        return Ok(());
    }
    Ledger::connect(home, spool::PATIENCE)?.take_due_defaults()
}

impl Ledger {
    pub(crate) fn take_due_defaults(&self) -> Result<()> {
        let due = due_alarms(&self.home);
        if due.is_empty() {
            return Ok(());
        }
        let transaction = self.transaction()?;
        for item in self.select("state = 'open' AND kind = ?", [Kind::Decision.to_string()])? {
            let expired = item.terms().filter(|terms| terms.expires <= Utc::now());
            if let Some(terms) = expired.filter(|terms| terms.impact == Impact::Reversible) {
                self.settle_within(&item, State::Defaulted, terms.default.as_deref())?;
            }
        }
        transaction.commit()?;
        // Only now, so that a kill in between loses no default.
        for alarm in due {
            ALARMS.marks(&self.home).take(&alarm);
        }
        Ok(())
    }
}
