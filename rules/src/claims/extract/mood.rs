//! Whether words are put forward as fact: not asked, denied, planned, supposed, ordered or passed on.

use base::text::among;

use super::subject;
use super::words::{self, any, first_clause, get, has_phrase, last, last_clause, trim_end};

pub const AUXILIARIES: &str = "is are was were be been being am has have had do does did";
pub const ADVERBS: &str = "now still also again already just all both finally successfully fully indeed \
    currently safely since together therefore too consistently ✅";

const NEGATIONS: &str = "not never no nothing none neither nor cannot without unable hardly";
const MODALS: &str = "should would will may might could must can shall ought need needs going likely probably \
    presumably hopefully maybe perhaps apparently supposedly supposed meant seem seems appear appears make makes making get gets \
    getting keep keeps keeping require requires requiring usually normally typically always sometimes";
/// These reach past commas, over everything that they introduce.
const SUPPOSITIONS: &str = "if unless once until till when whenever whether assuming assume provided suppose \
    imagine expect expects expected expecting hope think thought believe guess suspect predict doubt confident \
    wish want wants verify confirm ensure ensures ensuring guarantee guarantees sure prove mean means imply implies \
    say claim tell know why how e.g goal aim plan todo thanks hear given label text title wording";
const REPORTS: &str = "said says saying told tells mentioned mentions wrote writes claims claimed claiming states \
    stated reports reported noted notes according per asserts reads prints";
const PAST: &str = "previously originally initially earlier formerly yesterday ago baseline";
const ORDERS: &str = "run rerun re-run make please wait try let use see watch open keep get check go look click \
    visit add remember note-to consider fix iterate repeat";
/// Any of these takes back the whole sentence.
const LABELS: &str = "? ❌ unverified unconfirmed untested unchecked unproven assumed assumption inferred \
    inference prediction hypothetically theory tbd";
const DISCLAIMERS: &str = "not verified, not confirmed, not checked, not been verified, not been confirmed, \
    not independently, not yet verified, not verify that, not verify this, not verify it, not confirm that, \
    not confirm this, not confirm it, not tested, from memory, on paper, by inspection, my guess";
/// Headings and labels under which nothing is a report of what happened.
const FRAMES: &str = "plan plans planned todo todos to-do goal goals criteria criterion requirement requirements \
    prerequisites preconditions unverified assumed assumptions untested expected expectation proposal proposed \
    recommendation recommendations suggested suggestion suggestions option options scenario scenarios example \
    examples usage instructions flow lifecycle condition conditions trigger remaining outstanding pending \
    hypothesis history timeline draft template baseline previously when if";
const FRAME_PHRASES: &str = "next step, next steps, to do, definition of, how to, how it, how the, what happens, \
    to verify, to test, to reproduce, to release, to deploy, to finish, not verified, not done, not yet, not run, \
    before merging, before you, for you, your turn, steps to, left to, follow up";

/// Whether the sentence states, as its writer's own fact, the predicate at `at`.
pub fn asserted(words: &[String], at: usize) -> bool {
    // A question after a dash leaves what came before it standing.
    let offer = words[at..].iter().position(|word| among(word, "— ;")).filter(|_| last(words) == "?");
    let words = &words[..offer.map_or(words.len(), |offer| at + offer)];
    let (before, after) = (&words[..at], &words[at + 1..]);
    let label = before.iter().position(|word| word == ":").map(|end| &before[..end]);
    !(withdraws(words)
        || label.is_some_and(|label| frames(label) || hedged(label))
        || supposed(before)
        || inverted(words, at)
        || awaited(before, &words[at])
        || denied(before)
        || qualified(after))
}

/// Whether a sentence is a question, or is labelled as not known to be so.
pub fn withdraws(words: &[String]) -> bool {
    any(words, LABELS)
        || has_phrase(words, DISCLAIMERS)
        || has_phrase(words, "; not run, : not run, ( not run")
}

/// Whether a heading or a label makes what stands under it something other than a report.
pub fn frames(label: &[String]) -> bool {
    let label = trim_end(label, &[":"]);
    let alone = label.len() == 1 && among(&label[0], "next before then later steps old after-merge");
    let retold = among(get(label, 0), "session commit") && words::number(get(label, 1)).is_some();
    alone || retold || (label.len() <= 6 && (any(label, FRAMES) || has_phrase(label, FRAME_PHRASES)))
}

/// Whether a passage ends by introducing a plan, a quotation or the like.
pub fn leads_in(passage: &str) -> bool {
    let Some(sentence) = words::sentences(passage).pop() else { return false };
    if last(&sentence.words) != ":" {
        return !sentence.text.ends_with(['.', '!']) && sentence.words.len() <= 4 && frames(&sentence.words);
    }
    frames(&sentence.words) || hedged(&sentence.words) || withdraws(&sentence.words)
}

fn hedged(lead: &[String]) -> bool {
    supposed(lead) || any(last_clause(trim_end(lead, &[":"])), "should would will could must need needs")
}

/// Whether `before` leaves a condition, an order or somebody else's word in force.
fn supposed(before: &[String]) -> bool {
    let part = &before[before.iter().rposition(|word| among(word, "; but however")).map_or(0, |at| at + 1)..];
    let opening = part.iter().position(|word| !among(word, "then now first next finally so and just only"));
    let opening = &part[opening.unwrap_or(part.len())..];
    let ordered = among(get(opening, 0), ORDERS)
        && opening.len() > 1
        && !words::is_joint(&opening[1])
        && !among(&opening[1], "is was has for of in test tests build vet results");
    let purpose = get(opening, 0) == "to" || has_phrase(opening, "as long as, as soon as, so that, in order");
    if ordered
        || purpose
        || among(get(opening, 0), "if unless once when whenever assuming until before according per")
    {
        return true;
    }
    let fresh_start = |at: &usize| {
        part[*at] == "—" || part[*at] == ")" || (part[*at] == "," && among(get(part, at + 1), "and so"))
    };
    let reach = &part[(0..part.len()).rfind(fresh_start).unwrap_or(0)..];
    // What a tool reports is the writer's own evidence.
    let hearsay =
        |at: usize| among(&reach[at], REPORTS) && (at == 0 || subject::topic(&reach[at - 1]).is_none());
    any(reach, SUPPOSITIONS)
        || has_phrase(
            reach,
            "in case, which tests, check that, checks that, asserts that, verifies that, requires that, enforces that",
        )
        || (0..reach.len()).any(hearsay)
}

/// A condition with no "if": "had the tests passed, it would have shipped", but not "had to fix it".
fn inverted(words: &[String], at: usize) -> bool {
    let start = words[..at].iter().rposition(|word| among(word, ", ; : — ( but so")).map_or(0, |at| at + 1);
    let opening = trim_end(&words[start..at], &[ADVERBS]);
    matches!(opening, [verb, subject, ..] if among(verb, "had were should") && subject != "to")
        && any(words, "would could might should will")
}

/// "After the tests pass", but not "after the fix all tests pass" or "after the tests passed".
fn awaited(before: &[String], predicate: &str) -> bool {
    let clause = last_clause(before);
    let Some(at) = clause.iter().rposition(|word| word == "after") else { return false };
    let subject = trim_end(&clause[at + 1..], &[AUXILIARIES]);
    let one_phrase =
        subject.len() <= 4 && !any(subject.get(1..).unwrap_or_default(), "the all every that this");
    one_phrase && !any(subject, "that this fixing") && (any(clause, "is are") || !predicate.ends_with("ed"))
}

/// Whether the clause that `before` ends in is negative or modal. One with no subject of its own, as in
/// "not been committed or pushed", shares the mood of the clause before it.
fn denied(before: &[String]) -> bool {
    let clause = last_clause(before);
    let past = any(clause, PAST) && !any(clause, "failing broken failed now");
    if any(clause, NEGATIONS) || any(clause, MODALS) || past || any(clause, "before you") {
        return true;
    }
    let Some((joint, earlier)) = before[..before.len() - clause.len()].split_last() else { return false };
    if joint == "so" && last(earlier) != "," {
        return true;
    }
    let bare = trim_end(clause, &[ADVERBS]).is_empty();
    let previous = last_clause(earlier);
    let shares = joint == "or"
        || previous.len() <= 1
        || [AUXILIARIES, MODALS, "not"].iter().any(|list| any(previous, list));
    bare && among(joint, "and or , then") && shares && denied(earlier)
}

/// Whether what follows a predicate makes it conditional, past, or true only somewhere else.
fn qualified(after: &[String]) -> bool {
    let clause = first_clause(after);
    let next = after[clause.len()..].iter().find(|word| !among(word, ", ( — but only"));
    any(
        clause,
        "if unless once when whenever until provided assuming before according per automatically vacuously",
    ) || any(clause, PAST)
        || next.is_some_and(|word| among(word, "if unless assuming provided according per"))
        || has_phrase(
            after,
            "for you ?, your machine, your end, your side, you said, you say, you mentioned, i think, \
            i believe, i expect, i assume, as far as, without my, without this change, without the fix, at that point, \
            at the time, last time, the old code, older commit, you could then",
        )
}

/// Whether the words just ahead of `at`, in its clause, deny it.
pub fn negated(words: &[String], at: usize) -> bool {
    let clause = last_clause(&words[..at]);
    any(&clause[clause.len().saturating_sub(4)..], NEGATIONS) || among(last(clause), "0 zero")
}
