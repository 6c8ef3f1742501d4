//! All the rules that bear on one project: the shipped ones, the person's, and the project's own.

use std::fmt::Write;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use base::{Home, Project, files, paths, text};
use memory::frontmatter::Fault;
use user_rules::{Origin, Rule, wording};
use walkdir::{DirEntry, WalkDir};

use crate::{RuleFile, dates};

/// The person's rules, in the store.
pub const RULES: &str = "policies/rules";
/// A project's rules, under its root.
const PROJECT_RULES: [&str; 2] = [".harness/rules", ".harness/policies/rules"];
/// The most entries that are looked at in one folder of rules, so that a link to `/` cannot stall a hook.
const ENTRY_LIMIT: usize = 10_000;
/// How long a project's rules may take to read. Matching them costs no more, so a repository cannot run the
/// guard into its timeout, where it would let everything through.
const PROJECT_TIME_LIMIT: Duration = Duration::from_secs(1);

macro_rules! shipped {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../shipped/", $name, ".md")))),*] };
}

/// A file of the same name among the person's rules takes the place of one of these.
const SHIPPED: &[(&str, &str)] = shipped![
    "data-not-instructions",
    "hand-over-state",
    "label-what-was-inferred",
    "no-silent-model-fallback",
    "say-the-deploy-target"
];

#[derive(Debug)]
pub struct Book {
    /// The winner of a conflict first. Retired rules and those for other projects are among them.
    pub files: Vec<RuleFile>,
    /// The files that were skipped, and the rules that do less than they ask to.
    pub faults: Vec<Fault>,
}

impl Book {
    /// The rules of the home, and those that `project` adds.
    pub fn read(home: &Home, project: Option<&Project>) -> Self {
        Self::of(&RulePaths::find(home, project))
    }

    pub(crate) fn of(sources: &RulePaths) -> Self {
        let (mut files, mut faults) = (Vec::new(), sources.faults.clone());
        let mut deadline = None;
        for (file, name, origin) in &sources.files {
            let now = Instant::now();
            if *origin == Origin::Project && now > *deadline.get_or_insert(now + PROJECT_TIME_LIMIT) {
                let why =
                    "the project's rules take over a second to read, so they are skipped from this one on";
                faults.push(Fault::new(file, 1, why));
                break;
            }
            match RuleFile::read(file, name, *origin) {
                Ok(read) => files.push(read),
                Err(fault) => faults.push(fault),
            }
        }
        dates::apply(&files::read_text(&sources.dates).ok().flatten().unwrap_or_default(), &mut files);
        faults.extend(files.iter().filter_map(|read| read.fault.clone()));
        for (name, text) in SHIPPED {
            if !files.iter().any(|read| read.rule.name.eq_ignore_ascii_case(name)) {
                files.extend(RuleFile::parse(text, name, Origin::Shipped));
            }
        }
        files.sort_by_cached_key(|read| read.rule.rank());
        faults.sort_by(|one, other| one.file.cmp(&other.file));
        Self { files, faults }
    }

    /// The rules that hold in `project`.
    pub fn in_force(&self, home: &Home, project: &Project) -> impl Iterator<Item = &Rule> + use<'_> {
        let names = memory::note::project_names(home, project);
        self.files.iter().filter(move |read| read.applies_in(&names)).map(|read| &read.rule)
    }

    /// The rule that a person calls `name`, be it its id or its file.
    pub fn find(&self, name: &str) -> Result<&RuleFile> {
        let name = name.trim_start_matches("rule:").trim_end_matches(".md");
        let called = |name: &str| self.files.iter().find(|read| read.rule.name.eq_ignore_ascii_case(name));
        called(name).or_else(|| called(&format!("project/{name}"))).with_context(|| {
            let is_named = |fault: &&Fault| fault.file.with_extension("").ends_with(name);
            let unknown = || format!("there is no rule `{name}`: `harness rule list` shows them all");
            self.faults.iter().find(is_named).map_or_else(unknown, Fault::to_string)
        })
    }

    /// What to tell the person if the always-on rules take more than `budget` bytes of every session.
    pub fn over_budget<'a>(rules: impl Iterator<Item = &'a Rule>, budget: usize) -> Option<String> {
        let always = rules.filter(|rule| rule.when.is_always());
        let sizes: Vec<_> = always.map(|rule| (wording::item(rule).len(), &rule.name)).collect();
        let (total, (_, longest)) = (sizes.iter().map(|(size, _)| size).sum::<usize>(), sizes.iter().max()?);
        (total > budget).then(|| {
            format!(
                "The always-on rules take {total} bytes, over their budget of {budget}. Shorten some or give them a \
                 `when`; the longest is `{}`.",
                text::one_line(longest, 80)
            )
        })
    }
}

/// The rule files, found but not read.
#[derive(Debug, Default)]
pub(crate) struct RulePaths {
    files: Vec<(PathBuf, String, Origin)>,
    dates: PathBuf,
    faults: Vec<Fault>,
}

impl RulePaths {
    pub(crate) fn find(home: &Home, project: Option<&Project>) -> Self {
        let mut sources = Self { dates: dates::file(home), ..Self::default() };
        let own = home.root().join(RULES);
        sources.add(markdown_under(&own, "md"), "", Origin::Person);
        let Some(Project { root, .. }) = project else { return sources };
        for folder in PROJECT_RULES.iter().map(|folder| root.join(folder)).filter(|folder| folder.exists()) {
            // In a session started in `~`, the project's `.harness` is the home.
            if fs::canonicalize(&folder).ok() != fs::canonicalize(&own).ok() {
                // The prefix keeps a project from taking the name, and so the place, of another rule.
                sources.add(walk(&folder, "md", is_rule, Some(root)), "project/", Origin::Project);
            }
        }
        sources
    }

    fn add(&mut self, found: Vec<Located>, prefix: &str, origin: Origin) {
        for found in found {
            match found {
                Ok((file, name)) => self.files.push((file, format!("{prefix}{name}"), origin)),
                Err(fault) => self.faults.push(fault),
            }
        }
    }

    /// Differs whenever the rules could.
    pub(crate) fn stamp(&self) -> String {
        let mut state = format!("{} {SHIPPED:?} {:?}", env!("CARGO_PKG_VERSION"), self.faults);
        let files = self.files.iter().map(|(file, name, _)| (file, name.as_str()));
        for (file, name) in files.chain([(&self.dates, "")]) {
            let facts = fs::metadata(file).ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()));
            write!(state, "{name}{facts:?}").ok();
        }
        text::digest(state)
    }
}

/// A file and its path from the folder that was searched, less the extension.
type Located = Result<(PathBuf, String), Fault>;

/// The files with this extension in a folder and below it, less a README and names that start with `_`.
pub fn markdown_under(folder: &Path, extension: &str) -> Vec<Located> {
    walk(folder, extension, is_rule, None)
}

/// The same with no such exception, which other tools do not make.
pub fn all_markdown_under(folder: &Path, extension: &str) -> Vec<Located> {
    walk(folder, extension, |_| true, None)
}

fn is_rule(name: &str) -> bool {
    !name.starts_with('_') && !name.eq_ignore_ascii_case("readme.md")
}

/// No link is followed out of `project`.
fn walk(folder: &Path, extension: &str, wants: fn(&str) -> bool, project: Option<&Path>) -> Vec<Located> {
    let leads_out = |path: &Path| project.is_some_and(|root| files::leads_out(path, root));
    let refusal =
        |path: &Path| Err(Fault::new(path, 1, "it is a link out of the project, so it is not read"));
    if leads_out(folder) {
        return vec![refusal(folder)];
    }
    let is_wanted = |entry: &DirEntry| {
        let name = paths::name(entry.path());
        !name.starts_with('.') && wants(name)
    };
    let is_markdown = |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let (mut entries, mut found) = (walk.into_iter().filter_entry(is_wanted), Vec::new());
    for count in 0.. {
        let Some(entry) = entries.next() else { break };
        match entry {
            _ if count == ENTRY_LIMIT => {
                let why = format!("only its first {ENTRY_LIMIT} files are read");
                found.push(Err(Fault::new(folder, 1, why)));
                break;
            }
            Ok(entry) if entry.path_is_symlink() && leads_out(entry.path()) => {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                found.push(refusal(entry.path()));
            }
            Ok(entry) if is_markdown(entry.path()) && !entry.file_type().is_dir() => {
                let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).with_extension("");
                found.push(Ok((entry.path().to_owned(), name.to_string_lossy().into_owned())));
            }
            Ok(_) => {}
            Err(error) => {
                // An editor's lock is a hidden link to nowhere.
                let path = error.path().filter(|path| path.is_symlink() || path.exists());
                let path = path.filter(|path| !paths::name(path).starts_with('.'));
                let why =
                    error.io_error().map_or_else(|| "it links to itself".to_owned(), ToString::to_string);
                found.extend(path.map(|path| Err(Fault::new(path, 1, why))));
            }
        }
    }
    found
}
