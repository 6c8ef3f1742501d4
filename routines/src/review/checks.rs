//! The free checks. A change that does not build or pass its tests is not worth a model's time yet.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base::child::{self, Bounded};
use base::{Project, config, files, git, secrets, text};
use serde_json::Value;

use super::copy::Copy;
use super::time_limit;

/// A file in the project's root, the start of a line that it must have, and the check that this implies.
const USUAL: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "[", "cargo test --workspace"),
    ("go.mod", "module", "go build ./... && go test ./..."),
    ("pytest.ini", "[pytest]", PYTEST),
    ("pyproject.toml", "[tool.pytest", PYTEST),
    ("setup.cfg", "[tool:pytest]", PYTEST),
    ("pom.xml", "", "mvn --batch-mode test"),
    ("gradlew", "", "./gradlew --no-daemon test"),
];
const PYTEST: &str = "PATH=.venv/bin:venv/bin:$PATH python3 -m pytest";

/// Runs each check in the copy, and gives their commands. The first that fails is an error.
pub(super) fn run(
    project: &Project,
    copy: &Copy,
    config: &config::Review,
    progress: &dyn Fn(&str),
) -> Result<Vec<String>> {
    let (name, checks) = (project.name(), of(project, copy.root(), config));
    if checks.is_empty() {
        progress(&format!(
            "No build or test is known for {name}. Name them under [review.checks] in config.toml."
        ));
    }
    for check in &checks {
        progress(&format!("Running `{check}`"));
        let mut command = child::shell(check);
        command.current_dir(copy.root()).envs(copy.env()).env("CI", "true");
        git::clear_redirects(&mut command);
        let bounded = Bounded::new(command, time_limit(config)).fenced(copy.fence().clone());
        let done = bounded.run().with_context(|| format!("cannot run `{check}`"))?;
        let said = [&done.stdout, &done.stderr]
            .map(|said| text::clip(&secrets::redact(said), 0, 2_000).trim().to_owned());
        ensure!(
            done.succeeded(),
            "`{check}` {}, so no reviewer was asked. Mend that first, or pass --no-checks.\n{}",
            done.end,
            said.join("\n").trim()
        );
    }
    copy.reset().map(|()| checks)
}

/// The checks that the config names for `project`, or else those that its files at `root` imply.
pub(crate) fn of(project: &Project, root: &Path, config: &config::Review) -> Vec<String> {
    let set = [&*project.name(), "*"].into_iter().find_map(|name| config.checks.get(name));
    set.cloned().unwrap_or_else(|| usual(root))
}

fn usual(root: &Path) -> Vec<String> {
    let read = |name| files::read_text(&root.join(name)).ok().flatten().unwrap_or_default();
    let has = |name, start| read(name).lines().any(|line| line.starts_with(start));
    if has("Makefile", "test:") {
        return vec!["make test".to_owned()];
    }
    let package: Value = serde_json::from_str(&read("package.json")).unwrap_or_default();
    // `npm init` writes a test script that only fails.
    let is_real = |script: &&str| {
        package["scripts"][script].as_str().is_some_and(|line| !line.contains("no test specified"))
    };
    let scripts = ["build", "test"].into_iter().filter(is_real).map(|script| format!("npm run {script}"));
    let others =
        USUAL.iter().filter(|(file, start, _)| has(file, start)).map(|(.., check)| (*check).to_owned());
    let mut checks: Vec<_> = scripts.chain(others).collect();
    checks.dedup();
    checks
}
