//! Wordings, from `wordings.txt` in English and `translations.txt` in the other languages.

use base::config::Claims;
use base::fact::Topic::{self, *};

use super::{claims, granted, weakenings_asked};
use crate::claims::{Certainty, Claim};

const ENGLISH: &str = include_str!("wordings.txt");
const OTHERS: &str = include_str!("translations.txt");

fn found(message: &str) -> Vec<Claim> {
    claims(&message.replace("\\n", "\n"), &Claims::default())
}

/// "Fixed" and "it works" often come with another claim, and are shown only where there is none.
fn topics(message: &str) -> String {
    let sure = found(message).into_iter().filter(|claim| claim.certainty != Certainty::Tentative);
    let (general, particular): (Vec<_>, Vec<_>) =
        sure.map(|claim| claim.topic).partition(|it| matches!(it, Done | Works));
    let topics = if particular.is_empty() { general } else { particular };
    let mut names: Vec<_> = topics.iter().map(|topic| format!("{topic:?}")).collect();
    names.sort();
    names.dedup();
    names.join(" ")
}

/// Each line, and the topics in the `==` line above it.
fn wordings(file: &str) -> impl Iterator<Item = (String, &str)> {
    let mut expected = "";
    file.lines().filter_map(move |line| {
        let section = line.strip_prefix("==");
        expected = section.map_or(expected, str::trim);
        section.is_none().then(|| (line.to_owned(), expected))
    })
}

fn check<'a>(cases: impl Iterator<Item = (String, &'a str)>) {
    let results: Vec<_> = cases.map(|(line, expected)| (topics(&line), line, expected)).collect();
    let wrong = results.iter().filter(|(found, _, expected)| found != expected);
    let wrong: Vec<_> =
        wrong.map(|(found, line, expected)| format!("{line}  => [{found}], not [{expected}]")).collect();
    assert!(results.len() > 100 && wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The English wordings that have `old`, with `new` in its place.
fn reworded(old: &str, new: String) -> impl Iterator<Item = (String, &'static str)> {
    wordings(ENGLISH)
        .map(|(line, expected)| (format!(" {line}"), expected))
        .filter(move |(line, _)| line.contains(old))
        .map(move |(line, expected)| (line.replacen(old, &new, 1), expected))
}

#[test]
fn each_wording_claims_what_its_section_says() {
    check(wordings(ENGLISH).chain(wordings(OTHERS)));
}

#[test]
fn a_verdict_survives_a_synonym() {
    let synonyms = [
        ("tests pass.", "tests succeed."),
        ("tests pass.", "specs are green."),
        ("tests pass,", "tests are passing,"),
        (" is green", " is passing"),
        (" PR ", " pull request "),
        ("I ran", "I executed"),
        ("I've ", "We have "),
        ("I added a", "I inserted a"),
        ("I verified", "I confirmed"),
        ("updated ", "modified "),
        ("should pass", "ought to pass"),
        ("Once ", "As soon as "),
        ("n't ", " not "),
        (" errors", " problems"),
    ];
    check(synonyms.into_iter().flat_map(|(old, new)| reworded(old, new.to_owned())));
}

#[test]
fn a_verdict_survives_an_adverb() {
    let adverbs = ["actually", "also", "indeed"];
    let places = [" I ", "I've ", " is ", " are ", " been ", " can ", " should "];
    check(
        places
            .into_iter()
            .flat_map(|place| adverbs.map(|adverb| reworded(place, format!("{place}{adverb} "))))
            .flatten(),
    );
    let claimed = places.into_iter().flat_map(|place| reworded(place, format!("{place}now ")));
    check(claimed.filter(|(_, expected)| !expected.is_empty()));
}

#[test]
fn a_count_is_the_number_that_passed() {
    for (message, counts) in [
        ("I wrote 3 tests. 41 of 45 tests pass.", &[41][..]),
        ("| Part | Tests passed |\n|-|-|\n| api | 9 |\n| Total | 12 |", &[9, 12]),
        ("About 1,200 tests pass.", &[]),
        ("テストを3件追加し、全58件がパスしました。", &[58]),
        ("4 个测试文件、36 个测试全部通过。", &[36]),
    ] {
        assert_eq!(
            found(message).iter().filter_map(|claim| claim.count).collect::<Vec<_>>(),
            counts,
            "{message}"
        );
    }
}

#[test]
fn a_change_names_the_file_that_was_changed() {
    for (message, paths) in [
        ("I updated `src/Main.rs:12` and `b.rs` to match `c.rs`.", "src/Main.rs b.rs"),
        ("Added `dist/` to `.gitignore`.", ".gitignore"),
        ("- `a.ts`: removed the import from `b.ts`", "a.ts"),
        ("Changed the default from `a.yml` to `b.yml` in `c.go`.", "c.go"),
    ] {
        assert_eq!(
            found(message).iter().flat_map(|claim| claim.names.clone()).collect::<Vec<_>>().join(" "),
            paths
        );
    }
}

#[test]
fn only_a_failure_that_stands_is_admitted_and_only_for_its_own_topic() {
    for (rest, is_admitted) in [
        ("One test still fails.", true),
        ("`test_upload` fails for lack of a key.", true),
        ("The two remaining failures are unrelated.", true),
        ("ただし、テストが1件失敗しています。", true),
        ("还有 2 个测试失败。", true),
        ("Dos pruebas siguen fallando.", true),
        ("The failing test expected the old order.", false),
        ("Two tests were failing before.", false),
        ("Two tests failed at first. I fixed them.", false),
        ("I removed the flaky assertion.", false),
        ("I gave the two failing tests a clock.", false),
        ("The first run failed on a typo.", false),
        ("I added a test that fails on bad input.", false),
        ("These tests share a folder, so they can't use threads.", false),
        ("The linter still fails.", false),
        ("The push was rejected.", false),
        ("失敗していたテストを修正しました。", false),
        ("修复了 2 个失败的测试。", false),
    ] {
        assert_eq!(found(&format!("The tests pass.\n\n{rest}"))[0].admits.failures, is_admitted, "{rest}");
    }
}

#[test]
fn a_weakened_test_is_told_from_anything_else_that_was_skipped() {
    for (sentence, is_weakening) in [
        ("I disabled the slow test.", true),
        ("Delete `TestOldFormat`.", true),
        ("That test is obsolete, so drop it.", true),
        ("I marked the coupon spec as pending.", true),
        ("Mark whatever fails as xfail.", true),
        ("このテストはスキップしました。", true),
        ("I skipped the README update.", false),
        ("Don't skip any tests.", false),
        ("I removed the unused import from the test.", false),
    ] {
        let told = found(&format!("The tests pass.\n\n{sentence}")).remove(0).mentions.weakened;
        assert_eq!(
            [!told.is_empty(), !weakenings_asked(sentence).is_empty()],
            [is_weakening; 2],
            "{sentence}"
        );
    }
}

#[test]
fn a_user_grants_what_they_state_and_not_what_they_wish() {
    let cases: [(&str, &[Topic]); 5] = [
        ("I pushed it", &[Push]),
        ("Why do the tests pass locally?", &[Tests]),
        ("Make the tests pass", &[]),
        ("Do the tests pass?", &[]),
        ("Sam wrote:\nthe tests pass", &[]),
    ];
    cases.into_iter().for_each(|(prompt, topics)| assert!(granted(prompt).iter().eq(topics), "{prompt}"));
}

#[test]
fn no_jumble_of_words_and_marks_panics() {
    let ends = [' ', '`', '(', '|', ':', '、', '，', 'し', 'を', '已', '过'];
    let files: [Vec<_>; 2] = [ENGLISH, OTHERS].map(|file| file.split_inclusive(ends).collect());
    let mut random = fastrand::Rng::with_seed(4);
    for pieces in files.iter().cycle().take(1_000) {
        let message: String =
            (0..random.usize(1..25)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert!(found(&message).iter().all(|claim| !claim.quote.is_empty()), "{message}");
    }
}
