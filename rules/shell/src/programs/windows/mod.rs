//! PowerShell and cmd. Their common commands are put into the words of `sh`, which is then followed as usual.

mod cmd;
mod cmdlets;
mod powershell;

use base::text::among;

use super::{ProgramCall, owned, scripts};
use crate::syntax::is_name;
use crate::{Done, Shell};

/// The options of PowerShell itself that take a value, in their usual spellings.
const VALUED: &str = "-executionpolicy -ep -ex -windowstyle -w -outputformat -inputformat -version -workingdirectory -wd \
    -encodedcommand -enc -e";

pub(super) fn powershell(shell: &mut Shell, call: &ProgramCall) -> Done {
    let mut words = call.args;
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        words = rest.get(usize::from(among(&option.to_lowercase(), VALUED))..).unwrap_or_default();
    }
    let source = if words.is_empty() { call.input().to_owned() } else { words.join(" ") };
    follow(shell, call, &powershell::translate(&source))
}

pub(super) fn cmd(shell: &mut Shell, call: &ProgramCall) -> Done {
    let start = call.args.iter().position(|arg| among(&arg.to_lowercase(), "/c //c /k //k"));
    let requoted =
        |word: &String| if word.contains(' ') { format!("\"{word}\" ") } else { format!("{word} ") };
    let source = match start.map(|at| &call.args[at + 1..]) {
        Some([line]) => line.clone(),
        // Of a line that starts with a quote, cmd drops the outer pair.
        Some(words @ [first, ..]) if first.contains(" /") => words.join(" "),
        Some(words) => words.iter().map(requoted).collect(),
        None => call.input().to_owned(),
    };
    follow(shell, call, &cmd::translate(&source))
}

/// What is lost in translation may do anything, so it is never as if nothing had run.
fn follow(shell: &mut Shell, call: &ProgramCall, translated: &str) -> Done {
    let (first, io) = (shell.effects.len(), crate::Io { stdin: None, ..call.io.clone() });
    let done = shell.within(shell.scope.child(), &io, |shell| shell.source(translated, &io));
    if shell.effects.len() == first {
        shell.announce(call);
    }
    shell.opaque = true;
    done
}

/// A program that is started by its name, if that is a script for one of these shells.
pub(super) fn script(shell: &mut Shell, call: &ProgramCall) {
    let translate = match call.program.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).as_deref() {
        Some("ps1") => powershell::translate,
        Some("bat" | "cmd") => cmd::translate,
        _ => return,
    };
    let mut scope = shell.scope.child();
    (scope.script, scope.positional, scope.murky) = (Some(call.written.to_owned()), call.args.to_vec(), true);
    let source = translate(shell.read(call.written).trim_start_matches('\u{feff}'));
    scripts::run_scripted(shell, scope, &source, call.io);
}

pub(super) fn robocopy(shell: &mut Shell, call: &ProgramCall) -> Done {
    let has = |switches| call.args.iter().any(|arg| among(&arg.to_lowercase().replace("//", "/"), switches));
    if let ([from, to, ..], false) = (call.args, has("/l")) {
        let option = if has("/mir /purge") { "--delete" } else { "-r" };
        shell.run(&owned(&["rsync", option, &format!("{}/", path(from)), &path(to)]), call.io);
    }
    Done::unknown()
}

/// A Windows path as it is spelled from Linux there.
fn path(text: &str) -> String {
    let text = text.replace('\\', "/");
    match text.as_bytes() {
        _ if text.to_lowercase().contains("/appdata/local/temp/") => {
            format!("/tmp/{}", text.replace(':', ""))
        }
        [drive, b':', b'/', ..] => format!("/mnt/{}{}", char::from(drive.to_ascii_lowercase()), &text[2..]),
        _ => text,
    }
}

/// A word of either shell, as it would stand between the double quotes of `sh`.
#[derive(Debug, Clone, Default)]
struct QuotedWord(String);

impl QuotedWord {
    fn push(&mut self, c: char) {
        match c {
            '\\' => self.0.push('/'),
            '$' | '`' => self.0.extend(['\\', c]),
            '"' => self.0.push_str("\"'\"'\""),
            _ => self.0.push(c),
        }
    }

    /// Names ignore letter case, and those of the home and the temp folder are Windows' own.
    fn push_variable(&mut self, name: &str) {
        let name = name.to_uppercase();
        self.0 += &match name.as_str() {
            "USERPROFILE" | "HOMEPATH" => "${HOME}".into(),
            "APPDATA" => "${HOME}/AppData/Roaming".into(),
            "TEMP" | "TMP" => "/tmp".into(),
            "PROFILE" => "${HOME}/.config/powershell/profile.ps1".into(),
            "CD" => "${PWD}".into(),
            "PSSCRIPTROOT" => "$(dirname $0)".into(),
            "_" | "PSITEM" => "${ITEM}".into(),
            "TRUE" | "FALSE" => name.to_lowercase(),
            "NULL" => "/dev/null".into(),
            _ if is_name(&name) => format!("${{{name}}}"),
            _ => "\0".into(),
        };
    }

    fn text(&self) -> String {
        format!("\"{}\"", self.0)
    }

    /// As a path, in which `~` and wildcards count however it was quoted.
    fn path(&self) -> String {
        let text = if self.0.get(1..3) == Some(":/") { path(&self.0) } else { self.0.clone() };
        let text = text.strip_prefix('~').map_or(text.clone(), |rest| format!("${{HOME}}{rest}"));
        let text = if text.contains("$(") { text } else { text.replace('*', "\"*\"").replace('?', "\"?\"") };
        format!("\"{text}\"")
    }

    /// As the name of a program, which may end in `.exe`.
    fn program(&self) -> String {
        let name = self.0.to_lowercase();
        name.strip_suffix(".exe").map_or(name.clone(), str::to_owned)
    }
}

fn spaced<'a>(words: impl IntoIterator<Item = &'a QuotedWord>, spell: fn(&QuotedWord) -> String) -> String {
    words.into_iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// A program that is the same in every shell.
fn native(name: &QuotedWord, args: &[QuotedWord]) -> String {
    let is_file = name.0.contains(['/', '$', '.']) && !name.0.ends_with(".exe");
    format!(
        "{} {}",
        if is_file { name.text() } else { QuotedWord(name.program()).text() },
        spaced(args, QuotedWord::text)
    )
}
