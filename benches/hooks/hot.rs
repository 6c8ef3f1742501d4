//! Listing the functions that everyday calls run, for `build.rs` to link side by side.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use support::Output;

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
    for (hook, fields) in calls.iter().filter(|(hook, _)| [GUARD, RECORD].contains(hook)) {
        hook.run(trace, &agent, fields);
    }

    let names = traced(&world.scene.home);
    assert!(names.contains("main\n"), "the hooks have no symbols: set CARGO_PROFILE_BENCH_STRIP=false");
    println!("{} functions are in {LIST}", names.len());
    fs::write(LIST, String::from_iter(names)).unwrap();
}

/// A line for each function in the traces, with `*` for the hash that differs from one build to the next.
fn traced(home: &Path) -> BTreeSet<String> {
    let files = fs::read_dir(home).unwrap().map(|entry| entry.unwrap().path());
    let traces = files.filter(|file| file.extension().is_some_and(|ending| ending == "trace"));
    let traces: String = traces.map(|file| fs::read_to_string(file).unwrap()).collect();
    // Callgrind marks a recursive call with a quote.
    let function = Regex::new(r"(?m)^fn=([A-Za-z_][\w.$]*)(?:'\d+)?$").unwrap();
    let hash = Regex::new(r"17h[0-9a-f]{16}E.*").unwrap();
    function.captures_iter(&traces).map(|found| format!("{}\n", hash.replace(&found[1], "17h*"))).collect()
}

/// Runs a hook under valgrind, which leaves a trace in the home.
fn trace(command: Command, input: &str) -> (f64, String) {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
    valgrind.arg("--callgrind-out-file=%q{HOME}/%p.trace");
    (0.0, Output::of(under(&mut valgrind, &command), input).success())
}
