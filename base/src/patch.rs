//! The `apply_patch` format, which arrives both as a tool call and inside shell commands.

use std::path::PathBuf;

use crate::effect::{Change, Replacement};
use crate::event::FileOp;

/// The file operations in a patch. It is as lenient as the tool: text around the patch and spaces around a
/// header are ignored.
pub fn parse(patch: &str) -> Vec<FileOp> {
    let mut ops = Vec::new();
    let mut moves = Vec::new();
    for line in patch.lines() {
        let header = |name| Some(PathBuf::from(line.trim().strip_prefix(name)?.trim()));
        if let Some(path) = header("*** Add File:") {
            // Adding a file that exists overwrites it.
            ops.push(FileOp::Write { path, change: Change::Rewrite(Some(String::new())) });
        } else if let Some(path) = header("*** Update File:") {
            ops.push(FileOp::Write { path, change: Change::Edit(Vec::new()) });
        } else if let Some(path) = header("*** Delete File:") {
            ops.push(FileOp::Delete { path });
        } else if let Some(FileOp::Write { path, change }) = ops.last_mut() {
            match header("*** Move to:") {
                Some(to) => moves.push(FileOp::Move { from: path.clone(), to }),
                None => add_line(change, line),
            }
        }
    }
    ops.extend(moves);
    ops
}

fn add_line(change: &mut Change, line: &str) {
    let (mark, text) = line.split_at_checked(1).unwrap_or((" ", line));
    let push = |onto: &mut String| onto.extend([text, "\n"]);
    match change {
        Change::Rewrite(Some(content)) if mark == "+" => push(content),
        Change::Edit(hunks) if mark == "@" => hunks.push(Replacement::default()),
        Change::Edit(hunks) if matches!(mark, "+" | "-" | " ") => {
            if hunks.is_empty() {
                hunks.push(Replacement::default());
            }
            let Some(hunk) = hunks.last_mut() else { return };
            if mark != "+" {
                push(&mut hunk.old);
            }
            if mark != "-" {
                push(&mut hunk.new);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_operation() {
        let patch = "<<EOF\n*** Begin Patch\n  *** Add File: new.txt \n+*** Delete File: text\n\
            *** Update File: a.txt\n*** Move to: b.txt\n@@ fn main\n keep\n-one\n+two\n\
            *** Delete File: c.txt\n*** End Patch\nEOF\n";
        let hunk = Replacement { old: "keep\none\n".into(), new: "keep\ntwo\n".into(), everywhere: false };
        let added = Change::Rewrite(Some("*** Delete File: text\n".into()));
        assert_eq!(
            parse(patch),
            [
                FileOp::Write { path: "new.txt".into(), change: added },
                FileOp::Write { path: "a.txt".into(), change: Change::Edit(vec![hunk]) },
                FileOp::Delete { path: "c.txt".into() },
                FileOp::Move { from: "a.txt".into(), to: "b.txt".into() },
            ]
        );
    }
}
