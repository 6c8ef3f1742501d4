//! Whether the user's words ask for an act. They are read by the classes in [`words`], and in doubt they do not.

mod everything;
mod prose;
#[cfg(test)]
mod tests;
mod words;
mod writing;

use std::path::{Path, PathBuf};

use base::layout::HostProgram;
use base::paths;
use base::text::among;

use self::prose::{Clause, Mood};
pub use self::prose::{own_words, question};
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
        let offer = || Some(prose::clauses(self.question.filter(|_| is_yes(&clauses))?, true));
        self.read(&clauses, act).or_else(|| self.read(&offer()?, act))
    }

    /// Whether the prompt names the repository that `act` writes in.
    pub fn names(&self, act: &Act) -> bool {
        matches!(act, Act::Write(root) if prose::clauses(self.words, false).iter().any(|it| self.mention(it, root).is_some()))
    }

    fn read(&self, clauses: &[Clause], act: &Act) -> Option<Stance> {
        let reading = Reading { said: self, clauses };
        let mut heard = clauses.iter().enumerate().rev().filter(|(_, clause)| clause.mood != Mood::Idle);
        heard.find_map(|(at, clause)| {
            let asks = match act {
                _ if clause.is_retraction() => false,
                Act::Push { branch, remote, repository } => {
                    let is_named = remote.iter().all(|remote| reading.has(&remote.to_lowercase()))
                        && repository
                            .iter()
                            .all(|root| clauses.iter().any(|it| self.mention(it, root).is_some()));
                    reading
                        .push(at, &branch.to_lowercase(), remote.as_deref())
                        .filter(|asks| is_named || !asks)?
                }
                Act::SkipHooks(verb) => skip_hooks(clause, verb, reading.has(HOOKS))?,
                Act::Write(root) => reading.write(at, root)?,
                Act::DeleteBranch(name) => reading.delete_branch(at, &name.to_lowercase())?,
                Act::CommitAll => everything::read(clause, clauses.get(at + 1))?,
                Act::Review(program) => review(clause, program, self.hosts)?,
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

/// Whether a prompt agrees with no reserve. It may go on to ask for more.
fn is_yes(clauses: &[Clause]) -> bool {
    let agrees =
        |clause: &Clause| clause.is_only(YES) || clause.is_only(OUTCOMES) || clause.is_only("please thanks");
    let is_firm = clauses.first().is_some_and(|first| agrees(first) && first.has(FIRM_YES));
    let adds = |clause: &Clause| is_firm && !clause.has(RESERVES) && !clause.has(STEPS);
    clauses.iter().any(|clause| clause.is_only(YES))
        && clauses.iter().all(|clause| clause.mood == Mood::Plain && (agrees(clause) || adds(clause)))
}

/// Each reader says whether a clause asks for the act or refuses it, or that it does neither.
struct Reading<'a> {
    said: &'a Said<'a>,
    clauses: &'a [Clause],
}

impl Reading<'_> {
    fn has(&self, class: &str) -> bool {
        self.clauses.iter().any(|clause| clause.has(class))
    }

    fn push(&self, at: usize, branch: &str, remote: Option<&str>) -> Option<bool> {
        let clause = &self.clauses[at];
        let is_branch = |word: &str| {
            word == branch
                || word.split_once('/').is_some_and(|(remote, name)| name == branch && among(remote, REMOTES))
        };
        let is_remote = |word: &str| {
            among(word, REMOTES) || remote.is_some_and(|remote| remote.eq_ignore_ascii_case(word))
        };
        let names_it = |clause: &Clause| clause.words.iter().any(|word| is_branch(word));
        let is_against = clause.mood == Mood::Against;
        let verb =
            if is_against { clause.find(PUSH) } else { clause.order(PUSH).or_else(|| clause.wish(PUSH)) };
        let Some(verb) = verb.or_else(|| clause.order(SEND).filter(|_| names_it(clause))) else {
            // "Not to main", or "open a PR instead".
            let is_redirected = wants_branch(clause)
                && (clause.has("instead instead_of")
                    || !self.clauses.iter().any(|it| it.has(PUSH) && names_it(it)));
            return ((is_against && names_it(clause) && !clause.has(SELF)) || is_redirected).then_some(false);
        };
        let rest = clause.words[verb + 1..].iter().map(String::as_str).filter(|word| !among(word, ARTICLES));
        let rest: Vec<_> = rest
            .take_while(|word| {
                !among(word, CONDITIONS) && !among(word, "without not instead instead_of rather_than")
            })
            .collect();
        let goal = rest
            .windows(2)
            .rfind(|pair| among(pair[0], TOWARDS) && !among(pair[1], WRITE))
            .map(|pair| pair[1]);
        let is_named = match goal {
            Some(goal) if !is_remote(goal) => Some(is_branch(goal)).filter(|named| *named || !is_against)?,
            _ => rest.iter().any(|word| is_branch(word)),
        };
        if is_against {
            return (!clause.has("force") && !clause.has(DIRECTIONS)).then_some(false);
        }
        if is_named {
            return Some(true);
        }
        let before = &self.clauses[..at];
        let is_other = |word: &&str| word.contains('/') && !word.contains('.');
        let is_work = |word: &&str| among(word, WORK) || is_remote(word);
        let follows_commit = before.last().is_some_and(|clause| clause.has("commit"));
        let is_of_git = follows_commit
            || goal.is_some()
            || rest.is_empty()
            || (!rest.iter().any(|word| among(word, DIRECTIONS))
                && (rest.first().is_some_and(is_work) || rest.last().is_some_and(is_work)));
        // "git push origin topic"
        let names_other = rest
            .windows(2)
            .any(|pair| pair[1] == "branch" && !among(pair[0], "current to") && !is_remote(pair[0]))
            || rest.iter().any(is_other)
            || matches!(rest[..], ["origin", other, ..] if !is_work(&other));
        let leads_there = |clause: &Clause| {
            let goal = clause
                .words
                .windows(2)
                .find(|pair| is_branch(&pair[1]) && (among(&pair[0], TOWARDS) || pair[0] == "checkout"));
            goal.is_some() && clause.order(MOVES).is_some()
        };
        let moves_there = before.iter().any(leads_there);
        let is_there = moves_there || self.said.branch.is_some_and(|then| then.eq_ignore_ascii_case(branch));
        (is_of_git
            && is_there
            && goal.is_none_or(is_remote)
            && !names_other
            && !self.clauses.iter().any(wants_branch))
        .then_some(true)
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
        if clause.mood == Mood::Against || clause.order(KEEP).is_some() {
            let is_about = names_it(clause)
                || (!names_other(clause)
                    && (clause.has(BRANCHES) || clause.has(DELETE) || is_remote(clause)));
            return (is_about && !clause.has(LOCAL)).then_some(false);
        }
        let is_typed = || clause.order(PUSH).filter(|_| clause.has("--delete"));
        let verb = clause
            .order(DELETE)
            .or_else(|| clause.order("get").filter(|_| clause.has("rid")))
            .or_else(is_typed)?;
        // "Delete the branch locally and on the remote" and "delete a/b and c/d" go on in a clause with no verb.
        let goes_on = |next: &&Clause| next.mood == Mood::Plain && next.words.len() <= 4 && !next.has(USE);
        let whole = || [clause].into_iter().chain(self.clauses[at + 1..].iter().take(2).take_while(goes_on));
        let earlier = self.clauses[..at]
            .iter()
            .rfind(|clause| clause.words.iter().any(|word| word.contains('/') || is_it(word)));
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

/// Whether it asks for a branch or a pull request, which is where a push is then meant to go.
fn wants_branch(clause: &Clause) -> bool {
    let Some(at) = clause.find(PULL_REQUESTS).filter(|_| clause.mood == Mood::Plain) else { return false };
    let before = &clause.words[..at];
    let is_new = before.last().is_some_and(|word| among(word, "a new feature separate"))
        || clause.order(OPEN).is_some();
    (is_new || (clause.has(PUSH) && !clause.has(BRANCHES)))
        && !clause.is_negated_before(at)
        && !before.iter().any(|word| among(word, SKIP))
}

/// `are_named` is whether the prompt speaks of hooks anywhere, so that "skip them" means those.
fn skip_hooks(clause: &Clause, verb: &str, are_named: bool) -> Option<bool> {
    let is_of_hooks = |skip: &usize| {
        clause.words[*skip..].iter().take(4).any(|word| among(word, HOOKS))
            || (are_named && among(clause.word(skip + 1), "it them"))
    };
    let short = || clause.find("-n").filter(|_| clause.has("commit"));
    let at = clause.find(NO_VERIFY).or_else(short).or_else(|| clause.find(SKIP).filter(is_of_hooks))?;
    let is_negated =
        clause.is_negated_before(at) || clause.words[..at].iter().any(|word| among(word, "remove drop rid"));
    if is_negated || (clause.mood == Mood::Against && clause.word(0) != "without") {
        return Some(false);
    }
    let is_allowed = at == 0 && (clause.words.len() == 1 || clause.has(ALLOWED));
    let is_ordered = clause.order(USE).is_some() && !clause.has(TOPICS);
    // "Commit with --no-verify" says nothing of the push.
    let is_for = |verb: &str| {
        clause.words.iter().any(|word| word.trim_start_matches("pre-").trim_end_matches('s') == verb)
    };
    let is_for_it = is_for(verb) || !["commit", "push"].into_iter().any(is_for);
    ((is_allowed || is_ordered) && is_for_it).then_some(true)
}

fn review(clause: &Clause, program: &str, hosts: &[HostProgram]) -> Option<bool> {
    let reviewer = |word: &String| {
        let mut reviewers = hosts.iter().copied().chain([HostProgram::named("harness", "harness")]);
        let word = word.split('-').next().filter(|word| !word.is_empty())?;
        reviewers.find(|it| among(word, it.called)).map(|it| it.names)
    };
    let named = clause.words.iter().enumerate().find_map(|(at, word)| Some((at, reviewer(word)?)));
    let named = named.filter(|(at, name)| *name != "harness" || clause.word(at + 1) == "review");
    let unnamed =
        || clause.words.windows(2).position(|pair| among(&pair[0], OTHER) && among(&pair[1], MODELS));
    let place = named.map(|(at, _)| at).or_else(unnamed);
    // "Do not merge without a review by Codex" asks for one.
    let is_required = clause.find("without before until").is_some_and(|at| clause.is_negated_before(at));
    let is_waived = clause.find(SKIP).is_some_and(|at| place.is_none_or(|place| at < place));
    if !is_required && (clause.mood == Mood::Against || is_waived) {
        return (clause.has("review reviews opinion") || place.is_some()).then_some(false);
    }
    let place = place.filter(|_| clause.has(REVIEW))?;
    let before = clause.words[..place].iter().rfind(|word| !among(word, ARTICLES));
    let is_handed = (clause.order(HAND).is_some() || (among(clause.word(0), OTHER) && clause.has("please")))
        && before.is_some_and(|word| among(word, BY) && (word != "to" || clause.order("review").is_none()));
    let is_called = clause.order(clause.word(place)).is_some()
        && clause.words[place + 1..].iter().take(2).any(|word| word == "review");
    // `harness review` is how any other model is asked.
    let is_by_it = named.is_none_or(|(_, names)| among(program, names) || program == "harness");
    ((is_required || is_handed || is_called) && is_by_it && !clause.has("findings comments feedback output"))
        .then_some(true)
}
