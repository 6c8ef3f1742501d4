//! `harness watch`: the sessions and the inbox, live, in a terminal.
//!
//! [`board`] reads how things stand, [`app`] turns keys into deeds, and [`draw`] shows both. Text reaches the screen as
//! the other commands print it: made printable, and then painted by [`crate::output`].

mod app;
mod board;
mod changes;
mod costs;
mod draw;
mod pane;

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use base::{Home, OrLog};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use ratatui::crossterm::execute;

use self::app::App;

const REFRESH: Duration = Duration::from_millis(500);

pub fn run(home: &Home) -> Result<()> {
    ensure!(
        crate::inbox::is_attended(),
        "`harness watch` needs you at a terminal. `harness sessions --json` and `harness inbox --json` give the same facts"
    );
    let mut app = App::new(home)?;
    let mut terminal = ratatui::try_init()?;
    // Text that is pasted by mistake must not be taken for keys.
    execute!(io::stdout(), EnableBracketedPaste).or_log();
    let outcome = attend(&mut app, &mut terminal);
    execute!(io::stdout(), DisableBracketedPaste).or_log();
    ratatui::try_restore().or_log();
    outcome
}

fn attend(app: &mut App, terminal: &mut DefaultTerminal) -> Result<()> {
    let mut read = Instant::now();
    while !app.is_done {
        terminal.draw(|frame| draw::draw(frame, app))?;
        if event::poll(REFRESH.saturating_sub(read.elapsed()))? {
            match event::read()? {
                Event::Key(key) if key.is_press() => app.press(key),
                Event::Paste(text) => app.paste(&text),
                _ => {}
            }
        } else {
            app.refresh();
            read = Instant::now();
        }
    }
    Ok(())
}
