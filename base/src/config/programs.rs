//! The `[[programs]]` tables: more rows for the table of programs.

use std::collections::BTreeMap;

use serde::de::{Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use super::one_or_many;
use crate::fact::Topic;
use crate::paths;
use crate::text::among;

/// The topics that a program can prove. The others are the auditor's own.
const PROVABLE: &str = "tests build lint types checks commit push merge pull-request issue release message deploy live ci saved device restore";

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Taught {
    /// The program, or several that are used alike. A script goes by its file's name, however it is started.
    #[serde(deserialize_with = "one_or_many")]
    pub name: Vec<String>,
    /// Options that take a value. The word after an option that is not listed is tried as its value, and as a verb.
    #[serde(default, deserialize_with = "one_or_many")]
    pub valued: Vec<String>,
    /// Options that take no value.
    #[serde(default, deserialize_with = "one_or_many")]
    pub flags: Vec<String>,
    /// Options with which it does none of its work, besides `--dry-run` and `--help`.
    #[serde(default, deserialize_with = "one_or_many")]
    pub dry_run: Vec<String>,
    /// The uses that the guard stops, each as its leading words: `"db drop"`. See [the forms](catalogue.md#your-own-programs).
    #[serde(default, deserialize_with = "one_or_many")]
    pub destroys: Vec<String>,
    /// The uses that back a claim, each with its kind, such as `tests`, `build`, `lint`, `types` or `deploy`: `{ "suite run" = "tests" }`.
    #[serde(default, deserialize_with = "proofs")]
    pub proves: BTreeMap<String, Topic>,
    /// A project's row only adds stops: its options bear on nothing but its own `destroys`, and it proves nothing.
    #[serde(skip)]
    pub is_projects: bool,
}

impl Taught {
    pub fn is_about(&self, program: &str) -> bool {
        self.name
            .iter()
            .flat_map(|names| names.split_whitespace())
            .any(|name| paths::name(name.as_ref()).eq_ignore_ascii_case(program))
    }

    /// Takes each use in its plain spelling too. It still holds as written, since `db` may well have a verb `db`.
    pub(super) fn respelled(mut self) -> Self {
        let destroys: Vec<_> = self.destroys.iter().filter_map(|forms| self.plain(forms)).collect();
        let proves: Vec<_> =
            self.proves.iter().filter_map(|(forms, topic)| Some((self.plain(forms)?, *topic))).collect();
        self.destroys.extend(destroys);
        self.proves.extend(proves);
        self
    }

    /// `forms` without the program's own name in front and with their words in lower case, if that is any different.
    fn plain(&self, forms: &str) -> Option<String> {
        let lower =
            |term: &str| if term.starts_with(['-', '!']) { term.to_owned() } else { term.to_lowercase() };
        let plain = |form: &str| {
            let mut terms = form.split_whitespace().peekable();
            terms.next_if(|first| self.is_about(paths::name(first.as_ref())));
            terms.map(lower).collect::<Vec<_>>().join(" ")
        };
        Some(forms.split(", ").map(plain).collect::<Vec<_>>().join(", ")).filter(|plain| plain != forms)
    }

    pub(super) fn of_project(self) -> Self {
        Self { proves: BTreeMap::new(), is_projects: true, ..self }
    }
}

fn proofs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Topic>, D::Error> {
    struct Proof(Topic);

    impl<'de> Deserialize<'de> for Proof {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let kind = String::deserialize(deserializer)?.to_lowercase();
            if !among(&kind, PROVABLE) {
                let kinds = PROVABLE.replace(' ', ", ");
                return Err(Error::custom(format!("`{kind}` is no kind of proof: use one of {kinds}")));
            }
            Topic::deserialize(kind.into_deserializer()).map(Self)
        }
    }

    let proofs = BTreeMap::<String, Proof>::deserialize(deserializer)?;
    Ok(proofs.into_iter().map(|(forms, Proof(topic))| (forms, topic)).collect())
}
