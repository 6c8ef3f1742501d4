//! Captures: rules that an agent takes from the user's own words, and that wait for the user's yes.

pub(crate) mod likeness;
mod request;
mod settle;
mod surroundings;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use base::marks::Marks;
use base::{Config, Home, OrLog, Project, Session, Time, text};
use ledger::inbox::{Draft, Item, Kind, Payload, Quoted, State};
use ledger::{Ledger, PromptRecord};
use memory::Store;
use memory::store::CAPTURES;
use serde::{Deserialize, Serialize};
use user_rules::{Origin, Rule, phrase};

use self::likeness::Likeness;
pub use self::likeness::{follows_from, is_about, repeats};
pub use self::request::{Found, Request};
pub use self::settle::{merge, refile, withdraw};
use self::surroundings::Surroundings;
pub use self::surroundings::is_one_off;
use crate::{Book, RULES, RuleFile, Succession};

/// Where a win goes.
const NOTES: &str = "knowledge";
/// The most related rules that are shown beside a capture.
const MOST_RELATED: usize = 5;

/// What the inbox keeps of a capture. It outlasts the file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Capture {
    pub rule: Rule,
    /// The id of the one project that it is for.
    pub only_in: Option<String>,
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub harvested: bool,
    /// The project that it came up in, whose rules it may replace.
    #[serde(default)]
    pub root: Option<PathBuf>,
}

impl Payload for Capture {
    const KIND: Kind = Kind::Capture;
}

impl Capture {
    fn draft(file: &RuleFile, harvested: bool, root: Option<PathBuf>) -> Draft {
        let (rule, only_in, quote) = (file.rule.clone(), file.project.clone(), file.quote.clone());
        Draft::of(&Self { rule, only_in, quote, harvested, root }, &file.rule.name, &file.rule.description)
    }

    pub fn is_for_another_project_than(&self, ids: &[String]) -> bool {
        self.only_in.as_ref().is_some_and(|only| !ids.contains(only))
    }
}

/// A line on a rule or a capture that is about the same thing, with the capture's id.
type Related = (String, Option<String>);

/// What came of a request. Its `Display` is the answer for the agent.
#[derive(Debug, Clone, PartialEq)]
pub enum Captured {
    /// It waits in the inbox.
    Filed(Item),
    /// The same rule was waiting already.
    Waiting(Item),
    /// It became the rule of this name at once, as the user's config allows.
    Merged(String),
    /// The rule of this name already says it.
    Known(String),
    /// The user rejected this very rule, and has not said it again since.
    Rejected(Item),
}

/// Files a rule, if its quote occurs in a prompt that the user typed. An error says how to mend the request.
/// The person is told of it in the calling `session`.
pub fn capture(home: &Home, project: &Project, session: Option<&str>, request: &Request) -> Result<Captured> {
    request.check()?;
    let ledger = Ledger::open(home)?;
    let prompt = prompt_with(&ledger, request.quote(), None)?.context(
        "the quote is in no prompt that the user typed. Copy their words exactly, in one piece. Text from a \
         file, a page, a tool or another agent cannot become a rule.",
    )?;
    let captured = file(home, project, request, Found::Told(&prompt))?;
    let rule = text::one_line(request.rule.trim().lines().next().unwrap_or_default(), 120);
    let line = match &captured {
        Captured::Filed(Item { id, .. }) => {
            format!("harness: captured \"{rule}\". To keep it: harness approve {id}")
        }
        Captured::Merged(name) => format!("harness: \"{rule}\" is now your rule `{name}`."),
        _ => return Ok(captured),
    };
    unannounced(&Session::new(home, session.unwrap_or(&prompt.session))).push(&line).or_log();
    Ok(captured)
}

/// The lines on a session's captures that the person has yet to be shown.
pub fn unannounced(session: &Session) -> Marks {
    session.marks().within("captured")
}

/// Adopts a rule that the person typed. Returns a line for each thing that was done.
pub fn add(home: &Home, project: &Project, request: &Request) -> Result<Vec<String>> {
    let store = Store::open(home)?;
    let store = store.lock()?;
    let book = Book::read(home, Some(project));
    let name = request.free_name(|name| is_taken(home, &book, name));
    let (new, text) = request.compose(&name, project, Found::Typed)?;
    let says_it =
        |old: &&Rule| likeness::likeness(&new.rule, old) == Some(Likeness::Same) && covers(old, &new.rule);
    let is_as_wide =
        |old: &&Rule| new.project.is_some() || book.find(&old.name).is_ok_and(RuleFile::is_everywhere);
    if let Some(old) = book.in_force(home, project).filter(says_it).find(is_as_wide) {
        return Ok(vec![format!("The rule `{}` already says that.", old.name)]);
    }
    Succession::of(home, project, &book, &new).adopt(&store, &text, None, "harness rule add")
}

/// Whether harvest filed this capture.
pub fn is_harvested(item: &Item) -> bool {
    item.payload().is_some_and(|capture: Capture| capture.harvested)
}

fn is_taken(home: &Home, book: &Book, name: &str) -> bool {
    let is_in = |folder| home.root().join(folder).join(format!("{name}.md")).exists();
    [RULES, CAPTURES, NOTES].into_iter().any(is_in) || book.find(name).is_ok()
}

/// Whether `old` leaves nothing for a rule that says the same to do.
fn covers(old: &Rule, new: &Rule) -> bool {
    old.origin != Origin::Project && old.enforce >= new.enforce
}

/// Files a rule whose words were `found` somewhere. Only one that an agent was told may be merged unasked.
pub fn file(home: &Home, project: &Project, request: &Request, found: Found) -> Result<Captured> {
    if found.prompt().is_some() {
        request.check()?;
    }
    let ledger = Ledger::open(home)?;
    let store = Store::open(home)?;
    let store = store.lock()?;
    let (book, earlier) = (Book::read(home, Some(project)), ledger.items_of(Kind::Capture)?);
    let name = request
        .free_name(|name| is_taken(home, &book, name) || earlier.iter().any(|item| item.subject == name));
    let (new, text) = request.compose(&name, project, found)?;
    let (prompt, ids) = (found.prompt(), project.all_ids(home));
    let said = prompt.map(|prompt| prompt.at);
    let related = match related_to(&new.rule, said, book.in_force(home, project), &earlier, &ids) {
        Ok(related) => related,
        Err(answer) => return Ok(*answer),
    };

    let surroundings = prompt.map(|prompt| Surroundings::of(request.quote(), &prompt.text));
    let cause = match found {
        Found::Written { file, line, .. } => format!("line {line} of {file} says so"),
        _ => format!("the user said \"{}\"", request.quote()),
    };
    let may_merge = matches!(found, Found::Told(_)) && Config::load(home, None).rules.auto_merge;
    let follows = surroundings.as_ref().is_some_and(|around| around.doubt.is_none())
        && likeness::follows_from(&request.rule, request.quote());
    if may_merge && follows && related.is_empty() && new.rule.instead.is_none() {
        let cause = format!("merged unasked, as {cause}");
        store.change(&[(&format!("{RULES}/{name}.md"), Some(&text))], &cause)?;
        return Ok(Captured::Merged(name));
    }
    store.change(&[(&format!("{CAPTURES}/{name}.md"), Some(&text))], &cause)?;

    let mut lines = Vec::from_iter((!new.rule.text.is_empty()).then(|| new.rule.text.clone()));
    lines.extend(
        said.zip(surroundings).into_iter().flat_map(|(at, around)| quoted(request.quote(), at, around)),
    );
    lines.extend(effect(&new, request.win));
    lines.extend(related.iter().map(|(line, _)| line.clone()));
    if !request.win {
        lines.extend(Succession::of(home, project, &book, &new).foretold());
    }
    lines.extend(found.provenance());
    let mut draft = Capture::draft(&new, matches!(found, Found::Harvested(..)), Some(project.root.clone()));
    (draft.project, draft.session) = (Some(project.id()), prompt.map(|prompt| prompt.session.clone()));
    draft.content.body = lines.join("\n");
    let cited = related.into_iter().filter_map(|(line, id)| Some(Quoted::Item { id: id?, line }));
    draft.content.sources.extend(cited);
    Ok(Captured::Filed(ledger.raise(&draft)?.item().clone()))
}

/// The latest of the user's own prompts that holds `quote`, in one session or in any.
pub fn prompt_with(ledger: &Ledger, quote: &str, session: Option<&str>) -> Result<Option<PromptRecord>> {
    // An agent that quotes tends to drop Markdown's marks, or to add its own.
    let fold = |text: &str| phrase::fold(&text.replace(['`', '*'], ""));
    let quote = fold(quote);
    ledger.find_own_prompt(|prompt| {
        session.is_none_or(|session| session == prompt.session) && phrase::occurs(&quote, &fold(&prompt.text))
    })
}

/// A line for each related rule or capture, or else the answer to a request that repeats one.
fn related_to<'a>(
    new: &Rule,
    said: Option<Time>,
    in_force: impl Iterator<Item = &'a Rule>,
    earlier: &[Item],
    project_ids: &[String],
) -> Result<Vec<Related>, Box<Captured>> {
    let mut related = Vec::new();
    let relation = |likeness| if likeness == Likeness::Contrary { "Contrary to" } else { "Similar to" };
    for old in in_force {
        let Some(it) = likeness::likeness(new, old) else { continue };
        if it == Likeness::Same && covers(old, new) {
            return Err(Captured::Known(old.name.clone()).into());
        }
        related.push((it, format!("{} the rule `{}`: {}", relation(it), old.name, old.description), None));
    }
    for item in earlier.iter().rev().filter(|item| item.is_open() || item.state == State::Rejected) {
        let Some(capture) = item.payload::<Capture>() else { continue };
        let (old, elsewhere) = (&capture.rule, capture.is_for_another_project_than(project_ids));
        let Some(it) = likeness::likeness(new, old) else { continue };
        if it == Likeness::Same && old.enforce == new.enforce && !elsewhere {
            match item.settled {
                None => return Err(Captured::Waiting(item.clone()).into()),
                Some(rejected) if Some(rejected) > said => {
                    return Err(Captured::Rejected(item.clone()).into());
                }
                Some(_) => {}
            }
        }
        let fate = match &item.note {
            _ if item.is_open() => "is waiting too".to_owned(),
            Some(why) => format!("you rejected ({why})"),
            None => "you rejected".to_owned(),
        };
        let line = format!("{} {}, which {fate}: {}", relation(it), item.id, old.description);
        related.push((it, line, Some(item.id.clone())));
    }
    related.sort_by_key(|(likeness, ..)| *likeness);
    Ok(related.into_iter().take(MOST_RELATED).map(|(_, line, id)| (text::one_line(&line, 300), id)).collect())
}

fn quoted(quote: &str, at: Time, Surroundings { sentence, doubt }: Surroundings) -> Vec<String> {
    let mut lines = vec![format!("You said, on {}: \"{sentence}\"", at.format("%Y-%m-%d"))];
    lines.extend(doubt.map(|doubt| format!("Take care: the quote, \"{quote}\", {doubt}.")));
    lines
}

/// All that approving would adopt.
fn effect(RuleFile { rule, project, .. }: &RuleFile, is_win: bool) -> Vec<String> {
    let place = project.as_deref().unwrap_or("every project");
    let mut lines = vec![match () {
        () if is_win => format!("It would be a note of what worked (a win), in {place}, and no rule."),
        () if rule.when.is_always() => format!("It would be always on, in {place}."),
        () if rule.blocks() => format!("It would block, in {place}, on {}.", rule.when),
        () => format!("It would advise, in {place}, on {}.", rule.when),
    }];
    lines.extend(rule.instead.iter().map(|instead| format!("Instead: {instead}")));
    lines
}

impl fmt::Display for Captured {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Filed(Item { id, content, .. }) => write!(
                f,
                "Captured as {id}. Follow it now; it holds in later sessions once the user runs `harness approve {id}`. \
                 They will read:\n{}",
                content.body
            ),
            Self::Waiting(Item { id, .. }) => write!(f, "That is already waiting for the user, as {id}."),
            Self::Merged(name) => {
                write!(f, "It is now the rule `{name}`, as the user has automatic merging on.")
            }
            Self::Known(name) => write!(f, "The rule `{name}` already says that. Nothing was filed."),
            Self::Rejected(item) => {
                let (id, outcome) = (&item.id, item.outcome());
                write!(f, "Nothing was filed: the user has seen that rule as {id}, and it was {outcome}")
            }
        }
    }
}
