//! What one event shows, from the call, its result and what was seen of the files.

mod changes;
mod complaints;
mod files;
mod git;
mod guesses;
mod line;
pub(super) mod names;
mod outcome;
mod output;
mod programs;
mod remote;
mod rigour;
mod scope;
mod scripts;
mod searches;
mod status;
mod tasks;
mod tools;
mod tries;

use base::event::{Action, Moment, Start};
use base::fact::{Fact, Finding, Topic};
use base::{Config, Effect, Event, Time, secrets, text};
use shell::View;
use shell::view::Blind;

pub(super) use self::changes::takes_in;
pub use self::changes::{FileRevision, Look};
pub(super) use self::complaints::crash;
pub(super) use self::files::{ending, is_apart, is_of_tests};
pub(super) use self::names::part_of_suite;
pub(super) use self::output::shows_a_pass;
pub use self::output::{failed_tests, plain};
pub(super) use self::programs::checker;
pub(crate) use self::programs::is_call_of;
pub(super) use self::remote::is_local;
pub use self::rigour::bears_on_tests;
pub(super) use self::rigour::{LEFT_OUT, REMOVED};
pub(super) use self::scope::is_test_file;
pub(super) use self::tools::is_awaited;

/// How far apart the steps of two effects are. The files that one changes take the steps in between.
pub(super) const STRIDE: u32 = 128;
/// The most characters of a command or of a line of output that a fact keeps.
const WIDTH: usize = 160;

/// What is known of a call besides its event.
#[derive(Clone, Copy)]
pub struct Witness<'a> {
    /// Its effects with no view of the disk, if they have been worked out already.
    pub effects: Option<&'a [Effect]>,
    /// For reading a script whose name does not say what it does.
    pub view: &'a dyn View,
    pub look: Option<&'a Look>,
}

impl Default for Witness<'_> {
    fn default() -> Self {
        Self { effects: None, view: &Blind, look: None }
    }
}

/// The facts that `event` adds to its session's history.
pub fn facts(event: &Event, config: &Config, witness: Witness) -> Vec<Fact> {
    let moment = |topic| vec![Fact { at: event.at, ..about(topic) }];
    let (call, completion) = match &event.moment {
        Moment::SessionStart(Start::Fresh | Start::Clear) => return moment(Topic::Start),
        Moment::TurnEnd(end) if end.message.is_some() && event.agent.is_none() => return moment(Topic::Done),
        Moment::AfterCall(call, completion) => (call, completion),
        _ => return Vec::new(),
    };
    let mut facts = match &call.action {
        Action::Shell(line) if !line.is_empty() => {
            line::facts(&call.action, completion, &event.cwd, config, witness)
        }
        _ => tools::facts(call, completion, &event.cwd, &config.claims, witness.look),
    };
    facts.iter_mut().for_each(|fact| stamp(fact, event, &call.id));
    // With no time of its own, this is stored once however many calls the subagent makes.
    let heard = |agent: &String| Fact { at: Time::default(), call: agent.clone(), ..about(Topic::Subagent) };
    facts.extend(event.agent.as_ref().map(heard));
    facts
}

/// The facts of a `look`, made at `event`, at what an earlier `call` has changed since it was left running.
pub fn of_background(event: &Event, call: &str, look: &Look) -> Vec<Fact> {
    let mut facts = changes::of_background(look);
    facts.iter_mut().for_each(|fact| stamp(fact, event, &format!("{call} at {}", event.at)));
    facts
}

/// Gives a fact its place in the session, and makes its text fit to store.
fn stamp(fact: &mut Fact, event: &Event, call: &str) {
    (fact.at, fact.call, fact.agent) = (event.at, call.to_owned(), event.agent.clone());
    let lists = fact.scope.iter_mut().chain(&mut fact.failing).chain(&mut fact.log);
    for words in [&mut fact.source, &mut fact.detail].into_iter().chain(lists) {
        *words = text::one_line(&secrets::redact(words), WIDTH);
    }
}

/// The check that a command runs, as a message or a script's banner would write it.
pub(super) fn topic_of_command(command: &str) -> Option<Topic> {
    const LAUNCHERS: &str = "npx bunx pnpx uvx uv poetry bundle exec run";
    let words =
        command.split_whitespace().skip_while(|word| word.contains('=') || text::among(word, LAUNCHERS));
    let mut words = words.map(str::to_owned);
    let run = shell::table::run(&words.next()?, words.collect());
    programs::purposes(&run, &[]).first().map(|fact| fact.topic).filter(|topic| topic.is_check())
}

fn about(topic: Topic) -> Fact {
    Fact { topic, ..Fact::default() }
}

/// A state that was seen in the line `detail`.
fn seen(topic: Topic, finding: Finding, detail: &str) -> Fact {
    Fact { finding, observed: true, detail: detail.to_owned(), ..about(topic) }
}
