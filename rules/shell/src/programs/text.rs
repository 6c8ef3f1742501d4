//! Programs whose output can decide what a later command does, or can show a file to the agent.
//!
//! Where a filter is not followed exactly, it prints all that it might, so that a delete at the end of the
//! pipe is judged on every candidate.

use base::effect::{Change, Replacement, Sink, UNKNOWN, is_known};
use base::text::{Among, among};

use super::{Model, ProgramCall};
use crate::args::Args;
use crate::table::Filter;
use crate::tree::Planned;
use crate::{Done, Shell, Status, TEXT_LIMIT};

/// What is made of a filter that is not followed more closely.
pub(super) fn model(filter: Filter) -> Option<Model> {
    match filter {
        Filter::End => Some(select),
        Filter::Lines => Some(grep),
        Filter::Packed => None,
        _ => Some(view),
    }
}

pub(super) fn echo(_: &mut Shell, call: &ProgramCall) -> Done {
    let is_flag = |arg: &&String| {
        arg.len() > 1 && arg.strip_prefix('-').is_some_and(|flags| flags.chars().all(|c| "neE".contains(c)))
    };
    let (flags, words) = call.args.split_at(call.args.iter().take_while(is_flag).count());
    let has = |flag| flags.iter().any(|flags| flags.contains(flag));
    let text = words.join(" ") + if has('n') { "" } else { "\n" };
    Done { status: Status::Success, text: if has('e') { unescape(&text) } else { text } }
}

pub(super) fn printf(shell: &mut Shell, call: &ProgramCall) -> Done {
    let (options, words) = Args::leading(call.args, "-v");
    let Some((format, args)) = words.split_first() else { return Done::unknown() };
    let (format, mut args, mut text) = (unescape(format), args.iter(), String::new());
    loop {
        let before = args.len();
        let mut rest = format.as_str();
        while let Some((plain, directive)) = rest.split_once('%') {
            let end = directive.find(|c: char| c.is_ascii_alphabetic() || c == '%').map_or(0, |at| at + 1);
            let value = if &directive[..end] == "%" { "%" } else { args.next().map_or("", String::as_str) };
            text.extend([plain, if among(&directive[..end], "% s d b") { value } else { "\0" }]);
            rest = &directive[end..];
        }
        text += rest;
        // The format is used again for as long as there are arguments, so their lengths multiply.
        if text.len() > TEXT_LIMIT {
            text = UNKNOWN.into();
            break;
        }
        if args.len() == 0 || args.len() == before {
            break;
        }
    }
    if let Some(name) = options.value("-v") {
        shell.scope.set(name, vec![std::mem::take(&mut text)]);
    }
    Done { status: Status::Success, text }
}

/// A NUL only ever separates names, so it is treated as a newline.
fn unescape(text: &str) -> String {
    let piece = |piece: &str| piece.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\n");
    text.split("\\\\").map(piece).collect::<Vec<_>>().join("\\")
}

/// The text of `files`, or of standard input if there are none. They count as shown if the output is.
fn contents(shell: &mut Shell, call: &ProgramCall, files: &[&str]) -> String {
    show(shell, call, files);
    let read = |file: &&str| match *file {
        "-" => call.input().to_owned(),
        _ if call.io.flow.output == Sink::Conversation || files.len() > 16 => UNKNOWN.into(),
        file => shell.read(file),
    };
    if files.is_empty() { call.input().to_owned() } else { files.iter().map(read).collect() }
}

fn show(shell: &mut Shell, call: &ProgramCall, files: &[&str]) {
    if matches!(call.io.flow.output, Sink::Conversation | Sink::Pipe | Sink::Captured) {
        files.iter().for_each(|file| shell.show(file));
    }
}

pub(super) fn cat(shell: &mut Shell, call: &ProgramCall) -> Done {
    Done::printing(contents(shell, call, &Args::parse(call.args, "").operands))
}

fn view(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "-i --include -F -v");
    let takes_script = among(call.program, "awk gawk jq yq tr");
    let files = args.operands.get(usize::from(takes_script)..).unwrap_or_default();
    if let (true, Some(script)) = (call.program.ends_with("awk"), args.operands.first()) {
        super::scripts::run_quoted(shell, call, script, "system(");
    }
    if takes_script && args.has("-i --inplace --include") {
        // `yq -i SCRIPT FILE` and `awk -i inplace SCRIPT FILE`.
        call.args.last().into_iter().for_each(|file| shell.write(file, Change::Edit(Vec::new())));
    } else {
        show(shell, call, files);
    }
    Done::unknown()
}

pub(super) fn select(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    let text = contents(shell, call, &args.operands);
    if let Some(file) = args.value("-o --output") {
        shell.write(file, Change::Rewrite(None));
    }
    // A part of a file is not that file's text.
    Done::printing(if matches!(call.io.flow.output, Sink::File(_)) { UNKNOWN.into() } else { text })
}

fn grep(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    let given = args.has("-e --regexp -f --file --files");
    let (patterns, files) = args.operands.split_at(usize::from(!given).min(args.operands.len()));
    if args.has("-l -L --files-with-matches --files-without-match --files") {
        let listed = |file: &&str| {
            let is_folder = shell.path(file, true).is_none_or(|path| shell.tree.is_folder(&path));
            if is_folder { format!("{}/\0\n", file.trim_end_matches('/')) } else { format!("{file}\n") }
        };
        let files = if files.is_empty() { &["."] } else { files };
        return Done::printing(files.iter().map(listed).collect::<String>());
    }
    if args.has("-q --quiet -c --count") {
        return Done::unknown();
    }
    show(shell, call, files);
    let input = call.input();
    if !files.is_empty()
        || args.has("-o -f -A -B -C -n")
        || matches!(call.io.flow.output, Sink::Conversation | Sink::File(_))
        || !shell.is_thorough()
    {
        return Done::unknown();
    }
    let extended = args.has("-E -P") || among(call.program, "egrep rg ag");
    let spell = |pattern: &str| match () {
        () if args.has("-F") || call.program == "fgrep" => regex_lite::escape(pattern),
        () if extended => pattern.to_owned(),
        () => pattern.replace('+', "[+]").replace('?', "[?]").replace("\\|", "|"),
    };
    let pattern =
        patterns.iter().copied().chain(args.values("-e --regexp")).map(spell).collect::<Vec<_>>().join("|");
    let pattern = if args.has("-x") { format!("^({pattern})$") } else { pattern };
    let regex = crate::pattern::regex(&pattern, args.has("-i")).filter(|_| !args.has("-w"));
    let kept = |line: &&str| {
        !is_known(line) || regex.as_ref().is_none_or(|regex| regex.is_match(line) != args.has("-v"))
    };
    Done::printing(input.lines().filter(kept).map(|line| format!("{line}\n")).collect::<String>())
}

pub(super) fn ls(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "");
    if !matches!(call.io.flow.output, Sink::Pipe | Sink::Captured)
        || args.has("-l -R")
        || !shell.is_thorough()
    {
        return Done::unknown();
    }
    let mut text = String::new();
    for word in if args.operands.is_empty() { &["."] } else { &args.operands[..] } {
        match shell.path(word, true) {
            None => text.extend([word, "\n"]),
            Some(path) if shell.tree.node(&path).is_none() => {}
            Some(path) if args.has("-d") || !shell.tree.is_folder(&path) => text.extend([word, "\n"]),
            Some(path) => {
                let entries = shell.tree.list(&path);
                let names = entries.iter().map(|entry| base::paths::name(entry));
                let shown = names.filter(|name| args.has("-a -A") || !name.starts_with('.'));
                text.extend(shown.flat_map(|name| [name, "\n"]));
            }
        }
    }
    Done::printing(text)
}

pub(super) fn path_of(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "");
    let word = args.operands.first().copied().unwrap_or(".");
    let alone = (if is_known(word) { "." } else { word }, word);
    let (folder, name) = word.trim_end_matches('/').rsplit_once('/').unwrap_or(alone);
    let stem = args.operands.get(1).and_then(|ending| name.strip_suffix(ending));
    let printed = match call.program {
        "dirname" => Some(if folder.is_empty() { "/" } else { folder }.to_owned()),
        "basename" => Some(stem.unwrap_or(name).trim_end_matches('/').to_owned()),
        "readlink" if !args.has("-f -e -m") => None,
        _ => shell.folder(word).map(|path| path.to_string_lossy().into_owned()),
    };
    printed.map_or_else(Done::unknown, |text| Done::printing(text + "\n"))
}

pub(super) fn mktemp(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "-p --suffix");
    let template = args.operands.first().filter(|_| !args.has("-t --tmpdir -p"));
    let folder = args.value("-p --tmpdir").unwrap_or("/tmp");
    let name = template.map_or_else(|| format!("{folder}/tmp."), |template| template.replace("XXX", ""));
    // Wherever an unknown folder leads, what is made there is new.
    let name = format!("{}XXXXXX{}", if is_known(&name) { &name } else { "/tmp/tmp." }, shell.steps_left);
    if let Some(path) = shell.path(&name, false) {
        let made = if args.has("-d --directory") { Planned::Folder } else { Planned::File(None) };
        shell.tree.replace(&path, made);
    }
    Done::printing(name + "\n")
}

pub(super) fn tee(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = Args::parse(call.args, "");
    let text = Some(call.input().to_owned()).filter(|text| text != "\0");
    let change = if args.has("-a --append") { Change::Append(text) } else { Change::Rewrite(text) };
    args.operands.iter().for_each(|file| shell.write(file, change.clone()));
    Done::printing(call.input())
}

pub(super) fn sed(shell: &mut Shell, call: &ProgramCall) -> Done {
    // `-i` takes its suffix attached on Linux, and as a word of its own on macOS.
    let is_suffix = |at: usize, arg: &str| {
        at > 0 && in_place(&call.args[at - 1]) == Some("") && (arg.is_empty() || arg.starts_with('.'))
    };
    let words = call.args.iter().enumerate().filter(|(at, arg)| !is_suffix(*at, arg));
    let bare = |arg: &str| arg[..arg.len() - in_place(arg).map_or(0, str::len)].to_owned();
    let words: Vec<_> = words.map(|(_, arg)| bare(arg)).collect();
    let args = Args::parse(&words, "-e --expression -f --file");
    let (scripts, files) =
        args.operands.split_at(usize::from(!args.has("-e --expression -f --file")).min(args.operands.len()));
    if !args.has("-i -I --in-place") {
        show(shell, call, files);
        return Done::unknown();
    }
    let scripts: Vec<_> = scripts.iter().copied().chain(args.values("-e --expression")).collect();
    let empties = scripts.any_among("d 1,$d /.*/d s/.*// s/.*//g");
    let change = if empties {
        Change::Rewrite(Some(String::new()))
    } else if let Some(text) =
        appended(&scripts.join("\n")).filter(|_| !args.has("-n --quiet --silent -f --file"))
    {
        Change::Append(Some(text))
    } else {
        Change::Edit(scripts.into_iter().map(substitution).collect())
    };
    files.iter().for_each(|file| shell.write(file, change.clone()));
    Done::quiet()
}

/// The suffix that follows `-i`, if `arg` is that option or a cluster with it.
fn in_place(arg: &str) -> Option<&str> {
    arg.strip_prefix('-')?.trim_start_matches(['E', 'r', 'n', 's', 'z']).strip_prefix(['i', 'I'])
}

/// The lines that a script adds at the end, if it is nothing but `$a` commands.
fn appended(script: &str) -> Option<String> {
    let (mut text, mut goes_on) = (String::new(), false);
    for line in script.lines() {
        let words = if goes_on {
            line
        } else {
            let rest = line.trim_start().strip_prefix('$')?.trim_start().strip_prefix('a')?.trim_start();
            goes_on = rest == "\\";
            if goes_on {
                continue;
            }
            rest.strip_prefix('\\').unwrap_or(rest)
        };
        goes_on = (words.len() - words.trim_end_matches('\\').len()) % 2 == 1;
        text.extend([&unescape(&words[..words.len() - usize::from(goes_on)]), "\n"]);
    }
    (!script.is_empty()).then_some(text)
}

/// The two sides of `s/old/new/`, as far as they can be read as plain text.
fn substitution(script: &str) -> Replacement {
    let delimiter = script.strip_prefix('s').and_then(|rest| rest.chars().next());
    let mut sides = delimiter.into_iter().flat_map(|delimiter| script[1..].split(delimiter).skip(1));
    let (old, new) = (sides.next().unwrap_or(script), sides.next().unwrap_or(script));
    Replacement { old: old.to_owned(), new: new.to_owned(), everywhere: true }
}
