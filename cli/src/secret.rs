//! `harness secret`: run a command with a secret from the password manager.

use std::process::{self, ExitCode};

use anyhow::{Context, Result};
use base::child::End;
use base::{Config, Home, text};
use routines::secret::{self, Secret};

use crate::output;

#[derive(Debug, clap::Subcommand)]
pub enum SecretCommand {
    /// Run a command with a secret in its environment, and scrub it from what it prints
    Run {
        /// The secret, which becomes a variable of that name
        name: String,
        #[arg(required = true, last = true)]
        command: Vec<String>,
    },
    /// List the secrets that have a command of their own
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(home: &Home, command: &SecretCommand) -> Result<ExitCode> {
    match command {
        SecretCommand::Run { name, command } => run_with(home, name, command),
        SecretCommand::List { json } => list(home, *json).map(|()| ExitCode::SUCCESS),
    }
}

fn run_with(home: &Home, name: &str, words: &[String]) -> Result<ExitCode> {
    let line = words.iter().map(|word| text::quote(word)).collect::<Vec<_>>().join(" ");
    let secret = Secret::fetch(home, name, &line)?;
    let mut command = process::Command::new(&words[0]);
    command.args(&words[1..]);
    Ok(match secret::run(command, secret).with_context(|| format!("cannot start {}", words[0]))? {
        End::Exited(status) => ExitCode::from(status as u8),
        End::Signalled(signal) => ExitCode::from(128 + signal as u8),
        _ => ExitCode::FAILURE,
    })
}

fn list(home: &Home, json: bool) -> Result<()> {
    let config = Config::sound(home, "secrets")?.secrets;
    let names: Vec<_> = config.named.keys().collect();
    let others = if config.command.is_some() { "goes to" } else { "needs" };
    output::show(json, &names, |names| {
        names.iter().for_each(|name| output::line(text::one_line(name, 100)));
        say!(
            "{}",
            output::faint(format!("Any other name {others} `command` under [secrets] in config.toml."))
        );
    });
    Ok(())
}
