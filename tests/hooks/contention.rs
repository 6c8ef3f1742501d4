//! Many hooks at one database.

use std::sync::Barrier;
use std::thread;

use rusqlite::Connection;
use support::{Agent, Scene};

const WRITERS: usize = 16;
const CALLS: usize = 5;

fn record_at_once(agent: &Agent) {
    let together = Barrier::new(WRITERS);
    thread::scope(|scope| {
        for _ in 0..WRITERS {
            scope.spawn(|| {
                together.wait();
                assert!((0..CALLS).all(|_| agent.ran("ls", 0, "src").is_silent()));
            });
        }
    });
}

#[track_caller]
fn assert_nothing_lost(agent: &Agent) {
    assert_eq!(agent.scene.stored::<String>("SELECT call FROM receipts").len(), WRITERS * CALLS);
    assert_eq!(agent.start("resume").notice(), "", "no hook crashed or ran into its watchdog");
}

#[test]
fn writers_that_race_to_create_the_database_lose_nothing() {
    for _ in 0..3 {
        let scene = Scene::bare();
        let agent = Agent::unannounced(&scene, "claude");
        record_at_once(&agent);
        assert_nothing_lost(&agent);
    }
}

#[test]
fn writers_finish_while_the_lock_is_held_and_lose_nothing() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    let holder = Connection::open(scene.path("~/.harness/data/ledger.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    record_at_once(&agent);
    drop(holder);
    assert_nothing_lost(&agent);
}

#[test]
fn an_unreadable_spool_file_holds_up_nothing() {
    let scene = Scene::bare();
    scene.write("~/.harness/data/spool/0", "{");
    let agent = Agent::unannounced(&scene, "claude");
    record_at_once(&agent);
    assert_nothing_lost(&agent);
}

#[test]
fn the_write_ahead_log_stays_small() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    for _ in 0..100 {
        agent.ran("ls", 0, &"line\n".repeat(1_000));
    }
    assert!(scene.path("~/.harness/data/ledger.db-wal").metadata().unwrap().len() <= 256 << 10);
}
