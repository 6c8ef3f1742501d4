//! From one file's text to a [`Config`], at the least cost for each fault in it.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

use super::{Config, ConfigFault, Cost, Taught};

/// A file with more bad values than this counts as one that cannot be parsed.
const MOST_BAD_VALUES: usize = 32;
/// The list whose lines stand or fall whole: an exception that lost its `project` would cover every project.
const WHOLE_LINES: &str = "guard.allow";

pub(super) struct Source<'a> {
    pub file: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    /// The config without its bad values, or the fault that keeps the whole text from being read.
    pub fn read(&self) -> Result<Config, ConfigFault> {
        if self.text.is_empty() {
            return Ok(Config::default());
        }
        self.settle(DeTable::parse(self.text).map_err(|error| self.fault(&error, Cost::File))?)
    }

    /// The defaults, tightened by what can be made out in a text that cannot be parsed.
    pub fn salvage(&self) -> Config {
        let mut config = Config::default();
        config.tighten(self.settle(DeTable::parse_recoverable(self.text).0).unwrap_or_default());
        config
    }

    fn settle(&self, mut table: Spanned<DeTable>) -> Result<Config, ConfigFault> {
        let mut faults = Vec::new();
        loop {
            let mut unknown = Vec::new();
            let toml = toml::Deserializer::from(table.clone());
            let error = match serde_ignored::deserialize(toml, |key| unknown.push(format!("`{key}`"))) {
                Err(error) => error,
                Ok(mut config @ Config { .. }) => {
                    config.guard.programs = config.programs.drain(..).map(Taught::respelled).collect();
                    config.claims.programs = config.guard.programs.clone();
                    let guard = table.get_ref().get("guard").map(Spanned::get_ref);
                    if guard.is_some_and(|guard| guard.get("protected_branches").is_some()) {
                        config.guard.named_branches = config.guard.protected_branches.clone();
                    }
                    faults.extend(self.unknown_keys(&unknown));
                    return Ok(Config { faults, ..config });
                }
            };
            let span = error.span().filter(|_| faults.len() < MOST_BAD_VALUES);
            match span.and_then(|span| remove_from_table(table.get_mut(), "", &span)) {
                Some(key) => faults.push(self.fault(&error, Cost::Value(key))),
                None => return Err(self.fault(&error, Cost::File)),
            }
        }
    }

    fn fault(&self, error: &Error, cost: Cost) -> ConfigFault {
        let before = error.span().and_then(|span| self.text.get(..span.start));
        let line = before.map(|before| before.split('\n').count());
        ConfigFault { line, ..ConfigFault::new(self.file, error.message(), cost) }
    }

    fn unknown_keys(&self, keys: &[String]) -> Option<ConfigFault> {
        let why = || format!("unknown key {}", keys.join(", "));
        (!keys.is_empty()).then(|| ConfigFault::new(self.file, why(), Cost::UnknownKey))
    }
}

/// Removes the innermost value that was written at `span`, and gives its dotted key.
fn remove_from_table(table: &mut DeTable, path: &str, span: &Range<usize>) -> Option<String> {
    let (name, key, goes) = table.iter_mut().find_map(|(name, value)| {
        let key = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        match remove_inside(value.get_mut(), &key, span) {
            // A list with nothing left would not mean "the default", but "none".
            Some(key) => {
                Some((name.clone(), key, value.get_ref().as_array().is_some_and(|list| list.is_empty())))
            }
            None => (name.span() == *span || value.span() == *span).then(|| (name.clone(), key, true)),
        }
    })?;
    if goes {
        table.remove(&name);
    }
    Some(key)
}

fn remove_inside(value: &mut DeValue, path: &str, span: &Range<usize>) -> Option<String> {
    match value {
        DeValue::Table(table) => remove_from_table(table, path, span),
        DeValue::Array(list) => {
            let (index, inner) = list.iter_mut().enumerate().find_map(|(index, item)| {
                let inner = remove_inside(item.get_mut(), path, span);
                (inner.is_some() || item.span() == *span).then_some((index, inner))
            })?;
            inner.filter(|_| path != WHOLE_LINES).or_else(|| {
                let items = list.iter().cloned().enumerate();
                *list = items.filter(|(at, _)| *at != index).map(|(_, item)| item).collect();
                Some(path.to_owned())
            })
        }
        _ => None,
    }
}
