//! Notes, instructions and settings that point at something which is no longer there.

use std::path::Path;

use anyhow::Result;
use ledger::inbox::Draft;
use memory::Store;
use memory::store::Class;

use super::site::context_docs;
use super::{Audited, Detector, links, listing};

/// Housekeeping raises the same findings.
pub(super) const SOURCES: Detector = Detector {
    name: "sources",
    subjects: memory::DEAD_SOURCES,
    scan: |site| Ok(memory::dead_sources(&Store::at(&site.home), &site.projects)),
    canary: |site| {
        site.plant(".harness/knowledge/orphan.md", "---\ndescription: A note\nsource: infra/gone.tf\n---\n")?;
        Ok(&["infra/gone.tf"])
    },
};

pub(super) const POINTERS: Detector = Detector {
    name: "pointers",
    subjects: "audit/pointers/",
    scan,
    canary: |site| {
        site.plant(".harness/knowledge/links.md", "See [this](lost.md) and [[no-such-note]].")?;
        site.plant("project/src/kept.rs", "")?;
        site.plant("project/CONTEXT.md", "Start at `src/moved.rs`, and read @docs/old.md.")?;
        site.plant_host()?;
        Ok(&["lost.md", "[[no-such-note]]", "src/moved.rs", "docs/old.md", "gone.sh"])
    },
};

fn scan(site: &Audited) -> Result<Vec<Draft>> {
    let (user, roots, mut drafts) = (site.home.user(), site.roots(), Vec::new());
    let mut report = |file: &Path, dead: Vec<String>| {
        let Some(first) = dead.first() else { return };
        let more = if dead.len() > 1 { format!(" and {} more", dead.len() - 1) } else { String::new() };
        let (shown, body) = (site.show(file), listing(&dead, "Correct each, or take it out."));
        let title = format!("{shown} points at what is not there: {first}{more}");
        drafts.push(POINTERS.finding(&shown, title).body(body).quoting(site.source(file)));
    };
    let stored = site.stored(&[Class::Identity, Class::Knowledge, Class::Plans, Class::Policies]);
    let notes = links::note_names(&stored);
    for file in &stored {
        report(file, links::dead_in_store(file, &notes, user));
    }
    for root in &roots {
        for file in context_docs(root) {
            report(&file, links::dead_in_project(&file, root, user));
        }
    }
    for setup in &site.setups {
        for file in setup.host.instructions(&setup.folder) {
            report(&file, links::dead_in_project(&file, &setup.folder, user));
        }
        for survey in setup.survey(&roots) {
            let missing = survey.programs.iter().filter(|program| !program.exists());
            report(&survey.file, missing.map(|program| site.show(program)).collect());
        }
    }
    Ok(drafts)
}
