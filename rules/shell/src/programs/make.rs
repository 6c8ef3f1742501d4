//! The recipes in a makefile. Only plain rules and variables are followed; the rest is unknown.

use std::collections::{HashMap, HashSet};

use base::effect::UNKNOWN;
use base::text::among;

use super::{ProgramCall, scripts};
use crate::scope::Scope;
use crate::{Done, Shell, bounded};

/// The most variables that are looked up for one line.
const LOOKUP_LIMIT: usize = 500;

#[derive(Debug, Default)]
struct Makefile<'a> {
    variables: HashMap<&'a str, String>,
    rules: Vec<MakeRule<'a>>,
    /// It includes other files, so a variable that it does not set may still have a value.
    partial: bool,
}

#[derive(Debug)]
struct MakeRule<'a> {
    targets: &'a str,
    prerequisites: &'a str,
    recipe: Vec<&'a str>,
}

pub(super) fn make(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.opaque = true;
    let args = call.command.args();
    let Some(folder) = shell.path(args.value("-C --directory").unwrap_or("."), true) else {
        return Done::unknown();
    };
    let names =
        args.value("-f --file").map_or(vec!["GNUmakefile", "makefile", "Makefile"], |file| vec![file]);
    let text = names.iter().find_map(|name| shell.tree.read(&folder.join(name)));
    let Some(text) = text.filter(|_| !call.command.dry_run) else {
        return Done::unknown();
    };

    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let mut makefile = Makefile::parse(&text);
    makefile.variables.insert("CURDIR", folder.to_string_lossy().into_owned());
    let settings = args.operands.iter().filter_map(|arg| arg.split_once('='));
    makefile.variables.extend(settings.map(|(name, value)| (name, value.into())));
    let mut goals = args.operands.clone();
    goals.retain(|arg| !arg.contains('=') && arg.parse::<u32>().is_err());
    if goals.is_empty() {
        let first = makefile.rules.iter().map(|rule| rule.targets.trim()).find(|it| !it.starts_with('.'));
        let default = makefile.variables.get(".DEFAULT_GOAL").map(String::as_str).or(first);
        goals.extend(default.and_then(|targets| targets.split_whitespace().next()));
    }

    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    goals.iter().for_each(|goal| makefile.collect(goal, shell, &mut seen, &mut lines));
    for line in lines {
        let scope = Scope { cwd: Some(folder.clone()), ..shell.scope.child() };
        scripts::run_scripted(shell, scope, line.trim_start_matches(['@', '-', '+', ' ', '\t']), call.io);
    }
    Done::unknown()
}

impl<'a> Makefile<'a> {
    fn parse(text: &'a str) -> Self {
        let mut makefile = Self::default();
        makefile.variables.extend([("RM", "rm -f".to_owned()), ("MAKE", "make".to_owned())]);
        let mut conditions = 0_usize;
        for line in text.lines() {
            if let Some(command) = line.strip_prefix('\t') {
                makefile.rules.last_mut().into_iter().for_each(|rule| rule.recipe.push(command));
                continue;
            }
            let line = line.split('#').next().unwrap_or_default().trim().trim_start_matches("export ");
            let keyword = line.split([' ', '(']).next().unwrap_or_default();
            match (line.split_once('='), line.split_once(':')) {
                _ if among(keyword, "ifeq ifneq ifdef ifndef") => conditions += 1,
                _ if keyword == "endif" => conditions = conditions.saturating_sub(1),
                _ if among(keyword, "include -include define") => makefile.partial = true,
                (Some((left, value)), _) if !left.trim_end_matches(':').contains(':') => {
                    makefile.assign(left, if conditions > 0 { "\0" } else { value.trim() });
                }
                (_, Some((targets, rest))) => {
                    let (prerequisites, inline) = rest.split_once(';').unwrap_or((rest, ""));
                    makefile.rules.push(MakeRule { targets, prerequisites, recipe: vec![inline] });
                }
                _ => {}
            }
        }
        makefile
    }

    fn assign(&mut self, left: &'a str, value: &str) {
        let variable = self.variables.entry(left.trim_end_matches([':', '?', '+', '!']).trim()).or_default();
        match left.chars().last() {
            Some('+') => variable.extend([" ", value]),
            Some('?') if !variable.is_empty() => {}
            Some('!') => *variable = UNKNOWN.into(),
            _ => value.clone_into(variable),
        }
    }

    /// Adds the lines that making `goal` runs, its prerequisites' first.
    fn collect(&self, goal: &str, shell: &Shell, seen: &mut HashSet<String>, lines: &mut Vec<String>) {
        if seen.len() > 200 || !seen.insert(goal.to_owned()) {
            return;
        }
        let expand = |text| self.expand(text, goal, shell, &mut { LOOKUP_LIMIT });
        for rule in self.rules.iter().filter(|rule| among(goal, &expand(rule.targets))) {
            expand(rule.prerequisites)
                .split_whitespace()
                .for_each(|needed| self.collect(needed, shell, seen, lines));
            lines.extend(rule.recipe.iter().filter(|line| !line.is_empty()).map(|line| expand(line)));
        }
    }

    fn expand(&self, text: &str, goal: &str, shell: &Shell, lookups: &mut usize) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            let (name, after) = reference(after);
            *lookups = lookups.saturating_sub(1);
            let value = match (name, self.variables.get(name)) {
                ("$", _) => name.to_owned(),
                ("@", _) => goal.to_owned(),
                (_, Some(value)) if *lookups > 0 => self.expand(value, goal, shell, lookups),
                _ if *lookups == 0 || self.partial || !crate::syntax::is_name(name) => UNKNOWN.into(),
                _ => shell.variable(name).unwrap_or_default().concat(),
            };
            expanded.extend([before, &value]);
            rest = after;
        }
        bounded(expanded + rest)
    }
}

/// Splits what follows a `$` into the reference and the rest.
fn reference(text: &str) -> (&str, &str) {
    if !text.starts_with(['(', '{']) {
        return text.split_at(text.ceil_char_boundary(1));
    }
    let mut depth = 0;
    let close = text.find(|c| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        depth == 0
    });
    close.map_or((text, ""), |close| (&text[1..close], &text[close + 1..]))
}
