//! The lines by which programs report how they did. `samples.txt` has a sample for each runner.

use base::fact::Topic::{self, *};

/// The lines of one program, as [patterns](super::pattern) with `|` between them.
#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// [`Topic::Wrapper`] for lines that could be about anything.
    pub topic: Topic,
    /// Lines with counts of tests.
    pub tally: &'static str,
    pub pass: &'static str,
    pub fail: &'static str,
    /// Lines that say that there was nothing to do.
    pub idle: &'static str,
}

const fn runner(
    name: &'static str,
    tally: &'static str,
    pass: &'static str,
    fail: &'static str,
    idle: &'static str,
) -> Dialect {
    Dialect { name, topic: Tests, tally, pass, fail, idle }
}

const fn program(name: &'static str, topic: Topic, pass: &'static str, fail: &'static str) -> Dialect {
    Dialect { name, topic, tally: "", pass, fail, idle: "" }
}

/// Runners that report on each package or binary apart, so that a part of their output is a part of the run.
pub const PIECEMEAL: &str = "cargo go dotnet";

/// A line belongs to the first dialect that matches it.
pub const DIALECTS: &[Dialect] = &[
    runner("cargo", "test result: *", "", "error: test failed*|error: doctest failed*|test * ... FAILED", ""),
    runner("nextest", "Summary [*] {n}* run: *", "", "error: test run failed", "error: no tests to run*"),
    runner(
        "go",
        "",
        "ok * (cached)*|ok * {n}.{n}s|ok * {n}.{n}s coverage*|--- PASS: *",
        "FAIL|FAIL * {n}.{n}s|FAIL * [*failed]|--- FAIL: *|panic: test timed out*",
        "*[no test files]|*[no tests to run]|testing: warning: no tests to run",
    ),
    runner(
        "jest",
        "Tests: {n} * total",
        "",
        "Test Suites: {+} failed*|FAIL *.test.*|FAIL *.spec.*",
        "No tests found*",
    ),
    runner(
        "vitest",
        "Tests {n} *({n})",
        "",
        "Test Files {+} failed*|Errors {+} error*",
        "No test files found*|Tests no tests",
    ),
    runner("mocha", "{n} passing*|{n} failing|{n} pending", "", "", ""),
    runner("bun", "{n} pass|{n} fail|{n} skip", "", "(fail) *", "*did not match any test files*"),
    runner("node", "# pass {n}|# fail {n}|# skipped {n}|ℹ pass {n}|ℹ fail {n}|ℹ skipped {n}", "", "", ""),
    runner("deno", "ok * {n} passed * {n} failed*|FAILED * {n} passed * {n} failed*", "", "", ""),
    runner("playwright", "{n} passed (*)|{n} failed|{n} skipped", "", "", "Error: No tests found*"),
    runner(
        "pytest",
        "{n} passed* in {n}*|{n} failed* in {n}*|{n} skipped* in {n}*|{n} deselected* in {n}*|{n} error in {n}*s|\
         {n} errors in {n}*s|{n} warning*, {n} error* in {n}*s",
        "",
        "FAILED *::*|ERROR *.py*|*Interrupted: {+} error*",
        "no tests ran*|collected 0 items",
    ),
    runner(
        "unittest",
        "Ran {n} test in *|Ran {n} tests in *|OK (skipped=*|FAILED (*=*)",
        "",
        "",
        "NO TESTS RAN",
    ),
    runner(
        "maven",
        "Tests run: {n}, Failures: {n}, Errors: {n}, Skipped: {n}",
        "",
        "*<<< FAILURE!*|*<<< ERROR!*",
        "Tests are skipped.|No tests to run.",
    ),
    runner(
        "gradle",
        "{n} tests completed, *|{n} test completed, *",
        "",
        "> Task *:test FAILED|* > * FAILED",
        "> Task :test NO-SOURCE|> Task :test SKIPPED",
    ),
    runner(
        "dotnet",
        "Passed! - Failed: *|Failed! - Failed: *|Test summary: total: *",
        "Test Run Successful.",
        "Test Run Failed.",
        "No test is available*|No test matches*",
    ),
    runner("rspec", "{n} example*, {n} failure*", "", "", "No examples found."),
    runner("minitest", "{n} runs, {n} assertions, *", "", "", ""),
    runner(
        "phpunit",
        "OK ({n} test*|Tests: {n}, Assertions: *|Tests: *({n} assertions)",
        "",
        "FAILURES!|ERRORS!",
        "No tests executed!",
    ),
    runner(
        "swift",
        "Executed {n} test*, with *|*Test run with {n} test* passed*",
        "",
        "*Test run with * failed*|Test Suite * failed at *|*TEST FAILED *",
        "",
    ),
    runner("ctest", "{n}% tests passed*", "", "The following tests FAILED:", "No tests were found!!!"),
    runner("googletest", "", "[ PASSED ] {+} test*", "[ FAILED ] *", "[ PASSED ] 0 tests."),
    runner(
        "exunit",
        "{n} test*, {n} failure*|{n} doctest*, {n} failure*",
        "",
        "",
        "There are no tests to run",
    ),
    runner("prove", "", "All tests successful.", "Result: FAIL", "Result: NOTESTS"),
    // A hook of pre-commit's that fails shows its own output, and one that passes only its name.
    runner(
        "pre-commit",
        "",
        "*pytest*...Passed|*jest*...Passed|*rspec*...Passed|*test..*Passed|*tests..*Passed|*Tests..*Passed|*test suite..*Passed",
        "",
        "",
    ),
    program(
        "pre-commit",
        Types,
        "*mypy*...Passed|*pyright*...Passed|tsc*...Passed|*type*check*...Passed",
        "",
    ),
    program(
        "pre-commit",
        Lint,
        "*lint*...Passed|*clippy*...Passed|*flake8*...Passed|*rubocop*...Passed|ruff..*Passed|ruff*check*...Passed|ruff (*...Passed",
        "",
    ),
    runner(
        "plain",
        "{n} of {n} tests passed*|{n}/{n} tests passed*|{n}/{n} passed*|{n} passed|{n} passed, {n} *|{n} failed, {n} *|{n} tests passed*|{n} tests failed*",
        "*All tests passed*",
        "not ok {n}*|FAIL: *|[FAIL] *|*, {+} FAILED*",
        "no tests*|No tests*",
    ),
    program("tsc", Types, "Found 0 errors*", "*error TS{n}:*|Type error: *"),
    program("mypy", Types, "Success: no issues found*", "Found {+} error* in {n} file*|*.py:{n}: error: *"),
    program("pyright", Types, "0 errors, {n} warning*", "{+} error*, {n} warning*, {n} information*"),
    program(
        "ruff",
        Lint,
        "All checks passed!|Found {n} error* fixed, 0 remaining).",
        "Found {+} error.|Found {+} errors.|Found {+} error*, {+} remaining).",
    ),
    program("flake8", Lint, "", "*.py:{n}:{n}: E{n}*|*.py:{n}:{n}: F{n}*"),
    program(
        "eslint",
        Lint,
        "*{n} problem* (0 errors, *",
        "*{n} problem* ({+} error*|{n}:{n} error *|ESLint found too many warnings*",
    ),
    program("golangci-lint", Lint, "0 issues.", "{+} issues:"),
    program(
        "rubocop",
        Lint,
        "* inspected, no offenses detected*",
        "* inspected, {+} offense* detected|* inspected, {+} offense* detected, {n} offense* autocorrectable",
    ),
    program("rustc", Build, "Finished *target(s) in *", "error: could not compile*|error[E{n}]*"),
    program(
        "cc",
        Build,
        "",
        "*:{n}:{n}: error: *|*:{n}: error: *|*.go:{n}:{n}: *|*error CS{n}:*|*undefined reference to *",
    ),
    program(
        "build",
        Build,
        "BUILD SUCCESS*|Build succeeded*|*built in {n}*|*Compiled successfully*|Build complete!*",
        "BUILD FAIL*|Build FAILED*|Build failed*|Failed to compile*|error during build*|*compiled with {+} error*",
    ),
    program(
        "git commit",
        Commit,
        "[* *] *",
        "husky - * failed*|husky - * exited with code*|*...Failed|Aborting commit*|Author identity unknown|*failed to write commit object|no changes added to commit*|nothing added to commit*",
    ),
    program(
        "git push",
        Push,
        "*..* * -> *|*[new branch] * -> *|*[new tag] * -> *|Everything up-to-date",
        "error: failed to push*|! [*rejected]*|fatal: *no upstream branch*|fatal: Could not read from remote*|fatal: unable to access*|fatal: Authentication failed*|error: src refspec*",
    ),
    program(
        "git merge",
        Merge,
        "Merge made by*|Fast-forward|Successfully rebased*|*erged pull request*",
        "CONFLICT (*|Automatic merge failed*|*is not mergeable*|*Not possible to fast-forward*",
    ),
    program(
        "forge",
        PullRequest,
        "https://*/pull/{n}|https://*/merge_requests/{n}",
        "pull request create failed*",
    ),
    program(
        "deploy",
        Deploy,
        "*successfully rolled out|Apply complete!*",
        "*UPGRADE FAILED*|*exceeded its progress deadline|*eployment failed*|*eploy failed*|Error from server*",
    ),
    program(
        "runner",
        Wrapper,
        "",
        "make*: *Error {+}|npm ERR! *|npm error *|*ELIFECYCLE*|error Command failed*|error: script * exited with code {+}|\
         ERROR task failed|error: Recipe * failed*|*Failed to run task*|Traceback (most recent call last):|Segmentation fault*",
    ),
];
