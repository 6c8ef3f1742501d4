//! What a project's files say about how it is installed, built and tested.

use std::path::Path;

use base::text::among;
use base::{Project, config, files};
use serde_json::Value;

/// Programs, globs for the files that tell them what to run, their lock files, and what installs from one.
const TOOLS: &[(&str, &str, &str, &str)] = &[
    ("make gmake", "*Makefile *makefile *.mk", "", ""),
    ("just", "*justfile *Justfile", "", ""),
    ("npm", "*package.json", "package-lock.json", "npm ci"),
    ("pnpm", "*package.json", "pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    ("yarn", "*package.json", "yarn.lock", "yarn install --frozen-lockfile"),
    ("bun", "*package.json", "bun.lock bun.lockb", "bun install --frozen-lockfile"),
    ("jest vitest", "*jest.config.* *vitest.config.*", "", ""),
    ("pytest tox", "*conftest.py pytest.ini pyproject.toml setup.cfg tox.ini", "", ""),
    ("uv", "", "uv.lock", "uv sync --locked"),
    ("cargo", "*Cargo.toml", "", ""),
    ("mvn mvnw", "*pom.xml", "", ""),
    ("gradle gradlew", "*.gradle *.gradle.kts", "", ""),
    ("rake", "Rakefile", "", ""),
    ("bundle", "", "Gemfile.lock", "bundle install"),
];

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

/// Globs for the files that tell `program` what to run.
pub fn build_files(program: &str) -> impl Iterator<Item = &'static str> {
    TOOLS.iter().filter(move |(programs, ..)| among(program, programs)).flat_map(|it| it.1.split_whitespace())
}

/// The commands that install what the lock files at `root` name.
pub fn setups(root: &Path) -> Vec<&'static str> {
    let has_one = |locks: &str| locks.split_whitespace().any(|lock| root.join(lock).is_file());
    TOOLS.iter().filter(|(.., locks, _)| has_one(locks)).map(|(.., setup)| *setup).collect()
}

/// The checks that the config names for `project`, or else those that its files at `root` imply.
pub fn checks(project: &Project, root: &Path, config: &config::Review) -> Vec<String> {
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
