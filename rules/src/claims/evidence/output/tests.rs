//! The table against `samples.txt`, whose headings give the runner, the finding and how many tests passed.

use super::*;

fn samples() -> impl Iterator<Item = (Vec<&'static str>, &'static str)> {
    let samples = include_str!("samples.txt").trim_start_matches("== ").split("\n== ");
    samples
        .map(|sample| sample.split_once('\n').unwrap())
        .map(|(heading, text)| (heading.split(' ').take(3).collect(), text))
}

fn reading(output: &str) -> [String; 3] {
    let output = plain(output);
    let signs = signs(&output, |topic| topic == Topic::Tests);
    let sign = decisive(&signs).unwrap_or_else(|| panic!("nothing was read in:\n{output}"));
    let passed = counts(&signs, false).map_or("-".to_owned(), |counts| counts.passed.to_string());
    [sign.dialect.to_owned(), format!("{:?}", sign.finding).to_lowercase(), passed]
}

#[test]
fn every_sample_is_read_as_it_is_and_through_colours_labels_and_crlf() {
    for (heading, text) in samples() {
        let dressed: String =
            text.lines().map(|line| format!("web:test: \x1b[32m{line}\x1b[0m\r\n")).collect();
        assert_eq!(reading(text), heading[..], "{text}");
        assert_eq!(reading(&dressed), heading[..], "{dressed}");
    }
}

#[test]
fn every_runner_has_a_sample() {
    for runner in DIALECTS.iter().filter(|dialect| dialect.topic == Topic::Tests) {
        assert!(samples().any(|(heading, _)| heading[0] == runner.name), "{}", runner.name);
    }
}
