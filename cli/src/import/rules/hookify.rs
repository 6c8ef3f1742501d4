//! hookify's rules, which are regexes over a call's raw text that must all match.

use std::path::{Path, PathBuf};

use base::paths;
use memory::frontmatter::{Document, Fault, Fields};
use user_rules::{Enforce, When};

use super::{Converted, Format, regexes};

pub(super) const FORMAT: Format = ("name description enabled event pattern conditions action", convert);

const DEFAULT_INSTEAD: &str = "Do as the rule says, or ask the user.";

/// The rule files in `folder`, each with its name.
pub(super) fn files(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let mut files: Vec<_> = base::files::inside(folder).collect();
    files.sort();
    files.into_iter().filter_map(|file| {
        let name = paths::name(&file).strip_prefix("hookify.")?.strip_suffix(".local.md")?.to_owned();
        Some((file, name))
    })
}

fn convert(Document { fields, body }: &Document) -> Result<Converted, Fault> {
    if fields.flag("enabled")? == Some(false) {
        return Err(fields.fault("enabled", "it is switched off"));
    }
    let event = fields.text("event")?.unwrap_or("all").to_lowercase();
    let subject = match event.as_str() {
        "bash" => "command",
        "file" | "all" => "content",
        "prompt" => "prompt",
        _ => return Err(fields.fault("event", format!("no rule here can fire on the event `{event}`"))),
    };
    let mut converted = Converted::default();
    let conditions = fields.maps("conditions")?;
    if conditions.is_empty() {
        narrow(&mut converted, subject, fields)?;
    }
    for condition in &conditions {
        narrow(&mut converted, &condition.text("field")?.unwrap_or(subject).to_lowercase(), condition)?;
    }
    let When { command, path, prompt, .. } = &mut converted.when;
    if [&command, &path, &prompt].iter().filter(|triggers| !triggers.is_empty()).count() > 1 {
        return Err(fields.fault("conditions", "its conditions are about different kinds of call"));
    }
    if !path.is_empty() && path.iter().all(|glob| glob.starts_with('!')) {
        path.insert(0, "**".into());
    }
    if fields.choice("action", &[("warn", false), ("block", true)])? == Some(true) {
        block(&mut converted, body);
    }
    Ok(converted)
}

/// Adds one condition on `field`.
fn narrow(converted: &mut Converted, field: &str, condition: &Fields) -> Result<(), Fault> {
    let unusable = |why: &str| condition.fault("pattern", format!("its condition on `{field}` {why}"));
    let pattern = condition.text("pattern")?.ok_or_else(|| unusable("has no `pattern`"))?;
    let (operator, literal) =
        (condition.text("operator")?.unwrap_or("regex_match"), regex_syntax::escape(pattern));
    let regex = match operator {
        "regex_match" => pattern.to_owned(),
        "contains" => literal,
        "not_contains" if field == "file_path" => literal,
        "equals" => format!("^{literal}$"),
        "starts_with" => format!("^{literal}"),
        "ends_with" => format!("{literal}$"),
        _ => return Err(unusable(&format!("uses `{operator}`, which no rule here can say"))),
    };
    let when = &mut converted.when;
    match field {
        "file_path" => {
            let globs = regexes::globs(&regex).ok_or_else(|| unusable("cannot be written as globs"))?;
            if operator == "not_contains" {
                when.path.extend(globs.iter().map(|glob| format!("!{glob}")));
            } else if when.path.iter().all(|glob| glob.starts_with('!')) {
                when.path.extend(globs);
            } else {
                return Err(unusable("is its second, and a rule here needs only one glob to match"));
            }
            return Ok(());
        }
        "prompt" | "user_prompt" if when.prompt.is_empty() => {
            when.prompt =
                regexes::phrases(&regex).ok_or_else(|| unusable("cannot be written as a list of phrases"))?;
            return Ok(());
        }
        "command" if [r"\|", "&&", r"\&", ">", ";"].iter().any(|joint| regex.contains(joint)) => {
            return Err(unusable("is about pipes or redirects, and a rule here sees one program at a time"));
        }
        "command" => {
            // A first word that is no known program could be an argument.
            let are_known =
                |words: &Vec<String>| words.iter().all(|word| shell::table::named(word).is_some());
            let programs = regexes::first_words(&regex).filter(are_known).unwrap_or_else(|| {
                let lost = "which program it is about: name one in `when.command`, or it reads every command";
                converted.lost.push(lost.into());
                vec!["*".into()]
            });
            // It runs as `mkfs.ext4` and the like.
            when.command = programs.into_iter().map(|it| if it == "mkfs" { it + "*" } else { it }).collect();
        }
        "content" | "new_text" | "new_string" => {}
        _ => return Err(unusable("has no counterpart here")),
    }
    // hookify's regexes ignore case, and its other operators do not.
    let regex = if operator == "regex_match" { format!("(?i){regex}") } else { regex };
    when.content
        .replace(regex)
        .map_or(Ok(()), |_| Err(unusable("is its second on the text, and a rule here has one")))
}

fn block(converted: &mut Converted, message: &str) {
    if !converted.when.watches_calls() {
        return converted.lost.push("blocking: a rule on prompts can only advise".into());
    }
    let names_a_way = |line: &&str| line.to_lowercase().contains("instead") && !line.ends_with([':', '*']);
    let way = message.lines().map(|line| line.trim_start_matches(['-', ' ']).trim()).find(names_a_way);
    if way.is_none() {
        converted.lost.push("a legal move, since it names none: put one in `instead`".into());
    }
    (converted.enforce, converted.instead) =
        (Some(Enforce::Block), Some(way.unwrap_or(DEFAULT_INSTEAD).to_owned()));
}
