//! A host's own memory, as notes.

use std::fs;
use std::path::Path;

use base::{Home, Project, paths, text};
use hosts::{Host, OwnMemory};
use memory::frontmatter::{self, Document, Fault};
use memory::note::{self, DESCRIPTION_LIMIT, NoteType};
use memory::words;
use serde_json::json;

use super::Found;

/// Ours have no use for `name`, since the file has one.
const CARRIED: &str = "name description type";

pub(super) fn find(home: &Home) -> Vec<Result<Found, Fault>> {
    let mut found = Vec::new();
    for memory in Host::all().flat_map(|host| host.own_memories(home.user())) {
        let notes = memory.notes.iter().map(|file| (file, Document::read(file)));
        let index = written_in_index(&memory).transpose().map(|rest| (&memory.index, rest));
        found.extend(notes.chain(index).map(|(file, document)| convert(home, &memory, file, document?)));
    }
    found
}

/// What the index says besides pointing at the notes, if anything.
fn written_in_index(memory: &OwnMemory) -> Result<Option<Document>, Fault> {
    if !memory.index.exists() {
        return Ok(None);
    }
    let mut index = Document::read(&memory.index)?;
    let points_at_note =
        |line: &str| memory.notes.iter().any(|note| line.contains(&format!("{})", paths::name(note))));
    index.body = index.body.lines().filter(|line| !points_at_note(line)).collect::<Vec<_>>().join("\n");
    Ok(first_words(&index.body).is_some().then_some(index))
}

fn convert(home: &Home, memory: &OwnMemory, file: &Path, document: Document) -> Result<Found, Fault> {
    let (fields, mut body) = (document.fields.flatten("metadata"), document.body);
    let mut lost: Vec<_> = fields.unknown(CARRIED).iter().map(|key| format!("the field `{key}`")).collect();
    let kind = fields.choice("type", &NoteType::WORDS).unwrap_or_else(|fault| {
        lost.push(format!("its type: {}", fault.why));
        None
    });
    let described = fields.text("description")?.or(first_words(&body)).or(fields.text("name")?);
    let described = described.ok_or_else(|| Fault::new(file, 1, "it is empty"))?.to_owned();
    if described.chars().count() > DESCRIPTION_LIMIT && !body.contains(&described) {
        body = format!("{described}\n\n{body}");
    }
    let project = match &memory.root {
        // What is known about the person holds in every project.
        _ if kind == Some(NoteType::User) => None,
        Some(root) => (root != home.user()).then(|| Project::containing(root).id()),
        None => {
            lost.push("its project, whose folder is gone; check the guess in `project:`".into());
            // A bare name could be another client's project too.
            Some(memory.slug.replace('-', "/"))
        }
    };
    let modified = fs::metadata(file).and_then(|file| file.modified()).ok();
    let head = [
        ("description", json!(text::one_line(&described, DESCRIPTION_LIMIT))),
        ("type", json!(kind)),
        ("project", json!(project)),
        ("updated", json!(modified.map(|at| note::day(at.into())))),
        ("origin", json!(paths::abbreviate(file, home.user()))),
    ];
    let name =
        words::all(&file.file_stem().unwrap_or_default().to_string_lossy()).collect::<Vec<_>>().join("-");
    let to = format!("knowledge/{}.md", if name.is_empty() { "note" } else { &name });
    Ok(Found { from: file.to_owned(), to, text: frontmatter::compose(&head, &body), lost })
}

/// The first line that is not a heading.
fn first_words(body: &str) -> Option<&str> {
    body.lines()
        .map(|line| line.trim_matches([' ', '-', '*']))
        .find(|line| !line.is_empty() && !line.starts_with('#'))
}
