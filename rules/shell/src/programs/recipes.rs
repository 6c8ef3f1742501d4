//! Following the recipes of a task runner, and reading those of `just`. Only plain variables are followed.

use std::collections::HashMap;
use std::path::Path;

use base::text::{among, quote};

use super::{ProgramCall, scripts};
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
    pub steps: Vec<RecipeStep>,
}

#[derive(Debug)]
pub(super) enum RecipeStep {
    Recipe(String),
    Script(String),
}

pub(super) fn just(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = call.command.args();
    let files = args.value("-f --justfile").unwrap_or("justfile Justfile .justfile JUSTFILE");
    follow(shell, call, (".", files), |_, text| justfile(text), &args.operands)
}

/// Runs what `words` ask for, from the nearest of `files` at or above `folder`.
pub(super) fn follow(
    shell: &mut Shell,
    call: &ProgramCall,
    (folder, files): (&str, &str),
    parse: impl Fn(&Path, &str) -> Book,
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
    let (mut book, root) = (parse(&file, &text), file.parent().unwrap_or(&here));
    let (settings, mut words): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.contains('='));
    let settings = settings.iter().filter_map(|setting| setting.split_once('='));
    book.variables.extend(settings.map(|(name, value)| (name.into(), value.into())));
    if words.is_empty() {
        words.extend(book.recipes.first().and_then(|first| first.names.split(' ').next()));
    }
    let (mut words, mut seen) = (&words[..], Vec::new());
    while let [name, rest @ ..] = words
        && let Some(recipe) = book.find(name)
    {
        let (args, rest) = rest.split_at(recipe.parameters.len().min(rest.len()));
        book.run(recipe, args, (shell, call, root), &mut seen);
        words = rest;
    }
    Done::unknown()
}

/// The shell, the runner's own call, and the folder of its file.
type At<'a, 's> = (&'a mut Shell<'s>, &'a ProgramCall<'a>, &'a Path);

impl Book {
    pub fn find(&self, name: &str) -> Option<&Recipe> {
        self.recipes.iter().find(|recipe| among(name, &recipe.names))
    }

    fn run<'a>(&'a self, recipe: &'a Recipe, args: &[&str], at: At, seen: &mut Vec<&'a str>) {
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
                RecipeStep::Recipe(name) if let Some(needed) = self.find(name) => {
                    self.run(needed, &[], (&mut *shell, call, root), seen)
                }
                RecipeStep::Recipe(_) => {}
                RecipeStep::Script(script) => {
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
            let needs = needs
                .split_whitespace()
                .map(|name| RecipeStep::Recipe(name.trim_matches(['(', ')']).to_owned()));
            let steps = needs.chain(just_steps(&body.map(str::trim).collect::<Vec<_>>())).collect();
            book.recipes.push(Recipe { names, parameters: parameters.collect(), steps, ..Recipe::default() });
        }
    }
    for (alias, name) in aliases {
        let named = book.recipes.iter_mut().filter(|it| among(name, &it.names));
        named.for_each(|it| it.names.extend([" ", alias]));
    }
    book
}

/// Each line has a shell of its own, unless the first names an interpreter for them all.
fn just_steps(body: &[&str]) -> Vec<RecipeStep> {
    match body.first().and_then(|line| line.strip_prefix("#!")) {
        Some(interpreter) => {
            vec![RecipeStep::Script(format!("{interpreter} <<< {}", quote(&body.join("\n"))))]
        }
        None => body
            .iter()
            .map(|line| RecipeStep::Script(line.trim_start_matches(['@', '-']).to_owned()))
            .collect(),
    }
}
