//! One analysis of what a call would do.

use std::path::Path;

use base::effect::Run;
use base::event::Action;
use base::{Effect, config};

use crate::View;

/// The effects of a call that runs in `cwd`, in the order that they would happen.
pub fn effects(action: &Action, cwd: &Path, _view: &dyn View, _config: &config::Guard) -> Vec<Effect> {
    let Action::Shell(command) = action else { return Vec::new() };
    let mut words = command.split_whitespace().map(str::to_owned);
    let program = words.next().unwrap_or_default();
    let run = Run {
        written: program.clone(),
        program,
        args: words.collect(),
        cwd: Some(cwd.into()),
        ..Run::default()
    };
    vec![Effect::Run(run)]
}
