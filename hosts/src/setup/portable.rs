//! Wiring that names the user's home as `$HOME`, for settings that are synced between machines.

use std::path::Path;

use anyhow::{Result, ensure};
use base::text::quote;

use super::Setup;
use crate::settings::handlers::HOME;

impl Setup {
    /// Asks for portable wiring. Once it is there it stays, since changing it would revoke Codex's trust.
    pub fn make_portable(&mut self) -> Result<()> {
        for folder in [&self.programs, self.home.root()] {
            let user = self.home.user();
            ensure!(
                folder.starts_with(user),
                "portable wiring needs {} to be inside {}",
                folder.display(),
                user.display()
            );
        }
        self.portable = true;
        Ok(())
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
