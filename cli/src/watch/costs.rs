//! What each live session has cost so far. Transcripts are large, so a thread of its own reads them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use base::{Config, Home, OrLog};
use hooks::registry;
use hosts::usage::Usage;
use routines::meter::{Prices, Tally};

const SHORTEST_REST: Duration = Duration::from_secs(2);
/// It rests this many times as long as it has worked, so that long sessions never keep a core busy.
const REST: u32 = 30;

#[derive(Debug, Clone, Default)]
pub(super) struct Costs(Arc<Mutex<HashMap<String, Tally>>>);

impl Costs {
    pub fn follow(home: &Home) -> Self {
        let (costs, home) = (Self::default(), home.clone());
        let shared = costs.clone();
        thread::spawn(move || shared.keep_up(&home));
        costs
    }

    pub fn of(&self, session: &str) -> Tally {
        self.0.lock().ok().and_then(|costs| costs.get(session).copied()).unwrap_or_default()
    }

    /// With prices that cannot be read, no figure is better than a wrong one.
    fn keep_up(&self, home: &Home) -> Option<()> {
        let prices = Prices::new(&Config::sound(home, "meter").or_log()?.meter).or_log()?;
        let mut read = HashMap::new();
        loop {
            let began = Instant::now();
            for session in registry::statuses(home) {
                let Some((host, file)) = session.host.parse().ok().zip(session.transcript) else { continue };
                // A subagent writes to a file of its own, but its calls count as the session's activity.
                let stamp = (fs::metadata(&file).map(|it| it.len()).ok(), session.last_activity);
                if read.insert(session.id.clone(), stamp) != Some(stamp) {
                    let tally = Tally::of(&Usage::of_session(host, &file).responses, &prices);
                    self.0.lock().ok()?.insert(session.id, tally);
                }
            }
            thread::sleep(SHORTEST_REST.max(began.elapsed() * REST));
        }
    }
}
