//! `memory_write`: the agent's one way to change notes, plans and state.

use anyhow::{Result, ensure};
use base::Session;
use base::leash::Leash;
use memory::store::Class;
use memory::{Audience, Caller, Store, WriteArgs};

use crate::call::ToolCall;
use crate::tool::Tool;

impl Tool for WriteArgs {
    const NAME: &str = "memory_write";
    const DOES: &str = "Add, update or delete a note, or a file in plans/ or state/. A new note needs type and \
        description. Point at the source of truth rather than copy it. No secrets.";
    const WHEN: &str = hooks::cues::MEMORY_WRITE;

    fn run(self, call: &ToolCall) -> Result<String> {
        let store = Store::open(call.home)?;
        let leash = call.session.as_ref().and_then(|id| Leash::of(call.home, &Session::new(call.home, id)));
        let Leash { read_only, routine, .. } = leash.unwrap_or_default();
        ensure!(
            !read_only || Class::of(memory::resolve(&store, &self.name)?) == Some(Class::State),
            "This run is read-only, so it may write only in state/. Ask for the change with `propose`."
        );
        let audience = Audience::of(call.home, &call.project);
        let caller =
            Caller { session: call.session.clone(), project: Some(call.project.id()), routine, audience };
        memory::write(&store, &self, &caller)
    }
}
