//! Where the cursor is, and what each key does there.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base::Home;
use base::text::{one_line, printable};
use hooks::registry::{State, Status};
use ledger::inbox::Item;
use ledger::inbox::State::Rejected;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::board::{Board, SessionRow};
use super::costs::Costs;
use super::{changes, pane};
use crate::inbox::keys::{self, Press, Writing};
use crate::inbox::settle::{self, Settlement};
use crate::output::{bad, notable};
use crate::{overview, pause};

/// A key that comes this soon after an item has slid under the cursor was meant for the one before.
const SETTLING: Duration = Duration::from_millis(400);
const PAUSE: Duration = Duration::from_mins(30);

#[derive(Debug, Default)]
pub(super) enum Screen {
    #[default]
    Board,
    Writing(Box<Item>, Writing, String),
    Page(TextPage),
}

/// Text that takes the whole screen.
#[derive(Debug)]
pub(super) struct TextPage {
    pub title: String,
    pub text: String,
    /// The session whose undo it shows, and which `y` carries out.
    pub undoes: Option<Box<Status>>,
}

#[derive(Debug)]
pub(super) struct App<'a> {
    pub home: &'a Home,
    pub board: Board,
    pub costs: Costs,
    pub row: usize,
    pub mode: Screen,
    /// How far the card or the page is scrolled, and how many lines of it are shown.
    pub scroll: u16,
    pub height: u16,
    /// What came of the last key.
    pub said: Vec<String>,
    pub is_done: bool,
    slid: Option<Instant>,
}

impl<'a> App<'a> {
    pub fn new(home: &'a Home) -> Result<Self> {
        Ok(Self {
            home,
            board: Board::read(home)?,
            costs: Costs::follow(home),
            row: 0,
            mode: Screen::Board,
            scroll: 0,
            height: 0,
            said: Vec::new(),
            is_done: false,
            slid: None,
        })
    }

    /// Reads the board again. The cursor stays with its session or item.
    pub fn refresh(&mut self) {
        let id = self.board.ids().nth(self.row).map(str::to_owned);
        self.reread(|board| board.ids().position(|row| Some(row) == id.as_deref()));
    }

    fn reread(&mut self, place: impl FnOnce(&Board) -> Option<usize>) {
        let Ok(board) = Board::read(self.home) else { return };
        let row = place(&board).unwrap_or(self.row).min(board.ids().count().saturating_sub(1));
        let [old, new] =
            [self.board.item(self.row), board.item(row)].map(|it| it.map(|it| (&it.id, &it.content)));
        if old != new {
            self.slid = Some(Instant::now());
            if !matches!(self.mode, Screen::Page(_)) {
                self.scroll = 0;
            }
        }
        (self.board, self.row) = (board, row);
    }

    pub fn paste(&mut self, text: &str) {
        if let Screen::Writing(.., words) = &mut self.mode {
            words.push_str(&one_line(text, 10_000));
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            self.is_done = key.code == KeyCode::Char('c');
            return;
        }
        self.said.clear();
        let done = match mem::take(&mut self.mode) {
            Screen::Board => self.on_board(key.code),
            Screen::Writing(item, writing, words) => self.write(key.code, item, writing, words),
            Screen::Page(page) => self.on_page(key.code, page),
        };
        if let Err(error) = done {
            self.said = vec![format!("{} {}", bad("Not done:"), one_line(&ledger::describe(&error), 500))];
        }
    }

    fn on_board(&mut self, key: KeyCode) -> Result<()> {
        let sessions = self.board.session_rows.len();
        match key {
            KeyCode::Char('q') => self.is_done = true,
            KeyCode::Down | KeyCode::Char('j') => self.go_to(self.row + 1),
            KeyCode::Up | KeyCode::Char('k') => self.go_to(self.row.saturating_sub(1)),
            KeyCode::Home => self.go_to(0),
            KeyCode::End => self.go_to(usize::MAX),
            KeyCode::Tab | KeyCode::BackTab => self.go_to(if self.row < sessions { sessions } else { 0 }),
            KeyCode::PageDown | KeyCode::PageUp | KeyCode::Char(' ') => self.scroll_by(key),
            KeyCode::Enter | KeyCode::Char('g') => {
                self.said = vec![pane::jump(&self.session_row()?.session)?]
            }
            KeyCode::Char('c') => {
                let session = &self.session_row()?.session;
                let title = format!("What {} changed", overview::name(session));
                self.open(TextPage { title, text: changes::diffs(self.home, session), undoes: None });
            }
            KeyCode::Char('u') => self.offer_undo(self.session_row()?.session.clone())?,
            KeyCode::Char('p') => self.toggle_pause()?,
            KeyCode::Char(key) => self.answer(key)?,
            _ => {}
        }
        Ok(())
    }

    fn session_row(&self) -> Result<&SessionRow> {
        self.board.session_row(self.row).context("no live session is under the cursor")
    }

    fn go_to(&mut self, row: usize) {
        (self.row, self.scroll, self.slid) = (row.min(self.board.ids().count().saturating_sub(1)), 0, None);
    }

    fn open(&mut self, page: TextPage) {
        (self.mode, self.scroll) = (Screen::Page(page), 0);
    }

    /// Drawing brings it back within the text.
    fn scroll_by(&mut self, key: KeyCode) {
        self.scroll = match key {
            KeyCode::Down | KeyCode::Char('j') => self.scroll.saturating_add(1),
            KeyCode::Up | KeyCode::Char('k') => self.scroll.saturating_sub(1),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll.saturating_add(self.height),
            KeyCode::PageUp => self.scroll.saturating_sub(self.height),
            KeyCode::Home => 0,
            KeyCode::End => u16::MAX,
            _ => self.scroll,
        };
    }

    fn answer(&mut self, key: char) -> Result<()> {
        let Some(item) = self.board.item(self.row).cloned() else { return Ok(()) };
        let Some(press) = keys::press(&item, key) else { return Ok(()) };
        let is_read = self.slid.is_none_or(|at| at.elapsed() > SETTLING);
        ensure!(is_read, "{} has only just come up; read it first", item.id);
        match press {
            Press::Choose(choice) => self.settle(&item, choice)?,
            Press::Write(writing) => self.mode = Screen::Writing(item.into(), writing, String::new()),
        }
        Ok(())
    }

    fn write(&mut self, key: KeyCode, item: Box<Item>, writing: Writing, mut words: String) -> Result<()> {
        match key {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter => {
                return writing.choice(words).map_or(Ok(()), |choice| self.settle(&item, choice));
            }
            KeyCode::Backspace => drop(words.pop()),
            KeyCode::Char(typed) => words.push(typed),
            _ => {}
        }
        self.mode = Screen::Writing(item, writing, words);
        Ok(())
    }

    /// The cursor goes on to the next session that is blocked, or else to one that has to be spoken to.
    fn settle(&mut self, item: &Item, choice: Settlement) -> Result<()> {
        let settled = settle::settle(self.home, item, choice)?;
        let last = settled.done.last().filter(|_| settled.item.state != Rejected);
        self.said = vec![format!("{}  {}", settled.outcome(), one_line(last.map_or("", |line| line), 200))];
        self.said.extend(settled.told.iter().map(notable));
        let next = |board: &Board| {
            let mut sessions = board.session_rows.iter().map(|row| &row.session);
            let asleep = sessions.clone().position(|session| Some(&session.id) == settled.asleep.as_ref());
            sessions.position(|session| session.state == State::Blocked).or(asleep)
        };
        let was_session = self.row < self.board.session_rows.len();
        self.reread(|board| next(board).filter(|_| was_session));
        Ok(())
    }

    fn on_page(&mut self, key: KeyCode, page: TextPage) -> Result<()> {
        match (key, &page.undoes) {
            (KeyCode::Esc | KeyCode::Char('q' | 'n'), _) => self.scroll = 0,
            (KeyCode::Char('y'), Some(session)) => {
                let text = changes::undo(self.home, session, &page.text)?;
                self.open(TextPage { title: "Undone".to_owned(), text: printable(&text), undoes: None });
            }
            (KeyCode::Char('u'), None) => self.offer_undo(self.session_row()?.session.clone())?,
            _ => {
                self.scroll_by(key);
                self.mode = Screen::Page(page);
            }
        }
        Ok(())
    }

    fn offer_undo(&mut self, session: Status) -> Result<()> {
        let title = format!("Undo the latest turn of {}?", overview::name(&session));
        let text = changes::preview(self.home, &session)?;
        self.open(TextPage { title, text, undoes: Some(session.into()) });
        Ok(())
    }

    fn toggle_pause(&mut self) -> Result<()> {
        let SessionRow { session, pause, .. } = self.session_row()?;
        let who = overview::name(session);
        self.said = vec![match pause {
            Some(pause) => {
                ensure!(pause.session.is_some(), "its whole project is paused: `harness resume` ends that");
                pause.end(self.home);
                format!("The checks are back on for {who}.")
            }
            None => {
                let pause = pause::of_session(self.home, &session.id, PAUSE);
                pause.begin(self.home)?;
                let end = pause::end(&pause);
                notable(format!("The checks are off for {who} until {end}. [p] switches them back on."))
            }
        }];
        self.refresh();
        Ok(())
    }
}
