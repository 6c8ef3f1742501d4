//! The day's plan: a marked part of `state/today.md`, with what the person writes under it.

use crate::rotation::TODAY;
use crate::sections::sections;
use crate::{Store, frontmatter, note};

const MARKS: [&str; 2] = ["<!-- plan -->", "<!-- end of plan -->"];
const FEEDBACK: &str = "Feedback";

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub text: String,
}

impl Plan {
    /// None, if no plan was written today.
    pub fn today(store: &Store) -> Option<Self> {
        store.listed(TODAY).filter(|file| note::day(file.modified) == note::today())?;
        let file = frontmatter::plain(&store.read(TODAY).ok()??);
        let text = without_feedback(split(&file)?[1]).0.trim().to_owned();
        (!text.is_empty()).then_some(Self { text })
    }

    /// The lines of its first part, which has the priorities.
    pub fn opening(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.skip_while(|line| line.starts_with('#')).take_while(|line| !line.starts_with('#'))
    }

    /// The priorities that name a project, and the section that is headed with its name.
    pub fn part(&self, project: &str) -> Option<String> {
        let is_apart = |c: char| !c.is_alphanumeric() && !"-_.".contains(c);
        let names_it = |line: &&str| {
            let label = line.split_once(':').map_or("", |(label, _)| label);
            label.split(is_apart).any(|word| word.eq_ignore_ascii_case(project))
        };
        let own = sections(&self.text).into_iter().filter(|section| section.is_called(project));
        let own: Vec<_> = own.map(|section| self.text[section.content].trim()).collect();
        let named =
            self.opening().filter(names_it).filter(|line| !own.iter().any(|text| text.contains(line)));
        Some(named.chain(own.iter().copied()).collect::<Vec<_>>().join("\n")).filter(|part| !part.is_empty())
    }
}

/// What stands before the plan, the plan, and what follows it.
fn split(body: &str) -> Option<[&str; 3]> {
    let (before, rest) = body.split_once(MARKS[0])?;
    let (plan, after) = rest.rsplit_once(MARKS[1])?;
    Some([before, plan, after])
}

/// `text` less its section for feedback, and that section.
fn without_feedback(text: &str) -> (String, &str) {
    let section = sections(text).into_iter().find(|section| section.is_called(FEEDBACK));
    let range = section.map_or(0..0, |section| section.start..section.content.end);
    ([&text[..range.start], &text[range.end..]].concat(), &text[range])
}

/// `body` with a new plan in it. All that the person wrote around the old one or under Feedback stays, and nothing
/// that the model wrote can pass for that.
pub fn replace(body: &str, plan: &str) -> String {
    let [before, old, after] = split(body).unwrap_or(["", "", body]);
    let plan = MARKS.iter().fold(without_feedback(plan).0, |plan, mark| plan.replace(mark, ""));
    let mut after = format!("{}\n\n{}", without_feedback(old).1.trim(), after.trim()).trim().to_owned();
    if without_feedback(&after).1.is_empty() {
        after += &format!("\n\n## {FEEDBACK}");
    }
    format!("{before}{}\n{}\n{}\n\n{}\n", MARKS[0], plan.trim(), MARKS[1], after.trim())
}

/// Each paragraph or item of a list that stands under Feedback, on one line.
pub fn remarks(body: &str) -> Vec<String> {
    let body = MARKS.iter().fold(frontmatter::plain(body), |body, mark| body.replace(mark, ""));
    let feedback = sections(&body).into_iter().filter(|section| section.is_called(FEEDBACK));
    let mut remarks = Vec::new();
    for section in feedback {
        let mut text = body[section.content].to_owned();
        for bullet in ["- ", "* ", "+ "] {
            text = format!("\n{text}").replace(&format!("\n{bullet}"), "\n\n");
        }
        remarks
            .extend(text.split("\n\n").map(|remark| remark.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
    remarks.retain(|remark| remark.contains(char::is_alphanumeric) && !remark.starts_with(['<', '#']));
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feedback_outlasts_a_new_plan_wherever_it_was_written() {
        let inside =
            "Mine.\n<!-- plan -->\nOld.\n## Feedback\nToo long.\n<!-- end of plan -->\n\n- Start\n  later.\n";
        let once = replace(inside, "New.\n\n## Feedback\nThe model's.");
        assert_eq!(remarks(&once), ["Too long.", "Start later."]);
        assert!(once.starts_with("Mine.\n<!-- plan -->\nNew.\n<!-- end of plan -->"), "{once}");
        assert_eq!(replace(&once, "New."), once);
        assert_eq!(remarks(&replace("Dentist at four.", "New.")), [""; 0]);
    }

    #[test]
    fn a_project_gets_its_priorities_and_its_section() {
        let text = "# Today\n1. **app**: Ship it.\n2. app-site: Tell the app's users.\n\n## App\nStart with login.\n## Waiting\nd1";
        let plan = Plan { text: text.to_owned() };
        assert_eq!(plan.part("app").unwrap(), "1. **app**: Ship it.\nStart with login.");
        assert_eq!((plan.part("other"), plan.opening().count()), (None, 2));
    }
}
