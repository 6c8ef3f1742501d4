//! Git commands that save or discard uncommitted work.

use std::path::{Path, PathBuf};

use base::Effect;
use base::effect::{Contents, GitOp, Sink, UNKNOWN, is_known};
use base::text::among;

use super::Git;
use crate::Done;
use crate::args::Args;
use crate::programs::{ProgramCall, diffs, files, owned};
use crate::tree::Planned;
use crate::view::Node;

impl Git<'_, '_> {
    /// The pathspecs, or the whole work tree if there are none.
    pub(super) fn pathspecs_or_all(&mut self, words: &[&str]) -> Vec<String> {
        self.pathspecs(if words.is_empty() { &[":/"] } else { words })
    }

    pub(super) fn discard(&mut self, words: &[&str], staged: bool) {
        self.discard_for(None, words, staged);
    }

    /// Puts files back as the commit `source` has them.
    pub(super) fn discard_for(&mut self, source: Option<&str>, words: &[&str], staged: bool) {
        let source = source.filter(|it| is_known(it) && !it.starts_with('-')).map(str::to_owned);
        let paths = self.pathspecs_or_all(words);
        let spared = self.root.iter().flat_map(|root| self.shell.tree.copied_parts(root)).collect();
        self.discard_recursively(&paths);
        self.emit(GitOp::Discard { paths, staged, source, spared });
    }

    /// Removes a linked work tree or that of a submodule. Unless `forced`, git refuses one that has changes.
    pub(super) fn remove_worktree(&mut self, root: PathBuf, forced: bool) {
        if forced {
            self.shell.remove(root);
        } else {
            let spared = self.shell.tree.copied_parts(&root);
            self.shell.effects.push(Effect::Git { root, op: GitOp::RemoveWorktree { spared } });
        }
    }

    /// The pathspecs in the file that `--pathspec-from-file` names, a line each.
    pub(super) fn listed_pathspecs(&self, args: &Args) -> String {
        match args.value("--pathspec-from-file") {
            Some("-") => self.call.input().to_owned(),
            file => file.map(|file| self.shell.read(file)).unwrap_or_default(),
        }
    }

    /// Whether a command that asks about each change is given its answers by the line.
    pub(super) fn is_answered(&self) -> bool {
        self.call.io.stdin.as_ref().is_some_and(|answers| answers.contains(['y', 'a', UNKNOWN]))
    }
}

pub(super) fn add(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    if args.has("-p --patch -i -N --intent-to-add") {
        return None;
    }
    let paths = git.pathspecs_or_all(&args.operands);
    git.emit(GitOp::Stage { paths, untracked: !args.has("-u --update") });
    Some(Done::quiet())
}

pub(super) fn commit(git: &mut Git) -> Option<Done> {
    let args =
        git.args("-m --message -F --file -C -c --author --date --fixup --squash -t --trailer --cleanup");
    // In `-uno` the `no` belongs to the `-u`, and in `-Sname` the name to the `-S`.
    let hides_n = |word: &String| word.starts_with("-un") || (word.starts_with("-S") && word.contains('n'));
    if args.has("--no-verify") || (args.has("-n") && !git.words.iter().any(hides_n)) {
        git.emit(GitOp::SkipHooks);
    }
    let paths = git.pathspecs(&args.operands);
    git.emit(GitOp::Commit { paths, tracked: args.has("-a --all") });
    None
}

pub(super) fn stash(git: &mut Git) -> Option<Done> {
    let args = git.args("-m --message");
    let named = args.operands.split_first().filter(|_| args.before_dashes != Some(0));
    let op = match named.map_or(("push", &args.operands[..]), |(verb, rest)| (*verb, rest)) {
        (verb @ ("pop" | "apply"), which) | (verb @ "branch", [_, which @ ..]) => {
            GitOp::Unstash { which: stash_name(which), drops: verb != "apply" }
        }
        ("clear", _) => GitOp::DropStash { which: None },
        ("drop", which) => GitOp::DropStash { which: Some(stash_name(which)).filter(|name| is_known(name)) },
        (verb @ ("push" | "save"), paths) if !args.has("-p --patch -S --staged") => GitOp::Stash {
            paths: git.pathspecs_or_all(if verb == "push" { paths } else { &[] }),
            untracked: args.has("-u --include-untracked -a --all"),
            ignored: args.has("-a --all"),
        },
        _ => return None,
    };
    git.emit(op);
    None
}

fn stash_name(operands: &[&str]) -> String {
    match operands.first().copied().unwrap_or("0") {
        number if number.parse::<u32>().is_ok() => format!("stash@{{{number}}}"),
        name => name.to_owned(),
    }
}

pub(super) fn reset(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    if args.has("--hard") {
        git.discard_for(args.operands.first().copied(), &[], true);
    }
    if let Some(to) = args.operands.first().filter(|_| args.has("--hard --keep --merge")) {
        git.emit(GitOp::Switch { to: (*to).to_owned(), new: None });
    }
    None
}

pub(super) fn restore(git: &mut Git) -> Option<Done> {
    let mut args = git.args("-s --source --pathspec-from-file");
    let listed = git.listed_pathspecs(&args);
    args.operands.extend(listed.lines());
    let discards = if args.has("-p --patch") { git.is_answered() } else { !args.operands.is_empty() };
    let staged = args.has("-S --staged");
    if args.has("--ours --theirs") {
        let paths = git.pathspecs(&args.operands);
        git.emit(GitOp::TakeSide { paths });
    } else if (!staged || args.has("-W --worktree")) && discards {
        git.discard_for(args.value("-s --source"), &args.operands, staged);
    }
    None
}

pub(super) fn plumbing(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    match git.verb {
        "read-tree" if args.has("--reset") && args.has("-u") => git.discard(&[], true),
        "checkout-index" if args.has("-f --force") && !args.has("--prefix") => {
            git.discard(&args.operands, false)
        }
        _ => {}
    }
    None
}

pub(super) fn apply(git: &mut Git) -> Option<Done> {
    let args = git.args("-p -C --directory --exclude --include --whitespace");
    let only_reports = args.has("--check --stat --numstat --summary") && !args.has("--apply");
    if only_reports || args.has("--cached") {
        return None;
    }
    discard_piped_diff(git, &args);
    // Which files a filter leaves is not worked out.
    if args.has("--exclude --include") {
        return None;
    }
    for file in if args.operands.is_empty() { &["-"] } else { &args.operands[..] } {
        let text = diffs::text(git.shell, git.call, file);
        // Git's own diffs name files from the top of the work tree.
        let top = git.root.as_deref().filter(|_| text.contains("diff --git ")).and_then(Path::to_str);
        let folder = format!("{}/{}", top.unwrap_or("."), args.value("--directory").unwrap_or("."));
        let strip = args.value("-p").map_or(Some(1), |count| count.parse().ok());
        diffs::apply(git.shell, &text, args.has("-R --reverse"), |name| {
            Some(format!("{folder}/{}", diffs::strip(name, strip?)?))
        });
    }
    None
}

/// `git diff | git apply -R` is a discard.
fn discard_piped_diff(git: &mut Git, args: &Args) -> Option<()> {
    let reverses = args.has("-R --reverse") && args.operands.iter().all(|file| *file == "-");
    let [.., Effect::Run(before), _] = &git.shell.effects[..] else { return None };
    let (verb, words) =
        before.args.split_first().filter(|_| before.program == "git" && before.flow.output == Sink::Pipe)?;
    let words = words.to_vec();
    if reverses && verb == "diff" {
        let mut paths = Args::parse(&words, "").operands;
        paths.retain(|word| *word != "HEAD");
        git.discard(&paths, false);
    }
    None
}

pub(super) fn clean(git: &mut Git) -> Option<Done> {
    let args = git.args("-e --exclude");
    if args.has("-i --interactive")
        || !(args.has("-f --force") || git.config().switch("clean.requireforce") == Some(false))
    {
        return None;
    }
    let names = args.options.iter().map(|(name, _)| if args.spells(name, "--force") { "-f" } else { name });
    let flags = names.filter(|name| among(name, "-d -x -X -f")).map(str::to_owned);
    let excluded = args.values("-e --exclude").filter(|pattern| is_known(pattern));
    let options = flags.chain(excluded.map(|pattern| format!("--exclude={pattern}"))).collect();
    let paths = git.pathspecs(if args.operands.is_empty() { &["."] } else { &args.operands });
    git.emit(GitOp::Clean { options, paths });
    None
}

pub(super) fn rm(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    if args.has("--cached") {
        return None;
    }
    // It touches only tracked files, and without force it refuses those that have changes.
    if args.has("-f --force") {
        git.discard(&args.operands, true);
    }
    let paths = git.pathspecs(&args.operands);
    git.submodules(&paths, false)
        .into_iter()
        .for_each(|root| git.remove_worktree(root, args.has("-f --force")));
    for path in args.operands.iter().filter_map(|word| git.shell.path(word, false)).collect::<Vec<_>>() {
        git.shell.effects.push(Effect::Delete { path, loses: Contents::default() });
    }
    None
}

pub(super) fn mv(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    let words =
        [owned(&[if args.has("-f --force") { "-f" } else { "-n" }, "--"]), owned(&args.operands)].concat();
    Some(files::mv(git.shell, &ProgramCall { args: &words, ..*git.call }))
}

pub(super) fn worktree(git: &mut Git) -> Option<Done> {
    let args = git.args("-b -B --reason");
    match args.operands[..] {
        ["add", folder, ref start @ ..] => {
            let path = git.shell.path(folder, true)?;
            git.shell.assume_folder(&path);
            git.shell.opaque = true;
            let branch = args.value("-b -B").or(start.first().copied()).map(str::to_owned);
            git.shell.repositories.entry(path.clone()).or_default().branch = branch;
            git.emit(GitOp::AddWorktree { path });
        }
        [verb @ "remove", folder] | [verb @ "move", folder, _] => {
            git.shell.guessed |= !is_known(folder);
            let forced = verb == "remove" && args.has("-f --force");
            let named =
                git.project.iter().flat_map(base::Project::worktrees).find(|root| root.ends_with(folder));
            // Git refuses the main work tree, and anything that is not a work tree.
            let is_linked = |root: &Path| {
                matches!(git.shell.tree.entry(root), Planned::From(_))
                    && matches!(git.shell.tree.node(&root.join(".git")), Some(Node::File(_)))
            };
            match named.or_else(|| git.shell.path(folder, true)) {
                Some(path) if verb == "move" && is_linked(&path) => {
                    git.shell.effects.push(Effect::MoveAway { path })
                }
                Some(root) if is_linked(&root) => git.remove_worktree(root, forced),
                None if forced => git.unclear(),
                _ => {}
            }
        }
        _ => {}
    }
    None
}
