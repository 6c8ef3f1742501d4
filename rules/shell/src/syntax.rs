//! Shell syntax, cut down to what decides a command's effects.

use std::rc::Rc;

#[derive(Debug)]
pub(super) enum Node {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    /// `export`, `local`, `declare` and the like.
    Declare {
        assignments: Vec<Assignment>,
        names: Vec<String>,
        exports: bool,
        local: bool,
    },
    List(Vec<Node>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    Not(Box<Node>),
    Pipeline(Vec<Node>),
    Background(Box<Node>),
    Subshell(Box<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },
    /// With no words, it goes through the positional parameters.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    /// Each arm has its patterns as written.
    Case {
        word: Word,
        arms: Vec<(Vec<String>, Node)>,
    },
    Function {
        name: String,
        body: Rc<Node>,
    },
    /// Arithmetic, or a test that is not modelled: only the substitutions in its text matter.
    Opaque(String),
    /// Text that could not be parsed.
    Unparsed(String),
    /// Text that nests or chains beyond the parser's limits.
    TooComplex,
}

#[derive(Debug)]
pub(super) struct Assignment {
    pub name: String,
    pub value: Value,
    pub append: bool,
}

#[derive(Debug)]
pub(super) enum Value {
    Scalar(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub(super) enum Redirect {
    Output {
        stdout: bool,
        append: bool,
        target: Word,
    },
    Input(Word),
    /// A heredoc or a here-string.
    Text(Word),
}

pub(super) type Word = Vec<Part>;

#[derive(Debug, Clone)]
pub(super) enum Part {
    /// Text in which `*`, `{` and `~` are special.
    Bare(String),
    Text(String),
    /// The inside of double quotes.
    Quoted(Vec<Part>),
    /// What is between the braces of `${…}`.
    Parameter(String),
    /// The source of a `$(…)`. It is parsed when it is reached.
    Command(String),
    /// The source of a `<(…)` or `>(…)`.
    Process(String),
    /// A value that is not modelled: only the substitutions in its text matter.
    Opaque(String),
}

/// Whether a variable could be called this.
pub fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(is_in_name)
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
