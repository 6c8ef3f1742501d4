//! `harness notify`, which a hook sets off when its session is blocked: telling the person, once.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use base::child::Bounded;
use base::text::{one_line, some_of};
use base::{Config, Home, OrLog, Session, lock};
use hooks::consent::Pending;
use hooks::registry::{self, Status};
use hooks::waiting::newly_blocked;
use ledger::Ledger;
use ledger::inbox::{self, Item, Kind, Tier};
use rustix::fs::OFlags;

use crate::inbox::stop;
use crate::overview;

/// Sessions that become blocked within this time share one message.
const BATCH: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(10);

/// A session, and what the person has not yet been told that it waits for.
struct Blocked {
    session: Option<Status>,
    items: Vec<Item>,
}

pub fn run(home: &Home) -> Result<()> {
    thread::sleep(BATCH);
    let queue = newly_blocked(home);
    // An earlier run has taken them along.
    if queue.names().is_empty() {
        return Ok(());
    }
    let marks = lock::take(queue.folder()).map(|_whole| queue.take_all())?;
    let (command, live) = (Config::load(home, None).inbox.notify, registry::statuses(home));
    let blocked = |(id, code): (String, Option<String>)| Blocked {
        session: live.iter().find(|session| session.id == id).cloned(),
        items: untold(home, &id, code, command.is_some()),
    };
    let queued = marks.iter().filter_map(|mark| serde_json::from_str(mark).ok());
    let blocked: Vec<_> = queued.map(blocked).filter(|it| !it.items.is_empty()).collect();
    let items: Vec<_> = blocked.iter().flat_map(|it| &it.items).collect();
    let Some(first) = items.first() else { return Ok(()) };

    let title = title(&blocked);
    if let Some(command) = command {
        let mut message = serde_json::to_value(first)?;
        (message["title"], message["items"]) = (title.into(), serde_json::to_value(&items)?);
        inbox::notify(home, &command, &message);
    } else if !Bounded::new(desktop(&title), PATIENCE).run().is_ok_and(|ran| ran.succeeded()) {
        blocked.iter().filter_map(Blocked::device).for_each(ring);
    }
    Ok(())
}

/// The person's own command had an urgent question as soon as it was asked.
fn untold(home: &Home, id: &str, code: Option<String>, has_command: bool) -> Vec<Item> {
    let stop = code.and_then(|code| Pending::find(home, &code)).filter(|stop| !stop.answered);
    let mut items: Vec<_> = stop.iter().map(|it| stop::item(home, it, true)).collect();
    let questions =
        Ledger::open(home).and_then(|ledger| ledger.open_decisions(id)).or_log().unwrap_or_default();
    let is_news = |item: &Item| item.cannot_default() && !(has_command && item.content.tier == Tier::Urgent);
    items.extend(questions.into_iter().filter(is_news));
    items.retain(|item| told(home, id).claim(&item.id).unwrap_or(true));
    items
}

/// The items of a session's that the person has been told of, and has not answered since.
pub(crate) fn told(home: &Home, session: &str) -> base::marks::Marks {
    Session::new(home, session).marks().within("notified")
}

fn title(blocked: &[Blocked]) -> String {
    match blocked {
        [one] => one.describe(),
        all => format!("{} sessions wait for you: {}", all.len(), some_of(all.iter().map(Blocked::who), 5)),
    }
}

impl Blocked {
    fn who(&self) -> String {
        let project = memory::note::short_name(self.items[0].project.as_deref().unwrap_or_default());
        let gone = || format!("A session in {}", one_line(project, 40));
        self.session.as_ref().map_or_else(gone, overview::name_and_place)
    }

    fn describe(&self) -> String {
        let item = &self.items[0];
        let verb = if item.kind == Kind::Stop { "is blocked on" } else { "asks" };
        format!("{} {verb}: {}", self.who(), one_line(&item.content.title, 150))
    }

    fn device(&self) -> Option<&Path> {
        self.session.as_ref()?.terminal.as_ref()?.device.as_deref()
    }
}

/// The text is an argument, and never part of a script.
fn desktop(text: &str) -> Command {
    let mut command;
    if cfg!(target_os = "macos") {
        let script = "on run argv\ndisplay notification (item 1 of argv) with title \"harness\"\nend";
        command = Command::new("osascript");
        command.args(["-e", script, "--", text]);
    } else {
        // It reads the text as markup, with escapes.
        let text = text.replace('\\', "\\\\").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        command = Command::new("notify-send");
        command.args(["--", "harness", &text]);
    }
    command
}

fn ring(device: &Path) {
    let flags = (OFlags::NOCTTY | OFlags::NONBLOCK).bits().cast_signed();
    let terminal = File::options().write(true).custom_flags(flags).open(device);
    terminal.and_then(|mut terminal| terminal.write_all(b"\x07")).or_log();
}
