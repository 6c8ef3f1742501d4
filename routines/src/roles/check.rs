//! What keeps roles and a project's context from fitting together.

use std::path::Path;

use base::{Home, Project, files, paths};
use memory::frontmatter::plain;
use serde::Serialize;

use super::context::NAME;
use super::facts::Facts;
use super::{Binding, Context, Role};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// `project_fact`, `missing_context`, `outdated_binding` or `unreadable`.
    pub kind: &'static str,
    pub role: Option<String>,
    pub text: String,
}

/// Checks `roles` against the current project, and against the names of `others`.
pub fn check(home: &Home, roles: &[Role], project: &Project, others: &[Project]) -> Vec<Problem> {
    let context = Context::read(&project.root);
    let place = paths::abbreviate(&project.root, home.user());
    let missing = format!(
        "{place} has no {NAME}. Write down there what the project is, and how it is built and tested."
    );
    let mut problems = match &context {
        Ok(Some(_)) => Vec::new(),
        Ok(None) => vec![Problem { kind: "missing_context", role: None, text: missing }],
        Err(error) => vec![Problem { kind: "unreadable", role: None, text: format!("{error:#}") }],
    };
    let context = context.ok().flatten();
    let facts = Facts::new(project, others, context.as_ref());
    for role in roles {
        let own = |kind, text| Problem { kind, role: Some(role.name.clone()), text };
        let stated = role.file.iter().flat_map(|file| facts_in(home, file, &facts));
        problems.extend(stated.map(|text| own("project_fact", text)));
        match Binding::new(role, context.as_ref(), &project.root) {
            Ok(binding) => problems.extend(binding.outdated().map(|file| {
                let file = paths::abbreviate(&file, home.user());
                let text = format!("{file} is out of date. Run `harness role bind {}`.", role.name);
                own("outdated_binding", text)
            })),
            Err(error) => problems.push(own("missing_context", format!("{error:#}."))),
        }
    }
    problems
}

fn facts_in(home: &Home, file: &Path, facts: &Facts) -> Vec<String> {
    let text = plain(&files::read_text(file).ok().flatten().unwrap_or_default());
    let shown = paths::abbreviate(file, home.user());
    let on_line = |(line, number)| {
        let found = facts.on(line);
        (!found.is_empty())
            .then(|| format!("{shown}, line {number}: {}. Project facts belong in {NAME}.", found.join(", ")))
    };
    text.lines().zip(1..).filter_map(on_line).collect()
}
