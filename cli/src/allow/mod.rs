//! `harness allow`: what the person has lifted. With a code, it is `harness approve` for a stop.

mod config_file;
mod list;
pub(crate) mod yes;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base::{Home, paths, reserve, text};
use hooks::consent::{Lift, Pending};

use self::yes::HowLong;
use crate::inbox;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The code in the denial. With none, list what is waiting and what is lifted
    code: Option<String>,
    #[command(flatten)]
    lasting: yes::Lasting,
    /// Take back an exception or an unused grant
    #[arg(long, value_name = "ID", conflicts_with_all = ["code", "Lasting"])]
    revoke: Option<String>,
    /// List as JSON
    #[arg(long, conflicts_with_all = ["code", "revoke"])]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    match (&args.code, &args.revoke) {
        (Some(code), _) => {
            allow(home, &inbox::as_meant(code), args.lasting.reach().unwrap_or(HowLong::Once))?
        }
        (_, Some(id)) => revoke(home, &inbox::as_meant(id))?,
        _ => {
            ensure!(args.lasting.reach().is_none(), "give the code of a stop; `harness allow` lists them");
            list::print(home, args.json);
        }
    }
    Ok(())
}

/// A code works for as long as it lasts, whether or not its stop still waits.
fn allow(home: &Home, code: &str, reach: HowLong) -> Result<()> {
    let unknown = || {
        format!(
            "no stop has the code `{code}`. A code lasts a day; `harness allow` lists those that are waiting"
        )
    };
    let pending = Pending::find(home, code).with_context(unknown)?;
    inbox::stop::allow(home, &pending, reach).map(|settled| settled.print())
}

/// A target with the user's home written as `~`.
fn short(home: &Home, target: &str) -> String {
    paths::abbreviate(Path::new(target), home.user())
}

fn name(home: &Home, lift: &Lift) -> String {
    text::one_line(&format!("{} on {}", lift.rule, short(home, &lift.target)), 300)
}

fn revoke(home: &Home, id: &str) -> Result<()> {
    let what = if let Some(grant) = Pending::revoke(home, id) {
        text::one_line(&grant.call, 200)
    } else if let Some(lift) = Lift::revoke_for_session(home, id) {
        name(home, &lift)
    } else {
        let lift = reserve::spend_on(home, || config_file::remove(home, id))?;
        let unknown = || format!("nothing is lifted as `{id}`: `harness allow` lists what is");
        name(home, &lift.with_context(unknown)?)
    };
    say!("No longer allowed: {what}");
    Ok(())
}
