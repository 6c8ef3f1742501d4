//! Switching the branch under another session, or removing its work tree.

use std::collections::BTreeSet;
use std::path::Path;

use base::effect::{GitOp, Run, is_known};
use base::text::{Among, among, one_line, quote};
use base::{Effect, Fallback, Stop, Verdict, paths};

use super::{Changed, Check, Unsaved, work};
use crate::rule;

impl Check<'_> {
    /// Says whether a whole work tree would go, which leaves no more to say of its files.
    pub(super) fn trees(&self, verdict: &mut Verdict) -> bool {
        let mut removals = Vec::new();
        for effect in self.effects {
            let switch = match effect {
                Effect::Git { root, op: GitOp::Switch { to, new } } => self.switch(root, to, new.as_deref()),
                Effect::Run(run) => self.pull_request(run),
                Effect::Git { root: path, op: GitOp::RemoveWorktree { .. } }
                | Effect::Delete { path, .. }
                | Effect::MoveAway { path } => {
                    removals.extend(self.removal(path));
                    None
                }
                _ => None,
            };
            verdict.extend(switch);
        }
        let removes = !removals.is_empty();
        removals.into_iter().for_each(|stop| work::lead_with(stop, verdict));
        removes
    }

    /// Who needs the work tree at `root` to stay as it is, and why.
    fn tenant(&self, root: &Path) -> Option<String> {
        self.company.in_turn_at(root).map(|other| format!("{other} is at work")).or_else(|| {
            let unsaved = self.unsaved(root, &|_| true).into_iter().filter(|it| !it.state.ignored);
            unsaved.filter_map(|it| it.file.other).map(|other| format!("{other} has uncommitted work")).next()
        })
    }

    fn switch(&self, root: &Path, to: &str, new: Option<&str>) -> Option<Stop> {
        let (tenant, view) = (self.tenant(root)?, self.situation.view);
        let name = new.unwrap_or(to);
        let stays = (among(name, "HEAD @") || view.branch(root).as_deref() == Some(name))
            && (new.is_none() || to == "HEAD");
        // `git checkout` is also how a file that has been deleted is brought back.
        let is_file = || view.git(root, &["ls-files", "--error-unmatch", "--", to]).is_ok();
        let exists =
            || view.git(root, &["rev-parse", "--verify", "--quiet", &format!("{to}^{{commit}}")]).is_ok();
        let is_remote = || {
            view.git(root, &["for-each-ref", &format!("refs/remotes/*/{to}")]).is_ok_and(|it| !it.is_empty())
        };
        let fetches = base::effect::runs(self.effects).any(|run| run.args.any_among("fetch pull branch"));
        let leads_nowhere = || {
            new.is_none() && is_known(to) && to != "-" && !exists() && !is_remote() && (!fetches || is_file())
        };
        if stays || leads_nowhere() {
            return None;
        }
        let last_words = match new {
            Some(new) if to == "HEAD" => format!("-b {}", quote(new)),
            Some(new) => format!("-b {} {}", quote(new), quote(to)),
            None => quote(to),
        };
        let tree = beside(root, name);
        let mut command = self.situation.git_command(root, &format!("worktree add {tree} {last_words}"));
        command.extend(new.and_then(|_| self.carry(root, &tree)));
        let command = Some(command).filter(|it| is_known(it) && is_known(name) && to != "-");
        Some(self.stop_switch(root, &tenant, command))
    }

    /// The steps that move this session's uncommitted work to `tree`, as a switch would have taken it along. A file that
    /// another has a hand in stays.
    fn carry(&self, root: &Path, tree: &str) -> Option<String> {
        let unsaved = self.unsaved(root, &|_| true);
        let is_shared =
            |path: &Path| unsaved.iter().any(|it| it.file.path == path && it.file.other.is_some());
        let own = self.states(root, &[])?.into_iter().filter(|(path, _)| !is_shared(path));
        let own = own.filter(|(path, _)| self.situation.session.found(path).is_some());
        let own =
            own.map(|(path, state)| Unsaved { file: Changed { path, other: None, is_own: true }, state });
        let own: Vec<_> = own.filter(|it| self.is_own_and_nameable(it)).collect();
        let stash = self.git_on(root, "stash push -u", own.iter().collect())?;
        Some(format!(" && {stash} && {}", self.situation.git_command(root, &format!("-C {tree} stash pop"))))
    }

    fn pull_request(&self, run: &Run) -> Option<Stop> {
        let checks_out = run.is("gh") && run.args.get(..2).is_some_and(|verbs| verbs == ["pr", "checkout"]);
        let folder = run.cwd.as_ref().filter(|it| checks_out && self.situation.view.exists(it))?;
        let root = self.root_of(folder)?;
        let command =
            self.situation.git_command(&root, &format!("worktree add --detach {}", beside(&root, "review")));
        Some(self.stop_switch(&root, &self.tenant(&root)?, Some(command)))
    }

    fn stop_switch(&self, root: &Path, tenant: &str, command: Option<String>) -> Stop {
        let shown = self.situation.show(root);
        let reason = format!("This would switch what is checked out in {shown}, where {tenant}.");
        let instead = match command {
            Some(command) => Fallback::command("Do it in a work tree of your own, made with", command, "."),
            None => Fallback::markdown("Do it in a work tree of your own, made with `git worktree add`."),
        };
        Stop::new(rule::OTHERS_TREE, root.to_string_lossy(), reason, instead)
    }

    /// The stops for the work trees at `path` and below it.
    fn removal(&self, path: &Path) -> Vec<Stop> {
        let is_folder = self.situation.view.is_folder(path);
        let mut roots: BTreeSet<_> = is_folder.then(|| self.company.roots()).into_iter().flatten().collect();
        if !roots.is_empty() {
            roots.extend(self.situation.project.worktrees());
        }
        let stop = |root: &std::path::PathBuf| {
            let shown = one_line(&self.situation.show(root), 200);
            let reason = format!("This would remove the work tree {shown}, where {}.", self.tenant(root)?);
            let instead = "Leave it until that session is done, and tell the user that it is still there.";
            Some(Stop::about(rule::OTHERS_TREE, root, reason, instead))
        };
        roots.iter().filter(|root| root.starts_with(path)).filter_map(stop).collect()
    }
}

/// A folder next to `root` for the branch `name`, as an argument.
fn beside(root: &Path, name: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
    quote(&format!("../{}-{name}", paths::name(root)))
}
