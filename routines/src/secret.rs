//! Secrets that are named and never stored: fetched for one command, and kept out of what it prints.

use std::io::{self, IsTerminal, Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result, ensure};
use base::child::{self, Bounded, End};
use base::{Config, Home, text};
use ledger::{Entry, Incident, IncidentKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// How long a password manager may take when there is nobody to unlock it.
const PATIENCE: Duration = Duration::from_secs(120);
/// A shorter line of a secret, such as the `}` of a key file, would hide ordinary text.
const SHORTEST_LINE: usize = 8;
const IN_A_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub struct Secret {
    name: String,
    value: String,
}

impl Secret {
    /// Asks the person's password manager, and logs what the secret is for.
    pub fn fetch(home: &Home, name: &str, used_for: &str) -> Result<Self> {
        let line = command_for(home, name)?;
        let mut command = child::shell(&line);
        // Not in the project, so that a relative path never names a repository's file.
        command.current_dir(home.root());
        let (end, stdout, stderr) = ask(command).context("cannot start the password manager")?;
        let value = stdout.trim_end_matches(['\r', '\n']).to_owned();
        let said = if value.is_empty() { stderr } else { stderr.replace(&value, "…") };
        let said = text::one_line(&base::secrets::redact(&said), 300);
        ensure!(end == End::Exited(0), "no value for the secret {name}: its command {end}. {said}");
        ensure!(!value.is_empty(), "no value for the secret {name}: its command printed nothing");
        let secret = Self { name: name.to_owned(), value };
        let used_for = Scrubber::new(std::slice::from_ref(&secret)).text(used_for);
        let used = Incident::new("", IncidentKind::Secret, name, &used_for, "");
        ledger::append(home, &Entry::Incident(used)).context("cannot log the use of the secret")?;
        Ok(secret)
    }

    /// The variable and its value. `github-token` becomes `GITHUB_TOKEN`, and a name that is fit for a variable stays.
    pub fn variable(&self) -> (String, String) {
        let fits = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let spelled = || self.name.replace(|c| !fits(c), "_").to_uppercase();
        (if self.name.chars().all(fits) { self.name.clone() } else { spelled() }, self.value.clone())
    }

    /// The ways in which a program is likely to print it.
    fn spellings(&self) -> Vec<String> {
        let json = serde_json::Value::from(&*self.value).to_string();
        let lines = self.value.lines().filter(|line| line.len() >= SHORTEST_LINE).map(str::to_owned);
        let encoded = utf8_percent_encode(&self.value, IN_A_URL).to_string();
        [self.value.clone(), json[1..json.len() - 1].to_owned(), encoded].into_iter().chain(lines).collect()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[secret {}]", self.name)
    }
}

/// The shell command that prints the secret called `name`.
pub fn command_for(home: &Home, name: &str) -> Result<String> {
    // With no other characters, a name is safe wherever the person's command puts it.
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    ensure!(
        plain && name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(".."),
        "`{}` is not a secret's name: start with a letter, and use letters, digits and _-./",
        text::one_line(name, 60)
    );
    let mut config = Config::read(&home.config_file())?.secrets;
    let command = config.named.remove(name).or(config.command).with_context(|| {
        format!(
            "no command gives the secret {name}. In {}, put under [secrets]: command = \"pass show {{name}}\"",
            home.config_file().display()
        )
    })?;
    Ok(command.replace("{name}", name))
}

/// At a terminal the password manager stays in the foreground, where it can ask to be unlocked.
fn ask(mut command: Command) -> io::Result<(End, String, String)> {
    if io::stderr().is_terminal() {
        let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output()?;
        return Ok((output.status.into(), String::from_utf8_lossy(&output.stdout).into(), String::new()));
    }
    Bounded::new(command, PATIENCE).run().map(|done| (done.end, done.stdout, done.stderr))
}

/// Runs `command` with `secret` in its environment, passing on what it prints as it comes.
pub fn run(mut command: Command, secret: Secret) -> io::Result<End> {
    command.envs([secret.variable()]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, scrubber) = (command.spawn()?, Scrubber::new(&[secret]));
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    // When our reader goes away so does the pipe, and the command hears of it in the usual way.
    thread::scope(|scope| {
        scope.spawn(|| stderr.map(|pipe| scrubber.copy(pipe, io::stderr())));
        stdout.map(|pipe| scrubber.copy(pipe, io::stdout()));
    });
    Ok(child.wait()?.into())
}

/// Replaces secrets with their names.
pub struct Scrubber {
    /// Each spelling with what stands in for it, the longest first.
    hidden: Vec<(String, String)>,
}

impl Scrubber {
    pub fn new(secrets: &[Secret]) -> Self {
        let each = |secret: &Secret| {
            let label = format!("{secret:?}");
            secret.spellings().into_iter().map(move |spelling| (spelling, label.clone()))
        };
        let mut hidden: Vec<_> = secrets.iter().flat_map(each).collect();
        hidden.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Self { hidden }
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.take(&mut text.into(), true)).into_owned()
    }

    fn copy(&self, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
        let (mut buffer, mut waiting) = (vec![0; 64 << 10], Vec::new());
        loop {
            let length = from.read(&mut buffer)?;
            waiting.extend(&buffer[..length]);
            to.write_all(&self.take(&mut waiting, length == 0))?;
            to.flush()?;
            if length == 0 {
                return Ok(());
            }
        }
    }

    /// Scrubs `waiting`, leaving in it an ending that the next read may turn into a secret.
    fn take(&self, waiting: &mut Vec<u8>, is_all: bool) -> Vec<u8> {
        let (mut clean, mut rest) = (Vec::with_capacity(waiting.len()), waiting.as_slice());
        while let Some(&first) = rest.first() {
            let fits = |secret: &[u8]| rest.starts_with(secret) || !is_all && secret.starts_with(rest);
            match self
                .hidden
                .iter()
                .find(|(secret, _)| secret.as_bytes()[0] == first && fits(secret.as_bytes()))
            {
                Some((secret, _)) if secret.len() > rest.len() => break,
                Some((secret, label)) => {
                    clean.extend(label.bytes());
                    rest = &rest[secret.len()..];
                }
                None => {
                    clean.push(first);
                    rest = &rest[1..];
                }
            }
        }
        *waiting = rest.to_vec();
        clean
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_wherever_the_reads_cut_it() {
        let scrubber = Scrubber::new(&[Secret { name: "KEY".into(), value: "aa\"b c".into() }]);
        let printed = br#"aaa"b c, "aa\"b c", ?k=aa%22b%20c aa""#;
        for cut in 0..printed.len() {
            let mut shown = Vec::new();
            scrubber.copy(printed[..cut].chain(&printed[cut..]), &mut shown).unwrap();
            assert_eq!(shown, br#"a[secret KEY], "[secret KEY]", ?k=[secret KEY] aa""#);
        }
    }
}
