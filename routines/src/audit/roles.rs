//! Subagent files that `harness role bind` wrote from a role or a context that has since changed.

use base::text::quote;
use hosts::Host;
use ledger::inbox::Draft;

use super::{Audited, Detector};
use crate::roles::{self, Staleness};

pub(super) const ROLES: Detector = Detector {
    name: "roles",
    subjects: "audit/roles/",
    scan: |site| Ok(stale_bindings(site)),
    canary: |site| {
        let path = |name| format!(".harness/{}/{name}.md", roles::ROLES);
        for name in ["changed", "removed"] {
            let file = site.plant(&path(name), "---\ndescription: A role\n---\nWork.")?;
            roles::bind(&site.home, name, &site.projects[0].root)?.write(Host::default())?;
            std::fs::remove_file(file)?;
        }
        site.plant(&path("changed"), "---\ndescription: A role\n---\nRest.")?;
        Ok(&["changed.md is out of date", "removed.md is bound to a role that"])
    },
};

fn stale_bindings(site: &Audited) -> Vec<Draft> {
    let stale = site.projects.iter().flat_map(|project| roles::stale_bindings(&site.home, &project.root));
    let draft = |(file, staleness): (std::path::PathBuf, _)| {
        let file = site.show(&file);
        match staleness {
            Staleness::Outdated(role) => {
                ROLES.finding(&file, format!("{file} is out of date")).body(format!(
                    "Its role or the project's CONTEXT.md has changed. Run `harness role bind {}` there.",
                    quote(&role)
                ))
            }
            Staleness::Unbound(why) => {
                let body = format!(
                    "The host still gives it to a subagent, but {why}. Mend that and bind it again, or remove the file."
                );
                ROLES.finding(&file, format!("{file} is bound to a role that no longer fits")).body(body)
            }
        }
    };
    stale.map(draft).collect()
}
