//! What a handoff must say of itself. The next session acts on it without having seen any of it happen, so each
//! section tells what was observed from what was not.

mod sections;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{HashMap, HashSet};

use base::effect::UNKNOWN;
use base::text::one_line;

use self::sections::{ProseLine, Section};
use self::words::Label;

/// A handoff that is not fit to be left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub section: String,
    /// The hedge in a VERIFIED section, or `None` if the section has no label.
    pub hedge: Option<String>,
}

/// What is new in a handoff.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Review {
    pub faults: Vec<Fault>,
    /// What it newly calls VERIFIED, without the labels: each section's title, and its lines.
    pub verified: Vec<(String, String)>,
}

impl Fault {
    pub fn reason(&self) -> String {
        match &self.hedge {
            Some(hedge) => format!("The section \"{}\" is VERIFIED, yet it says \"{hedge}\".", self.section),
            None => format!("The section \"{}\" does not say how it is known.", self.section),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self.hedge {
            Some(_) => "State only what you saw, or label that part UNVERIFIED or ASSUMED.",
            None => "Put VERIFIED (you saw it), UNVERIFIED (you did not check) or ASSUMED in its heading.",
        }
    }
}

/// Reviews what `after` adds to `before`. What was already there is never held against a write.
pub fn review(before: &str, after: &str) -> Review {
    let old = sections::read(before);
    let vouched: HashSet<_> = old.iter().flat_map(verified).map(|line| line.text.trim()).collect();
    let placed: HashSet<_> =
        old.iter().flat_map(|old| verified(old).map(|line| (old.title, line.text))).collect();
    // Each old section with no label excuses one of its name, so a second "Status" is new.
    let mut excused: HashMap<&str, usize> = HashMap::new();
    old.iter().filter(|old| old.lacks_label).for_each(|old| *excused.entry(old.title).or_default() += 1);
    let mut review = Review::default();
    for section in sections::read(after) {
        let name = one_line(&section.title.replace(UNKNOWN, "…"), 80);
        if section.lacks_label {
            match excused.get_mut(section.title) {
                Some(left @ 1..) => *left -= 1,
                _ => review.faults.push(Fault { section: name.clone(), hedge: None }),
            }
        }
        let passages = section.lines.chunk_by(|above, line| line.wraps && line.label == above.label);
        let hedge = passages
            .filter(|passage| passage[0].label == Some(Label::Verified))
            .find_map(|passage| new_hedge(passage, &vouched));
        review.faults.extend(hedge.map(|hedge| Fault { section: name.clone(), hedge: Some(hedge) }));
        // A claim is audited even if an earlier section made it in the same words.
        let kept = |line: &ProseLine| placed.contains(&(section.title, line.text));
        let prose = prose(&section, |line| line.label == Some(Label::Verified) && !kept(line));
        review.verified.extend((!prose.is_empty()).then_some((name, prose)));
    }
    review
}

/// The `wanted` lines of a section, without their labels. Only a line that was wrapped runs on from the one above.
fn prose(section: &Section, wanted: impl Fn(&ProseLine) -> bool) -> String {
    let (mut prose, mut follows) = (String::new(), false);
    for line in &section.lines {
        if wanted(line) {
            let runs_on = follows && line.wraps && !words::opens_with_label(line.text);
            prose.extend([if runs_on { "\n" } else { "\n\n" }, &words::unlabel(line.text)]);
        }
        follows = wanted(line);
    }
    prose.trim().to_owned()
}

/// The first hedge in a passage that its `old` lines did not hold. It is read whole, since a phrase or a quotation
/// may be wrapped anywhere.
fn new_hedge(passage: &[ProseLine], old: &HashSet<&str>) -> Option<String> {
    let lines = passage.iter().map(|line| line.text.trim());
    if lines.clone().all(|line| old.contains(line)) {
        return None;
    }
    let kept: Vec<_> = lines.clone().filter(|line| old.contains(line)).collect();
    let mut excused: HashMap<String, isize> = HashMap::new();
    words::hedges(&kept.join(" ")).into_iter().for_each(|hedge| *excused.entry(hedge).or_default() += 1);
    words::hedges(&lines.collect::<Vec<_>>().join(" ")).into_iter().find(|hedge| {
        let left = excused.entry(hedge.clone()).or_default();
        *left -= 1;
        *left < 0
    })
}

fn verified<'a, 'b>(section: &'b Section<'a>) -> impl Iterator<Item = &'b ProseLine<'a>> {
    section.lines.iter().filter(|line| line.label == Some(Label::Verified))
}
