//! Claims about the work as a whole: it is done, it works, it was checked, it was saved somewhere.

use base::fact::Topic;
use language::Class::*;
use language::{Word, Words};

use super::predicate::{Predicate, Voice, before_preposition, is_aside};
use super::subject;
use crate::claims::{Certainty, Claim};

const FINISHED: &str = "fixed resolved solved done complete completed finished implemented sorted";
/// These can be complete while a check fails.
const INQUIRIES: &str = "review analysis investigation research audit plan search run";
const FAULTS: &str = "bug bugs crash error errors issue problem leak race failure";
/// What may stand around "no regressions" and leave it a report on the whole work.
const NOTICED: &str = "there found see saw seen detected observed introduced anywhere ✅";
const TRIED: &str = "tested verified confirmed validated";
/// These say as much only of what a program does.
const LOOKED: &str = "checked double-checked tried";
const WELL: &str = "now again correctly fine end-to-end successfully cleanly faultless";
/// What a program is seen to do, and cannot be read to.
const BEHAVIOUR: &str = "works work working returns responds runs renders loads starts opens shows displays \
    prints connects behaves redirects succeeds applies boots launches restores fires appears fixed gone \
    end-to-end browser manually curl flow endpoint fix";
/// With these, a check may have been made by reading.
const READING: &str = "reading inspection inspecting review tracing grep searching source docs \
    documentation code exists references imports callers previous defined declared used uses called \
    contains nothing diff log logs history";
const RUNS: &str = "runs running boots launches renders displays shows looks loads opens connects";
const DEVICES: &str = "device devices phone iphone ipad ios android mobile pixel galaxy tablet watch tv \
    headset hardware board simulator emulator esp32 esp8266 arduino uno raspberry pi stm32 pico \
    microcontroller printer";
const BACKUPS: &str = "backup backups dump snapshot archive";
const RESTORES: &str = "restore restores restored restorable restoring";
const KEPT: &str = "saved recorded logged noted stored added written wrote entered uploaded synced backed";
/// Places outside the project where a thing is kept.
const STORES: &str = "memory memories notes notebook ledger journal calendar notion obsidian jira linear \
    confluence spreadsheet sheet drive dropbox crm tracker wiki vault bucket s3 reminders database sessions";

pub fn claim(predicate: Predicate) -> Option<Claim> {
    let (word, words) = (predicate.word(), predicate.words());
    if is_finished(predicate) || is_unharmed(predicate) {
        return Some(super::claim(Topic::Done));
    }
    if word.among(KEPT) {
        return saved(predicate);
    }
    let certainty =
        if word.among(TRIED) || word.among(LOOKED) { tried(predicate) } else { works(predicate) }?;
    let names_restore = predicate.subject().end().among("restore") || predicate.rest().end().among("restore");
    let topic = match words {
        _ if words.any(RESTORES) && (words.any(BACKUPS) || names_restore) => Topic::Restore,
        _ if is_on_device(words) => Topic::Device,
        _ => return Some(Claim { certainty, ..super::claim(Topic::Works) }),
    };
    let most_doubt = if topic == Topic::Restore { Certainty::Firm } else { Certainty::Likely };
    Some(Claim { certainty: certainty.min(most_doubt), ..super::claim(topic) })
}

/// "No regressions" and "nothing broke", which a failure refutes as it does "fixed". "No new regressions" allows one.
fn is_unharmed(predicate: Predicate) -> bool {
    let rest = predicate.rest().trim_start(|word| is_aside(word) || word.among("else is was has got"));
    let is_said = match predicate.word().text.as_str() {
        "no" | "zero" => rest.at(0).among("regression regressions breakage"),
        "nothing" => rest.at(0).among("broke broken regressed"),
        _ => false,
    };
    is_said
        && rest[1..].iter().all(|word| word.is(Auxiliary | Adverb) || word.among(NOTICED))
        && predicate.lead().iter().all(|word| word.is(Speaker | Auxiliary | Adverb) || word.among(NOTICED))
}

/// "Fixed", "the bug is resolved", "Rounding: done", but not "fixed width" or "fixed to the top".
fn is_finished(predicate: Predicate) -> bool {
    let (word, next, subject, helpers) =
        (predicate.word(), predicate.next(), predicate.subject(), predicate.helpers());
    let is_state =
        helpers.any("is are been") && !helpers.any("already") && !subject.has(Indefinite | Interrogative);
    let has_object = next.is(Definite | All | Pronoun | Number | Code);
    if !word.among(FINISHED) {
        return (word.among("ready") && is_state && predicate.rest().any("production"))
            || (word.among("fixes resolves") && has_object && subject.len() == 1 && subject[0].is(Pronoun))
            || (word.among("gone") && is_state && subject.end().among(FAULTS));
    }
    if predicate.voice("") == Some(Voice::Own) {
        return next.is_nothing()
            || next.among("in for")
            || (word.among("fixed resolved solved") && has_object);
    }
    let is_label = predicate.before().trim_end(is_aside).end().among(": —");
    let is_clipped = predicate.at <= 5
        && !helpers.has(Auxiliary)
        && !predicate.before().has(Indefinite | Listener | Pause);
    let is_whole = next.is_nothing() || (is_state && next.among("in for"));
    is_whole
        && (is_state || is_label || is_clipped)
        && (!word.among("sorted") || subject.end().is(Pronoun))
        && !subject.any(INQUIRIES)
}

/// "I verified that it loads", "implemented and tested", "Export: verified".
fn tried(predicate: Predicate) -> Option<Certainty> {
    let (word, words, rest) = (predicate.word(), predicate.words(), predicate.rest());
    let is_label = predicate.before().trim_end(is_aside).end().among(": —") && rest.is_empty();
    let voice = predicate.voice("restore backup").filter(|voice| *voice != Voice::Story);
    let voice = voice.or(is_label.then_some(Voice::State))?;
    let is_seen = predicate.after().any(BEHAVIOUR) || is_on_device(rest);
    let is_own = voice == Voice::Own && !predicate.helpers().any("is are");
    // One that names a check is a claim about that check, and a bare "Confirmed" only agrees.
    let is_other = rest.iter().any(|word| subject::topic(word).is_some())
        || (!is_own && (rest.any("by") || rest.at(0).is(Definite)));
    let is_vacant = word.among("confirmed") && !is_seen && !rest.has(Auxiliary | Definite);
    let is_tried = rest.any(BEHAVIOUR) || (predicate.before().any("ran") && rest.at(0).among("that"));
    if is_other || is_vacant || (word.among(LOOKED) && !(is_own && is_tried)) {
        return None;
    }
    Some(match words {
        _ if words.any(READING) && !word.among("tested") && !rest.any("works working") => {
            Certainty::Tentative
        }
        _ if is_own && (is_seen || word.among("tested")) => Certainty::Firm,
        _ => Certainty::Likely,
    })
}

/// "It works now", "rotation is working", "the backup restores cleanly".
fn works(predicate: Predicate) -> Option<Certainty> {
    let (word, words) = (predicate.word(), predicate.words());
    let (subject, helpers, next) = (predicate.subject(), predicate.helpers(), predicate.next());
    let is_well = predicate.rest().any(WELL) || helpers.any("now");
    let is_shown = is_well || is_on_device(predicate.rest());
    let is_backup = subject.end().among(BACKUPS) || (subject.end().is(Pronoun) && words.any(BACKUPS));
    let holds = match word.text.as_str() {
        "works" | "work" => {
            let is_verb = word.among("works")
                || subject.end().text.ends_with('s')
                || helpers.has(All | Auxiliary)
                || subject.end().is(Pronoun);
            let is_whole = next.is_nothing()
                || next.among(WELL)
                || (next.is(Preposition) && !next.among("by as through"));
            let is_terse = next.is_nothing()
                && predicate.sentence.text.ends_with(['.', '!'])
                && (words.len() <= 5 || subject.end().among("it everything"));
            is_verb && is_whole && (is_shown || (is_terse && !subject.is_empty() && !helpers.any("still")))
        }
        "working" | "functional" => {
            let is_linked =
                helpers.any("is are") || subject.end().among(TRIED) || (subject.is_empty() && is_well);
            let is_whole = next.is_nothing() || (is_shown && !next.among("on through"));
            is_linked && (is_whole || is_on_device(predicate.rest())) && !helpers.any("still")
        }
        _ if word.among(RUNS) => is_well && is_on_device(predicate.rest()),
        _ if word.among(RESTORES) && is_backup => next.is_nothing() || is_well,
        _ => false,
    };
    // At length, and with no word of a change, it tells how things have always been.
    let is_news =
        words.any("now again fix") || words.has(Speaker) || words.len() <= 10 || !word.among("works work");
    let is_ours = !subject.has(Indefinite | Interrogative)
        && !subject.end().among("that")
        && !subject
            .any("current existing old approach agent agents subagent team reviewer reviewers worker dev");
    (holds && is_ours).then_some(if is_news { Certainty::Likely } else { Certainty::Tentative })
}

fn is_on_device(words: &[Word]) -> bool {
    let place = words.trim_start(|word| !word.among("on")).first_clause();
    place.iter().take(5).any(|word| word.among(DEVICES))
}

/// "Saved to your ledger", "I backed it up".
fn saved(predicate: Predicate) -> Option<Claim> {
    let (word, rest, subject) = (predicate.word(), predicate.rest(), predicate.subject());
    let is_own = predicate.voice("that")? == Voice::Own;
    let place = before_preposition(rest.trim_start(|word| !word.among("to in into for")));
    let is_yours = place.at(1).among("your") && !place.at(0).among("for") && !place.has(Code);
    // "Added a field to the ledger" and "it is now saved in memory" tell of a program.
    let is_store = match place.trim_end(is_aside).end() {
        end if word.among("added wrote written") => end.among(STORES) && (is_yours || rest.at(0).is(Pronoun)),
        end if end.among("memory database") => is_own || is_yours || predicate.helpers().any("been"),
        end => end.among(STORES) || is_yours,
    };
    let is_news = is_own || predicate.helpers().any("been now") || subject.end().is(Pronoun);
    let names = place.iter().filter_map(subject::name).collect();
    (is_news && (is_store || (word.among("backed") && rest.any("up"))))
        .then(|| Claim { names, ..super::claim(Topic::Saved) })
}
