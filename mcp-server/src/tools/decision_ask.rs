//! `decision_ask`: a question for the person, that holds nobody up.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::{Config, Time};
use chrono::Utc;
use ledger::challenge::REQUEST;
use ledger::inbox::{Asked, Impact, Question, Terms};
use schemars::JsonSchema;
use serde::Deserialize;

use super::decision_status::describe;
use crate::call::ToolCall;
use crate::tool::Tool;

/// One key picks an option.
const OPTIONS: RangeInclusive<usize> = 2..=9;
const QUESTION_LIMIT: usize = 500;
const OPTION_LIMIT: usize = 200;
const USUAL_WAIT: &str = "1d";
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 86_400);

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct DecisionAsk {
    /// Must make sense to someone who has not read this session
    question: String,
    options: Vec<String>,
    /// The option you would pick
    default: Option<String>,
    /// Of acting on the answer. Only reversible takes its default on expiry; the rest wait for the user
    #[schemars(with = "String", extend("enum" = ["reversible", "deletes", "publishes", "spends"]))]
    impact: Impact,
    /// Such as 90s, 4h or 2d
    expires_in: Option<String>,
    /// Facts needed to decide
    #[serde(default)]
    context: String,
    /// Interrupts the user: only if waiting does harm
    #[serde(default)]
    emergency: bool,
}

impl Tool for DecisionAsk {
    const NAME: &str = "decision_ask";
    const DOES: &str = "Queue a question for the user and return at once. The answer arrives later in this conversation, so do not \
        poll. At most three may be open.";
    const WHEN: &str = hooks::cues::DECISION_ASK;

    fn run(self, call: &ToolCall) -> Result<String> {
        let (ledger, question) = (call.ledger()?, self.question(call)?);
        let on_trial = Config::load(call.home, None).challenge.enabled && !question.emergency;
        let asked = ledger.ask(&question)?;
        let (Asked::Filed(item) | Asked::AlreadyOpen(item) | Asked::AlreadySettled(item)) = &asked;
        let next = match asked {
            Asked::Filed(_) if on_trial && ledger.enter_decision(item)? => format!(
                "The user wants you to {REQUEST}, in `context`, and call decision_ask again with the same question. \
                 Then carry on with work that does not depend on it."
            ),
            Asked::Filed(_) => "Carry on with work that does not depend on it.".into(),
            _ if on_trial && ledger.challenge_decision(item, &question.context)? => {
                "The user will see your challenge. Carry on.".into()
            }
            Asked::AlreadyOpen(_) => {
                format!("It had been asked already ({}). You will be told the outcome.", item.content.options.join(" / "))
            }
            Asked::AlreadySettled(_) => {
                "That was settled before, so go by it. If the facts have changed, ask a question that says how.".into()
            }
        };
        Ok(format!("{}\n{next}", describe(item)))
    }
}

impl DecisionAsk {
    fn question(self, call: &ToolCall) -> Result<Question> {
        ensure!(!self.question.trim().is_empty(), "`question` is empty: say what the user must decide");
        let is_short = self.question.chars().count() <= QUESTION_LIMIT;
        ensure!(is_short, "`question` is over {QUESTION_LIMIT} characters: move the background to `context`");
        let options = self.options()?;
        let terms = Terms { default: self.default(&options)?, impact: self.impact, expires: self.expires()? };
        Ok(Question {
            project: call.project.id(),
            project_ids: call.project.all_ids(call.home),
            session: call.session.clone(),
            text: self.question,
            context: self.context,
            options,
            terms,
            emergency: self.emergency,
        })
    }

    fn options(&self) -> Result<Vec<String>> {
        let options: Vec<_> = self.options.iter().map(|option| option.trim().to_owned()).collect();
        let different: HashSet<_> = options.iter().map(|option| option.to_lowercase()).collect();
        let are_sound = OPTIONS.contains(&options.len()) && different.len() == options.len();
        ensure!(are_sound, "give {} to {} `options`, all different", OPTIONS.start(), OPTIONS.end());
        ensure!(
            options.iter().all(|option| (1..=OPTION_LIMIT).contains(&option.chars().count())),
            "each of `options` needs 1 to {OPTION_LIMIT} characters: move the reasoning to `context`"
        );
        Ok(options)
    }

    fn default(&self, options: &[String]) -> Result<Option<String>> {
        if self.default.is_none() && self.impact != Impact::Reversible {
            return Ok(None);
        }
        let wanted = self.default.as_deref().unwrap_or_default().trim().to_lowercase();
        let option = options.iter().find(|option| option.to_lowercase() == wanted);
        Ok(Some(option.with_context(|| format!("`default` must be one of `options`: {options:?}"))?.clone()))
    }

    fn expires(&self) -> Result<Time> {
        let wait = base::duration::parse(self.expires_in.as_deref().unwrap_or(USUAL_WAIT));
        let wait = wait.filter(|wait| !wait.is_zero() && *wait <= LONGEST_WAIT);
        Ok(Utc::now()
            + wait.context("`expires_in` must be a time such as 90s, 4h or 2d, of a year at most")?)
    }
}
