//! Where a project keeps its secrets.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::event::Moment;
use crate::marks::Marks;
use crate::text::among;
use crate::{Event, Home, OrLog, Project, Session, paths, receipt, stored};

const NAMES: &str = ".env .envrc .dev.vars .npmrc .pypirc .netrc .pgpass credentials credentials.json secrets .secrets \
    secrets.json secrets.yml secrets.yaml secrets.toml service-account.json local.settings.json id_rsa id_ed25519 \
    id_ecdsa id_dsa";
const ENDINGS: &str = "env pem key p12 pfx p8 jks keystore kdbx tfvars";
/// A `.env` with one of these in its name only shows what a secret would look like.
const TEMPLATES: &str = "example sample template dist defaults schema tpl";
/// Folders of other people's code, of build output and of samples.
const PASSED_OVER: &str =
    "node_modules vendor target dist build out venv __pycache__ Library testdata fixtures __fixtures__";
/// The hidden folders that are looked into.
const HIDDEN: &str = ".secrets .streamlit .config .devcontainer .docker .kamal .vercel";
/// How many folders of a project are looked into, the shallowest first.
const MOST_FOLDERS: usize = 300;
/// No file of secrets is larger.
const FILE_LIMIT: u64 = 256 << 10;
/// How long a search of the subfolders is gone by.
const FRESH: Duration = Duration::from_mins(5);

/// Whether a file of this name is for secrets.
pub fn is_secrets_file(name: &str) -> bool {
    match name.strip_prefix(".env.") {
        Some(variant) => !variant.split('.').any(|part| among(part, TEMPLATES)),
        None => among(name, NAMES) || name.rsplit_once('.').is_some_and(|(_, ending)| among(ending, ENDINGS)),
    }
}

/// The secrets files of one project. Making this touches nothing.
#[derive(Debug, Clone)]
pub struct Sources {
    /// A folder in the project.
    folder: PathBuf,
    working_in: Option<PathBuf>,
    /// For each project, what the latest search of its subfolders found, and how long that is gone by.
    searches: Option<(Marks, Duration)>,
}

impl Sources {
    pub fn around(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), working_in: None, searches: None }
    }

    /// For a hook, which cannot afford to search the subfolders at every call. It does at a prompt, and at a call that
    /// names such a file in one.
    pub fn at(home: &Home, event: &Event) -> Self {
        let names_one = |text: String| {
            let mut words = text.split(|c: char| c.is_whitespace() || "\"'<>;|&()".contains(c));
            words.any(|word| word.rsplit_once('/').is_some_and(|(_, name)| is_secrets_file(name)))
        };
        let is_outdated = match &event.moment {
            Moment::Prompt(_) => true,
            Moment::AfterCall(call, _) => names_one(receipt::subject(&call.action)),
            _ => false,
        };
        Self {
            folder: Session::new(home, &event.session).root().unwrap_or_else(|| event.cwd.clone()),
            working_in: Some(event.cwd.clone()),
            searches: Some((
                stored::SECRET_FILES.marks(home),
                if is_outdated { Duration::ZERO } else { FRESH },
            )),
        }
    }

    /// Those in the project and its subfolders, at the top of its main work tree, and where the work is being done.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let project = Project::containing(&self.folder);
        let elsewhere = self.working_in.iter().filter(|folder| **folder != project.root);
        let elsewhere = elsewhere.flat_map(|folder| [folder.clone(), Project::containing(folder).root]);
        let tops: BTreeSet<_> = elsewhere.chain([project.main_root(), project.root.clone()]).collect();
        tops.iter().flat_map(|top| search(top, 1)).chain(self.below(&project.root)).collect()
    }

    fn below(&self, root: &Path) -> Vec<PathBuf> {
        let Some((searches, fresh)) = &self.searches else { return search(root, MOST_FOLDERS) };
        let key = root.to_string_lossy();
        let is_fresh = searches.time(&key).is_some_and(|at| at.elapsed().is_ok_and(|age| age < *fresh));
        if let Some(found) = is_fresh.then(|| searches.get(&key)).flatten() {
            return found.lines().map(PathBuf::from).collect();
        }
        let found = search(root, MOST_FOLDERS);
        let lines: Vec<_> = found.iter().filter_map(|file| file.to_str()).collect();
        // Without the mark, the next call only searches again. The debug log redacts, so it cannot be told from here.
        searches.put(&key, &lines.join("\n")).or_log();
        found
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = String> {
        let is_small = |file: &PathBuf| fs::metadata(file).is_ok_and(|it| it.len() <= FILE_LIMIT);
        self.files().into_iter().filter(is_small).filter_map(|file| crate::files::read_lossy(&file))
    }
}

fn search(root: &Path, most_folders: usize) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([root.to_owned()]));
    for _ in 0..most_folders {
        let Some(folder) = folders.pop_front() else { break };
        let is_all_secret = among(paths::name(&folder), "secrets .secrets");
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_str().unwrap_or_default();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                // A folder called `secrets` may as well hold a program's code.
                let is_value =
                    is_all_secret && name.split_once('.').is_none_or(|(_, ending)| ending == "txt");
                files.extend((is_value || is_secrets_file(name)).then(|| entry.path()));
            } else if among(name, HIDDEN) || !(name.starts_with('.') || among(name, PASSED_OVER)) {
                folders.push_back(entry.path());
            }
        }
    }
    files
}
