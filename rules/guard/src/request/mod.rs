//! Whether the user's words ask for an act. They are read by the classes in [`words`], and in doubt they do not.

mod everything;
mod offers;
mod prose;
mod pushing;
mod reviewing;
#[cfg(test)]
mod tests;
mod words;
mod writing;

use std::path::{Path, PathBuf};

use base::layout::HostProgram;
use base::paths;
use base::text::{Among, among};

pub use self::offers::question;
pub use self::prose::own_words;
use self::prose::{Clause, ClauseMood};
use self::words::*;

/// What a house rule stops unless it was asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Push {
        branch: String,
        /// The remote, unless it is the usual one.
        remote: Option<String>,
        /// The repository, unless it is the project's.
        repository: Option<PathBuf>,
    },
    /// Skipping the hooks of this git verb.
    SkipHooks(String),
    /// Changing the repository at this root.
    Write(PathBuf),
    /// Deleting this merged branch on a remote.
    DeleteBranch(String),
    /// Committing every change in the work tree, whoever made it.
    CommitAll,
    /// A review by this program.
    Review(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Asks,
    /// It asks from now on.
    AsksAlways,
    /// It forbids the act, or takes a request back.
    Refuses,
}

/// One prompt, and what its words refer to.
#[derive(Debug, Clone, Copy)]
pub struct Said<'a> {
    /// Its [`own_words`].
    pub words: &'a str,
    /// The agent's [`question`] before it.
    pub question: Option<&'a str>,
    /// The branch that was checked out.
    pub branch: Option<&'a str>,
    /// Some prompt of the session names the other repository that the act is in, so "both repos" takes it in.
    pub is_discussed: bool,
    /// Those that may be asked for a review.
    pub hosts: &'a [HostProgram],
    pub project: &'a Path,
    pub user: &'a Path,
}

impl Said<'_> {
    /// What the prompt says of `act`, if anything. Its last word on it counts.
    pub fn stance(&self, act: &Act) -> Option<Stance> {
        let clauses = prose::clauses(self.words, false);
        self.read(&clauses, act)
            .or_else(|| self.read(&offers::taken(self.question?, self.words, &clauses)?, act))
    }

    /// Whether the prompt names the repository that `act` writes in.
    pub fn names(&self, act: &Act) -> bool {
        matches!(act, Act::Write(root) if self.mentions(&prose::clauses(self.words, false), root))
    }

    fn mentions(&self, clauses: &[Clause], root: &Path) -> bool {
        clauses.iter().any(|clause| self.mention(clause, root).is_some())
    }

    fn read(&self, clauses: &[Clause], act: &Act) -> Option<Stance> {
        let reading = ClauseReader { said: self, clauses };
        clauses.iter().enumerate().rev().find_map(|(at, clause)| {
            let asks = match act {
                // Only a review can be asked for by a question, which is then put to the reviewer.
                _ if clause.mood == ClauseMood::Idle && !matches!(act, Act::Review(_)) => return None,
                _ if clause.is_retraction() => false,
                Act::Push { branch, remote, repository } => {
                    let is_named = remote.iter().all(|remote| reading.has(&remote.to_lowercase()))
                        && repository.iter().all(|root| self.mentions(clauses, root));
                    let asks = reading.push(at, &branch.to_lowercase(), remote.as_deref());
                    asks.filter(|asks| is_named || !asks)?
                }
                Act::SkipHooks(verb) => skip_hooks(clause, verb, reading.has(HOOKS))?,
                Act::Write(root) => reading.write(at, root)?,
                Act::DeleteBranch(name) => reading.delete_branch(at, &name.to_lowercase())?,
                Act::CommitAll => everything::read(clause, clauses.get(at + 1))?,
                Act::Review(program) => reviewing::read(clause, program, self.hosts)?,
            };
            Some(match asks {
                true if clause.stands => Stance::AsksAlways,
                true => Stance::Asks,
                false => Stance::Refuses,
            })
        })
    }

    /// Where `clause` names the repository at `root`: by a path into it, by its name, or as "the web repo".
    fn mention(&self, clause: &Clause, root: &Path) -> Option<usize> {
        let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let (root, project, user) = (lower(root), lower(self.project), lower(self.user));
        let name = paths::name(&root);
        let is_part = |word: &str, of: &str| of.split(['-', '_', '.']).any(|part| part == word);
        clause.words.iter().enumerate().position(|(at, word)| {
            let path = paths::normalize(&project.join(paths::expand_home(Path::new(word), &user)));
            let is_called = among(clause.word(at + 1), REPOSITORIES);
            (word.contains('/') && path.starts_with(&root) && !path.starts_with(&project))
                || (word == name && (is_called || name.contains(['-', '_'])))
                || (is_called && self.is_discussed && among(word, "both other two"))
                || (is_called && is_part(word, name) && !is_part(word, paths::name(&project)))
        })
    }
}

/// Each reader says whether a clause asks for the act or refuses it, or that it does neither.
struct ClauseReader<'a> {
    said: &'a Said<'a>,
    clauses: &'a [Clause],
}

impl ClauseReader<'_> {
    fn has(&self, class: &str) -> bool {
        self.clauses.iter().any(|clause| clause.has(class))
    }

    fn delete_branch(&self, at: usize, name: &str) -> Option<bool> {
        let clause = &self.clauses[at];
        let is_it =
            |word: &String| word == name || word.split_once('/').is_some_and(|(_, rest)| rest == name);
        let names_it = |clause: &Clause| clause.words.iter().any(is_it);
        let names_other =
            |clause: &Clause| !names_it(clause) && clause.words.iter().any(|word| word.contains('/'));
        let is_remote = |clause: &Clause| {
            clause.has(REMOTES) || clause.words.iter().any(|word| word.starts_with("origin/"))
        };
        if clause.mood == ClauseMood::Against || clause.order(KEEP).is_some() {
            let is_about = names_it(clause)
                || (!names_other(clause)
                    && (clause.has(BRANCHES) || clause.has(DELETE) || is_remote(clause)));
            return (is_about && !clause.has(LOCAL)).then_some(false);
        }
        let is_typed = || clause.order(PUSH).filter(|_| clause.has("--delete"));
        let gets_rid = || clause.order("get").filter(|_| clause.has("rid"));
        let verb = clause.order(DELETE).or_else(gets_rid).or_else(is_typed)?;
        // "Delete the branch locally and on the remote" and "delete a/b and c/d" go on in a clause with no verb.
        let goes_on =
            |next: &&Clause| next.mood == ClauseMood::Plain && next.words.len() <= 4 && !next.has(USE);
        let whole = || [clause].into_iter().chain(self.clauses[at + 1..].iter().take(2).take_while(goes_on));
        let earlier = self.clauses[..at].iter().rfind(|clause| names_it(clause) || names_other(clause));
        let is_meant = match earlier {
            _ if whole().any(names_it) => true,
            _ if names_other(clause) => false,
            _ if clause.has("branches") => whole().any(|it| it.has(SPENT)),
            Some(earlier) => {
                names_it(earlier) && (clause.has(BRANCHES) || among(clause.word(verb + 1), PRONOUNS))
            }
            None => whole().any(|it| it.has(BRANCHES)) || (is_remote(clause) && self.has(BRANCHES)),
        };
        (is_meant && (whole().any(is_remote) || !whole().any(|it| it.has(LOCAL)))).then_some(true)
    }
}

/// `are_named` is whether the prompt speaks of hooks anywhere, so that "skip them" means those.
fn skip_hooks(clause: &Clause, verb: &str, are_named: bool) -> Option<bool> {
    // "Commit with --no-verify" says nothing of the push.
    let is_for = |verb: &str| {
        clause.words.iter().any(|word| word.trim_start_matches("pre-").trim_end_matches('s') == verb)
    };
    let is_for_it = is_for(verb) || !["commit", "push"].into_iter().any(is_for);
    // Before a noun, as in "the hook tests", they are some other hooks.
    let are_hooks = |at: usize| {
        among(clause.word(at), HOOKS)
            && (!clause.is_unclassed(at + 1) || among(clause.word(at + 1), HOOK_PARTS))
    };
    if clause.words.starts_with(&["do", "not", "run"].map(String::from)) && (3..5).any(are_hooks) {
        return is_for_it.then_some(true);
    }
    let is_of_hooks = |skip: &usize| {
        (*skip..skip + 4).any(are_hooks) || (are_named && among(clause.word(skip + 1), "it them"))
    };
    let short = || clause.find("-n").filter(|_| clause.has("commit"));
    let at = clause.find(NO_VERIFY).or_else(short).or_else(|| clause.find(SKIP).filter(is_of_hooks))?;
    let is_negated = clause.is_negated_before(at) || clause.words[..at].any_among("remove drop rid");
    if is_negated || (clause.mood == ClauseMood::Against && clause.word(0) != "without") {
        return Some(false);
    }
    let is_allowed = at == 0 && (clause.words.len() == 1 || clause.has(ALLOWED));
    let is_ordered = clause.order(USE).is_some() && !clause.has(TOPICS);
    ((is_allowed || is_ordered) && is_for_it).then_some(true)
}
