//! The wordings that mark feedback, and those that take the mark away. To know one more, add it to a table.

use std::sync::LazyLock;

use base::text::among;
use regex::Regex;

use super::Kind::{self, *};
use super::pattern;

/// Pieces that the tables share. `<start>` is where an order can begin.
const PIECES: &[(&str, &str)] = &[
    (
        "<start>",
        r"(^|[,;:(—–-] ?|\b(and|but|so) )((no|nope|ok|okay|oh|hey|also|and|but|so|just|please|pls|plz|btw|actually|seriously|
          |remember( to| that)?|make sure( to| you)?|be sure to|(can|could|would) you|you (should|must|need to|have to)|
          |(i want|i need|i expect|i'd like|i would like) you to),? )*",
    ),
    // A verb's object with no "the" or "this" in it is a kind of thing, and not one thing.
    ("<kind>", r"(?<object> [^,.;:!]+)"),
    ("<dont>", r"(don'?t|do not)"),
    (
        "<habit>",
        r"(use|add|put|write|commit|push|run|create|leave|include|mock|edit|touch|modify|hard-?code|apologi[sz]e|ask|amend|
          |squash|rebase|merge|force|install|import|log|swallow|catch|wrap|guess|assume|explain|summari[sz]e|start|end|
          |mention|call|name|skip|disable|suppress|say|tell|reformat|abbreviate|introduce|prefix|sign|pad|claim|invent|make up)",
    ),
    (
        "<here>",
        r"(in|for|on|across|throughout) (this|our|my|all( my| our)?|any|every) (repo|repositor|project|code ?base|monorepo|team|shop|org)\w*",
    ),
];

/// How far a cue can be trusted.
#[derive(Clone, Copy, PartialEq)]
enum Strength {
    /// It says in so many words that it is meant to last.
    Firm,
    /// It might be about this task alone, or about what the product should do.
    Soft,
}
use Strength::*;

const CUES: &[(Kind, Strength, &str)] = &[
    (
        Praise,
        Firm,
        r"<start>keep (doing|on doing|that up|this up|it up)\b|<start>(do )?more of (this|that)\b",
    ),
    (
        Praise,
        Firm,
        r"<start>(do|write|keep) (it|that|this|them)( (like (this|that)|th(is|at) way))? (every time|always|each time)",
    ),
    (
        Praise,
        Firm,
        r"\bi (really |do )?(like|love|appreciate)d? (it when|how|that|the way|when) you\b|^(love|like) (how|that|the way) you\b",
    ),
    (
        Praise,
        Firm,
        r"\b(exactly|just) (how|the way|the (kind|sort|level|style|format) of [\w ]+) i (like|want|prefer)\b",
    ),
    (
        Praise,
        Soft,
        r"\b(good|great|nice|right|smart) (call|move|instinct|habit|thinking) (on |to |\w+ing )|\bwas (exactly )?the right (call|approach|move)",
    ),
    (
        Correction,
        Firm,
        r"\b(i('ve| have)?|we('ve| have)?) (already |just )?(told|asked) you\b.*\b(not|never|always|stop|before|times|twice|already|don'?t|no)\b",
    ),
    (
        Correction,
        Firm,
        r"\bhow many times\b.*\b(tell|told|say|said|ask|remind)|\bfor the (last|\w+th|third|second) time\b|\bi keep (telling|asking|having to)",
    ),
    (
        Correction,
        Firm,
        r"<start>(why do )?you (keep|always|constantly) (on )?(\w+ing|forget|add|skip|leave|do this)\b",
    ),
    (
        Correction,
        Firm,
        r"<start>(<dont> ever|never ever|never again)\b|<start>(<dont>|never) .*\b(again|any ?more|ever)\b",
    ),
    (Correction, Soft, r"<start>(stop|quit) (\w+ing)\b|<start>(no more|enough with) \w+"),
    (
        Correction,
        Soft,
        r"<start><dont> .*\b(without (asking|checking|telling|my|running|confirm)|unless i\b)",
    ),
    (
        Correction,
        Soft,
        r"<start>you (should(n'?t| not)( have| be| ever)?|must not|mustn'?t|are not (allowed|supposed) to) \w+",
    ),
    (
        Correction,
        Soft,
        r"^(no+|nope|wrong|again)\b.*\b(we (use|don'?t|do not|only|keep|put|write|run|deploy|name|call)|use \S+( \S+)?,? (not|instead of|rather than) )",
    ),
    (
        Correction,
        Soft,
        r"\bnot how we\b|<start>we <dont> (<habit>|do|allow)\b|<start>we use .*\b(not|here|instead|never|only|everywhere)\b",
    ),
    (
        Preference,
        Firm,
        r"\b(from now on|from here on|going forwards?|moving forward|henceforth|for future reference|as a (general )?rule|rule of thumb)\b",
    ),
    (
        Preference,
        Firm,
        r"<start>(in (the )?future|next time|for next time|for the future|in general)\b,? (please|just|always|never|<dont>|do|when|if|you|i|keep|make|check|give|show|try|prefer|<habit>)\b",
    ),
    (
        Preference,
        Firm,
        r"\b(standing|house|general|hard|new|ground|team) (rule|instruction|preference|convention)\b( here| for \w+)?( is|:|,)|\b(our|my|the team'?s?) (convention|policy|rule|preference|standard) (here )?is\b|\b(all|any|every) future\b",
    ),
    (
        Preference,
        Firm,
        r"<start>(whenever|every time|any ?time|each time) (you|i ask|i say)\b.*(, ?| )(please|always|make sure|also|check|update|give|show|keep|<habit>)\b",
    ),
    (
        Preference,
        Firm,
        r"\bi (always|never|generally|usually) (want|prefer|like)\b|\bi <dont> ever want\b|\bi (hate|dislike|can'?t stand|<dont> like) (it )?when you\b",
    ),
    (Preference, Soft, r"<start>(we (should |must )?)?(always|never) (?<verb>[a-z-]+)"),
    (
        Preference,
        Soft,
        r"\bi (much |really |strongly )?prefer\b|<start>prefer .*\b(over|to)\b|\bi like (my|our) |<start>(by default,? <habit>|default to \w+ing)",
    ),
    (
        Preference,
        Soft,
        r"<start>when(ever)? (you('re)? \w+|\w+ing)\b[^,]*, ?(please )?(always|never|<dont>|use|keep|put|prefer|include|give|show)\b",
    ),
    (
        Preference,
        Soft,
        r"<here>[,:]? (we|always|never|use|all|<dont>)\b|<start>(we |only |<dont> )?(use|keep|write|put|prefer|avoid|no)\b.*<here>",
    ),
    (
        Preference,
        Soft,
        r"<start>(<dont> )?(<habit>|keep)\b.*(, always|\b(every time|at all times|no exceptions|(before|after) (every|each|any) (commit|push|change|edit|pr)\w*))\W*$",
    ),
    (
        Praise,
        Soft,
        r"\b(exactly|just) the right (level|amount|length|format|tone|size|style|kind|way)\b|\b(that|this)('s| is) (how|the way) i (like|want)\b",
    ),
    (Correction, Soft, r"<start>(<dont> <habit>|avoid( using)?)<kind>"),
    (
        Correction,
        Soft,
        r"\bi('d| would) (rather|prefer( it)?( if| that)?) you\b|\bi (hate|dislike|can'?t stand|<dont> (like|want))<kind>",
    ),
    (
        Preference,
        Firm,
        r"\b(that'?s|this is|that is|consider (it|that|this)|make (it|that|this)) an? (\w+ )?(rule|habit)\b|\b(house|team) style( is|:)|^(rule|convention|preference):",
    ),
    (
        Preference,
        Firm,
        r"^(always|every time|ever|no exceptions)[.!]*$|\bremember (this|that)( for \w+( \w+)?)?[.!:]",
    ),
    (
        Preference,
        Soft,
        r"<start>((keep|bear) in mind|remember|for the record|fyi|note)[,:]? (that )?(we (use|only|target|support|deploy|keep|run|<dont>)|our \w+|(\w+ ){1,2}(go|goes|live|lives|belong|must|always|never))\b",
    ),
    (
        Preference,
        Soft,
        r"(<start>(use|<dont>|no)|, not)\b.*\b(in (all|any|every) [a-z-]+|everywhere|anywhere|across the board)\b",
    ),
    (
        Preference,
        Soft,
        r"^(all|every|each) (new )?(\w+ ){1,3}(must|needs? to|ha(s|ve) to)\b|\b(commits?( messages)?|prs|branch names|answers|replies|responses|comments) (here )?(should|must)\b",
    ),
];

/// What a sentence is not feedback with, whatever else it says.
const NEVER: &str = r"\bnever ?mind\b|\b<dont> (worry|bother|know|think|care|see|understand|remember|mind)\b|
    |\b(says?|said|wrote|claims?|states?|suggests?|recommends?|insists?|thinks?|told (me|us)|tells (me|us|you))\b,? (that |to |we |you |i |it )*(should |must )?(always|never|not|<dont>|from now|stop|prefer)|
    |\baccording to\b|\b(just kidding|jk|hypothetically|what if|suppose|imagine|pretend)\b|
    |\b(just )?(this once|for once)\b|\b(for|in|during) (the rest of )?this (task|session|chat|conversation|one)\b";

/// What ties a sentence, or with a soft cue the whole prompt, to the task at hand.
const PASSING: &str = r"\b(for now|right now|this time|this once|today|tonight|for the moment|for the time being|temporar\w+|yet|until|
    |(for|in|on) this (one|case|task|pr|ticket|change|run|commit|branch|file|function|test|script|demo|spike|session))\b";

/// A request to build something, after which "always" and "never" describe that thing.
const BUILDS: &str = r"(^|[.!?] )(please |can you |now )?(write|implement|build|create|add|make|generate|design|change|update) (me )?(a|an|the|it)\b";

/// What follows "always" or "never" in a remark that is no order, or in one to a program.
const NOT_ORDERS: &str = "been had was were is are has have got seen heard thought knew saw did done made ran went said \
    the a an in on at so too good nice happy fun glad a gonna mind again before once really quite true false null zero \
    empty return throw render display redirect retry fire";

/// Words that a sentence can be made of without saying what it is about.
const EMPTY: &str = "no not never ever always again don dont stop keep doing more like love way please thanks thank ok yes \
    good great perfect nice exactly just really now going forward future next time times every each many tell told \
    already before up last remember want right wrong say ask asked all one thing same rule general thats habit exceptions";

fn compile(table: &str) -> Regex {
    pattern(&PIECES.iter().fold(table.to_owned(), |table, (name, piece)| table.replace(name, piece)))
}

/// The kind of feedback that `sentence` is, given the `whole` of what the user wrote. Both are in lower case.
pub(super) fn kind(sentence: &str, whole: &str) -> Option<Kind> {
    static COMPILED: LazyLock<Vec<Regex>> = LazyLock::new(|| CUES.iter().map(|cue| compile(cue.2)).collect());
    static VETOES: LazyLock<[Regex; 3]> = LazyLock::new(|| [NEVER, PASSING, BUILDS].map(compile));
    let [never, passing, builds] = &*VETOES;
    let (&(kind, ..), _) = CUES.iter().zip(&*COMPILED).find(|((_, strength, _), cue)| {
        let orders = |found: regex::Captures| {
            found.name("verb").is_none_or(|verb| is_order(verb.as_str()))
                && found.name("object").is_none_or(|object| is_general(object.as_str()))
        };
        cue.captures_iter(sentence).any(orders)
            && (*strength == Firm || !(passing.is_match(whole) || builds.is_match(whole)))
    })?;
    (!never.is_match(sentence) && !is_question(sentence)).then_some(kind)
}

fn is_order(verb: &str) -> bool {
    let inflected = (verb.ends_with('s') && !verb.ends_with("ss") && verb != "focus")
        || (verb.ends_with("ed") && !verb.ends_with("eed") && verb != "embed")
        || (verb.ends_with("ing") && verb.len() > 5);
    !inflected && !among(verb, NOT_ORDERS)
}

/// Whether an object names things of a kind: it has a plural or a setting, and points at nothing at hand.
fn is_general(object: &str) -> bool {
    const POINTING: &str = "the this that these those it them its there here now anything any else me to";
    let words: Vec<_> = memory::words::all(object).collect();
    let is_broad =
        |word: &String| (word.ends_with('s') && !word.ends_with("ss")) || among(word, "in for when");
    words.iter().any(is_broad) && !words.iter().any(|word| among(word, POINTING))
}

/// A request or a reproach may be put as a question. Any other question asks, and tells nothing.
fn is_question(sentence: &str) -> bool {
    static ASKS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"\?\W*$|^(should|shall|is|are|does|did|what|which|why|how|do (we|you|i))\b",
            r"\b(can|could|would|will) you\b|^(how many times|why do you (keep|always))|, ok(ay)?\?",
        ]
        .map(pattern)
    });
    ASKS[0].is_match(sentence) && !ASKS[1].is_match(sentence)
}

/// Whether a sentence says what it is about.
pub(super) fn has_subject(sentence: &str) -> bool {
    memory::words::telling(sentence).any(|word| !among(&word, EMPTY))
}
