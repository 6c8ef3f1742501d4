//! Other tools' rules, as ours. Each host says where it keeps them, and in which format.

mod hookify;
mod regexes;

use std::path::PathBuf;

use base::{Home, Project, paths, text};
use hosts::{Host, RuleFormat};
use memory::frontmatter::{self, Document, Fault, Fields};
use rulebook::{RULES, RuleFile, all_markdown_under};
use serde_json::json;
use user_rules::{Enforce, Origin, When, wording};

use super::Found;

const DESCRIPTION_LIMIT: usize = 200;

/// What one format makes of a file.
#[derive(Debug, Default)]
struct Converted {
    when: When,
    enforce: Option<Enforce>,
    instead: Option<String>,
    lost: Vec<String>,
}

/// A format: the space-separated fields that it carries over, and how.
type Format = (&'static str, fn(&Document) -> Result<Converted, Fault>);

const PATHS: Format = ("description name paths globs", by_paths);
const MDC: Format = ("description globs alwaysApply", mdc);

pub(super) fn find(home: &Home, project: &Project) -> Vec<Result<Found, Fault>> {
    let mut places: Vec<_> =
        Host::all().flat_map(|host| host.rule_places(home.user(), &project.root)).collect();
    places.dedup();
    places.sort_by_key(|(_, format)| *format as u8);
    let mut found = Vec::new();
    for (place, format) in places {
        let under = |ending| all_markdown_under(&place, ending);
        let (files, format) = match format {
            RuleFormat::Paths => (under("md"), PATHS),
            RuleFormat::Mdc => (["mdc", "md"].into_iter().flat_map(under).collect(), MDC),
            RuleFormat::Hookify => (hookify::files(&place).map(Ok).collect(), hookify::FORMAT),
            RuleFormat::Plain => {
                let unread = || Err(Fault::new(&place, 1, "this older format is not read; copy it by hand"));
                found.extend(place.is_file().then(unread));
                continue;
            }
        };
        found.extend(files.into_iter().map(|file| carry(home, project, file?, format)));
    }
    found
}

/// What is left for the person to do once the file `from` is imported.
pub(super) fn caution(from: &str) -> Option<&'static str> {
    let caution =
        "hookify goes on running its own files. Remove those that are imported, or a call is judged twice.";
    paths::name(from.as_ref()).starts_with("hookify.").then_some(caution)
}

fn carry(
    home: &Home,
    project: &Project,
    (from, name): (PathBuf, String),
    format: Format,
) -> Result<Found, Fault> {
    let (file, (known, convert)) = (from.as_path(), format);
    // A project's rule holds in that project, in whichever clone or work tree.
    let inside = file.strip_prefix(&project.root).ok().filter(|_| !home.user().starts_with(&project.root));
    if inside.is_some() && base::files::leads_out(file, &project.root) {
        return Err(Fault::new(
            file,
            1,
            "it is behind a link out of the project; if it is yours, copy it by hand",
        ));
    }
    let document = Document::read(file)?;
    let Converted { when, enforce, instead, mut lost } = convert(&document)?;
    lost.extend(document.fields.unknown(known).iter().map(|key| format!("the field `{key}`")));
    let (description, body) = describe(&document).ok_or_else(|| Fault::new(file, 1, "it is empty"))?;
    let source =
        inside.map_or_else(|| paths::abbreviate(file, home.user()), |inside| inside.display().to_string());
    let head = [
        ("description", json!(description)),
        ("when", json!(when)),
        ("enforce", json!(enforce)),
        ("instead", json!(instead)),
        ("project", json!(inside.map(|_| project.id()))),
        ("source", json!(source)),
    ];
    let (name, text) = (rulebook::slug(&name), frontmatter::compose(&head, body));
    let read =
        RuleFile::parse(&text, &name, Origin::Person).map_err(|fault| Fault::new(file, 1, fault.why))?;
    if wording::is_cut(&read.rule) {
        lost.push("the middle of its text, which is kept but too long to give the agent: split it".into());
    }
    Ok(Found { from, to: format!("{RULES}/{name}.md"), text, lost })
}

/// The description, or else the text's first line, and the text that is left to say.
fn describe(document: &Document) -> Option<(String, &str)> {
    let body = document.body.trim();
    if let Ok(Some(description)) = document.fields.text("description") {
        return Some((text::one_line(description, DESCRIPTION_LIMIT), body));
    }
    let after_comment = body.strip_prefix("<!--").and_then(|comment| comment.split_once("-->"));
    let body = after_comment.map_or(body, |(_, rest)| rest.trim());
    let (first, rest) = body.split_once('\n').unwrap_or((body, ""));
    let first = first.trim_start_matches(['#', '-', ' ']).trim().replace("**", "");
    let left = if first.chars().count() > DESCRIPTION_LIMIT { body } else { rest };
    (!first.is_empty()).then(|| (text::one_line(&first, DESCRIPTION_LIMIT), left))
}

fn by_paths(Document { fields, .. }: &Document) -> Result<Converted, Fault> {
    Ok(on_paths([globs(fields, "paths")?, globs(fields, "globs")?].concat()))
}

fn mdc(Document { fields, body }: &Document) -> Result<Converted, Fault> {
    let (always, globs) = (fields.flag("alwaysApply")?.unwrap_or(false), globs(fields, "globs")?);
    if !always && globs.is_empty() {
        let why = "it has neither `globs` nor `alwaysApply`, so it is loaded only on request; copy it by hand, with a `when`";
        return Err(fields.fault("globs", why));
    }
    let mut converted = on_paths(if always { Vec::new() } else { globs });
    let attached = body
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('@') && line.contains('.') && !line.contains([' ', '(']));
    converted.lost.extend(attached.map(|file| format!("the attached file {file}, which is only named")));
    Ok(converted)
}

fn on_paths(path: Vec<String>) -> Converted {
    let lost = "loading when a matching file is read: here it loads when one is written";
    let lost = Vec::from_iter((!path.is_empty()).then(|| lost.into()));
    Converted { when: When { path, ..When::default() }, lost, ..Converted::default() }
}

/// A list of globs, in which a comma outside braces parts two.
fn globs(fields: &Fields, key: &str) -> Result<Vec<String>, Fault> {
    let mut depth = 0;
    let parts = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let joined = fields.list(key)?.join(",");
    let globs = joined.split(parts).map(|glob| glob.trim().trim_matches(['"', '\'']));
    Ok(globs.filter(|glob| !glob.is_empty()).map(str::to_owned).collect())
}
