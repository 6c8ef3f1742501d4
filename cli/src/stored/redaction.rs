//! Secrets that were stored before they could be recognised: by an earlier release, or before a `.env` held them.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use base::secrets::{self, Sources};
use base::stored::{self, Content, Forget, PLACES, Place};
use base::text::{count, digest, some_of};
use base::{Home, files};
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Tier};
use memory::Store;
use walkdir::{DirEntry, WalkDir};

use super::tally;

/// What was known at the latest pass.
const DONE: &str = "redacted";
/// Set from the start of a pass until the database has lost the old bytes.
const UNDER_WAY: &str = "redacting";
const SUBJECT: &str = "store/secrets";
const ADVICE: &str = "Replace each secret where it was issued, and take it out of the file. Git keeps earlier text, \
    and so does any remote. To lose all history, delete `.git` in the harness home.";

/// Redacts what is under `data/`, unless nothing has been learnt since the last time.
pub(crate) fn catch_up(home: &Home, ledger: &Ledger) -> Result<String> {
    let sources: Vec<_> = ledger.roots()?.iter().map(|root| Sources::around(root)).collect();
    let dated = |file| (fs::metadata(&file).and_then(|it| it.modified()).ok(), file);
    let dates: Vec<_> = sources.iter().flat_map(Sources::files).map(dated).collect();
    let (marks, known) =
        (stored::HOUSEKEEPING.marks(home), digest(format!("{} {dates:?}", secrets::REVISION)));
    secrets::know(sources);
    if marks.get(DONE).as_ref() == Some(&known) {
        return Ok("up to date".into());
    }
    let was_cut_short = !marks.claim(UNDER_WAY)?;
    let rows = ledger.redact()?;
    let changed = PLACES.iter().map(|place| redact_place(home, place)).sum::<Result<usize>>()?;
    if was_cut_short || !rows.is_empty() {
        ledger.scrub()?;
    }
    marks.put(DONE, &known)?;
    marks.take(UNDER_WAY);
    Ok(format!("redacted in {}, and in rows: {}", count(changed, "file"), tally(&rows)))
}

fn redact_place(home: &Home, place: &Place) -> Result<usize> {
    let marks = place.marks(home);
    let files: Vec<_> = match place.content {
        Content::Derived => return Ok(stored::remove([place.path(home)]).map(|_| 0)?),
        Content::Text => {
            WalkDir::new(marks.folder()).into_iter().flatten().map(DirEntry::into_path).collect()
        }
        // Beside the files as they were, each entry names the call that it was kept for.
        _ if place.forget == Forget::Entries => {
            marks.names().iter().map(|name| marks.path(name).join("manifest.json")).collect()
        }
        _ if place.forget == Forget::Changes => checkpoints::files_that_quote_calls(home),
        Content::Opaque | Content::Foreign => Vec::new(),
    };
    files.iter().map(|file| redact_file(file).map(usize::from)).sum()
}

/// A marker's date means something, so it is kept.
fn redact_file(file: &Path) -> Result<bool> {
    let text = files::read_text(file).ok().flatten();
    let Some(clean) = text.as_deref().and_then(secrets::redact_stored) else { return Ok(false) };
    let modified = fs::metadata(file)?.modified()?;
    files::write_atomic(file, clean)?;
    File::open(file)?.set_modified(modified)?;
    Ok(true)
}

/// Names the files that hold a secret, now or in git, unless the audit has. They are the person's, and
/// history is not rewritten.
pub(crate) fn name_notes(store: &Store) -> Result<String> {
    let (ledger, mut holding) = (Ledger::open(store.home())?, store.holding_secrets()?);
    let open = ledger.open_items()?;
    let audited: Vec<_> =
        open.iter().filter_map(|item| item.subject.strip_prefix(routines::audit::SECRET_SUBJECTS)).collect();
    holding.retain(|path, _| !audited.iter().any(|file| Path::new(file).ends_with(path)));
    let lines: Vec<_> = holding.iter().map(|(path, kind)| format!("- {path} ({kind})")).collect();
    let names = some_of(holding.into_keys(), 10);
    let finding = Draft::finding(SUBJECT, format!("The store or its history holds a secret, in {names}"));
    let finding = finding.tier(Tier::High).body(format!("{}\n\n{ADVICE}", lines.join("\n")));
    let findings = Vec::from_iter((!lines.is_empty()).then_some(finding));
    ledger.reconcile(Kind::Finding, SUBJECT, &findings)?;
    Ok(if lines.is_empty() { "none".into() } else { format!("in {names}; see `harness inbox`") })
}
