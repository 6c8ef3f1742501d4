//! What harvest keeps of one call: the tools in it, how it failed, and any script that it spelled out.

use std::path::{Path, PathBuf};

use base::effect::{self, Place, Run, UNKNOWN, is_known};
use base::event::{Action, Completion};
use base::fact::{Finding, Topic};
use base::text::{among, one_line};
use base::{Config, Outcome, Receipt, tool};
use hosts::Host;
use serde::{Deserialize, Serialize};
use shell::view::Blind;

use super::blame::{self, Blame, Layer, ToolName};
use super::scripts::{self, Script};
use super::signature::{self, Complaint};
use crate::meter::estimated_tokens;
use crate::recalled;

/// Besides the shell's glue, these are never what a call is for.
const INCIDENTAL: &str = "false exit wait pwd tee";
/// Programs whose failure is an answer: no match, a difference, no such thing.
const ASKING: &str = "grep egrep fgrep rg ag diff cmp test [ [[ which type command pgrep pkill kill lsof ls stat cat head tail find wc";
/// The hosts' own tools, whose errors are the agent feeling its way.
const BROWSING: &str = "Read Edit Write Glob Grep Ask";
/// How many bytes of an output hold a refusal and the usage after it.
const TOP: usize = 300;
const WIDTH: usize = 200;
/// How many commands of a call are kept, how many words of each, and how much of a word.
const KEPT: (usize, usize, usize) = (8, 16, 80);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Gleaned {
    /// The call, on one line.
    pub shown: String,
    /// Where the host says that it ran, if it is a command.
    pub cwd: Option<PathBuf>,
    /// None, if how the call ended is unknown.
    pub tools: Vec<String>,
    pub attempts: Vec<Tried>,
    pub worked: bool,
    /// About how many the call and its output took.
    pub tokens: u64,
    pub failure: Option<Failure>,
    pub script: Option<Script>,
}

/// One command of a call, with its wrappers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tried {
    pub tool: String,
    pub words: Vec<String>,
    /// If the call worked, so did this.
    pub vouched: bool,
    /// The folder that the line had moved to by then.
    pub moved_to: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Failure {
    pub tool: String,
    pub signature: String,
    /// The line of output that says what went wrong.
    pub said: String,
    /// The folder of the skill that the tool is part of.
    pub skill: Option<PathBuf>,
    /// It is a script, a skill or an MCP tool, which somebody wrote instructions for.
    pub custom: bool,
    pub cwd: PathBuf,
    /// The command that failed, if it was one.
    pub words: Vec<String>,
    /// Its program and verbs, as far as they were taken.
    pub lead: Vec<String>,
    /// The word that was not.
    pub refused: Option<String>,
}

pub(super) fn read(receipt: &Receipt, config: &Config) -> Gleaned {
    let text = receipt.command.as_ref().or(receipt.subject.as_ref()).map_or("", String::as_str);
    let mut reading = match receipt.command {
        Some(_) => command(receipt, text, config),
        None => other(receipt, text),
    };
    reading.worked = receipt.outcome == Outcome::Succeeded && reading.failure.is_none();
    reading.tokens = estimated_tokens((text.len() + receipt.output.len()) as u64);
    if receipt.outcome == Outcome::Unknown {
        reading.tools.clear();
    }
    reading.tools.extend(reading.failure.as_ref().map(|failure| failure.tool.clone()));
    reading.tools.sort();
    reading.tools.dedup();
    reading
}

fn other(receipt: &Receipt, input: &str) -> Gleaned {
    let named = || Some(serde_json::from_str::<serde_json::Value>(input).ok()?["skill"].as_str()?.to_owned());
    let skill = named().filter(|_| receipt.tool == tool::SKILL);
    let name = skill.as_ref().map_or_else(|| receipt.tool.clone(), |skill| format!("Skill {skill}"));
    let custom = skill.is_some() || name.starts_with(tool::MCP);
    let tools = vec![name.clone()];
    let (tool, usual) =
        (ToolName { name, skill: skill.map(PathBuf::from), custom }, Host::usual_tool(&receipt.tool));
    let has_failed = receipt.outcome == Outcome::Failed;
    let failure =
        has_failed.then(|| failure(tool, receipt, &complaint(receipt), None, among(usual, BROWSING)));
    Gleaned {
        shown: one_line(&format!("{} {input}", receipt.tool), WIDTH),
        tools,
        failure: failure.flatten(),
        script: scripts::by_name(Path::new(input), &receipt.cwd).filter(|_| usual == tool::WRITE),
        ..Gleaned::default()
    }
}

fn command(receipt: &Receipt, line: &str, config: &Config) -> Gleaned {
    let effects = shell::effects(&Action::Shell(line.to_owned()), &receipt.cwd, &Blind, &config.guard);
    let is_telling =
        |program| is_known(program) && !among(program, shell::table::GLUE) && !among(program, INCIDENTAL);
    let runs: Vec<_> =
        effect::runs(&effects).filter(|run| !run.scripted && is_telling(&run.program)).collect();
    let layers: Vec<_> = runs.iter().map(|run| blame::layers(run)).collect();
    let attempt = |(run, layers): (&&Run, &Vec<Layer>)| {
        let (tool, words) = (layers.last()?.tool().name, kept(layers.first()?));
        let moved_to = run.cwd.clone().filter(|cwd| *cwd != receipt.cwd);
        Some(Tried { tool, words, vouched: run.flow.vouched, moved_to })
    };
    Gleaned {
        shown: one_line(line, WIDTH),
        cwd: Some(receipt.cwd.clone()),
        tools: layers.iter().flatten().map(|layer| layer.tool().name).collect(),
        attempts: runs.iter().zip(&layers).filter_map(attempt).take(KEPT.0).collect(),
        failure: of_command(&runs, receipt, line, config),
        script: scripts::spelled_out(&effects, &receipt.cwd),
        ..Gleaned::default()
    }
}

fn kept(layer: &Layer) -> Vec<String> {
    layer.words().iter().take(KEPT.1).map(|word| one_line(&word.replace(UNKNOWN, "…"), KEPT.2)).collect()
}

fn of_command(runs: &[&Run], receipt: &Receipt, line: &str, config: &Config) -> Option<Failure> {
    let has_failed = receipt.outcome == Outcome::Failed;
    // `| tail` hides a failure's status, but not a refusal at the top of the output.
    let may_be_hidden = receipt.outcome == Outcome::Unknown || runs.iter().any(|run| !run.flow.vouched);
    let top = || Complaint::of(&receipt.output[..receipt.output.floor_char_boundary(TOP)]);
    let complaint =
        if has_failed { complaint(receipt) } else { may_be_hidden.then(top)?.filter(|it| it.opens)? };
    let Blame { layer, refused } = blame::blame(runs, &complaint)?;
    // What a container or another machine lacks, this one may have.
    let refused = refused.filter(|_| layer.run.place == Place::Here);
    let is_lost = signature::NO_PROJECT.is_match(&complaint.said);
    let is_shown = (refused.is_some() || is_lost) && !only_looks(&layer.run.program);
    let mut tool = (has_failed || is_shown).then(|| layer.tool())?;
    let mut lead = layer.lead();
    let is_red = |line: &str| is_red_check(receipt, line, tool.custom, config);
    match &refused {
        Some(program) if *program == layer.run.written => {
            tool = ToolName { name: layer.run.program.clone(), skill: None, custom: false };
            lead.clear();
        }
        Some(refused) => lead.truncate(lead.iter().position(|word| word == refused).unwrap_or(lead.len())),
        None if !is_lost && (is_red(line) || is_red(&layer.run.line())) => return None,
        None => {}
    }
    let failure = failure(tool, receipt, &complaint, refused, among(&layer.run.program, ASKING))?;
    Some(Failure { words: kept(&layer), lead, ..failure })
}

fn complaint(receipt: &Receipt) -> Complaint {
    Complaint::of(&receipt.output).unwrap_or_default()
}

/// A tool that `probes` fails in the ordinary course of things, so only its misuse counts. A general program that
/// fails in silence is giving an answer.
fn failure(
    tool: ToolName,
    receipt: &Receipt,
    complaint: &Complaint,
    refused: Option<String>,
    probes: bool,
) -> Option<Failure> {
    let ToolName { name, skill, custom } = tool;
    let (said, signature) = match (complaint.said.is_empty(), receipt.exit) {
        (false, _) => (complaint.said.clone(), complaint.signature(refused.as_deref())),
        (true, exit) => {
            let said =
                exit.map_or_else(|| "no output".to_owned(), |exit| format!("exit {exit}, with no output"));
            custom.then(|| (said.clone(), said))?
        }
    };
    let is_misuse = refused.is_some() || signature::MISUSE.is_match(&said);
    let counts = !signature::BLAMELESS.is_match(&receipt.output) && (!probes || is_misuse);
    let cwd = receipt.cwd.clone();
    counts.then(|| Failure { tool: name, signature, said, skill, custom, cwd, refused, ..Failure::default() })
}

/// Whether a check ran and found fault with the code, which is what it is for. One that could not start is not
/// that, and neither is a script that only has a check's name.
fn is_red_check(receipt: &Receipt, line: &str, custom: bool, config: &Config) -> bool {
    let Receipt { outcome, exit, .. } = *receipt;
    let completion = Completion { outcome, exit, output: receipt.output.clone(), ..Completion::default() };
    recalled::facts(receipt, line, completion, config).iter().any(|fact| {
        let is_check = fact.topic.is_check() || fact.topic == Topic::Ci;
        let surely = !custom || fact.topic == Topic::Tests || !fact.tool.is_empty();
        is_check && surely && !matches!(fact.finding, Finding::Passed | Finding::Broken)
    })
}

/// Whether a tool only shows what is there.
pub(super) fn only_looks(tool: &str) -> bool {
    among(tool, ASKING) || among(Host::usual_tool(tool), BROWSING)
}
