//! What every agent is told about the person: `identity/`, less what is still only the template.

use base::{secrets, text};

use crate::Store;
use crate::sections::sections;
use crate::store::Class;

/// The most bytes that reach an agent.
pub const BUDGET: usize = 6_000;

/// Each file's path and body.
fn files(store: &Store) -> Vec<(String, String)> {
    let read = |path: String| store.document(&path).ok().map(|document| (path, document.body));
    store.contents(&[Class::Identity]).into_iter().filter_map(read).collect()
}

/// Each heading that has nothing below it yet, with its file.
pub fn gaps(store: &Store) -> Vec<(String, String)> {
    let of_file = |(path, body): (String, String)| {
        let bare =
            sections(&body).into_iter().filter(|section| written(&body[section.content.clone()]).is_empty());
        bare.map(|section| (path.clone(), section.title.to_owned())).collect::<Vec<_>>()
    };
    files(store).into_iter().flat_map(of_file).collect()
}

/// Nothing if the person has written nothing. It may be over [`BUDGET`].
pub fn text(store: &Store) -> String {
    let told: Vec<_> =
        files(store).iter().map(|(_, body)| written(body)).filter(|text| !text.is_empty()).collect();
    if told.is_empty() {
        return String::new();
    }
    text::printable(&secrets::redact(&format!("# The user, in their own words\n{}", told.join("\n"))))
}

/// What to tell the person if some of it would not reach the agent.
pub fn over_budget(store: &Store) -> Option<String> {
    let told = text(store).len();
    (told > BUDGET).then(|| format!("identity/ has {told} bytes, and agents get only the first {BUDGET}"))
}

/// `body` without its comments, its blank lines, and the headings that have nothing below them.
fn written(body: &str) -> String {
    let mut parts = body.split("<!--");
    let first = parts.next().into_iter();
    let mut body: String =
        first.chain(parts.map(|part| part.split_once("-->").map_or(part, |(_, rest)| rest))).collect();
    let is_bare = |text: &str| text.lines().all(|line| line.trim().is_empty() || line.starts_with("##"));
    let bare = sections(&body).into_iter().filter(|section| is_bare(&body[section.content.clone()]));
    let headings: Vec<_> = bare.map(|section| section.start..section.content.start).collect();
    headings.into_iter().rev().for_each(|heading| body.replace_range(heading, ""));
    body.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    #[test]
    fn only_what_the_person_filled_in_is_told() {
        let store = Scratch::new();
        assert_eq!(text(&store), "");
        store.put(
            "identity/me.md",
            &store.text("identity/me.md").replace("## Who I am\n", "## Who I am\nA baker.\n"),
        );
        assert_eq!(text(&store), "# The user, in their own words\n## Who I am\nA baker.");
    }
}
