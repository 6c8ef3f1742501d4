//! Files of code. What one does within a work tree, a checkpoint holds; only what reaches further is kept.

use std::path::{Path, PathBuf};

use base::Effect;
use base::effect::{GitOp, PushMode, UNKNOWN};
use base::text::look_up;

use super::super::{ProgramCall, scripts};
use super::{InlineProgram, imports};
use crate::table::{self, Language};
use crate::view::Node;
use crate::{Done, Shell};

/// The longest file that is read. Longer ones are bundles, and no one's script.
const SIZE_LIMIT: u64 = 64 << 10;

/// The interpreter of a file that is started by its name.
const ENDINGS: &[(&str, &str)] =
    &[("py", "python"), ("js mjs cjs ts mts cts", "node"), ("rb", "ruby"), ("php", "php"), ("pl", "perl")];

/// Follows the script or module that an interpreter is given.
pub(super) fn given(shell: &mut Shell, call: &ProgramCall) {
    let (leading, args) = call.args.split_at(call.command.from);
    let (Some(interpreter), Some(name)) = (call.row.interpreter, leading.last()) else { return };
    let (module, grammar) = (name.replace('.', "/"), interpreter.grammar);
    let files = match grammar {
        Language::Python if call.row.read(leading, "").has(interpreter.module) => {
            vec![format!("{module}.py"), format!("{module}/__main__.py")]
        }
        Language::JavaScript => vec![name.clone(), format!("{name}.js")],
        _ => vec![name.clone()],
    };
    if let Some((file, text)) = files.iter().find_map(|file| read(shell, file)) {
        follow(shell, call, &InlineProgram { source: &text, grammar, file: Some(&file), args });
    }
}

/// Follows a program that is itself a file of code, by its first line or else its ending.
pub(in crate::programs) fn started(shell: &mut Shell, call: &ProgramCall, first_line: Option<&str>) {
    let by_ending = call.program.rsplit_once('.').and_then(|(_, ending)| look_up(ENDINGS, ending));
    let mut names = first_line.into_iter().flat_map(|line| line.split(['/', ' '])).chain(by_ending);
    let interpreter = names.find_map(|name| table::row(name).interpreter.filter(|it| !it.code.is_empty()));
    if let Some(grammar) = interpreter.map(|it| it.grammar)
        && let Some((file, text)) = read(shell, call.written)
    {
        follow(shell, call, &InlineProgram { source: &text, grammar, file: Some(&file), args: call.args });
    }
}

pub(super) fn read(shell: &Shell, word: &str) -> Option<(PathBuf, String)> {
    let file = shell.path(word, true).filter(|file| !file.iter().any(|name| name == "node_modules"))?;
    let is_short = matches!(shell.tree.node(&file)?, Node::File(size) if size <= SIZE_LIMIT);
    Some((file.clone(), is_short.then(|| shell.tree.read(&file))??))
}

pub(super) fn follow(shell: &mut Shell, call: &ProgramCall, program: &InlineProgram) {
    if call.command.dry_run {
        return;
    }
    let modules = program.file.map(|file| imports::sources(program.source, program.grammar, file, shell));
    let program = &InlineProgram { source: &(modules.unwrap_or_default() + program.source), ..*program };
    let (first, io) = (shell.effects.len(), call.io.scripted());
    // The rest of the line counts on nothing that a script may or may not have done.
    shell.tree.begin_branch();
    scripts::sparingly(shell, |shell| {
        shell.subshell(&io, |shell| {
            program.act_out(shell, &io);
            Done::unknown()
        })
    });
    shell.tree.rewind();
    let mut found = shell.effects.split_off(first);
    if !found.is_empty() {
        let trees = work_trees(shell);
        found.retain(|effect| reaches_out(effect, &trees, shell));
        shell.effects.extend(found);
    }
}

/// Those of the call and of the run, which get a checkpoint.
fn work_trees(shell: &Shell) -> Vec<PathBuf> {
    let root = |folder: &Path| shell.view.repository(folder).map(|project| project.root);
    let own = root(shell.start).unwrap_or_else(|| shell.start.to_owned());
    [own].into_iter().chain(shell.scope.cwd.as_deref().and_then(root)).collect()
}

pub(super) fn is_held(path: &Path, shell: &Shell) -> bool {
    is_within(path, &work_trees(shell))
}

fn is_within(path: &Path, trees: &[PathBuf]) -> bool {
    trees.iter().any(|root| path.starts_with(root) && path != root && *path != root.join(".git"))
}

fn reaches_out(effect: &Effect, trees: &[PathBuf], shell: &Shell) -> bool {
    let is_in_home = |path: &Path| path.parent() == shell.path(&shell.tilde("~".into()), true).as_deref();
    match effect {
        Effect::Run(run) => !run.is("rm mv cp cd truncate"),
        Effect::Delete { path, .. } | Effect::MoveAway { path } => !is_within(path, trees),
        // A new file takes nothing away, unless it is one that every shell would run.
        Effect::Write { path, .. } => {
            !is_within(path, trees) && (shell.view.size(path).is_some() || is_in_home(path))
        }
        Effect::Git { op: GitOp::Push(push), .. } => matches!(push.mode, PushMode::Force | PushMode::Delete),
        Effect::Git { .. } | Effect::Read { .. } | Effect::Unclear { .. } => false,
    }
}

/// A file of unknown name in a known folder stands for whatever is there. The home and the folders above the project
/// are too wide for that to say anything.
pub(super) fn placed(word: &str, shell: &Shell) -> Option<String> {
    let Some((start, _)) = word.split_once(UNKNOWN) else { return Some(word.to_owned()) };
    let folder = shell.path(start.rsplit_once('/')?.0, true)?;
    let home = shell.path(&shell.tilde("~".into()), true)?;
    let is_narrow = !home.starts_with(&folder) && !shell.start.starts_with(&folder);
    (is_narrow && shell.tree.is_folder(&folder)).then(|| format!("{start}…"))
}
