//! One rule file: frontmatter, then the text that the agent gets.

use std::fs;
use std::path::{Path, PathBuf};

use base::Time;
use memory::frontmatter::{self, Document, Fault, Fields};
use serde::Serialize;
use user_rules::{Enforce, Examples, Origin, Rule, When, typed};

/// Far above any text that an agent could be given.
const SIZE_LIMIT: u64 = 256 << 10;

const KEYS: &str = "description when enforce instead examples priority added project except retired source quote session name";
const TRIGGERS: [[&str; 2]; 5] = [
    ["command", "commands"],
    ["path", "paths"],
    ["tool", "tools"],
    ["prompt", "prompts"],
    ["content", "contents"],
];
const MODES: &[(&str, Enforce)] = &[("advise", Enforce::Advise), ("block", Enforce::Block)];

#[derive(Debug, Clone, Serialize)]
pub struct RuleFile {
    #[serde(flatten)]
    pub rule: Rule,
    /// `None` for a shipped rule.
    pub file: Option<PathBuf>,
    pub examples: Examples,
    /// The name, remote or path of the one project that it is for.
    pub project: Option<String>,
    /// The projects in which a newer rule has taken its place.
    pub except: Vec<String>,
    pub retired: bool,
    /// The user's words that it was captured from, and the session that they were said in.
    pub quote: Option<String>,
    pub session: Option<String>,
    /// It states its own date.
    #[serde(skip)]
    pub dated: bool,
    /// Why it does less than it asks to, though it loads.
    #[serde(skip)]
    pub fault: Option<Fault>,
    /// Keys that mean nothing here.
    #[serde(skip)]
    pub ignored: Vec<Fault>,
}

impl RuleFile {
    /// A rule with no `added` is as new as its file.
    pub fn read(file: &Path, name: &str, origin: Origin) -> Result<Self, Fault> {
        let metadata = fs::metadata(file).map_err(|error| Fault::new(file, 1, error.to_string()))?;
        if metadata.len() > SIZE_LIMIT {
            return Err(Fault::new(file, 1, format!("a rule may be at most {} KB", SIZE_LIMIT >> 10)));
        }
        let modified = metadata.modified().map(Time::from).unwrap_or_default();
        let read = Self::of(Document::read(file)?, name, origin, modified)?;
        Ok(Self { file: Some(file.to_owned()), ..read })
    }

    /// A rule that is not on disk.
    pub fn parse(text: &str, name: &str, origin: Origin) -> Result<Self, Fault> {
        Self::of(Document::parse(Path::new(&format!("{name}.md")), text)?, name, origin, Time::default())
    }

    fn of(
        Document { fields, body }: Document,
        name: &str,
        origin: Origin,
        modified: Time,
    ) -> Result<Self, Fault> {
        let text =
            |key| Ok(fields.text(key)?.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned));
        let retired = fields.flag("retired")?.unwrap_or(false);
        let unnamed =
            || fields.fault("description", "a rule starts with `---`, a `description: …` line and `---`");
        let mut rule = Rule {
            name: name.to_owned(),
            origin,
            // A file that only retires a shipped rule has nothing to describe.
            description: text("description")?.or(retired.then(String::new)).ok_or_else(unnamed)?,
            text: body,
            when: when(&fields)?,
            enforce: fields.choice("enforce", MODES)?.unwrap_or_default(),
            instead: text("instead")?,
            priority: fields
                .parsed("priority", "a whole number such as 10", |it| it.parse().ok())?
                .unwrap_or(0),
            added: fields.parsed("added", "a date such as 2027-03-01", moment)?.unwrap_or(modified),
            source: text("source")?.map(PathBuf::from),
        };
        let obstacle = rule.obstacle_to_blocking().filter(|_| rule.blocks());
        if obstacle.is_some() {
            rule.enforce = Enforce::Advise;
        }
        let obstacle = obstacle.map(|why| ("enforce", format!("this only advises: to block, it {why}")));
        let has_line = |mark| rule.text.lines().any(|line| line.starts_with(mark));
        let conflict = (has_line("<<<<<<< ") && has_line(">>>>>>> ") && !has_line("```"))
            .then(|| ("description", "its text holds git's conflict markers: finish the merge".to_owned()));
        let fault = obstacle.or_else(|| rule.when.dud()).or(conflict);
        let place = |key| if fields.has(key) { Ok(fields.clone()) } else { fields.map("when") };
        let ignored = |key| fields.fault(key, format!("`{key}` means nothing in a rule, and is ignored"));
        Ok(Self {
            rule,
            file: None,
            examples: examples(&fields.map("examples")?)?,
            project: text("project")?,
            except: fields.list("except")?,
            retired,
            quote: text("quote")?,
            session: text("session")?,
            dated: fields.has("added"),
            fault: fault.map(|(key, why)| place(key).map(|place| place.fault(key, why))).transpose()?,
            ignored: fields.unknown(KEYS).into_iter().map(ignored).collect(),
        })
    }

    pub fn is_everywhere(&self) -> bool {
        self.project.is_none() && self.except.is_empty()
    }

    /// Whether it holds in the project that goes by `names`.
    pub fn applies_in(&self, names: &[String]) -> bool {
        let is_this = |named: &String| names.iter().any(|name| name.eq_ignore_ascii_case(named));
        !self.retired && self.project.as_ref().is_none_or(is_this) && !self.except.iter().any(is_this)
    }
}

fn moment(text: &str) -> Option<Time> {
    text.parse().ok().or_else(|| Some(frontmatter::date(text)?.and_time(Default::default()).and_utc()))
}

/// A trigger that is misspelt or misplaced is a fault, or the rule would be always on.
fn when(top: &Fields) -> Result<When, Fault> {
    if let Some(key) = TRIGGERS.as_flattened().iter().find(|key| top.has(key)) {
        return Err(top.fault(key, format!("`{key}` belongs under `when:`, indented")));
    }
    let fields = top.map("when")?;
    if let Some(key) = fields.unknown(&format!("{} folder", TRIGGERS.as_flattened().join(" "))).first() {
        let why = format!("`when` takes command, path, tool, prompt, content and folder, not `{key}`");
        return Err(fields.fault(key, why));
    }
    let [command, path, tool, prompt, content] = TRIGGERS.map(|spellings| either(&fields, spellings));
    // In a list, a comma belongs to its phrase.
    let prompt = match TRIGGERS[3].iter().find_map(|key| fields.text(key).ok().flatten()) {
        Some(_) => prompt.map(|texts| texts.iter().flat_map(|text| typed::listed(text)).collect()),
        None => prompt,
    };
    let [command, path, tool, prompt] =
        [command?, path?, tool?, prompt?].map(|entries| entries.iter().map(|it| uncurled(it)).collect());
    let content = match &content?[..] {
        several @ [_, _, ..] => Some(format!("(?:{})", several.join(")|(?:"))),
        one => one.first().cloned(),
    };
    let folder = fields.text("folder")?.map(str::to_owned);
    let when = When { command, path, tool, prompt, content, folder }.as_meant();
    if when.is_always() && fields.keys().next().is_some() {
        let why = "`when` lists nothing: fill it in, or remove it for a rule that is always on";
        return Err(top.fault("when", why));
    }
    when.fault().map_or(Ok(when), |(key, why)| Err(fields.fault(key, why)))
}

/// An entry without the curly quotes that an editor or a web page made of straight ones. It would never fire with them.
fn uncurled(entry: &str) -> String {
    let inside = entry.strip_prefix(['“', '‘', '„']).and_then(|rest| rest.strip_suffix(['”', '’', '“']));
    inside.filter(|inside| !inside.trim().is_empty()).unwrap_or(entry).to_owned()
}

fn examples(fields: &Fields) -> Result<Examples, Fault> {
    if let Some(key) = fields.unknown("hit hits miss misses").first() {
        return Err(fields.fault(key, format!("`examples` takes hit and miss, not `{key}`")));
    }
    Ok(Examples { hit: either(fields, ["hit", "hits"])?, miss: either(fields, ["miss", "misses"])? })
}

fn either(fields: &Fields, [singular, plural]: [&str; 2]) -> Result<Vec<String>, Fault> {
    Ok([fields.list(singular)?, fields.list(plural)?].concat())
}

/// A file name of the first few words of `text`.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.take(6).collect::<Vec<_>>().join("-").chars().take(50).collect();
    if slug.is_empty() || slug == "readme" { "rule".to_owned() } else { slug }
}
