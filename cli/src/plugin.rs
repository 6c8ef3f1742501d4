//! `harness plugin`: writes these programs out as a Claude Code plugin.

use std::fs::{self, File};
use std::io;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use base::files;
use base::text::{printable, quote};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A new or empty folder, or one that this command wrote before
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = path::absolute(&args.folder)?;
    let bin = folder.join("bin");
    let is_free = fs::read_dir(&folder).map_or(true, |mut entries| entries.next().is_none());
    // The programs alone could be an ordinary prefix, such as the home folder, with a README of its own.
    let is_ours = bin.join("harness-guard").is_file() && folder.join(hosts::PLUGIN_MANIFEST).is_file();
    ensure!(is_free || is_ours, "{} holds other things: name a new folder", folder.display());
    fs::create_dir_all(&bin).with_context(|| format!("cannot create {}", bin.display()))?;
    let programs = base::programs::folder()?;
    for name in base::PROGRAMS.split(' ') {
        // By a rename, since a session may be running the old one.
        let copy = |draft: &mut File| {
            let mut program = File::open(programs.join(name))?;
            io::copy(&mut program, draft)?;
            draft.set_permissions(program.metadata()?.permissions())
        };
        files::replace(&bin.join(name), copy).with_context(|| format!("cannot copy {name}"))?;
    }
    for (file, text) in hosts::plugin_files() {
        files::write_atomic(&folder.join(file), text)?;
    }
    let folder = printable(&quote(&folder.to_string_lossy()));
    say!("To use it: {}", hosts::plugin_installation(&folder));
    Ok(())
}
