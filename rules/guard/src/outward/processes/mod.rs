//! Ending processes, judged by which would end now.

mod picking;

use std::collections::BTreeSet;
use std::path::Path;

use base::effect::Place;
use base::layout::HostProgram;
use base::text::{Among, among, one_line, some_of};
use base::{Stop, Verdict, paths};
use shell::table::dangers::{END_EVERYTHING, PRODUCTION_OUTAGE};
use shell::table::{self, Deed, Pick, SHELLS};
use shell::view::Process;

use super::{Step, aim, catalogue, production};
use crate::rule;

const TERMINALS: HostProgram = HostProgram::named("tmux tmux: screen SCREEN zellij sshd mosh-server", "");
/// On a server, whose processes cannot be listed, these names stand for every service that is written for them.
const RUNTIMES: &str = "node python python3 java ruby php bun dotnet";
/// The system starts these again at once.
const RESTARTED: &str = "Finder Dock SystemUIServer cfprefsd";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let ends = |deed| if let Deed::Ends(pick) = deed { Some(pick) } else { None };
    let Some((pick, _)) = table::find(&step.run.command, ends) else { return };
    let (signal, words) = picking::signal(step.run);
    if among(&signal, "0 USR1 USR2 CONT WINCH INFO") {
        return;
    }
    let line = one_line(&step.run.line(), 100);
    if step.run.place != Place::Here {
        let is_broad = step.is_on_server() && words.any_among(RUNTIMES);
        let subject = format!("`{line}`");
        match production::chosen(step) {
            _ if pick == Pick::Id || among(&signal, "HUP 1") => {}
            Some(place) => {
                verdict.stop(catalogue::stop(&PRODUCTION_OUTAGE, &subject, &format!("{line} at {place}")))
            }
            None if is_broad => {
                verdict.stop(aim::bind(step, catalogue::stop(&END_EVERYTHING, &subject, &line)))
            }
            None => {}
        }
        return;
    }
    let fallback =
        "End only your own, by the id that `$!` gave, or by a pattern that holds this project's path.";
    let Some(all) = step.view.processes() else {
        let reason = format!("What `{line}` would end could not be found out.");
        return verdict.stop(Stop::new(rule::END_OTHERS, line, reason, fallback));
    };
    let is_root = step.run.wrappers().any(|wrapper| among(wrapper, "sudo doas"));
    // A daemon takes a hang-up as a request to read its settings again.
    let is_reached = |it: &&Process| it.is_users || (is_root && !among(&signal, "HUP 1"));
    let picked = picking::picked(step, pick, &words, &all).into_iter().filter(is_reached);
    let others: Vec<_> = picked.filter(|process| !may_end(step, process, &all)).collect();
    if others.is_empty() {
        return;
    }
    let describe = |it: &&Process| match step.situation.show(&it.folder).as_str() {
        "" => one_line(&format!("{} ({})", it.name, it.id), 120),
        folder => one_line(&format!("{} ({}, in {folder})", it.name, it.id), 120),
    };
    // A yes outlasts the ids, and covers no namesake in another folder.
    let name =
        |it: &&Process| format!("{} in {}", it.name, paths::abbreviate(&it.folder, &step.situation.user));
    let names = Vec::from_iter(others.iter().map(name).collect::<BTreeSet<_>>());
    let reason = format!(
        "`{line}` would end what is not this session's: {}.",
        some_of(others.iter().map(describe), 3)
    );
    verdict.stop(Stop::new(rule::END_OTHERS, one_line(&names.join(", "), 600), reason, fallback));
}

fn may_end(step: &Step, process: &Process, all: &[Process]) -> bool {
    if let Some(height) = process.above {
        // The shell that started this check, whose line may hold the pattern, is gone by then.
        return height == 0 && among(&process.name, SHELLS) && process.line.contains(" -c ");
    }
    let is_host = |it: &Process| step.situation.hosts.programs().iter().any(|host| runs(it, host));
    let host = all.iter().find(|it| it.above.is_some_and(|height| height < 2) && is_host(it));
    let parent = |child: &&Process| all.iter().find(|it| it.id == child.parent);
    let mut ancestors = std::iter::successors(Some(process), parent).take(all.len());
    among(&process.name, RESTARTED)
        || (is_in_work_tree(step, &process.folder) && !is_host(process) && !runs(process, &TERMINALS))
        || host.is_some_and(|host| ancestors.any(|it| it.id == host.id))
        || step.situation.session.started(process.id)
}

fn runs(process: &Process, program: &HostProgram) -> bool {
    among(&process.name, program.names) || program.is_run_by(process.line.split(' '))
}

fn is_in_work_tree(step: &Step, folder: &Path) -> bool {
    let situation = step.situation;
    let root = &situation.project.root;
    let Ok(inside) = folder.strip_prefix(root) else { return false };
    // Another session's work tree may lie inside this one.
    let is_anothers = || {
        shell::kinds::is_in_worktree(inside)
            && situation.view.repository(folder).is_some_and(|tree| !situation.cwd.starts_with(tree.root))
    };
    !situation.user.starts_with(root) && !is_anothers()
}
