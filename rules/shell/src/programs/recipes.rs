//! The recipes of `just`, `task`, `composer` and `deno task`. Only plain variables are followed; the rest is unknown.

use std::collections::HashMap;
use std::path::Path;

use base::effect::UNKNOWN;
use base::text::{among, quote};
use serde_json::Value;

use super::yaml::{self, Yaml};
use super::{Call, inline, scripts};
use crate::scope::Scope;
use crate::{Done, Shell, bounded};

/// The most recipes that one call is followed into.
const RECIPE_LIMIT: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Book {
    pub variables: HashMap<String, String>,
    pub recipes: Vec<Recipe>,
}

#[derive(Debug, Default)]
pub(super) struct Recipe {
    /// Its name and its aliases, with spaces between them.
    pub names: String,
    /// Each with its default.
    pub parameters: Vec<(String, String)>,
    pub variables: HashMap<String, String>,
    pub folder: String,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub(super) enum Step {
    Recipe(String),
    Script(String),
}

pub(super) fn just(shell: &mut Shell, call: &Call) -> Done {
    let args = call.command.args();
    let files = args.value("-f --justfile").unwrap_or("justfile Justfile .justfile JUSTFILE");
    follow(shell, call, (".", files), justfile, &args.operands)
}

pub(super) fn task(shell: &mut Shell, call: &Call) -> Done {
    let args = call.command.args();
    let files =
        args.value("-t --taskfile").unwrap_or("Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml");
    let words = Some(&args.operands[..]).filter(|words| !words.is_empty()).unwrap_or(&["default"]);
    follow(shell, call, (args.value("-d --dir").unwrap_or("."), files), taskfile, words)
}

pub(super) fn composer(shell: &mut Shell, call: &Call) -> Done {
    let args = call.command.args();
    let name = args.operands.iter().find(|word| !among(word, "run run-script")).copied().unwrap_or_default();
    let folder = args.value("-d --working-dir").unwrap_or(".");
    follow(shell, call, (folder, "composer.json"), |text| listed(text, "scripts"), &[name])
}

pub(super) fn deno(shell: &mut Shell, call: &Call) -> Done {
    match call.command.args().operands[..] {
        ["task", name, ..] if call.command.from == 0 => {
            follow(shell, call, (".", "deno.json"), |text| listed(text, "tasks"), &[name])
        }
        _ => inline::interpreter(shell, call),
    }
}

/// Runs what `words` ask for, from the nearest of `files` at or above `folder`.
pub(super) fn follow(
    shell: &mut Shell,
    call: &Call,
    (folder, files): (&str, &str),
    parse: impl Fn(&str) -> Book,
    words: &[&str],
) -> Done {
    shell.opaque = true;
    let Some(here) = shell.path(folder, true).filter(|_| !call.command.dry_run) else {
        return Done::unknown();
    };
    let mut candidates = here.ancestors().flat_map(|folder| files.split(' ').map(|file| folder.join(file)));
    let Some((text, file)) = candidates.find_map(|file| Some((shell.tree.read(&file)?, file))) else {
        return Done::unknown();
    };
    let (mut book, root) = (parse(&text), file.parent().unwrap_or(&here));
    let (settings, mut words): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.contains('='));
    book.variables.extend(
        settings.iter().filter_map(|it| it.split_once('=')).map(|(name, value)| (name.into(), value.into())),
    );
    if words.is_empty() {
        words.extend(book.recipes.first().and_then(|first| first.names.split(' ').next()));
    }
    let (mut words, mut seen) = (&words[..], Vec::new());
    while let Some((recipe, rest)) =
        words.split_first().and_then(|(name, rest)| Some((book.find(name)?, rest)))
    {
        let (args, rest) = rest.split_at(recipe.parameters.len().min(rest.len()));
        book.run(recipe, args, (shell, call, root), &mut seen);
        words = rest;
    }
    Done::unknown()
}

impl Book {
    pub fn find(&self, name: &str) -> Option<&Recipe> {
        self.recipes.iter().find(|recipe| among(name, &recipe.names))
    }

    fn run<'a>(
        &'a self,
        recipe: &'a Recipe,
        args: &[&str],
        at: (&mut Shell, &Call, &Path),
        seen: &mut Vec<&'a str>,
    ) {
        let (shell, call, root) = at;
        if seen.len() >= RECIPE_LIMIT || seen.contains(&&*recipe.names) {
            return;
        }
        seen.push(&recipe.names);
        let value = |name: &str| match recipe.parameters.iter().position(|(parameter, _)| parameter == name) {
            Some(at) => args.get(at).copied().unwrap_or(&recipe.parameters[at].1),
            None => recipe.variables.get(name).or(self.variables.get(name)).map_or("\0", String::as_str),
        };
        for step in &recipe.steps {
            match step {
                Step::Recipe(name) => {
                    self.find(name)
                        .into_iter()
                        .for_each(|needed| self.run(needed, &[], (&mut *shell, call, root), seen));
                }
                Step::Script(script) => {
                    // They load env files and export variables of their own.
                    let mut scope = Scope { murky: true, ..shell.scope.child() };
                    scope.cwd = shell.path(&root.join(fill(&recipe.folder, value)).to_string_lossy(), true);
                    scripts::run_scripted(shell, scope, &fill(script, value), call.io);
                }
            }
        }
    }
}

/// `text` with a value for each `{{name}}` and `{{.NAME}}`.
fn fill<'a>(text: &str, value: impl Fn(&str) -> &'a str) -> String {
    let mut parts = text.split("{{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (name, rest) = part.split_once("}}").unwrap_or(("", part));
        let value = Some(value(name.trim().trim_start_matches('.'))).filter(|value| !value.contains("{{"));
        bounded(done + value.unwrap_or("\0") + rest)
    })
}

fn justfile(text: &str) -> Book {
    let (mut book, mut aliases) = (Book::default(), Vec::new());
    let literal = |text: &str| {
        let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains(quote));
        inside('"').or(inside('\'')).unwrap_or("\0").to_owned()
    };
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let line = line.split('#').next().unwrap_or_default().trim();
        if let Some((left, value)) = line.split_once(":=") {
            match left.split_whitespace().collect::<Vec<_>>()[..] {
                ["alias", alias] => aliases.push((alias, value.trim())),
                [.., name] => drop(book.variables.insert(name.to_owned(), literal(value.trim()))),
                [] => {}
            }
        } else if let Some((head, needs)) = line.rsplit_once(':').filter(|_| !line.starts_with('[')) {
            let mut words = head.trim_start_matches('@').split_whitespace();
            let names = words.next().unwrap_or_default().to_owned();
            let parameters = words.map(|word| {
                let (name, default) = word.split_once('=').unwrap_or((word, "''"));
                (name.trim_start_matches(['+', '*', '$']).to_owned(), literal(default))
            });
            let body =
                std::iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with([' ', '\t'])));
            let needs =
                needs.split_whitespace().map(|name| Step::Recipe(name.trim_matches(['(', ')']).to_owned()));
            let steps = needs.chain(just_steps(&body.map(str::trim).collect::<Vec<_>>())).collect();
            book.recipes.push(Recipe { names, parameters: parameters.collect(), steps, ..Recipe::default() });
        }
    }
    for (alias, name) in aliases {
        book.recipes
            .iter_mut()
            .filter(|it| among(name, &it.names))
            .for_each(|it| it.names.extend([" ", alias]));
    }
    book
}

/// Each line has a shell of its own, unless the first names an interpreter for them all.
fn just_steps(body: &[&str]) -> Vec<Step> {
    match body.first().and_then(|line| line.strip_prefix("#!")) {
        Some(interpreter) => vec![Step::Script(format!("{interpreter} <<< {}", quote(&body.join("\n"))))],
        None => {
            body.iter().map(|line| Step::Script(line.trim_start_matches(['@', '-']).to_owned())).collect()
        }
    }
}

fn taskfile(text: &str) -> Book {
    let file = yaml::parse(text);
    let variables = |within: &Yaml| {
        let entries = within.get("vars").into_iter().flat_map(|variables| &variables.entries);
        let value = |it: &Yaml| if it.entries.is_empty() { it.text.clone() } else { UNKNOWN.into() };
        entries.map(|(name, it)| (name.clone(), value(it))).collect()
    };
    let recipe = |(name, task): &(String, Yaml)| {
        let items = |key| task.get(key).into_iter().flat_map(Yaml::items);
        let needed = |item: &Yaml| Step::Recipe(item.get("task").unwrap_or(item).text.clone());
        let commands =
            task.items().chain(items("cmds")).chain(items("cmd")).map(|item| match item.get("task") {
                Some(_) => needed(item),
                None => Step::Script(item.get("cmd").or(item.get("defer")).unwrap_or(item).text.clone()),
            });
        Recipe {
            names: items("aliases").fold(name.clone(), |names, alias| format!("{names} {}", alias.text)),
            folder: task.get("dir").map(|folder| folder.text.clone()).unwrap_or_default(),
            steps: items("deps").map(needed).chain(commands).collect(),
            variables: variables(task),
            ..Recipe::default()
        }
    };
    let recipes = file.get("tasks").into_iter().flat_map(|tasks| &tasks.entries).map(recipe).collect();
    Book { variables: variables(&file), recipes }
}

/// The commands under `key` in a JSON file. One that starts with `@` is another of them, or a program of composer's.
fn listed(text: &str, key: &str) -> Book {
    let file: Value = serde_json::from_str(text).unwrap_or_default();
    let step = |line: &str| match line.strip_prefix('@') {
        Some(name) if file[key].get(name).is_some() => Step::Recipe(name.to_owned()),
        command => Step::Script(command.unwrap_or(line).to_owned()),
    };
    let recipe = |(name, lines): (&String, &Value)| {
        let lines = lines
            .as_array()
            .map_or(std::slice::from_ref(lines.get("command").unwrap_or(lines)), Vec::as_slice);
        Recipe {
            names: name.clone(),
            steps: lines.iter().filter_map(Value::as_str).map(step).collect(),
            ..Recipe::default()
        }
    };
    Book { recipes: file[key].as_object().into_iter().flatten().map(recipe).collect(), ..Book::default() }
}
