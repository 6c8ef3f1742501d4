//! A stopped call as an inbox item, and settling it.

use anyhow::Result;
use base::text::one_line;
use base::{Home, OrLog, Session, paths, reserve, tool};
use hooks::consent::Pending;
use ledger::inbox::{Draft, Item, State, Tier};

use super::settle::Settled;
use crate::allow::yes::{self, HowLong};
use crate::notify;

#[derive(Debug, Clone, Copy)]
pub(crate) enum YesOrNo<'a> {
    Yes(HowLong),
    /// With the reason.
    No(Option<&'a str>),
}

/// A stop that its session is blocked on is pressing. From any other, the agent has moved on.
pub(crate) fn item(home: &Home, pending: &Pending, blocks: bool) -> Item {
    // A file tool's path or an MCP tool's input says little without the tool's name.
    let Pending { tool, call, .. } = pending;
    let call = if tool == tool::SHELL { call.clone() } else { format!("{tool} {call}") };
    let title = one_line(&call, 200);
    let mut body: Vec<_> = (title != call).then(|| format!("{call}\n")).into_iter().collect();
    body.extend(pending.stops.iter().map(|stop| stop.reason.clone()));
    body.push(format!("It was stopped in {}.", paths::abbreviate(&pending.cwd, home.user())));

    let draft = Draft::of(pending, &pending.code, title).in_project(pending.project.clone());
    let mut draft = draft.tier(if blocks { Tier::High } else { Tier::Low }).body(body.join("\n"));
    draft.session = Some(pending.session.clone());
    let reaches = HowLong::ALL.into_iter().filter(|reach| reach.fits(pending));
    draft.content.options = reaches.map(|reach| reach.to_string()).collect();
    let state = if pending.answered { State::Resolved } else { State::Open };
    Item::unfiled(pending.code.clone(), draft, state, pending.at)
}

/// What the options would lift.
pub(super) fn consequence(home: &Home, pending: &Pending) -> String {
    let lifts = one_line(&yes::lifts(home, pending), 2_000);
    if pending.stops.iter().all(|stop| stop.confirms) {
        format!("Any yes is remembered for the project: {lifts}.")
    } else if HowLong::Always.fits(pending) {
        format!("A yes that lasts lifts {lifts}.")
    } else {
        "It is only ever lifted for one call.".to_owned()
    }
}

/// A yes, whether or not the stop still waits. It needs no lock to be right, and a full disk may have none to give.
pub(crate) fn allow(home: &Home, pending: &Pending, reach: HowLong) -> Result<Settled> {
    let _turn = hooks::waiting::answering_briefly(home).or_log();
    settle(home, pending, YesOrNo::Yes(reach))
}

/// It opens no database, so that a yes works whatever has become of that.
pub(super) fn settle(home: &Home, pending: &Pending, answer: YesOrNo) -> Result<Settled> {
    let mut item = item(home, pending, false);
    let (mut done, mut stops) = (vec![pending.call.clone()], vec![pending.clone()]);
    done.extend(pending.stops.iter().map(|stop| format!("  {}", one_line(&stop.reason, 600))));
    match answer {
        YesOrNo::Yes(reach) => {
            done.extend(yes::give(home, pending, reach)?);
            stops.extend(yes::also_lifted(home, pending, reach));
            (item.state, item.note) = (State::Approved, Some(reach.to_string()));
        }
        YesOrNo::No(why) => (item.state, item.note) = (State::Rejected, why.map(str::to_owned)),
    }
    for stop in &stops {
        stop.mark_answered(home)?;
        notify::told(home, &stop.session).take(&stop.code);
        reserve::spend_on(home, || Session::new(home, &stop.session).tell(&news(stop, answer)))?;
    }
    Ok(Settled::new(home, item, done, stops.into_iter().map(|stop| stop.session)))
}

fn news(Pending { code, call, .. }: &Pending, answer: YesOrNo) -> String {
    let call = one_line(call, 200);
    match answer {
        YesOrNo::Yes(_) => format!(
            "harness: the user allowed the call that was stopped as {code}. If you have not yet made it again, do so: {call}"
        ),
        YesOrNo::No(why) => format!(
            "harness: the user said no to the call that was stopped as {code}: {call}\nGo on without it, and do not try it another way.{}",
            why.map(|why| format!(" They said: {}", base::secrets::redact(why))).unwrap_or_default()
        ),
    }
}
