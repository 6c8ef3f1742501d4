//! Programs that delete, copy and move.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::effect::{Change, Contents};
use base::text::among;
use base::{Effect, patch, paths};

use super::{ProgramCall, scripts};
use crate::args::{Args, Style};
use crate::tree::Planned;
use crate::view::Node;
use crate::{Done, Shell, pattern};

/// The options of `cp`, `mv` and `ln` that take a value.
const LANDING: &str = "-t --target-directory -S --suffix";

/// GNU programs take any start of a long option.
fn gnu_args<'a>(call: &ProgramCall<'a>, valued: &str) -> Args<'a> {
    Args::styled(call.args, valued, Style::Abbreviated(""))
}

pub(super) fn rm(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = gnu_args(call, if call.program == "shred" { "-n -s --iterations --size" } else { "" });
    let globs_itself = among(call.program, "rimraf del-cli");
    let recursive = args.has("-r -R --recursive");
    for operand in args.operands {
        let words = if globs_itself { shell.glob(operand) } else { vec![operand.to_owned()] };
        words.iter().for_each(|word| shell.delete(call, word, recursive || globs_itself));
    }
    Done::quiet()
}

/// What goes to a trash is moved away, and not lost.
pub(super) fn trash(shell: &mut Shell, call: &ProgramCall) -> Done {
    let operands = Args::parse(call.args, "").operands;
    let verb: &[_] = if call.program.starts_with("trash") { &[] } else { &["trash"] };
    let words = operands.strip_prefix(verb);
    for word in words.unwrap_or_default() {
        shell.path(word, false).into_iter().for_each(|path| shell.rename(path, None));
    }
    if words.is_none() {
        // A project may have a script of the same name.
        scripts::executable(shell, call);
        shell.opaque = true;
    }
    Done::unknown()
}

pub(super) fn rmdir(shell: &mut Shell, call: &ProgramCall) -> Done {
    for folder in Args::parse(call.args, "").operands {
        let is_empty = |path: &PathBuf| shell.tree.is_folder(path) && shell.tree.list(path).is_empty();
        if let Some(path) = shell.path(folder, false).filter(is_empty) {
            shell.remove(path);
        }
    }
    Done::quiet()
}

pub(super) fn mkdir(shell: &mut Shell, call: &ProgramCall) -> Done {
    Args::parse(call.args, "-m --mode").operands.iter().for_each(|folder| shell.make_folder(folder));
    Done::quiet()
}

/// Each source of a `cp`, `mv` or `ln`, with where it lands.
fn transfers<'a>(shell: &Shell, args: &Args<'a>, follow: bool) -> Vec<(&'a str, Option<PathBuf>)> {
    let (destination, sources) = match (args.value("-t --target-directory"), &args.operands[..]) {
        (Some(folder), sources) => (folder, sources),
        (None, [sources @ .., destination]) => (*destination, sources),
        (None, []) => return Vec::new(),
    };
    let into = sources.len() > 1 || args.has("-t --target-directory");
    // Several things cannot land in one file, and nor can a folder.
    let is_folder = |source: &&str| shell.node(source, follow) == Some(Node::Folder);
    let on_disk =
        shell.path(destination, true).filter(|path| matches!(shell.tree.entry(path), Planned::From(_)));
    let in_the_way = on_disk.and_then(|path| shell.tree.node(&path));
    if matches!(in_the_way, Some(Node::File(_)))
        && (into || (sources.iter().any(is_folder) && !args.has("-s --symbolic")))
    {
        return Vec::new();
    }
    let land = |source: &str| match () {
        () if is_remote(destination) => None,
        () if args.has("-T --no-target-directory") => shell.path(destination, false),
        () => shell.landing(source, destination, into, follow),
    };
    // A source that is given twice is taken once.
    let mut seen = BTreeSet::new();
    sources.iter().filter(|source| seen.insert(**source)).map(|source| (*source, land(source))).collect()
}

/// What a `cp` or `mv` on another machine lands on. Into a folder, a file goes under its own name.
fn land_remotely(shell: &mut Shell, call: &ProgramCall, args: &Args) {
    if let [sources @ .., destination] = &args.operands[..]
        && !keeps_existing(args)
        && !call.io.scripted
    {
        let is_folder = destination.ends_with('/') || sources.len() > 1;
        for name in sources.iter().map(|source| paths::name(Path::new(source))) {
            let target = if is_folder { format!("{destination}/{name}") } else { (*destination).to_owned() };
            shell.replace_remote(&target, &format!("{} {name}", call.program));
        }
    }
}

/// `host:path`, as `scp` and `rsync` take it.
fn is_remote(word: &str) -> bool {
    word.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.contains('/'))
}

/// Whether what is at the destination is left alone, or kept under another name.
fn keeps_existing(args: &Args) -> bool {
    args.has("-n --no-clobber -b --backup --ignore-existing")
        || args.value("--update") == Some("none")
        || (args.has("-i") && !args.has("-f"))
}

pub(super) fn cp(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = match call.program {
        "install" => gnu_args(call, &format!("{LANDING} -m --mode -o --owner -g --group")),
        "scp" => gnu_args(call, call.row.valued),
        _ => gnu_args(call, LANDING),
    };
    if call.program == "install" && args.has("-d --directory") {
        args.operands.iter().for_each(|folder| shell.make_folder(folder));
        return Done::quiet();
    }
    land_remotely(shell, call, &args);
    let keep = keeps_existing(&args) && call.program != "scp";
    for (source, to) in transfers(shell, &args, true) {
        // BSD's `cp` takes a trailing slash to mean what is in the folder.
        let spills =
            call.program == "cp" && source.ends_with('/') && shell.view.exists("/System/Library".as_ref());
        let to = if spills { args.operands.last().and_then(|folder| shell.path(folder, true)) } else { to };
        let from = shell.path(source, true).filter(|_| !is_remote(source));
        let skipped = !args.has("-r -R -a --recursive --archive")
            && from.as_ref().is_some_and(|from| shell.tree.is_folder(from));
        if let Some(to) = to.filter(|_| !skipped) {
            if let Some(folder) = to.parent().filter(|_| args.has("-D --parents")) {
                shell.assume_folder(folder);
            }
            shell.copy(from.as_deref(), &to, keep);
        }
    }
    Done::quiet()
}

/// It merges what is in each folder into the last. Its options are for archives.
pub(super) fn ditto(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "--arch");
    if let ([sources @ .., destination], false) = (&args.operands[..], args.has("-c -x")) {
        for source in sources {
            let from = shell.path(source, true);
            let to = match &from {
                Some(from) if shell.tree.is_folder(from) => shell.path(destination, true),
                _ => shell.landing(source, destination, false, true),
            };
            to.into_iter().for_each(|to| shell.copy(from.as_deref(), &to, false));
        }
    }
    Done::quiet()
}

pub(super) fn mv(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = gnu_args(call, LANDING);
    land_remotely(shell, call, &args);
    for (source, to) in transfers(shell, &args, false) {
        let occupied = to.as_ref().is_some_and(|to| shell.tree.node(to).is_some());
        match (shell.path(source.trim_end_matches('/'), false), to) {
            _ if occupied && keeps_existing(&args) => {}
            (Some(from), to) => shell.rename(from, to),
            (None, Some(to)) => shell.copy(None, &to, false),
            (None, None) => {}
        }
    }
    Done::quiet()
}

pub(super) fn ln(shell: &mut Shell, call: &ProgramCall) -> Done {
    let mut args = gnu_args(call, LANDING);
    if args.operands.len() == 1 && !args.has("-t --target-directory") {
        args.operands.push(".");
    }
    let is_link = |word: &&str| shell.path(word, false) != shell.path(word, true);
    if args.has("-n -h --no-dereference") && args.operands.last().is_some_and(is_link) {
        args.options.push(("-T".to_owned(), None));
    }
    for (target, path) in transfers(shell, &args, false) {
        let Some(path) = path.filter(|path| args.has("-f --force") || shell.tree.node(path).is_none()) else {
            continue;
        };
        let link = if args.has("-s --symbolic") { Some(target.into()) } else { shell.path(target, true) };
        let loses = shell.tree.replace(&path, link.map_or(Planned::File(None), Planned::Link));
        shell.effects.push(Effect::Write { path, change: Change::Clobber { from: None }, loses });
    }
    Done::quiet()
}

pub(super) fn rsync(shell: &mut Shell, call: &ProgramCall) -> Done {
    let mut args = call.command.args();
    // After the destination, an option that nobody listed may leave its value.
    let is_place =
        |word: &str| word.contains(['/', ':', '\0']) || shell.node(word, true) == Some(Node::Folder);
    while let [_, _, .., last] = args.operands[..]
        && args.is_doubtful(args.operands.len() - 1)
        && !is_place(last)
    {
        args.operands.pop();
    }
    let [sources @ .., destination] = &args.operands[..] else { return Done::unknown() };
    if call.command.dry_run {
        return Done::unknown();
    }
    let options = Sync {
        excluded: args.values("--exclude").map(|name| name.trim_matches('/')).collect(),
        mirrors: args.options.iter().any(|(name, _)| name.starts_with("--del")),
        keep: args.has("-b --backup --ignore-existing"),
    };
    for source in sources.iter().filter(|_| !is_remote(destination)) {
        let from = shell.path(source, true).filter(|_| !is_remote(source));
        let folder = shell.path(destination, true);
        let to = match source.ends_with('/') || *source == "." {
            true => folder.clone(),
            false => shell.landing(
                source,
                destination,
                from.as_ref().is_some_and(|it| shell.tree.is_folder(it)),
                true,
            ),
        };
        if let Some(to) = to {
            // It makes the last folder of its destination.
            let is_made = |it: &&Path| {
                args.has("--mkpath") || (folder.as_deref() == Some(it) && shell.has_folder_for(it))
            };
            to.parent().filter(is_made).into_iter().for_each(|folder| shell.assume_folder(folder));
            sync(shell, from.as_deref(), &to, &options);
        } else if options.mirrors {
            shell.unknown_target(call);
        }
    }
    Done::unknown()
}

struct Sync<'a> {
    excluded: Vec<&'a str>,
    mirrors: bool,
    keep: bool,
}

fn sync(shell: &mut Shell, from: Option<&Path>, to: &Path, options: &Sync) {
    let included =
        |path: &PathBuf| !options.excluded.iter().any(|pattern| pattern::matches(pattern, paths::name(path)));
    let from_folder = from.filter(|from| shell.tree.is_folder(from) && !to.starts_with(from));
    if !shell.tree.is_folder(to) {
        return shell.copy(from, to, options.keep);
    }
    let (path, loses) = (to.join("…"), Contents::default());
    shell.effects.push(Effect::Write { path, change: Change::Create, loses });
    for entry in shell.tree.list(to).into_iter().filter(included).filter(|_| options.mirrors) {
        if from_folder.is_none_or(|from| shell.tree.node(&from.join(paths::name(&entry))).is_none()) {
            shell.remove(entry);
        }
    }
    for entry in from_folder.map_or(Vec::new(), |from| shell.tree.list(from)).into_iter().filter(included) {
        sync(shell, Some(&entry), &to.join(paths::name(&entry)), options);
    }
}

pub(super) fn dd(shell: &mut Shell, call: &ProgramCall) -> Done {
    if let Some(file) = call.args.iter().find_map(|arg| arg.strip_prefix("of=")) {
        shell.write(&shell.tilde(file.to_owned()), Change::Clobber { from: None });
    }
    Done::unknown()
}

pub(super) fn truncate(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "-s --size -r --reference");
    let grows = args.value("-s --size").is_some_and(|size| size.starts_with(['+', '>']));
    for file in args.operands {
        shell.write(file, if grows { Change::Append(None) } else { Change::Rewrite(Some(String::new())) });
    }
    Done::quiet()
}

pub(super) fn tar(shell: &mut Shell, call: &ProgramCall) -> Done {
    // The first word may be options without their dash.
    let mut words = call.args.to_vec();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        first.insert(0, '-');
    }
    let args = Args::parse(&words, "-f --file -C --directory --exclude -T -X --strip-components");
    if args.has("-x --extract") && !args.has("-O --to-stdout") {
        shell.write(&format!("{}/\0", args.value("-C --directory").unwrap_or(".")), Change::Create);
        shell.opaque = true;
    } else if let Some(archive) =
        args.value("-f --file").filter(|file| *file != "-" && args.has("-c --create"))
    {
        shell.write(archive, Change::Rewrite(None));
        // What goes into the archive has a copy from then on.
        let members = args.operands.iter().filter(|_| !args.has("-C --directory --exclude -X"));
        for (index, member) in members.enumerate() {
            if let (Some(member), Some(archive)) = (shell.path(member, false), shell.path(archive, true)) {
                let inside = archive.join(index.to_string());
                shell.rely_on_copy(&inside, &archive);
                shell.tree.copy(&member, &inside);
            }
        }
    }
    Done::unknown()
}

pub(super) fn apply_patch(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.file_ops(&patch::parse(call.args.first().map_or(call.input(), String::as_str)), call.io);
    Done::unknown()
}
