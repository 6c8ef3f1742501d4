//! The store on a real disk.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use base::{Config, Home};
use tempfile::TempDir;

use super::*;

struct Bench {
    home: Home,
    root: PathBuf,
    config: Config,
    _scratch: [TempDir; 2],
}

impl Bench {
    fn new() -> Self {
        Self::with_home_in(&std::env::temp_dir())
    }

    fn with_home_in(folder: &Path) -> Self {
        let scratch = [tempfile::tempdir_in(folder).unwrap(), tempfile::tempdir().unwrap()];
        let [user, project] = scratch.each_ref().map(|dir| dir.path().canonicalize().unwrap());
        let root = project.join("app");
        fs::create_dir(&root).unwrap();
        let home = Home::at(user.clone(), user.join(".harness"));
        Self { home, root, config: Config::default(), _scratch: scratch }
    }

    fn store(&self) -> Trash<'_> {
        Trash { home: &self.home, root: &self.root, config: &self.config }
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    fn trash(&self, name: &str) -> Result<Parcel> {
        self.store().trash(&[self.root.join(name)])
    }

    fn restore(&self, entry: &Parcel) -> Result<Vec<PathBuf>> {
        self.store().restore(&RestorePlan::new(entry)?)
    }

    /// An entry in the project's own store that claims to hold `paths`.
    fn forge(&self, paths: &[PathBuf]) -> Parcel {
        let items = paths.iter().map(|path| KeptPath { path: path.clone(), bytes: u64::MAX }).collect();
        let manifest = Manifest::new(Path::new("/"), items);
        let entry = Parcel::create(&self.root.join(PROJECT_STORE), manifest).unwrap();
        entry.save().unwrap();
        entry
    }
}

fn round_trip(bench: &Bench) {
    let script = bench.write("notes/deep/run.sh", "echo");
    let notes = bench.root.join("notes");
    fs::set_permissions(&script, Permissions::from_mode(0o751)).unwrap();
    fs::create_dir(notes.join("empty")).unwrap();
    symlink("nowhere", notes.join("link")).unwrap();
    fs::set_permissions(notes.join("deep"), Permissions::from_mode(0o550)).unwrap();
    let dated = script.metadata().unwrap().modified().unwrap();

    let entry = bench.store().trash(&[script.clone(), notes.clone(), notes.clone()]).unwrap();
    assert_eq!((entry.paths(), entry.bytes()), (vec![notes.as_path()], 4));
    assert!(!notes.exists());
    bench.restore(&entry).unwrap();

    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(bench.read("notes/deep/run.sh"), "echo");
    assert_eq!((mode(&script), mode(&notes.join("deep"))), (0o751, 0o550));
    assert_eq!(script.metadata().unwrap().modified().unwrap(), dated);
    assert_eq!(fs::read_link(notes.join("link")).unwrap(), Path::new("nowhere"));
    assert!(notes.join("empty").is_dir());
    assert!(bench.store().entries().is_empty());
    tree::remove(&notes).unwrap();
}

#[test]
fn the_trash_gives_back_contents_modes_dates_and_links() {
    round_trip(&Bench::new());
}

/// macOS has no second filesystem that a test can count on.
#[cfg(target_os = "linux")]
#[test]
fn the_trash_works_across_filesystems() {
    use std::os::unix::fs::MetadataExt;

    let bench = Bench::with_home_in(Path::new("/dev/shm"));
    assert_ne!(bench.home.user().metadata().unwrap().dev(), bench.root.metadata().unwrap().dev());
    round_trip(&bench);
}

#[test]
fn a_link_to_a_folder_is_kept_as_a_link() {
    let bench = Bench::new();
    bench.write("real/file", "text");
    let link = bench.root.join("link");
    symlink("real", &link).unwrap();
    let entry = bench.trash("link").unwrap();
    assert_eq!(entry.bytes(), 0);
    bench.restore(&entry).unwrap();
    assert_eq!((fs::read_link(link).unwrap(), bench.read("real/file")), ("real".into(), "text".into()));
}

#[test]
fn a_full_trash_refuses_until_its_entries_expire() {
    let mut bench = Bench::new();
    bench.config.trash.max_mb = 1;
    bench.write("first", [0; 600_000]);
    let second = bench.write("second", [0; 600_000]);
    let mut first = bench.trash("first").unwrap();

    assert!(bench.trash("second").unwrap_err().to_string().starts_with("the trash is too full"));
    assert!(second.exists() && first.bytes() == 600_000);

    first.manifest.at -= chrono::TimeDelta::days(31);
    first.save().unwrap();
    bench.trash("second").unwrap();
    assert!(!first.folder.exists());
}

#[test]
fn projects_trashing_at_once_do_not_overfill_it() {
    let mut benches: Vec<_> = (0..6).map(|_| Bench::new()).collect();
    let home = benches[0].home.clone();
    for bench in &mut benches {
        (bench.home, bench.config.trash.max_mb) = (home.clone(), 1);
        bench.write("big", [0; 400_000]);
    }
    std::thread::scope(|scope| benches.iter().for_each(|bench| drop(scope.spawn(|| bench.trash("big")))));
    assert_eq!(benches[0].store().entries().len(), 2);
    assert_eq!(benches.iter().filter(|bench| bench.root.join("big").exists()).count(), 4);
}

#[test]
fn a_move_that_was_killed_half_way_is_made_whole() {
    let bench = Bench::new();
    bench.write("notes/a", "a");
    bench.write("notes/b", "b");
    let mut entry = bench.trash("notes").unwrap();
    // One original had not been unlinked yet, and the next item had not been started.
    bench.write("notes/b", "b");
    entry.manifest.items.push(KeptPath { path: bench.write("later", "later"), bytes: 5 });

    assert_eq!(bench.restore(&entry).unwrap(), [bench.root.join("notes/a")]);
    assert_eq!(["notes/a", "notes/b", "later"].map(|name| bench.read(name)), ["a", "b", "later"]);
}

#[test]
fn newer_work_is_never_replaced() {
    let bench = Bench::new();
    bench.write("file", "old");
    let entry = bench.trash("file").unwrap();
    bench.write("file", "newer");
    assert_eq!(bench.restore(&entry).unwrap(), [bench.root.join(format!("file.restored-{}", entry.id()))]);
    assert_eq!(bench.read("file"), "newer");
}

#[test]
fn no_days_means_for_good() {
    let mut bench = Bench::new();
    bench.config.trash.days = 0;
    for name in ["first", "second"] {
        bench.write(name, name);
        bench.trash(name).unwrap();
    }
    assert_eq!((expire(&bench.home, &bench.config), bench.store().entries().len()), (0, 2));
}

#[test]
fn what_a_repository_claims_to_hold_takes_no_room() {
    let bench = Bench::new();
    fs::write(bench.forge(&[bench.root.join("huge")]).folder.join("0"), "x").unwrap();
    bench.write("file", "text");
    assert_eq!(bench.trash("file").unwrap().bytes(), 4);
}

#[test]
fn a_copy_past_its_deadline_leaves_nothing() {
    let bench = Bench::new();
    let (from, past) = (bench.write("from", "text"), crate::Deadline::after(Default::default()));
    let copied = tree::draft(&bench.root.join("to"), tree::rename_new, |to| {
        tree::copy(&from, to, tree::CopyFor::Spare, past)
    });
    assert_eq!(copied.unwrap_err().kind(), std::io::ErrorKind::TimedOut);
    assert_eq!(tree::children(&bench.root).unwrap(), [from]);
}

#[test]
fn a_forged_entry_cannot_reach_outside_the_project() {
    let bench = Bench::new();
    let outside = bench.root.parent().unwrap();
    for path in [outside.join("planted"), bench.root.join("../planted")] {
        fs::write(bench.forge(&[path]).folder.join("0"), "x").unwrap();
    }
    let through_link = bench.forge(&[bench.root.join("door"), bench.root.join("door/planted")]);
    symlink(outside, through_link.folder.join("0")).unwrap();
    fs::write(through_link.folder.join("1"), "x").unwrap();

    sweep(&bench.home, &bench.root);

    let [entry] = &bench.store().entries()[..] else { panic!("only the last entry names paths inside") };
    assert!(entry.folder.starts_with(bench.home.root()) && entry.manifest.foreign);
    assert_eq!((entry.bytes(), &entry.manifest.project), (1, &bench.root));
    assert!(format!("{:#}", bench.restore(entry).unwrap_err()).contains("has become a symlink"));
    assert!(!outside.join("planted").exists());
}
