//! The words of a denial: what would be lost, what to do instead, and how the person can say yes.

use std::path::PathBuf;

use base::{Stop, text};
use guard::Situation;

use crate::consent::Exemptions;

/// The most stops that are spelled out. The inbox shows them all.
const LISTED: usize = 3;

const REPEAT: &str = "You were already stopped from this. Do not try it another way: stop and ask the user.";

/// `stops`, less any offer of the trash that the trash would turn down.
pub(super) fn truthful(stops: &[Stop], exemptions: &Exemptions, situation: &Situation) -> Vec<Stop> {
    let is_refused = |path: &PathBuf| exemptions.refuses_to_trash(path, situation).is_some();
    let mended = |stop: &Stop| match stop.fallback.trash.iter().any(is_refused) {
        true => Stop { fallback: "Leave it, or ask the user.".into(), ..stop.clone() },
        false => stop.clone(),
    };
    stops.iter().map(mended).collect()
}

/// `code` is absent when it could not be stored, and so would not work. It leads the first line, since Claude Code
/// shows the person only that line, and only 200 characters of it. Where a denial `is_cut`, the legal move comes before the way to say yes.
pub(super) fn text(stops: &[Stop], repeat: bool, harness: &str, code: Option<&str>, is_cut: bool) -> String {
    let yes = match code {
        Some(code) => {
            format!("Only the user can lift it: `{harness} allow {code}`, in another terminal or after `!`.")
        }
        None => format!(
            "harness cannot write its own folder, so it cannot be allowed: ask the user to run `{harness} doctor`."
        ),
    };
    let (listed, rest) = stops.split_at(stops.len().min(LISTED));
    let mut lines = Vec::new();
    for (index, stop) in listed.iter().enumerate() {
        let said_later = listed[index + 1..].iter().any(|later| later.fallback.text == stop.fallback.text);
        let (first, more) = stop.reason.split_once('\n').unwrap_or((&stop.reason, ""));
        lines.push(if index == 0 && !is_cut { format!("{first} {yes}") } else { first.to_owned() });
        lines.extend(more.lines().map(str::to_owned));
        lines.extend((!said_later).then(|| stop.fallback.text.clone()));
    }
    if !rest.is_empty() {
        lines.push(format!("The call is stopped for {} too.", text::count(rest.len(), "more reason")));
    }
    lines.extend(repeat.then(|| REPEAT.to_owned()));
    lines.extend(is_cut.then_some(yes));
    let label = code.map(|code| format!("[{code}] ")).unwrap_or_default();
    text::printable(&format!("harness: {label}{}", lines.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_stops_are_still_a_few_lines() {
        let stop = |number| Stop::new("rule", "", format!("Loses {number}."), "Stash first.");
        let stops: Vec<_> = (1..=40).map(stop).collect();
        assert_eq!(
            text(&stops, false, "harness", Some("abc123"), false).lines().collect::<Vec<_>>(),
            [
                "harness: [abc123] Loses 1. Only the user can lift it: `harness allow abc123`, in another terminal or after `!`.",
                "Loses 2.",
                "Loses 3.",
                "Stash first.",
                "The call is stopped for 37 more reasons too.",
            ]
        );
    }
}
