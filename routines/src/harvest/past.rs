//! The user's own prompts in the hosts' transcripts.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use base::event::{Action, Moment};
use base::{Event, Home, text};
use hosts::{Host, headless, past};
use ledger::{Ledger, PromptRecord};
use user_rules::phrase;

use super::feedback::Said;

/// How much of a prompt's start must be in a command for the command to have sent it. A shorter prompt must be
/// quoted there whole.
const OPENING: usize = 40;

#[derive(Debug, Default)]
pub(super) struct PastPrompts {
    /// Oldest first.
    pub said: Vec<Said>,
    /// Why some files could not be read.
    pub unreadable: Vec<String>,
}

/// What agents wrote for other agents, which comes back in a transcript as if it had been typed.
#[derive(Default)]
struct HandedOn {
    /// The digests of what was scheduled or passed on by a tool.
    texts: HashSet<String>,
    /// The commands that name a host.
    commands: Vec<String>,
}

impl PastPrompts {
    /// `visit` is shown every event, one session after another.
    pub fn read(home: &Home, paths: &[PathBuf], mut visit: impl FnMut(&Event) -> Result<()>) -> Result<Self> {
        let (sessions, unreadable) = past::find(home.user(), paths)?;
        let delegated =
            if Ledger::exists(home) { Ledger::open(home)?.delegated_sessions()? } else { HashSet::new() };
        let (mut said, mut handed_on, mut seen) = (Vec::new(), HandedOn::default(), HashSet::new());
        for session in sessions {
            let mut is_users =
                !delegated.contains(&session.id) && headless::purpose(home, &session.id).is_none();
            let mut is_first = true;
            for event in session.events() {
                visit(&event)?;
                match &event.moment {
                    Moment::BeforeCall(call) => handed_on.note(&call.action),
                    Moment::Prompt(prompt) if !prompt.generated => {
                        is_users &= !(std::mem::take(&mut is_first) && handed_on.started(&prompt.text));
                        let digest = fingerprint(&prompt.text);
                        // A fork starts with a copy of the session that it came from.
                        if is_users && !handed_on.texts.contains(&digest) && seen.insert((digest, event.at)) {
                            let prompt = PromptRecord::new(&session.id, event.at, &prompt.text, true);
                            said.push(Said { prompt, folder: session.folder.clone() });
                        }
                    }
                    _ => {}
                }
            }
        }
        said.sort_by_key(|said| said.prompt.at);
        Ok(Self { said, unreadable })
    }
}

impl HandedOn {
    fn note(&mut self, action: &Action) {
        let names_a_host = |line: &str| {
            line.split_whitespace()
                .any(|word| Host::headless().any(|host| word.rsplit('/').next() == Some(host.name())))
        };
        match action {
            Action::Delegate(text) => drop(self.texts.insert(fingerprint(text))),
            Action::Shell(line) if names_a_host(line) => self.commands.push(phrase::fold(line)),
            _ => {}
        }
    }

    /// Whether an agent's command started a host with this prompt.
    fn started(&self, prompt: &str) -> bool {
        let prompt = phrase::fold(prompt);
        let forms = match prompt.len() {
            ..OPENING => vec![format!("\"{prompt}\""), format!("'{prompt}'")],
            _ => vec![prompt[..prompt.floor_char_boundary(OPENING)].to_owned()],
        };
        self.commands.iter().any(|line| forms.iter().any(|form| line.contains(form)))
    }
}

fn fingerprint(text: &str) -> String {
    text::digest(phrase::fold(text))
}
