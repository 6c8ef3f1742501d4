//! A role says how to do a job, in any project. A project's `CONTEXT.md` has the facts. A binding joins them.

mod binding;
mod check;
mod context;
mod facts;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use base::{Home, text};
use memory::Store;
use memory::frontmatter::{Document, Fault};
use memory::store::StoreFile;
use serde::Serialize;

pub use self::binding::{Binding, Staleness, bind, stale_bindings};
pub use self::check::{Problem, check};
pub use self::context::Context;

/// The person's roles, in the store.
pub const ROLES: &str = "policies/roles";

/// A file of the same name among the person's roles takes the place of one of these.
const SHIPPED: &[(&str, &str)] =
    &[("judge", include_str!("../../roles/judge.md")), ("reviewer", include_str!("../../roles/reviewer.md"))];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Role {
    pub name: String,
    pub description: String,
    /// The headings of `CONTEXT.md` that it cannot work without.
    pub needs: Vec<String>,
    pub method: String,
    /// `None` for one that is shipped.
    pub file: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Roles {
    /// By name.
    pub roles: Vec<Role>,
    /// The files that were skipped, each with its role's name.
    pub faults: Vec<(String, Fault)>,
}

impl Role {
    fn new(name: &str, file: Option<&Path>, document: Document) -> Result<Self, Fault> {
        let Document { fields, body } = document;
        let missing = || fields.fault("description", "a role needs frontmatter with a `description:` line");
        let description = fields.text("description")?.filter(|text| !text.trim().is_empty());
        let description = text::one_line(description.ok_or_else(missing)?, 400);
        if body.is_empty() {
            return Err(fields.fault("description", "the role has no method: write it below the frontmatter"));
        }
        let (name, needs) = (name.to_owned(), fields.list("needs")?);
        Ok(Self { name, description, needs, method: body, file: file.map(Path::to_owned) })
    }
}

impl Roles {
    pub fn read(home: &Home) -> Self {
        let mut all = Self::default();
        for listed in Store::at(home).list(ROLES).into_iter().filter(StoreFile::is_content) {
            let file = home.root().join(&listed.path);
            let name = listed.path[ROLES.len() + 1..listed.path.len() - ".md".len()].to_lowercase();
            match Document::read(&file).and_then(|document| Role::new(&name, Some(&file), document)) {
                Ok(role) => all.roles.push(role),
                Err(fault) => all.faults.push((name, fault.abbreviated(home))),
            }
        }
        // A broken file still takes the shipped role's place, or a review would quietly use another method.
        for (name, text) in SHIPPED {
            if !all.names().any(|taken| taken == *name) {
                let document = Document::parse(Path::new(name), text);
                all.roles.extend(document.and_then(|document| Role::new(name, None, document)));
            }
        }
        all.roles.sort_by(|one, other| one.name.cmp(&other.name));
        all.faults.sort_by(|one, other| one.0.cmp(&other.0));
        all
    }

    pub fn find(&self, name: &str) -> Result<&Role> {
        if let Some((_, fault)) = self.faults.iter().find(|(broken, _)| broken.eq_ignore_ascii_case(name)) {
            bail!("{fault}");
        }
        self.roles.iter().find(|role| role.name.eq_ignore_ascii_case(name)).with_context(|| {
            let known = self.names().collect::<Vec<_>>().join(", ");
            format!("there is no role `{}`; the roles are {known}", text::one_line(name, 60))
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.roles.iter().map(|role| &*role.name).chain(self.faults.iter().map(|(name, _)| &**name))
    }
}
