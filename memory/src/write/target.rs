//! From the name that an agent gave to a path that it may write.

use std::fs;

use anyhow::{Result, bail, ensure};
use base::{paths, text};

use crate::store::{CAPTURES, Class, INDEX, JOURNAL};
use crate::{Store, words};

const NAME_LIMIT: usize = 120;

/// The path of the file that `name` means: a note's name, or a path in the store. `.md` may be left out.
pub fn resolve(store: &Store, name: &str) -> Result<String> {
    find(store, name, |path| is_file(store, path))
}

/// The same for a file that may be gone by now, whose name need not be one that a new file would get.
pub fn resolve_past(store: &Store, name: &str) -> Result<String> {
    find(store, name, |path| is_file(store, path) || store.once_held(path))
}

fn find(store: &Store, name: &str, is_known: impl Fn(&str) -> bool) -> Result<String> {
    let name = name.trim();
    let odd = |part: &str| part.is_empty() || part.starts_with(['.', '~']) || part.contains('\\');
    ensure!(
        !name.split('/').any(odd) && !name.contains(char::is_control) && name.len() <= NAME_LIMIT,
        "`{}` is not a name in the store. Give a short note name such as staging-cluster, or a path such as \
         plans/launch.md, with no `..`.",
        text::one_line(name, 60)
    );
    if name == "config.toml" {
        return Ok(name.to_owned());
    }
    let in_class = name.contains('/') && Class::of(name).is_some();
    let path = if in_class { name.to_owned() } else { format!("knowledge/{name}") };
    let stem = path.strip_suffix(".md").unwrap_or(&path);
    let exact = [format!("{stem}.md"), path.clone()].into_iter().find(|path| is_known(path));
    if let Some(found) = exact.or_else(|| in_any_case(store, stem)) {
        return Ok(found);
    }
    ensure!(
        in_class || !name.contains('/'),
        "`{name}` is outside knowledge/, plans/ and state/. Give a plain name."
    );
    let (folder, stem) = stem.rsplit_once('/').unwrap_or_default();
    let plain = stem.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let stem = if plain { stem.to_owned() } else { words::all(stem).collect::<Vec<_>>().join("-") };
    ensure!(!stem.is_empty(), "`{name}` has no letter or digit. Give a name such as staging-cluster.");
    let stem = format!("{folder}/{stem}");
    Ok(in_any_case(store, &stem).unwrap_or(stem + ".md"))
}

/// The file `stem.md`, in whatever letter case it was saved. Two that differ only so could not be synced to a Mac.
fn in_any_case(store: &Store, stem: &str) -> Option<String> {
    let (folder, stem) = stem.rsplit_once('/')?;
    let wanted = format!("{}.md", stem.to_lowercase());
    let entries = fs::read_dir(store.home().root().join(folder)).ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let paths = names.filter(|name| name.to_lowercase() == wanted).map(|name| format!("{folder}/{name}"));
    paths.filter(|path| is_file(store, path)).min()
}

fn is_file(store: &Store, path: &str) -> bool {
    store.file(path).is_ok_and(|file| file.is_file())
}

/// The class of `path`, if the agent may write there.
pub(super) fn writable(store: &Store, path: &str) -> Result<Class> {
    let file = store.file(path)?;
    // Some disks ignore letter case.
    let is_index = paths::name(&file).eq_ignore_ascii_case(INDEX);
    let class = match Class::of(path) {
        _ if path.starts_with(CAPTURES) => bail!("A capture is added with `rule_capture`."),
        _ if path.eq_ignore_ascii_case(JOURNAL) => {
            bail!("{JOURNAL} is kept by harness, which adds each change with its `cause`.")
        }
        Some(class @ (Class::Knowledge | Class::Plans | Class::State | Class::Journal)) if !is_index => class,
        _ => bail!("{path} is the person's. Ask for the change with `propose`."),
    };
    let folder = store.home().root().join(class.folder());
    let is_link = |step: &std::path::Path| fs::symlink_metadata(step).is_ok_and(|step| step.is_symlink());
    ensure!(
        !file.ancestors().take_while(|step| *step != folder).any(is_link),
        "{path} is behind a symlink, which may lead out of the store. Use another name."
    );
    Ok(class)
}
