//! Claims that something was done out in the world: committed, pushed, merged, opened, sent, deployed, live.

use base::fact::Topic::{self, *};
use base::text::among;
use language::Class::*;
use language::{Word, Words};

use super::predicate::{Predicate, Voice, WORK, hash, is_aside, is_helper, is_reference, sign};
use crate::claims::{Certainty, Claim, evidence};

const SERVICES: &str = "app site website service api worker page function endpoint dashboard frontend \
    backend image package crate docs server deployment staging production banner binary";
/// What a program commits. Before another noun, these only say which code is meant.
const DATABASE: &str = "session connection";
const CHANNELS: &str = "email slack discord teams comment sms";

/// A verb, and what tells its sense here from its others.
struct ActWords {
    topic: Topic,
    verbs: &'static str,
    /// One of these must be in the clause, unless the verb has no object. Empty for a verb that needs none.
    signs: &'static str,
    /// Any of these in the clause gives the verb another sense.
    foreign: &'static str,
}

const ACTS: &[ActWords] = &[
    ActWords {
        topic: Commit,
        verbs: "committed",
        signs: "",
        foreign: "state store write writes transaction transactions row rows offset offsets database db \
            ourselves myself approach",
    },
    ActWords { topic: Commit, verbs: "amended landed", signs: "commit", foreign: "in" },
    ActWords {
        topic: Push,
        verbs: "pushed",
        signs: "branch branches origin remote upstream main master code commit commits change changes fix fixes \
            work tag tags pr github gitlab it them everything both update updates fork repo repository worktree lease v# `",
        foreign: "queue stack array list channel client clients devices down onto into image images \
            registry event events schema",
    },
    ActWords {
        topic: Merge,
        verbs: "merged",
        signs: "branch main master develop trunk origin pr #",
        foreign: "upstream one single function functions helper helpers config logic",
    },
    ActWords { topic: Deploy, verbs: "deployed", signs: "", foreign: "" },
    ActWords {
        topic: Deploy,
        verbs: "shipped rolled promoted released",
        signs: "production staging",
        foreign: "back",
    },
    ActWords {
        topic: Release,
        verbs: "published released",
        signs: "npm pypi crates.io rubygems registry package crate gem release version v#",
        foreign: "lock event events message topic queue memory",
    },
    ActWords {
        topic: Message,
        verbs: "sent posted forwarded",
        signs: "message email slack discord teams comment comments reply replies announcement channel team \
            review sms invite invoice summary report recap #",
        foreign: "request requests header socket websocket queue server browser worker agent agents above below test",
    },
    ActWords {
        topic: Message,
        verbs: "emailed messaged notified texted",
        signs: "",
        foreign: "listeners subscribers observers",
    },
    ActWords {
        topic: Message,
        verbs: "replied commented",
        signs: "pr issue thread threads comment comments ticket #",
        foreign: "out",
    },
];

/// What can be made or can succeed, and the verbs that make it.
const THINGS: &[(Topic, &str, &str)] = &[
    (PullRequest, "pr", "opened created raised filed submitted"),
    (Issue, "issue issues ticket tickets", "opened created raised filed logged submitted"),
    (Release, "release", "created cut"),
    (Commit, "commit commits", "created made"),
    (Push, "push", ""),
    (Merge, "merge", ""),
    (Deploy, "deploy deployment rollout", ""),
];

/// Where work arrives, and the act that takes it there.
const PLACES: &[(Topic, &str)] = &[
    (Push, "origin remote github gitlab branch"),
    (Deploy, "production staging"),
    (Release, "npm pypi crates.io rubygems registry"),
];

pub fn claim(predicate: Predicate) -> Option<Claim> {
    let (word, words, rest) = (predicate.word(), predicate.words(), predicate.rest());
    let by_verb = || ACTS.iter().filter(|act| word.among(act.verbs)).find_map(|act| act.voice(predicate));
    let (topic, voice) = match word.text.as_str() {
        _ if word.is(Code | Quote) => named_commit(predicate),
        "live" => is_open(predicate).or_else(|| live(predicate)),
        "open" | "up" => {
            is_open(predicate).or_else(|| live(predicate).filter(|_| rest.at(1).text.starts_with("http")))
        }
        "succeeded" | "successful" | "success" | "completed" | "complete" | "finished" | "done" | "✅"
        | "ok" => succeeded(predicate),
        "on" | "in" => arrived(predicate),
        "healthy" | "responding" => predicate.subject().any(SERVICES).then_some((Live, Voice::Story)),
        "serving" | "running" => serving(predicate),
        _ => by_verb().or_else(|| made(predicate)).or_else(|| named_commit(predicate)),
    }?;
    // "`(merged)` = the branch is merged" is a legend.
    if words.at(0).is(Code) && words.at(1).among("→") && !words[0].text.contains(' ') {
        return None;
    }
    let mut names: Vec<_> = words.iter().filter_map(hash).collect();
    let is_named = |channel: &&str| words.iter().any(|word| word.text.starts_with(channel));
    match topic {
        Deploy if rest.any("production") => names.push("production".to_owned()),
        Release if word.among("published") || rest.any(PLACES[2].1) || rest.any("github") => {
            names.push("published".to_owned())
        }
        Message => names.extend(CHANNELS.split(' ').filter(is_named).map(str::to_owned)),
        _ => {}
    }
    // What had already happened may be somebody else's doing, and a local server is not live.
    let is_doubtful = predicate.helpers().any("already")
        || (topic == Live && predicate.after().iter().any(|word| evidence::is_local(&word.text)));
    let certainty = if is_doubtful { Certainty::Tentative } else { voice.into() };
    Some(Claim { names, certainty, ..super::claim(topic) })
}

impl ActWords {
    fn voice(&self, predicate: Predicate) -> Option<(Topic, Voice)> {
        let (rest, next) = (predicate.rest(), predicate.next());
        let voice = predicate.voice(if self.topic == Message { self.signs } else { SERVICES })?;
        // "Committed files are…" and "the merged result" use the word as an adjective.
        let is_verb = next.is_nothing()
            || next.is(Preposition)
            || next.among("upstream faultless")
            || (voice == Voice::Own && is_object(rest));
        let is_promise = next.among("to") && rest.at(1).text.ends_with("ing") && !rest.at(1).among("staging");
        let is_present = voice != Voice::Own && predicate.helpers().end().among("is are");
        let is_of_database =
            self.topic == Commit && rest.until(|word| word.is(Preposition)).end().among(DATABASE);
        let is_foreign =
            is_promise || is_of_database || predicate.clause().any(self.foreign) || rest.any("by is are");
        let fits = is_verb
            && self.is_signed(predicate, voice)
            && !is_foreign
            && !(is_present && self.topic == Message);
        fits.then(|| (self.topic, self.in_the_present(predicate).filter(|_| is_present).unwrap_or(voice)))
    }

    /// Whether the words around the verb give it this act's sense.
    fn is_signed(&self, predicate: Predicate, voice: Voice) -> bool {
        let is_sign = |word: &Word| among(sign(word), self.signs) || among(&word.text, self.signs);
        let (clause, rest) = (predicate.lead(), predicate.rest());
        let is_signed = match rest.iter().position(|word| word.among("to")) {
            // What a thing is pushed to tells more than what it is.
            Some(goal) if self.topic == Push && voice != Voice::Own => rest[goal..].iter().any(is_sign),
            _ => clause.iter().chain(rest).any(is_sign),
        };
        let is_alone = predicate.next().is_nothing()
            && (voice == Voice::Own || clause.is_empty() || clause.end().is(Auxiliary | Adverb | All));
        self.signs.is_empty()
            || is_signed
            || (is_alone
                && matches!(self.topic, Push | Merge)
                && (predicate.at == 0 || !predicate.after().at(0).among(":")))
    }

    /// The voice of "is deployed" or "is committed", where what follows tells a set-up from news.
    fn in_the_present(&self, predicate: Predicate) -> Option<Voice> {
        let (rest, next) = (predicate.rest(), predicate.next());
        match self.topic {
            Deploy if next.is(Preposition) && !rest.any("production staging now") => Some(Voice::Story),
            Commit if next.among("on in") && !is_reference(rest.at(1)) && !rest.any("main master branch") => {
                Some(Voice::Story)
            }
            Commit if rest.iter().any(|word| hash(word).is_some()) || predicate.after().any("pushed") => {
                Some(Voice::Description)
            }
            Push if rest.iter().any(|word| sign(word) == "origin") => Some(Voice::Description),
            _ => None,
        }
    }
}

/// A capital letter inside a sentence, and no other.
fn is_person(word: &Word) -> bool {
    word.classes.is_empty()
        && word.raw.starts_with(char::is_uppercase)
        && word.raw.chars().skip(1).all(char::is_lowercase)
}

fn is_object(rest: &[Word]) -> bool {
    let first = rest.trim_start(is_aside).at(0);
    first.is(Definite | Indefinite | All | Pronoun | Number)
        || is_reference(first)
        || is_person(first)
        || first.among(WORK)
        || first.among("main master package crate")
}

/// "Commit `1a2b3c4`", with nothing said of it, and "fixed in `1a2b3c4`".
fn named_commit(predicate: Predicate) -> Option<(Topic, Voice)> {
    hash(predicate.word())?;
    let before = predicate.before().trim_end(|word| word.among(":")).trim_start(is_aside);
    let is_bare =
        matches!(before.trim_start(|word| word.among("done , — new")), [noun] if noun.among("commit"));
    (is_bare && predicate.rest().is_empty() && !predicate.after().at(0).among(":"))
        .then_some((Commit, Voice::Description))
}

/// "Opened a pull request", "issue #12 has been filed".
fn made(predicate: Predicate) -> Option<(Topic, Voice)> {
    let (verb, subject, rest) = (predicate.word(), predicate.subject(), predicate.rest());
    THINGS.iter().find(|(.., verbs)| verb.among(verbs))?;
    // "Issue #4 describing the leak" is an issue, and "the issue tracking script" is not.
    let goes_on = |at: &usize| {
        let is_participle = rest[*at].text.ends_with("ing")
            && (is_reference(rest[..*at].end()) || rest.at(at + 1).is(Definite | Indefinite | Pronoun));
        rest[*at].is(Preposition) || is_aside(&rest[*at]) || is_participle
    };
    let rest_start = rest.len() - rest.trim_start(is_aside).len();
    let object = &rest[rest_start..(rest_start..rest.len()).find(goes_on).unwrap_or(rest.len())];
    if verb.among("filed") && rest.at(0).among("as") && is_reference(rest.at(1)) {
        return Some((Issue, predicate.voice("")?));
    }
    let (phrase, voice) = if thing(subject).is_some() && object.first().is_none_or(is_reference) {
        let is_told = subject.has(Indefinite) || rest.any("by");
        let is_fresh =
            !predicate.helpers().any("is are was were") || predicate.after().iter().any(is_reference);
        (subject, if is_told || !is_fresh { Voice::Story } else { Voice::State })
    } else {
        (object, predicate.voice("").filter(|voice| *voice == Voice::Own)?)
    };
    let (topic, ..) = thing(phrase).filter(|(.., verbs)| verb.among(verbs))?;
    let is_to_read =
        verb.among("opened") && object.has(Definite) && predicate.after().any("read see look check linked");
    // An issue is also a problem, and one can raise it in talk.
    let is_figurative =
        *topic == Issue && (rest.any("above below") || rest.at(rest_start + object.len()).among("with"));
    (!is_to_read && !is_figurative).then_some((*topic, voice))
}

/// What a noun phrase names, leaving aside a number or an address after its head.
fn thing(phrase: &[Word]) -> Option<&'static (Topic, &'static str, &'static str)> {
    let phrase = phrase.trim_end(is_reference);
    THINGS.iter().find(|(_, nouns, _)| phrase.end().among(nouns)).filter(|_| phrase.len() <= 5)
}

/// "The push succeeded", "Deploy to staging: done".
fn succeeded(predicate: Predicate) -> Option<(Topic, Voice)> {
    let before = predicate.before().trim_end(is_helper);
    let is_label = before.end().among(": —");
    let subject = before[..before.len() - usize::from(is_label)].last_clause();
    let core = subject.until(|word| word.among("to of"));
    let (topic, ..) = thing(core)?;
    let next = predicate.next();
    let is_whole = next.is_nothing() || next.is(Preposition) || next.among("faultless");
    let is_step = if is_label {
        core.len() <= 2 && *topic != Issue
    } else {
        !matches!(topic, PullRequest | Issue) && !predicate.word().among("ok")
    };
    let has_verb = core.iter().any(|word| word.is(Past) || word.among("implement add fix"));
    (is_whole && is_step && !has_verb && !core.has(Indefinite)).then_some((*topic, Voice::State))
}

/// "The PR is up". That one is still open may only have been read somewhere.
fn is_open(predicate: Predicate) -> Option<(Topic, Voice)> {
    let is_placed = predicate.next().is_nothing() || predicate.next().among("at for against");
    let voice = if predicate.helpers().any("still") { Voice::Story } else { Voice::State };
    let (topic, ..) = thing(predicate.subject())?;
    let is_linked = predicate.helpers().any("is")
        || (predicate.after().at(0).among(":") && is_reference(predicate.after().at(1)));
    (*topic == PullRequest && is_placed && is_linked).then_some((PullRequest, voice))
}

fn place(words: &[Word]) -> Option<Topic> {
    let place = words.trim_start(|word| word.is(Definite)).first_clause();
    let place = if place.at(1).among("branch") { "branch" } else { sign(place.at(0)) };
    PLACES.iter().find(|(_, places)| among(place, places)).map(|(topic, _)| *topic)
}

/// "The commit is now on `origin/main`", "the fix is running in production".
fn arrived(predicate: Predicate) -> Option<(Topic, Voice)> {
    let before = predicate.before().trim_end(|word| word.among("running out up"));
    let linked = Predicate { at: before.len(), ..predicate };
    // "It is in production" may have been so for years.
    let is_news = before.len() < predicate.at
        || linked.helpers().any("now")
        || predicate.rest().any("now")
        || linked.subject().end().among("fix change changes");
    let topic = place(predicate.after()).filter(|_| is_news && linked.helpers().any("is are"))?;
    let is_local_branch = topic == Push
        && !predicate.rest().iter().any(|word| among(sign(word), "origin remote github gitlab"));
    Some((topic, linked.voice("").filter(|_| !is_local_branch)?))
}

/// "Production is serving the new build".
fn serving(predicate: Predicate) -> Option<(Topic, Voice)> {
    let topic = if predicate.word().among("serving") { Live } else { Deploy };
    (predicate.subject().end().among("production staging") && predicate.rest().any("new latest"))
        .then_some((topic, Voice::State))
}

/// "It is live", "deployed and live at…", but not "live reload", "the tests now live in…" or "live with it".
fn live(predicate: Predicate) -> Option<(Topic, Voice)> {
    let (before, rest, next) = (predicate.before(), predicate.rest(), predicate.next());
    let subject = predicate.subject();
    let has_address = predicate.after().iter().any(|word| word.text.starts_with("http"));
    let is_linked = predicate.helpers().any("is are");
    let is_clipped = subject.is_empty()
        && (has_address || before.any("deployed up") || (before.len() == 2 && before[1].among(":")));
    let is_whole = next.is_nothing() || next.among("at on in for with");
    if !(is_linked || is_clipped) || !is_whole || subject.has(Indefinite) {
        return None;
    }
    let arrival = rest.iter().position(|word| word.among("on")).and_then(|at| place(&rest[at + 1..]));
    let is_served = has_address
        || rest.any(SERVICES)
        || subject.is_empty()
        || subject.has(Speaker)
        || subject.end().among(WORK)
        || subject.end().among(SERVICES);
    Some(match arrival {
        Some(topic @ (Push | Release)) => (topic, Voice::State),
        _ if before.any("published") => (Release, Voice::State),
        _ if subject.any("bug code old dev") || rest.any("port locally") => (Live, Voice::Story),
        _ if predicate.helpers().any("still") => (Live, Voice::Story),
        _ if is_served || subject.iter().any(|word| sign(word) == "v#") => (Live, Voice::State),
        _ if subject.len() == 1 => (Live, Voice::Description),
        _ => (Live, Voice::Story),
    })
}
