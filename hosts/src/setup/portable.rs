//! Wiring that names the user's home as `$HOME`, for settings that are synced between machines.

use std::path::Path;

use anyhow::{Result, ensure};
use base::text::quote;

use super::Setup;
use crate::settings::handlers::HOME;

impl Setup {
    /// Asks for portable wiring. Once it is there it stays, since changing it would revoke Codex's trust.
    pub fn make_portable(&mut self) -> Result<()> {
        self.go_portable();
        for folder in [&self.programs, self.home.root()] {
            let user = self.home.user();
            let [inner, outer] = [folder, user].map(Path::display);
            ensure!(folder.starts_with(user), "portable wiring needs {inner} to be inside {outer}");
        }
        Ok(())
    }

    /// The programs' folder has its links resolved, and `$HOME` may itself be a link.
    pub(super) fn go_portable(&mut self) {
        let user = self.home.user();
        if let Ok(real) = user.canonicalize()
            && let Ok(inside) = self.programs.strip_prefix(real)
        {
            self.programs = user.join(inside);
        }
        self.portable = true;
    }

    pub(super) fn is_wired_portably(&self) -> bool {
        let mut lines = self.wired().into_iter().map(|handler| handler.definition["command"].clone());
        lines.any(|line| line.as_str().is_some_and(|line| line.contains(HOME)))
    }

    /// `words` as a line for a shell.
    pub(super) fn shell_line<'a>(&self, words: impl IntoIterator<Item = &'a String>) -> String {
        let spell = |word: &String| match Path::new(word).strip_prefix(self.home.user()) {
            Ok(inside) if self.portable => format!("\"{HOME}\"/{}", quote(&inside.to_string_lossy())),
            _ => quote(word),
        };
        words.into_iter().map(spell).collect::<Vec<_>>().join(" ")
    }
}
