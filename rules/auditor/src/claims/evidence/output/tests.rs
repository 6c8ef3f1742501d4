//! The table against the files in `samples/`.
//!
//! A sample starts with `### DIALECT, FINDING, TESTS PASSED, FINDING THROUGH TAIL, STATUS, SOURCE`, and then gives the
//! command and what it printed. `-` stands for no dialect or no count. The source is `run` for output that was
//! captured, less its colours, paths and some of its length, and `docs` or `made-up` for the rest.

use std::path::Path;

use base::Config;
use base::event::{Action, Completion};
use base::fact::Fact;

use super::super::line;
use super::*;

const FILES: &[&str] = &[
    include_str!("samples/c.txt"),
    include_str!("samples/dotnet.txt"),
    include_str!("samples/elixir.txt"),
    include_str!("samples/go.txt"),
    include_str!("samples/javascript-checkers.txt"),
    include_str!("samples/javascript-runners.txt"),
    include_str!("samples/jvm.txt"),
    include_str!("samples/others.txt"),
    include_str!("samples/php.txt"),
    include_str!("samples/python.txt"),
    include_str!("samples/ruby.txt"),
    include_str!("samples/rust.txt"),
    include_str!("samples/swift.txt"),
];

struct Sample {
    dialect: &'static str,
    finding: &'static str,
    passed: &'static str,
    through_tail: &'static str,
    status: i32,
    command: &'static str,
    output: &'static str,
}

fn samples() -> impl Iterator<Item = Sample> {
    FILES.iter().flat_map(|file| file.split("### ").skip(1)).map(|text| {
        let (heading, text) = text.split_once("\n$ ").unwrap();
        let (command, output) = text.split_once('\n').unwrap();
        let fields: Vec<_> = heading.split(", ").collect();
        let [dialect, finding, passed, through_tail, status, "run" | "docs" | "made-up"] = fields[..] else {
            panic!("bad heading: {heading}")
        };
        let through_tail = through_tail.strip_prefix("tail ").unwrap();
        let status = status.strip_prefix("exit ").unwrap().parse().unwrap();
        Sample { dialect, finding, passed, through_tail, status, command, output }
    })
}

fn word(finding: Finding) -> String {
    format!("{finding:?}").to_lowercase()
}

/// The dialect, finding and count that `output` gives on the topics of `dialect`, or on any check.
fn reading(output: &str, dialect: &str) -> [String; 3] {
    let output = plain(output);
    let own = |topic| table::dialects().any(|known| known.name == dialect && known.topic == topic);
    let mut signs = signs(&output, |topic| topic.is_check() || own(topic));
    signs.retain(|sign| dialect == "-" || own(sign.topic));
    let Some(sign) = decisive(&signs) else { return ["-", "-", "-"].map(str::to_owned) };
    let passed = counts(&signs, false).map_or("-".to_owned(), |counts| counts.passed.to_string());
    [sign.dialect.name.to_owned(), word(sign.finding), passed]
}

/// The receipt that `command` leaves.
fn receipt(command: &str, status: i32, output: &str) -> Fact {
    let completion = Completion::exited(status, output.to_owned());
    let facts = line::facts(
        &Action::Shell(command.to_owned()),
        &completion,
        Path::new("/app"),
        &Config::default(),
        Default::default(),
    );
    let unknown = Fact { finding: Finding::Unclear, ..Fact::default() };
    // Tests that fail may first show that the build passed.
    facts.iter().find(|fact| fact.topic == Topic::Tests).or(facts.first()).cloned().unwrap_or(unknown)
}

fn receipt_through_tail(sample: &Sample, lines: usize) -> Fact {
    let all: Vec<_> = sample.output.split_inclusive('\n').collect();
    let last = all[all.len().saturating_sub(lines)..].concat();
    receipt(&format!("{} 2>&1 | tail -{lines}", sample.command), 0, &last)
}

/// Fails with every sample of which `fault` has something to say.
fn sweep(fault: impl Fn(&Sample) -> Option<String>) {
    let report =
        |sample: Sample| Some(format!("{}\n$ {}\n{}", fault(&sample)?, sample.command, sample.output));
    let faults: Vec<_> = samples().filter_map(report).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_sample_is_read_as_it_is_and_through_colours_labels_and_crlf() {
    sweep(|sample| {
        let dressed: String =
            sample.output.lines().map(|line| format!("web:test: \x1b[32m{line}\x1b[0m\r\n")).collect();
        let finding = if sample.dialect == "-" { "-" } else { sample.finding };
        let expected = [sample.dialect, finding, sample.passed];
        let mut readings =
            [sample.output, &dressed].map(|output| reading(output, sample.dialect)).into_iter();
        readings.find(|read| *read != expected).map(|read| format!("{read:?}, not {expected:?}"))
    });
}

#[test]
fn every_sample_leaves_its_finding_in_the_receipt() {
    sweep(|sample| {
        let found = word(receipt(sample.command, sample.status, sample.output).finding);
        (found != sample.finding).then(|| format!("{found}, not {}", sample.finding))
    });
}

#[test]
fn every_sample_is_read_through_tail_with_its_status_lost() {
    sweep(|sample| {
        let found = word(receipt_through_tail(sample, 5).finding);
        (found != sample.through_tail).then(|| format!("{found}, not {}", sample.through_tail))
    });
}

#[test]
fn no_tail_of_a_pass_counts_against_it() {
    sweep(|sample| {
        let against = |lines: &usize| {
            !matches!(receipt_through_tail(sample, *lines).finding, Finding::Passed | Finding::Unclear)
        };
        let lengths = 1..=sample.output.lines().count();
        let lines = lengths.filter(|_| sample.finding == "passed").find(against)?;
        Some(format!("{:?} through tail -{lines}", receipt_through_tail(sample, lines).finding))
    });
}

#[test]
fn the_count_of_one_package_of_several_is_partial() {
    let turbo =
        samples().find(|sample| sample.command == "turbo test" && sample.finding == "passed").unwrap();
    let counts = receipt_through_tail(&turbo, 9).counts.unwrap();
    assert_eq!((counts.passed, counts.partial), (2, true));
}

#[test]
fn a_linters_finding_is_not_a_failed_build() {
    for sample in samples().filter(|sample| ["golangci-lint", "mypy"].contains(&sample.dialect)) {
        let signs = signs(sample.output, Topic::is_check);
        assert!(signs.iter().all(|sign| sign.topic != Topic::Build), "{signs:?}");
    }
}

#[test]
fn every_check_in_the_table_has_a_sample() {
    for known in table::dialects().filter(|dialect| dialect.topic.is_check()) {
        assert!(samples().any(|sample| sample.dialect == known.name), "{}", known.name);
    }
}
