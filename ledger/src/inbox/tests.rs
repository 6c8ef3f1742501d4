use base::Home;
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::Ledger;

fn ledger() -> (TempDir, Ledger) {
    let dir = tempfile::tempdir().unwrap();
    let ledger = Ledger::open(&Home::at(dir.path().into(), dir.path().join("home"))).unwrap();
    (dir, ledger)
}

fn finding(subject: &str, title: &str) -> Draft {
    Draft::new(Kind::Finding, subject, title)
}

fn titles(ledger: &Ledger) -> Vec<String> {
    ledger.open_items().unwrap().into_iter().map(|item| item.content.title).collect()
}

#[test]
fn a_subject_has_one_open_item_until_its_cause_is_gone() {
    let (_dir, ledger) = ledger();
    for title in ["failed once", "failed twice", "failed twice"] {
        assert_eq!(ledger.raise(&finding("backup", title)).unwrap().item().id, "f1");
    }
    assert_eq!(titles(&ledger), ["failed twice"]);

    ledger.resolve(Kind::Finding, "backup").unwrap();

    let history = ledger.item_history(&ledger.item(" F1").unwrap()).unwrap();
    assert_eq!(history.iter().map(|step| &step.what).collect::<Vec<_>>(), ["filed", "updated", "resolved"]);
    assert_eq!(ledger.raise(&finding("backup", "failed again")).unwrap().item().id, "f2");
    assert!(ledger.item("d1").is_err());
}

#[test]
fn a_sweep_closes_only_its_own_items() {
    let (_dir, ledger) = ledger();
    ledger.raise(&finding("meter/spend", "spend")).unwrap();
    ledger.reconcile(Kind::Finding, "audit/", &[finding("audit/a", "a"), finding("audit/b", "b")]).unwrap();
    ledger.reconcile(Kind::Finding, "audit/", &[finding("audit/b", "b")]).unwrap();
    assert_eq!(titles(&ledger), ["spend", "b"]);
}

#[test]
fn a_rejection_holds_until_the_cause_has_gone_and_come_back() {
    let (_dir, ledger) = ledger();
    let draft = finding("backup", "late");
    ledger.settle(ledger.raise(&draft).unwrap().item(), State::Rejected, Some("on holiday")).unwrap();

    let again = ledger.raise(&draft).unwrap();
    assert_eq!(again.item().outcome(), "rejected: on holiday");
    assert!(titles(&ledger).is_empty());

    ledger.resolve(Kind::Finding, "backup").unwrap();
    assert!(matches!(ledger.raise(&draft).unwrap(), Raised::Filed(_)));
}

#[test]
fn of_those_who_settle_at_once_one_wins() {
    let (_dir, ledger) = ledger();
    let raised = ledger.raise(&finding("backup", "late")).unwrap();
    let home = &ledger.home;
    let settle = || Ledger::open(home).unwrap().settle(raised.item(), State::Approved, None).is_ok();
    let winners = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|_| scope.spawn(settle)).collect();
        threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum::<usize>()
    });
    assert_eq!(winners, 1);
}

#[test]
fn nobody_settles_words_that_they_have_not_seen() {
    let (_dir, ledger) = ledger();
    let seen = ledger.raise(&finding("backup", "late")).unwrap();
    ledger.raise(&finding("backup", "lost")).unwrap();
    let refusal = ledger.settle(seen.item(), State::Approved, None).unwrap_err();
    assert_eq!(refusal.to_string(), "f1 has just changed; read it again");
}

#[test]
fn secrets_are_redacted_or_refused() {
    let (_dir, ledger) = ledger();
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let mut draft = finding(&token, &token);
    (draft.content.body, draft.content.diff) = (token.clone(), token.clone());
    draft.content.detail = json!({ "samples": [token] });
    let settled = ledger.settle(ledger.raise(&draft).unwrap().item(), State::Rejected, Some(&token)).unwrap();
    assert!(!format!("{settled:?}{:?}", ledger.item_history(&settled).unwrap()).contains(&token));

    draft.content.actions =
        vec![Action::Replace { path: "config.toml".into(), text: token, unchanged: None }];
    assert!(ledger.raise(&draft).unwrap_err().to_string().contains("holds a secret"));
}
