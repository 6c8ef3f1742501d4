//! What a checkpoint needs to know of a call beforehand: where it may work, what it names, and what it is for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::effect::{Change, GitOp, is_known, runs};
use base::event::{Action, Call};
use base::{Effect, Event, paths, receipt};
use checkpoints::{CallLabel, Purpose};
use guard::Situation;
use shell::reading::is_reader;

use crate::authorship::{is_for_programs, work_tree};

/// The most places that are asked which work tree they are in.
const MOST_PLACES: usize = 40;

/// The call as a checkpoint knows it, and the paths that it writes outside every work tree.
pub(super) fn of(
    event: &Event,
    turn: &str,
    call: &Call,
    effects: &[Effect],
    destroyed: &[PathBuf],
    situation: &Situation,
) -> (checkpoints::OpenCall, Vec<PathBuf>) {
    let is_exact = matches!(call.action, Action::Files(_));
    let (mut named, mut doomed) = (destroyed.to_vec(), destroyed.to_vec());
    for effect in effects {
        let Some(path) = shell::revision::changed(effect) else { continue };
        named.push(path.to_owned());
        let keeps_the_rest =
            matches!(effect, Effect::Write { change: Change::Edit(_) | Change::Append(_), .. });
        doomed.extend((is_exact || !keeps_the_rest).then(|| path.to_owned()));
    }

    let project = &situation.project.root;
    let mut roots = vec![project.clone()];
    let folders = named.iter().filter_map(|path| path.parent()).map(Path::to_owned);
    let places: BTreeSet<_> =
        folders.chain(effects.iter().flat_map(|effect| places(effect, situation))).collect();
    let (inside, outside): (Vec<_>, Vec<_>) =
        places.iter().chain([&situation.cwd]).chain(&named).partition(|place| place.starts_with(project));
    for place in outside.into_iter().chain(inside).take(MOST_PLACES) {
        let root = work_tree(place, project, &situation.user, &situation.harness_home);
        roots.extend(root.filter(|root| !roots.contains(root)));
    }
    let is_loose = |path: &&PathBuf| {
        !roots.iter().any(|root| path.starts_with(root))
            && !situation.is_temporary(path)
            && !is_for_programs(path, &situation.user)
    };
    let written = named.iter().filter(is_loose).take(MOST_PLACES).cloned().collect();

    let cause = match &call.action {
        Action::Shell(command) => command.clone(),
        Action::Files(_) => {
            format!("{} {}", call.tool, situation.show_some(&Vec::from_iter(BTreeSet::from_iter(&named))))
        }
        action => format!("{} {}", call.tool, receipt::subject(action)),
    };
    let label = CallLabel::new(&event.session, turn, &call.id, &cause, purpose(effects));
    let mut opened = checkpoints::OpenCall::new(label, roots, named, doomed);
    (opened.agent, opened.is_exact) = (event.agent.clone(), is_exact);
    let paths = |wanted: fn(&Change) -> bool| {
        let paths = effects.iter().filter_map(|effect| match effect {
            Effect::Write { path, change, .. } if wanted(change) => Some(path.into()),
            _ => None,
        });
        paths.collect::<BTreeSet<_>>().into_iter().collect()
    };
    opened.rewritten = paths(|change| matches!(change, Change::Rewrite(_) | Change::Clobber { .. }));
    opened.spelt_out = paths(|change| matches!(change, Change::Rewrite(Some(text)) if is_known(text)));
    opened.detaches = runs(effects).any(|run| run.flow.background);
    (opened, written)
}

/// Where an effect may do its work. An argument counts if it looks like a path.
fn places(effect: &Effect, situation: &Situation) -> Vec<PathBuf> {
    match effect {
        Effect::Git { root, .. } => vec![root.clone()],
        Effect::Run(run) if !is_reader(run) => {
            let cwd = run.cwd.as_ref().unwrap_or(&situation.cwd);
            let values = run.args.iter().chain(run.env.iter().map(|(_, value)| value)).take(200);
            let words =
                values.flat_map(|value| value.split([' ', '=', '"', '\'', '(', ')', ',', '\n']).take(200));
            let paths = words
                .filter(|word| (word.contains('/') || *word == "..") && is_known(word) && word.len() < 1_024);
            let place =
                |word| paths::normalize(&cwd.join(paths::expand_home(Path::new(word), &situation.user)));
            let existing = |path: PathBuf| path.ancestors().find_map(|above| above.canonicalize().ok());
            paths.take(MOST_PLACES).map(place).filter_map(existing).chain(run.cwd.clone()).collect()
        }
        _ => Vec::new(),
    }
}

fn purpose(effects: &[Effect]) -> Purpose {
    let acting: Vec<_> = runs(effects).filter(|run| !is_reader(run)).collect();
    let all_are = |program: &str, verb: &str| {
        acting.iter().all(|run| run.program == program && run.args.iter().any(|arg| arg == verb))
    };
    let unstashes = |effect: &Effect| matches!(effect, Effect::Git { op: GitOp::Unstash { .. }, .. });
    match acting[..] {
        [] => Purpose::Work,
        _ if all_are("harness", "undo") => Purpose::Undo,
        _ if all_are("git", "stash") && effects.iter().any(unstashes) => Purpose::Unstash,
        _ if all_are("git", "stash") => Purpose::Stash,
        _ => Purpose::Work,
    }
}
