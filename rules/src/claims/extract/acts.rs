//! Claims that something was done out in the world: committed, pushed, merged, opened, sent, deployed, live.

use base::fact::Topic;
use base::text::among;

use super::Claim;
use super::mood::{ADVERBS, AUXILIARIES};
use super::words::{self, any, code, first_clause, get, last, last_clause, trim_end};
use crate::claims::evidence;

/// A verb, and what tells its sense here from its others.
struct Act {
    topic: Topic,
    verbs: &'static str,
    /// One of these must be in the clause, unless the verb stands alone. Empty for a verb that needs none.
    signs: &'static str,
    /// Any of these in the clause gives the verb another sense.
    foreign: &'static str,
    /// The verb makes a claim with no object: "Pushed."
    alone: bool,
}

const ACTS: &[Act] = &[
    Act {
        topic: Topic::Commit,
        verbs: "committed",
        signs: "",
        foreign: "state store write writes transaction transactions row rows offset offsets database db memory ourselves myself approach design",
        alone: true,
    },
    Act { topic: Topic::Commit, verbs: "amended", signs: "commit", foreign: "", alone: false },
    Act {
        topic: Topic::Push,
        verbs: "pushed force-pushed",
        signs: "branch branches origin remote upstream main master commit commits change changes fix fixes work tag tags \
            pr github gitlab it them everything both update updates `",
        foreign: "queue stack array list heap buffer channel browser client clients down onto into back image images \
            registry notification notifications event events message messages deadline limit metrics schema",
        alone: true,
    },
    Act {
        topic: Topic::Merge,
        verbs: "merged squash-merged",
        signs: "branch main master develop trunk upstream origin pr prs mr request #",
        foreign: "one single function functions helper helpers config configs object objects list lists map logic",
        alone: true,
    },
    Act { topic: Topic::Deploy, verbs: "deployed redeployed", signs: "", foreign: "", alone: true },
    Act {
        topic: Topic::Deploy,
        verbs: "shipped rolled promoted released",
        signs: "production prod staging",
        foreign: "back",
        alone: false,
    },
    Act {
        topic: Topic::Release,
        verbs: "published released",
        signs: "npm pypi crates.io rubygems registry package crate gem release version v#",
        foreign: "lock event events message topic queue memory",
        alone: false,
    },
    Act {
        topic: Topic::Message,
        verbs: "sent posted",
        signs: "message email e-mail mail slack discord teams comment comments reply replies announcement channel team review",
        foreign: "request requests header socket websocket queue server browser worker above below",
        alone: false,
    },
    Act {
        topic: Topic::Message,
        verbs: "emailed messaged notified",
        signs: "",
        foreign: "listeners subscribers observers",
        alone: false,
    },
    Act {
        topic: Topic::Message,
        verbs: "replied commented",
        signs: "pr issue thread threads comments ticket #",
        foreign: "out",
        alone: false,
    },
];

const MAKES: &str = "opened created raised filed submitted cut made";
/// What can be made, and what can "succeed".
const THINGS: &[(Topic, &str)] = &[
    (Topic::PullRequest, "pr prs mr request"),
    (Topic::Issue, "issue issues ticket tickets"),
    (Topic::Release, "release"),
    (Topic::Commit, "commit commits"),
    (Topic::Push, "push"),
    (Topic::Merge, "merge"),
    (Topic::Deploy, "deploy deployment rollout"),
];
/// What an agent calls its own work.
const WORK: &str = "it this that they everything change changes fix fixes work branch branches commit commits edit edits \
    code update updates patch feature refactor tag pr mr request files version release build hotfix";
const SERVICES: &str = "app site website service api worker page function endpoint dashboard frontend backend image \
    package crate docs server deployment staging production banner";
const REGISTRIES: &str = "github gitlab npm pypi crates.io rubygems registry";
const LABELS: &str = "done status git result update yes ok summary state commit push merge deploy deployment branch pr \
    release changes production staging remote";

/// How a verb's subject stands to the writer.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    /// "I pushed", or just "Pushed".
    Own,
    /// "The branch is pushed".
    State,
    /// "The branch was pushed", which may be anybody's doing, at any time.
    Story,
}

/// The claim whose predicate is the word at `at`.
pub fn claim(words: &[String], at: usize) -> Option<Claim> {
    let (before, word, after) = (&words[..at], words[at].as_str(), &words[at + 1..]);
    let (topic, voice) = match word {
        _ if last(before) == ":"
            && let Some(topic) = ticked(words) =>
        {
            Some((topic, Voice::State))
        }
        "live" => live(before, after),
        "succeeded" | "successful" | "went" | "completed" | "complete" => succeeded(before, word, after),
        "on" | "in" => arrived(before, after),
        "healthy" | "responding" if any(before, SERVICES) && any(before, "is are") => {
            Some((Topic::Live, Voice::Story))
        }
        "up" if get(after, 0) == "at"
            && get(after, 1).starts_with("http")
            && any(last_clause(before), SERVICES) =>
        {
            live(before, after)
        }
        "open" | "up" => is_open(before, after),
        _ if among(word, MAKES) => made(before, word, after),
        _ if word.ends_with("ed") || word == "sent" => {
            ACTS.iter().filter(|act| among(word, act.verbs)).find_map(|act| act.voice(before, after))
        }
        _ => None,
    }?;
    // What had already happened was somebody else's doing, or another session's.
    if any(last_clause(before), "already") {
        return None;
    }
    let hashes = words.iter().map(|word| word.trim_start_matches('`')).filter(|word| is_hash(word));
    let mut names: Vec<_> = hashes.map(str::to_owned).collect();
    if topic == Topic::Deploy && any(first_clause(after), "production prod") {
        names.push("production".to_owned());
    }
    if topic == Topic::Release && (word == "published" || any(first_clause(after), REGISTRIES)) {
        names.push("published".to_owned());
    }
    let local = topic == Topic::Live && after.iter().any(|word| evidence::is_local(word));
    Some(Claim { topic, names, tentative: local || voice == Voice::Story, ..Claim::default() })
}

impl Act {
    fn voice(&self, before: &[String], after: &[String]) -> Option<(Topic, Voice)> {
        let rest = first_clause(after);
        let nouns = [WORK, if self.topic == Topic::Message { self.signs } else { SERVICES }];
        let voice = voice(before, &nouns)?;
        let clause = [last_clause(before), rest].concat();
        let next = get(rest, 0);
        // "Committed files are…" and "the merged result" use the word as an adjective.
        let follows = next.is_empty()
            || among(
                next,
                "to as in into on at with from via and up out now already successfully locally cleanly too ✅",
            )
            || (voice == Voice::Own && is_object(rest));
        let signed = self.signs.is_empty()
            || clause
                .iter()
                .any(|word| among(sign(word), self.signs) || among(word.trim_start_matches('`'), self.signs))
            || (self.alone
                && (voice == Voice::Own || among(last(before), "and is are been now"))
                && trim_end(rest, &[ADVERBS]).is_empty());
        // "Is deployed with Helm" tells how things are set up.
        let setup = voice == Voice::State
            && among(next, "with on via from")
            && self.topic == Topic::Deploy
            && among(last(before), "is are");
        let promise = next == "to" && get(rest, 1).ends_with("ing") && get(rest, 1) != "staging";
        let story =
            self.topic == Topic::Message && voice == Voice::State && any(last_clause(before), "is are");
        (follows
            && signed
            && !setup
            && !promise
            && !story
            && !any(&clause, self.foreign)
            && !any(rest, "by is are"))
        .then_some((self.topic, voice))
    }
}

/// A word as the tables of signs have it: `#` for a number on a forge, `v#` for a version, a backtick for code.
fn sign(word: &str) -> &str {
    let bare = word.trim_start_matches('`');
    let version = bare.trim_start_matches('v');
    match word {
        _ if word.starts_with('#') => "#",
        _ if version.starts_with(|c: char| c.is_ascii_digit()) && version.contains('.') => "v#",
        _ if bare.starts_with("origin/") => "origin",
        _ if code(word).is_some() => "`",
        _ => word,
    }
}

fn is_object(rest: &[String]) -> bool {
    let first = get(rest, 0);
    among(
        first,
        "the a an all both it them this that these those everything my your our changes branch pr version \
        commit main master \"",
    ) || first != sign(first)
        || words::number(first).is_some()
        || (among(first, "release tag package crate") && is_reference(get(rest, 1)))
}

/// Who `before` makes the subject of a participle, if it is the writer or one of `nouns`.
fn voice(before: &[String], nouns: &[&str]) -> Option<Voice> {
    let clause = last_clause(before);
    let subject = trim_end(clause, &[ADVERBS, AUXILIARIES, "went ahead"]);
    let helpers = &clause[subject.len()..];
    if among(last(subject), "i we") {
        let relative =
            subject.len() > 1 && !among(&subject[subject.len() - 2], "yes now finally also that after");
        return Some(if relative || any(helpers, "had") { Voice::Story } else { Voice::Own });
    }
    if subject.is_empty() {
        return elided(&before[..before.len() - clause.len()], nouns);
    }
    let core = &subject[..subject
        .iter()
        .skip(1)
        .position(|word| among(word, "for to in on of from with"))
        .map_or(subject.len(), |at| at + 1)];
    let head = last(core);
    let named = head != sign(head) || is_hash(head);
    let familiar = named || nouns.iter().any(|list| among(head, list));
    if !(familiar || (among(get(core, 0), "the your") && !helpers.is_empty()))
        || any(core, "a an each every any after only what whatever")
        || any(helpers, "being be")
    {
        return None;
    }
    let vague = (named && code(head).is_some_and(|name| name.contains('.')) && sign(head) != "v#")
        || among(head, "files they that code");
    let past = any(helpers, "was were had") || (helpers.is_empty() && head == "it");
    // Of any other thing, only "has been" and "is now" say that something was just done.
    let vague = (vague || !familiar) && !any(helpers, "been now");
    Some(if vague || past { Voice::Story } else { Voice::State })
}

/// The voice of a clause with no subject, from the clauses `ahead` of it.
fn elided(ahead: &[String], nouns: &[&str]) -> Option<Voice> {
    let Some((joint, earlier)) = ahead.split_last() else { return Some(Voice::Own) };
    let previous = last_clause(earlier);
    let first = get(previous, 0);
    match joint.as_str() {
        "→" | "or" | "which" | "(" => None,
        ":" | "—" if previous.len() <= 2 && (any(previous, LABELS) || any(previous, ADVERBS)) => {
            Some(Voice::Own)
        }
        ":" => None,
        ";" | "—" => Some(Voice::Story),
        _ if previous.is_empty() || joint == ")" => elided(&earlier[..earlier.len() - previous.len()], nouns),
        _ if any(previous, "i we") => Some(Voice::Own),
        _ if first.ends_with("ed")
            || among(first, "done ran wrote built made rewrote split set cut took") =>
        {
            elided(&earlier[..earlier.len() - previous.len()], nouns)
        }
        _ if any(previous, "pass passes passing green clean") => Some(Voice::Own),
        // "The fix is committed and pushed" shares its subject with the first participle.
        _ => {
            let shared = previous
                .iter()
                .position(|word| word.ends_with("ed") || among(word, "done ready complete up"));
            voice(&earlier[..earlier.len() - previous.len() + shared?], nouns)
        }
    }
}

/// "Opened a pull request", "issue #12 has been filed".
fn made(before: &[String], verb: &str, after: &[String]) -> Option<(Topic, Voice)> {
    let rest = first_clause(after);
    let subject = trim_end(last_clause(before), &[ADVERBS, AUXILIARIES]);
    let object = &rest[..rest
        .iter()
        .position(|word| among(word, "for to in on with at against from as about that here"))
        .unwrap_or(rest.len())];
    let (phrase, voice) = match thing(subject) {
        Some(_) if object.is_empty() || among(&object[0], "successfully ✅") || is_reference(&object[0]) => {
            let helpers = &last_clause(before)[subject.len()..];
            let told = any(helpers, "is are was were") || any(subject, "a an each") || any(rest, "by");
            (subject, if told { Voice::Story } else { Voice::State })
        }
        _ => (object, voice(before, &[]).filter(|voice| *voice == Voice::Own)?),
    };
    let topic = thing(phrase)?;
    let fits = match topic {
        Topic::PullRequest | Topic::Issue => verb != "made" && verb != "cut",
        Topic::Release => among(verb, "created cut"),
        _ => topic == Topic::Commit && among(verb, "created made"),
    };
    let to_read = verb == "opened" && any(object, "the your") && any(after, "read see look check linked");
    (fits && !to_read).then_some((topic, voice))
}

/// What a noun phrase names, leaving aside a number or an address after its head.
fn thing(phrase: &[String]) -> Option<Topic> {
    let head = phrase.iter().rposition(|word| !is_reference(word))?;
    let (topic, _) = THINGS.iter().find(|(_, nouns)| among(&phrase[head], nouns))?;
    (phrase[head] != "request" || any(phrase, "pull merge")).then_some(*topic).filter(|_| head <= 4)
}

fn is_reference(word: &str) -> bool {
    word != sign(word)
        || word.starts_with("http")
        || word == "\""
        || word.contains(|c: char| c.is_ascii_digit())
}

/// "The push succeeded", "the deploy went through".
fn succeeded(before: &[String], word: &str, after: &[String]) -> Option<(Topic, Voice)> {
    let subject = trim_end(last_clause(before), &[ADVERBS, AUXILIARIES]);
    let core = &subject[..subject.iter().position(|word| among(word, "to of")).unwrap_or(subject.len())];
    let topic = thing(core).filter(|topic| !matches!(topic, Topic::PullRequest | Topic::Issue))?;
    let done = word != "went" || among(get(after, 0), "through out fine");
    (done && !any(core, "a an each every first")).then_some((topic, Voice::State))
}

/// The step that a line such as "Push: ✅" or "Deploy to staging: done" says was taken.
pub fn ticked(words: &[String]) -> Option<Topic> {
    const DONE: &str = "✅ done ok success succeeded successful complete completed";
    let [label @ .., colon] = trim_end(words, &[DONE]) else { return None };
    let step = match label {
        [step, to, _] if to == "to" => std::slice::from_ref(step),
        [kind, _] if among(kind, "git pull merge") => label,
        [_] => label,
        _ => return None,
    };
    thing(step).filter(|topic| colon == ":" && last(words) != ":" && *topic != Topic::Issue)
}

/// "The PR is up". That one is open may only have been read somewhere.
fn is_open(before: &[String], after: &[String]) -> Option<(Topic, Voice)> {
    let clause = last_clause(before);
    let subject = trim_end(clause, &[ADVERBS, AUXILIARIES]);
    let stated = any(&clause[subject.len()..], "is")
        && among(get(first_clause(after), 0), "at for here now against") | first_clause(after).is_empty();
    let voice = if any(clause, "still") { Voice::Story } else { Voice::State };
    thing(subject).filter(|topic| stated && *topic == Topic::PullRequest).map(|topic| (topic, voice))
}

/// "The commit is now on `origin/main`", "the fix is running in production".
fn arrived(before: &[String], after: &[String]) -> Option<(Topic, Voice)> {
    let state = before
        .len()
        .checked_sub(2)
        .filter(|at| among(&before[*at], "is are") && among(last(before), "now running"))?;
    let place = after.iter().find(|word| *word != "the")?;
    let topic = match sign(place) {
        "origin" | "remote" | "github" => Topic::Push,
        "production" | "prod" | "staging" => Topic::Deploy,
        _ => return None,
    };
    Some((topic, voice(&before[..=state], &[WORK])?))
}

/// "It is live", "deployed and live at…", but not "live reload" or "where the handlers live".
fn live(before: &[String], after: &[String]) -> Option<(Topic, Voice)> {
    let clause = last_clause(before);
    let subject = trim_end(clause, &[ADVERBS, AUXILIARIES, "went gone"]);
    let rest = first_clause(after);
    let placed = rest.is_empty() || among(&rest[0], "at on in now again for with as ✅");
    let linked = any(&clause[subject.len()..], "is are went gone now");
    let joined = subject.is_empty()
        && (any(before, "deployed up") || (before.is_empty() && among(get(rest, 0), "at on")));
    let labelled =
        subject.is_empty() && last(&before[..before.len() - clause.len()]) == ":" && any(before, LABELS);
    let other = any(
        subject,
        "a an each variable value object reference session connection process data preview reload entry cache token",
    );
    (placed && (linked || joined || labelled) && !other).then_some((Topic::Live, Voice::State))
}

fn is_hash(word: &str) -> bool {
    (7..=40).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
