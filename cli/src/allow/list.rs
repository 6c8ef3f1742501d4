//! What is waiting for a yes, and what has had one.

use base::{Config, Home, paths, text};
use hooks::consent::{Lift, Pause, Pending};
use serde::Serialize;

use crate::{output, pause};

/// The most stops of one call that the listing shows.
const LISTED: usize = 3;

#[derive(Debug, Serialize)]
struct Allowances {
    pending: Vec<Pending>,
    grants: Vec<Pending>,
    exceptions: Vec<Lift>,
    pauses: Vec<Pause>,
}

pub(super) fn print(home: &Home, json: bool) {
    let config = Config::load(home, None);
    let listing = Allowances {
        pending: Pending::waiting(home),
        grants: Pending::granted(home),
        exceptions: Lift::all(home, &config),
        pauses: Pause::running(home),
    };
    if json {
        return output::json(&listing);
    }
    output::line(if listing.pending.is_empty() {
        "No stop is waiting.".to_owned()
    } else {
        output::strong("Waiting (harness allow CODE)")
    });
    // Oldest first, so that the latest is next to the prompt.
    listing.pending.iter().rev().for_each(|pending| describe(home, pending));
    lifted(home, &listing);
}

fn lifted(home: &Home, Allowances { grants, exceptions, pauses, .. }: &Allowances) {
    let place = |project: &Option<String>| {
        project.as_ref().map_or("every project".to_owned(), |id| text::one_line(&super::short(home, id), 100))
    };
    if !grants.is_empty() || !exceptions.is_empty() {
        say!("\n{}", output::strong("Lifted (harness allow --revoke ID)"));
    }
    for grant in grants {
        say!("{}  once: {}", grant.code, text::one_line(&grant.call, 100));
    }
    for lift in exceptions {
        let reach = if lift.session.is_some() { "for a session" } else { "for good" };
        say!("{}  {reach}: {}, in {}", lift.id, super::name(home, lift), place(&lift.project));
    }
    for running in pauses {
        let session = running.session.as_ref().map(|id| format!("session {} of ", text::one_line(id, 40)));
        let place = session.unwrap_or_default() + &place(&running.project);
        say!("\nPaused until {} in {place}.", pause::end(running));
    }
}

fn describe(home: &Home, pending: &Pending) {
    let folder = text::one_line(&paths::abbreviate(&pending.cwd, home.user()), 200);
    let (tool, when) = (text::one_line(&pending.tool, 60), output::ago(pending.at));
    say!("{}  {tool} in {folder}, {when}", output::strong(&pending.code));
    say!("    {}", text::one_line(&pending.call, 100));
    for stop in pending.stops.iter().take(LISTED) {
        say!("  {}", output::notable(text::one_line(&stop.reason, 600)));
    }
}
