//! The loose ends to look for when a task is over. Nothing here writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use base::text::{among, count, one_line};
use base::{Project, Time, files};
use chrono::TimeDelta;
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Tier};
use memory::frontmatter::Document;
use memory::note;
use memory::store::Class;
use walkdir::WalkDir;

use super::site::context_docs;
use super::{Audited, Detector, links, listing};
use crate::git;

/// How long a question or a spare copy may lie.
const WEEK: TimeDelta = TimeDelta::days(7);
/// A context doc is stale after this many commits, or after this long and any commit.
const STALE_CONTEXT: (usize, TimeDelta) = (50, TimeDelta::days(30));
/// How old the latest backup may be.
const BACKUP_AGE: TimeDelta = TimeDelta::days(30);
const SPARE_ENDINGS: &str = "bak backup old orig";
const REVIEW_FIELDS: [&str; 5] = ["review", "review_by", "review_on", "review_date", "review_after"];

pub(super) const QUESTIONS: &str = "questions";

pub(super) const DETECTORS: &[Detector] = &[
    Detector {
        name: "context",
        subjects: "context/",
        scan: |site| Ok(site.projects.iter().flat_map(|project| stale_context(site, project)).collect()),
        canary: |site| {
            site.plant("project/CONTEXT.md", "---\nupdated: 2001-01-01\n---\nSee [the plan](lost.md).")?;
            let root = &site.projects[0].root;
            git::ask(root, &["init"])?;
            git::ask(root, &["commit", "--allow-empty", "-m", "Move on"])?;
            Ok(&["1 commit", "lost.md"])
        },
    },
    Detector {
        name: QUESTIONS,
        subjects: "question/",
        scan: old_questions,
        canary: |site| {
            Ledger::open(&site.home)?.raise(&Draft::new(Kind::Decision, "canary", "Which one?"))?;
            site.now += WEEK * 2;
            Ok(&["Which one?"])
        },
    },
    Detector {
        name: "backups",
        subjects: "backup/",
        scan: |site| Ok(spare_copies(site)?.into_iter().chain(overdue_backup(site)).collect()),
        canary: |site| {
            git::ask(&site.projects[0].root, &["init"])?;
            site.plant("project/main.rs.orig", "")?;
            site.plant(".harness/config.toml.bak", "")?;
            site.plant(".harness-backups/harness-1/config.toml", "")?;
            site.now += BACKUP_AGE * 2;
            Ok(&["main.rs.orig", "config.toml.bak", "latest backup"])
        },
    },
    Detector {
        name: "reviews",
        subjects: "review/",
        scan: |site| Ok(due_reviews(site)),
        canary: |site| {
            site.plant(".harness/knowledge/due.md", "---\ndescription: A note\nreview: 2001-01-01\n---\n")?;
            Ok(&["due.md"])
        },
    },
];

fn stale_context(site: &Audited, project: &Project) -> Vec<Draft> {
    let root = &project.root;
    let stale = |file: PathBuf| {
        let dead = links::dead_in_project(&file, root, site.home.user());
        let dead = dead.iter().map(|path| format!("it names {path}, which is not there"));
        let signs: Vec<_> = left_behind(site, root, &file).into_iter().chain(dead).collect();
        let (file, advice) = (site.show(&file), "Read it against the code, and bring it up to date.");
        let finding = Draft::finding(format!("context/{file}"), format!("{file} may be stale"));
        (!signs.is_empty()).then(|| finding.body(listing(&signs, advice)))
    };
    context_docs(root).into_iter().filter_map(stale).collect()
}

/// How far the project has moved on since the file was last changed, if that is too far.
fn left_behind(site: &Audited, root: &Path, file: &Path) -> Option<String> {
    let path = file.strip_prefix(root).ok()?.to_str()?;
    let stated =
        || Some(Document::read(file).ok()?.fields.date("updated").ok()??.and_hms_opt(23, 59, 59)?.and_utc());
    // A checkout gives every file today's date, so one with no edits goes by its last commit.
    let committed = || {
        git::ask(root, &["status", "--porcelain", "--", path]).ok().filter(String::is_empty)?;
        let seconds = git::ask(root, &["log", "-1", "--format=%ct", "--", path]).ok()?;
        Time::from_timestamp(seconds.parse().ok()?, 0)
    };
    let changed = stated().or_else(committed).or_else(|| modified(file))?;
    let since = format!("--since={}", (changed + TimeDelta::seconds(1)).format("%FT%TZ"));
    let commits: usize = git::ask(root, &["rev-list", "--count", &since, "HEAD"]).ok()?.parse().ok()?;
    let is_stale = commits >= STALE_CONTEXT.0 || commits > 0 && site.now - changed > STALE_CONTEXT.1;
    is_stale
        .then(|| format!("it was last changed on {}, {} ago", note::day(changed), count(commits, "commit")))
}

fn old_questions(site: &Audited) -> Result<Vec<Draft>> {
    let ids: Vec<_> = site.projects.iter().map(Project::id).collect();
    let mut open = ledger::inbox::peek(&site.home)?;
    open.retain(|item| item.kind == Kind::Decision && site.now - item.created > WEEK);
    open.retain(|item| item.project.as_ref().is_none_or(|project| ids.contains(project)));
    let drafts = open.iter().map(|item| {
        let (id, question) = (&item.id, one_line(&item.content.title, 200));
        let title = format!("{id} has waited since {}: {question}", note::day(item.created));
        Draft::finding(format!("question/{id}"), title).body(format!(
            "The user answers with `harness answer {id} VALUE`. If it no longer matters, withdraw it."
        ))
    });
    Ok(drafts.collect())
}

/// Copies that were made before an edit, and then forgotten.
fn spare_copies(site: &Audited) -> Result<Vec<Draft>> {
    let within = |folder: &Path, depth| {
        let entries = WalkDir::new(folder).max_depth(depth).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.path() != site.home.data() && entry.file_name() != ".git");
        entries.flatten().map(walkdir::DirEntry::into_path).collect::<Vec<_>>()
    };
    let mut paths = within(site.home.root(), usize::MAX);
    paths.extend(site.setups.iter().flat_map(|setup| within(&setup.folder, 1)));
    for Project { root, .. } in site.projects.iter().filter(|project| project.git_dir().is_some()) {
        for options in [git::UNTRACKED, git::IGNORED] {
            let listed = git::files(root, options)?;
            paths.extend(listed.iter().map(|path| root.join(path)));
        }
    }
    let stale = paths.iter().filter(|path| is_spare(path)).filter_map(|path| {
        let (made, shown) = (modified(path).filter(|made| site.now - *made > WEEK)?, site.show(path));
        let title = format!("{shown} is a backup from {}", note::day(made));
        let advice = "If it is not needed, `harness trash` it.";
        Some(Draft::finding(format!("backup/{shown}"), title).tier(Tier::Low).body(advice))
    });
    Ok(stale.collect())
}

/// Someone who has never taken one is not told to.
fn overdue_backup(site: &Audited) -> Option<Draft> {
    let folder = site.home.backups();
    let backups = files::inside(&folder).filter(|path| path.is_dir());
    let latest = backups.filter_map(|backup| modified(&backup)).max()?;
    let title = format!("The latest backup in {} is from {}", site.show(&folder), note::day(latest));
    let body = "The user takes another with `harness backup`.";
    (site.now - latest > BACKUP_AGE).then(|| Draft::finding("backup/home", title).body(body))
}

/// `a.bak`, `a.bak.2`, `a.backup-20270301` or `a~`.
fn is_spare(path: &Path) -> bool {
    let name = base::paths::name(path).to_lowercase();
    let undated = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    name.ends_with('~') || undated.rsplit_once('.').is_some_and(|(_, ending)| among(ending, SPARE_ENDINGS))
}

fn due_reviews(site: &Audited) -> Vec<Draft> {
    let due = |file: PathBuf| {
        let fields = Document::read(&file).ok()?.fields.flatten("metadata");
        let field = REVIEW_FIELDS
            .into_iter()
            .find(|field| fields.has(field) && fields.flag("retired") != Ok(Some(true)))?;
        let shown = site.show(&file);
        let (title, body) = match fields.date(field) {
            Ok(Some(date)) if date <= note::day(site.now) => (
                format!("{shown} was due for review on {date}"),
                format!("If it still holds, move `{field}:` on. If not, correct it or retire it."),
            ),
            Ok(_) => return None,
            Err(fault) => (format!("{shown} has a review date that cannot be read"), fault.to_string()),
        };
        Some(Draft::finding(format!("review/{shown}"), title).body(body).quoting(site.source(&file)))
    };
    let classes = [Class::Identity, Class::Knowledge, Class::Plans, Class::State, Class::Policies];
    site.stored(&classes).into_iter().filter_map(due).collect()
}

fn modified(path: &Path) -> Option<Time> {
    Some(path.symlink_metadata().ok()?.modified().ok()?.into())
}
