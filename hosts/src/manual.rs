//! The manual's table of what each host gets.

use base::text::among;

use crate::Host;

const HEAD: &str = "| Host | `--host` | Run in the tests | MCP server | Replay, meter | Reviews, routines | Skills | Also know |\n\
                    |---|---|---|---|---|---|---|---|\n";

fn row(host: Host) -> String {
    let spec = host.spec();
    assert!(["PreToolUse", "PostToolUse", "Stop"].iter().all(|event| among(event, spec.events)), "{host}");
    let has = [
        spec.is_run,
        !spec.servers.0.is_empty(),
        host.has_transcripts(),
        spec.models.is_some(),
        spec.takes_skills,
    ];
    let cells = has.map(|has| if has { "Yes" } else { "No" }).join(" | ");
    format!("| {host} | `{}` | {cells} | {} |\n", host.wired_through().name(), spec.caveat)
}

#[test]
fn the_table_is_current() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/hosts.md");
    let page = std::fs::read_to_string(file).unwrap();
    let (before, rest) = page.split_once(HEAD).unwrap();
    let rows: String = Host::CALLERS.into_iter().filter(|host| *host != Host::Other).map(row).collect();
    expect_test::expect_file![file]
        .assert_eq(&format!("{before}{HEAD}{rows}\n{}", rest.split_once("\n\n").unwrap().1));
}
