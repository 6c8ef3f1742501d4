//! Telling a fact about one project from a method that would do for any.

use std::net::Ipv4Addr;
use std::path::Path;

use base::text::{among, one_line};
use base::{Project, secrets};
use shell::table::{self, Program};

use super::Context;

/// Names of projects that are also the ordinary words of a method.
const PLAIN_NAMES: &str = "api app apps backend client code core data demo dev docs frontend harness home lib main \
    notes project repo review server service site src test tests tmp tools user web website work workspace";
/// Files that a method may send its reader to in any project.
const EVERY_PROJECTS: &str = "changelog.md context.md contributing.md readme.md .gitignore";
/// What looks like a ticket, and is the name of a standard.
const STANDARDS: &str = "AES BCP CVE CWE ECMA GPT IEEE ISO OWASP PEP RFC RSA SHA TLS UTF WCAG";
const DOMAINS: &str = "com org net io dev internal local corp lan";

/// Shapes of a word that are always about one place.
type Shape = (&'static str, fn(&str) -> bool);

const SHAPES: &[Shape] = &[
    ("an address", |word| word.contains("://") || is_host(word)),
    ("a path on one machine", |word| {
        word.starts_with("~/")
            || word.starts_with('/') && word[1..].contains('/') && !word.starts_with("/dev/")
    }),
    ("a ticket", is_ticket),
];

/// Whether a program ties a command to one toolchain.
fn is_toolchain(program: &str) -> bool {
    let is_one = |row: &Program| row.has_verbs() || row.does.iter().any(|it| it.topics().is_some());
    program == "npx" || (table::named(program).is_some_and(is_one) && !among(program, "git gh glab harness"))
}

pub(super) struct Facts<'a> {
    root: &'a Path,
    names: Vec<String>,
    context: &'a str,
}

impl<'a> Facts<'a> {
    pub fn new(project: &'a Project, others: &[Project], context: Option<&'a Context>) -> Self {
        let names = others.iter().chain([project]).map(|project| project.name().to_lowercase());
        Self {
            root: &project.root,
            names: names.filter(|name| name.len() > 2 && !among(name, PLAIN_NAMES)).collect(),
            context: context.map_or("", |context| &context.text),
        }
    }

    /// Each fact on a line of a role, as a clause.
    pub fn on(&self, line: &str) -> Vec<String> {
        if let Some(secret) =
            secrets::find(line).iter().find(|secret| secret.confidence > secrets::Confidence::Possible)
        {
            return vec![format!("it holds a secret ({})", secret.kind)];
        }
        let words = line.split(|c: char| c.is_whitespace() || "`\"'’()[]<>,;*".contains(c));
        let words = words.map(|word| word.trim_end_matches(['.', ':', '!', '?']));
        let of_words = words.filter_map(|word| Some((word, self.kind_of_word(word)?)));
        let spans = line.split('`').skip(1).step_by(2);
        let of_spans = spans.filter_map(|span| Some((span, self.kind_of_span(span)?)));
        let mut found: Vec<_> = of_words.chain(of_spans).collect();
        found.sort_by_key(|(text, _)| *text);
        found.dedup_by_key(|(text, _)| *text);
        found.iter().map(|(text, kind)| format!("`{}` is {kind}", one_line(text, 80))).collect()
    }

    fn kind_of_word(&self, word: &str) -> Option<&'static str> {
        let lower = word.to_lowercase();
        let is_file = || {
            let named =
                word.trim_end_matches('/').contains(['/', '.']) && word.contains(char::is_alphanumeric);
            named && !word.starts_with('/') && !among(&lower, EVERY_PROJECTS) && self.root.join(word).exists()
        };
        let shape = SHAPES.iter().find(|(_, fits)| fits(word)).map(|(kind, _)| *kind);
        shape
            .or_else(|| self.names.contains(&lower).then_some("the name of a project"))
            .or_else(|| is_file().then_some("a file of this project"))
    }

    fn kind_of_span(&self, span: &str) -> Option<&'static str> {
        let program = span.split(' ').next().unwrap_or_default();
        if is_toolchain(program) || program.starts_with("./") {
            return Some("one toolchain's command");
        }
        let is_general = program == "git"
            || among(&span.to_lowercase(), EVERY_PROJECTS)
            || hosts::Host::is_instructions(span);
        (!is_general && self.context.contains(&format!("`{span}`")))
            .then_some("in this project's context too")
    }
}

/// A machine, with or without a port or a user.
fn is_host(word: &str) -> bool {
    let (host, port) = word.split_once(':').unwrap_or((word, ""));
    let has_domain =
        host.rsplit_once('.').is_some_and(|(name, ending)| !name.is_empty() && among(ending, DOMAINS));
    has_domain || host.parse::<Ipv4Addr>().is_ok() || host == "localhost" && !port.is_empty()
}

fn is_ticket(word: &str) -> bool {
    word.split_once('-').is_some_and(|(key, number)| {
        key.len() > 1
            && key.bytes().all(|byte| byte.is_ascii_uppercase())
            && !among(key, STANDARDS)
            && number.parse::<u32>().is_ok()
    })
}
