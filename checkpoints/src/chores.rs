//! What no hook waits for: finishing a checkpoint, making room, and forgetting.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use base::{Home, lock};

use crate::pace::Pace;
use crate::shelf::Shelf;
use crate::tree::WorkTree;
use crate::{Checkpoints, space};

/// How long the lock is left free between two stretches of work, for the hooks that wait for it.
const BREATHER: Duration = Duration::from_millis(20);
/// A work tree that never holds still is left to later hooks after this many stretches.
const MOST_STRETCHES: usize = 600;

/// What making room came to.
#[derive(Debug, Default)]
pub struct Tidied {
    pub steps: usize,
    /// The only copies that went, in sentences for the person.
    pub notices: Vec<String>,
}

impl Checkpoints<'_> {
    /// Finishes the checkpoint of the work tree at `root` and makes room in it, unless another process is at that.
    pub fn do_chores(self, root: &Path) -> io::Result<Tidied> {
        let shelf = Shelf::of(self.home, root);
        let turn = shelf.exists().then(|| lock::if_free(&shelf.folder.join("chores"))).transpose()?;
        let Some(_turn) = turn.flatten() else { return Ok(Tidied::default()) };
        let mut tidied = Tidied::default();
        for _ in 0..MOST_STRETCHES {
            let pace = Pace::of_a_chore();
            let mut tree = WorkTree::open(self, root, None, pace)?;
            tree.look(pace).and_then(|()| tree.keep())?;
            let (has_chores, is_unfinished) = (tree.has_chores(), tree.is_unfinished());
            drop(tree);
            if !has_chores {
                break;
            }
            thread::sleep(BREATHER);
            if !is_unfinished {
                tidied.add(space::make_room(self, &shelf, &|_| false)?);
            }
        }
        Ok(tidied)
    }

    /// Makes room in every work tree, and drops all that is kept of the sessions that `forgets`.
    pub fn tidy(self, forgets: &dyn Fn(&str) -> bool) -> io::Result<Tidied> {
        let mut tidied = Tidied::default();
        for shelf in Shelf::all(self.home) {
            tidied.add(space::make_room(self, &shelf, forgets)?);
        }
        Ok(tidied)
    }

    /// Drops all that is kept for the work trees at `roots` and inside them, and says how many steps that was.
    pub fn forget(self, roots: &[PathBuf]) -> io::Result<usize> {
        let is_theirs = |shelf: &Shelf| roots.iter().any(|root| shelf.root.starts_with(root));
        let remove = |shelf: Shelf| {
            let steps = shelf.step_names().len();
            fs::remove_dir_all(&shelf.folder).map(|()| steps)
        };
        Shelf::all(self.home).into_iter().filter(is_theirs).map(remove).sum()
    }
}

/// The files that hold the text of commands, as JSON.
pub fn files_that_quote_calls(home: &Home) -> Vec<PathBuf> {
    Shelf::all(home).iter().flat_map(|shelf| [shelf.call_files(None), shelf.step_files()]).flatten().collect()
}

impl Tidied {
    fn add(&mut self, (steps, notice): (usize, Option<String>)) {
        self.steps += steps;
        self.notices.extend(notice);
    }
}
