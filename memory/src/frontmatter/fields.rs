//! Typed answers from frontmatter. A field that is missing and one that is empty are the same.

use std::path::{Path, PathBuf};

use base::text;
use chrono::NaiveDate;

use super::Fault;
use super::tree::{YamlField, YamlValue, same_key};
use crate::words;

#[derive(Debug, Clone)]
pub struct Fields {
    file: PathBuf,
    line: usize,
    entries: Vec<YamlField>,
}

impl Fields {
    pub(super) fn new(file: &Path, line: usize, entries: Vec<YamlField>) -> Self {
        Self { file: file.to_owned(), line, entries }
    }

    /// The keys as they were written, in order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    /// The keys that are not among the space-separated `known`.
    pub fn unknown(&self, known: &str) -> Vec<&str> {
        self.keys().filter(|key| !known.split_whitespace().any(|known| same_key(key, known))).collect()
    }

    /// A key that looks like a slip for `meant`, if that is missing.
    pub fn slip_for(&self, meant: &str) -> Option<&str> {
        self.keys().find(|key| words::is_slip(key, meant)).filter(|_| self.entry(meant).is_none())
    }

    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// A fault on the line of `key`, or where these fields start if it is missing.
    pub fn fault(&self, key: &str, why: impl Into<String>) -> Fault {
        Fault::new(&self.file, self.entry(key).map_or(self.line, |entry| entry.line), why)
    }

    pub fn text(&self, key: &str) -> Result<Option<&str>, Fault> {
        match self.value(key) {
            None => Ok(None),
            Some(YamlValue::Text(text)) => Ok(Some(text.trim_end_matches('\n'))),
            Some(YamlValue::List(items)) if items.len() > 1 => Err(self.fault(
                key,
                format!("`{key}` takes one value, not a list; keep one, or leave the field out"),
            )),
            Some(_) => Err(self.fault(key, format!("`{key}` must be text; put it in quotes"))),
        }
    }

    /// A list of texts, or one text as a list of one.
    pub fn list(&self, key: &str) -> Result<Vec<String>, Fault> {
        let text = |item: &YamlValue| match item {
            YamlValue::Text(text) => Ok(text.clone()),
            _ => Err(self.fault(key, format!("`{key}` must be a list of texts; put each in quotes"))),
        };
        self.items(key).iter().map(text).collect()
    }

    /// The fields under `key`.
    pub fn map(&self, key: &str) -> Result<Self, Fault> {
        self.nested(key, self.value(key).unwrap_or(&YamlValue::Map(Vec::new())))
    }

    /// A list of maps, or one map as a list of one.
    pub fn maps(&self, key: &str) -> Result<Vec<Self>, Fault> {
        self.items(key).iter().map(|item| self.nested(key, item)).collect()
    }

    /// These fields, and those under `key` as if they stood beside them.
    pub fn flatten(mut self, key: &str) -> Self {
        if let Ok(nested) = self.map(key) {
            self.entries.retain(|entry| !same_key(&entry.key, key));
            self.entries.extend(nested.entries);
        }
        self
    }

    /// The value that goes with the word written, in any letter case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Fault> {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        let chosen =
            |text: &str| choices.iter().find(|(word, _)| same_key(word, text)).map(|(_, value)| *value);
        self.parsed(key, &format!("one of {}", words.join(", ")), chosen)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Fault> {
        self.parsed(key, "true or false", |word| {
            let word = word.to_lowercase();
            let yes = text::among(&word, "true yes y on 1");
            (yes || text::among(&word, "false no n off 0")).then_some(yes)
        })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Fault> {
        self.parsed(key, "a number such as 2 or 0.5", |text| {
            text.parse().ok().filter(|n: &f64| n.is_finite())
        })
    }

    pub fn date(&self, key: &str) -> Result<Option<NaiveDate>, Fault> {
        self.parsed(key, "a date such as 2027-03-01", date)
    }

    /// The text of `key` as `parse` reads it. `expected` ends the sentence "`key` must be …".
    pub fn parsed<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let wrong = |not: &str| self.fault(key, format!("`{key}` must be {expected}, not {not}"));
        let Some(text) = self.text(key).map_err(|_| wrong("a list"))? else { return Ok(None) };
        parse(text.trim()).map(Some).ok_or_else(|| wrong(&format!("`{}`", text::one_line(text, 60))))
    }

    fn entry(&self, key: &str) -> Option<&YamlField> {
        self.entries.iter().find(|entry| same_key(&entry.key, key))
    }

    fn value(&self, key: &str) -> Option<&YamlValue> {
        let value = &self.entry(key)?.value;
        (!matches!(value, YamlValue::Text(text) if text.is_empty())).then_some(value)
    }

    fn items(&self, key: &str) -> &[YamlValue] {
        match self.value(key) {
            Some(YamlValue::List(items)) => items,
            one => one.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    fn nested(&self, key: &str, value: &YamlValue) -> Result<Self, Fault> {
        let fault = self.fault(key, format!("`{key}` must hold `name: value` lines, indented below it"));
        match value {
            YamlValue::Map(entries) => Ok(Self::new(&self.file, fault.line, entries.clone())),
            _ => Err(fault),
        }
    }
}

const DATE_SPELLINGS: &[&str] = &[
    "%Y %m %d",
    "%Y%m%d",
    "%d %B %Y",
    "%B %d %Y",
    "%Y %B %d",
    "%A %d %B %Y",
    "%A %B %d %Y",
    "%d %m %Y",
    "%m %d %Y",
];

/// The date that `text` starts with; a time may follow. `None` if it could be two, as `01/02/2027` could.
pub fn date(text: &str) -> Option<NaiveDate> {
    let words = text.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()).map(|word| {
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
        ordinal.filter(|day| day.parse::<u8>().is_ok()).unwrap_or(word)
    });
    let words = words.collect::<Vec<_>>().join(" ");
    let mut readings = DATE_SPELLINGS.iter().filter_map(|spelling| {
        let (date, rest) = NaiveDate::parse_and_remainder(&words, spelling).ok()?;
        let time_at_most = rest.is_empty() || rest.starts_with([' ', 'T']) && rest.contains(':');
        (time_at_most && chrono::Datelike::year(&date) >= 1970).then_some(date)
    });
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}
