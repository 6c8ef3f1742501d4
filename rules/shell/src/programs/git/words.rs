//! Aliases, the other way to spell a git command.

use base::effect::is_known;

use super::Git;
use crate::Done;
use crate::programs::owned;

/// Git's own commands that nothing is made of. No alias can take their names, so git need not be asked.
pub(super) const OTHER_VERBS: &str = "annotate archive blame bundle cat-file check-attr check-ignore \
    check-mailmap check-ref-format cherry commit-tree count-objects describe diff-files diff-index diff-tree difftool \
    fetch for-each-ref format-patch fsck grep hash-object help lfs log ls-remote ls-tree maintenance merge-base \
    merge-tree mergetool name-rev notes patch-id range-diff repack rerere rev-list shortlog show show-branch show-ref \
    sparse-checkout status tag update-index var verify-commit verify-pack verify-tag version whatchanged write-tree";

pub(super) fn alias(git: &mut Git) -> Option<Done> {
    let config = is_known(git.verb).then(|| git.config())?;
    let meaning = config.get(&format!("alias.{}", git.verb.to_lowercase()))?;
    if let Some(script) = meaning.strip_prefix('!') {
        git.shell.scope.cwd.clone_from(&git.root);
        git.shell.scope.positional = git.words.to_vec();
        let arguments = if git.words.is_empty() { "" } else { r#" "$@""# };
        return Some(git.shell.source(&format!("{script}{arguments}"), &git.call.io.scripted()));
    }
    let settings = git.options.values("-c").flat_map(|setting| owned(&["-c", setting]));
    let argv = owned(&["git"]).into_iter().chain(settings).chain(shlex::split(meaning)?);
    Some(git.shell.run(&argv.chain(git.words.iter().cloned()).collect::<Vec<_>>(), git.call.io))
}
