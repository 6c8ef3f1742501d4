//! The reading by a model, through the user's own host. Its answer is held to the user's words.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use base::config::Refine;
use base::{Home, OrLog, stored, text};
use chrono::NaiveDate;
use memory::note;
use rulebook::capture;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use user_rules::When;

use super::typed::Typed;
use super::{Kind, PromptsRead, Remark, Said};
use crate::bench::Bench;
use crate::{answer, meter};

const INSTRUCTIONS: &str = include_str!("reading.md");
const MEMORY: &str = "model";
const TIME: Duration = Duration::from_secs(180);
/// The most prompts and bytes in one call. A small model skims a longer list.
const BATCH: (usize, usize) = (80, 20_000);
/// How many bytes of a prompt are sent, from its start and its end.
const SENT: (usize, usize) = (1_500, 500);
/// A prompt of fewer words states no rule.
const FEWEST_WORDS: usize = 3;
const LONGEST_RULE: usize = 300;
/// The tokens that go in and come out for one prompt, with its share of the instructions and of the host's own.
const TOKENS: (f64, f64) = (120.0, 20.0);

/// What is kept between runs, so that no prompt is paid for twice.
#[derive(Debug, Default, Serialize, Deserialize)]
struct PaidFor {
    /// The day of the latest call, and what that day has cost.
    spent: (NaiveDate, f64),
    /// By the digest of each prompt.
    remarks: BTreeMap<String, Vec<Remark>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Answer {
    /// One that is malformed costs only itself.
    #[schemars(with = "Vec<Suggested>")]
    rules: Vec<Value>,
}

/// The model is asked for every field, and may leave out those that are options.
#[derive(Debug, Deserialize, JsonSchema)]
struct Suggested {
    message: usize,
    quote: String,
    rule: String,
    #[schemars(required)]
    kind: Option<Kind>,
    #[schemars(required)]
    this_project: Option<bool>,
    #[schemars(schema_with = "triggers")]
    when: Option<When>,
    #[schemars(required)]
    instead: Option<String>,
}

/// The parts of a [`When`] that the model is asked for.
fn triggers(generator: &mut SchemaGenerator) -> Schema {
    let list = generator.subschema_for::<Vec<String>>();
    json_schema!({ "properties": { "command": list, "path": list } })
}

/// About what `model` charges to read so many prompts, in US dollars.
pub fn cost_of(home: &Home, model: &str, prompts: u32) -> f64 {
    let each = meter::price(home, model).map(|price| TOKENS.0 * price.input + TOKENS.1 * price.output);
    each.unwrap_or_default() * f64::from(prompts)
}

/// The remarks in each of `said`, or `None` for one that the model did not read.
pub(super) fn read(
    home: &Home,
    refine: &Refine,
    said: &[Said],
    reading: &mut PromptsRead,
) -> Result<Vec<Option<Vec<Remark>>>> {
    let marks = stored::HARVEST.marks(home);
    let mut memory: PaidFor = marks.load(MEMORY).unwrap_or_default();
    if memory.spent.0 != note::today() {
        memory.spent = (note::today(), 0.0);
    }
    let (mut seen, prompts) = (HashSet::new(), said.iter().map(|said| said.prompt.text.as_str()));
    let unread =
        prompts.clone().filter(|prompt| !memory.remarks.contains_key(&key(prompt)) && seen.insert(*prompt));
    let unread: Vec<_> = unread.map(Typed::of).filter(|typed| typed.words() >= FEWEST_WORDS).collect();
    // The latest first, in case the ceiling is reached.
    let mut left = unread.len();
    for batch in batches(&unread).into_iter().rev() {
        let before = memory.spent.1;
        let answer = ask(home, refine, batch, &mut memory.spent.1);
        reading.usd += memory.spent.1 - before;
        if let Ok(Answer { rules }) = &answer {
            memory.note(batch, rules);
        }
        marks.save(MEMORY, &memory)?;
        if let Err(error) = answer {
            let left = text::count(left, "prompt");
            reading.notes.push(format!(
                "{left} went by wording alone, as {error:#}. `harvest --past` tries those again."
            ));
            break;
        }
        left -= batch.len();
    }
    Ok(prompts.map(|prompt| memory.remarks.get(&key(prompt)).cloned()).collect())
}

fn key(prompt: &str) -> String {
    text::digest(prompt).chars().take(16).collect()
}

fn batches<'a, 'b>(mut prompts: &'a [Typed<'b>]) -> Vec<&'a [Typed<'b>]> {
    let mut batches = Vec::new();
    while !prompts.is_empty() {
        let mut bytes = 0;
        let fits = prompts.iter().take(BATCH.0).take_while(|typed| {
            bytes += sent(typed).len();
            bytes <= BATCH.1
        });
        let (batch, rest) = prompts.split_at(fits.count().max(1));
        batches.push(batch);
        prompts = rest;
    }
    batches
}

fn sent(typed: &Typed) -> String {
    text::clip(&typed.without_pastes(), SENT.0, SENT.1).into_owned()
}

fn ask(home: &Home, refine: &Refine, batch: &[Typed], spent: &mut f64) -> Result<Answer> {
    let left = refine.ceiling() - *spent;
    ensure!(left > 0.0, "the model has reached today's ceiling of ${:.2}", refine.ceiling());
    let line = |(typed, number)| format!("{}\n", json!({ "n": number, "text": sent(typed) }));
    let lines: String = batch.iter().zip(1..).map(line).collect();
    let (prompt, folder) = (format!("{INSTRUCTIONS}{lines}"), tempfile::tempdir()?);
    let mut job = Bench::new(home, folder.path()).job(refine.host.parse()?, &refine.model, "harvest", prompt);
    (job.ceilings.time, job.ceilings.usd) = (TIME, Some(left));
    job.schema = Some(answer::schema::<Answer>());
    let report = job.run(home)?;
    *spent += report.usd.unwrap_or_else(|| cost_of(home, &refine.model, batch.len() as u32));
    report.parse()
}

impl PaidFor {
    fn note(&mut self, batch: &[Typed], rules: &[Value]) {
        self.remarks.extend(batch.iter().map(|typed| (key(typed.prompt), Vec::new())));
        for drafted in rules.iter().filter_map(|rule| Suggested::deserialize(rule).or_log()) {
            // A small model may miscount, so the quote has the last word on which prompt it is from.
            let mut prompts = batch.get(drafted.message.wrapping_sub(1)).into_iter().chain(batch);
            if let Some((typed, quote)) =
                prompts.find_map(|typed| Some((typed, typed.sentences_around(&drafted.quote)?)))
            {
                self.remarks.entry(key(typed.prompt)).or_default().push(drafted.held_to(typed, quote));
            }
        }
    }
}

impl Suggested {
    /// Wording that strays from the prompt gives way to the user's own, and a block that could not work is left out.
    fn held_to(self, typed: &Typed, quote: &str) -> Remark {
        let (kind, rule) = (self.kind.unwrap_or(Kind::Rule), text::one_line(&self.rule, LONGEST_RULE));
        let own = Remark::in_own_words(kind, quote, quote);
        if !capture::is_about(&rule, quote, &typed.without_pastes()) {
            return own;
        }
        let plain = Remark { rule, is_local: self.this_project.unwrap_or(own.is_local), ..own };
        let instead =
            self.instead.map(|instead| text::one_line(&instead, LONGEST_RULE)).filter(|it| !it.is_empty());
        match self.when.filter(|_| kind == Kind::Rule) {
            Some(when) => plain.routed(when.as_meant(), instead),
            None => plain,
        }
    }
}
