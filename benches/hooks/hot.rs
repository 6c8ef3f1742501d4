//! Listing the functions that everyday calls run, for `build.rs` to link side by side.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::{Captures, Regex};
use support::{Output, binary};

use crate::cases::{self, GUARD, RECORD};
use crate::measure::under;
use crate::world::{self, Size, World};

const LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/hooks/hot-functions.txt");

/// Traced beside the benchmark's own cases, so that the list serves more than those.
const EVERYDAY: &[&str] = &[
    "ls -la src && cat Cargo.toml | head -40",
    "grep -rn 'fn login' src --include='*.rs' 2>/dev/null | sort",
    "sed -n '1,80p' src/lib.rs",
    "find . -name '*.rs' -not -path './target/*'",
    "git log --oneline -5; git diff --stat",
    "git add src && git commit -m \"$(cat <<'EOF'\nEnd the session\nEOF\n)\"",
    "uv run pytest -q tests/ 2>&1 | tail -5",
    "mkdir -p docs && echo done > /tmp/out.txt",
];

pub fn write_list() {
    let world = World::new(Size::USUAL);
    let mut calls = vec![(RECORD, world::edited(world.scene.path("src/lib.rs")))];
    calls.extend(cases::all(&world).into_iter().map(|case| (case.hook, case.fields)));
    for command in EVERYDAY {
        calls.extend([(GUARD, cases::bash(command)), (RECORD, cases::ran(command, "Done."))]);
    }
    let agent = world.agent();
    let [guard, record] = [(GUARD, "harness-guard"), (RECORD, "harness-record")].map(|(wanted, program)| {
        // Twice, since a second write to a file takes other paths than the first.
        for (hook, fields) in calls.iter().chain(&calls).filter(|(hook, _)| *hook == wanted) {
            hook.run(trace, &agent, fields);
        }
        patterns(&with_aliases(&take_traced(&world.scene.home), program))
    });
    assert!(guard.contains("main\n"), "the hooks have no symbols: set CARGO_PROFILE_BENCH_STRIP=false");
    println!("{} functions are in {LIST}", guard.union(&record).count());
    let paragraphs: [String; 2] =
        [guard.iter().cloned().collect(), record.difference(&guard).cloned().collect()];
    fs::write(LIST, paragraphs.join("\n")).unwrap();
}

/// The functions in the traces, which are then removed.
fn take_traced(home: &Path) -> BTreeSet<String> {
    // Callgrind marks a recursive call with a quote.
    let function = Regex::new(r"(?m)^fn=([A-Za-z_][\w.$]*)(?:'\d+)?$").unwrap();
    let mut names = BTreeSet::new();
    let files = fs::read_dir(home).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "trace")) {
        names.extend(
            function.captures_iter(&fs::read_to_string(&file).unwrap()).map(|found| found[1].to_owned()),
        );
        fs::remove_file(file).unwrap();
    }
    names
}

/// Functions with the same code are merged. A trace may give any of their names, and the linker knows only one.
fn with_aliases(names: &BTreeSet<String>, program: &str) -> Vec<String> {
    let table = Output::of(Command::new("nm").arg(binary(program)), "").success();
    let symbols =
        || table.lines().filter_map(|line| Some((line.split_once(' ')?.0, line.rsplit_once(' ')?.1)));
    let addresses: BTreeSet<_> =
        symbols().filter(|(_, name)| names.contains(*name)).map(|(at, _)| at).collect();
    symbols().filter(|(at, _)| addresses.contains(at)).map(|(_, name)| name.to_owned()).collect()
}

/// A line for each name, with `*` for what differs from one build to the next: each crate's hash, the references back
/// into the name, and the crate that happened to instantiate a generic function.
fn patterns(names: &[String]) -> BTreeSet<String> {
    let varying = Regex::new(r"(Cs)[0-9a-zA-Z]{8,11}_|(B)[0-9a-zA-Z]{0,2}_").unwrap();
    let last_crate = Regex::new(r"(?:Cs\*_(\d+)([a-z]\w*)|B\*_)$").unwrap();
    let pattern = |name: &String| {
        let name = varying.replace_all(name, "$1$2*_");
        let is_instantiator = |found: &Captures| {
            found.get(1).is_none_or(|length| length.as_str().parse() == Ok(found[2].len()))
        };
        match last_crate.captures(&name).filter(is_instantiator) {
            Some(found) => format!("{}*\n", &name[..found.get_match().start()]),
            None => format!("{name}\n"),
        }
    };
    names.iter().map(pattern).collect()
}

/// Runs a hook under valgrind, which leaves a trace in the home.
fn trace(command: Command, input: &str) -> (f64, String) {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
    valgrind.arg("--callgrind-out-file=%q{HOME}/%p.trace");
    (0.0, Output::of(under(&mut valgrind, &command), input).success())
}
