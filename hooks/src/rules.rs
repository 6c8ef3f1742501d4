//! Gives each agent the user's rules at their moment, and each rule once.

use std::borrow::Borrow;
use std::path::Path;
use std::time::Duration;

use base::event::{Call, Moment, Prompt, Start};
use base::marks::Marks;
use base::{OrLog, Reply, Verdict, files, lock, text};
use rulebook::firings::{self, Firing};
use rulebook::{Book, Index, capture};
use shell::view::Blind;
use user_rules::{Hit, Occasion, Origin, Rule, Site, wording};

use crate::Hook;

/// How much of one reply the rules and what precedes them may take. The hosts show about 10,000 bytes.
const ROOM: usize = 9_000;
/// The mark that lists the always-on rules that an agent has been given.
const ALWAYS_ON: &str = "standing";
/// Its first line, once a hook has seen the agent start.
const STARTED: &str = "started";

/// A rule, and the first way that a call or a prompt fired it.
#[derive(Debug, Clone)]
pub struct Fired {
    pub rule: Rule,
    pub hit: Hit,
}

/// Those of `rules` that fire. The ones that block add their stops to `verdict`.
pub(crate) fn check(rules: &[Rule], occasion: &Occasion, verdict: &mut Verdict) -> Vec<Fired> {
    let fire = |rule: &Rule| {
        let hits = occasion.hits(rule);
        if rule.blocks() {
            hits.iter().for_each(|hit| verdict.stop(wording::stop(rule, hit)));
        }
        Some(Fired { hit: hits.into_iter().next()?, rule: rule.clone() })
    };
    rules.iter().filter_map(fire).collect()
}

pub(crate) fn record_call(hook: &Hook, call: &Call, fired: &[Fired], stopped: bool) {
    // The host shows a wrapped call twice.
    if call.parent.is_none() {
        record(hook, Some(call), fired, stopped);
    }
}

/// The advice that a call fired and that the agent has not had, as far as it fits after `reply`.
pub(crate) fn advise(hook: &Hook, mut fired: Vec<Fired>, reply: &Reply) -> Reply {
    fired.retain(|fired| !fired.rule.blocks());
    give_once(hook, &fired, reply.room(ROOM))
}

/// The always-on rules for a session or a subagent, as far as they fit after `reply`.
pub(crate) fn at_start(hook: &Hook, reply: &Reply) -> Reply {
    let moment = &hook.event.moment;
    let (index, mut part) = refresh(hook);
    let always = always_on(hook, &index);
    let has_forgotten = match moment {
        // The hook of its first prompt may have run ahead of this one.
        Moment::SessionStart(Start::Fresh) => {
            given(hook).get(ALWAYS_ON).is_some_and(|had| had.starts_with(STARTED))
        }
        _ => !hook.resumes_whole(),
    };
    if has_forgotten {
        files::discard_folder(given(hook).folder());
    }
    part += give_always_on(hook, &always, reply.room(ROOM));
    if moment.is_arrival() {
        let warning = Book::over_budget(always.iter(), hook.config().rules.budget);
        part += Reply::notices(warning.map(|warning| format!("harness: {warning}")));
    }
    part
}

/// The rules that a prompt fires, and the always-on ones that the agent still lacks.
pub(crate) fn at_prompt(hook: &Hook, prompt: &Prompt) -> Reply {
    let (index, mut part) = refresh(hook);
    if !prompt.generated {
        let site = Site { root: &hook.project().root, user: hook.home.user(), view: &Blind };
        let occasion = Occasion::prompt(&prompt.text, site);
        let fired = check(&index.candidates(&occasion), &occasion, &mut Verdict::default());
        record(hook, None, &fired, false);
        part += give_once(hook, &fired, ROOM);
    }
    part += give_always_on(hook, &always_on(hook, &index), part.room(ROOM));
    part
}

/// Shows the person a line for each rule that the agent has captured, after that `call` or else as the turn ends.
pub(crate) fn announce_captures(hook: &Hook, call: Option<&Call>) -> Reply {
    let is_due = call.is_none_or(|call| call.tool.ends_with("rule_capture"));
    Reply::notices(if is_due { capture::unannounced(&hook.session).take_all() } else { Vec::new() })
}

/// The index of the rule files as they are now, and a notice of any new faults in them.
fn refresh(hook: &Hook) -> (Index, Reply) {
    if let Some(index) = hook.rules_on_trial() {
        return (index, Reply::default());
    }
    let (index, faults) = Index::refresh(hook.home, hook.project());
    let notice = faults.first().map(|fault| {
        let (count, first) = (text::count(faults.len(), "fault"), text::one_line(&fault.to_string(), 400));
        format!("harness: the rule files have {count}. {first}. Run `harness rule check`.")
    });
    (index, Reply::notices(notice))
}

/// How much of a start's reply the always-on rules take.
pub(crate) fn always_on_bytes(hook: &Hook) -> usize {
    always_on_bytes_in(hook, &Index::peek(hook.home, hook.project()))
}

pub(crate) fn always_on_bytes_in(hook: &Hook, index: &Index) -> usize {
    let always = always_on(hook, index);
    wording::list(wording::ALWAYS_ON, &always.iter().collect::<Vec<_>>(), ROOM).0.len()
}

fn always_on(hook: &Hook, index: &Index) -> Vec<Rule> {
    unheard(hook, index.always())
}

/// Gives the always-on rules that the agent lacks: at a prompt, the ones that are new or did not fit. One whose start
/// no hook has seen is spared the shipped ones.
fn give_always_on(hook: &Hook, always: &[Rule], room: usize) -> Reply {
    // A host may run the hooks of a start and of the first prompt side by side.
    let _turn = lock::within(&hook.session.marks().path("rules-lock"), Duration::from_secs(2)).or_log();
    let had = given(hook).get(ALWAYS_ON).unwrap_or_default();
    let has_started = had.starts_with(STARTED) || !matches!(hook.event.moment, Moment::Prompt(_));
    let meant = always.iter().filter(|rule| has_started || rule.origin != Origin::Shipped);
    let (mut told, mut due): (Vec<_>, Vec<_>) = meant.partition(|rule| had.contains(&key(rule)));
    if due.is_empty() && has_started == had.starts_with(STARTED) {
        return Reply::default();
    }
    let (list, in_full) = wording::list(wording::ALWAYS_ON, &due, room);
    let reply = Reply::context((!due.is_empty()).then_some(list));
    told.extend(due.drain(..in_full));
    let lines = has_started.then(|| STARTED.to_owned()).into_iter().chain(told.into_iter().map(key));
    given(hook).put(ALWAYS_ON, &lines.collect::<Vec<_>>().join("\n")).or_log();
    reply
}

fn give_once(hook: &Hook, fired: &[Fired], room: usize) -> Reply {
    if fired.is_empty() {
        return Reply::default();
    }
    let given = given(hook);
    let rules = unheard(hook, fired.iter().map(|fired| &fired.rule).collect()).into_iter();
    // Where no mark can be left, a repeat is better than silence.
    let due: Vec<_> = rules.filter(|rule| given.claim(&key(rule)).or_log().unwrap_or(true)).collect();
    if due.is_empty() {
        return Reply::default();
    }
    let (list, in_full) = wording::list(wording::APPLIES_NOW, &due, room);
    // What did not fit is given the next time that it fires.
    due[in_full..].iter().for_each(|rule| drop(given.take(&key(rule))));
    Reply::context([list])
}

fn record(hook: &Hook, call: Option<&Call>, fired: &[Fired], stopped: bool) {
    for Fired { rule, hit } in fired {
        let (session, call) = (hook.event.session.clone(), call.map(|call| call.id.clone()));
        let firing = Firing { at: hook.event.at, session, call, act: hit.to_string(), stopped };
        firings::note(hook.home, rule, firing);
    }
}

/// `rules` less those that the host loads, and the imported ones that repeat those or each other.
fn unheard<R: Borrow<Rule>>(hook: &Hook, rules: Vec<R>) -> Vec<R> {
    let (loaded, mut rules): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|rule| is_loaded_by_host(hook, rule.borrow()));
    let mut heard: Vec<_> = loaded.iter().filter_map(|rule| imported_words(rule.borrow())).collect();
    rules.retain(|rule| {
        let Some([whole, text]) = imported_words(rule.borrow()) else { return true };
        // One tool's file has a field for the description, and of another's it is the first line.
        let is_new = !heard.iter().any(|other| other.contains(&whole) || other[0] == text);
        heard.push([whole, text]);
        is_new
    });
    rules
}

/// What an imported rule says, less its layout: with its description, and without.
fn imported_words(rule: &Rule) -> Option<[String; 2]> {
    rule.source.as_ref()?;
    let [description, text] = [&rule.description, &rule.text]
        .map(|text| text.replace(|c: char| c.is_whitespace() || "#*-".contains(c), ""));
    Some([description + &text, text])
}

fn is_loaded_by_host(hook: &Hook, rule: &Rule) -> bool {
    let loads = |source: &Path| hook.host.loads_rule(source, hook.home.user(), &hook.project().root);
    rule.source.as_deref().is_some_and(loads)
}

/// What this agent has been given since it started or was last compacted.
fn given(hook: &Hook) -> Marks {
    hook.session.marks().within("rules").within(hook.event.agent.as_deref().unwrap_or("main"))
}

/// A rule whose wording changes is given again.
fn key(rule: &Rule) -> String {
    text::digest(wording::item(rule))
}
