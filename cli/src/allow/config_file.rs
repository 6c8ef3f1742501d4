//! Adding and removing lines of `guard.allow`, and keeping the rest of the user's config as it was typed.

use anyhow::Result;
use base::Home;
use base::config::Exception;
use hooks::consent::Lift;
use toml_edit::{Array, InlineTable, Item, Value};

use crate::config_file;

pub(super) fn add(home: &Home, exceptions: &[Exception]) -> Result<()> {
    if exceptions.is_empty() {
        return Ok(());
    }
    edit(home, |allow, known| {
        let new = exceptions.iter().filter(|line| !known.contains(&Lift::written(home, line)));
        new.for_each(|exception| push(allow, exception));
    })
}

/// Removes the lines that the listing calls `id`.
pub(super) fn remove(home: &Home, id: &str) -> Result<Option<Lift>> {
    edit(home, |allow, known| {
        for (index, _) in known.iter().enumerate().rev().filter(|(_, lift)| lift.id == id) {
            match allow {
                Item::ArrayOfTables(tables) => drop(tables.remove(index)),
                Item::Value(Value::Array(lines)) => remove_line(lines, index),
                _ => {}
            }
        }
        known.iter().find(|lift| lift.id == id).cloned()
    })
}

/// Calls `change` with `guard.allow` and what its lines say, in order.
fn edit<T>(home: &Home, change: impl FnOnce(&mut Item, &[Lift]) -> T) -> Result<T> {
    config_file::edit(home, "guard", "harness allow", |guard, config| {
        let known: Vec<_> = config.guard.allow.iter().map(|line| Lift::written(home, line)).collect();
        let mut allow = guard.get("allow").cloned().unwrap_or_else(|| toml_edit::value(Array::new()));
        let unchanged = allow.to_string();
        let result = change(&mut allow, &known);
        if allow.to_string() != unchanged {
            guard["allow"] = allow;
        }
        result
    })
}

fn push(allow: &mut Item, Exception { rule, target, project }: &Exception) {
    let fields = [("rule", Some(rule)), ("target", Some(target)), ("project", project.as_ref())];
    let line: InlineTable =
        fields.into_iter().filter_map(|(key, value)| Some((key, value?.as_str()))).collect();
    match allow {
        Item::ArrayOfTables(tables) => tables.push(line.into_table()),
        Item::Value(Value::Array(lines)) => {
            // What follows the last line may be a comment on it, so it stays ahead of the new one.
            let mut between = lines.trailing().as_str().unwrap_or_default().to_owned();
            if let Some(last) = lines.iter_mut().last() {
                between.insert_str(0, last.decor().suffix().and_then(|raw| raw.as_str()).unwrap_or_default());
                last.decor_mut().set_suffix("");
            }
            lines.push_formatted(Value::from(line).decorated(format!("{}\n    ", between.trim_end()), ""));
            lines.set_trailing_comma(true);
            lines.set_trailing("\n");
        }
        _ => {}
    }
}

/// The comments ahead of a line are stored with it, and may be about its neighbours, so they stay.
fn remove_line(lines: &mut Array, index: usize) {
    let prefix =
        |line: &Value| line.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let comments = prefix(&lines.remove(index)).trim_end().to_owned();
    let join = |rest: &str| {
        let apart = if comments.is_empty() || rest.starts_with(['\r', '\n']) { "" } else { "\n" };
        format!("{comments}{apart}{rest}")
    };
    match lines.get_mut(index) {
        Some(next) => {
            let joined = join(&prefix(next));
            next.decor_mut().set_prefix(joined);
        }
        None => lines.set_trailing(join(lines.trailing().as_str().unwrap_or_default())),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use base::Config;

    use super::*;

    #[test]
    fn every_way_of_writing_the_config_keeps_its_text() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().into(), dir.path().join(".harness"));
        let new =
            Exception { rule: "push".into(), target: "it's \"main\"".into(), project: Some("app".into()) };
        for before in [
            "",
            "# mine",
            "\u{feff}# mine\r\n[guard]\r\nask = true # mine\r\n",
            "[trash]\ndays = 3 # mine\n",
            "guard.ask = true # mine\n",
            "guard = { ask = true } # mine\n",
            "[guard]\nallow = [\n  { rule = 'a', target = 'b' } # mine\n]\n",
            "[guard]\nallow = [\n  { rule = 'a', target = 'b' }, # mine\n]\n",
            "# mine\n[[guard.allow]]\nrule = 'a'\ntarget = 'b'\n",
        ] {
            base::files::write_atomic(&home.config_file(), before).unwrap();
            let read = || Some(Config::load(&home, None)).filter(|config| config.faults.is_empty()).unwrap();
            let traits = |text: &str| {
                let crlf = text.contains('\r') && !text.replace("\r\n", "").contains('\n');
                (text.matches("# mine").count(), text.starts_with('\u{feff}'), crlf)
            };
            let kept = || traits(&fs::read_to_string(home.config_file()).unwrap()) == traits(before);
            let original = read();

            (0..2).for_each(|_| add(&home, std::slice::from_ref(&new)).unwrap());
            assert_eq!(
                read().guard.allow,
                [original.guard.allow.clone(), vec![new.clone()]].concat(),
                "{before}"
            );
            assert!(kept(), "{before}");

            remove(&home, &Lift::written(&home, &new).id).unwrap().unwrap();
            assert!(read() == original && kept(), "{before}");
        }
    }
}
