//! What a checkpoint asks git. None of it is asked while few files change and no commit is made.
//!
//! A question that fails counts as "no", which costs a copy and never a file.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base::{Project, Time};
use disk::Disk;
use shell::View;

use crate::version;

/// With more paths than this, git is asked about the whole work tree, or in several goes.
const MOST_PATHSPECS: usize = 200;
/// One of these, in the git directory, changes whenever `HEAD` comes to mean another commit.
const HEAD_SIGNS: [&str; 3] = ["HEAD", "logs/HEAD", "reftable"];

/// Where git notes the stash that it has made for a rebase or a merge that is under way.
const AUTOSTASHES: [&str; 3] = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"];

pub(crate) struct GitRepo {
    project: Project,
    disk: Disk,
}

impl GitRepo {
    pub fn at(root: &Path) -> Option<Self> {
        Some(Self { project: Project::repository_at(root)?, disk: Disk::default() })
    }

    fn ask(&self, question: &str, paths: &[&Path]) -> Option<Vec<u8>> {
        let paths = paths.iter().filter_map(|path| path.to_str());
        let args: Vec<_> = question.split(' ').chain(["--"]).chain(paths).collect();
        self.disk.git_bytes(&self.project.root, &args).ok()
    }

    fn ask_text(&self, question: &str, paths: &[&Path]) -> String {
        String::from_utf8_lossy(&self.ask(question, paths).unwrap_or_default()).into_owned()
    }

    /// Whether its history lies inside another repository's work tree, where one delete takes it and its files.
    pub fn is_a_nested_clone(&self) -> bool {
        let root = &self.project.root;
        root.join(".git").is_dir()
            && root.ancestors().skip(1).any(|above| Project::repository_at(above).is_some())
    }

    pub fn head_seal(&self) -> u64 {
        let signs =
            self.project.git_dir().into_iter().flat_map(|folder| HEAD_SIGNS.map(|sign| folder.join(sign)));
        signs.filter_map(|sign| rustix::fs::stat(sign).ok()).fold(0, |sum, stat| sum ^ version::seal(&stat))
    }

    pub fn head(&self) -> Option<String> {
        self.ask_text("rev-list -1 HEAD", &[]).lines().next().map(str::to_owned)
    }

    /// Those of `paths` that are ignored and have nothing tracked in them.
    pub fn ignored(&self, paths: &[&Path]) -> HashSet<PathBuf> {
        let question = "--no-literal-pathspecs -c core.quotePath=false check-ignore";
        let answers = paths.chunks(10 * MOST_PATHSPECS).map(|some| self.ask_text(question, some));
        answers.flat_map(|answer| answer.lines().map(PathBuf::from).collect::<Vec<_>>()).collect()
    }

    /// The folders that hold a tracked file, in or above `folders`.
    pub fn tracking(&self, folders: &[&Path]) -> HashSet<PathBuf> {
        let answers: Vec<_> =
            folders.chunks(MOST_PATHSPECS).filter_map(|some| self.ask("ls-files -z", some)).collect();
        let files = answers.iter().flat_map(|answer| records(answer)).map(path);
        files.flat_map(|file| file.ancestors().skip(1)).map(Path::to_owned).collect()
    }

    /// Gives `each` the files that are just as `HEAD` has them, with their blobs: those among `paths`, and maybe more.
    pub fn committed(&self, paths: &[&Path], mut each: impl FnMut(&Path, &str)) -> Option<()> {
        let paths = narrowing(paths)?;
        let status = self.ask("status --porcelain -z -uno --no-renames --ignore-submodules=all", paths)?;
        let changed: HashSet<_> = records(&status).filter_map(|record| record.get(3..)).collect();
        for record in records(&self.ask("ls-files -z -s -v", paths)?) {
            let tab = record.iter().position(|byte| *byte == b'\t')?;
            let (fields, file) = (str::from_utf8(&record[..tab]).ok()?, &record[tab + 1..]);
            // Under any other tag than H, git has been told not to look at the file.
            if let ["H", _, blob, "0"] = fields.split(' ').collect::<Vec<_>>()[..]
                && !changed.contains(file)
            {
                each(path(file), blob);
            }
        }
        Some(())
    }

    /// The blobs that `commit` has at `paths`.
    pub fn blobs_in(&self, commit: Option<&str>, paths: &[&Path]) -> HashSet<String> {
        commit.map(|commit| self.blobs(&format!("ls-tree -r {commit}"), paths)).unwrap_or_default()
    }

    /// The blobs that the commits and stashes made since `time` have at `paths`.
    pub fn blobs_since(&self, time: Time, paths: &[&Path]) -> HashSet<String> {
        let question = "log --all --reflog --full-history -m --raw --no-abbrev --no-renames --format=";
        let git_dir = self.project.git_dir().unwrap_or(&self.project.root);
        let stashes =
            AUTOSTASHES.iter().filter_map(|name| base::files::read_text(&git_dir.join(name)).ok()?);
        let stashes = stashes.filter(|id| id.trim().bytes().all(|byte| byte.is_ascii_hexdigit()));
        let stashes: String = stashes.map(|id| format!(" {}", id.trim())).collect();
        self.blobs(&format!("{question} --max-age={}{stashes}", time.timestamp() - 1), paths)
    }

    fn blobs(&self, question: &str, paths: &[&Path]) -> HashSet<String> {
        let answer = narrowing(paths).map(|paths| self.ask_text(question, paths)).unwrap_or_default();
        answer.split_ascii_whitespace().filter(|word| word.len() >= 40).map(str::to_owned).collect()
    }

    /// The commits made since `time` that `HEAD` has and `earlier` had not, each as its short id and its subject.
    pub fn commits_since(&self, earlier: Option<&str>, time: Time) -> Vec<String> {
        let range = earlier.map_or("HEAD".to_owned(), |earlier| format!("{earlier}..HEAD"));
        let question = format!("log --format=%h%x20%s -1000 --max-age={} {range}", time.timestamp() - 1);
        self.ask_text(&question, &[]).lines().map(str::to_owned).collect()
    }
}

/// Whether the file at `path` is just as the `HEAD` of its repository has it.
pub(crate) fn has_committed(path: &Path) -> bool {
    let Some(repository) = path.ancestors().find_map(GitRepo::at) else { return false };
    let mut found = false;
    let inside = path.strip_prefix(&repository.project.root).unwrap_or(path);
    repository.committed(&[inside], |file, _| found |= file == inside);
    found
}

/// The pathspecs for a question about `paths`, or `None` if there is nothing to ask.
fn narrowing<'a>(paths: &'a [&'a Path]) -> Option<&'a [&'a Path]> {
    (!paths.is_empty()).then_some(if paths.len() > MOST_PATHSPECS { &[] } else { paths })
}

fn records(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

fn path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
