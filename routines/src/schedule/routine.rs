//! A routine's file, as a typed value with every default filled in.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::text::among;
use base::{Home, paths, tool};
use hosts::Host;
use memory::frontmatter::{Document, Fault, Fields};
use memory::store::Class;
use serde::{Serialize, Serializer};

use super::{ROUTINES, Schedule, name_of};

/// Every field that means something. `prompt` is how `tunable` names the body.
pub(super) const FIELDS: &str = "description enabled schedule stale_after timeout folder secrets sentinel sentinel_file \
    check judgment irreversible reversible tunable kind output may_queue tasks run host model role tools max_usd \
    max_tokens fan_out memory lookback digest input prompt";
const DECORATIONS: &str = "name title tags created updated";

const TOOLS: &str = "Read Grep Glob Edit Write NotebookEdit Bash WebSearch WebFetch Skill";

#[derive(Debug, Clone, Serialize)]
pub struct Routine {
    pub name: String,
    /// In the store.
    pub path: String,
    pub description: String,
    /// One that is off runs only by hand.
    pub enabled: bool,
    pub schedule: Option<Schedule>,
    #[serde(serialize_with = "some_time")]
    pub stale_after: Option<Duration>,
    #[serde(serialize_with = "time")]
    pub timeout: Duration,
    /// `None` is the routines' own folder for a command, and an empty one for a prompt.
    pub folder: Option<PathBuf>,
    pub secrets: Vec<String>,
    /// Text that a successful run prints.
    pub sentinel: Option<String>,
    /// A file that a successful run writes.
    pub sentinel_file: Option<PathBuf>,
    /// A command that passes after a successful run.
    pub check: Option<String>,
    /// Whether it takes judgment, if the person has said.
    pub judgment: Option<bool>,
    pub irreversible: bool,
    /// The kinds of act that the person vouches can be undone here.
    pub reversible: Vec<String>,
    pub tunable: Vec<String>,
    pub kind: Kind,
    /// The file in the store that gets the result. `{date}` in it is today's.
    pub output: Option<String>,
    /// The routines that a plan may queue.
    pub may_queue: Vec<String>,
    /// The list that a task worker takes from.
    pub tasks: String,
    #[serde(flatten)]
    pub work: Work,
    /// Fields that mean nothing, and were skipped.
    #[serde(skip)]
    pub ignored: Vec<Fault>,
}

/// What `harness` does around the command or the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Plain,
    Plan,
    Sync,
    Tasks,
}

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Work {
    Command { run: String },
    Prompt(Box<Agent>),
}

#[derive(Debug, Clone, Serialize)]
pub struct Agent {
    #[serde(serialize_with = "host_name")]
    pub host: Host,
    pub model: String,
    pub role: Option<String>,
    pub tools: Vec<String>,
    pub max_usd: f64,
    pub max_tokens: u64,
    pub fan_out: u32,
    /// Notes, files and folders of the store, or `type:feedback` and the like.
    pub memory: Vec<String>,
    /// How old a file of a listed folder or type may be.
    #[serde(serialize_with = "some_time")]
    pub lookback: Option<Duration>,
    /// How far back its digest of sessions, changes, the inbox and the spend goes.
    #[serde(serialize_with = "some_time")]
    pub digest: Option<Duration>,
    /// Commands whose output it is given.
    pub input: Vec<String>,
    pub prompt: String,
}

impl Routine {
    pub(super) fn read(home: &Home, path: &str) -> Result<Self, Fault> {
        let read =
            Document::read(&home.root().join(path)).and_then(|document| Self::new(home, path, document));
        let routine = read.map_err(|fault| fault.abbreviated(home))?;
        Ok(Self { ignored: routine.ignored.into_iter().map(|it| it.abbreviated(home)).collect(), ..routine })
    }

    /// The routine that `text` would be at `path` in the store.
    pub fn parse(home: &Home, path: &str, text: &str) -> Result<Self, Fault> {
        Self::new(home, path, Document::parse(path.as_ref(), text)?)
    }

    fn new(home: &Home, path: &str, Document { fields, body }: Document) -> Result<Self, Fault> {
        let text = |key| fields.text(key).map(|text| text.map(str::to_owned));
        let work = match text("run")? {
            Some(run) => Work::Command { run },
            None => Work::Prompt(Agent::new(&fields, body)?.into()),
        };
        let is_command = matches!(work, Work::Command { .. });
        let place =
            |written: &str, within: &Path| within.join(paths::expand_home(written.as_ref(), home.user()));
        let own_folder = home.root().join(ROUTINES);
        let folder = fields.text("folder")?.map(|folder| place(folder, &own_folder));
        let sentinel_file = fields.text("sentinel_file")?;
        let unknown = fields.unknown(&format!("{FIELDS} {DECORATIONS}"));
        let ignored = |key| fields.fault(key, format!("`{key}` is not a field of a routine"));
        let (cron, minutes) =
            ("five fields of cron, such as \"0 3 * * *\"", if is_command { 60 } else { 15 });
        Ok(Self {
            name: name_of(path).unwrap_or_default().to_owned(),
            path: path.to_owned(),
            description: text("description")?.unwrap_or_default(),
            enabled: fields.flag("enabled")?.unwrap_or(true),
            schedule: fields.parsed("schedule", cron, Schedule::parse)?,
            stale_after: duration(&fields, "stale_after")?,
            timeout: duration(&fields, "timeout")?.unwrap_or(Duration::from_mins(minutes)),
            secrets: fields.list("secrets")?,
            sentinel: text("sentinel")?,
            sentinel_file: sentinel_file.map(|file| place(file, folder.as_ref().unwrap_or(&own_folder))),
            check: text("check")?,
            judgment: fields.choice("judgment", &[("low", false), ("high", true)])?,
            irreversible: fields.flag("irreversible")?.unwrap_or_default(),
            reversible: fields.list("reversible")?,
            tunable: tunable(&fields)?,
            kind: kind(&fields, is_command)?,
            output: in_store(&fields, "output")?,
            may_queue: fields.list("may_queue")?,
            tasks: in_store(&fields, "tasks")?.unwrap_or("plans/tasks.md".into()),
            ignored: unknown.into_iter().map(ignored).collect(),
            folder,
            work,
        })
    }

    pub fn agent(&self) -> Option<&Agent> {
        match &self.work {
            Work::Prompt(agent) => Some(agent),
            Work::Command { .. } => None,
        }
    }

    /// Where its commands run.
    pub(super) fn place(&self, home: &Home) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| home.root().join(ROUTINES))
    }

    /// Whether the scheduler is meant to run it.
    pub fn recurs(&self) -> bool {
        self.enabled && self.schedule.is_some()
    }
}

impl Agent {
    fn new(fields: &Fields, prompt: String) -> Result<Self, Fault> {
        if prompt.is_empty() {
            let why = "a routine needs a `run:` command, or a prompt below the frontmatter";
            return Err(fields.fault("run", why));
        }
        let unpinned = "a prompt routine must pin its model: add `model:`, or `run:` for a command";
        let model =
            fields.text("model")?.filter(|model| !among(&model.to_lowercase(), "default auto latest"));
        let model = model.ok_or_else(|| fields.fault("model", unpinned))?;
        let host = fields.parsed("host", &Host::either(Host::headless(), Host::name), |name| {
            Host::headless().find(|host| host.name().eq_ignore_ascii_case(name))
        })?;
        let dollars = |text: &str| {
            text.trim_start_matches('$').parse().ok().filter(|usd: &f64| usd.is_finite() && *usd > 0.0)
        };
        let whole = |text: &str| text.replace(['_', ','], "").parse().ok().filter(|most| *most > 0);
        Ok(Self {
            host: host.unwrap_or_else(|| Host::for_model(model)),
            model: model.to_owned(),
            role: fields.text("role")?.map(str::to_owned),
            tools: tools(fields)?,
            max_usd: fields.parsed("max_usd", "dollars above zero, such as 0.50", dollars)?.unwrap_or(1.0),
            max_tokens: fields.parsed("max_tokens", "a whole number above zero", whole)?.unwrap_or(2_000_000),
            fan_out: fields
                .parsed("fan_out", "a whole number up to 255", |n| n.parse::<u8>().ok())?
                .map_or(0, u32::from),
            memory: fields.list("memory")?,
            lookback: duration(fields, "lookback")?,
            digest: duration(fields, "digest")?,
            input: fields.list("input")?,
            prompt,
        })
    }
}

fn tools(fields: &Fields) -> Result<Vec<String>, Fault> {
    let spell = |tool: &str| {
        let (name, rest) = tool.split_at(tool.find('(').unwrap_or(tool.len()));
        match TOOLS.split(' ').find(|known| known.eq_ignore_ascii_case(name)) {
            Some(known) if rest.is_empty() || known == tool::SHELL && rest.ends_with(')') => {
                Ok(format!("{known}{rest}"))
            }
            None if tool.starts_with(tool::MCP) => Ok(tool.to_owned()),
            _ => {
                let known = TOOLS.replace(' ', ", ");
                let why = format!("`{tool}` is not a tool: use {known}, Bash(git log:*) or mcp__SERVER");
                Err(fields.fault("tools", why))
            }
        }
    };
    fields.list("tools")?.iter().flat_map(|tools| tools.split(',')).map(|tool| spell(tool.trim())).collect()
}

fn tunable(fields: &Fields) -> Result<Vec<String>, Fault> {
    let checked = |written: String| {
        let field = written.to_lowercase().replace('-', "_");
        let fault = || {
            fields.fault("tunable", format!("`{written}` is not a field that the agent can be left to tune"))
        };
        (among(&field, FIELDS) && field != "tunable").then_some(field).ok_or_else(fault)
    };
    fields.list("tunable")?.into_iter().map(checked).collect()
}

fn kind(fields: &Fields, is_command: bool) -> Result<Kind, Fault> {
    let kinds = [("plan", Kind::Plan), ("sync", Kind::Sync), ("tasks", Kind::Tasks)];
    match fields.choice("kind", &kinds)?.unwrap_or(Kind::Plain) {
        Kind::Plan | Kind::Tasks if is_command => {
            Err(fields.fault("kind", "this kind takes a prompt, not `run`"))
        }
        kind => Ok(kind),
    }
}

fn duration(fields: &Fields, key: &str) -> Result<Option<Duration>, Fault> {
    let sensible = |time: &Duration| !time.is_zero() && *time < Duration::from_hours(24 * 3_660);
    let parse = |text: &str| base::duration::parse(text).filter(sensible);
    fields.parsed(key, "a time such as 90s, 30h or 2d", parse)
}

/// A file that both the person and the agent may write.
fn in_store(fields: &Fields, key: &str) -> Result<Option<String>, Fault> {
    fields.parsed(key, "a Markdown file in state/ or plans/", |path| {
        let is_shared = matches!(Class::of(path), Some(Class::State | Class::Plans));
        (is_shared && path.ends_with(".md") && !path.contains("..")).then(|| path.to_owned())
    })
}

fn time<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&humantime::format_duration(*time))
}

fn some_time<S: Serializer>(time: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(|time| humantime::format_duration(time).to_string()).serialize(serializer)
}

fn host_name<S: Serializer>(host: &Host, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(host.name())
}
