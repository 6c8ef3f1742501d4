//! The files that decide whether a check passes. An idea that could change them would pass by doing so.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use base::effect::Run;
use base::paths;

use crate::improve::limits::{files_of, runs_in};
use crate::{git, toolchains};

/// Where tests are kept.
const TESTS: &str = "tests/ test/ spec/ */tests/* */test/* *__tests__/* *.test.* *.spec.* *_test.* *_spec.* test_*.py */test_*.py";

/// Globs for the project's tests, and for the scripts and build files that `checks` run.
pub(super) fn globs<'a>(root: &Path, checks: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut wanted: BTreeSet<_> = TESTS.split(' ').map(str::to_owned).collect();
    for run in checks.flat_map(|check| runs_in(root, check)) {
        let starters = run.through.iter().filter_map(|words| words.first());
        let programs = starters.chain([&run.program, &run.command.program]);
        wanted.extend(programs.flat_map(|program| toolchains::build_files(program)).map(str::to_owned));
        for file in files_of(&run) {
            let file = paths::normalize(&file);
            let file = file.strip_prefix(root).ok().map(|file| file.display().to_string());
            wanted.extend(file.filter(|file| !file.is_empty() && !is_under_test(&run, file)));
        }
    }
    let mut tracked = Vec::new();
    for glob in wanted {
        tracked.extend((!git::files(root, &["--", &glob])?.is_empty()).then_some(glob));
    }
    Ok(tracked)
}

/// What a script starts in turn may be the very thing to improve, unless its name says that it checks.
fn is_under_test(run: &Run, file: &str) -> bool {
    let is_script = |word: &String| run.cwd.as_ref().is_some_and(|cwd| cwd.join(word).is_file());
    let checks = ["test", "spec", "check", "lint", "verify"].iter().any(|word| file.contains(word));
    !checks && run.scripted && run.through.iter().any(|words| words.iter().take(2).any(is_script))
}
