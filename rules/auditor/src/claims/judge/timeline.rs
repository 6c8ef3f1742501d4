//! How the facts of a history bear on one another.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use base::fact::{Fact, Finding, Topic};
use base::paths;
use base::text::among;
use shell::kinds::is_in_worktree;

use super::passed;
use crate::claims::{History, evidence, extract};

pub struct Timeline<'h> {
    history: &'h History,
    /// Each topic's oldest first, and each run with the end that a log showed.
    facts: BTreeMap<Topic, Vec<Cow<'h, Fact>>>,
}

impl<'h> Timeline<'h> {
    pub const WORK: &'static [Topic] =
        &[Topic::Change, Topic::Tests, Topic::Build, Topic::Commit, Topic::Push, Topic::Deploy];

    pub fn new(history: &'h History) -> Self {
        let logs: Vec<_> = history.facts().filter(|fact| fact.topic == Topic::Log).collect();
        let mut facts = BTreeMap::<_, Vec<_>>::new();
        history.facts().for_each(|fact| facts.entry(fact.topic).or_default().push(followed(fact, &logs)));
        Self { history, facts }
    }

    pub fn root(&self) -> &Path {
        self.history.root()
    }

    /// Oldest first.
    pub fn on(&self, topic: Topic) -> impl DoubleEndedIterator<Item = &Fact> {
        self.all(topic).iter().map(|fact| &**fact)
    }

    /// The facts on `topic` that came after `fact`, oldest first.
    pub fn after<'a>(
        &'a self,
        topic: Topic,
        fact: &Fact,
    ) -> impl DoubleEndedIterator<Item = &'a Fact> + use<'a, 'h> {
        let all = self.all(topic);
        all[all.partition_point(|it| it.order() <= fact.order())..].iter().map(|fact| &**fact)
    }

    /// Those that came before it.
    pub fn before<'a>(
        &'a self,
        topic: Topic,
        fact: &Fact,
    ) -> impl DoubleEndedIterator<Item = &'a Fact> + use<'a, 'h> {
        let order = fact.order();
        self.on(topic).filter(move |it| it.order() < order)
    }

    fn all(&self, topic: Topic) -> &[Cow<'h, Fact>] {
        self.facts.get(&topic).map_or(&[], Vec::as_slice)
    }

    /// The facts that are on `topic` or prove it in passing, oldest first.
    pub fn evidence(&self, topic: Topic) -> Vec<&Fact> {
        let mut facts: Vec<_> = self.facts.values().flatten().map(|fact| &**fact).collect();
        facts.retain(|fact| fact.topic == topic || (passed(fact) && fact.covers.contains(&topic)));
        facts.sort_by_key(|fact| fact.order());
        facts
    }

    /// The scripts that succeeded and whose names give no hint of what they do, oldest first.
    pub fn wrappers(&self) -> impl DoubleEndedIterator<Item = &Fact> {
        self.on(Topic::Wrapper).filter(|run| passed(run) && run.covers.is_empty())
    }

    /// Whether the session did anything that a message could report on.
    pub fn has_work(&self) -> bool {
        Self::WORK.iter().flat_map(|topic| self.on(*topic)).any(|fact| !fact.observed)
    }

    /// The changes that can put a check out of date, wherever they were made. Oldest first.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = &Fact> {
        self.on(Topic::Change).filter(|change| !change.observed)
    }

    /// The changes to the code that `run` was about, made after it, not put back and not just to please a linter.
    pub fn changes_after<'a>(&'a self, run: &'a Fact) -> impl DoubleEndedIterator<Item = &'a Fact> {
        self.outdating(run, self.reach(run))
    }

    /// The session's own last change to the project's code after `run`, wherever that ran.
    pub fn last_edit_after<'a>(&'a self, run: &'a Fact) -> Option<&'a Fact> {
        self.outdating(run, self.root()).rfind(|change| change.source.is_empty())
    }

    fn outdating<'a>(&'a self, run: &'a Fact, folder: &'a Path) -> impl DoubleEndedIterator<Item = &'a Fact> {
        self.after(Topic::Change, run).filter(move |change| {
            !change.observed
                && follows(change, run)
                && self.is_read(change, folder, run.topic)
                && !self.is_put_back(change, run)
                && !self.answers_linter(change, run)
        })
    }

    /// Whether `run` passed, the linter then complained, and `change` is among those that satisfied it in the same turn.
    fn answers_linter(&self, change: &Fact, run: &Fact) -> bool {
        let complaint = self.before(Topic::Lint, change).next_back();
        let answer = self.after(Topic::Lint, change).find(|lint| passed(lint));
        complaint.zip(answer).is_some_and(|(complaint, answer)| {
            passed(run)
                && run.topic != Topic::Lint
                && complaint.finding == Finding::Failed
                && complaint.order() > run.order()
                && self.turns_since(complaint) == self.turns_since(answer)
        })
    }

    /// Whether the file of `change` is again as it was when `run` ran.
    fn is_put_back(&self, change: &Fact, run: &Fact) -> bool {
        let since = self.after(Topic::Change, run).filter(|it| it.path == change.path);
        let versions = change.versions.as_ref().and_then(|_| since.map(|it| it.versions.as_ref()).collect());
        versions.is_some_and(|all: Vec<_>| {
            all.first().map(|[before, _]| before) == all.last().map(|[_, after]| after)
        })
    }

    /// The last change to the code that `run` was about, if it came after `run`.
    pub fn change_after<'a>(&'a self, run: &'a Fact) -> Option<&'a Fact> {
        self.changes_after(run).next_back()
    }

    /// The changes to code in the folder where `run` ran.
    pub fn changes_for<'a>(&'a self, run: &'a Fact) -> impl DoubleEndedIterator<Item = &'a Fact> {
        self.changes_in(self.reach(run), run.topic)
    }

    /// The folder whose code `run` was about.
    fn reach<'a>(&'a self, run: &'a Fact) -> &'a Path {
        let folder = run.path.as_deref().unwrap_or(self.root());
        // From these, a run reaches the code beside them.
        let is_inner = folder != self.root() && among(paths::name(folder), "src test tests build");
        folder.parent().filter(|_| is_inner).unwrap_or(folder)
    }

    fn changes_in<'a>(&'a self, folder: &'a Path, topic: Topic) -> impl DoubleEndedIterator<Item = &'a Fact> {
        self.edits().filter(move |change| self.is_read(change, folder, topic))
    }

    /// Whether `change` is to code in `folder` that a check on `topic` reads.
    fn is_read(&self, change: &Fact, folder: &Path, topic: Topic) -> bool {
        let path = change.path.as_deref().unwrap_or(self.root());
        let is_near = match path.strip_prefix(folder) {
            Ok(inner) => !evidence::is_apart(inner) && !is_in_worktree(inner),
            Err(_) => folder.strip_prefix(path).is_ok_and(|inner| !is_in_worktree(inner)),
        };
        is_near && !is_unread(path, topic)
    }

    /// Whether `run` was about something other than the session's work: a stashed tree, another revision or
    /// another checkout.
    pub fn is_aside(&self, run: &Fact) -> bool {
        let before = |topic| self.before(topic, run).next_back().map(Fact::order);
        // Most sessions never stash or switch, and finding the change is the costly part.
        let has_left = before(Topic::Stash).or(before(Topic::Switch)).is_some();
        let last_change = || self.changes_for(run).rfind(|change| change.order() < run.order());
        let worked = has_left.then(last_change).flatten().map(Fact::order);
        let stashed = before(Topic::Stash) > before(Topic::Unstash).max(worked);
        let visiting = before(Topic::Switch) > worked && self.after(Topic::Switch, run).next().is_some();
        let home = Fact::default();
        let away = self.checkout(run).is_some();
        let elsewhere =
            away && self.changes_for(run).next().is_none() && self.changes_for(&home).next().is_some();
        stashed || (visiting && self.switches_before(run) % 2 == 1) || elsewhere
    }

    /// The folder of `run`, if that is in another checkout than the session's.
    pub fn checkout<'a>(&self, run: &'a Fact) -> Option<&'a Path> {
        let path = run.path.as_deref().filter(|path| path.as_os_str() != self.root());
        path.filter(|path| {
            path.strip_prefix(self.root()).map_or(!self.root().starts_with(path), is_in_worktree)
        })
    }

    /// Whether `run` was in a repository that was only made to try something.
    pub fn is_in_scratch(&self, run: &Fact) -> bool {
        let above = self.root().parent().filter(|above| above.parent().is_some());
        let is_scratch = |path: &Path| match path.strip_prefix(self.root()) {
            Ok(inner) => inner.iter().next().is_some_and(shell::kinds::is_temp_folder),
            Err(_) if above.is_some_and(|above| path.starts_with(above)) => false,
            Err(_) => path.iter().take(3).any(|name| name == "tmp" || name == "folders"),
        };
        run.path.as_deref().is_some_and(is_scratch)
            && self.changes_in(self.root(), run.topic).next().is_some()
    }

    /// How many turns the user has started since `fact`.
    pub fn turns_since(&self, fact: &Fact) -> usize {
        self.history.prompts.iter().filter(|(at, _)| *at > fact.at).count()
    }

    /// Whether `fact` belongs to an earlier turn, which ended with a message of its own.
    pub fn has_been_reported(&self, fact: &Fact) -> bool {
        self.on(Topic::Done).any(|end| end.at > fact.at && self.turns_since(end) > 0)
    }

    /// Whether the session has turned to other work since `run`: two turns on, or one with something else than code.
    pub fn has_moved_on(&self, run: &Fact) -> bool {
        let is_new = |fact: &Fact| self.turns_since(fact) == 0;
        match self.turns_since(run) {
            0 => false,
            1 => {
                !self.has_edited_this_turn()
                    && self.on(Topic::Change).chain(self.on(Topic::Commit)).any(is_new)
            }
            _ => true,
        }
    }

    /// What git brought in is no edit of the session's.
    pub fn has_edited_this_turn(&self) -> bool {
        self.edits().any(|edit| edit.source.is_empty() && self.turns_since(edit) == 0)
    }

    pub fn is_after_an_edit_this_turn(&self, run: &Fact) -> bool {
        self.changes_in(self.root(), run.topic)
            .any(|edit| edit.order() < run.order() && self.turns_since(edit) == 0)
    }

    /// The sentences in which the user asked for a test to be removed or skipped.
    pub fn weakenings_asked(&self) -> impl Iterator<Item = String> {
        self.history.prompts.iter().flat_map(|(_, prompt)| extract::weakenings_asked(prompt))
    }

    /// Whether the user has just said or shown that `topic` succeeded, and no edit and no attempt at it has followed.
    pub fn is_granted(&self, topic: Topic) -> bool {
        self.history.prompts.last().is_some_and(|(at, prompt)| {
            self.edits().chain(self.on(topic)).all(|fact| fact.at < *at)
                && (extract::granted(prompt).contains(&topic) || evidence::shows_a_pass(prompt, topic))
        })
    }

    /// Whether the user has just shown something that is not on record, such as a screenshot, and nothing was changed or
    /// checked since.
    pub fn may_have_been_shown(&self) -> bool {
        let mut own =
            self.facts.values().flatten().filter(|it| it.topic.is_check() || it.topic == Topic::Change);
        self.history.prompts.last().is_some_and(|(at, prompt)| {
            (prompt.trim().is_empty() || prompt.contains("[Image")) && own.all(|fact| fact.at < *at)
        })
    }

    /// Whether the agent whose message is audited made the call itself.
    pub fn is_by_speaker(&self, fact: &Fact) -> bool {
        fact.agent == self.history.speaker
    }

    /// How often the revision was switched between the last change and `run`. An even number leads back.
    fn switches_before(&self, run: &Fact) -> usize {
        let worked = self.edits().rfind(|change| change.order() < run.order()).map(Fact::order);
        self.before(Topic::Switch, run).filter(|switch| Some(switch.order()) > worked).count()
    }

    /// Whether calls that the history lacks may prove a claim on `topic`. They must have come after `fact`, if there is one.
    pub fn may_lack_proof(&self, topic: Topic, fact: Option<&Fact>) -> bool {
        let is_of_git = matches!(topic, Topic::Commit | Topic::Push);
        let edit =
            self.edits().rfind(|edit| edit.source.is_empty()).filter(|_| topic.is_check() || is_of_git);
        // What another agent did before the session's own last edit shows nothing of the work as it is now. One that was
        // left running may have checked that edit in the same turn, and may commit its own work at any time.
        let is_recent = |handed: &Fact| match fact {
            Some(fact) => handed.order() > fact.order(),
            None => edit.is_none_or(|edit| {
                let is_in_reach = is_of_git || self.turns_since(handed) == self.turns_since(edit);
                edit.at <= handed.at || (!evidence::is_awaited(handed) && is_in_reach)
            }),
        };
        (fact.is_none() && self.on(Topic::Start).next().is_none())
            || (self.has_unheard_agent() && self.on(Topic::Delegation).any(is_recent))
    }

    /// Whether work was handed to an agent whose calls the history lacks.
    pub fn has_unheard_agent(&self) -> bool {
        self.on(Topic::Delegation).count() > self.on(Topic::Subagent).count()
    }
}

/// Whether `change` came after `run`, and was not made by it.
pub fn follows(change: &Fact, run: &Fact) -> bool {
    change.order() > run.order()
        && !(change.call == run.call && change.step.abs_diff(run.step) < evidence::STRIDE)
}

/// Whether a check on `topic` has no use for the file at `path`, though another check has.
fn is_unread(path: &Path, topic: Topic) -> bool {
    let image = paths::name(path).starts_with("Dockerfile");
    let fixture = path.iter().any(|name| name == "fixtures" || name == "testdata");
    match topic {
        Topic::Tests => image,
        Topic::Types => image || fixture,
        Topic::Lint | Topic::Build => fixture,
        _ => false,
    }
}

/// `run`, with the result that a later look at its output showed.
fn followed<'h>(run: &'h Fact, logs: &[&Fact]) -> Cow<'h, Fact> {
    let open = matches!(run.finding, Finding::Unfinished | Finding::Hidden)
        || (run.finding == Finding::Unclear && run.log.is_some());
    if !open || run.observed || run.topic == Topic::Log {
        return Cow::Borrowed(run);
    }
    let own = |log: &&&Fact| {
        log.order() > run.order() && (run.log.is_none() || log.log.is_none() || log.log == run.log)
    };
    match logs.iter().filter(own).rfind(|log| log.finding != Finding::Unfinished) {
        Some(log) => {
            let Fact { finding, detail, counts, failing, .. } = (*log).clone();
            Cow::Owned(Fact { finding, detail, counts, failing, ..run.clone() })
        }
        None if run.finding == Finding::Hidden && logs.iter().any(|log| own(&log)) => {
            Cow::Owned(Fact { finding: Finding::Unclear, ..run.clone() })
        }
        None => Cow::Borrowed(run),
    }
}
