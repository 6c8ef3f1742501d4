//! What one event shows.

use base::event::{Action, Moment, Start};
use base::fact::{Fact, Finding, Topic};
use base::{Config, Event, Outcome};

/// The facts that `event` adds to its session's history.
pub fn facts(event: &Event, _config: &Config) -> Vec<Fact> {
    let fact = |topic| Fact { at: event.at, topic, ..Fact::default() };
    match &event.moment {
        Moment::SessionStart(Start::Fresh) => vec![fact(Topic::Start)],
        Moment::AfterCall(call, completion) => match &call.action {
            Action::Shell(command) if command.contains("test") => {
                let passed = completion.outcome == Outcome::Succeeded;
                let finding = if passed { Finding::Passed } else { Finding::Failed };
                vec![Fact { finding, call: call.id.clone(), ..fact(Topic::Tests) }]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
