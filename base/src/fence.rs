//! Having the kernel keep a program, and all that it starts, from writing outside a few folders.
//!
//! It is Landlock on Linux and Seatbelt on macOS. Reading and the network stay open.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::files;

#[derive(Debug, Clone)]
pub struct Fence {
    spared: Vec<PathBuf>,
    open: Vec<PathBuf>,
}

impl Fence {
    /// A fence that opens only the devices, and will never open any of `spared`.
    pub fn sparing(spared: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { spared: real(spared).collect(), open: vec!["/dev".into()] }.without_overlaps()
    }

    /// Lets these be written too, less those that are missing or overlap something spared.
    pub fn opening(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.open.extend(real(paths));
        self.without_overlaps()
    }

    /// Lets all else be written, but for new entries in the folders that lead to something spared.
    pub fn opening_the_rest(self) -> Self {
        let above: BTreeSet<_> = self.spared.iter().flat_map(|spared| spared.ancestors().skip(1)).collect();
        let beside: Vec<_> = above.into_iter().flat_map(files::inside).collect();
        self.opening(beside)
    }

    /// Whether this system can hold a fence inside which files can still be moved between folders.
    pub fn is_supported() -> bool {
        #[cfg(target_os = "linux")]
        {
            use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
            Ruleset::default()
                .set_compatibility(CompatLevel::HardRequirement)
                .handle_access(AccessFs::Refer)
                .is_ok()
        }
        #[cfg(not(target_os = "linux"))]
        true
    }

    fn without_overlaps(mut self) -> Self {
        let overlaps = |path: &PathBuf| {
            self.spared.iter().any(|spared| spared.starts_with(path) || path.starts_with(spared))
        };
        self.open = self.open.iter().filter(|path| !overlaps(path)).cloned().collect();
        self
    }

    /// What may be written, for a program that brings a sandbox of its own.
    pub fn open(&self) -> impl Iterator<Item = &Path> {
        self.open.iter().map(PathBuf::as_path).filter(|path| *path != "/dev")
    }

    /// Has `start` spawn the command inside the fence. It is an error if the system cannot hold one.
    #[cfg(target_os = "linux")]
    pub(crate) fn spawn(
        &self,
        command: Command,
        start: impl FnOnce(Command) -> io::Result<Child> + Send,
    ) -> io::Result<Child> {
        use landlock::{
            ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
        };

        let fenced = || {
            let writes = AccessFs::from_write(ABI::V3);
            let rules = Ruleset::default().handle_access(writes).and_then(Ruleset::create);
            let status = rules
                .and_then(|rules| rules.add_rules(path_beneath_rules(&self.open, writes))?.restrict_self());
            if status.map_err(io::Error::other)?.ruleset == RulesetStatus::NotEnforced {
                return Err(io::Error::other(
                    "this kernel has no Landlock, so nothing could keep it from your files",
                ));
            }
            start(command)
        };
        // Landlock binds the calling thread for good, so that is a thread with nothing else to do.
        std::thread::scope(|scope| scope.spawn(fenced).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn spawn(
        &self,
        command: Command,
        start: impl FnOnce(Command) -> io::Result<Child> + Send,
    ) -> io::Result<Child> {
        let mut fenced = Command::new("/usr/bin/sandbox-exec");
        let user = real(std::env::home_dir()).next();
        fenced.args(self.seatbelt(user.as_deref())).arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => fenced.env(name, value),
                None => fenced.env_remove(name),
            };
        }
        fenced.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        start(fenced)
    }

    /// The options with which `sandbox-exec` holds this fence. Paths go in as parameters, so none needs quoting.
    #[cfg(any(test, not(target_os = "linux")))]
    fn seatbelt(&self, user: Option<&Path>) -> Vec<String> {
        /// Whatever `TMPDIR` says, `xcrun` (which starts `git` and `cc`) and the keychain's library write here.
        const CACHES: &str = "^/private/var/folders/[^/]+/[^/]+/(T/xcrun_db|C/mds)";
        // A program that renews a token and cannot store the new one has logged the user out.
        let keychains = user.map(|user| user.join("Library/Keychains"));

        let mut profile =
            format!(r#"(version 1)(allow default)(deny file-write*)(allow file-write* (regex #"{CACHES}"))"#);
        let mut options = Vec::new();
        for (index, path) in self.open.iter().chain(&keychains).enumerate() {
            options.extend(["-D".to_owned(), format!("OPEN{index}={}", path.display())]);
            profile += &format!(r#"(allow file-write* (subpath (param "OPEN{index}")))"#);
        }
        options.extend(["-p".to_owned(), profile]);
        options
    }
}

fn real(paths: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().filter_map(|path| path.canonicalize().ok())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn seatbelt_opens_what_is_open_and_what_a_login_and_git_need() {
        let fence = Fence { spared: vec!["/Users/ann/app".into()], open: vec![r#"/tmp/a "b")"#.into()] };
        expect![[r#"
            -D
            OPEN0=/tmp/a "b")
            -D
            OPEN1=/Users/ann/Library/Keychains
            -p
            (version 1)
            (allow default)
            (deny file-write*)
            (allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/(T/xcrun_db|C/mds)"))
            (allow file-write* (subpath (param "OPEN0")))
            (allow file-write* (subpath (param "OPEN1")))"#]]
        .assert_eq(&fence.seatbelt(Some(Path::new("/Users/ann"))).join("\n").replace(")(", ")\n("));
    }
}
