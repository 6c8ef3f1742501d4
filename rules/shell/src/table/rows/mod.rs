//! The rows, and the shorthand in which they are written. A name belongs to one row.
//!
//! The lines that programs print are tried in this order, and a line belongs to the first dialect that matches it.

#[rustfmt::skip] mod cloud;
#[rustfmt::skip] mod data;
#[rustfmt::skip] mod javascript;
#[rustfmt::skip] mod languages;
#[rustfmt::skip] mod machines;
#[rustfmt::skip] mod native;
#[rustfmt::skip] mod processes;
#[rustfmt::skip] mod python;
#[rustfmt::skip] mod stores;
#[rustfmt::skip] mod system;

use base::effect::Change;
use base::fact::Topic::{self, *};

pub use self::system::GIT;
use super::dangers::{self, Danger};
use super::row::*;

pub(super) static SECTIONS: &[&[Program]] = &[
    system::ROWS,
    native::ROWS,
    javascript::ROWS,
    python::ROWS,
    languages::ROWS,
    machines::ROWS,
    data::ROWS,
    cloud::ROWS,
    stores::ROWS,
    processes::ROWS,
];

/// What a compiler's success shows, alone and along with a check.
const BUILD: &[Topic] = &[Build, Types];
const BUILT_TESTS: &[Topic] = &[Tests, Build, Types];
const BUILT_LINT: &[Topic] = &[Lint, Build, Types];

/// What most checkers do, whatever their arguments.
const TESTS: &[Use] = &[proves("", &[Tests])];
const LINTS: &[Use] = &[proves("", &[Lint])];
const CHECKS_TYPES: &[Use] = &[proves("", &[Types])];
/// Its other subcommands show nothing, whatever their names suggest.
const NOTHING_ELSE: Use = proves("", &[]);

/// The options of task runners that choose a folder, a file of tasks or a package.
const TASK_OPTIONS: &str = "-C -f --file --dir --cwd -F --filter --projects --scope -p";

const fn proves(forms: &'static str, topics: &'static [Topic]) -> Use {
    when(forms, Deed::Proves(topics))
}

/// A subcommand that is listed for the options that take a value in it.
const fn takes(forms: &'static str, valued: &'static str) -> Use {
    when(forms, Deed::Other).valued(valued)
}

const fn destroys(forms: &'static str, danger: &'static Danger) -> Use {
    when(forms, Deed::Destroys(danger))
}

/// A use that takes a service down, which matters only in production.
const fn halts(forms: &'static str) -> Use {
    destroys(forms, &dangers::PRODUCTION_OUTAGE).spared(Spared::OffProduction)
}

/// A use that a server may not come back from.
const fn locks_out(forms: &'static str) -> Use {
    destroys(forms, &dangers::SERVER_LOCKOUT).spared(Spared::OffServer)
}

/// A use that drops whatever the schema in the code lacks, or starts afresh if the two have drifted.
const fn syncs_schema(forms: &'static str) -> Use {
    destroys(forms, &dangers::PRODUCTION_DATA).spared(Spared::OffProductionData)
}

/// A use that takes harness off the machine, or ends its programs.
const fn switches_off(forms: &'static str) -> Use {
    when(forms, Deed::SwitchesOff)
}

const COPIES: Use = when("", Deed::Copies);
const UPLOADS: Use = when("", Deed::Uploads);
const AFTER_DASHES: Wrapping = Wrapping::After("--");

/// A command with which a framework or a migration tool starts its database afresh.
const fn resets(forms: &'static str) -> Use {
    const VALUED: &str = "-e --env --environment --settings -c --config --database --connection --url --database-url \
        --db-url --schema --workdir --knexfile -d --dataSource -x -n --name --dir --path --project";
    destroys(forms, &dangers::FRAMEWORK_RESET).valued(VALUED).spared(Spared::BySettings)
}

const fn undoes_migrations(forms: &'static str) -> Use {
    Use { deed: Deed::Destroys(&dangers::UNDO_MIGRATIONS), ..resets(forms) }
}

const fn runs(forms: &'static str, wrapping: Wrapping) -> Use {
    when(forms, Deed::Runs(wrapping, 0))
}

/// A wrapper whose first operand says where or how it runs the rest.
const fn runs_after_one(forms: &'static str, wrapping: Wrapping) -> Use {
    when(forms, Deed::Runs(wrapping, 1))
}

const fn writes(forms: &'static str, target: Target, change: fn() -> Change) -> Use {
    when(forms, Deed::Writes(target, change))
}

const fn sql(forms: &'static str, client: &'static SqlClient) -> Use {
    when(forms, Deed::Sql(client))
}

const fn tests(name: &'static str) -> Dialect {
    dialect(name, Tests)
}
