//! Deploys: each goes only to a target that the person has confirmed for the repository.

mod platforms;

use std::path::{Path, PathBuf};

use base::effect::is_known;
use base::text::one_line;
use base::{Stop, Verdict};
use serde_json::Value;

use super::Step;
use crate::rule;
use shell::args::Args;
use shell::table::{self, Deed, Platform, form};

/// Joins a target to the repository that it is deployed from, when that is not the session's.
const FROM: &str = " from ";

/// One use of a platform's tool.
struct Deploy<'a> {
    step: &'a Step<'a>,
    args: Args<'a>,
    /// Where the tool starts to look for its config.
    folder: Option<PathBuf>,
}

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let platform = |deed| if let Deed::Deploys(platform) = deed { Some(platform) } else { None };
    let Some((platform, fit)) = table::find(&step.run.command, platform) else { return };
    let mut args = step.args();
    args.operands.retain(|operand| !fit.values.contains(operand));
    let deploy = Deploy { step, folder: step.path(args.value("--cwd").unwrap_or(".")), args };
    if platform == Platform::Vercel && !platforms::vercel_deploys(&deploy) {
        return;
    }
    let (name, option, target) = platforms::finder(platform);
    let Some(project) = target(&deploy).filter(|name| is_known(name) && !name.is_empty()) else {
        let reason = format!("Neither this command nor {name}'s config says where the deploy would go.");
        let instead = format!("Spell the target out with `{option}`.");
        return verdict.stop(Stop::new(rule::DEPLOY_UNKNOWN, name, reason, instead));
    };
    confirm(step, deploy.folder.as_deref(), &format!("{name}:{}", one_line(&project, 200)), verdict);
}

/// Passes a deploy from `folder` if the person has confirmed its `target`, which is a platform, a colon and a name.
pub(super) fn confirm(step: &Step, folder: Option<&Path>, target: &str, verdict: &mut Verdict) {
    let situation = step.situation;
    let session = situation.project.id();
    let repository = folder.and_then(|folder| situation.view.repository(folder));
    let repository = repository.as_ref().unwrap_or(situation.project);
    // `git init` and a first remote change its id, and make it no other project.
    let (source, ids) = (repository.id(), repository.ids());
    let asked = if source == session { target.to_owned() } else { format!("{target}{FROM}{source}") };

    // Each confirmed target, with the repository that it is confirmed for.
    let exceptions = situation.config.allow.iter().filter(|it| it.rule == rule::DEPLOY_TARGET);
    let confirmed = exceptions.map(|exception| {
        let own = (exception.target.as_str(), exception.project.as_deref().unwrap_or(&source));
        exception.target.split_once(FROM).unwrap_or(own)
    });
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        confirmed.partition(|(_, owner)| ids.iter().any(|id| id == owner));
    if here.iter().any(|(known, _)| *known == target) {
        verdict.notices.push(format!("Deploying to {target}"));
        verdict.advice.push(format!("Deploying to {target}, which the user has confirmed."));
        return;
    }
    let owner = elsewhere.iter().find(|(known, _)| *known == target);
    let usual = here.iter().rfind(|(known, _)| known.split(':').next() == target.split(':').next());
    let reason = match (owner, usual) {
        (Some((_, owner)), _) => format!(
            "This would deploy over {target}, which is confirmed for another project, {owner}. \
                 Its config may have been copied from there."
        ),
        (_, Some((usual, _))) => format!(
            "The deploy target has changed: this would go to {target}, but the user confirmed {usual}."
        ),
        _ => format!(
            "This would deploy to {target}, which the user has not yet confirmed for this repository."
        ),
    };
    let fallback = "Ask the user whether that is the right target. They confirm it only once.";
    verdict.stop(Stop { confirms: true, ..Stop::new(rule::DEPLOY_TARGET, asked, reason, fallback) });
}

impl Deploy<'_> {
    /// What an option says, or else a variable.
    fn given(&self, options: &str, variable: &str) -> Option<String> {
        self.args.value(options).map(str::to_owned).or_else(|| self.step.var(variable))
    }

    /// The arguments with which the line last ran this tool's `subcommand`, which relinks the folder.
    fn relinked(&self, subcommand: &str) -> Option<Args<'_>> {
        let own = self.step.earlier_runs().filter(|run| run.command.row == self.step.run.command.row);
        own.map(|run| run.command.args()).find(|args| form::fit(subcommand, args).is_some())
    }

    /// The nearest config with one of `names`, at or above the folder `within` the starting one.
    fn config(&self, within: &str, names: &[&str]) -> Option<Value> {
        let start = base::paths::normalize(&self.folder.as_ref()?.join(within));
        let root = self.step.view.repository(&start).map(|repository| repository.root);
        let folders =
            start.ancestors().take_while(|folder| root.as_ref().is_none_or(|root| folder.starts_with(root)));
        let exists = |file: &PathBuf| self.step.view.exists(file) || self.step.changes(file).next().is_some();
        self.parse(&folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).find(exists)?)
    }

    fn parse(&self, file: &Path) -> Option<Value> {
        shell::document::parse(file, &self.step.read(file)?)
    }
}
