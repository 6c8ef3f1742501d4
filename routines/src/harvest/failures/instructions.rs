//! Correcting the instruction files and skills that spell out a command which cannot work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::{Home, Project, files, secrets};
use hosts::Host;
use ledger::inbox::Draft;

use super::evidence::Evidence;
use super::remedy::{Remedy, typed};
use crate::harvest::Pattern;

/// A line that may be warning against the command.
static WARNS: Pattern = Pattern::new(r"\b(not|never|don't|avoid|instead|fails?|wrong)\b|❌");

/// Makes approving `draft` rewrite each such line as the remedy would. Says how many files that is.
pub(super) fn mend(home: &Home, evidence: &Evidence, draft: &mut Draft) -> usize {
    let Some((remedy, _)) = evidence.remedy() else { return 0 };
    let mut mended = 0;
    for file in read_by_agents(home, evidence) {
        let Ok(Some(text)) = files::read_text(&file) else { continue };
        let lines = rewrites(&text, &evidence.trigger, remedy);
        mended += usize::from(!lines.is_empty());
        draft.content.amend_file(&address(home, &file), &text, lines);
    }
    mended
}

/// A file as an action names it.
pub(super) fn address(home: &Home, file: &Path) -> String {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    file.strip_prefix(home.root()).unwrap_or(&file).to_string_lossy().into_owned()
}

/// The user's own, and those of the projects that it failed in. A project's link is not followed out of it.
fn read_by_agents(home: &Home, evidence: &Evidence) -> BTreeSet<PathBuf> {
    let under = |top: &Path| {
        let instructions = Host::all().flat_map(|host| host.instructions(top));
        let folders = Host::guides(top).into_iter().flat_map(|it| rulebook::all_markdown_under(&it, "md"));
        instructions.chain(folders.flatten().map(|(file, _)| file)).collect::<Vec<_>>()
    };
    let mut found = under(home.user());
    found.extend(Host::all().flat_map(|host| host.instructions(&host.config_dir(home.user()))));
    let roots: BTreeSet<_> = evidence.folders.iter().map(|folder| Project::containing(folder).root).collect();
    for root in &roots {
        found.extend(under(root).into_iter().filter(|file| !files::leads_out(file, root)));
    }
    found.iter().filter_map(|file| file.canonicalize().ok()).collect()
}

/// Each line whose code has the command, with what it should read.
fn rewrites(text: &str, trigger: &[String], remedy: &Remedy) -> Vec<(String, String)> {
    let (mut is_fenced, mut lines) = (false, Vec::new());
    for line in text.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        let parts = line.split('`').enumerate().map(|(at, part)| {
            // A lone name between backticks is a mention.
            let is_code = is_fenced || at % 2 == 1 && part.contains(' ');
            let mend = |it| rewritten(it, trigger, remedy).filter(|_| is_code).unwrap_or(it.to_owned());
            part.split_inclusive(['&', '|', ';']).map(mend).collect()
        });
        let pair = (line.to_owned(), parts.collect::<Vec<String>>().join("`"));
        let may_change = || !WARNS.is_match(line) && secrets::find(line).is_empty();
        if pair.0 != pair.1 && may_change() && !lines.contains(&pair) {
            lines.push(pair);
        }
    }
    lines
}

fn rewritten(command: &str, trigger: &[String], remedy: &Remedy) -> Option<String> {
    let bare = command.trim_start_matches([' ', '\t', '$']);
    let mut words: Vec<_> = bare.split(' ').map(str::to_owned).collect();
    let (last, lead) = trigger.split_last()?;
    let is_in_place =
        if last.starts_with('-') { words.contains(last) } else { words.get(lead.len()) == Some(last) };
    (words.starts_with(lead) && is_in_place).then_some(())?;
    let at = match remedy.dropped.len() {
        0 => remedy.leads.then_some(0)?,
        length => words.windows(length).position(|it| it == remedy.dropped)?,
    };
    words.splice(at..at + remedy.dropped.len(), Some(typed(&remedy.added)).filter(|added| !added.is_empty()));
    Some(format!("{}{}", &command[..command.len() - bare.len()], words.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_teaches_the_command_is_rewritten() {
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let remedy = Remedy { dropped: words("slim"), leads: true, ..Remedy::default() };
        let text = "Run `cd web && slim bun test`, then `slim git push`.\nslim bun is quick.\nNever run `slim bun x`.\n\
            ```sh\n  $ slim bun lint # all\nslim test bun\n```\n";
        let lines: Vec<_> =
            rewrites(text, &words("slim bun"), &remedy).into_iter().map(|(_, new)| new).collect();
        assert_eq!(lines, ["Run `cd web && bun test`, then `slim git push`.", "  $ bun lint # all"]);
    }
}
