//! Calls that are read from the hosts' transcripts. Their readings wait in a temporary file, and are not stored.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::Result;
use base::event::Moment;
use base::{Config, Event, Receipt};

use super::{Observed, reading};

pub struct PastCalls<'a> {
    config: &'a Config,
    readings: BufWriter<File>,
    sessions: HashSet<String>,
    pub calls: usize,
}

impl<'a> PastCalls<'a> {
    pub fn new(config: &'a Config) -> Result<Self> {
        let readings = BufWriter::new(tempfile::tempfile()?);
        Ok(Self { config, readings, sessions: HashSet::new(), calls: 0 })
    }

    /// Takes in an event. They must come one session after another.
    pub fn observe(&mut self, event: &Event) -> Result<()> {
        let Moment::AfterCall(call, completion) = &event.moment else { return Ok(()) };
        let reading = reading::read(&Receipt::new(event, call, completion), self.config);
        self.sessions.insert(event.session.clone());
        self.calls += 1;
        serde_json::to_writer(&mut self.readings, &(event.at, &event.session, &event.agent, reading))?;
        Ok(writeln!(self.readings)?)
    }

    pub(super) fn has(&self, session: &str) -> bool {
        self.sessions.contains(session)
    }

    pub(super) fn each(&mut self, visit: &mut dyn FnMut(Observed)) -> Result<()> {
        self.readings.rewind()?;
        // Below any receipt's number.
        for (line, number) in BufReader::new(self.readings.get_ref()).lines().zip(i64::MIN..) {
            let (at, session, agent, reading) = serde_json::from_str(&line?)?;
            visit(Observed { number, at, session, agent, reading });
        }
        Ok(())
    }
}
