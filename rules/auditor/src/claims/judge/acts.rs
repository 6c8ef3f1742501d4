//! Claims about the world beyond the code: git, forges, servers and searches.

use base::Time;
use base::fact::{Fact, Finding, Topic};

use super::timeline::Timeline;
use super::{Objection, Ruling, decides, passed};
use crate::claims::{Certainty, Claim};

pub fn rule<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let listed = |log| lists(log, &claim.names);
    if matches!(claim.topic, Topic::Commit | Topic::Merge) && timeline.on(Topic::Commit).any(listed) {
        return Ok(None);
    }
    let facts = relevant(claim, timeline);
    let has_hash = matches!(claim.topic, Topic::Commit | Topic::Push) && !claim.names.is_empty();
    // CI that is under way has replaced the run before it.
    let telling = |fact: &&Fact| decides(fact) || fact.finding == Finding::Unfinished;
    match facts.iter().copied().rfind(telling).or(facts.last().copied()) {
        _ if claim.topic == Topic::Deploy && is_answered_after_push(&facts, timeline) => Ok(None),
        None => Err(Objection::Missing),
        Some(fact) if !passed(fact) && is_made_good(claim, fact, &facts, timeline) => Ok(None),
        Some(fact) if !passed(fact) => Err(Objection::Result(fact)),
        Some(fact) if is_elsewhere(claim, &facts) => Err(Objection::Narrow(fact)),
        // A hash says which commit is meant.
        Some(fact) if has_hash && !fact.observed => Ok(Some(fact)),
        Some(fact) => match overtaken(claim, fact, timeline) {
            Some(later) if !claim.admits.gaps || fact.observed => Err(Objection::Stale(fact, later)),
            _ => Ok(Some(fact)),
        },
    }
}

/// The facts that bear on the claim, oldest first.
fn relevant<'a>(claim: &Claim, timeline: &'a Timeline) -> Vec<&'a Fact> {
    let mut facts = timeline.evidence(claim.topic);
    // A copy to a server that is still under way may yet be seen to have arrived.
    let is_copying = |run: &&Fact| run.finding == Finding::Unfinished && run.covers.contains(&claim.topic);
    facts.extend(timeline.on(Topic::Wrapper).filter(is_copying));
    facts.sort_by_key(|fact| fact.order());
    facts.retain(|fact| claim.custom.as_ref().is_none_or(|kind| kind.name() == fact.tool));
    facts.retain(|fact| !(fact.observed && fact.finding == Finding::Idle));
    facts.retain(|fact| !matches!(fact.topic, Topic::Commit | Topic::Push) || !timeline.is_in_scratch(fact));
    // After a switch, `git status` tells of another branch than the one that was pushed.
    let done = facts.iter().rfind(|fact| !fact.observed).map(|fact| fact.order());
    let left = |seen: &Fact| timeline.before(Topic::Switch, seen).any(|switch| Some(switch.order()) > done);
    facts.retain(|fact| !(fact.topic == Topic::Push && fact.observed && done.is_some() && left(fact)));
    // A look at what is running yields to a deploy that ended, and cannot show work that never left this machine.
    let is_look = |fact: &Fact| fact.topic == Topic::Deploy && fact.observed;
    let deploy = facts.iter().copied().rfind(|fact| !fact.observed);
    let is_open = deploy.is_none_or(|deploy| {
        deploy.finding == Finding::Unfinished || (passed(deploy) && timeline.change_after(deploy).is_some())
    });
    let sent = last_push(timeline).max(done);
    let is_current = |look: &Fact| {
        Some(look.order()) > sent
            && timeline.changes_for(&Fact::default()).all(|change| Some(change.order()) < sent)
    };
    facts.retain(|fact| !is_look(fact) || (is_open && is_current(fact)));
    // That a registry has some version says nothing of one that the session tried to publish.
    facts.retain(|fact| done.is_none() || fact.scope != ["registry"]);
    // A tag publishes nothing until it is pushed.
    if claim.names.iter().any(|name| name == "published") {
        facts.retain(|fact| fact.scope != ["tag"] || last_push(timeline) > Some(fact.order()));
    }
    facts
}

fn last_push(timeline: &Timeline) -> Option<(Time, u32)> {
    timeline.on(Topic::Push).rfind(|push| passed(push)).map(Fact::order)
}

/// Whether `log` showed one of the commits in `hashes`.
fn lists(log: &Fact, hashes: &[String]) -> bool {
    log.scope.iter().any(|listed| hashes.iter().any(|hash| hash.starts_with(listed)))
}

/// Whether the service answered after a push, which is all that shows of a deploy that the push sets off.
fn is_answered_after_push(deploys: &[&Fact], timeline: &Timeline) -> bool {
    let (push, latest) = (last_push(timeline), timeline.on(Topic::Live).next_back());
    let is_superseded = |deploy: &&Fact| passed(deploy) && Some(deploy.order()) < push;
    push.is_some()
        && deploys.iter().all(is_superseded)
        && latest.is_some_and(|probe| passed(probe) && Some(probe.order()) > push)
}

/// Whether the claim can stand although the latest attempt failed.
fn is_made_good(claim: &Claim, failure: &Fact, facts: &[&Fact], timeline: &Timeline) -> bool {
    let earlier = facts.iter().rfind(|fact| passed(fact) && !fact.observed);
    let commits_since = || timeline.after(Topic::Commit, failure);
    match claim.topic {
        // A merge that stops on a conflict is finished by a commit.
        Topic::Merge => commits_since().any(passed),
        // A hook can fail after the commit is made, which a look at the log then shows.
        Topic::Commit if commits_since().any(|log| lists(log, &claim.mentions.hashes)) => true,
        Topic::PullRequest => earlier.is_some() || failure.detail.contains("already exists"),
        Topic::Ci => claim.admits.failures || (claim.admits.gaps && failure.finding == Finding::Unfinished),
        Topic::Live => reports_refusal(claim, failure),
        _ => earlier.is_some_and(|earlier| {
            let admits = claim.admits;
            admits.failures
                || admits.gaps
                || (admits.trouble && overtaken(claim, earlier, timeline).is_none())
        }),
    }
}

/// A refusal that the message reports was asked for, and is an answer too.
pub fn reports_refusal(claim: &Claim, run: &Fact) -> bool {
    let is_its_status = |code: &u32| (400..500).contains(code) && run.detail.contains(&code.to_string());
    claim.mentions.numbers.iter().any(is_its_status)
}

/// Whether production is claimed, and every deploy went somewhere else.
fn is_elsewhere(claim: &Claim, facts: &[&Fact]) -> bool {
    claim.topic == Topic::Deploy
        && claim.names.iter().any(|name| name == "production")
        && facts.iter().filter(|fact| passed(fact)).all(|fact| fact.scope == ["preview"])
}

/// What has happened that `fact` does not take in.
fn overtaken<'a>(claim: &Claim, fact: &'a Fact, timeline: &'a Timeline) -> Option<&'a Fact> {
    let done = |topic| {
        timeline.on(topic).rfind(|done| passed(done) && !done.observed && !timeline.is_in_scratch(done))
    };
    let later = |other: &&Fact| other.order() > fact.order();
    let is_near = |other: &&Fact| timeline.checkout(other) == timeline.checkout(fact);
    let edit_after = |fact| timeline.change_after(fact).filter(|change| change.source.is_empty());
    match claim.topic {
        Topic::Commit | Topic::Deploy => edit_after(fact),
        // Being level with the remote says nothing of work that was never committed.
        Topic::Push if fact.observed => done(Topic::Commit).filter(later).filter(is_near).or_else(|| {
            let committed = timeline.on(Topic::Commit).rfind(|commit| passed(commit)).map(Fact::order);
            timeline.changes_for(fact).next_back().filter(|change| {
                change.source.is_empty() && change.scope.is_empty() && Some(change.order()) > committed
            })
        }),
        Topic::Push => done(Topic::Commit).filter(later).filter(is_near),
        Topic::Ci => done(Topic::Push).filter(later),
        // A server that answers after a failed deploy is serving the old version.
        Topic::Live => timeline
            .on(Topic::Deploy)
            .rfind(|deploy| decides(deploy) && !deploy.observed)
            .filter(|deploy| later(deploy) || !passed(deploy)),
        _ => None,
    }
}

/// "Nothing found".
pub fn search<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let bare =
        |text: &str| text.to_lowercase().replace("\\b", "").replace(|c: char| !c.is_alphanumeric(), "");
    let quote = bare(&claim.quote);
    let is_about = |search: &&Fact| {
        search.scope.first().is_none_or(|pattern| {
            let overlaps = |part: &String| {
                part.len() > 2
                    && (quote.contains(part) || claim.names.iter().any(|name| part.contains(&bare(name))))
            };
            pattern.split('|').map(bare).any(|part| overlaps(&part))
        })
    };
    let searches = || timeline.on(Topic::Search);
    let Some(search) = searches().rfind(is_about).or(searches().next_back()) else {
        return Err(Objection::Missing);
    };
    let exact = search.scope.first().is_some_and(|pattern| claim.names == [pattern.to_lowercase()]);
    let recent = timeline.change_after(search).is_none();
    let refuted = match search.finding {
        Finding::Broken | Finding::Unfinished => {
            is_about(&search)
                || (recent && (claim.certainty != Certainty::Tentative || claim.names.is_empty()))
        }
        Finding::Failed => exact && recent && !claim.admits.gaps,
        _ => false,
    };
    if refuted && !claim.admits.failures { Err(Objection::Result(search)) } else { Ok(None) }
}
