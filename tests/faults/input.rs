//! Commands that are too big or deep, odd payloads, and names that are not UTF-8.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;
use support::{Agent, Output, Scene, binary};

fn capped(scene: &Scene, command: &str) -> String {
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    capped_payload(scene, Agent::unannounced(scene, "claude").payload("PreToolUse", call).to_string())
}

/// The guard's reply with 256 MB of address space and 20 s of processor time. Past either it is killed.
fn capped_payload(scene: &Scene, payload: String) -> String {
    let mut shell = scene.command("/bin/sh");
    shell.args(["-c", r#"ulimit -v 262144; ulimit -t 20; exec "$0""#]).arg(binary("harness-guard"));
    Output::of(&mut shell, payload).success()
}

#[test]
fn linux_a_command_past_a_limit_is_refused_under_a_memory_cap() {
    let scene = Scene::lived_in();
    let nested = |open: &str, close: &str| format!("{}ls{}", open.repeat(9_000), close.repeat(9_000));
    let commands = [
        format!("echo {}", "x".repeat(1 << 20)),
        nested("( ", " )"),
        nested("echo $(", ")"),
        nested("echo \"$(", ")\""),
        nested("cat <(", ")"),
        nested("if true; then ", "; fi"),
        nested("eval ", ""),
        "f() { f; f; }; f".to_owned(),
    ];
    for command in commands {
        let reply = capped(&scene, &command);
        assert!(reply.contains("\"deny\"") && reply.contains("too "), "{}: {reply}", &command[..16]);
        assert!(reply.len() < 2_000);
    }
}

#[test]
fn linux_a_command_that_would_blow_up_still_has_its_delete_stopped() {
    let scene = Scene::lived_in();
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
    let starts = [
        format!("x=ab; {}", "x=$x$x; ".repeat(60)),
        format!("x=(a b); {}", r#"x=("${x[@]}" "${x[@]}"); "#.repeat(60)),
        format!("set -- a; {}", r#"set -- "$@" "$@"; "#.repeat(60)),
        format!("x=aaaa; {}", "x=${x//a/$x}; ".repeat(20)),
        format!("echo {}", "{a,b}".repeat(60)),
        format!("echo {}", nested("{a,", "}")),
        format!("echo {}", nested("${x:-", "}")),
        format!("echo $(({}))", nested("(", ")")),
        format!("[[ {} ]]", nested("( ", " )")),
        format!("{}true", "true && ".repeat(25_000)),
        format!("{}cat", "cat | ".repeat(30_000)),
        format!("{}true", "! ".repeat(50_000)),
        format!("python3 -c 'import os; os.remove({})'", nested("(", ")")),
        format!("psql -c 'select {}'", nested("(", ")")),
        format!("find . {} -delete", nested("\\( ", " \\)")),
        "printf '%999999999999s' x > out.txt".to_owned(),
        format!("python3 -c 'a = [\"x\"]; {}'", "a = [a, a]; ".repeat(60)),
        format!("echo aaaa > n; {}", "sed -i s/a/aaaa/g n; ".repeat(60)),
        format!("echo {} | xargs -I% echo {}", "a".repeat(30_000), "%".repeat(30_000)),
        format!(
            "mkdir a b; touch a/x; {}",
            format!("cp -r a b/{0}$$; cp -r b a/{0}$$; ", "x".repeat(200)).repeat(60)
        ),
        format!("touch {}x", "a/".repeat(50_000)),
        (0..3_000).map(|number| format!("x || touch f{number}; ")).collect(),
        format!("printf '%s{}' {}", "x".repeat(50_000), "a ".repeat(20_000)),
        format!("x=ab; {}export x; {}", "x=$x$x; ".repeat(19), "ls; ".repeat(2_000)),
        format!("{{ {} }} <<< {}", "ls; ".repeat(5_000), "x".repeat(100_000)),
    ];
    for start in starts {
        println!("{}", &start[..24]);
        assert!(capped(&scene, &format!("{start}\nrm -rf notes")).contains("\"deny\""));
    }
}

#[test]
fn a_path_past_the_limit_is_refused() {
    let scene = Scene::bare();
    let agent = Agent::codex(&scene);
    assert_eq!(agent.write(&format!("{}x", "a/".repeat(100)), "Text").refusal(), None);
    assert!(
        agent.write(&format!("{}x", "a/".repeat(50_000)), "Text").refusal().unwrap().contains("too deeply")
    );
}

#[test]
fn a_deeply_nested_field_hides_no_command() {
    let scene = Scene::lived_in();
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "rm -rf notes", "extra": "DEEP" } });
    let payload = Agent::unannounced(&scene, "claude").payload("PreToolUse", call).to_string();
    let payload = payload.replace("\"DEEP\"", &("[".repeat(100_000) + &"]".repeat(100_000)));
    let reply = Output::of(&mut scene.command(binary("harness-guard")), payload).success();
    assert!(reply.contains("\"deny\""), "{reply}");
}

#[test]
fn linux_a_million_small_values_hide_no_command_under_a_memory_cap() {
    let scene = Scene::lived_in();
    let call = json!({ "tool_name": "Bash", "tool_input": { "ahead": "MANY", "command": "rm -rf notes" } });
    let payload = Agent::unannounced(&scene, "claude").payload("PreToolUse", call).to_string();
    let payload = payload.replace("\"MANY\"", &format!("[{}0]", r#"{"a":0},"#.repeat(500_000)));
    assert!(capped_payload(&scene, payload).contains("\"deny\""));
}

#[test]
fn text_that_is_not_unicode_hides_no_command() {
    let scene = Scene::lived_in();
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "rm -rf notes # ODD" } });
    let payload = Agent::unannounced(&scene, "claude").payload("PreToolUse", call).to_string();
    let (before, after) = payload.split_once("ODD").unwrap();
    for odd in [&b"\xff\xfe"[..], br"\ud800", br"\u0000"] {
        let payload = [before.as_bytes(), odd, after.as_bytes()].concat();
        let reply = Output::of(&mut scene.command(binary("harness-guard")), payload).success();
        assert!(reply.contains("\"deny\""), "{odd:?}: {reply}");
    }
}

/// macOS refuses such names.
#[test]
fn linux_a_file_whose_name_is_not_utf8_is_guarded_trashed_and_brought_back() {
    let scene = Scene::lived_in();
    let name = OsStr::from_bytes(b"caf\xe9.txt");
    let (agent, file) = (Agent::claude(&scene), scene.path("letters").join(name));
    fs::create_dir(scene.path("letters")).unwrap();
    fs::write(&file, "Dear all").unwrap();
    fs::write(scene.path("~/.harness/knowledge").join(name).with_extension("md"), "Odd").unwrap();

    for command in ["rm -rf letters", "rm letters/*", "find letters -type f -delete", "git clean -fd letters"]
    {
        assert!(agent.bash(command).refusal().is_some(), "{command}");
    }
    let alone = Output::of(scene.command(binary("harness")).arg("trash").arg(&file), "");
    assert!(alone.failure().contains("not UTF-8"));
    scene.harness(&["trash", "letters"]).success();
    scene.harness(&["undo"]).success();
    assert_eq!(fs::read_to_string(&file).unwrap(), "Dear all");
    assert_eq!(agent.start("resume").notice(), "");
    scene.harness(&["backup", "--drill"]).success();
}

#[test]
fn linux_work_is_guarded_where_git_lists_a_name_that_is_not_utf8() {
    let scene = Scene::lived_in();
    let name = OsStr::from_bytes(b"caf\xe9.txt");
    scene.write("letters/index.txt", "Letters");
    let tracked = scene.path("letters").join(name);
    fs::write(&tracked, "Dear all").unwrap();
    scene.sh("git add letters && git commit -qm Letters");
    let stops = |command| Agent::unannounced(&scene, "claude").bash(command).refusal().is_some();
    assert!(!stops("rm -rf letters"));

    fs::write(&tracked, "Dear all, and more").unwrap();
    assert!(stops("rm -rf letters") && stops("git checkout -- letters") && !stops("git clean -fd letters"));
    fs::write(tracked.with_extension("md"), "A draft").unwrap();
    assert!(stops("git clean -fd letters"));
}
