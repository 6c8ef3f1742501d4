//! What an agent asks to capture, and the rule file that it would make.

use anyhow::{Result, anyhow, bail, ensure};
use base::{Project, secrets, text};
use chrono::{SecondsFormat, Utc};
use ledger::PromptRecord;
use memory::frontmatter;
use memory::note::NoteType;
use serde::Deserialize;
use serde_json::json;
use user_rules::{Enforce, Origin, When};

use crate::RuleFile;

const LENGTH_LIMIT: usize = 2_000;
/// A shorter quote would occur in some prompt by chance.
const SHORTEST_QUOTE: usize = 7;

/// The arguments of `rule_capture`.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Request {
    /// The rule in one line, and any detail on the lines after it.
    pub rule: String,
    /// The user's own words.
    pub quote: String,
    pub name: Option<String>,
    /// Absent for a rule that is always on.
    pub when: Option<When>,
    pub enforce: Option<Enforce>,
    pub instead: Option<String>,
    /// It holds in this project alone.
    pub this_project: Option<bool>,
    /// It is praise, which becomes a note of what worked and no rule.
    #[serde(skip)]
    pub win: bool,
}

/// Where a rule's words were found.
#[derive(Debug, Clone, Copy)]
pub enum Found<'a> {
    /// In a prompt, by an agent.
    Told(&'a PromptRecord),
    /// In a prompt, by harvest, which saw it said so many times.
    Harvested(&'a PromptRecord, usize),
    /// Under the day's plan, which is taken for a prompt.
    Remarked(&'a PromptRecord),
    /// On a line of an instruction file, which is named from the project's root or else from `~`. `backtest` is what
    /// the rule would have stopped so far.
    Written { file: &'a str, line: usize, backtest: &'a str },
    /// On the person's command line.
    Typed,
}

impl<'a> Found<'a> {
    pub(super) fn prompt(self) -> Option<&'a PromptRecord> {
        match self {
            Self::Told(prompt) | Self::Harvested(prompt, _) | Self::Remarked(prompt) => Some(prompt),
            Self::Written { .. } | Self::Typed => None,
        }
    }

    /// A line for the person, if they would not know where it came from.
    pub(super) fn provenance(self) -> Option<String> {
        Some(match self {
            Self::Harvested(_, times) => {
                format!("Harvest found this in your prompts, {}.", text::count(times, "time"))
            }
            Self::Written { file, line, backtest } => {
                format!("It enforces line {line} of {file}. {backtest}")
            }
            Self::Remarked(_) => {
                "That was under the plan's Feedback, and the plan's model worded the rule.".into()
            }
            Self::Told(_) | Self::Typed => return None,
        })
    }
}

impl Request {
    /// The quote, less any marks that the agent put around it.
    pub(super) fn quote(&self) -> &str {
        self.quote.trim().trim_matches(['"', '“', '”', '…']).trim_end_matches(['.', '!', ',']).trim()
    }

    /// Fails if this could not be filed, whoever said it.
    pub fn check(&self) -> Result<()> {
        self.check_texts()?;
        let words = self.quote().replace(['`', '*'], "");
        let one_word = words.trim().chars().all(|c| c.is_ascii_alphanumeric());
        ensure!(
            words.trim().len() >= SHORTEST_QUOTE && !one_word,
            "the quote is too short to show what the user meant: give their whole sentence"
        );
        Ok(())
    }

    fn check_texts(&self) -> Result<()> {
        ensure!(!self.rule.trim().is_empty(), "`rule` is empty: state the rule in one sentence");
        let when = self.when.as_ref().map(When::to_string).unwrap_or_default();
        for text in [&self.rule, &self.quote, &when].into_iter().chain(&self.instead).chain(&self.name) {
            ensure!(
                text.len() <= LENGTH_LIMIT,
                "each argument may be at most {LENGTH_LIMIT} bytes: shorten it"
            );
            if let Some(secret) = secrets::find(text).first() {
                bail!("that holds a secret ({}): leave it out of the rule and the quote", secret.kind);
            }
        }
        Ok(())
    }

    /// A file name of a few words that is not `taken`.
    pub(super) fn free_name(&self, taken: impl Fn(&str) -> bool) -> String {
        let first_line = self.rule.trim().lines().next().unwrap_or_default();
        let stem = crate::slug(self.name.as_deref().unwrap_or(first_line));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        std::iter::once(stem.clone()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
    }

    /// The rule that it would make, for trying it out.
    pub fn preview(&self, project: &Project) -> Result<RuleFile> {
        Ok(self.compose(&self.free_name(|_| false), project, Found::Typed)?.0)
    }

    /// The rule, and the text of its file.
    pub(super) fn compose(&self, name: &str, project: &Project, found: Found) -> Result<(RuleFile, String)> {
        self.check_texts()?;
        let (description, body) = self.rule.trim().split_once('\n').unwrap_or((self.rule.trim(), ""));
        let prompt = found.prompt();
        let added = prompt.map_or_else(Utc::now, |prompt| prompt.at);
        let source = if let Found::Written { file, .. } = found { Some(file) } else { None };
        let fields = [
            ("description", json!(description.trim())),
            ("type", json!(self.win.then_some(NoteType::Win.word()))),
            ("when", json!(self.when)),
            ("enforce", json!(self.enforce.filter(|enforce| *enforce == Enforce::Block))),
            ("instead", json!(self.instead)),
            ("project", json!((self.this_project == Some(true)).then(|| project.id()))),
            ("added", json!(added.to_rfc3339_opts(SecondsFormat::Millis, true))),
            ("source", json!(source)),
            ("quote", json!(prompt.map(|_| self.quote()))),
            ("session", json!(prompt.map(|prompt| &prompt.session))),
        ];
        let text = frontmatter::compose(&fields, body);
        let read = RuleFile::parse(&text, name, Origin::Person).map_err(|fault| anyhow!(fault.why))?;
        if let Some(why) = read.rule.obstacle_to_blocking().filter(|_| self.enforce == Some(Enforce::Block)) {
            bail!("to block, a rule {why}");
        } else if let Some(fault) = read.fault {
            bail!(fault.why);
        }
        Ok((read, text))
    }
}
