//! Unified diffs, as `patch` and `git apply` carry them out.

use std::mem;

use base::Effect;
use base::effect::{Change, Contents, Replacement};

use super::ProgramCall;
use crate::{Done, Shell};

const NO_FILE: &str = "/dev/null";
/// The most files of one diff that are followed.
const MOST: usize = 200;

/// What a diff does to one file.
struct Patched<'a> {
    old: &'a str,
    new: &'a str,
    is_renamed: bool,
    hunks: Vec<Replacement>,
}

pub(super) fn patch(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    shell.opaque = true;
    if call.command.dry_run {
        return Done::unknown();
    }
    let within = |name: &str| match args.value("-d --directory") {
        Some(folder) if !name.starts_with('/') => format!("{folder}/{name}"),
        _ => name.to_owned(),
    };
    if let Some(output) = args.value("-o --output") {
        if output != "-" {
            shell.write(&within(output), Change::Rewrite(None));
        }
        return Done::unknown();
    }
    let source = args.value("-i --input").or(args.operands.get(1).copied()).filter(|file| *file != "-");
    let text = text(shell, call, &source.map_or("-".to_owned(), within));
    let named = args.operands.first().copied();
    let count = apply(shell, &text, args.has("-R --reverse"), |name| {
        let stripped = || match args.value("-p --strip") {
            Some(count) => strip(name, count.parse().ok()?),
            None => name.rsplit('/').next(),
        };
        named.or_else(stripped).map(within)
    });
    if let (Some(file), 0) = (named, count) {
        shell.write(&within(file), Change::Edit(Vec::new()));
    }
    Done::unknown()
}

/// The text of the diff in `file`, where `-` is standard input.
pub(super) fn text(shell: &Shell, call: &ProgramCall, file: &str) -> String {
    if file == "-" { call.input().to_owned() } else { shell.read(file) }
}

/// A name without its first `count` folders.
pub(super) fn strip(name: &str, count: usize) -> Option<&str> {
    name.splitn(count.saturating_add(1), '/').nth(count)
}

/// Carries out a diff, on the files that `locate` finds for its names. Returns how many it holds.
pub(super) fn apply(
    shell: &mut Shell,
    text: &str,
    reverse: bool,
    locate: impl Fn(&str) -> Option<String>,
) -> usize {
    let files = parse(text);
    let count = files.len();
    for Patched { mut old, mut new, is_renamed, mut hunks } in files {
        if reverse {
            mem::swap(&mut old, &mut new);
            hunks.iter_mut().for_each(|hunk| mem::swap(&mut hunk.old, &mut hunk.new));
        }
        let is_new = old == NO_FILE;
        let [old, new] = [old, new].map(|name| (name != NO_FILE).then(|| locate(name)).flatten());
        let gone =
            old.as_deref().filter(|_| new.is_none() || is_renamed).and_then(|old| shell.path(old, false));
        // The diff holds all that goes, and is refused if the file holds anything else.
        shell.effects.extend(gone.map(|path| Effect::Delete { path, loses: Contents::default() }));
        // Only its line number places a hunk that has no context.
        if !is_new && hunks.iter().any(|hunk| hunk.old.is_empty()) {
            hunks.clear();
        }
        // `diff -u a.txt a.txt.new` is meant for the one that is there.
        let is_there = |word: &String| shell.node(word, true).is_some();
        let meant =
            old.filter(|old| !is_renamed && new.as_ref().is_some_and(|new| !is_there(new)) && is_there(old));
        if let Some(file) = meant.or(new) {
            shell.write(&file, Change::Edit(hunks));
        }
    }
    count
}

fn parse<'a>(text: &'a str) -> Vec<Patched<'a>> {
    let name = |header: &'a str| header.split('\t').next().unwrap_or_default().trim().trim_matches('"');
    let (mut files, mut is_renamed) = (Vec::<Patched>::new(), false);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next().filter(|_| files.len() <= MOST) {
        if line.starts_with("diff ") || line.starts_with("rename from ") {
            is_renamed = line.starts_with("rename");
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
        {
            files.push(Patched { old: name(old), new: name(&new[4..]), is_renamed, hunks: Vec::new() });
        } else if let (Some(lengths), Some(file)) = (lengths(line), files.last_mut()) {
            file.hunks.push(hunk(lengths, &mut lines));
        }
    }
    files.truncate(MOST);
    files
}

/// How many old and new lines a hunk has, from a header such as `@@ -1,2 +1 @@`.
fn lengths(header: &str) -> Option<[usize; 2]> {
    let mut ranges = header.strip_prefix("@@ -")?.split(' ');
    let mut length = || ranges.next()?.split_once(',').map_or(Some(1), |(_, length)| length.parse().ok());
    Some([length()?, length()?])
}

fn hunk<'a>(mut left: [usize; 2], lines: &mut impl Iterator<Item = &'a str>) -> Replacement {
    let mut hunk = Replacement::default();
    while left != [0, 0] {
        let Some(line) = lines.next() else { break };
        let (mark, text) = line.split_at_checked(1).unwrap_or((" ", line));
        for ((side, own), left) in [(&mut hunk.old, "-"), (&mut hunk.new, "+")].into_iter().zip(&mut left) {
            if mark == " " || mark == own {
                side.extend([text, "\n"]);
                *left = left.saturating_sub(1);
            }
        }
    }
    hunk
}
