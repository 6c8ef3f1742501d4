//! `memory_write`: the agent's one way to change notes, plans and state.

use anyhow::Result;
use memory::{Caller, Store, WriteArgs};

use crate::call::Call;
use crate::tool::Tool;

impl Tool for WriteArgs {
    const NAME: &str = "memory_write";
    const DOES: &str = "Add, update or delete a note, or a file in plans/ or state/. A new note needs type and \
        description. Point at the source of truth rather than copy it. No secrets.";
    const WHEN: &str = "when you learn a fact, a correction or a win that a later session needs and the code does \
        not show, or find a note wrong.";

    fn run(self, call: &Call) -> Result<String> {
        let caller =
            Caller { session: call.session.clone(), project: Some(call.project.name()), routine: None };
        memory::write(&Store::open(call.home)?, &self, &caller)
    }
}
