//! What a file's name says about whether it can be made again.

use std::ffi::OsStr;
use std::path::Path;

use base::paths;
use base::text::among;

use crate::{pattern, table};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Only tools write these, so they can always be made again.
    Generated,
    /// Usually build output or scratch space, but some projects keep their work under the same name.
    Output,
    Secret,
    /// A database, or what users of the software put into it.
    Data,
}

/// Each kind with its names and its endings. The first that fits decides.
const KINDS: &[(Kind, &str, &str)] = &[
    (
        Kind::Generated,
        "node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv \
         venv .eggs .ipynb_checkpoints htmlcov .coverage .nyc_output .next .nuxt .svelte-kit .astro .angular .turbo \
         .parcel-cache .vite .docusaurus .expo .eslintcache .sass-cache .gradle .dart_tool .stack-work \
         dist-newstyle .zig-cache zig-out _build .build DerivedData Pods CMakeFiles CMakeCache.txt .terraform \
         storybook-static playwright-report test-results coverage.out coverage.xml lcov.info nohup.out a.out \
         .DS_Store Thumbs.db",
        ".pyc .pyo .o .a .so .dylib .class .rlib .egg-info .tsbuildinfo .log .tmp .swp .swo .pid .orig .rej .profraw \
         .gcda .gcno .prof .test .snap.new .js.map .css.map ~",
    ),
    (
        Kind::Output,
        "target dist build out output .output bin obj coverage vendor deps tmp temp .tmp cache .cache logs log \
         generated gen _site",
        ".tgz .whl .jar .exe .wasm .min.js",
    ),
    (
        Kind::Data,
        "data db pgdata postgres-data mysql-data uploads backups backup storage media PG_VERSION",
        ".db .sqlite .sqlite3 .db3 .duckdb .mdb .rdb .realm .db-wal .sqlite-wal .sqlite3-wal .dump .tfstate .tfstate.backup",
    ),
];

/// Endings of files that people write or collect, and builds seldom make.
const DOCUMENTS: &str = "md txt rst org pdf doc docx xls xlsx odt csv tsv jsonl parquet ipynb sql json yml yaml toml ini \
    conf cfg local png jpg jpeg psd mp4 zip ckpt pt safetensors sh py";

/// Endings that show a word of a sentence to be the name of a file.
const ENDINGS: &str = "rs go py js jsx mjs cjs ts tsx rb java kt swift c h cc cpp hpp cs php ex exs sh sql \
    html css scss vue svelte md mdx rst txt json jsonl yml yaml toml ini cfg conf xml csv lock tf proto \
    graphql prisma gradle dart lua db pdf env example mod";

/// Folders that belong to the system, even where the project is `/`.
pub const SYSTEM: &str = "/bin /boot /dev /etc /lib /lib64 /opt /proc /run /sbin /sys /usr /var /Applications /Library \
    /System /private";

pub fn has_known_ending(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| among(ending, ENDINGS))
}

/// Whether `inner`, a path within a project, is in a folder that holds other work trees.
pub fn is_in_worktree(inner: &Path) -> bool {
    inner.iter().any(|name| name == "worktrees" || name == ".worktrees")
}

pub fn is_document(name: &str) -> bool {
    name.contains(".local.")
        || name.rsplit_once('.').is_some_and(|(_, ending)| among(&ending.to_lowercase(), DOCUMENTS))
}

pub fn is_script(path: impl AsRef<Path>) -> bool {
    let endings = "sh bash py js mjs cjs jsx ts mts cts tsx rb pl php";
    path.as_ref().extension().is_some_and(|ending| among(&ending.to_string_lossy(), endings))
}

/// Whether a folder's name says that nothing in it is meant to last.
pub fn is_temp_folder(name: &OsStr) -> bool {
    among(&name.to_string_lossy().to_lowercase(), "tmp .tmp temp scratch scratchpad")
}

pub fn of(name: &str) -> Option<Kind> {
    let fits = |names, endings: &str| {
        among(name, names) || endings.split_ascii_whitespace().any(|end| name.ends_with(end))
    };
    if base::secrets::is_secrets_file(name) {
        return Some(Kind::Secret);
    }
    let by_row = among(name, table::generated()).then_some(Kind::Generated);
    by_row.or_else(|| KINDS.iter().find(|(_, names, endings)| fits(names, endings)).map(|(kind, ..)| *kind))
}

/// Whether one of the config's `patterns` fits the name of `path`, or all of it from the project's root.
pub fn is_listed(patterns: &[String], path: &Path) -> bool {
    let names = [paths::name(path), &path.to_string_lossy()];
    patterns.iter().any(|written| names.iter().any(|name| pattern::matches(written.trim_matches('/'), name)))
}

/// Whether some part of `path` is named like scratch space or build output. For when nothing else is known.
pub fn is_scratch(path: &Path) -> bool {
    let throwaway =
        |name: &str| matches!(of(name), Some(Kind::Generated | Kind::Output)) && !among(name, "bin vendor");
    let mut names = path.iter().filter_map(|name| name.to_str());
    // The folders above a project say nothing about it, so a name counts only near the end.
    names.clone().rev().take(3).any(throwaway) || names.nth(1).is_some_and(|top| top == "tmp")
}

pub fn is_database(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| among(&ending.to_string_lossy(), "db sqlite sqlite3 db3 duckdb rdb mdb realm"))
}

/// Whether a path is named as a place for a spare copy.
pub fn is_aside(path: &Path) -> bool {
    crate::mcp::has_word(&path.to_string_lossy(), "backup backups bak new copy old incoming")
}
