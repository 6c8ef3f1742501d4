//! Secrets written into config or memory, where every agent and every backup gets them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use base::secrets::{self, Confidence};
use base::text::count;
use base::{Config, files};
use ledger::inbox::{Draft, Tier};
use memory::Store;
use memory::store::Class;

use super::{Audited, Detector, canary, listing};
use crate::roles::Context;

const ADVICE: &str = "Take it out, and replace it where it was issued: history and transcripts may keep a copy. \
    `harness secret run` hands a secret to a command by its name.";

/// How the subjects of its findings start. The file follows.
pub const SECRET_SUBJECTS: &str = "audit/secrets/";

pub(super) const SECRETS: Detector = Detector {
    name: "secrets",
    subjects: SECRET_SUBJECTS,
    scan,
    canary: |site| {
        let token = canary::token();
        site.plant(".harness/config.toml", &format!("inbox.notify = 'notify {token}'"))?;
        site.plant(".harness/knowledge/leak.md", &format!("---\ndescription: A note\n---\n{token}\n"))?;
        site.plant_host()?;
        Ok(&["config.toml", "leak.md", "settings.json"])
    },
};

fn scan(site: &Audited) -> Result<Vec<Draft>> {
    let (store, roots) = (Store::at(&site.home), site.roots());
    let stored = Class::ALL.into_iter().flat_map(|class| store.list(class.folder()));
    let own = stored.map(|file| site.home.root().join(file.path)).chain([site.home.config_file()]);
    let of_projects =
        roots.iter().flat_map(|root| Context::file(root).into_iter().chain([Config::project_file(root)]));
    let read = |file: PathBuf| Some((file.clone(), files::read_text(&file).ok()??));
    let of_hosts = site.setups.iter().flat_map(|setup| setup.written_texts(&roots));
    let texts = own.chain(of_projects).filter_map(read).chain(of_hosts);
    Ok(texts.filter_map(|(file, text)| leak(site, &file, &text)).collect())
}

/// It gives the place and the kind, and never the value.
fn leak(site: &Audited, file: &Path, text: &str) -> Option<Draft> {
    let (mut line, mut counted) = (1, 0);
    let found = secrets::find(text).into_iter().filter(|secret| secret.confidence >= Confidence::Likely);
    let places = found.map(|secret| {
        line += text[counted..secret.range.start].matches('\n').count();
        counted = secret.range.start;
        format!("line {line} ({})", secret.kind)
    });
    let (places, shown) = (places.collect::<Vec<_>>(), site.show(file));
    let finding = SECRETS.finding(&shown, format!("{shown} holds {}", count(places.len(), "secret")));
    (!places.is_empty())
        .then(|| finding.tier(Tier::High).body(listing(&places, ADVICE)).quoting(site.source(file)))
}
