//! The person's yes to a loss, once, in whatever words the agent then asks for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use base::event::Call;
use base::{Home, OrLog, Stop, stored};
use guard::rule;

use super::exception::can_last;
use super::pending::{PATHS_KEPT, Pending};
use super::records::Records;

/// The ways to lose uncommitted work. A yes to one is a yes to losing the same files by another.
const LOSES_WORK: [&str; 4] = [rule::DELETE, rule::OVERWRITE, rule::DISCARD, rule::OTHERS_WORK];

impl Pending {
    pub const GRANT_LIFETIME: Duration = stored::GRANTS.lifetime();

    /// The calls that have a grant and have not used it.
    pub fn granted(home: &Home) -> Vec<Self> {
        grants(home).all()
    }

    pub fn grant(&self, home: &Home) -> Result<()> {
        grants(home).put(&self.code, self)
    }

    pub fn revoke(home: &Home, code: &str) -> Option<Self> {
        grants(home).take(code)
    }

    /// If grants cover all the stops of this call, uses up as much of them as it needs, and returns their stops. A
    /// host may show the same call again, unwrapped, so what was used is left for that alone.
    pub(crate) fn redeem(&self, home: &Home, call: &Call) -> Option<Vec<Stop>> {
        let unwrapped = |id: &str| format!("{} {id}", self.session);
        if let Some(parent) = call.parent.as_deref().map(unwrapped)
            && spent(home).get(&parent).is_some_and(|used| used.names_all_of(self))
        {
            return Some(spent(home).take(&parent)?.stops);
        }
        let mut offered = Self::granted(home);
        offered.retain(|grant| self.stops.iter().any(|stop| grant.shares(self, stop)));
        if !self.is_covered_by(&offered) {
            return None;
        }
        let taken: Vec<_> = offered.iter().filter_map(|grant| Self::revoke(home, &grant.code)).collect();
        let is_won = self.is_covered_by(&taken);
        for grant in &taken {
            let rest = if is_won { grant.less(self) } else { grant.clone() };
            if !rest.stops.is_empty() {
                rest.grant(home).or_log();
            }
        }
        is_won.then(|| {
            // A yes to this very call may have been for more, such as running it with no way back.
            let exact = taken.iter().find(|grant| grant.fingerprint == self.fingerprint);
            let used = exact.filter(|grant| grant.names_all_of(self)).unwrap_or(self);
            spent(home).put(&unwrapped(&call.id), used).or_log();
            used.stops.clone()
        })
    }

    /// Whether a yes to all of `calls` is a yes to this one.
    pub(super) fn is_covered_by(&self, calls: &[Self]) -> bool {
        self.stops.iter().all(|stop| {
            let has =
                |file: &PathBuf| calls.iter().any(|call| call.session == self.session && call.loses(file));
            calls.iter().any(|call| call.matches(self, stop))
                || files(stop).is_some_and(|it| it.iter().all(has))
        })
    }

    /// Whether it has any part of `stop` in common with the `other` call.
    fn shares(&self, other: &Self, stop: &Stop) -> bool {
        let has_a_file = || files(stop).unwrap_or_default().iter().any(|file| self.loses(file));
        self.matches(other, stop) || (self.session == other.session && has_a_file())
    }

    /// Whether `stop`, of the `other` call, is one of its own. A target such as `main` or `terraform destroy` means
    /// something else in another folder, and only the reason tells a change to a path from its removal.
    fn matches(&self, other: &Self, stop: &Stop) -> bool {
        let is_same_place =
            stop.target.starts_with('/') || other.folders.iter().all(|folder| self.folders.contains(folder));
        let is_same_loss = |own: &Stop| {
            files(stop).is_none() && can_last(stop) && is_same_place && prose(own).eq(prose(stop))
        };
        let mut namesakes = self.stops.iter().filter(|own| is_namesake(own, stop));
        self.session == other.session
            && namesakes.any(|own| self.fingerprint == other.fingerprint || is_same_loss(own))
    }

    fn names_all_of(&self, other: &Self) -> bool {
        other.stops.iter().all(|stop| self.stops.iter().any(|own| is_namesake(own, stop)))
    }

    fn loses(&self, file: &Path) -> bool {
        self.stops.iter().filter_map(files).flatten().any(|lost| file.starts_with(lost))
    }

    /// What is left of a grant once `used` has run: the files that it spares, for an agent that takes them one by one.
    fn less(&self, used: &Self) -> Self {
        let rest = |stop: &Stop| {
            let at_risk: Vec<_> = files(stop)?.iter().filter(|file| !used.loses(file)).cloned().collect();
            (!at_risk.is_empty()).then(|| Stop { at_risk, ..stop.clone() })
        };
        let stops = self.stops.iter().filter(|_| self.fingerprint != used.fingerprint).filter_map(rest);
        Self { stops: stops.collect(), fingerprint: String::new(), ..self.clone() }
    }
}

fn is_namesake(a: &Stop, b: &Stop) -> bool {
    a.rule == b.rule && a.target == b.target
}

/// The uncommitted work that a stop is about, if all of it is listed.
fn files(stop: &Stop) -> Option<&[PathBuf]> {
    let is_whole = (1..PATHS_KEPT).contains(&stop.at_risk.len());
    (is_whole && LOSES_WORK.contains(&&*stop.rule)).then_some(&stop.at_risk)
}

/// A reason, less the commands that it quotes. That of an unknown outcome says how long ago it was, and its target says all.
fn prose(stop: &Stop) -> impl Iterator<Item = &str> {
    stop.reason.split('`').step_by(2).filter(|_| stop.rule != rule::UNKNOWN_OUTCOME)
}

fn grants(home: &Home) -> Records<'_, Pending> {
    Records::new(home, stored::GRANTS)
}

fn spent(home: &Home) -> Records<'_, Pending> {
    Records::new(home, stored::SPENT)
}
