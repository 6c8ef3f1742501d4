//! The files that a stash or a discard would put back to an earlier state. Only git can name them.

use std::path::{Path, PathBuf};

use base::Effect;
use base::effect::GitOp;

use super::Situation;
use super::loss::{FileState, LineSoFar};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reverted {
    pub path: PathBuf,
    /// Some of what it holds is gone once the whole line has run.
    pub loses: bool,
    /// It is stashed, and the line takes the stash out again.
    pub returns: bool,
}

/// Git is asked only of an operation that `matters` in its work tree. What it does not answer is left out.
pub fn reverted(
    effects: &[Effect],
    situation: &Situation,
    matters: impl Fn(&Path, &GitOp) -> bool,
) -> Vec<Reverted> {
    let (mut line, mut files) = (LineSoFar::new(situation), Vec::new());
    for (at, effect) in effects.iter().enumerate() {
        let Effect::Git { root, op } = effect else { continue };
        if matches!(op, GitOp::Stash { .. } | GitOp::Discard { .. }) && matters(root, op) {
            let unstashes = |later: &Effect| matches!(later, Effect::Git { root: at, op: GitOp::Unstash { .. } } if at == root);
            let returns = matches!(op, GitOp::Stash { .. }) && effects[at..].iter().any(unstashes);
            let found = by(op, root, &line).into_iter();
            files.extend(found.map(|file| Reverted { loses: file.loses && !returns, returns, ..file }));
        }
        line.note(root, op);
    }
    files
}

fn by(op: &GitOp, root: &Path, line: &LineSoFar) -> Vec<Reverted> {
    let (pathspecs, base, untracked) = match op {
        GitOp::Stash { paths, untracked, .. } => (paths, Some("HEAD"), *untracked),
        GitOp::Discard { paths, staged, source, .. } => {
            (paths, source.as_deref().or(staged.then_some("HEAD")), false)
        }
        _ => return Vec::new(),
    };
    let ask = |words: &[&str]| {
        let mut args = [&["--no-literal-pathspecs"], words, &["--"]].concat();
        args.extend(pathspecs.iter().map(String::as_str));
        line.situation.view.git(root, &args).unwrap_or_default()
    };
    let diff = "diff --numstat -z --no-renames --no-ext-diff --no-textconv --ignore-submodules";
    let diff: Vec<_> = diff.split(' ').chain(base).collect();
    let changed = ask(&diff);
    let changed =
        changed.split('\0').filter_map(|entry| match entry.splitn(3, '\t').collect::<Vec<_>>()[..] {
            ["0", "0", _] => None,
            [added, _, name] => {
                Some((name, added != "0", FileState { unstaged: true, ..FileState::default() }))
            }
            _ => None,
        });
    let new =
        if untracked { ask(&["ls-files", "-z", "--others", "--exclude-standard"]) } else { String::new() };
    let new = new
        .split_terminator('\0')
        .map(|name| (name, true, FileState { untracked: true, ..FileState::default() }));
    let file = |(name, loses, state)| {
        let path = root.join(name);
        // What the line has committed by then stays, unless it is another commit that takes its place.
        let stays = base.is_none_or(|base| base == "HEAD") && line.state(root, &path, state).is_saved();
        (!stays).then_some(Reverted { path, loses, returns: false })
    };
    changed.chain(new).filter_map(file).collect()
}
