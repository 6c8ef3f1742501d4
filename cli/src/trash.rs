//! `harness trash`: deleting reversibly.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use base::{Config, Home, OrLog, Project, reserve, text};
use checkpoints::Checkpoints;
use disk::keep::{self, Trash};
use guard::Situation;
use hooks::consent::Exemptions;

use crate::dry_run::dry_run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files, folders or symlinks. A symlink is moved, not what it points to
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    dry_run(home, |hook, situation| {
        let exemptions = &Exemptions::of(hook);
        let paths = args.paths.iter().map(|path| admit(path, situation, exemptions));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        let (root, config) = (&situation.project.root, hook.config());
        let entry = reserve::spend_on(home, || Trash { home, root, config }.trash(&paths))?;
        Checkpoints { home, config }.remember(root).or_log();
        let days = config.trash.days as usize;
        say!(
            "Moved {} ({}) to the trash for {}.\nTo bring it back: {} undo {}",
            situation.show_some(&entry.paths()),
            keep::size(entry.bytes()),
            if days == 0 { "as long as you like".to_owned() } else { text::count(days, "day") },
            situation.harness,
            entry.id(),
        );
        Ok(())
    })
}

/// Trashes what the person has agreed to in the inbox, as far as it is still there, and says so.
pub(crate) fn approved(home: &Home, paths: &[PathBuf]) -> Result<String> {
    let paths: Vec<_> = paths.iter().filter_map(|path| locate(path).ok()).collect();
    let Some(folder) = paths.first().and_then(|path| path.parent()) else {
        return Ok("It is gone already.".into());
    };
    let entry = Trash { home, root: &Project::containing(folder).root, config: &Config::follow(home, None) }
        .trash(&paths)?;
    Ok(format!("Moved it to the trash. To bring it back: harness undo {}", entry.id()))
}

/// The place that `written` names, if it may be trashed.
fn admit(written: &Path, situation: &Situation, exemptions: &Exemptions) -> Result<PathBuf> {
    let path = locate(written).with_context(|| format!("nothing was moved: {}", written.display()))?;
    match exemptions.refuses_to_trash(&path, situation) {
        Some(why) => bail!("nothing was moved. {why} Leave it, or ask the user to remove it."),
        None => Ok(path),
    }
}

/// Resolves every symlink but the last, which is the thing to move.
fn locate(written: &Path) -> Result<PathBuf> {
    let written = path::absolute(written)?;
    let path = match (written.parent(), written.file_name()) {
        (Some(parent), Some(name)) => base::spelling::real(parent)?.join(name),
        _ => base::spelling::real(&written)?,
    };
    path.symlink_metadata()?;
    Ok(path)
}
