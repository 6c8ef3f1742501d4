//! Commands that have another model review the work, which spends the user's money.
//!
//! The hook keeps the count, and knows whether the user asked.

use base::effect::Run;
use base::text::{among, one_line};
use base::{Effect, Fallback, Stop, paths};

use super::{Situation, rule};
use shell::table::{self, Starts};
use user_rules::phrase::fold;

const NAME: [&str; 2] = ["harness", "review"];

/// The hosts' own commands for a review.
const HOST_REVIEWS: &str = "review ultrareview /review /code-review /security-review /ultrareview";

/// The runs among `effects` that start a review.
pub fn starts(effects: &[Effect]) -> impl Iterator<Item = &Run> {
    base::effect::runs(effects).filter(|run| is_one(run))
}

pub fn is_one(run: &Run) -> bool {
    !run.command.dry_run && (is_ours(run) || has_host_review(run))
}

fn is_ours(run: &Run) -> bool {
    run.program == NAME[0] && run.verb() == NAME[1]
}

/// Stops the routes that could not be counted.
pub fn uncountable(run: &Run, situation: &Situation) -> Option<Stop> {
    let is_behind = |starts| run.wrappers().any(|wrapper| table::row(wrapper).starts == starts);
    let why = if is_one(run) && (run.flow.repeated || is_behind(Starts::Repeatedly)) {
        "could start any number of reviews here"
    } else if (table::of(&run.command).starts == Starts::OutOfSight && hands_one_on(run, situation))
        || (is_one(run) && is_behind(Starts::OutOfSight))
    {
        "would start a review where it cannot be counted"
    } else {
        return None;
    };
    let line = one_line(&run.line(), 100);
    let (before, after) = ("If the user asked for a review, run", " once. If not, offer it to them.");
    let instead = Fallback::command(before, format!("{} review", situation.harness), after);
    Some(Stop::new(rule::REVIEW, &line, format!("`{line}` {why}."), instead))
}

fn hands_one_on(run: &Run, situation: &Situation) -> bool {
    let words = run.args.iter().chain(&run.stdin).flat_map(|text| text.split_whitespace());
    let words: Vec<_> = words.map(|word| paths::name(word.trim_matches(['\'', '"', ';']).as_ref())).collect();
    let reviews = |name| name == NAME[0] || situation.hosts.programs().iter().any(|it| among(name, it.names));
    words.windows(2).any(|pair| pair[1] == NAME[1] && reviews(pair[0]))
}

fn has_host_review(run: &Run) -> bool {
    if !table::prompts(&run.command) {
        return false;
    }
    let args = run.command.args();
    let mut prompts = args.operands.iter().copied().chain(run.stdin.as_deref());
    prompts.any(asks_a_model_to_review)
        || args.options.iter().any(|(name, _)| name == "--agent")
            && run.args.iter().any(|arg| arg.ends_with("reviewer"))
}

/// The verb or the role, and not the noun in "fix the review page".
fn asks_a_model_to_review(prompt: &str) -> bool {
    const LEADS: &str =
        "and code please then to you adversarially carefully critically independently thoroughly";
    let asks = |sentence: &str| {
        let words: Vec<_> = sentence.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let is_verb = |at: usize| at == 0 || among(words[at - 1], LEADS) || words.get(at + 1) == Some(&"of");
        let is_role = |at: usize| {
            words[at] == "reviewer" && (words.starts_with(&["you", "are"]) || words[..at].contains(&"as"))
        };
        (0..words.len()).any(|at| among(words[at], HOST_REVIEWS) && is_verb(at) || is_role(at))
    };
    prompt.lines().any(|line| fold(line).split(['.', ':', ';', '!', '?']).any(asks))
}
