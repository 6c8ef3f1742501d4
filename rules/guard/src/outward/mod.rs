//! Checks on what reaches beyond the files here: data, infrastructure, deploys and whatever is sent out.

mod aim;
mod api;
mod catalogue;
mod copies;
mod database;
mod deploy;
mod drivers;
mod lease;
mod named;
mod outgoing;
mod owned;
pub mod plan;
mod processes;
mod production;
mod sql;
mod step;
mod stores;

use base::{Effect, Verdict};

pub use self::owned::names_given;
use self::step::Step;
use super::Situation;

pub(super) fn check(effects: &[Effect], situation: &Situation, verdict: &mut Verdict) {
    let mut current = None;
    for (index, effect) in effects.iter().enumerate() {
        let step = |run| Step {
            run,
            earlier: &effects[..index],
            later: &effects[index + 1..],
            situation,
            view: situation.view,
        };
        match effect {
            Effect::Run(run) => {
                current = Some(run).filter(|run| !run.command.dry_run);
                let Some(step) = current.map(step) else { continue };
                let mut destroyed = Verdict::default();
                for check in [catalogue::check, sql::check, stores::check, named::check, api::check] {
                    check(&step, &mut destroyed);
                }
                verdict.extend(destroyed.stops.into_iter().map(|stop| aim::bind(&step, stop)));
                production::check(&step, verdict);
                processes::check(&step, verdict);
                copies::check(&step, verdict);
                deploy::check(&step, verdict);
                drivers::check(&step, verdict);
                outgoing::check(&step, verdict);
            }
            Effect::Git { root, op } if let Some(step) = current.map(step) => {
                outgoing::check_git(&step, root, op, verdict);
                verdict.extend(lease::check(&step, root, op));
            }
            _ => {}
        }
    }
}
