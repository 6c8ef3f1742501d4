//! Newer feedback wins: what adopting a rule does to those that it contradicts.

use std::path::Path;

use anyhow::{Context, Result};
use base::{Home, Project, files, paths, text};
use memory::store::Locked;
use memory::{frontmatter, note};
use serde_json::json;
use user_rules::{Origin, Rule};

use crate::contradiction::{Contradiction, contradiction, overrules};
use crate::{Book, Index, RULES, RuleFile};

/// A new rule, and the fate of each that it contradicts in one project.
#[derive(Debug)]
pub struct Succession<'a> {
    new: &'a RuleFile,
    old: Vec<(&'a RuleFile, Fate<'a>)>,
    /// A line for each file that a retired rule was imported from, and that still says it.
    leftovers: Vec<String>,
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
    /// It was said later, and takes back the new one's block, which rank alone would not lift.
    Overrules,
    /// It is the repository's, and blocks. Rank lifts no block.
    NotOurs,
}

impl<'a> Succession<'a> {
    pub fn of(home: &Home, project: &Project, book: &'a Book, new: &'a RuleFile) -> Self {
        let is_later = |old: &RuleFile| old.rule.added > new.rule.added;
        let fate = |old: &RuleFile, extent| match (old.rule.origin, &new.project, &old.project) {
            (Origin::Person, ..) if is_later(old) && new.rule.blocks() && overrules(&old.rule, &new.rule) => {
                Some(Fate::Overrules)
            }
            (Origin::Person, ..) if extent == Contradiction::Part => Some(Fate::Wider),
            (Origin::Person, ..) if is_later(old) => Some(Fate::Later),
            (Origin::Person, Some(only), None) => Some(Fate::RetiredIn(only)),
            (Origin::Person, ..) => Some(Fate::Retired),
            // Advice that is not the person's is outranked already.
            _ => old.rule.blocks().then_some(Fate::NotOurs),
        };
        let names = note::project_names(home, project);
        let in_force =
            book.files.iter().filter(|old| old.applies_in(&names) && old.rule.name != new.rule.name);
        let judge = |old: &'a RuleFile| Some((old, fate(old, contradiction(&new.rule, &old.rule)?)?));
        let old: Vec<_> = in_force.filter_map(judge).collect();
        let retired = old.iter().filter(|(_, fate)| matches!(fate, Fate::Retired | Fate::RetiredIn(_)));
        let leftovers = retired.filter_map(|(old, _)| leftover(home, project, &old.rule)).collect();
        Self { new, old, leftovers }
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
        let mut edits = vec![(to.clone(), Some(self.overruled(to.as_ref(), text)?))];
        for (old, fate) in &self.old {
            let (key, value) = match fate {
                Fate::Retired => ("retired", json!(true)),
                Fate::RetiredIn(project) => {
                    ("except", json!([&old.except[..], &[(*project).to_owned()]].concat()))
                }
                Fate::Wider | Fate::Later | Fate::Overrules | Fate::NotOurs => continue,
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

    /// The new rule's `text`, switched off wherever a later rule takes its block back.
    fn overruled(&self, file: &Path, text: &str) -> Result<String> {
        let later = self.old.iter().find(|(_, fate)| matches!(fate, Fate::Overrules));
        let (key, value) = match (later.map(|(later, _)| &later.project), &self.new.project) {
            (None, _) => return Ok(text.to_owned()),
            (Some(Some(only)), None) => {
                ("except", json!([&self.new.except[..], std::slice::from_ref(only)].concat()))
            }
            _ => ("retired", json!(true)),
        };
        Ok(frontmatter::with_field(file, text, key, &value)?)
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
                Fate::Overrules => format!(
                    "You said otherwise later, so the rule {rule} stays, and this blocks nothing where that holds."
                ),
                Fate::NotOurs => {
                    format!("The repository's rule {rule} still blocks: change it in .harness/rules/.")
                }
            }
        };
        self.old.iter().map(line).chain(self.leftovers.iter().cloned()).collect()
    }
}

/// Where the file that `rule` was imported from still says it, since the hosts go on reading that.
fn leftover(home: &Home, project: &Project, rule: &Rule) -> Option<String> {
    let source = rule.source.as_ref()?;
    let text = files::read_text(&project.root.join(paths::expand_home(source, home.user()))).ok()??;
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let (own, lines) = (letters(&rule.description), Vec::from_iter(text.lines().map(letters)));
    let says_it = |at: &usize| {
        // A statement may be wrapped, or be an item under "Never".
        let wrapped = lines[*at..].iter().flat_map(|line| line.chars()).take(own.chars().count());
        let is_item = |lead| own.strip_prefix(lead) == Some(lines[*at].as_str());
        !lines[*at].is_empty() && (wrapped.eq(own.chars()) || is_item("never") || is_item("neveruse"))
    };
    let number = (0..lines.len()).find(says_it)? + 1;
    Some(format!(
        "Line {number} of {} still says it, and agents read that: change it there.",
        source.display()
    ))
}
