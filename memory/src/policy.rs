//! What a file's frontmatter lets the agent do to it: `write`, `scope` and `sections`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use base::text::among;
use serde_json::Value;

use crate::frontmatter::{self, Document, Fault, Fields};
use crate::sections::sections;
use crate::store::Class;
use crate::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum WriteMode {
    Deny,
    Replace,
    Append,
}

const MODES: [(&str, WriteMode); 3] =
    [("deny", WriteMode::Deny), ("replace", WriteMode::Replace), ("append", WriteMode::Append)];

#[derive(Debug, Clone, PartialEq)]
struct Limit {
    mode: WriteMode,
    /// If there are any, only these routines may write.
    scope: Vec<String>,
}

const FREE: Limit = Limit { mode: WriteMode::Replace, scope: Vec::new() };

#[derive(Debug, PartialEq)]
pub struct Policy {
    whole: Limit,
    sections: Vec<(String, Limit)>,
}

impl Limit {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        if let Some(key) = fields.slip_for("write").filter(|key| is_mode(fields, key)) {
            return Err(misspelt(fields, key, "write"));
        } else if fields.has("scopes") && fields.has("write") {
            return Err(misspelt(fields, "scopes", "scope"));
        }
        let mode = fields.choice("write", &MODES)?.unwrap_or(WriteMode::Replace);
        Ok(Self { mode, scope: fields.list("scope")? })
    }

    fn mode_for(&self, routine: Option<&str>) -> WriteMode {
        let named =
            routine.is_some_and(|routine| self.scope.iter().any(|name| name.eq_ignore_ascii_case(routine)));
        match (named, self.mode) {
            (true, WriteMode::Deny) => WriteMode::Replace,
            (false, _) if !self.scope.is_empty() => WriteMode::Deny,
            (_, mode) => mode,
        }
    }

    /// `part` starts the sentence that says why `old` may not become `new`.
    fn check(&self, part: &str, old: &[&str], new: &[&str], routine: Option<&str>) -> Result<()> {
        match self.mode_for(routine) {
            WriteMode::Append if !new.starts_with(old) => {
                bail!("{part} is append-only. Send only the new lines, with `append: true`.")
            }
            WriteMode::Deny if old != new && self.scope.is_empty() => {
                bail!("{part} is the person's (`write: deny`). Ask for the change with `propose`.")
            }
            WriteMode::Deny if old != new => bail!(
                "{part} is written only by the routine {} (`scope`). Ask for the change with `propose`.",
                self.scope.join(" or ")
            ),
            _ => Ok(()),
        }
    }
}

fn misspelt(fields: &Fields, key: &str, meant: &str) -> Fault {
    fields.fault(key, format!("`{key}` limits nothing: write `{meant}`"))
}

/// Whether `write`, `scope` or a mode is named in these fields, or in those below them.
fn reads_as_policy(fields: &Fields) -> bool {
    let nests_one = |key| fields.map(key).is_ok_and(|inner| reads_as_policy(&inner));
    fields.keys().any(|key| among(key, "write scope") || is_mode(fields, key) || nests_one(key))
}

fn is_mode(fields: &Fields, key: &str) -> bool {
    fields.choice(key, &MODES).is_ok_and(|mode| mode.is_some())
}

impl Policy {
    /// The policy of the file at `path`, which has these fields.
    pub fn read(path: &str, fields: &Fields) -> Result<Self, Fault> {
        if Class::of(path) == Some(Class::Journal) {
            return Ok(Self { whole: Limit { mode: WriteMode::Append, ..FREE }, sections: Vec::new() });
        }
        let (fields, mut sections) = (&fields.clone().flatten("metadata"), Vec::new());
        let is_policy =
            |key: &&str| fields.maps(key).is_ok_and(|entries| entries.iter().any(reads_as_policy));
        if let Some(key) = fields.slip_for("sections").filter(is_policy) {
            return Err(misspelt(fields, key, "sections"));
        }
        for entry in fields.maps("sections")? {
            // A list names each section in a field, and a map by its key.
            if let Some(title) = ["name", "heading"].iter().find_map(|key| entry.text(key).ok().flatten()) {
                sections.push((title.to_owned(), Limit::read(&entry)?));
                continue;
            }
            for title in entry.keys() {
                let limit = match entry.map(title) {
                    Ok(fields) => Limit::read(&fields)?,
                    Err(_) => {
                        Limit { mode: entry.choice(title, &MODES)?.unwrap_or(WriteMode::Replace), ..FREE }
                    }
                };
                sections.push((title.to_owned(), limit));
            }
        }
        Ok(Self { whole: Limit::read(fields)?, sections })
    }

    pub fn is_free(&self) -> bool {
        self.whole == FREE && self.sections.iter().all(|(_, limit)| *limit == FREE)
    }

    /// The limited sections that `body` has no heading for, each with whether that must be a mistake. One that the
    /// agent or a routine may write could be yet to come, unless a heading is nearly its own.
    pub(crate) fn unbound(&self, body: &str) -> Vec<(&str, bool)> {
        let headings = sections(body);
        let is_near = |title: &str| {
            let holds = |heading: &str| heading.to_lowercase().contains(&title.to_lowercase());
            headings.iter().any(|heading| holds(heading.title) || words::is_slip(heading.title, title))
        };
        let limited = self.sections.iter().filter(|(_, limit)| *limit != FREE);
        let unbound = limited.filter(|(title, _)| !headings.iter().any(|heading| heading.is_called(title)));
        let denied = Limit { mode: WriteMode::Deny, ..FREE };
        unbound.map(|(title, limit)| (title.as_str(), *limit == denied || is_near(title))).collect()
    }

    /// The lines of `body` that fall under each of `sections`, and under none. The innermost section counts.
    fn divide<'a>(&self, body: &'a str) -> BTreeMap<Option<usize>, Vec<&'a str>> {
        let limited = sections(body).into_iter().filter_map(|section| {
            let index = self.sections.iter().position(|(title, _)| section.is_called(title))?;
            Some((section.start..section.content.end, index))
        });
        let limited: Vec<_> = limited.collect();
        let (mut parts, mut end) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for line in body.split_inclusive('\n') {
            end += line.len();
            let owner =
                limited.iter().rfind(|(range, _)| range.contains(&(end - 1))).map(|(_, index)| *index);
            parts.entry(owner).or_default().extend(Some(line.trim_end()).filter(|line| !line.is_empty()));
        }
        parts
    }
}

/// Whether the agent, or `routine`, may turn `old` into `new` or remove it. The policy is that of `old`.
pub fn check(path: &str, old: &str, new: Option<&str>, routine: Option<&str>) -> Result<()> {
    let file = Path::new(path);
    let before = Document::parse(file, old)?;
    let policy = Policy::read(path, &before.fields)?;
    if policy.is_free() {
        return Ok(());
    }
    let Some(new) = new else {
        bail!(
            "{path} limits what may be written to it, so only the person can delete it. Ask with `propose`."
        )
    };
    let after = Document::parse(file, new)?;
    // Less the fields that every write to a note sets or clears.
    let head = |text| {
        let without = |head: String, key| frontmatter::with_field(file, &head, key, &Value::Null);
        ["updated", "origin"]
            .into_iter()
            .try_fold(frontmatter::with_body(file, &frontmatter::plain(text), "")?, without)
    };
    ensure!(
        policy == Policy::read(path, &after.fields)? && (policy.whole == FREE || head(old)? == head(new)?),
        "the frontmatter of {path} is the person's. Ask for the change with `propose`."
    );
    let (old, new) = (policy.divide(&before.body), policy.divide(&after.body));
    let parts = policy.sections.iter().enumerate();
    let parts = parts.map(|(index, (title, limit))| (Some(index), format!("`{title}` in {path}"), limit));
    for (key, part, limit) in parts.chain([(None, path.to_owned(), &policy.whole)]) {
        let [old, new] = [&old, &new].map(|lines| lines.get(&key).map(Vec::as_slice).unwrap_or_default());
        limit.check(&part, old, new, routine)?;
    }
    Ok(())
}
