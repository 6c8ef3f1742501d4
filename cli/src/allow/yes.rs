//! The person's yes to a stop: for one call, for its session, or for good.

use anyhow::{Context, Result, bail};
use base::config::Exception;
use base::{Home, Project, Session, Stop, paths, reserve, text};
use hooks::consent::{Lift, Pending, can_last, lasting_target};

use super::{config_file, name, short};

/// It is shown as an option of an inbox item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum HowLong {
    Once,
    #[strum(serialize = "this session")]
    Session,
    Always,
}

#[derive(Debug, clap::Args)]
#[group(multiple = false)]
pub(crate) struct Lasting {
    /// Lift a stop's rule for its target, for the rest of the agent's session
    #[arg(long)]
    session: bool,
    /// Lift it in this project for good, as a line in config.toml
    #[arg(long)]
    always: bool,
}

impl Lasting {
    pub fn reach(&self) -> Option<HowLong> {
        self.always.then_some(HowLong::Always).or(self.session.then_some(HowLong::Session))
    }
}

impl HowLong {
    pub const ALL: [Self; 3] = [Self::Once, Self::Session, Self::Always];

    pub fn fits(self, pending: &Pending) -> bool {
        self == Self::Once || pending.stops.iter().all(can_last)
    }
}

/// What a yes that lasts would lift.
pub(crate) fn lifts(home: &Home, pending: &Pending) -> String {
    let each =
        pending.stops.iter().map(|stop| name(home, &Lift::written(home, &exception(home, pending, stop))));
    text::some_of(each, usize::MAX)
}

/// Stores the yes, and returns a line for each thing that it lifts.
pub(crate) fn give(home: &Home, pending: &Pending, reach: HowLong) -> Result<Vec<String>> {
    if let Some(stop) = pending.stops.iter().find(|stop| reach != HowLong::Once && !can_last(stop)) {
        bail!("`{}` is only ever lifted for one call. To do that: harness allow {}", stop.rule, pending.code);
    }
    let (for_good, others): (Vec<_>, Vec<_>) =
        pending.stops.iter().partition(|stop| reach == HowLong::Always || stop.confirms);
    let lines: Vec<_> = for_good.iter().map(|stop| exception(home, pending, stop)).collect();
    reserve::spend_on(home, || config_file::add(home, &lines))?;
    let file = paths::abbreviate(&home.config_file(), home.user());
    let for_good = format!("in this project for good, by a line in {file}");
    let mut done: Vec<_> =
        lines.iter().flat_map(|line| announce(home, &Lift::written(home, line), &for_good)).collect();
    if reach == HowLong::Session {
        for stop in others {
            let lift = Lift::for_session(home, &pending.session, &pending.project, stop)?;
            done.extend(announce(home, &lift, "for that session"));
        }
    } else if !others.is_empty() {
        pending.grant(home).context("cannot store the grant")?;
        done.push(format!("Allowed once, within {}.", humantime::format_duration(Pending::GRANT_LIFETIME)));
    }
    Ok(done)
}

/// The other waiting stops that the same yes lifts.
pub(crate) fn also_lifted(home: &Home, pending: &Pending, reach: HowLong) -> Vec<Pending> {
    let lasting = pending.stops.iter().filter(|stop| reach == HowLong::Always || stop.confirms);
    let lines: Vec<_> = lasting.map(|stop| exception(home, pending, stop)).collect();
    let mut others = Pending::waiting(home);
    others.retain(|other| {
        other.code != pending.code
            && other.stops.iter().all(|stop| lines.contains(&exception(home, other, stop)))
    });
    others
}

fn exception(home: &Home, pending: &Pending, stop: &Stop) -> Exception {
    let root = Session::new(home, &pending.session).root().unwrap_or_else(|| pending.cwd.clone());
    Exception {
        rule: stop.rule.clone(),
        target: short(home, &lasting_target(stop, &Project::containing(&root))),
        project: Some(pending.project.clone()),
    }
}

fn announce(home: &Home, lift: &Lift, reach: &str) -> [String; 2] {
    [
        format!("Allowed {} {reach}.", name(home, lift)),
        format!("To take it back: harness allow --revoke {}", lift.id),
    ]
}
