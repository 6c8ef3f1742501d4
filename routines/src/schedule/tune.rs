//! The one change that an agent makes to a routine unasked: to the fields that it lists as `tunable`.

use std::path::Path;

use anyhow::{Result, ensure};
use base::{Home, secrets};
use memory::Store;
use memory::frontmatter::{self, Fault};
use serde_json::Value;

use super::{Routine, pinned};

/// Turns the routine at `path` from `before` into `after` if only tunable fields differ, and names them.
/// `None` means that the change is the person's to make.
pub fn tune(home: &Home, path: &str, before: &str, after: &str, why: &str) -> Result<Option<Vec<String>>> {
    let Ok(old) = Routine::parse(home, path, before) else { return Ok(None) };
    let changed = changed(&old, &Routine::parse(home, path, after)?)?;
    let rest = |text| without(path.as_ref(), text, &old.tunable);
    if changed.is_empty()
        || !changed.iter().all(|field| old.tunable.contains(field))
        || rest(before)? != rest(after)?
    {
        return Ok(None);
    }
    ensure!(
        secrets::find(after).len() <= secrets::find(before).len(),
        "that holds a secret; name it in `secrets` instead"
    );
    let store = Store::open(home)?;
    let store = store.lock()?;
    ensure!(store.read(path)?.as_deref() == Some(before), "{path} has just changed; read it again");
    store.change(&[(path, Some(after))], &format!("the agent tuned {}: {why}", changed.join(", ")))?;
    // Tuning must not make someone else's overwrite look like the person's own.
    if pinned::is_adopted(home, path, before) {
        pinned::adopt(home, path)?;
    }
    Ok(Some(changed))
}

/// Going by what the fields come to mean, so that one cannot be smuggled in under another.
fn changed(old: &Routine, new: &Routine) -> Result<Vec<String>> {
    let (old, new) = (serde_json::to_value(old)?, serde_json::to_value(new)?);
    let fields = super::routine::FIELDS.split(' ');
    Ok(fields.filter(|field| old[field] != new[field]).map(str::to_owned).collect())
}

/// The person's comments and notes are theirs too.
fn without(file: &Path, text: &str, fields: &[String]) -> Result<String, Fault> {
    fields.iter().try_fold(text.to_owned(), |text, field| match field.as_str() {
        "prompt" => frontmatter::with_body(file, &text, ""),
        _ => frontmatter::with_field(file, &text, field, &Value::Null),
    })
}
