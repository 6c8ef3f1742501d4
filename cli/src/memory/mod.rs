//! `harness memory`: reading the store, and changing it as its owner.

mod change;
mod edit;
mod read;

use anyhow::Result;
use base::Home;
use base::text::printable;
use memory::Store;

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<MemoryCommand>,
    /// Print listings as JSON
    #[arg(long, global = true)]
    json: bool,
}

/// A NAME is a note's name, or a path in the store such as plans/launch.md.
#[derive(Debug, clap::Subcommand)]
enum MemoryCommand {
    /// List the notes
    List {
        /// Only those of this project
        #[arg(long)]
        project: Option<String>,
    },
    /// Search the notes, plans and state with a plain question
    Search {
        #[arg(required = true)]
        words: Vec<String>,
        /// The most results to show
        #[arg(long)]
        limit: Option<u32>,
        /// Search the notes of every project, and not only what a session here may see
        #[arg(long)]
        all: bool,
    },
    /// Print a note, or any file of the store such as plans/launch.md
    Show { name: String },
    /// Show the page that a session here starts with, and what is left off it
    Page {
        /// Only say why this note is in or out
        name: Option<String>,
        /// Say of every note why it is in or out
        #[arg(long)]
        why: bool,
    },
    /// Add a note
    Add(change::NewNote),
    /// Change a note, or any file of the store, in your editor or by these options
    Edit(edit::Args),
    /// Put a note at the top of the page
    Pin { name: String },
    /// Let a note compete for its place again
    Unpin { name: String },
    /// Take a note off the page, and keep it searchable
    Retire { name: String },
    /// Let a retired note back on the page
    Unretire { name: String },
    /// Delete a note or a file, so that it can be undeleted
    Delete { name: String },
    /// Bring back a deleted note or file
    #[command(alias = "restore")]
    Undelete { name: String },
    /// List the changes to the store, or to one file
    History {
        name: Option<String>,
        /// The most changes to show
        #[arg(long, default_value_t = 30)]
        limit: usize,
    },
    /// Show the latest change to the store, or to one file
    Diff {
        name: Option<String>,
        /// Show this change from the history instead
        #[arg(long)]
        revision: Option<String>,
    },
    /// Take back the latest change to a file
    Rollback {
        name: String,
        /// Put it back as it was after this change from the history instead
        #[arg(long)]
        to: Option<String>,
    },
    /// Bring the search index up to date, which otherwise happens by itself
    Index,
    /// Propose merges and flag notes whose source is gone, in the inbox
    Consolidate,
}

pub fn run(home: &Home, Args { command, json }: Args) -> Result<()> {
    let store = &Store::at(home);
    let say = |done: Result<String>| done.map(|done| output::line(printable(&done)));
    match command.unwrap_or(MemoryCommand::List { project: None }) {
        MemoryCommand::List { project } => read::list(store, project.as_deref(), json),
        MemoryCommand::Search { words, limit, all } => {
            read::search(store, words.join(" "), limit, all, json)?
        }
        MemoryCommand::Show { name } => say(existing(store, &name).map(|(_, text)| trimmed(&text)))?,
        MemoryCommand::Page { name, why } => read::page(store, name.as_deref(), why, json)?,
        MemoryCommand::History { name, limit } => read::history(store, name.as_deref(), limit, json)?,
        MemoryCommand::Diff { name, revision } => say(read::diff(store, name.as_deref(), revision))?,
        MemoryCommand::Add(note) => say(change::add(store, note))?,
        MemoryCommand::Edit(args) => say(edit::run(store, &args))?,
        MemoryCommand::Pin { name } => say(change::flag(store, &name, "pinned", true))?,
        MemoryCommand::Unpin { name } => say(change::flag(store, &name, "pinned", false))?,
        MemoryCommand::Retire { name } => say(change::flag(store, &name, "retired", true))?,
        MemoryCommand::Unretire { name } => say(change::flag(store, &name, "retired", false))?,
        MemoryCommand::Delete { name } => say(change::delete(store, &name))?,
        MemoryCommand::Undelete { name } => say(change::undelete(store, &name))?,
        MemoryCommand::Rollback { name, to } => say(change::rollback(store, &name, to))?,
        MemoryCommand::Index => memory::search::catch_up(store)?,
        MemoryCommand::Consolidate => change::consolidate(store, json)?,
    }
    Ok(())
}

fn trimmed(text: &str) -> String {
    memory::frontmatter::plain(text).trim_end().to_owned()
}

/// The path and the text of the file that `name` means.
fn existing(store: &Store, name: &str) -> Result<(String, String)> {
    let path = memory::resolve(store, name)?;
    let text =
        store.read(&path)?.ok_or_else(|| anyhow::anyhow!("there is no {path}; see `harness memory list`"))?;
    Ok((path, text))
}

/// The store with what was edited by hand committed, so that its history is whole.
fn committed(store: &Store) -> Result<Store> {
    let store = Store::open(store.home())?;
    store.lock()?.commit_hand_edits();
    store.git_fault().map_or(Ok(store), |why| Err(anyhow::anyhow!("the history cannot be read: {why}")))
}
