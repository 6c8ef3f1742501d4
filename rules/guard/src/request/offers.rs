//! What an agent offers at the end of a turn, and which of it the user's reply takes up.

use language::Class::*;
use language::Words;

use base::text::among;

use super::prose::{self, Clause, ClauseMood, READER};
use super::words::*;

/// How near the end a question must be.
const LAST_LINES: usize = 3;
/// How far above it a plan or a list of options may start.
const PLAN_LINES: usize = 8;

/// The end of an agent's message, if it has an offer or options that a short reply could take up.
pub fn question(message: &str) -> Option<String> {
    let lines = message.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```"));
    let mut lines: Vec<_> = lines.rev().take(LAST_LINES + PLAN_LINES).collect();
    lines.reverse();
    let end = lines.join("\n");
    if options(&end).len() > 1 { Some(end) } else { offer(&end) }
}

/// The part of `question` that a reply of these `words` and `clauses` agrees to.
pub(super) fn taken(question: &str, words: &str, clauses: &[Clause]) -> Option<Vec<Clause>> {
    if is_yes(clauses) {
        // To a statement, "OK" may only say that it was read.
        let is_urged = |clause: &Clause| clause.has(FIRM_YES) || clause.has(URGES);
        let offer = offer(question).filter(|it| it.contains(['?', '？']) || clauses.iter().any(is_urged))?;
        return Some(prose::clauses(&offer, true));
    }
    let options = options(question);
    let picked = picks(words)?.into_iter().map(|at| options.get(at).map(String::as_str));
    // An option that is picked is as good as said, unless it leaves the deed to the user.
    let mut picked = prose::clauses(&picked.collect::<Option<Vec<_>>>()?.join("\n"), false);
    picked.retain(|clause| clause.mood == ClauseMood::Against || !(clause.has("you") || clause.has(BY_HAND)));
    Some(picked)
}

/// The question with which a message ends, or a last sentence that waits for the user's word. A bare "Proceed?" brings
/// the plan above it along.
fn offer(message: &str) -> Option<String> {
    let lines: Vec<_> = message.lines().rev().collect();
    let asking = lines.iter().take(LAST_LINES).position(|line| line.contains(['?', '？']));
    let at = asking.unwrap_or(0);
    let mut sentences = READER.read(lines.get(at)?).into_iter();
    let asked = sentences.rfind(|sentence| asking.is_none() || sentence.text.contains(['?', '？']))?;
    let words = asked.words.trim_end(|word| word.is(Question));
    let is_own =
        words.windows(2).any(|pair| pair[0].is(Speaker) && (pair[1].is(Modal) || pair[1].among("to know")));
    let waits = words.any("ready_to") || (is_own && (words.has(Listener) || words.any("say")));
    // A yes does not choose.
    let is_choice = (words.any("or") && !words.end().is(Negation)) || words.at(0).is(Interrogative);
    let is_bare = words
        .iter()
        .all(|word| prose::leads(&word.text, word.classes) || word.among(OFFERS) || word.among(FILLERS));
    let plan: Vec<_> = lines[at..].iter().take(PLAN_LINES).rev().copied().collect();
    let offer = if is_bare && asking.is_some() { plan.join("\n") } else { asked.text.to_owned() };
    (!is_choice && (asking.is_some() || waits)).then_some(offer)
}

/// Whether a prompt agrees with no reserve. It may go on to ask for more.
fn is_yes(clauses: &[Clause]) -> bool {
    let agrees =
        |clause: &Clause| clause.is_only(YES) || clause.is_only(OUTCOMES) || clause.is_only("please thanks");
    let is_firm = clauses.first().is_some_and(|first| agrees(first) && first.has(FIRM_YES));
    let adds = |clause: &Clause| {
        is_firm && !clause.has(RESERVES) && !clause.has(STEPS) && !among(clause.word(0), TOWARDS)
    };
    clauses.iter().any(|clause| clause.is_only(YES))
        && clauses.iter().all(|clause| clause.mood == ClauseMood::Plain && (agrees(clause) || adds(clause)))
}

/// The items of the last list in `message` that is numbered or lettered. Each ends with its line.
fn options(message: &str) -> Vec<String> {
    let mut items = Vec::<String>::new();
    for line in message.lines() {
        let mut is_open = false;
        for (at, word) in line.replace('*', "").split_whitespace().enumerate() {
            let label = word.strip_suffix(['.', ')', ':']).map(|label| label.trim_start_matches('('));
            match label.filter(|label| label.len() == 1).and_then(place) {
                Some(0) if at == 0 || !is_open => (items, is_open) = (vec![String::new()], true),
                Some(next) if next == items.len() => {
                    items.push(String::new());
                    is_open = true;
                }
                _ => {
                    items.last_mut().filter(|_| is_open).into_iter().for_each(|item| item.extend([word, " "]))
                }
            }
        }
    }
    items
}

/// The places in a list that a reply picks, if it does nothing else: "1", "the second one", "go with A and C".
fn picks(reply: &str) -> Option<Vec<usize>> {
    let reply = reply.to_lowercase().replace(['\'', '’'], "");
    let words = reply.split(|c: char| c.is_whitespace() || ",.!#()&+".contains(c));
    words.filter(|word| !word.is_empty() && !among(word, PICKING) && !among(word, YES)).map(place).collect()
}

fn place(word: &str) -> Option<usize> {
    PLACES.iter().position(|names| among(&word.to_lowercase(), names))
}
