//! The lines by which programs report how they did. `samples/` has the output that they were taken from.

use base::fact::Topic::{Build, Commit, Deploy, Merge, PullRequest, Push, Tests, Wrapper};
use shell::table::{self, Dialect, dialect};

/// A line belongs to the first dialect that matches it, so a program's own come before those that many share.
pub fn dialects() -> impl Iterator<Item = &'static Dialect> {
    table::rows().flat_map(|row| row.prints).chain(SHARED)
}

const SHARED: &[Dialect] = &[
    // What home-made scripts print, and TAP.
    dialect("plain", Tests)
        .idle("no tests*|No tests*")
        .tally(
            "{n} of {n} tests passed*|{n}/{n} tests passed*|{n}/{n} passed*|{n}/{n} ALL PASSED*|{n}/{n} {w} passed*|{n} passed|\
            {n} passed, {n} *|{n} ok, {n} failed*|{n} failed, {n} *|{n} tests passed*|{n} tests failed*",
        )
        .fail("not ok {n}*|FAIL: *|[FAIL] *|*, {+} FAILED*")
        .pass("*All tests passed*"),
    dialect("cc", Build).fail(
        "*:{n}: error: *|*:{n}: fatal error: *|*.go:{n}:{n}: *|*error CS{n}:*|\
            *undefined reference to *|Compilation error in file *|error: fatalError",
    ),
    dialect("build", Build)
        .fail(
            "BUILD FAIL*|Build FAILED*|Build failed*|{+} Error(s)|Failed to compile*|\
            error during build*|*compiled with {+} error*|\
            Next.js build worker exited with code: {+}*|[Help 1] http*/MAVEN/*",
        )
        .pass(
            "BUILD SUCCESS*|Build succeeded*|*built in {n}*|*Compiled successfully*|\
            * compiled successfully in {n}*|Build complete!*",
        ),
    dialect("git commit", Commit)
        .fail(
            "husky - * failed*|husky - * exited with code*|*...Failed|Aborting commit*|\
            Author identity unknown|*failed to write commit object|no changes added to commit*|\
            nothing added to commit*",
        )
        .pass("[* *] *"),
    dialect("git push", Push)
        .fail(
            "error: failed to push*|! [*rejected]*|fatal: *no upstream branch*|\
            fatal: Could not read from remote*|fatal: unable to access*|\
            fatal: Authentication failed*|error: src refspec*",
        )
        .pass("*..* * -> *|*[new branch] * -> *|*[new tag] * -> *|Everything up-to-date"),
    dialect("git merge", Merge)
        .fail("CONFLICT (*|Automatic merge failed*|*is not mergeable*|*Not possible to fast-forward*")
        .pass("Merge made by*|Fast-forward|Successfully rebased*|*erged pull request*"),
    dialect("forge", PullRequest)
        .fail("pull request create failed*")
        .pass("https://*/pull/{n}|https://*/merge_requests/{n}"),
    dialect("deploy", Deploy)
        .fail(
            "*UPGRADE FAILED*|*exceeded its progress deadline|*eployment failed*|*eploy failed*|\
            Error from server*",
        )
        .pass("*successfully rolled out|Apply complete!*"),
    dialect("runner", Wrapper).fail(
        "make*: *Error {+}|ninja: build stopped*|npm ERR! *|npm error *|*ELIFECYCLE*|\
            *ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL*|error Command failed*|\
            error: script * exited with code {+}|ERROR task failed|ERROR run failed: *|\
            error: Recipe * failed*|*Failed to run task*|evaluation failed :(*|\
            nox > Session * failed.|Traceback (most recent call last):|Segmentation fault*",
    ),
];
