//! What the calls show of each trouble, summed up as they pass by, one session after another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use base::Time;

use super::reading::{Gleaned, Tried};
use super::remedy::{self, Move, Remedy};
use super::{DOZEN, Failure, FailureRate, Observed, SAMPLES, SCATTERED_RATE, SESSIONS, Trouble, Waste};

/// How many calls after a failure can still be an attempt at the same thing.
const REACH: usize = 8;
/// How many different ways round one trouble are counted. Past that, those that were seen once make room.
const MOST_REMEDIES: usize = 1_000;
/// In how many sessions a program must have refused one word, or one folder. That is no matter of luck, so it takes no dozen.
const REFUSALS: usize = 3;
/// How many folders, and how many calls that look like the failing one and worked, are kept.
const MOST_KEPT: usize = 50;

#[derive(Debug, Default)]
pub(super) struct Occurrences {
    pub failures: usize,
    pub sessions: usize,
    latest_session: String,
    /// The program and verbs that all of them start with. None, if the tool is no command.
    lead: Vec<String>,
    /// The word that all of them were refused for.
    pub refused: Option<String>,
    /// How often the same command then worked in another folder.
    moves: usize,
}

impl Occurrences {
    fn add(&mut self, call: &Observed, failure: &Failure) {
        if self.failures == 0 {
            (self.lead, self.refused) = (failure.lead.clone(), failure.refused.clone());
        }
        self.lead.truncate(self.lead.iter().zip(&failure.lead).take_while(|(ours, its)| ours == its).count());
        self.refused.take_if(|ours| failure.refused.as_ref() != Some(ours));
        self.failures += 1;
        if self.sessions == 0 || self.latest_session != call.session {
            self.sessions += 1;
            self.latest_session.clone_from(&call.session);
        }
    }

    pub fn is_many(&self) -> bool {
        self.failures >= DOZEN && self.sessions >= SESSIONS
    }

    fn recurs(&self) -> bool {
        self.is_many() || (self.refused.is_some() || self.moves > 1) && self.sessions >= REFUSALS
    }
}

/// How often each tool failed with each signature, and in all the ways that could count as scattered.
#[derive(Debug, Default)]
pub(super) struct Suspects {
    tallies: BTreeMap<Trouble, Occurrences>,
    /// The latest failures, with their sessions.
    lately: VecDeque<(String, Gleaned)>,
}

impl Suspects {
    pub fn count(&mut self, call: &Observed) {
        let Some(failure) = &call.reading.failure else { return self.count_moves(call) };
        for trouble in Trouble::scattered(failure).into_iter().chain([Trouble::uniform(failure)]) {
            self.tallies.entry(trouble).or_default().add(call, failure);
        }
        self.lately.truncate(REACH - 1);
        self.lately.push_front((call.session.clone(), call.reading.clone()));
    }

    fn count_moves(&mut self, call: &Observed) {
        let is_ended = |(session, failed): &(String, Gleaned)| {
            call.reading.worked
                && *session == call.session
                && remedy::other_folder(failed, &call.reading).is_some()
        };
        let ended = self.lately.iter().position(is_ended).and_then(|at| self.lately.remove(at)?.1.failure);
        if let Some(failure) = ended {
            self.tallies.entry(Trouble::uniform(&failure)).or_default().moves += 1;
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Evidence {
    pub trouble: Trouble,
    /// Only calls after this count.
    fixed: Option<Time>,
    pub tally: Occurrences,
    calls: usize,
    /// The words by which a rule would know such a call.
    pub trigger: Vec<String>,
    /// Commands that have all of those words, and worked. Each stands for all that start as it does.
    pub innocent: BTreeMap<Vec<String>, Vec<String>>,
    /// The folders that they worked in.
    pub worked_in: BTreeSet<PathBuf>,
    /// The words of the latest command that failed, and whether any other was different.
    pub guilty: Vec<String>,
    pub varies: bool,
    pub signatures: HashSet<String>,
    pub skill: Option<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    pub wasted: Waste,
    /// For each way round: how often it was taken, the number of its latest receipt, and its shortest example.
    remedies: HashMap<String, (usize, i64, Remedy)>,
    /// The latest few failures that differ: when, the call, and what it said.
    pub samples: Vec<((Time, i64), String, String)>,
}

impl Evidence {
    pub fn rate(&self) -> FailureRate {
        FailureRate { failures: self.tally.failures, calls: self.calls }
    }

    /// What most often ended the failures, and how often.
    pub fn remedy(&self) -> Option<(&Remedy, usize)> {
        let most = self.remedies.values().max_by_key(|(times, latest, _)| (times, latest));
        most.map(|(times, _, remedy)| (remedy, *times))
    }

    /// The change of folder that ends the failures, unless the command has also worked without it.
    pub fn moved(&self) -> Option<&Move> {
        let moved = self.remedy()?.0.moved.as_ref()?;
        (!self.worked_in.contains(&moved.root.join(&moved.from))).then_some(moved)
    }

    fn add_failure(&mut self, call: &Observed, failure: &Failure) {
        self.tally.add(call, failure);
        self.wasted.add(call);
        self.signatures.insert(failure.signature.clone());
        self.skill = self.skill.take().or_else(|| failure.skill.clone());
        self.varies |= !self.guilty.is_empty() && self.guilty != failure.words;
        self.guilty.clone_from(&failure.words);
        self.folders.extend((self.folders.len() < MOST_KEPT).then(|| failure.cwd.clone()));
        self.samples.push(((call.at, call.number), call.reading.shown.clone(), failure.said.clone()));
        self.samples.sort_by_key(|(when, ..)| Reverse(*when));
        let mut seen = HashSet::new();
        self.samples
            .retain(|(_, shown, said)| seen.insert((shown.clone(), said.clone())) && seen.len() <= SAMPLES);
    }

    fn add_remedy(&mut self, remedy: Remedy, call: &Observed) {
        if self.remedies.len() >= MOST_REMEDIES {
            self.remedies.retain(|_, (times, ..)| *times > 1);
        }
        let (times, latest, known) = self.remedies.entry(remedy.gist()).or_insert((0, -1, remedy.clone()));
        // One success may end several failures.
        *times += usize::from(*latest != call.number);
        *latest = call.number;
        if remedy.example.len() < known.example.len() {
            *known = remedy;
        }
    }

    fn add_success(&mut self, Tried { words, moved_to, .. }: &Tried, call: &Observed) {
        let place = |wanted| words.iter().position(|word: &String| word.rsplit('/').next() == Some(wanted));
        let places: Option<Vec<_>> = self.trigger.iter().map(|word| place(word.as_str())).collect();
        if let Some(last) = places.and_then(|places| places.into_iter().max())
            && self.innocent.len() < MOST_KEPT
        {
            self.innocent.entry(words[..=last].to_vec()).or_insert_with(|| words.to_vec());
            let folder = moved_to.as_ref().or(call.reading.cwd.as_ref());
            self.worked_in.extend(folder.filter(|_| self.worked_in.len() < MOST_KEPT).cloned());
        }
    }
}

/// One of an agent's latest calls. Troubles go by their place in the inquiry.
#[derive(Debug)]
struct Recent {
    call: Observed,
    /// The trouble that it is a failure of, until something ends that.
    unsolved: Option<usize>,
    wasted_on: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Inquiry {
    /// In order of trouble, and so of tool.
    evidence: Vec<Evidence>,
    /// How many calls each tool had.
    uses: HashMap<String, usize>,
    session: String,
    /// For each agent of the session at hand.
    recent: HashMap<Option<String>, VecDeque<Recent>>,
}

impl Inquiry {
    pub fn new(suspects: Suspects, fixed: impl Fn(&Trouble) -> Option<Time>) -> Self {
        let open = |(trouble, suspect): (Trouble, Occurrences)| Evidence {
            fixed: fixed(&trouble),
            trouble,
            tally: Occurrences { moves: suspect.moves, ..Occurrences::default() },
            trigger: suspect.lead.into_iter().chain(suspect.refused).collect(),
            ..Evidence::default()
        };
        let evidence = suspects.tallies.into_iter().filter(|(_, tally)| tally.recurs()).map(open).collect();
        Self { evidence, ..Self::default() }
    }

    pub fn follow(&mut self, call: Observed) {
        for tool in &call.reading.tools {
            *self.uses.entry(tool.clone()).or_default() += 1;
            let first = self.evidence.partition_point(|it| it.trouble.tool < *tool);
            let of_tool = self.evidence[first..].iter_mut().take_while(|it| it.trouble.tool == *tool);
            of_tool.for_each(|it| it.calls += usize::from(Some(call.at) > it.fixed));
        }
        let unsolved = call.reading.failure.as_ref().and_then(|failure| self.add_failure(&call, failure));
        if self.session != call.session {
            self.session.clone_from(&call.session);
            self.recent.clear();
        }
        let recent = self.recent.entry(call.agent.clone()).or_default();
        if call.reading.worked && !call.reading.shown.contains("--help") {
            solve(recent, &call, &mut self.evidence);
            for attempt in call.reading.attempts.iter().filter(|attempt| attempt.vouched) {
                let refusals = self.evidence.iter_mut().filter(|it| it.trouble.signature.is_some());
                refusals.for_each(|it| it.add_success(attempt, &call));
            }
        }
        if recent.len() == REACH {
            recent.pop_front();
        }
        recent.push_back(Recent { call, unsolved, wasted_on: Vec::from_iter(unsolved) });
    }

    /// The troubles that are worth a finding.
    pub fn proven(&self) -> impl Iterator<Item = &Evidence> {
        let is_often = |it: &Evidence| it.trouble.signature.is_some() || it.rate().share() >= SCATTERED_RATE;
        self.evidence.iter().filter(move |it| it.tally.recurs() && is_often(it))
    }

    pub fn uses_of(&self, tool: &str) -> usize {
        self.uses.get(tool).copied().unwrap_or_default()
    }

    /// A failure that recurs under no signature of its own is one of its tool's scattered ones.
    fn add_failure(&mut self, call: &Observed, failure: &Failure) -> Option<usize> {
        let place = |trouble: Trouble| self.evidence.binary_search_by(|it| it.trouble.cmp(&trouble)).ok();
        let place = place(Trouble::uniform(failure)).or_else(|| place(Trouble::scattered(failure)?))?;
        let evidence = Some(&mut self.evidence[place]).filter(|it| Some(call.at) > it.fixed)?;
        evidence.add_failure(call, failure);
        Some(place)
    }
}

/// Ends each recent failure that `success` did the work of. The calls in between were wasted.
fn solve(recent: &mut VecDeque<Recent>, success: &Observed, evidence: &mut [Evidence]) {
    for index in 0..recent.len() {
        let Recent { call, unsolved, .. } = &mut recent[index];
        let way_round =
            |place: usize| Some((place, remedy::between(&evidence[place].trouble, call, success)?));
        let Some((place, remedy)) = unsolved.and_then(way_round) else { continue };
        *unsolved = None;
        evidence[place].add_remedy(remedy, success);
        for between in recent.range_mut(index..).filter(|it| !it.wasted_on.contains(&place)) {
            between.wasted_on.push(place);
            evidence[place].wasted.add(&between.call);
        }
    }
}
