//! Each step, in each language.

use crate::Class::*;
use crate::Language::*;
use crate::{Language, Mood, Reader, Source, Words, lines, passages, read, sentences};

static READER: Reader = Reader::new(&[
    (English, &[("pass", "passed passes")]),
    (Spanish, &[("pass", "pasan")]),
    (Portuguese, &[("pass", "passaram")]),
    (German, &[("pass", "bestehen")]),
    (French, &[("pass", "passent")]),
    (Japanese, &[("pass", "パス")]),
    (Chinese, &[("pass", "通过 通過")]),
    (Korean, &[("pass", "통과")]),
]);

#[test]
fn a_sentence_ends_outside_code_and_quotations() {
    let text = "See `a. b`, e.g. \"Stop. Now\". It's v1.2! **Done.** 完了。次は？\r\nLast";
    let expected = ["See `a. b`, e.g. \"Stop. Now\".", "It's v1.2!", "**Done.**", "完了。", "次は？", "Last"];
    assert_eq!(sentences(text), expected);
}

#[test]
fn paths_options_and_phrases_are_one_word() {
    let words =
        &read("Don’t run `Git Push` --no-verify in ../site as long as 1,200 tests’ logs wait")[0].words;
    let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
    let expected = "do|not|run|git push|--no-verify|in|../site|as_long_as|1,200|tests|logs|wait";
    assert_eq!(texts.join("|"), expected);
    assert_eq!((words[3].raw, words[3].is(Code), words[3].among("git push")), ("Git Push", true, false));
    assert_eq!(words[8].number(), Some((1200, None)));
    assert!(words.at(99).is_nothing());
}

#[test]
fn a_word_has_the_mood_of_its_sentence() {
    use Mood::*;
    let cases: &[(Language, Mood, &str)] = &[
        (English, Stated, "I can now confirm that they pass."),
        (English, Stated, "They pass, do you want more?"),
        (English, Stated, "Once I fixed it, they passed."),
        (English, Stated, "It does not hang, and they pass."),
        (English, Denied, "It has not built or passed."),
        (English, Asked, "Do they build, and pass?"),
        (English, Ordered, "Remove that line and they pass."),
        (English, Supposed, "If it builds, and they pass, merge."),
        (English, Supposed, "They pass, unless it rains."),
        (English, Hedged, "They probably pass."),
        (English, Planned, "They'll pass."),
        (English, Reported, "Sam says that they pass."),
        (English, Elsewhen, "They passed yesterday."),
        (Spanish, Denied, "Las pruebas no pasan."),
        (Spanish, Stated, "Las pruebas pasan, ¿sigo?"),
        (Portuguese, Stated, "No servidor os testes passaram."),
        (German, Denied, "Die Tests bestehen noch nicht."),
        (German, Stated, "Die Tests bestehen ohne Änderung."),
        (French, Supposed, "Si les tests passent, j'envoie."),
        (Japanese, Stated, "テストはパスしましたが、まだ続けますか？"),
        (Japanese, Denied, "テストはパスしていません。"),
        (Japanese, Supposed, "テストがパスしたら続けます。"),
        (Japanese, Hedged, "テストはパスするはずです。"),
        (Chinese, Stated, "不同的测试都通过了，要继续吗？"),
        (Chinese, Denied, "測試尚未通過。"),
        (Chinese, Asked, "测试通过了吗"),
        (Korean, Denied, "테스트가 통과하지 못했습니다."),
        (Korean, Stated, "테스트가 통과했습니다."),
    ];
    for (language, mood, text) in cases {
        let sentence = &READER.read(text)[0];
        let at = sentence.words.iter().position(|word| word.text == "pass").expect(text);
        assert_eq!((sentence.language, sentence.mood(at)), (*language, *mood), "{text}");
    }
}

#[test]
fn a_passage_knows_what_it_stands_under() {
    let found =
        passages("# A\nB:\n- C\n  - ~~x~~D\n\nE\nwraps\n\n| F | G |\n|-|-|\n| H | I |\n\n> J\n\n```\nK\n```");
    let outline: Vec<_> =
        found.iter().map(|it| format!("{}<{}", it.text, it.under.map_or("", |at| &found[at].text))).collect();
    assert_eq!(
        outline,
        ["A<", "B:<A", "C<B:", "D<C", "E wraps<A", "F | G<E wraps", "H | I<F | G", "J<A", "K<A"]
    );
    assert_eq!((found[7].source, found[8].source), (Source::Quoted, Source::Code));
}

#[test]
fn a_prompt_is_told_from_what_is_pasted_in_it() {
    let prompt = "\u{feff}one\r\n$ git push\n> quoted\ntwo ```\ncode\n```\nSam wrote:\n\npush it\n\nthe error: no\n<a>\nb\n</a>\nend";
    let own: Vec<_> =
        lines(prompt).into_iter().filter(|line| line.source == Source::Own).map(|it| it.text).collect();
    assert_eq!(own, ["one", "two", "Sam wrote:", "the error:", "end"]);
}
