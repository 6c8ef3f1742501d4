//! Whether a call is known only to read. Any other gets a checkpoint, so a row that does not say so costs a few
//! milliseconds, and one that says so wrongly can cost a file.

use base::Effect;
use base::effect::{Run, is_known};
use base::event::{Action, Call};
use base::text::{among, starts_with_any};

use crate::mcp;
use crate::table::{self, Reads};

/// What may start such a program and add nothing.
const WRAPPERS: &str = "sh bash zsh xargs timeout env command nice find";

/// A tool of the host's or of a server only reads if its name has one of the first words and none of the second.
pub const READING_WORDS: &str =
    "get list ls search read fetch retrieve find view show describe lookup status";
const WRITING_WORDS: &str = "and or run exec execute eval edit replace delete remove create update set save download move \
    apply sync write send post add merge close mark";
/// Tools of the host's that keep its own books, wait or ask.
const BOOKKEEPING: &str = "task plan skill todo wait output question";

pub fn only_reads(call: &Call, effects: &[Effect]) -> bool {
    match call.action {
        Action::Read(_) | Action::Search { .. } | Action::Delegate(_) => true,
        Action::Files(_) | Action::AsIf(_) => false,
        Action::Shell(_) => effects.iter().all(|effect| match effect {
            Effect::Run(run) => is_reader(run),
            effect => matches!(effect, Effect::Read { .. }),
        }),
        Action::Other(_) => {
            is_reading_tool(&call.tool)
                || (!call.tool.contains("__") && mcp::has_word(&call.tool, BOOKKEEPING))
        }
    }
}

/// Whether a tool's own name, without its server's, says that it only reads.
pub fn is_reading_tool(tool: &str) -> bool {
    let says = |words| mcp::has_word(tool.splitn(3, "__").last().unwrap_or_default(), words);
    says(READING_WORDS) && !says(WRITING_WORDS)
}

/// Whether a run only reads, and nothing about how it was started says that it may be another program.
pub fn is_reader(run: &Run) -> bool {
    let is_installed = run.written == run.program || starts_with_any(&run.written, "/bin/|/usr/bin/");
    is_installed
        && !run.scripted
        && run.cwd.is_some()
        && run.wrappers().all(|wrapper| among(wrapper, WRAPPERS))
        && reads(run)
}

/// Whether its program's row says that a run only reads.
pub fn reads(run: &Run) -> bool {
    let row = table::of(&run.command);
    run.is(row.names)
        && match row.reads {
            Reads::Never => false,
            Reads::Always => true,
            Reads::Unless(risky, provided) => {
                let is_risky = |arg: &String| {
                    !is_known(arg) || risky.split_whitespace().any(|start| arg.starts_with(start))
                };
                !run.args.iter().any(is_risky) && provided(&run.command.args())
            }
        }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::view::Blind;

    fn reads(tool: &str, action: Action) -> bool {
        let effects = crate::effects(&action, Path::new("/app"), &Blind, &base::config::Guard::default());
        only_reads(&Call { id: String::new(), parent: None, tool: tool.to_owned(), action }, &effects)
    }

    #[test]
    fn a_command_reads_only_if_every_part_is_known_to() {
        let reading = "ls -la && cat a | head -5; git -C src log --oneline 2>/dev/null\nsed -n 1,20p a | sed s/a/b/g\ngit branch -a\nrg -n x src | sort -u\n\
            find . -name '*.rs' | xargs wc -l\nawk '{print $1}' a\nbash -lc 'git status'";
        let others = "python3 x.py\n./ls\ncat a > b\necho x > \"$(date)\"\nsed -n -i p a\nsed 'w b' a\nsort -ro a a\nuniq a b\n\
            find . -name x -delete\nfind . -exec cat {} +\nawk 'BEGIN { system(\"x\") }'\ngit switch main\ngit stash\ngit tag v1\nsed 's/a/b/w c' a\ngit config -f a b c\ngit diff --output=a\n\
            git -c core.pager=x log\ngit -c core.pager=x grep a\ncat2 a\nnpx cat a\nls $(make)\n$EDITOR a\nrepeat 1 ls\nls; fi\nsource a.sh\nbash a.sh\neval \"$X\"\nxargs -a f sh\n\
            ls *(e:x:)\necho *(+x)\necho ${(e)x}\npwsh -c ls\npwsh -c '$a = 1'\ncmd /c dir";
        for (lines, expected) in [(reading, true), (others, false)] {
            for line in lines.lines() {
                assert_eq!(reads("Bash", Action::Shell(line.to_owned())), expected, "{line}");
            }
        }
    }

    #[test]
    fn another_tool_is_known_by_its_name() {
        let reading = "WebFetch TodoWrite TaskUpdate update_plan mcp__github__list_issues mcp__fs__readFile";
        let others = "PowerShell mcp__fs__write_file mcp__search__run mcp__ide__find_and_replace mcp__db__query mcp__x__task";
        for (tools, expected) in [(reading, true), (others, false)] {
            for tool in tools.split(' ') {
                assert_eq!(reads(tool, Action::Other(serde_json::Value::Null)), expected, "{tool}");
            }
        }
    }
}
