//! Tasks that are declared in a table of TOML, JSON or YAML, or in a Gradle build.

use std::collections::HashMap;
use std::path::Path;

use base::text::{among, quote};
use serde_json::Value;

use super::recipes::{Book, Recipe, RecipeStep, follow};
use super::{ProgramCall, inline};
use crate::{Done, Shell, document};

/// The keys under which a task names others, and those under which it gives its own work.
const NEEDS: &str = "depends depends-on deps task ref";
const WORK: &str = "run cmds cmd command shell sequence composite defer";

/// Runs the task that a call names, if its row says where tasks are declared and one there has that name.
pub(super) fn run(shell: &mut Shell, call: &ProgramCall) -> Option<Done> {
    let places = call.row.tasks?.declared.split_whitespace().filter_map(|place| place.split_once(':'));
    let name = call.command.parsed.operands.iter().find(|word| !among(word, "run r"))?;
    let here = shell.path(".", true)?;
    let declares = |(file, table): &(&str, &str)| {
        let text = here.ancestors().find_map(|folder| shell.tree.read(&folder.join(file)));
        text.is_some_and(|text| tasks(table)(file.as_ref(), &text).find(name).is_some())
    };
    let (file, table) = places.into_iter().find(declares)?;
    shell.announce(call);
    Some(follow(shell, call, (".", file), tasks(table), &[name]))
}

pub(super) fn task(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    let files =
        args.value("-t --taskfile").unwrap_or("Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml");
    let words = Some(&args.operands[..]).filter(|words| !words.is_empty()).unwrap_or(&["default"]);
    follow(shell, call, (args.value("-d --dir").unwrap_or("."), files), tasks("tasks"), words)
}

pub(super) fn composer(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    let name = args.operands.iter().find(|word| !among(word, "run run-script")).copied().unwrap_or_default();
    let folder = args.value("-d --working-dir").unwrap_or(".");
    follow(shell, call, (folder, "composer.json"), tasks("scripts"), &[name])
}

pub(super) fn deno(shell: &mut Shell, call: &ProgramCall) -> Done {
    match call.command.args().operands[..] {
        ["task", name, ..] if call.command.from == 0 => {
            follow(shell, call, (".", "deno.json deno.jsonc"), tasks("tasks"), &[name])
        }
        _ => inline::interpreter(shell, call),
    }
}

/// A reader of the tasks that a file has in the `table` of this dotted name.
fn tasks(table: &str) -> impl Fn(&Path, &str) -> Book {
    move |file, text| {
        let whole = document::parse(file, text).unwrap_or_default();
        let tasks = table.split('.').fold(&whole, |within, key| &within[key]);
        let is_toml = file.extension().is_some_and(|ending| ending == "toml");
        let recipe = |(name, task): (&String, &Value)| {
            let folder = task["dir"].as_str().unwrap_or_default();
            // To composer, what starts with `@` is another task or a program of its own.
            let is_task = |word: &str| {
                let other = word.strip_prefix('@').or(is_toml.then_some(word));
                other.is_some_and(|other| other != name && tasks.get(other).is_some())
            };
            let aliases = task["aliases"].as_array().into_iter().flatten().filter_map(Value::as_str);
            Recipe {
                names: aliases.fold(name.clone(), |names, alias| format!("{names} {alias}")),
                folder: match folder.split_once("}}") {
                    // In mise, a template stands for the project or for where it was started.
                    Some((_, below)) if is_toml => format!(".{below}"),
                    _ => folder.to_owned(),
                },
                steps: steps(task, &is_task),
                variables: variables(task),
                ..Recipe::default()
            }
        };
        Book {
            variables: variables(&whole),
            recipes: tasks.as_object().into_iter().flatten().map(recipe).collect(),
        }
    }
}

fn variables(within: &Value) -> HashMap<String, String> {
    let all = within["vars"].as_object().into_iter().flatten();
    all.map(|(name, value)| (name.clone(), value.as_str().unwrap_or("\0").to_owned())).collect()
}

fn steps(task: &Value, is_task: &dyn Fn(&str) -> bool) -> Vec<RecipeStep> {
    match task {
        Value::String(text) => match text.trim_start_matches('@') {
            name if is_task(text) => vec![RecipeStep::Recipe(name.to_owned())],
            line => vec![RecipeStep::Script(line.to_owned())],
        },
        Value::Array(parts) => parts.iter().flat_map(|part| steps(part, is_task)).collect(),
        Value::Object(_) => {
            let needed = NEEDS.split(' ').flat_map(|key| steps(&task[key], &|_| true));
            needed.chain(WORK.split(' ').flat_map(|key| steps(&task[key], is_task))).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn gradle(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    for name in args.operands.iter().map(|name| name.trim_start_matches(':')) {
        follow(shell, call, (".", "build.gradle build.gradle.kts"), gradle_build, &[name]);
    }
    shell.opaque = true;
    Done::unknown()
}

/// A build is code. What is read of it is each `commandLine` and `dependsOn`, for the task that was declared last.
fn gradle_build(_: &Path, text: &str) -> Book {
    let mut book = Book::default();
    for line in text.lines().map(str::trim) {
        let strings = || line.split(['"', '\'']).skip(1).step_by(2);
        let registered =
            strings().next().filter(|_| line.starts_with("tasks.register") || line.starts_with("task("));
        let name = registered.or_else(|| line.strip_prefix("task ")?.split([' ', '(', '{']).next());
        book.recipes.extend(name.map(|name| Recipe { names: name.to_owned(), ..Recipe::default() }));
        let Some(recipe) = book.recipes.last_mut() else { continue };
        if line.starts_with("commandLine") {
            recipe.steps.push(RecipeStep::Script(strings().map(quote).collect::<Vec<_>>().join(" ")));
        } else if line.starts_with("dependsOn") {
            recipe.steps.extend(strings().map(|name| RecipeStep::Recipe(name.to_owned())));
        }
    }
    book
}
