//! The screen: a headline, today's plan, the sessions, the inbox beside a card, and the keys.

use ansi_to_tui::IntoText;
use base::text::{one_line, printable};
use base::{Time, paths};
use hooks::registry::State;
use ledger::inbox::{Item, Tier};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Text};
use ratatui::widgets::{
    Block, BorderType, HighlightSpacing, Padding, Paragraph, Row, Table, TableState, Wrap,
};
use routines::meter::figures;

use super::app::{App, Screen};
use super::board::SessionRow;
use crate::inbox::keys::{self, hint};
use crate::inbox::show;
use crate::output::{bad, faint, good, notable, short_time, strong};
use crate::{overview, pause};

/// From this width on, the card stands beside the inbox.
const WIDE: u16 = 100;
/// Between the columns of a table, and around them: the borders, the cursor and a space.
const GAP: u16 = 2;
const MARGINS: u16 = 5;

pub(super) fn draw(frame: &mut Frame, app: &mut App) {
    let foot = wrapped(&[app.said.clone(), vec![keys(app, frame.area().width)]].concat().join("\n"));
    let height = lines(&foot, frame.area().width).min(frame.area().height / 3).max(1);
    let [top, middle, bottom] = Layout::vertical([Length(1), Fill(1), Length(height)]).areas(frame.area());
    frame.render_widget(text(&format!("{}  {}", strong("harness"), app.board.headline)), top);
    // If it does not fit, its end matters most: that is where the keys are, and what is being typed.
    let hidden = lines(&foot, bottom.width).saturating_sub(height);
    frame.render_widget(foot.scroll((hidden, 0)), bottom);
    match &app.mode {
        Screen::Page(page) => {
            let (title, body) = (page.title.clone(), wrapped(&page.text));
            scrolled(frame, middle, app, &title, body);
        }
        _ => board(frame, middle, app),
    }
}

fn board(frame: &mut Frame, area: Rect, app: &mut App) {
    let fit = |rows: usize, most: u16| u16::try_from(rows).unwrap_or(most).min(most);
    let plan = &app.board.plan;
    let height = if plan.is_empty() { 0 } else { fit(plan.len() + 2, area.height / 4) };
    let [top, area] = Layout::vertical([Length(height), Fill(1)]).areas(area);
    let block = framed("Plan").padding(Padding::horizontal(1));
    frame.render_widget(Paragraph::new(text(&plan.join("\n"))).block(block), top);
    let (session_rows, items) = (app.board.session_rows.len(), app.board.items.len());
    let [above, below] =
        Layout::vertical([Length(fit(session_rows + 3, area.height / 2)), Fill(1)]).areas(area);
    let [list, card] = match area.width >= WIDE {
        true => Layout::horizontal([Percentage(50), Fill(1)]).areas(below),
        false => Layout::vertical([Length(fit(items.max(1) + 2, below.height / 3)), Fill(1)]).areas(below),
    };
    sessions(frame, above, app);
    inbox(frame, list, app);

    let session_row = app.board.session_row(app.row);
    let title = session_row.map(|row| overview::name_and_place(&row.session)).unwrap_or_default();
    let body = match (&app.mode, app.board.item(app.row), session_row) {
        (Screen::Writing(item, ..), ..) => show::card(app.home, item),
        (_, Some(item), _) => show::card(app.home, item),
        (_, _, Some(session_row)) => about(app, session_row),
        _ => String::new(),
    };
    scrolled(frame, card, app, &title, wrapped(&body));
}

fn sessions(frame: &mut Frame, area: Rect, app: &App) {
    let cells = |SessionRow { session, pause, .. }: &SessionRow| {
        let state = match session.state {
            State::Blocked => bad("● blocked"),
            State::Answered => notable("◆ answered"),
            State::Working => good("▶ working"),
            State::Idle => faint("○ idle"),
        };
        let paused = pause.as_ref().map(|_| notable("paused ")).unwrap_or_default();
        let place =
            session.terminal.as_ref().map(|it| it.pane.as_ref().map_or(it.to_string(), |it| it.id.clone()));
        vec![
            state,
            one_line(&session.host, 8),
            strong(one_line(&session.project, usize::from(area.width) / 7)),
            one_line(session.branch.as_deref().unwrap_or_default(), usize::from(area.width) / 6),
            paused + &one_line(session.focus.as_deref().unwrap_or_default(), 300),
            one_line(&place.unwrap_or_default(), 12),
            format!("{:>7}", figures::cost(&app.costs.of(&session.id))),
            faint(format!("{:>4}", age(session.last_activity))),
        ]
    };
    let session_rows = &app.board.session_rows;
    let total: f64 = session_rows.iter().map(|row| app.costs.of(&row.session.id).priced()).sum();
    let mut block = listing("Sessions", session_rows.len(), area.height.saturating_sub(3));
    if total > 0.0 {
        let total = Line::styled(format!(" {} so far ", figures::dollars(total)), Style::reset());
        block = block.title(total.right_aligned());
    }
    if session_rows.is_empty() {
        return frame.render_widget(wrapped(&faint("No session is live.")).block(block), area);
    }
    let header =
        ["state", "host", "project", "branch", "focus", "pane", "   cost", "seen"].map(faint).to_vec();
    let table = table(session_rows.iter().map(cells).collect(), Some(header), 4, area).block(block);
    let mut state = TableState::new().with_selected((app.row < session_rows.len()).then_some(app.row));
    frame.render_stateful_widget(table, area, &mut state);
}

fn inbox(frame: &mut Frame, area: Rect, app: &App) {
    let cells = |item: &Item| {
        let kind = match item.content.tier {
            Tier::Urgent => bad(item.kind),
            Tier::High => notable(item.kind),
            Tier::Normal => item.kind.to_string(),
            Tier::Low => faint(item.kind),
        };
        let project = memory::note::short_name(item.project.as_deref().unwrap_or_default());
        let age = faint(format!("{:>3}", age(item.created)));
        vec![kind, strong(one_line(project, 12)), one_line(&item.content.title, 200), age]
    };
    let (items, block) =
        (&app.board.items, listing("Inbox", app.board.items.len(), area.height.saturating_sub(2)));
    if items.is_empty() {
        return frame.render_widget(wrapped(&faint("Nothing waits for you.")).block(block), area);
    }
    let mut state = TableState::new().with_selected(app.row.checked_sub(app.board.session_rows.len()));
    let table = table(items.iter().map(cells).collect(), None, 2, area).block(block);
    frame.render_stateful_widget(table, area, &mut state);
}

/// The card of a session that waits on no item.
fn about(app: &App, SessionRow { session, pause, .. }: &SessionRow) -> String {
    let tally = app.costs.of(&session.id);
    let facts = [
        ("folder ", one_line(&paths::abbreviate(&session.root, app.home.user()), 300)),
        ("session", one_line(&session.id, 100)),
        ("cost   ", format!("{}, for {} tokens", figures::cost(&tally), figures::tokens(tally.total_tokens))),
    ];
    let paragraphs = [
        (session.state == State::Answered)
            .then(|| notable("It has your answer. Go to its terminal, and tell it to go on.")),
        pause.as_ref().map(|pause| notable(format!("Its checks are paused until {}.", pause::end(pause)))),
        session.focus.as_deref().map(|focus| strong(one_line(focus, 300))),
        Some(facts.map(|(label, fact)| format!("{} {fact}", faint(label))).join("\n")),
    ];
    paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn keys(app: &App, width: u16) -> String {
    let keys = match &app.mode {
        Screen::Writing(_, writing, words) => {
            return format!("{} {}▏", strong(writing.prompt()), printable(words));
        }
        Screen::Page(page) if page.undoes.is_some() => vec![hint("y", "undo it"), hint("n", "leave it")],
        Screen::Page(_) => vec![hint("↑↓", "scroll"), hint("u", "undo the latest turn"), hint("q", "back")],
        Screen::Board => {
            let item = app.board.item(app.row);
            let mut keys = item.map(keys::offered).unwrap_or_default();
            if let Some(session_row) = app.board.session_row(app.row) {
                if item.is_some_and(|item| overview::asks_at_prompt(&session_row.session, item)) {
                    keys = vec![notable("Answer it at its own prompt.")];
                }
                let pause = hint("p", if session_row.pause.is_some() { "resume" } else { "pause" });
                keys.extend([hint("g", "go to"), hint("c", "changes"), hint("u", "undo"), pause]);
            }
            keys.extend([hint("↑↓", "move"), hint("q", "quit")]);
            keys
        }
    };
    // A line breaks only between two keys.
    let mut lines: Vec<String> = Vec::new();
    for key in keys {
        match lines.last_mut().filter(|last| line(last).width() + 2 + line(&key).width() <= width.into()) {
            Some(last) => *last += &format!("  {key}"),
            None => lines.push(key),
        }
    }
    lines.join("\n")
}

/// Every column is as wide as its text, but the one at `elastic`, which is cut to what is left of `area`.
fn table(rows: Vec<Vec<String>>, header: Option<Vec<String>>, elastic: usize, area: Rect) -> Table<'static> {
    let widest = |column: usize| rows.iter().chain(&header).map(|row| line(&row[column]).width()).max();
    let mut widths: Vec<_> = (0..rows[0].len()).map(|column| widest(column).unwrap_or(0) as u16).collect();
    let others: u16 = widths.iter().map(|width| width + GAP).sum::<u16>() - widths[elastic] - GAP;
    widths[elastic] = area.width.saturating_sub(others + MARGINS);
    let cell = |(text, width): (&String, &u16)| line(&console::truncate_str(text, usize::from(*width), "…"));
    let row = |cells: &Vec<String>| Row::new(cells.iter().zip(&widths).map(cell));
    let table = Table::new(rows.iter().map(row), widths.iter().copied().map(Length))
        .column_spacing(GAP)
        .highlight_symbol(Line::styled("❯ ", Style::new().cyan()))
        .highlight_spacing(HighlightSpacing::Always)
        .row_highlight_style(Style::new().bold().not_dim());
    header.iter().fold(table, |table, header| table.header(row(header)))
}

/// It says when there is more than fits, so that nobody approves what they have not seen the end of.
fn scrolled(frame: &mut Frame, area: Rect, app: &mut App, title: &str, body: Paragraph) {
    let mut block = framed(title).padding(Padding::horizontal(1));
    let inner = block.inner(area);
    let hidden = lines(&body, inner.width).saturating_sub(inner.height);
    (app.scroll, app.height) = (app.scroll.min(hidden), inner.height);
    if app.scroll < hidden {
        let more = notable(format!(" {} more [space] ", hidden - app.scroll));
        block = block.title_bottom(line(&more).right_aligned());
    }
    frame.render_widget(body.scroll((app.scroll, 0)).block(block), area);
}

/// The frame of a list, which says so if it has no `room` for all its rows.
fn listing(title: &str, rows: usize, room: u16) -> Block<'static> {
    if rows > room.into() { framed(&format!("{title}, {room} of {rows}")) } else { framed(title) }
}

fn framed(title: &str) -> Block<'static> {
    let title = if title.is_empty() { String::new() } else { format!(" {title} ") };
    let title = Line::styled(title, Style::reset().bold());
    Block::bordered().border_type(BorderType::Rounded).border_style(Style::new().dark_gray()).title(title)
}

fn age(time: Time) -> String {
    match u64::try_from((chrono::Utc::now() - time).num_seconds()) {
        Ok(seconds @ 60..) => short_time(seconds),
        _ => "now".to_owned(),
    }
}

fn lines(paragraph: &Paragraph, width: u16) -> u16 {
    u16::try_from(paragraph.line_count(width)).unwrap_or(u16::MAX)
}

fn wrapped(painted: &str) -> Paragraph<'static> {
    Paragraph::new(text(painted)).wrap(Wrap { trim: false })
}

fn line(painted: &str) -> Line<'static> {
    text(painted).lines.pop().unwrap_or_default()
}

fn text(painted: &str) -> Text<'static> {
    painted.replace('\t', "    ").into_text().unwrap_or_default()
}
