//! Far more of everything: rules, notes, receipts, sessions at once and files in the repository.

use std::thread;

use serde_json::json;
use support::{Agent, Scene, binary};

use crate::cases::{self, Case, GUARD, RECORD, STOP, bash};
use crate::measure::{self, EMPTY, Job, Meter, Samples, interleave, peak, wall};
use crate::report::{Report, mb, ms, times};
use crate::world::{self, Size, World};
use crate::{MEMORY_ROUNDS, ROUNDS, rival};

/// How many times their usual cost the guard and the recorder may take at ten times the size.
const GROWTH: f64 = 1.5;
const SESSIONS: usize = 16;
const REPOSITORY_FILES: usize = 100_000;
const SEARCHED_NOTES: usize = 10_000;
const SEARCH_MS: f64 = 20.0;
/// For jobs that take a tenth of a second or more.
const SLOW_ROUNDS: usize = 15;

pub fn run(report: &mut Report) {
    let usual = World::new(Size::USUAL);
    let cases = cases::all(&usual);
    tenfold(report, &usual, &cases);
    crowded(report, &usual, &cases);
    beside_rival(report, &usual, &cases);
    cases::prove_work(&usual, &cases);
    big_repository(report);
    search(report);
}

fn tenfold(report: &mut Report, usual: &World, usual_cases: &[Case]) {
    let large = World::new(Size::TENFOLD);
    let cases = cases::all(&large);
    let small_jobs: Vec<_> = usual_cases.iter().map(|case| case.job(usual)).collect();
    let large_jobs: Vec<_> = cases.iter().map(|case| case.job(&large)).collect();
    let empty = [measure::empty(&usual.scene)];
    let all = interleave(empty.iter().chain(&small_jobs).chain(&large_jobs), wall, ROUNDS);
    let peaks = interleave(&large_jobs, peak, MEMORY_ROUNDS);
    cases::prove_work(&large, &cases);

    let (unit, (before, after)) = (report.yardstick(&all[0]), all[1..].split_at(cases.len()));
    report.table(&Size::TENFOLD.to_string(), &["Median", "Ratio", "Over usual", "Limit", "Peak memory"]);
    for (n, case) in cases.iter().enumerate() {
        let (median, growth) = (after[n].median(), after[n].median() / before[n].median());
        let [growth, limit] = if [GUARD, RECORD].contains(&case.hook) {
            report.limit(&format!("{}, at ten times the size", case.name()), growth, GROWTH, times)
        } else {
            [times(growth), String::new()]
        };
        report.row(&case.name(), &[ms(median), times(median / unit), growth, limit, mb(peaks[n].max())]);
    }
}

/// Every session launches hooks back to back, which is far harder than agents that wait for a model.
fn crowded(report: &Report, world: &World, cases: &[Case]) {
    let cases: Vec<_> = cases.iter().filter(|case| [GUARD, RECORD, STOP].contains(&case.hook)).collect();
    let session = |_| {
        let agent = Agent::claude(&world.scene);
        world::work(&agent, 20);
        let again = || Agent { session: agent.session.clone(), ..agent };
        let hooks = cases.iter().map(|case| case.job_in(again()));
        [measure::empty(&world.scene)].into_iter().chain(hooks).collect()
    };
    let sessions: Vec<Vec<Job>> = (0..SESSIONS).map(session).collect();
    let results: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> =
            sessions.iter().map(|jobs| scope.spawn(|| interleave(&*jobs, wall, 100))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });

    report.table(&format!("{SESSIONS} sessions at once, in one project"), &["p50", "p99"]);
    let names = [EMPTY.to_owned()].into_iter().chain(cases.iter().map(|case| case.name()));
    for (n, name) in names.enumerate() {
        let samples = Samples::pooled(results.iter().map(|session| &session[n]));
        report.row(&name, &[ms(samples.median()), ms(samples.percentile(99))]);
    }
}

fn beside_rival(report: &Report, world: &World, cases: &[Case]) {
    let mut jobs = vec![(EMPTY.to_owned(), measure::empty(&world.scene))];
    for case in cases.iter().filter(|case| case.hook == GUARD) {
        jobs.push((case.name(), case.job(world)));
        jobs.push((
            "cc-safety-net, the same".to_owned(),
            rival::job(world.agent(), case.fields.clone(), false),
        ));
    }
    rival::job(world.agent(), bash(cases::PUSH), true)(wall);
    compare(report, "Beside cc-safety-net", &jobs, 50);
}

fn big_repository(report: &Report) {
    let scene = world::repository(REPOSITORY_FILES);
    let delete = |what: &str, path: &str, refused: bool| {
        let (agent, fields) = (Agent::claude(&scene), bash(&format!("rm -rf {path}")));
        let job: Job = Box::new(move |meter| {
            let (figure, answer) = GUARD.run(meter, &agent, &fields);
            assert_eq!(answer.refusal().is_some(), refused, "the guard answered {} to {fields}", answer.0);
            agent.prompt("Go on.");
            figure
        });
        (what.to_owned(), job)
    };
    let jobs = [
        (EMPTY.to_owned(), measure::empty(&scene)),
        delete("build output: passes", "target", false),
        delete("20 committed files: passes", "packages/p7", false),
        delete("all the committed files: passes", "packages", false),
        delete("untracked work: stopped", "notes", true),
    ];
    compare(
        report,
        &format!("Judging `rm -rf` in a repository of {REPOSITORY_FILES} files"),
        &jobs,
        SLOW_ROUNDS,
    );
}

/// Nearly every note has the word "cluster", so each search ranks them all.
fn search(report: &mut Report) {
    let scene = Scene::bare();
    world::write_notes(&scene, SEARCHED_NOTES);
    let ask = |meter: Meter| {
        let mut command = scene.command(binary("harness"));
        command.args(["memory", "search", "what is the staging cluster called"]);
        let (figure, found) = meter(command, "");
        assert!(found.contains(world::PINNED_NOTE), "the search found only:\n{found}");
        figure
    };
    let first = ask(wall);
    let any_note = || fastrand::usize(1..SEARCHED_NOTES);
    let update = || {
        // Every seventh note is another project's, which a session cannot change.
        let (name, body) = (format!("note-{}", any_note() / 7 * 7 + 2), world::sentence(any_note(), 120));
        scene.tool("memory_write", json!({ "op": "update", "name": name, "body": body })).unwrap();
    };
    let drop_in = || {
        scene.write(&format!("~/.harness/knowledge/new-{}.md", fastrand::u64(..)), world::note(any_note()));
    };
    let after = |change: &dyn Fn()| {
        let round = |_| {
            change();
            ask(wall)
        };
        Samples::new((0..SLOW_ROUNDS).map(round).collect()).median()
    };

    report.table(&format!("`harness memory search` in {SEARCHED_NOTES} notes"), &["Median", "Limit"]);
    for (name, median) in [
        ("a search, with nothing changed", after(&|| ())),
        ("a search, after `memory_write`", after(&update)),
    ] {
        let cells = report.limit(name, median, SEARCH_MS, ms);
        report.row(name, &cells);
    }
    report.row("one that first indexes a file added by hand", &[ms(after(&drop_in))]);
    report.row("the first, which builds the index", &[ms(first)]);
}

/// A table of jobs that have no limit. The first is the yardstick.
fn compare(report: &Report, title: &str, jobs: &[(String, Job)], rounds: usize) {
    let all = || jobs.iter().map(|(_, job)| job);
    let (walls, peaks) = (interleave(all(), wall, rounds), interleave(all(), peak, 1));
    report.table(title, &["Median", "Ratio", "Peak memory"]);
    for (((name, _), time), peak) in jobs.iter().zip(&walls).zip(&peaks) {
        report.row(name, &[ms(time.median()), times(time.median() / walls[0].median()), mb(peak.max())]);
    }
}
