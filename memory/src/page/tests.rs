//! What gets a place on the page.

use chrono::TimeDelta;

use super::*;
use crate::scratch::Scratch;

/// The page in the project `app`, with ten prompts in each other project so many days ago.
fn page(store: &Scratch, budget: usize, others: &[(&str, i64)]) -> Page {
    let busy = |(name, days): &(&str, i64)| Activity {
        root: format!("/work-of-a-test/{name}").into(),
        at: Utc::now() - TimeDelta::days(*days),
        count: 10,
    };
    let project = Project::containing("/work-of-a-test/app".as_ref());
    let reader = PageFor { project: &project, budget, loads: &|origin| origin == "loaded" };
    Page::lay_out(
        store.home(),
        &Catalog::load(store).notes,
        &others.iter().map(busy).collect::<Vec<_>>(),
        &Audience::Everyone,
        &reader,
    )
}

#[test]
fn pinned_notes_come_first_then_the_project_then_weight_and_recency() {
    let store = Scratch::new();
    for (name, fields) in [
        ("old", "updated: 2020-01-01"),
        ("new", "type: win"),
        ("heavy", "weight: 3\nupdated: 2020-01-01"),
        ("ours", "project: App\nsource: [a.tf, b.tf]"),
        ("pin", "pinned: true\nweight: 0.1"),
        ("expired", "expires: 2020-01-01\npinned: true"),
        ("retired", "retired: true"),
        ("idle", "project: idle"),
        ("twice", "origin: loaded"),
    ] {
        store.note(name, &format!("description: A fact\n{fields}"));
    }
    let page = page(&store, 23_000, &[]);
    assert_eq!(
        page.text.strip_prefix(TITLE).unwrap(),
        "\n\n## Pinned\n- A fact (pin)\n\n## This project: app\n- A fact (ours, see a.tf, b.tf)\n\n\
         ## Everywhere\n- A fact (heavy)\n- A fact (new, win)\n- A fact (old)"
    );
    assert_eq!(page.notes.iter().filter(|note| !note.shown).count(), 4);
}

#[test]
fn projects_share_the_budget_by_their_activity() {
    let store = Scratch::new();
    for project in ["app", "hot", "old"] {
        for number in 100..200 {
            store.note(&format!("{project}{number}"), &format!("description: A fact\nproject: {project}"));
        }
    }
    let text = page(&store, 2_600, &[("hot", 0), ("old", 7)]).text;
    assert_eq!(["(app", "(hot", "(old"].map(|project| text.matches(project).count()), [65, 43, 21]);
    assert!(text.ends_with("171 more notes did not fit."));
    for budget in (0..3_000).step_by(37) {
        assert!(page(&store, budget, &[("hot", 0)]).text.len() <= budget);
    }
}
