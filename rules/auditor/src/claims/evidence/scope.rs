//! The arguments that narrow a test run to a part of the suite.

use base::effect::is_known;
use base::text::{among, contains_any};

/// Options whose value picks tests by their names, and those that pick them by a tag, a file or a package.
pub const BY_NAME: &str =
    "-k -run -t -g --grep --filter --tests --testNamePattern --test-name-pattern -Dtest --gtest_filter";
const BY_GROUP: &str = "-m -e --testPathPattern --testPathPatterns --example --test --package -R --spec --only --tag \
    --group -pl --testsuite --name";
/// Options that pick tests and take no value.
const SWITCHES: &str =
    "--lf --last-failed --onlyChanged --changed --only-failures --doc --failed --findRelatedTests";
/// Options that are known to take no value. After any other, a word may be its value and not a filter.
const FLAGS: &str = "-- -q -qq -v -vv -x -s -race -cover -short --quiet --verbose --release --workspace --all --all-features \
    --all-targets --lib --locked --offline --run --silent --coverage --runInBand --no-fail-fast --nocapture --exact --bail";
/// Operands that stand for the whole suite, or are subcommands.
const WHOLE: &str = ". ... test tests spec specs src __tests__ t run watch discover all clean";

/// The names, paths and patterns that `args` limit the run to.
pub fn of(program: &str, args: &[String]) -> Vec<String> {
    let is_filter = |option: &str| match (program, option) {
        ("cargo", "-p") => true,
        ("tox", "-e") => false,
        _ => among(option, BY_NAME) || among(option, BY_GROUP),
    };
    let valued = shell::table::row(program).valued;
    let is_flag = |option: &str| {
        among(option, FLAGS) && !among(option, valued) && (program, option) != ("dotnet", "-v")
    };
    let mut scope = Vec::new();
    for (at, arg) in args.iter().enumerate().filter(|(_, arg)| is_known(arg)) {
        let previous = at.checked_sub(1).map_or("", |at| &args[at]);
        let maybe_value = previous.starts_with('-') && !previous.contains('=') && !is_flag(previous);
        match arg.split_once('=') {
            Some((option, value)) if is_filter(option) => scope.push(value),
            _ if among(arg, SWITCHES) => scope.push(arg),
            _ if arg.starts_with('-') => {}
            _ if is_filter(previous) => scope.push(arg),
            None if !maybe_value || arg.contains("::") || is_test_file(arg) => scope.push(arg),
            _ => {}
        }
    }
    scope.into_iter().filter(|word| !is_whole(word)).take(8).map(str::to_owned).collect()
}

pub fn is_test_file(word: &str) -> bool {
    contains_any(word, ".test.|.spec.|_test.|_spec.|/test_")
}

/// A Go pattern such as `./internal/...` may well hold every package that has tests, and a .NET project every test.
fn is_whole(word: &str) -> bool {
    let bare = word.trim_start_matches("./").trim_matches('/');
    let top = match bare.split_once('/') {
        Some((folder, files)) if !files.contains('/') => {
            files == "..."
                || (among(folder, WHOLE) && (files.starts_with('*') || files.starts_with("test_*")))
        }
        _ => false,
    };
    top || bare.is_empty()
        || among(bare, WHOLE)
        || bare.contains("**")
        || [".sln", ".csproj", ".Tests"].iter().any(|end| bare.ends_with(end))
}
