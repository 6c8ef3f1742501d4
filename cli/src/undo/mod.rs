//! `harness undo`: bringing back what was trashed, and taking back what a call or a turn did to files.

mod calls;
mod list;
mod trashed;

use std::io::{self, ErrorKind};
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base::{Home, Time, paths};
use checkpoints::Checkpoints;
use checkpoints::record::{self, Among, Recorded};
use disk::keep::{self, Parcel, ParcelKind, Trash};
use guard::Situation;

pub(crate) use self::list::{ChangedFile, summary};
use crate::dry_run::dry_run;
use crate::sessions;

/// An id may be cut down to this length.
const SHORTEST_ID: usize = 6;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The entry to bring back [default: the latest in this project that removed or overwrote something]
    #[arg(conflicts_with_all = ["list", "json", "turn"])]
    id: Option<String>,
    /// Take back only what the call did to these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take back all that the latest turn, or the latest N, did to files
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "1", conflicts_with_all = ["list", "json"])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    turn: Option<u16>,
    /// With --turn, take back this session's turns, and no other's
    #[arg(long, value_name = "ID", requires = "turn")]
    session: Option<String>,
    /// Where a path holds newer work, put the old version beside it
    #[arg(long, conflicts_with_all = ["list", "json"])]
    beside: bool,
    /// Show what would change, and change nothing
    #[arg(long, conflicts_with_all = ["list", "json"])]
    dry_run: bool,
    /// List what each call changed and what is in the trash, and restore nothing
    #[arg(long)]
    list: bool,
    /// List it as JSON
    #[arg(long)]
    json: bool,
}

/// One run of the command.
struct Undo<'a> {
    args: &'a Args,
    situation: &'a Situation<'a>,
    checkpoints: Checkpoints<'a>,
    trash: Trash<'a>,
}

/// Something that can be undone.
#[derive(Clone, Copy)]
enum Undoable<'a> {
    Call(&'a Recorded),
    Parcel(&'a Parcel),
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    dry_run(home, |hook, situation| {
        let (root, config) = (&situation.project.root, hook.config());
        let (checkpoints, trash) = (Checkpoints { home, config }, Trash { home, root, config });
        let undo = Undo { args, situation, checkpoints, trash };
        undo.run().map_err(|error| undo.with_a_way_out(error))
    })
}

impl Undo<'_> {
    fn run(&self) -> Result<()> {
        let (home, root) = (self.trash.home, self.trash.root);
        let mut parcels = self.trash.entries();
        for former in self.checkpoints.catch_up(root).iter().filter(|former| !former.exists()) {
            parcels.iter_mut().for_each(|parcel| parcel.follow(former, root));
        }
        if let Some(id) = self.args.id.as_deref().map(str::to_lowercase) {
            if let Some(parcel) = parcels.iter().find(|parcel| parcel.id() == id) {
                let is_whole = self.args.paths.is_empty();
                ensure!(is_whole, "{id} is in the trash, and comes back whole: leave out the paths");
                return self.restore(parcel, &keep::RestorePlan::new(parcel)?);
            }
            let calls = if id.len() >= SHORTEST_ID { record::read(home, Among::Id(&id)) } else { Vec::new() };
            let call =
                calls.first().with_context(|| format!("nothing is kept as `{id}`: {}", self.hint()))?;
            return self.undo_call(call);
        }

        let mut calls = record::read(home, Among::Project(root));
        // An agent takes back its own session's work. Another's takes its id.
        let named = self.args.session.as_ref().map(|start| sessions::find(home, start)).transpose()?;
        let lists = self.args.list || self.args.json;
        if let Some(session) = named.or_else(|| record::undoing_session(home, root)).filter(|_| !lists) {
            calls.retain(|call| call.label.session == session);
        }
        let is_inside = |parcel: &Parcel| {
            self.situation.project.git_dir().is_some()
                && parcel.paths().iter().any(|path| path.starts_with(root))
        };
        parcels.retain(|parcel| record::is_same_project(&parcel.manifest.project, root) || is_inside(parcel));
        let mut all: Vec<_> =
            calls.iter().map(Undoable::Call).chain(parcels.iter().map(Undoable::Parcel)).collect();
        all.sort_by_key(|undoable| std::cmp::Reverse(undoable.at()));
        match self.args.turn {
            Some(turns) => self.undo_turns(&calls, turns.into())?,
            None if lists => list::print(&all, self.args.json, self.situation),
            None => self.step_back(&all)?,
        }
        Ok(())
    }

    /// Each undo goes one step further back, past calls that only made new files and past what is as it was.
    fn step_back(&self, all: &[Undoable]) -> Result<()> {
        for undoable in all {
            match *undoable {
                Undoable::Call(call) if calls::has_something_to_restore(call) => return self.undo_call(call),
                Undoable::Parcel(parcel @ Parcel { manifest, .. })
                    if !manifest.undone && manifest.kind != ParcelKind::Replaced =>
                {
                    let plan = keep::RestorePlan::new(parcel)?;
                    if !plan.is_empty() {
                        return self.restore(parcel, &plan);
                    }
                }
                _ => {}
            }
        }
        bail!("there is nothing to undo in this project: {}", self.hint())
    }

    /// The paths that were given, with the symlinks above them resolved. They need not exist.
    fn only(&self) -> Result<Vec<PathBuf>> {
        let locate = |written: &PathBuf| {
            let path = paths::normalize(&path::absolute(written)?);
            let real = |above| Some(paths::rebase(&path, above, &above.canonicalize().ok()?));
            Ok(path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.clone()))
        };
        self.args.paths.iter().map(locate).collect()
    }

    fn hint(&self) -> String {
        format!("`{} undo --list` shows what is kept", self.situation.harness)
    }

    /// The command that undoes `id` as this one would.
    fn command(&self, id: &str) -> String {
        let paths =
            self.args.paths.iter().map(|path| format!(" {}", base::text::quote(&path.to_string_lossy())));
        format!("{} undo {id}{}", self.situation.harness, paths.collect::<String>())
    }

    fn refuse_conflicts(&self, id: &str, conflicts: &[impl AsRef<path::Path>]) -> Result<()> {
        ensure!(
            self.args.beside || conflicts.is_empty(),
            "nothing was restored, because there is newer work in {}.\n\
             To keep both, with the old version beside the new: {} --beside",
            self.situation.show_some(conflicts),
            self.command(id),
        );
        Ok(())
    }

    fn with_a_way_out(&self, error: anyhow::Error) -> anyhow::Error {
        let kind = error.downcast_ref().map(io::Error::kind);
        if !matches!(kind, Some(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)) {
            return error;
        }
        let which = self.args.turn.map(|turns| format!("--turn {turns}")).or(self.args.id.clone());
        let command = self.command(&which.unwrap_or_default());
        let way_out = "If this is a sandbox, ask the user to run this in a terminal";
        anyhow::anyhow!("{error:#}\n{way_out}: {}", command.trim_end())
    }
}

impl Undoable<'_> {
    fn at(self) -> Time {
        match self {
            Self::Call(call) => call.at(),
            Self::Parcel(parcel) => parcel.manifest.at,
        }
    }
}
