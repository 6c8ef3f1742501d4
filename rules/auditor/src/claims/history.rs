//! The latest facts of a session, in bounded memory.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use base::event::{Completion, Moment};
use base::fact::{Fact, Topic};
use base::{Config, Event, Time, text};
use shell::View;

use super::Witness;

/// What a session and its subagents have shown so far.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The subagent whose message is audited, if it is not the session's own. Observing an event sets it.
    pub speaker: Option<String>,
    /// The latest prompts, oldest first. They can only excuse a claim, so they may be left out until one is unproven.
    pub(super) prompts: Vec<(Time, String)>,
    root: PathBuf,
    /// Each topic's oldest first.
    facts: BTreeMap<Topic, Vec<Fact>>,
    /// The calls that were left running.
    running: VecDeque<Event>,
}

impl History {
    /// How many facts of each topic are kept.
    pub const DEPTH: usize = 48;
    /// How many prompts are kept, and how many bytes at each end of one.
    pub const PROMPTS: usize = 20;
    const PROMPT_END: usize = 4_000;

    pub fn depth(topic: Topic) -> usize {
        match topic {
            // A message may name any file that the session touched.
            Topic::Change => 400,
            // Only the end of the turn before this one is asked for.
            Topic::Done => 8,
            _ => Self::DEPTH,
        }
    }

    /// A history of stored facts, oldest first, which may not reach back to the session's start.
    pub fn partial(root: &Path, facts: Vec<Fact>) -> Self {
        let mut history = Self { root: root.to_owned(), ..Self::default() };
        history.extend(facts);
        history
    }

    /// Takes in the next event of the session or of one of its subagents. Scripts are read through `view`.
    pub fn observe(&mut self, event: &Event, config: &Config, view: &dyn View) {
        self.speaker.clone_from(&event.agent);
        self.extend(super::facts(event, config, Witness { view, ..Witness::default() }));
        match &event.moment {
            Moment::AfterCall(call, completion) if completion.running => {
                if self.running.len() == Self::DEPTH {
                    self.running.pop_front();
                }
                let moment = Moment::AfterCall(call.clone(), Completion::default());
                self.running.push_back(Event { moment, ..event.clone() });
            }
            Moment::Prompt(prompt) => {
                prompt.finished.iter().for_each(|(id, completion)| self.finish(id, completion, config));
                if !prompt.generated && event.agent.is_none() {
                    self.hear(event.at, &prompt.text);
                }
            }
            _ => {}
        }
    }

    /// Takes in the next prompt.
    pub fn hear(&mut self, at: Time, prompt: &str) {
        self.prompts.drain(..self.prompts.len().saturating_sub(Self::PROMPTS - 1));
        self.prompts.push((at, text::clip(prompt, Self::PROMPT_END, Self::PROMPT_END).into_owned()));
    }

    fn finish(&mut self, id: &str, completion: &Completion, config: &Config) {
        let started = |event: &Event| matches!(&event.moment, Moment::AfterCall(call, _) if call.id == id);
        let event = self.running.iter().position(started).and_then(|at| self.running.remove(at));
        if let Some(mut event) = event
            && let Moment::AfterCall(_, pending) = &mut event.moment
        {
            pending.clone_from(completion);
            self.extend(super::facts(&event, config, Witness::default()));
        }
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Topic by topic, and within each the oldest first.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.facts.values().flatten()
    }
}

impl Extend<Fact> for History {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        for fact in facts {
            let depth = Self::depth(fact.topic);
            let known = self.facts.entry(fact.topic).or_default();
            let same = |it: &&mut Fact| it.step == fact.step && !fact.call.is_empty() && it.call == fact.call;
            match known.iter_mut().find(same) {
                // A late result keeps the place of its start, since it says nothing of later changes.
                Some(it) => *it = Fact { at: it.at, ..fact },
                None => known.insert(known.partition_point(|it| it.order() <= fact.order()), fact),
            }
            if known.len() > depth {
                known.remove(0);
            }
        }
    }
}
