//! The change that approving a finding makes: a rule that is routed to the failing call, or a note in its skill.

use std::path::{Path, PathBuf};

use base::{Config, Home, Project, files, secrets, text};
use ledger::inbox::Draft;
use memory::{Store, frontmatter};
use rulebook::{RULES, RuleFile};
use serde_json::{Value, json};
use user_rules::Origin;

use super::evidence::Evidence;
use super::instructions;
use super::remedy::{Move, cd, typed};

pub(super) struct Cure<'a> {
    home: &'a Home,
    evidence: &'a Evidence,
    /// The one project that it happened in.
    project: Option<Project>,
    name: String,
    /// The text of a rule that names the way round, if one can be made that fires on no call which is known to work.
    detour: Option<String>,
}

impl<'a> Cure<'a> {
    pub fn new(home: &'a Home, config: &Config, evidence: &'a Evidence) -> Self {
        let (tool, subject) = (&evidence.trouble.tool, evidence.trouble.subject());
        let name = format!("{}-fails-{}", rulebook::slug(tool), &text::digest(subject)[..4]);
        let home_of_move = evidence.moved().map(|moved| Project::containing(&moved.root));
        let project = home_of_move.or_else(|| only_project(evidence.folders.iter().map(PathBuf::as_path)));
        let change = Self { home, evidence, project, name, detour: None };
        Self { detour: change.detour(config).or_else(|| change.redirection(config)), ..change }
    }

    /// Whether the call cannot work, and agents have agreed on what does.
    pub fn is_sure(&self) -> bool {
        self.detour.is_some() && self.evidence.remedy().is_some_and(|(_, times)| times > 1)
    }

    pub fn blocking_rule(&self) -> Option<String> {
        let rule = RuleFile::parse(self.detour.as_ref()?, &self.name, Origin::Person).ok()?.rule;
        rule.blocks().then(|| rule.id())
    }

    /// Puts it into `draft`, and says in a sentence what it is.
    pub fn propose(&self, draft: &mut Draft) -> String {
        draft.project = self.project.as_ref().map(Project::id);
        let place = if self.project.is_some() { "in this project" } else { "in every project" };
        let path = format!("{RULES}/{}.md", self.name);
        if let Some(rule) = &self.detour {
            add_file(self.home, draft, &path, rule);
            let mended = if self.is_sure() { instructions::mend(self.home, self.evidence, draft) } else { 0 };
            let too = format!(" It also corrects {} that taught it.", text::count(mended, "file"));
            let too = if mended > 0 { &too } else { "" };
            let does = if self.blocking_rule().is_some() { "stops" } else { "advises on" };
            return format!(
                "The fix: a rule that {does} the call {place}, and tells the agent what works.{too}"
            );
        }
        let skill = self.evidence.skill.as_ref().filter(|it| it.is_absolute()).map(|it| it.join("SKILL.md"));
        if let Some((file, now)) = skill.and_then(|file| Some((file.clone(), files::read_text(&file).ok()??)))
        {
            let note = (String::new(), format!("{} {}", self.problem(), self.advice()));
            draft.content.amend_file(&instructions::address(self.home, &file), &now, vec![note]);
            return "The fix: a note in the skill.".to_owned();
        }
        add_file(self.home, draft, &path, &self.rule(self.when(), &[], &self.advice()));
        format!("The fix: a rule that tells the agent this when it makes such a call {place}.")
    }

    /// The rule's own matcher decides. Where `python` would also stop `python3`, the exact name is asked for.
    fn detour(&self, config: &Config) -> Option<String> {
        let Evidence { trigger, innocent, guilty, tally, .. } = self.evidence;
        let (remedy, times) = tally.refused.as_ref().and(self.evidence.remedy())?;
        // A missing program may be found by its path, in an environment or through a runner, so that only advises.
        let is_missing = trigger.len() == 1;
        let fields = detour_fields(!is_missing, remedy.advice(times), &typed(guilty), &remedy.example);
        let mut exact = self.when();
        exact["content"] = json!(format!(r"(?m)^{}\s", regex::escape(trigger.first()?)));
        let holds = |text: &String| self.holds(text, innocent.values().map(|words| typed(words)), config);
        [self.when(), exact].map(|when| self.rule(when, &fields, "")).into_iter().find(holds)
    }

    /// A rule for the wrong folder alone. Other arguments may name the right one, so it stops only the very command
    /// that failed, and where that varies it advises.
    fn redirection(&self, config: &Config) -> Option<String> {
        let Evidence { guilty, varies, .. } = self.evidence;
        let (Move { from, to, .. }, (remedy, times)) = self.evidence.moved().zip(self.evidence.remedy())?;
        let mut when = self.when();
        when["folder"] = json!(from);
        if !varies {
            let args: String = guilty[1..].iter().map(|arg| format!(" {}", regex::escape(arg))).collect();
            (when["command"], when["content"]) = (json!([typed(guilty)]), json!(format!(r"(?m)^\S+{args}$")));
        }
        let [hit, miss] = [from, to].map(|folder| format!("{} && {}", cd(folder), typed(guilty)));
        let fields = detour_fields(!varies, remedy.advice(times), &hit, &miss);
        Some(self.rule(when, &fields, "")).filter(|text| self.holds(text, [], config))
    }

    /// Whether the rule in `text` is sound, does as its examples say, and lets the `innocent` commands by.
    fn holds(&self, text: &str, innocent: impl IntoIterator<Item = String>, config: &Config) -> bool {
        let root = self.project.as_ref().map_or(self.home.user(), |project| &project.root);
        RuleFile::parse(text, &self.name, Origin::Person).is_ok_and(|mut file| {
            file.examples.miss.extend(innocent);
            let failures = file.examples.failures(&file.rule, root, self.home.user(), &config.guard);
            file.fault.is_none() && failures.is_empty()
        })
    }

    fn rule(&self, when: Value, more: &[(&str, Value)], body: &str) -> String {
        let project = json!(self.project.as_ref().map(Project::id));
        let fields = [("description", json!(self.problem())), ("when", when), ("project", project)];
        frontmatter::compose(&[&fields, more].concat(), body)
    }

    fn when(&self) -> Value {
        let Evidence { trigger, trouble, guilty, .. } = self.evidence;
        match trouble.tool.split_once(' ') {
            _ if !trigger.is_empty() => json!({ "command": [typed(trigger)] }),
            _ if !guilty.is_empty() => json!({ "command": [trouble.tool] }),
            Some((tool, skill)) => json!({ "tool": [tool], "content": regex::escape(skill) }),
            None => json!({ "tool": [trouble.tool] }),
        }
    }

    fn problem(&self) -> String {
        let Evidence { trouble, trigger, tally, samples, .. } = self.evidence;
        match &trouble.signature {
            Some(said) if tally.refused.is_some() => format!("`{}` fails with \"{said}\".", typed(trigger)),
            Some(said) if self.evidence.moved().is_some() => {
                format!("In the wrong folder, `{}` fails with \"{said}\".", trouble.tool)
            }
            Some(said) => format!("`{}` often fails with \"{said}\".", trouble.tool),
            None => {
                let errors: Vec<_> = samples.iter().map(|(.., said)| format!("\"{said}\"")).collect();
                format!("`{}` is often called wrongly: {}.", trouble.tool, errors.join("; "))
            }
        }
    }

    fn advice(&self) -> String {
        match (self.evidence.remedy(), &self.evidence.trouble.signature) {
            (Some((remedy, times)), _) => remedy.advice(times),
            (None, Some(_)) => "Trying again has never helped. Mend the cause, or tell the user.".to_owned(),
            (None, None) => "Read its help or its schema before you call it.".to_owned(),
        }
    }
}

fn detour_fields(blocks: bool, instead: String, hit: &str, miss: &str) -> [(&'static str, Value); 3] {
    let examples = json!({ "hit": [hit], "miss": [miss] });
    [("enforce", json!(blocks.then_some("block"))), ("instead", json!(instead)), ("examples", examples)]
}

/// The project that all of `folders` are in, if there is one.
pub(super) fn only_project<'a>(folders: impl Iterator<Item = &'a Path>) -> Option<Project> {
    let mut projects: Vec<_> = folders.map(Project::containing).collect();
    projects.sort_by_key(|project| project.root.as_os_str().len());
    // A worktree that is gone, and a folder with no repository, can only be placed by their paths.
    let first = projects.first()?.clone();
    let is_within = |it: &Project| it.git_dir().is_none() && it.root.starts_with(&first.root);
    projects.iter().all(|it| it.id() == first.id() || is_within(it)).then_some(first)
}

/// Makes approving `draft` write a file of the store.
pub(super) fn add_file(home: &Home, draft: &mut Draft, path: &str, text: &str) {
    let (before, text) = (Store::at(home).look(path).unwrap_or_default(), secrets::redact(text));
    if before.as_deref() != Some(&text) {
        draft.content.change_file(path, before.as_deref(), Some(&text));
    }
}
