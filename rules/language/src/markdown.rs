//! A Markdown message as passages, each with what it stands under.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::Source;

/// A forge's names for the marks that give a result.
const SHORTCODES: [(&str, &str); 3] =
    [(":white_check_mark:", "✅"), (":heavy_check_mark:", "✅"), (":x:", "❌")];

/// A heading, a table's row, or a line of a paragraph, an item or a code block. Wrapped lines are one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    /// Without emphasis and struck text, and with code spans in backticks. A row's cells are joined by ` | `.
    pub text: String,
    pub source: Source,
    pub shape: Shape,
    /// The index of the heading, lead-in, outer item or table head that it stands under.
    pub under: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shape {
    Heading,
    Prose,
    /// An item of a list, and whether its box is ticked, if it has one.
    Item(Option<bool>),
    Head(Vec<String>),
    Row(Vec<String>),
    /// A line of a code block, and the language that the block names.
    Listing(String),
}

pub fn passages(message: &str) -> Vec<Passage> {
    let mut outline = Outline::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let message = SHORTCODES.iter().fold(message.to_owned(), |text, (code, mark)| text.replace(code, mark));
    Parser::new_ext(&message, options).for_each(|event| outline.take(event));
    outline.passages
}

#[derive(Default)]
struct Outline {
    passages: Vec<Passage>,
    text: String,
    /// The shape of the text that is being gathered, if it is not prose.
    shape: Option<Shape>,
    cells: Vec<String>,
    quotes: usize,
    struck: usize,
    /// The open headings, with their levels.
    headings: Vec<(usize, usize)>,
    /// What each open list, table, quote or code block stands under.
    blocks: Vec<Option<usize>>,
    /// The passage just before, if a block could stand under it.
    previous: Option<usize>,
}

impl Outline {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => self.struck += 1,
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => self.struck -= 1,
            _ if self.struck > 0 => {}
            // Emphasis next to full-width punctuation is left as stars.
            Event::Text(text) if !text.trim_matches('*').is_empty() => self.text.push_str(&text),
            Event::Code(code) => self.text.extend(["`", &code.replace('`', ""), "`"]),
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push_str("; "),
            Event::TaskListMarker(ticked) => self.shape = Some(Shape::Item(Some(ticked))),
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            Event::Rule => self.previous = None,
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag) {
        if matches!(tag, Tag::List(_) | Tag::Table(_) | Tag::BlockQuote(_) | Tag::CodeBlock(_)) {
            self.flush();
            let under = self.previous.take().or(self.enclosing());
            self.blocks.push(under);
        }
        match tag {
            Tag::Item => self.shape = Some(Shape::Item(None)),
            Tag::Heading { .. } => self.flush(),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(CodeBlockKind::Fenced(name)) => {
                self.shape = Some(Shape::Listing(name.to_string()))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                self.shape = Some(Shape::Listing("indented".to_owned()))
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.flush(),
            TagEnd::Item => {
                self.flush();
                self.previous = None;
            }
            TagEnd::List(_) | TagEnd::Table | TagEnd::BlockQuote(_) | TagEnd::CodeBlock => {
                self.flush();
                self.quotes -= usize::from(matches!(tag, TagEnd::BlockQuote(_)));
                self.blocks.pop();
                self.previous = None;
            }
            TagEnd::Heading(level) => {
                self.headings.retain(|(outer, _)| *outer < level as usize);
                let text = std::mem::take(&mut self.text);
                let at = self.push(text, Shape::Heading, self.enclosing());
                self.headings.push((level as usize, at));
                self.previous = None;
            }
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.text)),
            TagEnd::TableHead | TagEnd::TableRow => {
                let cells = std::mem::take(&mut self.cells);
                let (text, is_head) = (cells.join(" | "), tag == TagEnd::TableHead);
                let at = self.push(
                    text,
                    if is_head { Shape::Head(cells) } else { Shape::Row(cells) },
                    self.enclosing(),
                );
                if let Some(table) = self.blocks.last_mut().filter(|_| is_head) {
                    *table = Some(at);
                }
            }
            _ => {}
        }
    }

    fn enclosing(&self) -> Option<usize> {
        self.blocks.last().copied().unwrap_or(self.headings.last().map(|(_, at)| *at))
    }

    fn push(&mut self, text: String, shape: Shape, under: Option<usize>) -> usize {
        let own = if matches!(shape, Shape::Listing(_)) { Source::Code } else { Source::Own };
        let source = if self.quotes > 0 { Source::Quoted } else { own };
        self.passages.push(Passage { text: text.trim().to_owned(), source, shape, under });
        self.passages.len() - 1
    }

    fn flush(&mut self) {
        let (text, shape) = (std::mem::take(&mut self.text), self.shape.take().unwrap_or(Shape::Prose));
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
        let (mut passage, mut lead) = (String::new(), None);
        while let Some(line) = lines.next() {
            passage.extend([line, " "]);
            // A line that goes on in lower case was only wrapped, and so was a full one that goes on with code.
            let is_full = line.len() >= 60 && line.ends_with(|c: char| c.is_lowercase() || c == ',');
            let goes_on =
                |next: &&str| next.starts_with(char::is_lowercase) || (is_full && next.starts_with('`'));
            let wraps = !line.ends_with(':') && lines.peek().is_some_and(goes_on);
            if wraps && !matches!(shape, Shape::Listing(_)) {
                continue;
            }
            lead = self.previous.filter(|at| self.passages[*at].text.ends_with([':', '：'])).or(lead);
            let under = lead.or(self.enclosing());
            self.previous = Some(self.push(std::mem::take(&mut passage), shape.clone(), under));
        }
    }
}
