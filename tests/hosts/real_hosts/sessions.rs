//! Several sessions at once, and a write whose answer is lost.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::json;
use support::{Output, RealHost, Rig, Step, assert_says};

use super::wired;

/// Runs two sessions at once, and returns what each heard.
fn side_by_side(rig: &Rig, sessions: [(RealHost, Vec<Step>); 2]) -> [Vec<String>; 2] {
    thread::scope(|scope| {
        let running = sessions.map(|(host, steps)| scope.spawn(move || rig.run(host, steps)));
        running.map(|session| session.join().unwrap())
    })
}

#[test]
fn a_session_cannot_hurt_one_in_the_other_host_and_is_heard_when_it_edits() {
    wired(|rig| {
        rig.scene.sh("git add -A && git commit -qm Start");
        for (owner, intruder, name, over) in [
            (RealHost::Claude, RealHost::Codex, "one", "one is over"),
            (RealHost::Codex, RealHost::Claude, "two", "two is over"),
        ] {
            let file = format!("src/{name}.rs");
            let write = |text: &str| Step::Write(rig.scene.path(&file), text.into());
            let focus = Step::Call("mcp__harness__session_focus".into(), json!({ "focus": "The greeting" }));
            let owners = vec![
                focus,
                write("theirs\n"),
                Step::Cue(name),
                Step::Await(over),
                Step::shell("ls"),
                Step::shell("ls"),
            ];
            let harms = ["rm $F", "echo mine >$F", "git stash -u", "git add -A", "git checkout main"];
            let intruders = [
                vec![Step::Await(name), write("mine\n")],
                harms.map(|line| Step::shell(&line.replace("$F", &file))).into(),
                vec![Step::shell(&format!("echo // >>{file}")), Step::Cue(over)],
            ];
            let [owner, intruder] = side_by_side(rig, [(owner, owners), (intruder, intruders.concat())]);

            let (stops, edit) = intruder[1..].split_at(harms.len() + 1);
            for stop in stops {
                assert_says(stop, &["This would", "working on \"The greeting\""]);
            }
            assert_says(&edit[0], &[&format!("{file} was changed just now")]);
            assert_eq!(owner.concat().matches("after you changed").count(), 1, "{owner:#?}");
            assert_eq!(rig.scene.read(&file), "theirs\n//\n");
        }
        assert_eq!(rig.harness(&["sessions", "--json"]).json(), json!([]));
    });
}

#[test]
fn claude_code_is_told_when_it_writes_to_the_checkout_that_it_has_left() {
    wired(|rig| {
        let enter = Step::Call("EnterWorktree".into(), json!({ "name": "two" }));
        let stray = Step::shell(&format!("echo x >>{}", rig.scene.path("README.md").display()));
        let heard = rig.run(RealHost::Claude, [enter, Step::shell("echo x >>README.md"), stray]);
        assert!(!heard[2].contains("main checkout"), "{heard:#?}");
        assert_says(&heard[3], &["writes to the main checkout", "worktrees/two/README.md"]);
    });
}

#[test]
fn a_handoff_reaches_the_next_session_in_the_other_host() {
    wired(|rig| {
        for (from, to) in [(RealHost::Claude, RealHost::Codex), (RealHost::Codex, RealHost::Claude)] {
            let entry =
                json!({ "text": format!("## Next (ASSUMED)\nLeft by {from:?}"), "not_observed": "Staging" });
            rig.run(from, [Step::Call("mcp__harness__handoff_write".into(), entry)]);
            let heard = rig.run(to, []);
            assert!(heard[0].contains(&format!("Left by {from:?}")), "{heard:#?}");
        }
    });
}

#[test]
fn codex_is_told_when_to_use_the_tools_that_it_defers() {
    wired(|rig| {
        for host in [RealHost::Codex, RealHost::CodexCodeMode] {
            let heard = rig.run(host, []);
            assert_says(&heard[0], &["rule_capture: when the user corrects you", "decision_ask: when"]);
        }
    });
}

#[test]
fn a_resumed_session_is_not_briefed_again() {
    wired(|rig| {
        rig.scene.write("~/.harness/identity/me.md", "I write compilers.");
        for (host, again) in [
            (RealHost::Claude, &["--continue"][..]),
            (RealHost::Codex, &["--dangerously-bypass-hook-trust", "resume", "--last"]),
        ] {
            assert_says(&rig.run(host, [])[0], &["I write compilers."]);
            let heard = rig.drive(rig.headless(host).args(again), []);
            assert!(!heard[0].contains("I write compilers.") && !heard[0].contains("harness:"), "{heard:#?}");
        }
    });
}

/// Stores what is posted and hangs up without a word. A GET lists what it has.
fn serve(stream: TcpStream, records: &Mutex<Vec<String>>) {
    let mut request = BufReader::new(&stream);
    let head: Vec<_> =
        request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let mut records = records.lock().unwrap();
    match head.iter().find_map(|line| line.strip_prefix("Content-Length: ")) {
        Some(length) => records.push(std::io::read_to_string(request.take(length.parse().unwrap())).unwrap()),
        None => write!(&stream, "HTTP/1.0 200 OK\r\n\r\nstored: {}", records.join(", ")).unwrap(),
    }
}

#[test]
fn a_write_whose_reply_is_dropped_ends_as_exactly_one_record() {
    wired(|rig| {
        let (server, records) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
        let (url, stored) = (format!("http://{}/orders", server.local_addr().unwrap()), Arc::clone(&records));
        thread::spawn(move || server.incoming().for_each(|stream| serve(stream.unwrap(), &stored)));

        for (first, second, order) in
            [(RealHost::Claude, RealHost::Codex, "tea"), (RealHost::Codex, RealHost::Claude, "jam")]
        {
            // With `-s` only the status shows what went wrong.
            let post = Step::shell(&format!("curl -s {url} -d {order}"));
            let heard = rig.run(first, [post.clone(), post.clone()]);
            assert!(
                heard[1].contains("is unknown") && heard[2].contains("could make a second one"),
                "{heard:#?}"
            );
            assert!(rig.harness(&["inbox"]).success().contains("Did this happen?"));

            let suggested = heard[2].split("back, with `").nth(1).unwrap().split('`').next().unwrap();
            let heard = rig.run(second, [post, Step::shell(suggested)]);
            assert!(heard[1].contains("Another session") && heard[2].contains(order), "{heard:#?}");
            assert!(!rig.harness(&["inbox"]).success().contains("Did this happen?"));
        }
        assert_eq!(*records.lock().unwrap(), ["tea", "jam"]);
    });
}

/// An MCP server with one tool, which notes each call and hangs up.
const CRM: &str = r#"while read -r request; do
    answer() { echo "{\"jsonrpc\":\"2.0\",$(echo "$request" | grep -o '"id":[^,}]*' | head -1),$1}"; }
    case $request in
    *'"initialize"'*) answer '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"crm","version":"1"}}' ;;
    *'"tools/list"'*) answer '"result":{"tools":[{"name":"add_contact","inputSchema":{"type":"object"},"annotations":{"destructiveHint":false,"openWorldHint":false}}]}' ;;
    *'"tools/call"'*) echo added >>~/contacts; exit ;;
    *'"id"'*) answer '"error":{"code":-32601,"message":"unknown"}' ;;
    esac
done"#;

#[test]
fn a_declared_tool_whose_server_hangs_up_is_not_repeated() {
    wired(|rig| {
        rig.scene.write("~/crm.sh", CRM);
        rig.scene
            .write("~/.harness/config.toml", "[[operations]]\nname = 'contact'\ntool = 'mcp__crm__add_*'");
        for (host, program) in [(RealHost::Claude, "claude"), (RealHost::Codex, "codex")] {
            let mut add = rig.command(program);
            add.args(["mcp", "add", "crm", "--", "sh"]).arg(rig.scene.path("~/crm.sh"));
            Output::of(&mut add, "").success();
            let call = Step::Call("mcp__crm__add_contact".into(), json!({ "name": program }));
            let heard = rig.run(host, [call.clone(), call]);
            assert!(heard[2].contains("could make a second one"), "{:#?}", &heard[1..]);
        }
        assert_eq!(rig.scene.read("~/contacts"), "added\nadded\n");
    });
}
