//! Secrets that are named and never stored: fetched for one command, and kept out of what it prints.

mod scrub;

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result, ensure};
use base::child::{self, Bounded, End};
use base::{Config, Home, text};
use ledger::{Entry, Incident, IncidentKind};

pub(crate) use self::scrub::Scrubber;
use crate::bench::shown;

/// How long a password manager may take when there is nobody to unlock it.
const PATIENCE: Duration = Duration::from_secs(120);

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
        let said = shown(&said, 300);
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
    let mut config = Config::sound(home, "secrets")?.secrets;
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
