//! Tasks that are declared among a project's other settings: in a table of TOML, or in a Gradle build.

use base::text::{among, quote};
use toml::{Table, Value};

use super::Call;
use super::recipes::{Book, Recipe, Step, follow};
use crate::{Done, Shell};

/// The keys under which a task gives the tasks that come first, and then those under which it gives its own work.
const STEPS: &str = "depends depends-on deps run cmd shell sequence composite ref";

/// Runs the task that a call names, if its row says where tasks are declared and one there has that name.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<Done> {
    let places = call.row.tasks?.declared.split_whitespace().filter_map(|place| place.split_once(':'));
    let name = call.command.parsed.operands.iter().find(|word| !among(word, "run r"))?;
    let here = shell.path(".", true)?;
    let declares = |(file, table): &(&str, &str)| {
        let text = here.ancestors().find_map(|folder| shell.tree.read(&folder.join(file)));
        text.is_some_and(|text| book(&text, table).find(name).is_some())
    };
    let (file, table) = places.into_iter().find(declares)?;
    shell.announce(call);
    Some(follow(shell, call, (".", file), |text| book(text, table), &[name]))
}

fn book(text: &str, table: &str) -> Book {
    let file: Table = text.trim_start_matches('\u{feff}').parse().unwrap_or_default();
    let Some(tasks) = table.split('.').try_fold(&file, |within, key| within.get(key)?.as_table()) else {
        return Book::default();
    };
    let recipe = |(name, task): (&String, &Value)| Recipe {
        names: name.clone(),
        steps: steps(task, name, tasks),
        ..Recipe::default()
    };
    Book { recipes: tasks.iter().map(recipe).collect(), ..Book::default() }
}

fn steps(task: &Value, name: &str, tasks: &Table) -> Vec<Step> {
    let within = |part| steps(part, name, tasks);
    match task {
        Value::String(text) if text != name && tasks.contains_key(text) => vec![Step::Recipe(text.clone())],
        Value::String(text) => vec![Step::Script(text.clone())],
        Value::Array(parts) => parts.iter().flat_map(within).collect(),
        Value::Table(parts) => STEPS.split(' ').filter_map(|key| parts.get(key)).flat_map(within).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn gradle(shell: &mut Shell, call: &Call) -> Done {
    let args = call.command.args();
    for name in args.operands.iter().map(|name| name.trim_start_matches(':')) {
        follow(shell, call, (".", "build.gradle build.gradle.kts"), gradle_build, &[name]);
    }
    shell.opaque = true;
    Done::unknown()
}

/// A build is code. What is read of it is each `commandLine` and `dependsOn`, for the task that was declared last.
fn gradle_build(text: &str) -> Book {
    let mut book = Book::default();
    for line in text.lines().map(str::trim) {
        let strings = || line.split(['"', '\'']).skip(1).step_by(2);
        let registered =
            strings().next().filter(|_| line.starts_with("tasks.register") || line.starts_with("task("));
        let name = registered.or_else(|| line.strip_prefix("task ")?.split([' ', '(', '{']).next());
        book.recipes.extend(name.map(|name| Recipe { names: name.to_owned(), ..Recipe::default() }));
        let Some(recipe) = book.recipes.last_mut() else { continue };
        if line.starts_with("commandLine") {
            recipe.steps.push(Step::Script(strings().map(quote).collect::<Vec<_>>().join(" ")));
        } else if line.starts_with("dependsOn") {
            recipe.steps.extend(strings().map(|name| Step::Recipe(name.to_owned())));
        }
    }
    book
}
