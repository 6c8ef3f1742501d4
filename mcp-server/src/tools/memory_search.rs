//! `memory_search`: a plain question, put to the store.

use anyhow::Result;
use memory::{Audience, SearchArgs, Store};

use crate::call::ToolCall;
use crate::tool::Tool;

impl Tool for SearchArgs {
    const NAME: &str = "memory_search";
    const DOES: &str = "Search the user's notes, plans and journal, expired and retired notes too. Hits are short and \
        dated; `harness memory show NAME` prints one whole.";
    const WHEN: &str =
        "before asking the user something that they may have said before, or for a note's detail.";
    const READ_ONLY: bool = true;

    fn run(self, call: &ToolCall) -> Result<String> {
        Ok(memory::search(&Store::open(call.home)?, &self, &Audience::of(call.home, &call.project))?
            .to_string())
    }
}
