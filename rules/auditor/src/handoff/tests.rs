//! Handoffs as agents write them.

use super::review;

/// Each fault, as `section` or `section/hedge`.
fn faults(before: &str, after: &str) -> String {
    let faults = review(before, after).faults.into_iter();
    let named = faults.map(|fault| {
        [Some(&*fault.section), fault.hedge.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("/")
    });
    named.collect::<Vec<_>>().join(", ")
}

#[test]
fn sound_handoffs_pass() {
    for text in [
        "# Handoff\n2026-03-01, on main\n\n## Build (VERIFIED)\nIt builds.\n\n## Next: ASSUMED\nIt should be easy.",
        "## State\n**VERIFIED** The cache is warm.\n\nUNVERIFIED:\n- It probably stays warm.",
        "## State\n- VERIFIED: it builds\n- ASSUMED: it runs,\n  and probably fast\n",
        "## Work [VERIFIED]\n### Parser\nIt parses.\n### Lexer (UNVERIFIED)\nIt may lex.",
        "## Verified\nIt refuses, as it should. `should work` is in should_retry.rs. On May 3 it said \"maybe\".",
        "## Log: VERIFIED\nThe id appears in the log.\n```\n# not a heading\nthis should fail\n```",
        "## Speed\nNOT VERIFIED. It seems fast.\n\n## Not observed\nProduction.",
        "## Cache - verified\nIt was filled on 3 May. The “maybe” option is gone.\n## **Not observed:**\nStaging.",
        "## Cache (VERIFIED)\nIt is warm.\n\nNot observed: production, which may differ.",
        "## Types (VERIFIED)\nIt returns Maybe<T> or Option<Maybe>, from Maybe::new and should(), with --maybe.",
        "---\nauthor: an agent\n---\n## Empty\n\n## Build\r\nVerified: it builds.\r\n",
    ] {
        assert_eq!(faults("", text), "", "{text}");
    }
}

#[test]
fn a_fault_names_its_section_and_its_word() {
    for (text, expected) in [
        ("# Handoff\n## Deploy\nI verified that it is live.", "Deploy"),
        ("Deploy\n------\nIt is live.\n```\nVERIFIED\n```", "Deploy"),
        ("## Session \0\nIt is live.", "Session …"),
        ("## VERIFIED\n| Cache | warm, probably<br>fast |", "VERIFIED/probably"),
        ("## VERIFIED\nキャッシュは効くはずです。", "VERIFIED/はず"),
        ("It is live.", "(the text before any heading)"),
        ("## A (VERIFIED)\nFine.\n## B\nFine.", "B"),
        ("## A (VERIFIED)\n### B\nIt Should work.", "B/should"),
        ("## A\nI think it works.\n\nStatus: VERIFIED", "A/I think"),
        ("## A: VERIFIED\n- UNVERIFIED: speed\n- It *probably* works.", "A: VERIFIED/probably"),
        ("## A (VERIFIED)\nThe leak appears fixed.", "A (VERIFIED)/appears"),
        ("## A (VERIFIED)\nStep 3 may fail.", "A (VERIFIED)/may"),
        ("## Deploy\nIt is live.\n### Detail (ASSUMED)\nFast.", "Deploy"),
        ("## Deploy\nIt is live.\n\nNot observed: the logs.", "Deploy"),
        ("## A\n- VERIFIED: it seems\n  fine\n- ASSUMED: the rest", "A/seems"),
    ] {
        assert_eq!(faults("", text), expected, "{text}");
    }
}

#[test]
fn only_what_is_new_is_held_against_a_write() {
    let old = "## Status\nIt may work.\n\n## Build (VERIFIED)\nIt should build.\n";
    assert_eq!(faults(old, &old.replace("may work", "might work")), "");
    assert_eq!(faults(old, &format!("{old}\n## Status\nIt works.\n")), "Status");
    assert_eq!(faults(old, &format!("{old}It likely runs.\n")), "Build (VERIFIED)/likely");
    assert_eq!(faults(old, &old.replace("Status", "Status VERIFIED")), "Status VERIFIED/may");
    assert_eq!(review(old, &format!("{old}- VERIFIED: Tests pass.\n")).verified[0].1, "-  Tests pass.");
}

#[test]
fn wrapping_a_line_changes_nothing() {
    for (text, expected) in [
        ("It is warm, I think so.", "VERIFIED/I think"),
        ("The cache appears to work.", "VERIFIED/appears to"),
        ("- The leak looks fixed now.", "VERIFIED/looks"),
        ("It refuses, as it should.", ""),
        ("It printed \"this should fail\" and `may not` on May 3.", ""),
        ("Its speed is NOT VERIFIED, probably fine.", ""),
        ("- ASSUMED:it runs, and probably fast", ""),
    ] {
        for (at, _) in text.match_indices(' ').filter(|(at, _)| *at > 1) {
            for wrap in ["\n", "\r\n  "] {
                let wrapped = format!("## VERIFIED\n{}{wrap}{}", &text[..at], &text[at + 1..]);
                assert_eq!(faults("", &wrapped), expected, "{wrapped}");
            }
        }
    }
    assert_eq!(faults("", "## VERIFIED\n> It appears\n> to work."), "VERIFIED/appears to");
    assert_eq!(faults("", "## VERIFIED\n- How it looks\n- Fixed the look\n\nDone"), "");
}

#[test]
fn an_old_hedge_excuses_only_itself() {
    let old = "## VERIFIED\nIt should build, and it appears\n";
    assert_eq!(faults(old, &format!("{old}in the log.")), "");
    assert_eq!(faults(old, &format!("{old}to run.")), "VERIFIED/appears to");
    assert_eq!(faults(old, &format!("{old}in the log. It should run.")), "VERIFIED/should");
}
