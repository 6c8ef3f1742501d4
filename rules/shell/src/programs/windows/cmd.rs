//! The lines of cmd and of its batch files.

use base::text::among;

use super::{QuotedWord, native, spaced};

pub(super) fn translate(source: &str) -> String {
    let mut script = String::new();
    for line in source.lines().map(|line| line.trim().trim_start_matches('@')) {
        if line.starts_with(':') || line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("rem ")) {
            continue;
        }
        for (words, separator) in commands(line) {
            script.extend([&command(&words), separator]);
        }
    }
    script
}

/// The words of each command on a line, and what follows it.
fn commands(line: &str) -> Vec<(Vec<QuotedWord>, &'static str)> {
    let (mut commands, mut words, mut open, mut quoted) = (Vec::new(), Vec::new(), None::<QuotedWord>, false);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match c {
            '"' => quoted = !quoted,
            '%' if rest.starts_with("~dp0") => {
                open.get_or_insert_default().0 += "$(dirname $0)/";
                chars = rest[4..].chars();
            }
            '%' => {
                let (name, after) =
                    rest.split_once('%').filter(|(name, _)| !name.contains(' ')).unwrap_or(("", rest));
                open.get_or_insert_default().push_variable(name);
                chars = after.chars();
            }
            ' ' | '\t' | '(' | ')' if !quoted => words.extend(open.take()),
            '>' if !quoted => {
                words.extend(open.take().filter(|word| !among(&word.0, "1 2")));
                let after = rest.strip_prefix('>').or(rest.strip_prefix('&'));
                words.push(QuotedWord(
                    if after.is_some() && rest.starts_with('>') { ">>" } else { ">" }.into(),
                ));
                chars = after
                    .map_or(chars, |after| if rest.starts_with('&') { "".chars() } else { after.chars() });
            }
            '&' | '|' if !quoted => {
                words.extend(open.take());
                let separator = match (c, rest.starts_with(c)) {
                    ('&', true) => " && ",
                    ('&', false) => "\n",
                    (_, true) => " || ",
                    (_, false) => " | ",
                };
                commands.push((std::mem::take(&mut words), separator));
                chars = rest.trim_start_matches(c).chars();
            }
            '^' if !quoted => chars.next().into_iter().for_each(|c| open.get_or_insert_default().push(c)),
            // Marked, since a backslash in a path becomes a slash too.
            '/' if open.is_none() || open.as_ref().is_some_and(is_switch) => {
                let is_short = rest.find(['/', ' ', ':']).unwrap_or(rest.len()) == 1;
                words.extend(open.take());
                open = Some(QuotedWord(if is_short && !quoted { SWITCH } else { "/" }.into()));
            }
            _ => open.get_or_insert_default().push(c),
        }
    }
    words.extend(open);
    commands.push((words, "\n"));
    commands
}

/// What a switch such as `/s` starts with once it has been read.
const SWITCH: &str = "//";

fn is_switch(word: &QuotedWord) -> bool {
    word.0.starts_with(SWITCH)
}

fn command(mut words: &[QuotedWord]) -> String {
    // A condition is taken to hold.
    while let [first, rest @ ..] = words
        && among(&first.program(), "if not exist defined errorlevel else call //i")
    {
        let has_operand = among(&first.program(), "exist defined errorlevel")
            || rest.first().is_some_and(|it| it.0.contains("=="));
        words = rest.get(usize::from(has_operand)..).unwrap_or_default();
    }
    let (words, redirect) =
        words.split_at(words.iter().position(|it| among(&it.0, "> >>")).unwrap_or(words.len()));
    let redirect = match redirect {
        [operator, file, ..] if file.program() != "nul" => format!(" {} {}", operator.0, file.path()),
        _ => String::new(),
    };
    let Some((name, args)) = words.split_first() else { return format!(":{redirect}") };
    let has = |switch| args.iter().any(|arg| arg.program().strip_prefix(SWITCH) == Some(switch));
    let operands = || args.iter().filter(|arg| !is_switch(arg));
    let like = |program| format!("{program} {}", spaced(operands(), QuotedWord::path));
    let command = match name.program().as_str() {
        "rd" | "rmdir" => like(if has("s") { "rm -r --" } else { "rmdir" }),
        "del" | "erase" => {
            operands().map(|file| delete(file, has("s"))).chain([":".into()]).collect::<Vec<_>>().join(" && ")
        }
        "move" | "ren" | "rename" => like("mv"),
        "copy" | "xcopy" => like("cp -r"),
        "cd" | "chdir" | "pushd" => like("cd"),
        "md" | "mkdir" => like("mkdir -p"),
        "type" if operands().any(|it| it.program() == "nul") => ":".into(),
        "type" => like("cat"),
        "set" => match operands().next().and_then(|it| it.0.split_once('=')).filter(|_| !has("p")) {
            Some((name, value)) if crate::syntax::is_name(name) => {
                format!("export {}=\"{value}\"", name.to_uppercase())
            }
            _ => ":".into(),
        },
        "exit" | "goto" => ":".into(),
        _ => native(name, args),
    };
    command + &redirect
}

/// `del` takes a folder for all the files in it, and with `/s` looks in every folder below.
fn delete(file: &QuotedWord, deep: bool) -> String {
    let (folder, name) = file.0.rsplit_once('/').unwrap_or((".", &file.0));
    let (whole, folder) = (file.path(), QuotedWord(format!("{folder}/")).path());
    let (name, depth) = (name.replace("*.*", "*"), if deep { "" } else { "-maxdepth 1" });
    match name.contains(['*', '?']) {
        true => format!("find {folder} {depth} -type f -iname \"{name}\" -delete"),
        false => format!("find {whole} {depth} -type f -delete"),
    }
}
