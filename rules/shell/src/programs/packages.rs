//! The scripts in a `package.json`, and in those of a workspace's packages.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::paths;
use base::text::{Among, among, quote};
use serde::Deserialize;
use serde_json::Value;

use super::{ProgramCall, inline, scripts};
use crate::args::Args;
use crate::scope::Scope;
use crate::{Done, Shell, pattern, table};

/// Subcommands that neither run a script of the same name nor start a package's program.
const OWN_COMMANDS: &str = "install i ci add remove rm uninstall unlink link update up upgrade publish pack init create \
    list ls why outdated audit config cache store info view version dedupe prune patch pm";
/// The options that pick a workspace's packages, and those that pick them all.
const FILTERS: &str = "-w --workspace -F --filter --scope --include";
const ALL: &str = "-r --recursive --workspaces --ws";
/// The most packages of a workspace that are looked at.
const PACKAGE_LIMIT: usize = 200;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct LocalPackage {
    #[serde(skip)]
    folder: PathBuf,
    name: String,
    scripts: HashMap<String, String>,
    workspaces: Value,
}

pub(super) fn run(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.opaque = true;
    let code = call.row.interpreter.map_or("", |interpreter| interpreter.code);
    let (options, rest) = call.row.leading(call.args, code);
    if options.has(code) || call.command.from > 0 {
        return inline::interpreter(shell, call);
    }
    let all = call.row.read(call.args, "");
    let mut filters = filters(&all);
    if call.args.any_among("-ws") {
        filters = vec!["*"];
    }
    let rest = match rest {
        [verb, name, rest @ ..] if verb == "workspace" => {
            filters.push(name);
            rest
        }
        [verb, rest @ ..] if verb == "workspaces" => {
            filters.extend(filters.is_empty().then_some("*"));
            call.row.leading(rest.strip_prefix(&["foreach".to_owned()]).unwrap_or(rest), FILTERS).1
        }
        _ => rest,
    };
    let (rest, explicit) = match rest.split_first() {
        Some((verb, rest)) if among(verb, "run run-script") => (call.row.leading(rest, "").1, true),
        _ => (rest, false),
    };
    let Some((name, args)) = rest.split_first() else { return Done::unknown() };
    let is_npm = call.program == "npm";
    let runs_script =
        explicit || if is_npm { among(name, "test start stop restart") } else { !among(name, OWN_COMMANDS) };
    if !runs_script || shell.view.is_blind() {
        return Done::unknown();
    }
    // Up to `--`, the options are npm's own.
    let args =
        if is_npm { call.row.read(args, "").operands } else { args.iter().map(String::as_str).collect() };
    let extra: String =
        args.iter().filter(|arg| **arg != "--").map(|arg| format!(" {}", quote(arg))).collect();
    let packages = picked(shell, all.value("--prefix -C --dir --cwd").unwrap_or("."), &filters);
    packages.iter().for_each(|package| package.run(shell, call, name, &extra));
    // The others fall back on a program of that name.
    if !is_npm && name != "test" && !packages.iter().any(|package| package.scripts.contains_key(name)) {
        shell.subshell(call.io, |shell| shell.run(rest, &call.io.scripted()));
    }
    Done::unknown()
}

/// `turbo` and `lerna`, which run a script in each package that has it.
pub(super) fn run_in_each(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.opaque = true;
    let args = call.command.args();
    let operands = &args.operands[..args.before_dashes.unwrap_or(args.operands.len())];
    let names = operands.strip_prefix(&["run"]).or((call.program == "turbo").then_some(operands));
    if let Some(names) = names.filter(|_| !call.command.dry_run) {
        let filters = Some(filters(&args)).filter(|filters| !filters.is_empty()).unwrap_or(vec!["*"]);
        for package in picked(shell, ".", &filters) {
            names.iter().for_each(|name| package.run(shell, call, name, ""));
        }
    }
    Done::unknown()
}

/// `npm-run-all` and its short names, which run every script that a pattern fits.
pub(super) fn run_all(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.opaque = true;
    for package in picked(shell, ".", &[]) {
        for wanted in call.command.args().operands {
            let mut names: Vec<_> =
                package.scripts.keys().filter(|name| pattern::matches_stars(wanted, name)).collect();
            // One `*` stops at a colon.
            names.retain(|name| {
                wanted.contains("**") || name.matches(':').count() == wanted.matches(':').count()
            });
            names.sort();
            names.iter().for_each(|name| package.run(shell, call, name, ""));
        }
    }
    Done::unknown()
}

fn filters<'a>(args: &Args<'a>) -> Vec<&'a str> {
    let given: Vec<_> = args.values(FILTERS).collect();
    if given.is_empty() && args.has(ALL) { vec!["*"] } else { given }
}

/// The packages that `filters` pick in the workspace around `folder`. With none, it is the nearest.
fn picked(shell: &Shell, folder: &str, filters: &[&str]) -> Vec<LocalPackage> {
    let Some(here) = shell.path(folder, true) else { return Vec::new() };
    if filters.is_empty() {
        return here.ancestors().find_map(|folder| LocalPackage::at(shell, folder)).into_iter().collect();
    }
    let (unwanted, wanted): (Vec<&str>, Vec<&str>) =
        filters.iter().partition(|filter| filter.starts_with('!'));
    let mut packages = here.ancestors().find_map(|root| members(shell, root)).unwrap_or_default();
    packages.retain(|package| {
        let fits = |filter: &&str| package.fits(filter.trim_start_matches('!'), &here);
        (wanted.is_empty() || wanted.iter().any(fits)) && !unwanted.iter().any(fits)
    });
    packages
}

/// The packages of the workspace whose root this is.
fn members(shell: &Shell, root: &Path) -> Option<Vec<LocalPackage>> {
    let mut lists =
        table::rows().filter_map(|row| Some(row.tasks?.workspace).filter(|file| !file.is_empty()));
    let listed = match lists.find_map(|file| Some((file, shell.tree.read(&root.join(file))?))) {
        Some((file, text)) => crate::document::parse(file.as_ref(), &text)?,
        None => LocalPackage::at(shell, root)?.workspaces,
    };
    let patterns = Vec::<String>::deserialize(listed.get("packages").unwrap_or(&listed)).ok()?;
    // `**` would lead through every `node_modules`.
    let shallow = patterns.iter().flat_map(|it| [it.replace("**", "*"), it.replace("**", "*/*")]);
    let folders = shallow.flat_map(|pattern| shell.tree.glob(root, &pattern, false).unwrap_or_default());
    let folders: std::collections::BTreeSet<_> = folders.map(|it| paths::normalize(&root.join(it))).collect();
    Some(folders.iter().take(PACKAGE_LIMIT).filter_map(|folder| LocalPackage::at(shell, folder)).collect())
}

impl LocalPackage {
    fn at(shell: &Shell, folder: &Path) -> Option<Self> {
        let text = shell.tree.read(&folder.join("package.json"))?;
        Some(Self { folder: folder.to_owned(), ..serde_json::from_str(&text).unwrap_or_default() })
    }

    /// By its name, with or without the scope, or by its folder. What it depends on is not followed.
    fn fits(&self, filter: &str, here: &Path) -> bool {
        let filter = filter.trim_start_matches("...").trim_end_matches("...").trim_matches(['{', '}', '^']);
        let folder = paths::normalize(&here.join(filter));
        pattern::matches_stars(filter, &self.name)
            || pattern::matches_stars(filter, paths::name(self.name.as_ref()))
            || self.folder.starts_with(&folder)
            || (filter.contains('/')
                && pattern::matches_stars(&folder.to_string_lossy(), &self.folder.to_string_lossy()))
    }

    fn run(&self, shell: &mut Shell, call: &ProgramCall, name: &str, extra: &str) {
        let steps = [(format!("pre{name}"), ""), (name.to_owned(), extra), (format!("post{name}"), "")];
        for (name, extra) in steps.iter().filter(|_| self.scripts.contains_key(name)) {
            if let Some(script) = self.scripts.get(name) {
                let (cwd, murky) = (Some(self.folder.clone()), script.contains("npm_"));
                let scope = Scope { cwd, murky, ..shell.scope.child() };
                scripts::run_scripted(shell, scope, &format!("{script}{extra}"), call.io);
            }
        }
    }
}
