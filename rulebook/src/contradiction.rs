//! Whether one rule takes another back. A rule is retired on the strength of this, so a doubt is a no.

use std::collections::BTreeSet;

use base::text::among;
use language::Class::*;
use language::Words;
use shell::table;
use user_rules::Rule;

use crate::stance::{self, Parts, Phrase};

/// Rivals that are no programs, as stems.
const STYLES: &[&str] = &["tab spac", "rebas merg", "british american"];
/// Stems that add nothing to a choice between rivals.
const CHOOSING: &str = "install add ci packag manager management dependenci dependency dep indent indentation two four 2 4 \
    command script switch mov migrat go back instead tool test runner spell english js javascript python nod forward";
/// Stems that add nothing to any rule.
const MANNER: &str = "hand yourself free feel go ahead straight";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Contradiction {
    /// The old rule says more than the new one takes back.
    Part,
    Whole,
}
use Contradiction::*;

/// One thing that a rule is for or against.
#[derive(Debug)]
struct Point {
    parts: Parts,
    in_favour: bool,
    /// It is what a block does, whatever the rule's words are.
    is_enforced: bool,
}

/// Whether `new` leaves nothing of `old`.
pub fn overrules(new: &Rule, old: &Rule) -> bool {
    contradiction(new, old) == Some(Whole)
}

pub(crate) fn contradiction(new: &Rule, old: &Rule) -> Option<Contradiction> {
    let (ours, theirs) = (points(new), points(old));
    let fate = |old: &Point| ours.iter().filter_map(|new| new.against(old)).max();
    let worst = theirs.iter().filter_map(fate).max()?;
    let is_spared = |old: &Point| fate(old).is_none() && old.rival().is_none() && !old.is_enforced;
    let stops_it = theirs.iter().any(|old| old.is_enforced && fate(old) == Some(Whole));
    Some(if !stops_it && theirs.iter().any(is_spared) { Part } else { worst })
}

/// The choices of which a rule means only one, if `stem` is one of them.
pub(crate) fn rivals(stem: &str) -> Option<&'static str> {
    table::rivals(stem).or_else(|| STYLES.iter().copied().find(|rivals| among(stem, rivals)))
}

fn points(rule: &Rule) -> Vec<Point> {
    let asks = |phrase: &Phrase| {
        let describes = phrase.in_favour() && phrase.words.at(0).is(Definite | Pronoun);
        !phrase.is_reason && !describes
    };
    let said = stance::phrases(&rule.description).into_iter().filter(asks);
    let mut points: Vec<_> =
        said.flat_map(|phrase| Point::each_of(&phrase, phrase.in_favour(), false)).collect();
    if rule.blocks() && rule.when.content.is_none() {
        let stopped = rule.when.command.iter().flat_map(|command| stance::phrases(command));
        points.extend(stopped.flat_map(|phrase| Point::each_of(&phrase, false, true)));
    }
    let remedies = rule.instead.iter().flat_map(|instead| stance::phrases(instead)).filter(Phrase::in_favour);
    points.extend(
        remedies.flat_map(|phrase| Point::each_of(&phrase, true, true)).filter(|it| it.rival().is_some()),
    );
    points
}

impl Point {
    /// "Never npm or yarn" makes two.
    fn each_of(phrase: &Phrase, in_favour: bool, is_enforced: bool) -> Vec<Self> {
        let Parts { mut core, mut place, proviso } = phrase.parts();
        let is_choice = core.iter().any(|stem| rivals(stem).is_some());
        for stems in [&mut core, &mut place] {
            stems.retain(|stem| !(among(stem, MANNER) || (is_choice && among(stem, CHOOSING))));
        }
        let is_list = !in_favour && core.iter().all(|stem| rivals(stem).is_some());
        let cores = if is_list { core.into_iter().map(|stem| [stem].into()).collect() } else { vec![core] };
        let parts = |core| Parts { core, place: place.clone(), proviso: proviso.clone() };
        let cores = cores.into_iter().filter(|core: &BTreeSet<_>| !core.is_empty());
        cores.map(|core| Self { parts: parts(core), in_favour, is_enforced }).collect()
    }

    /// The rivals that it is about one of, if it is about nothing else.
    fn rival(&self) -> Option<&'static str> {
        rivals(self.parts.core.first().filter(|_| self.parts.core.len() == 1)?)
    }

    fn against(&self, old: &Self) -> Option<Contradiction> {
        let (ours, theirs) = (&self.parts, &old.parts);
        let clash = match (self.in_favour, old.in_favour) {
            (true, true) => ours.core != theirs.core && self.rival().is_some() && self.rival() == old.rival(),
            (true, false) => ours.core == theirs.core && theirs.proviso.is_subset(&ours.proviso),
            (false, true) => ours.core == theirs.core && ours.proviso.is_subset(&theirs.proviso),
            (false, false) => false,
        };
        // A ban reaches every place, but leave to do a thing in general lifts no ban on doing it somewhere.
        let covers = ours.place == theirs.place || (!self.in_favour && ours.place.is_subset(&theirs.place));
        let is_narrower = ours.place.is_superset(&theirs.place);
        clash.then_some(if covers { Whole } else { Part }).filter(|_| covers || is_narrower)
    }
}

#[cfg(test)]
mod tests {
    use user_rules::{Enforce, When};

    use super::*;

    fn rule(description: &str) -> Rule {
        Rule { description: description.into(), ..Rule::default() }
    }

    #[test]
    fn only_what_is_taken_back_is_contradicted() {
        let mut wrong = Vec::new();
        for (new, old, expected) in [
            ("Use npm, not pnpm", "Use pnpm, never npm", Some(Whole)),
            ("Use npm, not pnpm", "pnpm only", Some(Whole)),
            ("Install with npm", "Never use npm or yarn, it breaks the lockfile", Some(Whole)),
            ("We switched from pnpm back to npm", "Always use pnpm for installing packages", Some(Whole)),
            ("Use `uv` instead of poetry in this repo", "Poetry is the package manager", Some(Whole)),
            ("Indent with tabs", "Use two spaces", Some(Whole)),
            ("Never squash commits", "Squash commits before merging", Some(Whole)),
            ("Squash commits before merging", "Never squash commits", Some(Whole)),
            ("Force pushing is fine now", "Don't force push", Some(Whole)),
            ("You can push to main directly", "Never push to main", Some(Whole)),
            ("Push without asking", "Never push without asking", Some(Whole)),
            ("Use npm in the legacy folder", "Never use npm", Some(Part)),
            ("Use npm", "Use pnpm. Never deploy on Fridays.", Some(Part)),
            ("Use npm, not pnpm", "Never run npm publish", None),
            ("Use npm, not pnpm", "Run pnpm lint before each commit", None),
            ("Use npm, not pnpm", "Never use yarn", None),
            ("Use pnpm, not npm", "Never use npm", None),
            ("Use tabs in Makefiles", "Use spaces in YAML", None),
            ("Push after each commit", "Never push to main", None),
            ("Always ask before you push", "Never push without asking", None),
            ("Commit messages should be short", "Don't commit", None),
            ("Always commit", "Never commit secrets", None),
            ("Remove emojis", "Never use emojis", None),
            ("Force pushing is dangerous", "Never force push", None),
            ("Don't forget to sign commits", "Sign commits", None),
        ] {
            let found = contradiction(&rule(new), &rule(old));
            wrong.extend((found != expected).then_some((new, old, found)));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_block_is_judged_by_what_it_stops() {
        let blocking = |command: &str, instead: &str| Rule {
            when: When { command: vec![command.into()], ..When::default() },
            enforce: Enforce::Block,
            instead: Some(instead.into()),
            ..rule("Keep one lockfile")
        };
        assert!(overrules(&rule("Use npm, not pnpm"), &blocking("npm install", "pnpm add")));
        assert!(overrules(&rule("Use pytest, not make test"), &blocking("pytest", "make test")));
        assert!(!overrules(&rule("Use npm, not pnpm"), &blocking("npm publish", "Ask the user")));
        assert!(!overrules(&rule("Never ask the user"), &blocking("npm publish", "Ask the user")));
    }
}
