//! Where our own programs are installed. They all stand in one folder.

use std::path::{Path, PathBuf};
use std::{env, io};

/// The folder that really holds them, whichever link this one was started through.
pub fn real_folder() -> io::Result<PathBuf> {
    let started = env::current_exe()?;
    // Linux has resolved the links already.
    let mut own = if cfg!(target_os = "linux") { started } else { started.canonicalize()? };
    own.pop();
    Ok(own)
}

/// The folder by a name that outlasts an upgrade, to start them by and to write into settings.
pub fn folder() -> io::Result<PathBuf> {
    let real = real_folder()?;
    Ok(unversioned(&real).filter(|linked| linked.is_dir()).unwrap_or(real))
}

/// The `harness` command, in [`folder`].
pub fn harness() -> io::Result<PathBuf> {
    Ok(folder()?.join("harness"))
}

/// The `harness` command of the programs in `bin`, by its shortest name. A global npm install keeps them two packages
/// deep, and links the command into its prefix.
pub fn command_in(bin: &Path) -> PathBuf {
    let prefix = bin.ancestors().nth(8).filter(|prefix| bin.starts_with(prefix.join("lib/node_modules")));
    prefix.map_or_else(|| bin.join("harness"), |prefix| prefix.join("bin/harness"))
}

/// Homebrew deletes `Cellar/NAME/VERSION` at an upgrade, and keeps `opt/NAME` linked to the current one.
fn unversioned(bin: &Path) -> Option<PathBuf> {
    let formula = bin.parent()?.parent()?;
    let cellar = formula.parent().filter(|cellar| cellar.ends_with("Cellar"))?;
    Some(cellar.with_file_name("opt").join(formula.file_name()?).join(bin.file_name()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_global_npm_install_has_a_shorter_command() {
        let global = "/opt/node/lib/node_modules/@a/harness/node_modules/@a/harness-linux-x64/bin";
        assert_eq!(command_in(global.as_ref()), Path::new("/opt/node/bin/harness"));
        for bin in ["/home/a/.local/bin", "/home/a/work/b/app/node_modules/@a/harness-linux-x64/bin"] {
            assert_eq!(command_in(bin.as_ref()), Path::new(bin).join("harness"));
        }
    }
}
