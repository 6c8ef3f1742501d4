//! Operations in the inbox. An item's subject is the operation's id.

use anyhow::{Context, Result};
use base::Home;
use base::news::News;
use chrono::Utc;

use super::{Contradiction, Learned, Operation, Testimony};
use crate::Ledger;
use crate::inbox::{Draft, Item, Kind, Payload, State, Tier};

const ANSWERS: [Testimony; 2] = [Testimony::Happened, Testimony::DidNotHappen];

impl Payload for Contradiction {
    const KIND: Kind = Kind::Operation;
}

impl Ledger {
    /// Brings the inbox in step with a record. With `ask`, one that nobody has found out about is filed.
    pub fn follow_operation(&self, operation: &Operation, ask: bool) -> Result<()> {
        let last = self.items_about(Kind::Operation, &operation.id)?.pop();
        if let Some(contradiction) = operation.contradiction() {
            // Once the person has answered with the contradiction before them, it stands, and is not asked again.
            let is_new =
                operation.steps.last().is_some_and(|step| !matches!(step.learned, Learned::Answered { .. }));
            if is_new && last.and_then(|item| item.payload()) != Some(contradiction) {
                let title = format!("{contradiction} `{}`", operation.name());
                self.raise(&draft(operation, title).with(&contradiction))?;
            }
        } else if !operation.needs_the_person() {
            self.resolve(Kind::Operation, &operation.id)?;
        } else if ask || last.is_some_and(|item| item.is_open()) {
            self.raise(&draft(operation, format!("Did this happen? `{}`", operation.name())))?;
        }
        Ok(())
    }

    /// Adds the answer that `item` was just given to its record, and tells the agent.
    pub(crate) fn note_answer(&self, item: &Item) -> Result<()> {
        let home = &self.home;
        let answer = ANSWERS.into_iter().find(|answer| Some(answer.to_string()) == item.note);
        let (Some(answer), Some(mut operation)) = (answer, Operation::find(home, &item.subject)) else {
            return Ok(());
        };
        let learned = Learned::Answered { answer };
        operation.learn(home, Utc::now(), learned).context("cannot record the answer")?;
        if let Some(contradiction) = operation.contradiction() {
            self.remark(item, "contradicted", Some(&contradiction.to_string()))?;
        }
        // An answer to the first item also settles a later one that showed a contradiction.
        for other in self.items_about(Kind::Operation, &operation.id)?.iter().filter(|it| it.is_open()) {
            self.settle_within(other, State::Resolved, None)?;
        }
        let consequence = match (operation.contradiction(), answer) {
            (Some(contradiction), _) => {
                format!("{contradiction} Read the source back before you rely on either.")
            }
            (None, Testimony::Happened) => "Do not repeat it.".to_owned(),
            (None, Testimony::DidNotHappen) => "You may run it again.".to_owned(),
        };
        operation.tell(home, &format!("the user's answer is: {answer}. {consequence}"))
    }
}

fn draft(operation: &Operation, title: String) -> Draft {
    let launch = &operation.launch;
    let mut lines = vec![launch.attempt.line.clone(), format!("The machine's state: {}.", operation.state())];
    lines.extend(operation.steps.iter().map(|it| format!("{} {}", it.at.format("%F %R UTC"), it.learned)));
    lines.extend(launch.attempt.read_back.iter().map(|call| format!("To look: {call}.")));
    let mut draft = Draft::new(Kind::Operation, &operation.id, title);
    (draft.project, draft.session) = (Some(launch.project.clone()), Some(launch.session.clone()));
    draft.content.options = ANSWERS.map(|answer| answer.to_string()).to_vec();
    draft.tier(Tier::High).body(lines.join("\n"))
}

impl Operation {
    /// Gives news of it to its session, or else to the next one in the project.
    pub fn tell(&self, home: &Home, news: &str) -> Result<()> {
        let (launch, text) =
            (&self.launch, format!("harness: the outcome of `{}` was unknown, and {news}", self.name()));
        let session = Some(launch.session.clone());
        Ok(News { project: launch.project.clone(), session, since: launch.at, text }.post(home)?)
    }
}
