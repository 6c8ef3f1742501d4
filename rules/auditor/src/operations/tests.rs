//! Commands, and what they print when they go wrong.

use std::path::Path;

use base::event::{Action, Call, Completion};
use base::operation::{Attempt, Ending};
use base::{Effect, Project};

use super::{CallSetting, attempts, ending, reading, was_answered};
use shell::view::Blind;

const POST: &str = r#"curl -sS http://shop.test/api/orders -d '{"item": 7, "count": 1}'"#;
const ISSUE: &str = "gh issue create -R acme/app --title Crash --body Boom";

fn with<T>(line: &str, work: impl FnOnce(&[Effect], CallSetting) -> T) -> T {
    let call =
        Call { id: String::new(), parent: None, tool: "Bash".into(), action: Action::Shell(line.into()) };
    let effects = shell::effects(&call.action, Path::new("/app"), &Blind, &Default::default());
    let config: base::Config =
        toml::from_str("[[operations]]\nname = 'bill'\ncommand = ['billing', 'python3 scripts/bill.py']")
            .unwrap();
    let project = Project::containing(Path::new("/app"));
    work(&effects, CallSetting { call: &call, project: &project, view: &Blind, declared: &config.operations })
}

#[track_caller]
fn attempt(line: &str) -> Attempt {
    with(line, attempts).pop().unwrap_or_else(|| panic!("no operation in {line}"))
}

#[test]
fn what_is_safe_to_repeat_gets_no_record() {
    for line in [
        "curl http://shop.test/orders",
        "curl -X PUT http://shop.test/orders/1 -d x",
        "curl -G http://shop.test/orders -d q=1",
        "curl http://shop.test/orders/_search -d {}",
        "curl -X POST http://shop.test/health",
        r#"curl http://shop.test/mcp -d '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'"#,
        "gh api graphql -f query='{ viewer { login } }'",
        "gh issue list && gh pr view 3 && gh issue create --help",
        "npm publish --dry-run; npm run publish-docs; git push",
        "echo 'curl -X POST http://shop.test'",
        "billing invoice list",
        "python3 scripts/bill.py list",
        "curl http://chat.test/api/conversations.history -d channel=7",
    ] {
        assert_eq!(with(line, attempts), [], "{line}");
    }
}

#[test]
fn a_call_is_the_same_however_it_is_spelled() {
    for (first, same, other) in [
        (
            POST,
            r#"cd web && timeout 9 curl -m 60 -XPOST --json '{"count":1,"item":7}' http://shop.test/api/orders/ | jq ."#,
            &*POST.replace('7', "8"),
        ),
        (
            ISSUE,
            "gh issue create -t Crash -b 'Boom, again' --repo Acme/app",
            "gh issue create -R acme/web -t Crash",
        ),
        (
            "gh release create v1 -n One",
            "gh release create v1 --generate-notes",
            "gh release create v2 -n One",
        ),
        (
            ISSUE,
            "gh api repos/acme/app/issues -f title=Crash -f body=Boom",
            "gh api repos/acme/app/issues -f title=Hang",
        ),
        ("gh pr comment 3 -b Done", "gh pr comment '#3' --body Done", "gh pr comment 4 -b Done"),
        ("cargo publish -p a", "cargo +stable publish --package a --allow-dirty", "cargo publish -p b"),
        (
            "wget --post-data a=1 http://x.test/y",
            "http -f x.test/y a=1",
            "wget --post-data a=2 http://x.test/y",
        ),
        ("curl x.test -d a=1 -d b=2", "curl x.test -d 'b=2&a=1'", "curl x.test -d 'a=2&b=1'"),
        ("python3 scripts/bill.py 7", "cd scripts && python -u ./bill.py 7", "/app/scripts/bill.py 8"),
        ("billing charge 5", "billing charge 5 --idempotency-key k", "billing charge 6"),
        ("curl x.test -d \"$(./a)\"", "curl x.test -d \"$(./a)\"", "curl x.test -d \"$(./b)\""),
    ] {
        assert_eq!(attempt(first).identity, attempt(same).identity, "{same}");
        assert_ne!(attempt(first).identity, attempt(other).identity, "{other}");
    }
}

#[test]
fn a_key_counts_only_if_its_value_is_known() {
    let key = |header| attempt(&format!("K=abc; {POST} -H \"idempotency-key: {header}\"")).idempotency_key;
    assert_eq!([key("$K"), key("$(uuidgen)")], [Some("abc".into()), None]);
}

#[test]
fn a_key_among_the_fields_is_a_key_and_no_part_of_the_call() {
    for line in [
        r#"curl x.test --json '{"idempotency_key": "KEY", "sum": 5}'"#,
        "curl x.test -d 'sum=5&idempotencyKey=KEY'",
        "curl x.test -d sum=5 -d idempotency_key=KEY",
        "curl 'x.test?idempotency_key=KEY' -d sum=5",
    ] {
        let [first, second] = ["a", "b"].map(|key| attempt(&line.replace("KEY", key)));
        assert_eq!(first.idempotency_key.as_deref(), Some("a"), "{line}");
        assert_eq!(first.identity, second.identity, "{line}");
        assert_ne!(first.identity, attempt(&line.replace('5', "6")).identity, "{line}");
    }
}

#[test]
fn a_lost_answer_is_told_from_a_refusal() {
    use Ending::*;
    let (piped, late) = (format!("{POST} | jq ."), format!("cargo test && {ISSUE}"));
    let pushed = format!("git push && {ISSUE}");
    for (line, exit, output, expected) in [
        (POST, 52, "", CutOff),
        (POST, 28, "curl: (28) Operation timed out after 5001 milliseconds with 0 bytes received", CutOff),
        (
            POST,
            28,
            "curl: (28) Failed to connect to shop.test port 80 after 9 ms: Timeout was reached",
            Failed,
        ),
        (POST, 7, "000", Failed),
        (POST, 52, "000", CutOff),
        (POST, 22, "curl: (22) The requested URL returned error: 422", Failed),
        (POST, 22, "curl: (22) The requested URL returned error: 504", CutOff),
        (POST, 0, "HTTP/1.1 502 Bad Gateway\n", CutOff),
        (POST, 0, "<html><head><title>504 Gateway Time-out</title>", CutOff),
        (POST, 0, "{\"message\": \"Endpoint request timed out\"}", CutOff),
        (POST, 0, "{\"title\": \"504 Gateway Timeout on login\"}", Succeeded),
        (ISSUE, 1, "Post \"https://api.github.com/graphql\": context canceled", CutOff),
        (ISSUE, 1, "Timeout: the server went quiet", CutOff),
        (ISSUE, 143, "Command timed out after 2m 0s", CutOff),
        (&late, 143, "Command timed out after 2m 0s", Doubtful),
        (POST, 0, "HTTP/2 409\n", Failed),
        (POST, 0, "{\"title\": \"Connection reset, error 500\"}", Succeeded),
        (POST, 2, "curl: option --timeout: is unknown", Failed),
        (&piped, 0, "curl: (56) Recv failure: Connection reset by peer", CutOff),
        (&piped, 0, "", Doubtful),
        (&format!("{POST} || echo 'POST failed'"), 0, "POST failed", Doubtful),
        (&format!("{POST} && pytest"), 1, "{}\nE  read timed out\n1 failed, 2 passed in 5.10s", Failed),
        (POST, 0, "error code: 524", CutOff),
        (POST, 0, "Internal Server Error", CutOff),
        (&format!("{POST}; echo exit=$?"), 0, "exit=52", CutOff),
        (&piped, 0, "{\n  \"note\": \"timed out\"\n}", Succeeded),
        (ISSUE, 1, "Post \"https://api.github.com/graphql\": unexpected EOF", CutOff),
        (ISSUE, 1, "HTTP 422: Validation Failed: the title \"timed out\" is taken", Failed),
        (ISSUE, 1, "unknown flag: --timeout", Failed),
        (ISSUE, 124, "", CutOff),
        (&late, 143, "", Doubtful),
        (&late, 101, "test result: FAILED", Failed),
        (&late, 101, "connection timed out\ntest result: FAILED. 0 passed; 1 failed; 0 ignored", Failed),
        (&late, 1, "E  assert status 500 == 200\n1 failed, 2 passed in 0.10s", Failed),
        (&late, 1, "1 failed, 2 passed in 0.10s\nPost \"https://api.github.com\": i/o timeout", CutOff),
        (
            &pushed,
            128,
            "ssh: connect to host: Connection timed out\nfatal: Could not read from remote",
            Failed,
        ),
        (&pushed, 1, "Everything up-to-date\nerror: connection timeout", CutOff),
        ("pnpm publish", 1, "ERR_SOCKET_TIMEOUT", CutOff),
        ("npm publish", 1, "npm error code ETIMEDOUT", CutOff),
        ("npm publish", 1, "npm error code E403", Failed),
    ] {
        assert_eq!(
            ending(&attempt(line), &Completion::exited(exit, output.into())).0,
            expected,
            "{line}: {output}"
        );
    }
}

#[test]
fn only_an_answered_look_at_the_same_source_is_a_read_back() {
    for (write, read, exit, output, counts) in [
        (POST, "curl -s 'http://shop.test/api/orders?item=7'", 0, "[]", true),
        (POST, "curl -s http://shop.test/orders | grep 7", 1, "", true),
        (POST, "curl -s http://shop.test/api/orders", 7, "", false),
        (POST, "curl -i http://shop.test/api/orders", 0, "HTTP/1.1 401 Unauthorized", false),
        (POST, "curl http://shop.test/api/orders", 0, r#"{"detail": "Method Not Allowed"}"#, false),
        (POST, "curl http://shop.test/api/orders", 0, "Unauthorized", false),
        (POST, "curl http://shop.test/api/orders", 0, "<h1>502 Bad Gateway</h1>", false),
        (POST, "curl http://shop.test/api/orders", 0, r#"[{"title": "Rate limit"}]"#, true),
        (POST, "curl http://shop.test/api/orders/7", 0, r#"{"id": 7, "status": "unavailable"}"#, true),
        (POST, "curl http://shop.test/api/orders >/dev/null", 0, "", false),
        (POST, "curl -o /dev/null -w '%{http_code}' http://shop.test/api/orders", 0, "200", false),
        (POST, "curl -o /dev/null -w '%{http_code}' http://shop.test/api/orders/7", 0, "404", true),
        (
            POST,
            "curl -f http://shop.test/api/orders/7",
            22,
            "curl: (22) The requested URL returned error: 404",
            true,
        ),
        ("curl x.test/api/createOrder -d a=1", "curl x.test/api/listOrders", 0, "[]", true),
        ("curl x.test/api/createOrder -d a=1", "curl x.test/health", 0, "ok", false),
        ("gh pr create --fill", "gh pr view", 1, "no pull requests found for branch \"feat\"", true),
        (POST, "curl -s http://shop.test/api/orders | grep -c A1", 1, "0", true),
        (POST, "curl -s http://shop.test/api/orders | jq length", 0, "500", true),
        (POST, "curl -s -w '\\n%{http_code}' http://shop.test/api/orders", 0, "oops\n500", false),
        (POST, "curl -s -w '\\n%{http_code}' http://shop.test/api/orders | tail -1", 0, "500", false),
        (POST, "curl -s -w '\\nHTTP %{http_code}' http://shop.test/api/orders", 0, "oops\nHTTP 500", false),
        (POST, "curl -s http://shop.test/api/orders", 0, "Bad Gateway\nupstream is down", false),
        (POST, "curl -i http://shop.test/api/orders", 0, "HTTP/2 502\nserver: nginx", false),
        (ISSUE, "gh issue view 12 -R acme/app", 0, "title:\tCrash\n--\nHTTP 500 Internal Server Error", true),
        (POST, "curl http://shop.test/health", 0, "ok", false),
        (POST, "curl http://other.test/api/orders", 0, "[]", false),
        (POST, "echo curl http://shop.test/api/orders", 0, "", false),
        (ISSUE, "gh search issues Crash --repo acme/app", 0, "", true),
        (ISSUE, "curl https://api.github.com/repos/acme/app/issues", 0, "[]", true),
        (ISSUE, "gh pr list -R acme/app", 0, "", false),
        (ISSUE, "gh issue list -R acme/web", 0, "", false),
        ("gh release create v1", "gh release view v1", 1, "release not found", true),
        ("gh pr comment 3 -b Done", "gh pr view 3 --comments", 0, "", true),
        ("npm publish", "npm view app@1.0.0", 1, "npm error code E404\nnpm error 404 Not Found", true),
        ("billing charge 5", "billing list", 0, "", true),
    ] {
        let found = with(read, |effects, setting| reading(&attempt(write), effects, setting));
        let completion = Completion::exited(exit, output.into());
        assert_eq!(found.is_some_and(|reading| was_answered(reading, &completion)), counts, "{read}");
    }
}
