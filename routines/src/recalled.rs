//! What the auditor makes of a command that is known only by its receipt.

use base::event::{Action, Call, Completion, Moment};
use base::fact::Fact;
use base::{Config, Event, Receipt};

/// The facts that `line` would show, run in the place of `receipt` and ending so.
pub(crate) fn facts(receipt: &Receipt, line: &str, completion: Completion, config: &Config) -> Vec<Fact> {
    let action = Action::Shell(line.to_owned());
    let call = Call { id: receipt.call.clone(), parent: None, tool: receipt.tool.clone(), action };
    let event = Event::bare(receipt.cwd.clone(), Moment::AfterCall(call, completion));
    auditor::claims::facts(&event, config, Default::default())
}
