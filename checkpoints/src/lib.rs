//! Checkpoints: a look at a work tree's files before and after each call that may write.
//!
//! A look [`scan`]s the tree against its [`index`], [`save`]s each new version that git could not bring back, and puts
//! each change down to the [`call`]s that were under way ([`authorship`]). What a call changed is a [`step`] of the
//! [`record`]. From that come the [`hands`], the [`surprise`]s, and the [`plan`] that [`restore`] carries out. It all lies on one
//! [`shelf`] for each work tree, which [`space`] keeps within its limits. Nothing is written into the repository.

mod authorship;
mod call;
mod chores;
mod database;
pub mod hands;
mod index;
mod loose;
mod name;
mod objects;
mod pace;
mod plan;
pub mod record;
mod repository;
mod restore;
mod save;
mod scan;
mod scope;
mod seen;
mod shelf;
mod space;
mod step;
mod surprise;
mod text;
mod tree;
mod version;

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Config, Home, OrLog};
use disk::Deadline;
use disk::keep::MB;

pub use self::authorship::Authors;
pub use self::call::{CallLabel, Fate, OpenCall, Purpose};
pub use self::chores::{Tidied, files_that_quote_calls};
pub use self::index::Author;
pub use self::loose::Foreseen;
use self::loose::Needs;
use self::pace::Pace;
pub use self::plan::{Deleted, Prospect, UndoPlan};
pub use self::restore::ContentReader;
pub use self::seen::SeenChanges;
use self::shelf::Shelf;
pub use self::step::{Blame, How};
pub use self::surprise::{Damage, LostWork, Surprise};
use self::tree::WorkTree;

/// The most work trees that are looked at for one call, with their submodules and nested clones.
const MOST_TREES: usize = 100;

#[derive(Debug, Clone, Copy)]
pub struct Checkpoints<'a> {
    pub home: &'a Home,
    pub config: &'a Config,
}

/// What came of a look at some work trees.
#[derive(Debug, Default)]
pub struct LookReport {
    pub seen: Vec<SeenChanges>,
    pub surprises: Vec<Surprise>,
    /// The changes that the look found and put down to a session.
    pub touches: Vec<hands::Touched>,
    /// Sentences for the person.
    pub notices: Vec<String>,
    /// The work trees that [`Checkpoints::do_chores`] has work in.
    pub chores: Vec<PathBuf>,
    /// Why some work tree has no checkpoint, or none after the call.
    pub failure: Option<anyhow::Error>,
    /// Other people's work that the call is foreseen to destroy, and why no copy of it can be kept.
    pub unkept: Option<(Vec<PathBuf>, anyhow::Error)>,
}

impl<'a> Checkpoints<'a> {
    /// Takes the checkpoint before `call`, in place of the one for the call that it was unwrapped from.
    pub fn before(self, mut call: OpenCall, foreseen: Foreseen, parent: Option<&str>) -> LookReport {
        let is_undo = call.label.purpose == Purpose::Undo;
        let (mut report, roots) =
            (LookReport::default(), call.roots.iter().map(|root| root.0.clone()).collect());
        let session = call.label.session.clone();
        let is_parent = |open: &CallLabel| open.session == session && Some(open.call.as_str()) == parent;
        let fate = |open: &OpenCall| if is_parent(&open.label) { Fate::Refused } else { Fate::Continues };
        let mut trees = self.visit(roots, &fate, &mut report, |tree| {
            settle(tree, "")?;
            call.head.clone_from(&tree.index.head);
            tree.shelf.keep_call(&call)
        });
        if foreseen.destroyed.is_empty() && foreseen.written.is_empty() {
            return report;
        }
        let limit = if is_undo { u64::MAX } else { u64::from(self.config.snapshots.each_mb) * MB };
        let deadline = if is_undo { Deadline::NEVER } else { Deadline::after(Duration::from_millis(1_500)) };
        let needs = Needs::of(foreseen, &session, &mut trees, deadline);
        let mut others = needs.others.clone();
        let kept = match (trees.first(), &report.failure) {
            (_, Some(failure)) => Err(anyhow::anyhow!("{failure:#}")),
            (Some(tree), None) => {
                needs.meet(OpenCall { head: tree.index.head.clone(), ..call }, &tree.shelf, limit, deadline)
            }
            (None, None) => Ok(()),
        };
        if kept.is_err() {
            others.retain(|path| !repository::has_committed(path));
        }
        let is_slowness = |error: &anyhow::Error| error.downcast_ref().is_some_and(is_timeout);
        let was_slow = report.failure.as_ref().is_some_and(is_slowness);
        let is_excused =
            |why: &anyhow::Error| !is_undo && (others.is_empty() || was_slow || is_slowness(why));
        report.unkept = kept.err().filter(|why| !is_excused(why)).map(|why| (others, why));
        report
    }

    /// Looks at what the open calls of `session` have done, given what has been learnt of each.
    pub fn follow(self, root: &Path, session: &str, fate: impl Fn(&OpenCall) -> Fate) -> LookReport {
        let (mut report, mut surprises, mut arrived) =
            (LookReport::default(), Vec::<Surprise>::new(), HashSet::new());
        let (calls, mut seen) = (Shelf::of(self.home, root).calls(Some(session)), Vec::new());
        let roots =
            calls.into_iter().filter(|call| call.needs_a_look(fate(call))).flat_map(|call| call.roots);
        let fate = |call: &OpenCall| if call.label.session == session { fate(call) } else { Fate::Continues };
        self.visit(roots.map(|root| root.0).collect(), &fate, &mut report, |tree| {
            for (call, changes) in settle(tree, session)? {
                let losses = surprise::losses(tree, &call, &changes);
                let changed =
                    changes.iter().filter(|it| matches!(it.how(), Some(How::Changed | How::Created))).count();
                arrived.extend(changes.iter().filter_map(|change| Some(change.after.as_ref()?.identity())));
                SeenChanges::add(&mut seen, tree, &call, changes);
                match surprises.iter_mut().find(|known| known.label.id == call.label.id) {
                    Some(known) => {
                        known.losses.extend(losses);
                        known.changed += changed;
                    }
                    None => surprises.push(Surprise { label: call.label, losses, changed }),
                }
            }
            Ok(())
        });
        surprises.retain_mut(|Surprise { losses, .. }| {
            losses.retain(|loss| !arrived.contains(&loss.identity));
            !losses.is_empty()
        });
        seen.iter_mut().for_each(|seen| seen.is_partial |= report.failure.is_some());
        LookReport { seen, surprises, ..report }
    }

    /// Brings the record of the project at `root` up to date, for a command that is about to read it, and returns the
    /// roots that the project has had before.
    pub fn catch_up(self, root: &Path) -> Vec<PathBuf> {
        let shelf = Shelf::of(self.home, root);
        let is_known = shelf.exists() || shelf.adopt(self.home);
        let is_behind = |shelf: &Shelf| !shelf.calls(None).is_empty() || !shelf.about().former.is_empty();
        let shelves = Shelf::all(self.home).into_iter();
        let behind = shelves.filter(|shelf| record::is_same_project(&shelf.root, root) && is_behind(shelf));
        let named = shelf.calls(None).into_iter().flat_map(|call| call.roots).map(|root| root.0);
        let roots = behind.map(|shelf| shelf.root).chain(named).collect();
        let mut unheard = LookReport::default();
        self.visit(roots, &|_| Fate::Continues, &mut unheard, |_| Ok(()));
        for notice in unheard.notices {
            self.leave_notice(root, &notice).or_log();
        }
        if is_known { shelf.about().former.into_iter().map(|root| root.0).collect() } else { Vec::new() }
    }

    /// Leaves a sentence for the next checkpoint at `root` to tell the person.
    pub fn leave_notice(self, root: &Path, notice: &str) -> io::Result<()> {
        Shelf::of(self.home, root).notices().push(notice)
    }

    /// Has the project at `root` known again after a rename, though it may have no checkpoint yet.
    pub fn remember(self, root: &Path) -> io::Result<()> {
        Shelf::of(self.home, root).set_up(self.home)
    }

    /// Looks at each of `roots` and at the repositories inside them, writes down what it finds, and calls `then` while
    /// it still has the lock.
    fn visit(
        self,
        roots: Vec<PathBuf>,
        fate: &dyn Fn(&OpenCall) -> Fate,
        report: &mut LookReport,
        mut then: impl FnMut(&mut WorkTree) -> io::Result<()>,
    ) -> Vec<WorkTree<'a>> {
        let (pace, mut seen, mut trees) = (Pace::of_a_hook(), HashSet::new(), Vec::new());
        // A repository in a new folder comes with the calls that may have made it.
        let mut queue: VecDeque<(PathBuf, Option<Vec<OpenCall>>)> =
            roots.into_iter().map(|root| (root, None)).collect();
        while let Some((root, makers)) = queue.pop_front().filter(|_| seen.len() < MOST_TREES) {
            if !seen.insert(root.clone()) || !(root.is_dir() || Shelf::of(self.home, &root).exists()) {
                continue;
            }
            let visited = WorkTree::open(self, &root, makers, pace).and_then(|mut tree| {
                tree.open.iter_mut().for_each(|(call, its)| *its = fate(call));
                let earlier = tree.repositories();
                let looked = tree.look(pace).and_then(|()| tree.keep());
                // A call whose changes could not be written down stays open, and a later look has them.
                let done = looked.and_then(|()| then(&mut tree));
                let makers = || tree.open.iter().map(|(call, _)| call.for_a_new_tree()).collect();
                let new = tree.scan.new_repositories.iter();
                queue.extend(new.map(|inside| (root.join(inside), Some(makers()))));
                queue.extend(tree.repositories().into_iter().chain(earlier).map(|root| (root, None)));
                report.touches.append(&mut tree.touches);
                report.notices.extend(tree.shelf.notices().take_all());
                let has_chores = done.as_ref().map_or_else(is_timeout, |()| tree.has_chores());
                report.chores.extend(has_chores.then(|| root.clone()));
                tree.unlock();
                trees.push(tree);
                done
            });
            if let Err(error) = visited {
                report.failure.get_or_insert(error.into());
            }
        }
        trees
    }
}

/// Whether [`Checkpoints::follow`] has anything to follow. It costs one look at a folder.
pub fn has_open_calls(home: &Home, root: &Path, session: &str) -> bool {
    !Shelf::of(home, root).call_files(Some(session)).is_empty()
}

fn is_timeout(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::TimedOut
}

/// Moves each open call on to its next state, and returns those of `session` that have changes to answer for.
fn settle(tree: &mut WorkTree, session: &str) -> io::Result<Vec<(OpenCall, Vec<step::FileChange>)>> {
    let mut answering = Vec::new();
    for (call, fate) in &tree.open {
        let (mut next, state) = (call.clone(), call.after(*fate));
        if call.label.session == session && !session.is_empty() && call.needs_a_look(*fate) {
            let steps = next.untold.drain(..).filter_map(|name| tree.shelf.step(&name));
            answering.push((call.clone(), steps.flat_map(|step| step.changes).collect()));
        }
        match state {
            Some(state) if state == call.state && next.untold == call.untold => {}
            Some(state) => tree.shelf.keep_call(&OpenCall { state, ..next })?,
            None => tree.shelf.drop_call(call)?,
        }
    }
    Ok(answering)
}
