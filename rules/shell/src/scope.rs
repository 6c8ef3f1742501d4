//! The state of one shell: where it is, its variables and its options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base::effect::UNKNOWN;

use super::syntax::Node;

#[derive(Debug, Clone, Default)]
pub(super) struct Scope {
    pub site: Machine,
    /// `None` when it is unknown.
    pub cwd: Option<PathBuf>,
    /// Where `cd -` and `popd` lead.
    pub previous: Option<PathBuf>,
    pub stack: Vec<Option<PathBuf>>,
    /// Where the shell still is if the last `cd`, to a folder that is not there, fails.
    pub stranded: Option<PathBuf>,
    pub variables: BTreeMap<String, Variable>,
    /// What the current function's `local` variables hide.
    pub shadowed: Saved,
    /// Variables may have been set by something that was not followed, so none is known to be unset.
    pub murky: bool,
    /// `$0`.
    pub script: Option<String>,
    pub positional: Vec<String>,
    pub functions: BTreeMap<String, Rc<Node>>,
    pub traps: Vec<String>,
    pub options: Options,
    /// Set from an `exit`, `return`, `break` or `continue` until it has taken effect.
    pub leaving: Option<Leave>,
}

/// Variables as they were, by name.
pub(super) type Saved = Vec<(String, Option<Variable>)>;

/// Whose files a shell's paths name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) enum Machine {
    #[default]
    Here,
    /// Another machine or a running container.
    Remote,
    /// A new container, which has nothing to lose but its mounts: each is its path there, and here.
    Container(Vec<(PathBuf, PathBuf)>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Variable {
    /// One value for a plain variable, any number for an array, and `None` after `unset`.
    pub values: Option<Rc<[String]>>,
    pub exported: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Options {
    pub errexit: bool,
    pub nounset: bool,
    pub pipefail: bool,
    pub dotglob: bool,
    pub nullglob: bool,
    /// Arrays count from 1, and a variable is not split into words.
    pub zsh: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Leave {
    Iteration,
    Loop,
    Function,
    Shell,
}

impl Scope {
    pub(super) fn new(cwd: &Path, murky: bool) -> Self {
        Self { cwd: Some(cwd.to_owned()), murky, ..Self::default() }
    }

    /// The scope of a new shell process, which inherits what was exported. Any function may have been.
    pub(super) fn child(&self) -> Self {
        let mut variables = self.variables.clone();
        variables.retain(|_, variable| variable.exported);
        Self {
            site: self.site.clone(),
            cwd: self.cwd.clone(),
            variables,
            murky: self.murky,
            functions: self.functions.clone(),
            ..Self::default()
        }
    }

    pub(super) fn set(&mut self, name: &str, values: Vec<String>) {
        self.variables.entry(name.to_owned()).or_default().values = Some(values.into());
    }

    pub(super) fn export(&mut self, name: &str, value: String) {
        self.variables.insert(name.to_owned(), Variable { values: Some([value].into()), exported: true });
    }

    pub(super) fn save<'n>(&self, names: impl Iterator<Item = &'n String>) -> Saved {
        names.map(|name| (name.clone(), self.variables.get(name).cloned())).collect()
    }

    pub(super) fn restore(&mut self, saved: Saved) {
        for (name, variable) in saved.into_iter().rev() {
            match variable {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(&name),
            };
        }
    }

    pub(super) fn exported(&self) -> Vec<(String, String)> {
        let exported = self.variables.iter().filter(|(_, variable)| variable.exported);
        exported.filter_map(|(name, it)| Some((name.clone(), it.values.as_ref()?.join(" ")))).collect()
    }

    /// The state after one of two branches ran. What they disagree on is unknown.
    pub(super) fn merge(mut self, other: Self) -> Self {
        match (self.leaving, other.leaving) {
            (Some(_), None) => return other,
            (None, Some(_)) => return self,
            _ => {}
        }
        if self.cwd != other.cwd {
            self.cwd = None;
        }
        if self.positional != other.positional {
            self.positional = vec![UNKNOWN.into()];
        }
        let names = self.variables.keys().chain(other.variables.keys());
        let disputed = names.filter(|name| self.variables.get(*name) != other.variables.get(*name));
        for name in disputed.cloned().collect::<Vec<_>>() {
            self.set(&name, vec![UNKNOWN.into()]);
        }
        self.murky |= other.murky;
        self.functions.extend(other.functions);
        self
    }
}
