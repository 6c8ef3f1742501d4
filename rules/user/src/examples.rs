//! A rule's examples, tried apart from the disk so that the result never changes.

use std::path::Path;

use base::effect::Change;
use base::event::{Action, Call, FileOp};
use base::{Effect, config, tool};
use serde::Serialize;

use super::{Occasion, Rule, Site, content};
use shell::view::Blind;

/// Cases that a rule must, and must not, fire on. Each is read as whatever the rule watches: a command, a
/// prompt, a path or a tool, `PATH: text` or `TOOL: text`, or bare text for its `content`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Examples {
    pub hit: Vec<String>,
    pub miss: Vec<String>,
}

impl Examples {
    /// A sentence for each case that goes the wrong way in the project at `root`.
    pub fn failures(&self, rule: &Rule, root: &Path, user: &Path, config: &config::Guard) -> Vec<String> {
        let bench = Bench { rule, site: Site { root, user, view: &Blind }, config };
        let missed = self.hit.iter().filter(|case| !bench.fires(case));
        let fired = self.miss.iter().filter(|case| bench.fires(case));
        let circular = rule.instead.iter().filter(|instead| {
            rule.blocks()
                && !rule.when.command.is_empty()
                && bench.calls(tool::SHELL, Action::Shell((*instead).clone()))
        });
        (missed.map(|case| format!("`{case}` should fire it, and does not")))
            .chain(fired.map(|case| format!("`{case}` should not fire it, and does")))
            .chain(circular.map(|instead| format!("its own `instead`, `{instead}`, would be stopped")))
            .collect()
    }
}

struct Bench<'a> {
    rule: &'a Rule,
    site: Site<'a>,
    config: &'a config::Guard,
}

impl Bench<'_> {
    fn fires(&self, case: &str) -> bool {
        let when = &self.rule.when;
        let command = Action::Shell(case.to_owned());
        let (name, text) = case.split_once(": ").unwrap_or((case, ""));
        let named = !name.contains(char::is_whitespace);
        let change = Change::Rewrite(Some(text.to_owned()));
        let path = base::paths::expand_home(name.as_ref(), self.site.user);
        let write = Action::Files(vec![FileOp::Write { path, change }]);

        // Text that names no file, tool or command can only be about `content`.
        let writes = self.effects(&command).iter().any(|effect| matches!(effect, Effect::Write { .. }));
        let aimed = writes || case.contains('/') || (named && name.contains(['.', '_']) && !text.is_empty());
        let bare = !aimed && when.command.is_empty() && when.prompt.is_empty();
        let regex = when.content.as_ref().filter(|_| bare).and_then(|pattern| content::compile(pattern).ok());

        regex.is_some_and(|regex| regex.is_match(case))
            || self.calls(tool::SHELL, command)
            || !Occasion::prompt(case, self.site).hits(self.rule).is_empty()
            || (named && !when.paths().is_empty() && self.calls(tool::WRITE, write))
            || (named && self.calls(name, Action::Other(text.into())))
    }

    fn calls(&self, tool: &str, action: Action) -> bool {
        let effects = self.effects(&action);
        let call = Call { id: String::new(), parent: None, tool: tool.to_owned(), action };
        !Occasion::call(&call, &effects, self.site).hits(self.rule).is_empty()
    }

    fn effects(&self, action: &Action) -> Vec<Effect> {
        shell::effects(action, self.site.root, self.site.view, self.config)
    }
}
