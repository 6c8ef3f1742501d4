//! A Markdown list of tasks, each a line with a box: `- [ ] Add a changelog`.

use memory::frontmatter;

/// The task on a line, if its box is empty.
fn task(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = unnumbered.strip_prefix(['-', '*', '+', '.', ')'])?;
    let text = rest.trim_start().strip_prefix('[')?.trim_start().strip_prefix(']')?.trim();
    Some(text).filter(|text| !text.is_empty())
}

/// The tasks still to do, each once.
pub(super) fn open(list: &str) -> Vec<String> {
    let (list, mut seen) = (frontmatter::plain(list), std::collections::HashSet::new());
    list.lines().filter_map(task).filter(|task| seen.insert(*task)).map(str::to_owned).collect()
}

pub(super) fn tick(list: &str, done: &str) -> String {
    let line = |line: &str| match line.split_once('[').filter(|_| task(line) == Some(done)) {
        Some((marker, _)) => format!("{marker}[x] {done}\n"),
        None => format!("{line}\n"),
    };
    list.lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_kind_of_list_is_read_and_ticked() {
        let list = "\u{feff}- [ ] a\r\n  * [] b [c]\r\n2. [ ]  d \r\n- [x] e\r\n- f\r\n- [ ] a\r\n- [ ]\r\n";
        assert_eq!(open(list), ["a", "b [c]", "d"]);
        assert_eq!(tick("- [ ] a\n  * [] b [c]", "b [c]"), "- [ ] a\n  * [x] b [c]\n");
    }
}
