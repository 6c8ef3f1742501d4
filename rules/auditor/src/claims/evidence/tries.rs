//! Runs that could show that something works, store something, reach a device or read a backup back.

use base::effect::{Place, Run};
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among, contains_any};

use super::line::CommandLine;
use super::{about, complaints, names, outcome, programs, remote, scripts, status};
use shell::table::{self, Deed, Request, Role};

/// Programs, and first words of their arguments, that only look after the machine or the project.
const UPKEEP: &str = "git patch kill pkill killall sleep ps lsof code vim nano cloc tokei chown fmt format prettier black \
    isort gofmt goimports rustfmt install uninstall i ci add remove get mod tidy clean update upgrade outdated audit \
    doc why version";

/// For each topic, the programs that show it, and the words with which any program does.
const SHOWN_BY: &[(Topic, &str, &str)] = &[
    (
        Topic::Device,
        "adb simctl devicectl ios-deploy idb ideviceinstaller maestro detox appium emulator esptool esptool.py espflash \
            openocd probe-rs st-flash avrdude picotool dfu-util nrfjprog mpremote ampy minicom picocom tio",
        "connected device simulator emulator flash upload monitor tty ttyusb0 ttyacm0 drive",
    ),
    (Topic::Restore, "pg_restore mongorestore myloader unzip", "restore extract recover import integrity"),
];
/// Programs whose `run`, `test` or `install` takes a phone or a board.
const FOR_DEVICES: &str = "expo react-native cap ns";

/// Libraries with which code on the line sends a message.
const MAILERS: &str = "smtplib|nodemailer|slack_sdk|twilio|sendgrid";

/// What the last run on the line that shows each topic came to, with its index.
pub fn facts(line: &CommandLine, changes: &[Fact]) -> Vec<(usize, Fact)> {
    let mut facts: Vec<(usize, Fact)> = Vec::new();
    for (at, run) in line.runs.iter().enumerate().rev() {
        // Code on the line itself that changes the project's is an edit.
        let own = line.steps[at]..line.steps.get(at + 1).copied().unwrap_or(u32::MAX);
        let edits = |it: &Fact| it.topic == Topic::Change && !it.observed && own.contains(&it.step);
        if outcome::is_inline(run) && changes.iter().any(edits) {
            continue;
        }
        for topic in topics(run, &line.output) {
            if (topic == Topic::Works || !run.command.dry_run)
                && facts.iter().all(|(_, it)| it.topic != topic)
            {
                let (finding, detail) = ending(line, at);
                facts.push((at, Fact { finding, detail, ..about(topic) }));
            }
        }
    }
    facts
}

fn topics(run: &Run, output: &str) -> Vec<Topic> {
    let (program, row) = (run.command.program.as_str(), table::of(&run.command));
    let request = Request::of(run);
    let is_serial = run.args.iter().any(|arg| arg.starts_with("/dev/tty") || arg.starts_with("/dev/cu."));
    let is_special =
        request.is_some() || is_serial || among(program, "tar unzip") || run.place == Place::Elsewhere;
    if (row.role == Role::Plain && !run.written.contains('/') && !is_special) || program == "git" {
        return Vec::new();
    }
    let args = run.command.args();
    let verb = args.operands.iter().find(|word| **word != "run").map(|word| names::words(word));
    let is_upkeep = among(program, UPKEEP)
        || (row.has_verbs() && verb.is_some_and(|verb| verb.first().is_some_and(|word| among(word, UPKEEP))));
    let is_check = programs::purposes(run, &[]).iter().any(|fact| fact.topic.is_check());
    let is_try = !is_upkeep && (!is_check || programs::runs_what_it_builds(run));
    let is_sql = table::does(&run.command, |deed| matches!(deed, Deed::Sql(_)));

    let short = run.words().iter().take(12).filter(|arg| arg.len() < 80).map(String::as_str);
    let words: Vec<_> = short.chain([program]).flat_map(names::words).collect();
    let listed =
        SHOWN_BY.iter().filter(|(_, programs, list)| among(program, programs) || words.any_among(list));
    let mut topics: Vec<_> = listed.map(|(topic, ..)| *topic).collect();
    topics.retain(|_| !args.has("--list") && !words.any_among("devices") && program != "dotnet");
    let launches = (among(program, FOR_DEVICES) || program == "flutter") && words.any_among("run");
    let installs = among(program, "gradle gradlew") && words.any_among("install");
    let unpacks = program == "tar" && run.args.first().is_some_and(|mode| mode.contains('x'));
    // A client that is given no statement reads them from a file or a pipe.
    let loads = is_sql && (run.args.iter().all(|arg| !arg.contains(' ')) || words.any_among("read source"));
    let is_mailer = run.args.iter().chain(&run.stdin).any(|code| contains_any(code, MAILERS));
    let sends = || scripts::told(output).contains(&Topic::Message) || is_mailer;
    let is_own_code = row.names.is_empty() || row.interpreter.is_some() || row.tasks.is_some();
    let others = [
        (Topic::Works, is_try && !among(program, table::FORGES)),
        (Topic::Saved, is_try && request.is_none_or(|request| request.writes())),
        (Topic::Device, is_serial || launches || installs || run.place == Place::Elsewhere),
        (Topic::Message, is_try && !is_sql && is_own_code && sends()),
        (Topic::Restore, unpacks || loads),
    ];
    topics.extend(others.into_iter().filter(|(_, holds)| *holds).map(|(topic, _)| topic));
    topics
}

/// How the run at `at` ended, and the line that shows it.
fn ending(line: &CommandLine, at: usize) -> (Finding, String) {
    let (run, status) = (line.runs[at], status::succeeded(line, at));
    if line.completion.running || line.completion.interrupted || run.flow.background {
        return (Finding::Unfinished, String::new());
    }
    if Request::of(run).is_some() {
        let answer = remote::probe(&line.output, status == Some(false));
        return (answer.finding, answer.detail);
    }
    let complaint = complaints::crash(&line.output);
    let finding = match (status, line.completion.exit) {
        // A server that `timeout` ended had been up until then.
        (_, Some(124)) if complaint.is_none() => Finding::Unclear,
        (Some(false), Some(126 | 127)) => Finding::Broken,
        (Some(false), _) => Finding::Failed,
        (Some(true), _) => Finding::Passed,
        (None, _) if complaint.is_some() => Finding::Failed,
        (None, _) => Finding::Unclear,
    };
    let why = complaint.or_else(|| complaints::error(&line.output)).filter(|_| finding != Finding::Passed);
    (finding, why.unwrap_or_default().to_owned())
}
