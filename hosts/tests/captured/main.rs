//! The adapters against what the real hosts sent and wrote: Claude Code 2.1.358 and Codex 0.177.3, each driven by
//! a scripted model. Paths were rewritten, and the hosts' own prompts removed.

#![allow(clippy::unwrap_used, reason = "a failed step of set-up should fail the test on the spot")]

mod payloads;
mod transcripts;

use std::path::{Path, PathBuf};

use base::event::{Completion, Moment};
use base::receipt::subject;
use base::text::one_line;
use harness_hosts::Host;

fn captured(host: Host, path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/captured").join(host.name()).join(path)
}

fn describe(moment: &Moment) -> String {
    match moment {
        Moment::BeforeCall(call) => {
            format!("before {} `{}`", call.tool, one_line(&subject(&call.action), 40))
        }
        Moment::AfterCall(call, end) => format!("after {}: {}", call.tool, describe_end(end)),
        Moment::AfterBatch(calls) => {
            format!("batch, {} refused", calls.iter().filter(|call| call.refused).count())
        }
        Moment::Prompt(prompt) => {
            let ends: String =
                prompt.finished.iter().map(|(id, end)| format!(", {id} {}", describe_end(end))).collect();
            format!(
                "prompt `{}`{}{ends}",
                one_line(&prompt.text, 20),
                if prompt.generated { ", generated" } else { "" }
            )
        }
        Moment::TurnEnd(end) => format!("final {:?}{}", end.message, if end.again { " again" } else { "" }),
        other => format!("{other:?}"),
    }
}

fn describe_end(end: &Completion) -> String {
    let exit = end.exit.map(|exit| format!(" {exit}")).unwrap_or_default();
    let state = if end.running { "running" } else { end.outcome.name() };
    format!("{state}{exit} `{}`", one_line(&end.output, 30))
}
