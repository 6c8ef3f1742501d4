//! The trial of one divergent challenge: which decisions the agent is asked to challenge, and what came of it.

use anyhow::Result;
use base::text;
use rusqlite::OptionalExtension;
use serde::Serialize;

use crate::Ledger;
use crate::inbox::{Draft, Item, Kind, State, Tier};

/// What the agent is asked for. Whoever asks adds where the answer goes.
pub const REQUEST: &str = "give one divergent challenge: a single objection, doubtful assumption or missed option, \
    grounded in a fact that you have seen, such as a file, an output or a number. Write it as \
    `Challenge: … Fact: …`";

const TAGS: [&str; 3] = ["changed", "considered", "noise"];
/// One in each run of this many decisions is held out.
const BLOCK: i64 = 3;
/// A point or a fact of fewer words says nothing.
const FEWEST_WORDS: usize = 2;

/// The decisions that the agent was asked to challenge, or those that were held out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct TrialArm {
    pub decisions: usize,
    /// Those that came with a challenge and its fact.
    pub challenged: usize,
    /// Those that the person has decided.
    pub decided: usize,
    /// Those of them where the person did not take the agent's default, or its first plan.
    pub diverged: usize,
    pub changed: usize,
    pub considered: usize,
    pub noise: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ChallengeTally {
    pub asked: TrialArm,
    pub held_out: TrialArm,
}

impl Ledger {
    /// Enters a new decision in the trial, and says whether the agent is to be asked for a challenge.
    pub fn enter_decision(&self, decision: &Item) -> Result<bool> {
        let (_, held_out) = self.enter(Some(&decision.id), None)?;
        Ok(!self.challenge_decision(decision, &decision.content.body)? && !held_out)
    }

    /// Takes the challenge to a decision from `words`, if they hold one and it has none yet.
    pub fn challenge_decision(&self, decision: &Item, words: &str) -> Result<bool> {
        let query = "SELECT number FROM challenges WHERE decision = ?";
        let number = self.db.query_row(query, [&decision.id], |row| row.get(0)).optional()?;
        let Some((number, challenge)) = number.zip(find(words)) else { return Ok(false) };
        let about = format!("{}, \"{}\"", decision.id, text::one_line(&decision.content.title, 100));
        if !self.take(number, &challenge, &about, decision.project.clone())? {
            return Ok(false);
        }
        if decision.is_open() && find(&decision.content.body).is_none() {
            let Item { kind, subject, project, session, mut content, .. } = decision.clone();
            content.body = format!("{}\n\n{challenge}", content.body).trim_start().to_owned();
            self.raise(&Draft { kind, subject, project, session, content })?;
        }
        Ok(true)
    }

    /// Notes that a session is about to present `plan`, and says whether it must first add a challenge. It is
    /// asked once, however often the plan is revised.
    pub fn enter_plan(&self, session: &str, project: &str, plan: &str) -> Result<bool> {
        let query = "SELECT number FROM challenges WHERE plan_of = ? AND NOT accepted";
        let (number, exempt) = match self.db.query_row(query, [session], |row| row.get(0)).optional()? {
            Some(number) => (number, true),
            None => self.enter(None, Some(session))?,
        };
        match find(plan) {
            Some(challenge) => {
                let heading = plan.trim_start_matches(['#', ' ', '\n']).lines().next().unwrap_or_default();
                let about = format!("the plan \"{}\"", text::one_line(heading, 100));
                self.take(number, &challenge, &about, Some(project.to_owned()))?;
            }
            None if !exempt => return Ok(true),
            None => {}
        }
        self.db.execute("UPDATE challenges SET shown = shown + 1 WHERE number = ?", [number])?;
        Ok(false)
    }

    /// Notes that the person accepted a session's plan.
    pub fn accept_plan(&self, session: &str) -> Result<()> {
        self.db.execute("UPDATE challenges SET accepted = TRUE WHERE plan_of = ?", [session])?;
        Ok(())
    }

    pub fn challenge_tally(&self) -> Result<ChallengeTally> {
        let mut query = self.db.prepare("SELECT * FROM challenges")?;
        let (mut rows, mut tally) = (query.query([])?, ChallengeTally::default());
        while let Some(row) = rows.next()? {
            let group = if row.get("held_out")? { &mut tally.held_out } else { &mut tally.asked };
            let revised = row.get::<_, i64>("shown")? > 1;
            let diverged = match row.get::<_, Option<String>>("decision")? {
                Some(id) => diverged(&self.item(&id)?),
                None => (revised || row.get("accepted")?).then_some(revised),
            };
            let tagged = self.items_about(Kind::Finding, &subject(row.get("number")?))?.pop();
            let tag = tagged.filter(|item| item.state == State::Answered).and_then(|item| item.note);
            group.decisions += 1;
            group.challenged += usize::from(row.get::<_, bool>("given")?);
            group.decided += usize::from(diverged.is_some());
            group.diverged += usize::from(diverged == Some(true));
            let counts = [&mut group.changed, &mut group.considered, &mut group.noise];
            TAGS.into_iter()
                .zip(counts)
                .for_each(|(name, it)| *it += usize::from(tag.as_deref() == Some(name)));
        }
        Ok(tally)
    }

    /// A new entry's number, and whether it is held out. Which one of a block that is owes nothing to the decision.
    fn enter(&self, decision: Option<&str>, plan_of: Option<&str>) -> Result<(i64, bool)> {
        let transaction = self.transaction()?;
        let earlier: i64 = self.db.query_row("SELECT count(*) FROM challenges", [], |row| row.get(0))?;
        let lot = i64::from_str_radix(&text::digest((earlier / BLOCK).to_string())[..8], 16)?;
        let held_out = lot % BLOCK == earlier % BLOCK;
        let insert = "INSERT INTO challenges (decision, plan_of, held_out) VALUES (?, ?, ?)";
        self.db.execute(insert, (decision, plan_of, held_out))?;
        let number = self.db.last_insert_rowid();
        transaction.commit()?;
        Ok((number, held_out))
    }

    /// Files the first challenge to an entry for the person to tag, and says whether this was it.
    fn take(&self, number: i64, challenge: &str, about: &str, project: Option<String>) -> Result<bool> {
        let update = "UPDATE challenges SET given = TRUE WHERE number = ? AND NOT given";
        if self.db.execute(update, [number])? == 0 {
            return Ok(false);
        }
        let ask = "Once you have decided: did it change your mind, did you consider it, or was it noise?";
        let draft = Draft::finding(subject(number), format!("Tag the challenge to {about}"));
        let mut draft = draft.in_project(project).tier(Tier::Low).body(format!("{challenge}\n\n{ask}"));
        draft.content.options = TAGS.map(str::to_owned).into();
        self.raise(&draft).map(|_| true)
    }
}

fn subject(number: i64) -> String {
    format!("challenge/{number}")
}

/// Whether the person went against the agent's default, if it had one and they have decided.
fn diverged(decision: &Item) -> Option<bool> {
    let default = decision.terms()?.default?;
    match decision.state {
        State::Answered => Some(decision.note != Some(default)),
        State::Rejected => Some(true),
        _ => None,
    }
}

/// The challenge in `words`, if it has both a point and a fact.
fn find(words: &str) -> Option<String> {
    let words = words.replace("**", "");
    let lower = words.to_ascii_lowercase();
    let fact = lower.rfind("fact:")?;
    let point = &words[lower[..fact].rfind("challenge:")? + "challenge:".len()..fact];
    let fact = words[fact + "fact:".len()..].trim_start().split("\n\n").next()?;
    let says_something = |part: &str| part.split_whitespace().count() >= FEWEST_WORDS;
    (says_something(point) && says_something(fact))
        .then(|| format!("Challenge: {}\nFact: {}", text::one_line(point, 500), text::one_line(fact, 500)))
}
