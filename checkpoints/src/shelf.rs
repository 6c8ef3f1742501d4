//! Where all that is kept for one work tree lies, in a folder of `data/checkpoints/`:
//!
//! ```text
//! about        which work tree it is
//! index-1      the work tree as it was last seen
//! objects/     the copies
//! steps/       the record of changes
//! hands        which sessions have changed each file, by that record
//! calls/       the calls that are under way
//! notices/     what the person has yet to be told
//! ```

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base::marks::Marks;
use base::stored::{self, CHECKPOINTS};
use base::{Home, Project, files, lock, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::call::OpenCall;
use crate::hands::Hands;
use crate::index::TreeIndex;
use crate::name::StoredPath;
use crate::objects::Objects;
use crate::step::Step;
use disk::Deadline;

const ABOUT: &str = "about";
const HANDS: &str = "hands";
/// The number goes up whenever the index's types change.
const INDEX: &str = "index-1";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Shelf {
    pub root: PathBuf,
    pub folder: PathBuf,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct About {
    pub root: StoredPath,
    /// The root's inode and date of birth, by which it is known again after a rename.
    pub mark: Option<(u64, Option<SystemTime>)>,
    pub git_dir: Option<StoredPath>,
    /// Where it has been before.
    pub former: Vec<StoredPath>,
    /// What the copies took up when room was last made.
    pub bytes: u64,
}

pub(crate) fn mark_of(folder: &Path) -> Option<(u64, Option<SystemTime>)> {
    folder.metadata().ok().map(|folder| (folder.ino(), folder.created().ok()))
}

/// How a project is known in the names of files.
pub(crate) fn key(root: &Path) -> String {
    text::digest(root.as_os_str().as_encoded_bytes())[..16].to_owned()
}

impl Shelf {
    /// It may not exist yet.
    pub fn of(home: &Home, root: &Path) -> Self {
        Self { root: root.to_owned(), folder: CHECKPOINTS.path(home).join(key(root)) }
    }

    pub fn all(home: &Home) -> Vec<Self> {
        let shelves = CHECKPOINTS.marks(home);
        let open = |name: &String| {
            let shelf = shelves.within(name);
            Some(Self { root: shelf.load::<About>(ABOUT)?.root.0, folder: shelf.folder().to_owned() })
        };
        shelves.names().iter().filter_map(open).collect()
    }

    fn marks(&self) -> Marks {
        Marks::new(self.folder.clone())
    }

    pub fn exists(&self) -> bool {
        self.folder.join(ABOUT).exists()
    }

    pub fn set_up(&self, home: &Home) -> io::Result<()> {
        if self.exists() || self.adopt(home) { Ok(()) } else { self.introduce() }
    }

    /// Takes over what was kept for the work tree under a name that it no longer has, and says whether there was any.
    pub fn adopt(&self, home: &Home) -> bool {
        let mark = mark_of(&self.root);
        let has_moved = |it: &Self| mark.is_some() && it.about().mark == mark && mark_of(&it.root) != mark;
        Self::all(home).into_iter().find(has_moved).is_some_and(|moved| {
            let mut about = moved.about();
            about.former.push(std::mem::replace(&mut about.root, self.root.as_path().into()));
            fs::rename(&moved.folder, &self.folder).and_then(|()| self.describe(&about)).is_ok()
        })
    }

    /// Notes which folder and which repository are at the root now.
    pub fn introduce(&self) -> io::Result<()> {
        let (root, mark) = (self.root.as_path().into(), mark_of(&self.root));
        let git_dir =
            Project::repository_at(&self.root).and_then(|project| project.common_dir()).map(StoredPath);
        self.describe(&About { root, mark, git_dir, ..self.about() })
    }

    /// Where git has the work tree's commits. Those of a submodule or a linked work tree outlast its folder.
    pub fn git_dir(&self) -> Option<PathBuf> {
        let now = Project::repository_at(&self.root).and_then(|it| it.git_dir().map(Path::to_owned));
        now.into_iter().chain(self.about().git_dir.map(|it| it.0)).find(|it| it.join("HEAD").exists())
    }

    pub fn about(&self) -> About {
        self.marks().load(ABOUT).unwrap_or_default()
    }

    pub fn describe(&self, about: &About) -> io::Result<()> {
        self.marks().save(ABOUT, about)
    }

    /// Whoever writes here holds it. It is the folder's own, so that it can be had on a full disk.
    pub fn lock(&self, deadline: Deadline) -> io::Result<File> {
        lock::within(&self.folder, deadline.left())?.ok_or_else(Deadline::missed)
    }

    pub fn objects(&self) -> Objects {
        Objects { folder: self.folder.join("objects") }
    }

    pub fn notices(&self) -> Marks {
        self.marks().within("notices")
    }

    /// Leaves a notice, unless one has been left for this reason before.
    pub fn notice_once(&self, reason: &str, notice: &str) -> io::Result<()> {
        if self.marks().within("said").claim(reason)? { self.notices().push(notice) } else { Ok(()) }
    }

    pub fn index(&self) -> Option<TreeIndex> {
        self.cache(INDEX)
    }

    pub fn last_changed(&self) -> Option<SystemTime> {
        [INDEX, ABOUT].iter().find_map(|name| self.folder.join(name).metadata().ok()?.modified().ok())
    }

    pub fn keep_index(&self, index: &mut TreeIndex) -> io::Result<()> {
        index.pack();
        self.keep_cache(INDEX, index)
    }

    pub fn hands(&self) -> Hands {
        self.cache(HANDS).unwrap_or_default()
    }

    pub fn keep_hands(&self, hands: &Hands) -> io::Result<()> {
        self.keep_cache(HANDS, hands)
    }

    fn cache<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let [current, next] = self.cache_files(name);
        postcard::from_bytes(&[&current, &next, &current].iter().find_map(|file| fs::read(file).ok())?).ok()
    }

    /// A cache's file, and its name for the moment in which it takes the old one's place.
    fn cache_files(&self, name: &str) -> [PathBuf; 2] {
        [self.folder.join(name), self.folder.join(format!("{name}.next"))]
    }

    fn keep_cache(&self, name: &str, cache: &impl Serialize) -> io::Result<()> {
        let [current, next] = self.cache_files(name);
        write(&next, |out| postcard::to_io(cache, out).map(drop).map_err(io::Error::other))?;
        // A rename over a file has ext4 write the new one out at once, which a cache is not worth.
        stored::remove([current.clone()])?;
        fs::rename(next, current)
    }

    /// The open calls of one session, or of all.
    pub fn calls(&self, session: Option<&str>) -> Vec<OpenCall> {
        self.call_files(session).iter().filter_map(|file| read_json(file)).collect()
    }

    pub fn call_files(&self, session: Option<&str>) -> Vec<PathBuf> {
        let (calls, prefix) = (self.marks().within("calls"), session.map(short).unwrap_or_default());
        calls.names().iter().filter(|name| name.starts_with(&prefix)).map(|name| calls.path(name)).collect()
    }

    fn call_file(&self, call: &OpenCall) -> PathBuf {
        self.folder.join("calls").join(short(&call.label.session) + &short(&call.label.call))
    }

    pub fn keep_call(&self, call: &OpenCall) -> io::Result<()> {
        write(&self.call_file(call), |out| Ok(serde_json::to_writer(out, call)?))
    }

    pub fn drop_call(&self, call: &OpenCall) -> io::Result<()> {
        fs::remove_file(self.call_file(call))
    }

    fn steps(&self) -> Marks {
        self.marks().within("steps")
    }

    /// A step's name is `TIME-ID-PROJECT`, so they sort in the order in which they were seen.
    pub fn step_names(&self) -> Vec<String> {
        self.steps().names()
    }

    pub fn step_files(&self) -> Vec<PathBuf> {
        self.step_names().iter().map(|name| self.steps().path(name)).collect()
    }

    pub fn step(&self, name: &str) -> Option<Step> {
        read_json(&self.steps().path(name))
    }

    /// Adds a step of a call made in `project`, and returns its name.
    pub fn keep_step(&self, step: &Step, project: &Path) -> io::Result<String> {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let name = format!("{:020}-{}-{}", now.as_nanos(), step.label.id, key(project));
        write(&self.steps().path(&name), |out| Ok(serde_json::to_writer(out, step)?))?;
        Ok(name)
    }

    pub fn drop_step(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.steps().path(name))
    }

    /// Removes what killed writers left. The caller has the lock.
    pub fn clear_drafts(&self) -> io::Result<()> {
        let mut files =
            WalkDir::new(&self.folder).into_iter().flatten().filter(|file| files::is_draft(file.path()));
        files.try_for_each(|draft| fs::remove_file(draft.path()))
    }
}

/// Replaces a file in one step. It does not wait for the disk, since a call is waiting for it.
fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>) -> io::Result<()> {
    files::replace(path, |file| {
        let mut out = BufWriter::with_capacity(64 << 10, file);
        fill(&mut out).and_then(|()| out.flush())
    })
}

fn short(id: &str) -> String {
    text::digest(id)[..12].to_owned()
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()
}
