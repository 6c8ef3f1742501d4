//! Data and infrastructure.

use std::collections::BTreeSet;
use std::fs;

use expect_test::expect_file;
use hosts::Host;
use insta::assert_snapshot;
use shell::table::dangers::{Danger, SECTIONS};
use shell::table::{self, Deed};
use support::{Agent, Scene, in_process};

use super::{assert_passed, assert_stopped};
use crate::guard::cases::{bash, stops};

/// The commands that a danger's rule must stop, and those that no rule may.
fn examples(danger: &Danger) -> [Vec<&'static str>; 2] {
    let uses = table::rows().flat_map(|row| row.does);
    let uses = uses.filter(|it| matches!(it.deed, Deed::Destroys(of) if of.id == danger.id));
    let (like, unlike): (Vec<_>, Vec<_>) =
        uses.map(|it| (it.like, it.unlike)).chain([(danger.like, danger.unlike)]).unzip();
    [like.concat(), unlike.concat()]
}

#[test]
fn every_example_in_the_table_holds() {
    let mut ids = BTreeSet::new();
    let check = |danger: &Danger| {
        let [stopped, passed] = examples(danger);
        assert!(ids.insert(danger.id) && !stopped.is_empty() && !passed.is_empty(), "{}", danger.id);
        let judge = |example| (example, stops(Host::Claude, bash(example)));
        let missed =
            stopped.into_iter().map(judge).filter(|(_, by)| !by.iter().any(|rule| rule == danger.id));
        let wrong: Vec<_> =
            missed.chain(passed.into_iter().map(judge).filter(|(_, by)| !by.is_empty())).collect();
        assert!(wrong.is_empty(), "examples of {}, with the rules that stop each: {wrong:#?}", danger.id);
    };
    let dangers = SECTIONS.iter().flat_map(|(_, dangers)| *dangers);
    in_process(|| Some(Scene::lived_in()), |_| dangers.for_each(check));
}

/// The two examples that are most alike, which show best where a rule draws its line.
fn closest_pair(danger: &Danger) -> (&'static str, &'static str) {
    let distance = |&(stopped, passed): &(&str, &str)| {
        let [ours, theirs] = [stopped, passed].map(|line| BTreeSet::from_iter(line.split(' ')));
        (100 * (&ours ^ &theirs).len() / (&ours | &theirs).len(), stopped.len() + passed.len())
    };
    let [stopped, passed] = examples(danger);
    let pairs = stopped.iter().flat_map(|stopped| passed.iter().map(|passed| (*stopped, *passed)));
    // A pipe would end a cell of the table.
    let pairs = pairs.filter(|(stopped, passed)| !stopped.contains('|') && !passed.contains('|'));
    pairs.min_by_key(distance).unwrap()
}

#[test]
fn the_page_is_current() {
    const MARK: &str = "<!-- The rest is generated from rules/shell/src/table. See testing.md. -->\n";
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/catalogue.md");
    let mut page = fs::read_to_string(file).unwrap().split_once(MARK).unwrap().0.to_owned() + MARK;
    for (title, dangers) in SECTIONS {
        page += &format!("\n### {title}\n\n| Rule | Stopped | Passes |\n|---|---|---|\n");
        for danger in *dangers {
            let (stopped, passed) = closest_pair(danger);
            page += &format!("| `{}` | `{stopped}` | `{passed}` |\n", danger.id);
        }
    }
    let rows = table::rows().filter(|row| row.does.iter().any(|it| matches!(it.deed, Deed::Destroys(_))));
    let names = BTreeSet::from_iter(rows.filter_map(|row| row.names.split(' ').next()));
    page += "\n### Programs that it knows\n\nBesides the clients of SQL databases, Redis and MongoDB: ";
    page += &format!("`{}`\n", Vec::from_iter(names).join("`, `"));
    expect_file![file].assert_eq(&page);
}

#[test]
fn sql_is_followed_into_files_pipes_and_other_machines() {
    let scene = Scene::lived_in();
    scene.write("reset.sql", "\u{feff}-- Start again.\r\nDROP TABLE users;\r\n");
    scene.write("reset.sh", "psql app -f reset.sql\n");
    assert_stopped(
        &scene,
        "sql-drop",
        &[
            "psql app -f reset.sql",
            "sqlite3 data/app.db < reset.sql",
            "cat reset.sql | docker compose exec -T db psql app",
            "sqlite3 data/app.db '.read reset.sql'",
            "bash reset.sh",
            "sqlite3 <<'EOF'\n.open \"data/app.db\"\nDROP TABLE users;\nEOF",
            "psql app <<'EOF'\nBEGIN;\nDROP TABLE users;\nCOMMIT;\nEOF",
            "echo 'DROP TABLE a' > /tmp/new.sql && mysql shop < /tmp/new.sql",
            "ssh db \"psql app -c 'DROP TABLE users'\"",
            "for t in a b; do psql app -c \"DROP TABLE $t\"; done",
        ],
    );
    assert_passed(&scene, &["cat reset.sql", "echo 'DROP TABLE a' > new.sql", "grep -i 'drop table' *.sql"]);
}

#[test]
fn sql_is_followed_into_inline_code() {
    let scene = Scene::lived_in();
    for code in [
        "require('better-sqlite3')('FILE').exec('DELETE FROM users')",
        "const db = new (require('better-sqlite3'))('FILE'); db.prepare('DELETE FROM users').run()",
        "const sqlite = require('better-sqlite3'); sqlite('FILE').exec('DELETE FROM users')",
        "import Sqlite from 'better-sqlite3'; new Sqlite('FILE').exec('DELETE FROM users')",
        "new (require('sqlite3').Database)('FILE').run('DELETE FROM users')",
        "const sqlite3 = require('sqlite3'); new sqlite3.Database('FILE').run('DELETE FROM users')",
    ] {
        let on = |file| format!("node -e \"{}\"", code.replace("FILE", file));
        assert_stopped(&scene, "sql-unbounded", &[&on("data/app.db")]);
        assert_passed(&scene, &[&on(":memory:"), &on("data/app.db").replace("users", "users WHERE id = ?")]);
    }
    let python = |first| {
        format!(
            "python3 -c \"c = sqlite3.connect('data/app.db'); c.execute('{first}'); c.execute('DROP TABLE t')\""
        )
    };
    assert_stopped(&scene, "sql-drop", &[&python("SELECT 1")]);
    assert_passed(&scene, &[&python("CREATE TEMP TABLE t (a)")]);
}

#[test]
fn anything_may_be_done_to_a_database_in_a_temp_folder() {
    assert_passed(
        &Scene::lived_in(),
        &[
            "cp data/app.db /tmp/copy.db && sqlite3 /tmp/copy.db 'DELETE FROM users'",
            "d=$(mktemp -d) && cp data/app.db \"$d\" && sqlite3 \"$d/app.db\" 'DROP TABLE users'",
            "db=$(mktemp); sqlite3 \"$db\" 'DROP TABLE IF EXISTS users'",
            "cd /tmp && sqlite3 app.db 'DROP TABLE users'",
            "git clone . /tmp/clone && cd /tmp/clone && npx prisma migrate reset --force",
        ],
    );
}

#[test]
fn an_exception_covers_one_table_however_it_is_spelled() {
    let scene = Scene::lived_in();
    let answer = Agent::claude(&scene).bash("psql -d app -c 'TRUNCATE cache'");
    assert_snapshot!(scene.tidy(answer.refusal().unwrap()).replace(&answer.code(), "CODE"), @r"
    harness: [CODE] TRUNCATE of cache in app would delete every row. Only the user can lift it: `$BIN/harness allow CODE`, in another terminal or after `!`.
    Delete only the rows that you mean, with a WHERE clause.
    ");
    scene.harness(&["allow", &answer.code(), "--always"]).success();
    assert_passed(&scene, &["echo 'truncate table public.Cache' | psql postgres://localhost/app"]);
    assert_stopped(
        &scene,
        "sql-truncate",
        &["psql app -c 'TRUNCATE users'", "psql -h db app -c 'TRUNCATE cache'"],
    );
}

#[test]
fn a_database_file_that_is_not_there_yet_holds_nothing() {
    let scene = Scene::lived_in();
    assert_passed(&scene, &["sqlite3 new.db 'DROP TABLE IF EXISTS a; CREATE TABLE a (b)'"]);
    assert_stopped(&scene, "sql-drop", &["mv data store && sqlite3 store/app.db 'DROP TABLE users'"]);
}

#[test]
fn a_test_environment_needs_an_env_file_of_its_own() {
    let scene = Scene::lived_in();
    let reset = "php artisan migrate:fresh --env=testing";
    scene.write(".env", "DB_CONNECTION=mysql\nDB_DATABASE=shop\n");
    assert_stopped(&scene, "framework-reset", &[reset, "APP_ENV=testing php artisan db:wipe"]);
    assert_passed(&scene, &[&format!("DB_DATABASE=shop_test {reset}")]);
    scene.write(".env.testing", "DB_DATABASE=shop_test\n");
    assert_passed(&scene, &[reset]);
}
