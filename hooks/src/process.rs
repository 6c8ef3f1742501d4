//! A hook as a process. Whatever goes wrong, it exits 0 with no reply and leaves a note of the crash: to a
//! host, any other exit status can mean "block this call". Only the listener, which blocks nothing, ever exits 2.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};
use std::{panic, process, thread};

use anyhow::{Result, ensure};
use base::secrets::{self, Sources};
use base::{Config, Home, OrLog, Reply, debug, stored};
use hosts::{Host, Request};

use crate::Hook;
use crate::crashes;
use crate::deadline::{self, DEADLINE};
use crate::pipeline::Program;

/// Shorter than the wired timeout, so that the hook gives up before the host silently does.
const WATCHDOG: Duration = Duration::from_secs(8);
/// Far above the largest payload that a host sends.
const PAYLOAD_LIMIT: u64 = 64 << 20;

/// What this process was asked.
struct Job {
    program: &'static Program,
    home: Home,
    part: Option<usize>,
    request: Request,
    began: Instant,
}

/// Shared with the thread that answers at the deadline.
static JOB: OnceLock<Job> = OnceLock::new();

/// Runs `program` on standard input.
pub fn main(program: &'static Program) {
    let name = program.name;
    let Some(Arguments { host, root, part, listens }) = arguments(name) else { return };
    let Ok(home) = Home::new(root) else { return };
    debug::init(&home, name);

    let (panicked, watched) = (home.clone(), home.clone());
    panic::set_hook(Box::new(move |panic| give_up(&panicked, name, &panic.to_string())));
    if let Some(listener) = program.listener.filter(|_| listens) {
        return listen(host, &home, name, listener);
    }
    let watchdog = thread::Builder::new().stack_size(128 << 10).spawn(move || {
        thread::sleep(DEADLINE);
        if let Some((job, steps)) = JOB.get().zip(program.at_deadline) {
            thread::Builder::new().stack_size(8 << 20).spawn(move || job.run_overdue(steps)).or_log();
        }
        thread::sleep(WATCHDOG - DEADLINE);
        give_up(&watched, name, &format!("gave up after {} s", WATCHDOG.as_secs()));
    });
    // Without the thread, the host's own timeout still applies.
    watchdog.or_log();

    let began = Instant::now();
    match read(host) {
        Ok(Some(mut request)) => {
            let home = match request.probe.clone() {
                Some(scratch) => home.with_data(scratch),
                None => home,
            };
            // A host that borrows another's wiring gets the whole briefing from one handler.
            if (part.is_some() && request.host != host) || !request.complete(&home, disk::terminals::starter)
            {
                return;
            }
            JOB.get_or_init(|| Job { program, home, part, request, began }).run(&mut io::stdout());
        }
        Ok(None) => {}
        Err(error) => give_up(&home, name, &ledger::describe(&error)),
    }
}

/// What `program` would print, worked out in this process, with no deadline. Only one may be under way at a time.
pub fn reply_to(program: &'static Program, host: Host, home: Home, payload: &[u8]) -> Result<Vec<u8>> {
    let mut printed = Vec::new();
    if let Some(mut request) = host.parse(payload)?
        && request.complete(&home, disk::terminals::starter)
    {
        deadline::start_over();
        Job { program, home, part: None, request, began: Instant::now() }.run(&mut printed);
    }
    Ok(printed)
}

/// The host runs this in the background, so it has no deadline.
fn listen(host: Host, home: &Home, name: &str, listener: fn(&Hook) -> Option<String>) {
    let Some(Request { event, probe, .. }) = read(host).or_log().flatten().filter(|it| it.host == host)
    else {
        return;
    };
    if let Some(scratch) = probe {
        stored::FIRED.marks(&home.clone().with_data(scratch)).touch(&fired_mark(host, name)).or_log();
    } else if let Some(answer) = listener(&Hook::new(host, home, &event)) {
        writeln!(io::stderr(), "{answer}").or_log();
        process::exit(hosts::WAKE_STATUS);
    }
}

/// When `host` last ran the hook called `name`, probes aside.
pub fn last_fired(home: &Home, host: Host, name: &str) -> Option<SystemTime> {
    stored::FIRED.marks(home).time(&fired_mark(host, name))
}

/// Stands for a hook's name in [`last_fired`]: any hook that was wired for another host.
pub const BORROWED: &str = "borrowed";
const STRANGERS: &str = "strangers";

/// What each caller that we do not know calls itself, and when it last called.
pub fn strangers(home: &Home) -> Vec<(String, SystemTime)> {
    let marks = stored::FIRED.marks(home).within(STRANGERS);
    marks.names().iter().filter_map(|name| marks.get(name).zip(marks.time(name))).collect()
}

fn fired_mark(host: Host, name: &str) -> String {
    format!("{}-{name}", host.name())
}

struct Arguments {
    host: Host,
    root: Option<PathBuf>,
    part: Option<usize>,
    listens: bool,
}

/// `None` if there is nothing more to do.
fn arguments(name: &str) -> Option<Arguments> {
    let (mut host, mut root, mut part, mut listens) = (Host::default(), None, None, false);
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next() {
        match arg.to_str() {
            Some("--host") => host = args.next().and_then(|name| name.to_str()?.parse().ok()).unwrap_or(host),
            Some("--home") => root = args.next().map(PathBuf::from),
            Some("--part") => part = args.next().and_then(|number| number.to_str()?.parse().ok()),
            Some(hosts::LISTEN) => listens = true,
            Some(hosts::FROM_PLUGIN)
                if Home::new(None).is_ok_and(|home| hosts::plugin_is_shadowed(&home)) =>
            {
                // The host takes a closed pipe for a failure.
                io::copy(&mut io::stdin(), &mut io::sink()).ok();
                return None;
            }
            Some("--version") => {
                writeln!(io::stdout(), "harness-{name} {}", env!("CARGO_PKG_VERSION")).ok();
                return None;
            }
            _ => {}
        }
    }
    Some(Arguments { host, root, part, listens })
}

fn read(host: Host) -> Result<Option<Request>> {
    let mut payload = Vec::with_capacity(8 << 10);
    io::stdin().take(PAYLOAD_LIMIT + 1).read_to_end(&mut payload)?;
    ensure!(
        payload.len() as u64 <= PAYLOAD_LIMIT,
        "the payload is over the limit of {} MB",
        PAYLOAD_LIMIT >> 20
    );
    host.parse(&payload)
}

impl Job {
    fn hook(&self) -> Hook<'_> {
        let mut hook = Hook::new(self.request.host, &self.home, &self.request.event);
        (hook.program, hook.part) = (self.program.name, self.part);
        hook.is_draft = self.request.is_draft;
        hook.reaches_model = self.request.reaches_model();
        hook
    }

    fn run(&self, out: &mut dyn Write) {
        let (fired, Request { host, wired_for, stranger, .. }) =
            (stored::FIRED.marks(&self.home), &self.request);
        fired.touch(&fired_mark(*host, self.program.name)).or_log();
        if let Some(name) = stranger.as_ref().map(|name| base::text::one_line(name, 40)) {
            fired.within(STRANGERS).put(&name, &name).or_log();
        } else if host != wired_for {
            fired.touch(&fired_mark(*host, BORROWED)).or_log();
        }
        secrets::know([Sources::at(&self.home, &self.request.event)]);
        let hook = self.hook();
        self.answer(&hook, (self.program.steps)(&hook), out);
    }

    /// The project's config is left out, since reading it may be what takes so long.
    fn run_overdue(&self, steps: fn(&Hook) -> Option<Reply>) {
        let hook = self.hook().with_config(Config::load(&self.home, None));
        let Some(reply) = steps(&hook) else { return };
        self.answer(&hook, reply, &mut io::stdout());
        give_up(&self.home, self.program.name, &format!("checking a call took over {} s", DEADLINE.as_secs()))
    }

    fn answer(&self, hook: &Hook, mut reply: Reply, out: &mut dyn Write) {
        self.request.relay(&self.home, &mut reply);
        let line = self.request.answer(&reply);
        if let Some(line) = &line {
            // A host that has stopped listening is not a fault of ours.
            writeln!(out, "{line}").or_log();
        }
        if hook.is_debugged() {
            let (event, took, line) = (&self.request.name, self.began.elapsed(), line.as_deref());
            debug::log(&format_args!(
                "{event} of {} in {took:.1?}: {}",
                hook.event.session,
                line.unwrap_or("silent")
            ));
        }
    }
}

fn give_up(home: &Home, name: &str, why: &str) -> ! {
    crashes::note(home, name, why);
    process::exit(0)
}
