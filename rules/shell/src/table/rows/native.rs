//! Rust, Go, Swift, C and their like.

use super::Language::{Go, Rust};
use super::Role::NoRunner;
use super::*;

const CRATES: Registry =
    Registry { name: "cargo", hosts: "crates.io index.crates.io", manifest: "Cargo.toml", look_up: "cargo search" };
const RESETS: Use = resets("database|db drop|reset").called("sqlx");
const COMPILES: &[Use] = &[proves("", BUILD)];

pub(super) const ROWS: &[Program] = &[
    program("cargo cross").language(Some(Rust)).spelling(Spelling::Toolchain).dry_run("publish -n")
        .caches(".cargo/registry .cargo/git").generates("Cargo.lock")
        .launcher(Some(&launcher("-F --features --profile --target --target-dir -j --jobs --color")
            .named_by("--bin --example -p --package --manifest-path")))
        .valued("-C -Z --config --manifest-path -p --package --bin").flags("-q -v --locked --offline --frozen")
        .does(&[
            proves("test|t|nextest|llvm-cov|tarpaulin|insta", BUILT_TESTS).called("nextest")
                .like(&["cargo +nightly --color never test"]).unlike(&["cargo --locked fmt test"]),
            proves("clippy", BUILT_LINT).called("clippy"),
            proves("build|b|check|c|install|run", BUILD),
            proves("release", &[Release]),
            NOTHING_ELSE,
            when("publish", Deed::Publishes(&CRATES)).valued("--registry --token --index")
                .like(&["cargo publish -p app"]).unlike(&["cargo publish -n"]),
            when("search|info", Deed::LooksUp(&CRATES)),
            switches_off("uninstall .. harness|harness@*, uninstall -p=harness|--package=harness|--bin=harness"),
            destroys("yank !--undo", &dangers::UNPUBLISH)
                .like(&["cargo yank --version 1.0.0"]).unlike(&["cargo yank --undo --version 1.0.0"]),
            resets("database|db drop|reset, sqlx database|db drop|reset").called("sqlx")
                .like(&["cargo sqlx database reset -y"]),
        ])
        .prints(&[
            tests("cargo").piecemeal(true).compiles(true).tally("test result: *")
                .fail("error: test failed*|error: doctest failed*|test * ... FAILED"),
            tests("nextest").idle("error: no tests to run*").tally("Summary [*] {n}* run: *")
                .fail("error: test run failed"),
        ]),
    program("rustc").role(NoRunner).does(COMPILES).prints(&[
        dialect("rustc", Build).fail("error: could not compile*|error[E{n}]*").pass("Finished *target(s) in *"),
    ]),
    program("rustup").does(&[runs_after_one("run", Wrapping::Here)]),
    program("sqlx").does(&[RESETS.like(&["sqlx db drop"])]),
    program("diesel").does(&[
        RESETS.like(&["diesel database reset"]),
        undoes_migrations("migration revert|redo -a|--all").like(&["diesel migration revert --all"]),
    ]),
    program("sea-orm-cli").does(&[resets("migrate fresh|refresh|reset").like(&["sea-orm-cli migrate fresh"])]),

    program("go").language(Some(Go)).spelling(Spelling::SingleDash).valued("-C").dry_run("test|build|install|vet -n").caches("go/pkg").generates("go.sum")
        .launcher(Some(&launcher("-tags -ldflags -gcflags -mod -modfile -exec -p")))
        .does(&[
            proves("test", BUILT_TESTS).like(&["go -C api test ./..."]).unlike(&["go test -n ./..."]),
            proves("build|install|run", BUILD),
            proves("vet", BUILT_LINT).called("vet"),
            NOTHING_ELSE,
        ])
        .prints(&[tests("go").piecemeal(true).compiles(true)
            .idle("*[no test files]|*[no tests to run]|testing: warning: no tests to run")
            .fail("FAIL|FAIL * {n}.{n}s|FAIL * [*failed]|--- FAIL: *|panic: test timed out*")
            .pass("ok * (cached)*|ok * {n}.{n}s|ok * {n}.{n}s coverage*|--- PASS: *")]),
    program("gotestsum ginkgo").language(Some(Go)).does(&[proves("", BUILT_TESTS)])
        .prints(&[tests("gotestsum").tally("DONE {n} test* in {n}*s")]),
    // The linter's name at the end of a line tells its findings from the compiler's errors, which it passes on.
    program("golangci-lint staticcheck").language(Some(Go)).does(&[proves("", BUILT_LINT)]).prints(&[
        dialect("cc", Build).fail("*.go:{n}:{n}: * (typecheck)"),
        dialect("golangci-lint", Lint).fail("{+} issues:|*.go:{n}:{n}: * ({w})").pass("0 issues."),
    ]),
    program("goreleaser").does(&[proves("release|publish", &[Release])]),
    program("rustfmt goimports clang-format").role(NoRunner),

    program("swift").launcher(Some(&launcher("-c --configuration --package-path")))
        .does(&[proves("test", BUILT_TESTS).called("xctest"), proves("build|run", BUILD), NOTHING_ELSE])
        .prints(&[
            tests("xctest").tally("Executed {n} test*, with *")
                .fail("*.swift:{n}: error: * : *|Test Suite * failed at *|*TEST FAILED *"),
            // `swift test` always ends with this one's summary, which is empty if the tests are all XCTest's.
            tests("swift-testing").tally("*Test run with {+} test* passed*").aside("*Test run with 0 tests* passed*")
                .fail("*Test run with * failed*"),
        ]),
    program("swiftlint clang-tidy").does(LINTS),

    program("gcc g++ cc c++ clang clang++ javac kotlinc swiftc").role(NoRunner).caches(".ccache").does(COMPILES),
    program("msbuild ninja cmake").does(COMPILES),
    program("zig bazel bazelisk").does(&[proves("test", BUILT_TESTS), proves("build", BUILD)]),
    program("stack cabal meson").does(&[proves("test", BUILT_TESTS)]),
    program("ctest").dry_run("-N").does(TESTS).prints(&[tests("ctest").idle("No tests were found!!!")
        .tally("{n}% tests passed*").fail("The following tests FAILED:|Errors while running CTest")]),
    program("googletest gtest").does(TESTS)
        .prints(&[tests("googletest").tally("[ PASSED ] {n} test*").fail("[ FAILED ] *|{+} FAILED TEST*")]),
    program("catch2").does(TESTS).prints(&[tests("catch2").idle("No tests ran")
        .tally("All tests passed ({n} assertion* in {n} test case*|test cases: {n} *")]),
];
