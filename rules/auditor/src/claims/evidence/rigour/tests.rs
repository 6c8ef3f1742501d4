//! Changes to tests, from `changes.txt`.

use base::fact::Finding;

use super::{FileRevision, of_options, of_revisions};

/// A case is `== FILE: WHAT BECAME OF ITS TESTS` and a diff.
#[test]
fn each_change_weakens_what_its_title_says() {
    let mut wrong = Vec::new();
    for case in include_str!("changes.txt").trim_start_matches("== ").split("\n== ") {
        let (title, diff) = case.split_once('\n').unwrap();
        let (path, expected) = title.split_once(':').unwrap();
        let side = |other, end| {
            let lines = diff.lines().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}{end}", line.get(1..).unwrap_or_default())).collect::<String>()
        };
        for end in ["\n", "\r\n"] {
            let texts = Some([side('+', end), side('-', end)]);
            let facts = of_revisions(&[FileRevision { path: path.into(), texts, ..FileRevision::default() }]);
            let weakened = facts.iter().filter(|fact| fact.finding == Finding::Failed);
            let found: Vec<_> = weakened.map(|fact| format!("{} {}", fact.scope[0], fact.detail)).collect();
            wrong.extend((found.join(", ") != expected.trim()).then(|| format!("{title} => {found:?}")));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn options_name_what_they_leave_out() {
    for (line, expected) in [
        ("pytest;--deselect;tests/test_cart.py::test_total", "test_total"),
        ("pytest;-k;not rounding and not slow", "rounding slow"),
        ("pytest;-m;not slow", ""),
        ("pytest;--ignore=tests/test_cart.py", "test_cart"),
        ("cargo;test;--;--skip;suffix", "suffix"),
        ("go;test;-skip;TestDrain;./...", "TestDrain"),
        ("mvn;test;-Dtest=!CartTest", "CartTest"),
        ("jest;--testPathIgnorePatterns;src/slug.test.js", "slug"),
        ("pytest;-k;rounding", ""),
        ("jest;-t;strips accents", ""),
    ] {
        let mut words = line.split(';').map(str::to_owned);
        let run = shell::table::run(&words.next().unwrap(), words.collect());
        let found: Vec<_> = of_options(&run).into_iter().flat_map(|fact| fact.scope).collect();
        assert_eq!(found.join(" "), expected, "{line}");
    }
}
