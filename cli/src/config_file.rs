//! Changing one section of the user's config, and keeping the rest as it was typed.

use std::fs;
use std::io::ErrorKind;

use anyhow::{Result, bail};
use base::{Config, Home};
use memory::Store;
use memory::frontmatter::ended_like;
use toml_edit::{DocumentMut, Item, Table};

pub(crate) const BOM: &str = "\u{feff}";

/// Calls `change` with a section and the config as it stands, and saves what it changed.
pub(crate) fn edit<T>(
    home: &Home,
    section: &str,
    cause: &str,
    change: impl FnOnce(&mut Item, &Config) -> T,
) -> Result<T> {
    let store = Store::open(home)?;
    let store = store.lock()?;

    let config = Config::load(home, None);
    if let Some(fault) = config.faults.iter().find(|fault| fault.bears_on(section)) {
        bail!("nothing was changed, because the config needs mending first: {fault}");
    }
    let before = match fs::read_to_string(home.config_file()) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let mut document: DocumentMut = before.trim_start_matches(BOM).parse()?;
    if document.is_empty() {
        // The comments of a file with no settings would otherwise end up below the new section.
        let mut table = Table::new();
        table.decor_mut().set_prefix(ended(document.trailing().as_str().unwrap_or_default()));
        document.set_trailing("");
        document.insert(section, table.into());
    }
    document.entry(section).or_insert(toml_edit::table());
    let unchanged = document.to_string();
    let result = change(&mut document[section], &config);
    if document.to_string() != unchanged {
        store.change(&[("config.toml", Some(&in_the_manner_of(&before, &document.to_string())))], cause)?;
    }
    Ok(result)
}

fn ended(comments: &str) -> String {
    if comments.is_empty() || comments.ends_with('\n') {
        comments.to_owned()
    } else {
        format!("{comments}\n")
    }
}

/// `text` with the byte order mark and the line ends of `model`.
fn in_the_manner_of(model: &str, text: &str) -> String {
    let text = ended_like(model, &text.replace("\r\n", "\n"));
    if model.starts_with(BOM) { format!("{BOM}{text}") } else { text }
}
