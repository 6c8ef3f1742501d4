//! Newer feedback wins: what adopting a rule does to those that it contradicts.

use anyhow::{Context, Result};
use base::{Home, Project, text};
use memory::store::Locked;
use memory::{frontmatter, note};
use serde_json::json;
use user_rules::Origin;

use crate::contradiction::{Contradiction, contradiction};
use crate::{Book, Index, RULES, RuleFile};

/// A new rule, and the fate of each that it contradicts in one project.
#[derive(Debug)]
pub struct Succession<'a> {
    new: &'a RuleFile,
    old: Vec<(&'a RuleFile, Fate<'a>)>,
}

#[derive(Debug, Clone, Copy)]
enum Fate<'a> {
    Retired,
    /// The new rule is for this project alone, so the old one goes on in the others.
    RetiredIn(&'a str),
    /// It says more than the new one takes back.
    Wider,
    /// It was said after the new one was.
    Later,
    /// It is the repository's, and blocks. Rank lifts no block.
    NotOurs,
}

impl<'a> Succession<'a> {
    pub fn of(home: &Home, project: &Project, book: &'a Book, new: &'a RuleFile) -> Self {
        let fate = |old: &RuleFile, extent| match (old.rule.origin, &new.project, &old.project) {
            (Origin::Person, ..) if extent == Contradiction::Part => Some(Fate::Wider),
            (Origin::Person, ..) if old.quote.is_some() && old.rule.added > new.rule.added => {
                Some(Fate::Later)
            }
            (Origin::Person, Some(only), None) => Some(Fate::RetiredIn(only)),
            (Origin::Person, ..) => Some(Fate::Retired),
            // Advice that is not the person's is outranked already.
            _ => old.rule.blocks().then_some(Fate::NotOurs),
        };
        let names = note::project_names(home, project);
        let in_force =
            book.files.iter().filter(|old| old.applies_in(&names) && old.rule.name != new.rule.name);
        let judge = |old: &'a RuleFile| Some((old, fate(old, contradiction(&new.rule, &old.rule)?)?));
        Self { new, old: in_force.filter_map(judge).collect() }
    }

    /// What approving would do, a line for each old rule.
    pub fn foretold(&self) -> Vec<String> {
        self.lines("Approving retires")
    }

    /// Saves the new rule's `text`, in place of the file `from`, and retires the old ones in the same change.
    pub(crate) fn adopt(
        &self,
        store: &Locked,
        text: &str,
        from: Option<&str>,
        cause: &str,
    ) -> Result<Vec<String>> {
        let to = format!("{RULES}/{}.md", self.new.rule.name);
        let mut edits = vec![(to.clone(), Some(text.to_owned()))];
        for (old, fate) in &self.old {
            let (key, value) = match fate {
                Fate::Retired => ("retired", json!(true)),
                Fate::RetiredIn(project) => {
                    ("except", json!([&old.except[..], &[(*project).to_owned()]].concat()))
                }
                Fate::Wider | Fate::Later | Fate::NotOurs => continue,
            };
            let file = old.file.as_deref().context("a shipped rule has no file")?;
            let path = file.strip_prefix(store.home().root())?.to_string_lossy().into_owned();
            let before = store.read(&path)?.with_context(|| format!("{path} is gone"))?;
            edits.push((path, Some(frontmatter::with_field(file, &before, key, &value)?)));
        }
        // Last, so that an approval which is cut short can be repeated.
        edits.extend(from.map(|from| (from.to_owned(), None)));
        let edits: Vec<_> = edits.iter().map(|(path, text)| (path.as_str(), text.as_deref())).collect();
        store.change(&edits, cause)?;
        Index::discard_all(store.home());
        Ok([vec![format!("Wrote {to}.")], self.lines("Retired")].concat())
    }

    fn lines(&self, retires: &str) -> Vec<String> {
        let line = |(old, fate): &(&RuleFile, Fate)| {
            let rule = format!("`{}` (\"{}\")", old.rule.name, text::one_line(&old.rule.description, 120));
            match fate {
                Fate::Retired => format!("{retires} the rule {rule}, which this contradicts."),
                Fate::RetiredIn(project) => {
                    format!("{retires} the rule {rule} in {project}. It still holds elsewhere.")
                }
                Fate::Wider => format!(
                    "The rule {rule} stays, since this takes back only a part of it. To narrow it: harness memory edit {}",
                    text::quote(&old.rule.name)
                ),
                Fate::Later => format!("You said otherwise later, so the rule {rule} stays, and wins."),
                Fate::NotOurs => {
                    format!("The repository's rule {rule} still blocks: change it in .harness/rules/.")
                }
            }
        };
        self.old.iter().map(line).collect()
    }
}
