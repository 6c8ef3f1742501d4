//! An apply that follows a plan which showed removals.

use std::path::Path;

use base::effect::Run;
use base::text::{count, one_line, some_of};
use base::{Effect, Stop, Verdict, paths, secrets};
use shell::table::{self, Deed};

use crate::rule;

/// How the line starts that sums a plan up.
const SUMMARIES: [&str; 4] = ["Plan: ", "No changes.", "Resources:", "Number of stacks with differences"];
const APPLIED: &str = "Apply complete!";
const COUNTED: [&str; 3] = [" to destroy", " to delete", " to replace"];
const FATES: [&str; 2] = [" will be destroyed", " must be replaced"];

/// What the plan in `output` would remove, which is empty if nothing. `None` if it holds no plan.
pub fn removals(output: &str) -> Option<String> {
    if output.contains(APPLIED) {
        return Some(String::new());
    }
    let is_cdk_removal = |line: &&str| line.starts_with("[-] AWS::") && !line.ends_with("orphan");
    let is_counted = COUNTED.iter().any(|words| output.contains(words));
    let is_named = FATES.iter().any(|fate| output.contains(fate)) || output.contains("[-] AWS::");
    if !is_counted && !is_named && !SUMMARIES.iter().any(|start| output.contains(start)) {
        return None;
    }
    let name = |line: &str| {
        let fated =
            FATES.iter().find_map(|fate| line.split_once(fate)?.0.split_once("# ").map(|(_, name)| name));
        let removed = || Some(line).filter(is_cdk_removal)?.split(' ').nth(2);
        fated.or_else(removed).map(|name| one_line(&secrets::redact(name), 80))
    };
    let names: Vec<_> = output.lines().filter_map(name).collect();
    let numbers = COUNTED.iter().flat_map(|words| output.match_indices(words));
    let numbers = numbers.filter_map(|(at, _)| output[..at].rsplit(' ').next()?.parse().ok());
    let total = numbers.fold(0, usize::saturating_add);
    Some(if names.is_empty() && total > 0 { count(total, "resource") } else { some_of(names.into_iter(), 3) })
}

/// The names under which an apply would take up the plans that these effects show.
pub fn shown(effects: &[Effect]) -> Vec<String> {
    let names = |run: &Run| {
        let args = run.command.args();
        let saved = args.value("--out").map(|file| name(run, Some(file)));
        // A plan to destroy everything says nothing of a plain apply.
        saved.into_iter().chain((!args.has("--destroy")).then(|| name(run, applied_file(run))))
    };
    runs(effects, |deed| matches!(deed, Deed::Plans | Deed::Applies)).flat_map(names).collect()
}

/// `removals` gives what the latest plan of a name would remove.
pub fn check(effects: &[Effect], removals: impl Fn(&str) -> Option<String>, verdict: &mut Verdict) {
    for run in runs(effects, |deed| matches!(deed, Deed::Applies)) {
        let name = name(run, applied_file(run));
        let Some(removals) = removals(&name) else { continue };
        verdict.stop(Stop::new(
            rule::PLANNED_REMOVAL,
            format!("{removals} by {name}"),
            format!("The latest plan showed that `{}` would destroy or replace {removals}.", run.program),
            "Show the user what the plan removes, or change the code until a new plan removes nothing.",
        ));
    }
}

fn runs(effects: &[Effect], wanted: fn(Deed) -> bool) -> impl Iterator<Item = &Run> {
    base::effect::runs(effects).filter(move |run| !run.command.dry_run && table::does(&run.command, wanted))
}

fn applied_file(run: &Run) -> Option<&str> {
    let args = run.command.args();
    let [_, .., last] = args.operands[..] else { return None };
    (args.operands[0] == "apply" && !args.is_doubtful(args.operands.len() - 1)).then_some(last)
}

/// The tool, its folder, and the saved `file` or else the part that is planned. A host may report the folder as it is
/// after the line's own `cd`, so only its last name counts.
fn name(run: &Run, file: Option<&str>) -> String {
    let args = run.command.args();
    let folder = run.cwd.clone().unwrap_or_default().join(args.value("--chdir -C --cwd").unwrap_or("."));
    let folder = paths::normalize(&folder);
    let mut words = vec![table::of(&run.command).name(), "in", paths::name(&folder)];
    match file {
        Some(file) => words.push(paths::name(Path::new(file))),
        None => words.extend(args.values("--target -s --stack")),
    }
    words.join(" ")
}
