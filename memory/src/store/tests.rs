//! Changes reach the disk, the journal and git.

use super::*;
use crate::scratch::Scratch;

#[test]
fn a_change_is_journalled_and_committed_after_the_hand_edit_that_it_replaces() {
    let store = Scratch::new();
    assert!(store.change("plans/a.md", Some("one"), "first").unwrap());
    assert!(!store.change("plans/a.md", Some("one"), "again").unwrap());
    fs::write(store.file("plans/a.md").unwrap(), "mine").unwrap();
    assert!(store.change("plans/a.md", None, "done\nwith it").unwrap());

    let git = StoreGit(store.home.root());
    let log = git.run(&["log", "--format=%s", "--", "plans/a.md"]).unwrap();
    assert_eq!(log, format!("delete plans/a.md: done with it\n{BY_HAND}\nadd plans/a.md: first\n"));
    assert_eq!(git.run(&["show", "HEAD~:plans/a.md"]).unwrap(), "mine");
    assert_eq!(git.run(&["status", "--porcelain"]).unwrap(), "");
    assert!(!git.run(&["ls-files"]).unwrap().contains("data/"));
    assert_eq!(store.read(JOURNAL).unwrap().unwrap().lines().count(), 2);
}

#[test]
fn a_broken_repository_loses_no_write() {
    let store = Scratch::new();
    fs::remove_dir_all(store.home.root().join(".git")).unwrap();
    fs::write(store.home.root().join(".git"), "nonsense").unwrap();
    store.change("state/a.md", Some("kept"), "test").unwrap();
    assert_eq!(store.read("state/a.md").unwrap().unwrap(), "kept");
    assert!(store.git_fault().is_some());
    store.change("state/a.md", None, "test").and_then(|_| store.undelete("state/a.md")).unwrap();
    assert_eq!(store.text("state/a.md"), "kept");
}

#[test]
fn undelete_brings_back_the_latest_text_however_the_file_went() {
    let store = Scratch::new();
    for text in [Some("old"), None, Some("new")] {
        store.change("plans/a.md", text, "test").unwrap();
    }
    fs::remove_file(store.file("plans/a.md").unwrap()).unwrap();
    store.undelete("plans/a.md").unwrap();
    assert_eq!(store.text("plans/a.md"), "new");
}

#[test]
fn two_machines_journals_merge_and_a_conflict_is_left_to_the_person() {
    let (ours, theirs) = (Scratch::new(), Scratch::new());
    for (store, text) in [(&ours, "ours\n"), (&theirs, "theirs\n")] {
        let edits = ["journal/handoffs/app.md", "plans/a.md"].map(|path| (path, Some(text)));
        store.lock().unwrap().change(&edits, text).unwrap();
    }
    let (git, remote) = (StoreGit(ours.home.root()), theirs.home.root().to_str().unwrap());
    git.run(&["pull", "--no-rebase", "--allow-unrelated-histories", remote, "main"]).unwrap_err();
    ours.lock().unwrap().commit_hand_edits();
    assert_eq!(git.run(&["diff", "--name-only", "--diff-filter=U"]).unwrap(), "plans/a.md\n");
    assert!(ours.git_fault().unwrap().contains("under way"));
}

#[test]
fn an_entry_in_the_journal_starts_a_line_of_its_own() {
    let store = Scratch::new();
    store.put(JOURNAL, "- by hand");
    store.change("plans/a.md", Some("one"), "test").unwrap();
    assert_eq!(store.text(JOURNAL).lines().next(), Some("- by hand"));
}

#[test]
fn no_path_leaves_the_store() {
    let store = Scratch::new();
    for path in ["../x.md", "plans/../../x.md", "/etc/x", "data/x", ".git/config", ""] {
        assert!(store.change(path, Some("x"), "test").is_err(), "{path}");
    }
}
