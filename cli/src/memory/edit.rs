//! `harness memory edit`: a change to one file, checked before it is saved.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base::{child, files, paths, secrets, text};
use memory::Store;
use memory::frontmatter::{self, Document};
use memory::note::{self, Note, name_of};
use memory::store::{CAPTURES, Class};
use rulebook::{Index, RULES, RuleFile};
use serde_json::json;
use user_rules::Origin;

use super::existing;

#[derive(Debug, clap::Args)]
pub struct Args {
    name: String,
    /// The fact, in one line
    description: Option<String>,
    /// The detail
    #[arg(long)]
    body: Option<String>,
    /// user, feedback, project, reference or win
    #[arg(long = "type")]
    kind: Option<String>,
}

pub(super) fn run(store: &Store, args: &Args) -> Result<String> {
    let rule = format!("{RULES}/{}", args.name);
    let (path, old) =
        existing(store, &args.name).or_else(|error| existing(store, &rule).map_err(|_| error))?;
    let changed = match args {
        Args { description: None, body: None, kind: None, .. } => in_editor(store, &path, &old)?,
        _ => save(store, &path, &old, &by_options(path.as_ref(), &old, args)?)?,
    };
    let back = text::quote(name_of(&path));
    Ok(if changed {
        let triggers = kept_triggers(store, &path, &old, &args.name).unwrap_or_default();
        format!("Updated {path}. To take that back: harness memory rollback {back}{triggers}")
    } else {
        format!("{path} is unchanged.")
    })
}

/// A line on what fires a rule, if its words changed and that did not.
fn kept_triggers(store: &Store, path: &str, old: &str, name: &str) -> Option<String> {
    let new = store.read(path).ok()?.filter(|_| path.starts_with(RULES))?;
    let [old, new] = [old, &new].map(|text| RuleFile::parse(text, name, Origin::Person).ok());
    let (old, new) = (old?.rule, new?.rule);
    let does = if new.blocks() { "blocks" } else { "advises" };
    let (when, name) = (&new.when, text::quote(name));
    (old.description != new.description && old.when == *when && !when.is_always())
        .then(|| format!("\nIt still {does} on {when}. To change its `when`: harness memory edit {name}"))
}

fn by_options(file: &Path, old: &str, Args { description, body, kind, .. }: &Args) -> Result<String> {
    let mut new = body.as_ref().map_or(Ok(old.to_owned()), |body| frontmatter::with_body(file, old, body))?;
    for (key, value) in [("description", description), ("type", kind)] {
        if value.is_some() {
            new = frontmatter::with_field(file, &new, key, &json!(value))?;
        }
    }
    Ok(new)
}

/// The editor gets a copy, so that no session reads half an edit.
fn in_editor(store: &Store, path: &str, old: &str) -> Result<bool> {
    let variable = |name| env::var(name).ok().filter(|editor| !editor.trim().is_empty());
    let named = variable("VISUAL").or_else(|| variable("EDITOR"));
    let editor = named.or_else(|| io::stdin().is_terminal().then(|| "vi".to_owned()));
    let editor = editor.context("there is no terminal and no EDITOR: give a new description, or --body")?;
    let folder = tempfile::Builder::new().prefix("harness-edit-").tempdir()?;
    let draft = folder.path().join(paths::name(path.as_ref()));
    fs::write(&draft, old)?;
    let status = child::shell(&format!("{editor} \"$0\"")).arg(&draft).status()?;
    ensure!(status.success(), "nothing was changed: `{editor}` ended with {status}");
    let new = files::read_text(&draft)?.context("nothing was changed: the editor removed the file")?;
    save(store, path, old, &new).with_context(|| {
        let _ = folder.keep();
        format!("nothing was changed, and your text is kept in {}", draft.display())
    })
}

fn save(store: &Store, path: &str, old: &str, new: &str) -> Result<bool> {
    if new == old {
        return Ok(false);
    }
    let known = secrets::find(old).len();
    ensure!(secrets::find(new).len() <= known, "that holds a secret: say where it is kept instead");
    let new = checked(path, new)?;
    let store = Store::open(store.home())?;
    let store = store.lock()?;
    ensure!(store.read(path)?.as_deref() == Some(old), "{path} was changed by another meanwhile");
    store.change(&[(path, Some(&new))], "the user edited it")?;
    Index::discard_all(store.home());
    Ok(true)
}

/// `text` as it is saved, if it can be read as what its folder holds.
fn checked(path: &str, text: &str) -> Result<String> {
    let file = Path::new(path);
    if path.starts_with(RULES) || path.starts_with(CAPTURES) {
        RuleFile::parse(text, path.trim_end_matches(".md"), Origin::Person)?.fault.map_or(Ok(()), Err)?;
    } else if Class::of(path) == Some(Class::Knowledge) {
        Note::parse(path, text)?;
        return Ok(frontmatter::with_field(file, text, "updated", &json!(note::today()))?);
    } else if path.ends_with(".toml") {
        text.parse::<toml_edit::DocumentMut>()?;
    } else {
        Document::parse(file, text)?;
    }
    Ok(text.to_owned())
}
