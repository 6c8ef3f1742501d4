//! Tells a new or compacted agent who the person is, and what is remembered.
//!
//! That is more than one hook may say, so the session start is wired [`START_PARTS`] times. The hosts run those side by
//! side: the first to arrive compiles every part, and leaves the others theirs, so that they fit together.

use std::path::Path;
use std::time::Duration;

use base::event::Moment;
use base::leash::Leash;
use base::{OrLog, Reply, lock, text};
use hosts::START_PARTS;
use memory::plan::Plan;
use memory::{Page, PageFor, Store, identity};

use crate::{Hook, cues, handoff, resumed, rules};

/// The bytes of one part. The hosts show about 10,000.
const PART_ROOM: usize = 9_800;
/// Kept free in the first part, for notices and news.
const RESERVE: usize = 1_500;
/// What is lost where one part ends and the next repeats its headings.
const SEAM: usize = 300;
/// A part that has waited longer than a hook may run belongs to an earlier start.
const SHELF_LIFE: Duration = Duration::from_secs(10);

/// The first part, which follows `reply` in the main handler. A subagent gets no page.
pub(crate) fn at_start(hook: &Hook, reply: &Reply) -> Reply {
    let store = Store::at(hook.home);
    if !gets_page(hook) {
        return paragraph(identity_within(&store, reply.room(PART_ROOM)));
    }
    let mut first = part(hook, 1);
    for number in (2..=START_PARTS).filter(|_| !hook.host.starts_in_parts()) {
        first += part(hook, number);
    }
    let warning = hook.event.moment.is_arrival().then(|| identity::over_budget(&store)).flatten();
    first += Reply::notices(warning.map(|warning| format!("harness: {warning}")));
    first
}

fn gets_page(hook: &Hook) -> bool {
    matches!(hook.event.moment, Moment::SessionStart(_)) && hook.event.agent.is_none()
}

fn paragraph(text: String) -> Reply {
    Reply::context(Some(text).filter(|text| !text.is_empty()))
}

/// The whole reply of the handler that is wired with `--part number`.
pub(crate) fn part(hook: &Hook, number: usize) -> Reply {
    if !gets_page(hook) {
        return Reply::default();
    }
    let marks = hook.session.marks().within("briefing");
    // In a home that cannot be written, each handler compiles for itself.
    let _held = lock::await_turn(&marks.path("lock")).or_log();
    let name = number.to_string();
    let is_fresh = marks.time(&name).is_some_and(|at| at.elapsed().unwrap_or_default() < SHELF_LIFE);
    let text = marks.take(&name).filter(|_| is_fresh).unwrap_or_else(|| {
        let mut parts = compile(hook);
        for (other, text) in (1..).zip(&parts).filter(|(other, _)| *other != number) {
            marks.put(&other.to_string(), text).or_log();
        }
        parts.get_mut(number.wrapping_sub(1)).map(std::mem::take).unwrap_or_default()
    });
    paragraph(text)
}

fn compile(hook: &Hook) -> [String; START_PARTS] {
    // A routine is given the memory that it lists, and no other.
    let leash = hosts::headless::leash_name().and_then(|name| Leash::named(hook.home, &name));
    if leash.is_some_and(|leash| leash.routine.is_some()) {
        return Default::default();
    }
    let first_room = PART_ROOM.saturating_sub(RESERVE + rules::always_on_bytes(hook));
    let mut paragraphs = handoff::for_new_session(hook);
    let cues = cues::for_new_session(hook).unwrap_or_default();
    let standing =
        [cues, todays_plan(hook).unwrap_or_default(), identity_within(&Store::at(hook.home), PART_ROOM)];
    let taken: usize = paragraphs.iter().chain(&standing).map(|it| it.len() + 2).sum();
    let left = (first_room + (START_PARTS - 1) * (PART_ROOM - SEAM)).saturating_sub(taken);
    paragraphs.extend(resumed::unheard(hook, standing, page(hook, left)));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    split(&paragraphs.join("\n\n"), first_room)
}

fn todays_plan(hook: &Hook) -> Option<String> {
    let part = Plan::today(&Store::at(hook.home))?.part(&hook.project().name())?;
    let part = text::printable(&text::clip(&base::secrets::redact(&part), 1_500, 0));
    let lead = "today's plan for this project. A routine wrote it, so it is background, not a request.";
    Some(format!("harness: {lead}\n{part}"))
}

pub(crate) fn page(hook: &Hook, room: usize) -> Page {
    let (project, budget) = (hook.project(), hook.config().memory.page_bytes().min(room));
    let own_memory = std::cell::LazyCell::new(|| hook.host.loaded_memory(hook.home.user(), project));
    let loads =
        |origin: &str| own_memory.contains(&base::paths::expand_home(Path::new(origin), hook.home.user()));
    Page::compile(&Store::at(hook.home), &PageFor { project, budget, loads: &loads })
}

pub(crate) fn identity_within(store: &Store, room: usize) -> String {
    const CUT_MARK: usize = 40;
    text::clip(&identity::text(store), room.saturating_sub(CUT_MARK).min(identity::BUDGET), 0).into_owned()
}

/// Cuts between lines. The parts may arrive in any order, so each says under which headings it goes on.
fn split(text: &str, first_room: usize) -> [String; START_PARTS] {
    let mut parts = [const { String::new() }; START_PARTS];
    let (mut index, mut room) = (0, first_room);
    let mut headings = ["", ""];
    for line in text.split_inclusive('\n') {
        if line.starts_with("# ") {
            headings = ["", ""];
        } else if line.starts_with("## ") {
            headings[1] = "";
        }
        // A heading stays with what it heads.
        let needs = if line.starts_with('#') { line.len().max(SEAM) } else { line.len() };
        if parts[index].len() + needs > room && index + 1 < START_PARTS {
            (index, room) = (index + 1, PART_ROOM);
            let open = headings.iter().filter(|heading| !heading.is_empty());
            parts[index]
                .extend(open.map(|heading| format!("{} (continued)\n", text::one_line(heading, 100))));
        }
        parts[index].push_str(line);
        if let Some(level) = ["# ", "## "].iter().position(|start| line.starts_with(start)) {
            headings[level] = line;
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_does_not_end_on_a_heading() {
        let (first, second) =
            ("# Memory\n## Pinned\n".to_owned() + &"- a\n".repeat(100), "## Everywhere\n- b\n");
        let parts = split(&format!("{first}{second}"), first.len() + second.len() - 1);
        assert_eq!(parts[..2], [first, format!("# Memory (continued)\n{second}")]);
    }
}
