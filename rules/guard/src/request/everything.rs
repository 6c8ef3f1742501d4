//! Whether the user asks for every change in the work tree to be committed, whoever made it.

use base::text::{Among, among};

use super::prose::{Clause, ClauseMood};
use super::words::PUSH;

const COMMIT: &str = "commit stage checkin commitea committe";
/// They mean a commit only where git is the topic.
const VAGUE: &str = "add include take save check";
const EVERYTHING: &str = "everything all whatever whole entire everyone everybody todo tout alles tudo";
/// How git spells it.
const OPTIONS: &str = "-a -am --all";
/// They narrow it to the agent's own work, or leave some out.
const NARROWS: &str = "your yours you only just except excluding besides apart related relevant belonging";
/// What "all" may go on to, and still mean all.
const CHANGES: &str = "the of it this that them these those current pending outstanding uncommitted unstaged local open \
    remaining modified changed untracked and in as with to at now please pls up for then too including";
const ENDS: &str = "changes change files work edits modifications stuff tree repo repository";
/// Whose work it is to be as well.
const OTHERS: &str = "session sessions agent agents";

/// Whether a clause asks for it or refuses it, or `None` if it does neither. `next` is the clause after it.
pub(super) fn read(clause: &Clause, next: Option<&Clause>) -> Option<bool> {
    let is_of_git = clause.has("git commit") || next.is_some_and(|next| next.order(COMMIT).is_some());
    let names_others = clause.has(OTHERS) && clause.has("other others another both");
    if clause.mood == ClauseMood::Against {
        let is_about = clause.has(COMMIT) || clause.has(VAGUE) || names_others;
        return (is_about && !clause.has("message hooks")).then_some(false);
    }
    let vague = clause.order(VAGUE).filter(|_| is_of_git || names_others);
    let verb = clause.order(COMMIT).or(clause.order(PUSH)).or(vague)?;
    let rest = &clause.words[verb + 1..];
    let rest = &rest[..rest.iter().position(|word| among(word, "with as message -m")).unwrap_or(rest.len())];
    let is_excepted =
        next.is_some_and(|next| among(next.word(0), "except excluding apart not") && !next.has(PUSH));
    if is_excepted || (rest.any_among(NARROWS) && !names_others) {
        return Some(false);
    }
    let is_all = |at: usize| {
        let what = rest[at + 1..].iter().find(|word| !among(word, CHANGES));
        among(&rest[at], EVERYTHING) && (rest[at] != "all" || what.is_none_or(|word| among(word, ENDS)))
    };
    let is_spelled = clause.has("git") && rest.any_among(OPTIONS);
    (names_others || is_spelled || (0..rest.len()).any(is_all)).then_some(true)
}
