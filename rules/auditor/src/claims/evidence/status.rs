//! The exit status of one part of a command line.

use base::effect::{Run, Sink, UNKNOWN};
use base::text::Among;
use shell::table::{self, Filter};

use super::line::CommandLine;
use super::names;

/// Whether the run at `at` exited 0, if the line's status or an `echo` after it tells.
pub fn succeeded(line: &CommandLine, at: usize) -> Option<bool> {
    let own = &line.runs[at].flow;
    let rest = &line.runs[at + 1..];
    match line.completion.exit {
        Some(0) if own.vouched => Some(true),
        Some(_) if own.vouched && rest.iter().all(|run| run.is(table::GLUE) && !run.flow.certain) => {
            Some(false)
        }
        // These filters exit 0, so any other status that is echoed after them is from `PIPESTATUS`.
        _ if own.output == Sink::Pipe => {
            let mut after = rest.iter().skip_while(|run| only_passes_on(run));
            let echo = after.next().filter(|run| run.program == "echo")?;
            echoed_status(echo, &line.completion.output).filter(|succeeded| !succeeded)
        }
        _ if own.background => {
            let wait = rest.iter().position(|run| run.program == "wait" && !run.args.is_empty())?;
            succeeded(line, at + 1 + wait)
        }
        // Only `||` puts a last, conditional `echo` after a run that the line's status does not vouch for.
        Some(0) if matches!(rest, [echo] if echo.program == "echo" && was_printed(echo, &line.completion.output)) => {
            Some(false)
        }
        _ => {
            let mut echoes = rest.iter().take(2).take_while(|run| run.is("echo"));
            echoes.find_map(|echo| echoed_status(echo, &line.completion.output))
        }
    }
}

/// Whether a run prints what is piped into it as it is, or one end of that.
pub fn only_passes_on(run: &Run) -> bool {
    matches!(table::filter(run), Some(Filter::Whole | Filter::End))
}

/// Reads `; echo "exit=$?"`, `&& echo ok` and `|| echo failed`.
fn echoed_status(echo: &Run, output: &str) -> Option<bool> {
    let text = echo.args.join(" ");
    if let Some((before, after)) = text.split_once(UNKNOWN) {
        let status = |line: &str| line.strip_prefix(before)?.strip_suffix(after)?.parse::<u8>().ok();
        return output.lines().rev().find_map(status).map(|status| status == 0);
    }
    let words = names::words(&text);

    let failed = words.any_among("fail failed failure failing");
    (was_printed(echo, output) && (failed || words.any_among("ok pass passed success clean")))
        .then_some(!failed)
}

/// Whether an `echo` that depends on what came before it got to print.
fn was_printed(echo: &Run, output: &str) -> bool {
    let text = echo.args.join(" ");
    !echo.flow.certain && output.lines().any(|line| line == text)
}
