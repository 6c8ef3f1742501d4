//! From source text to [`Node`]s. This and [`super::words`] are all that know the parser in use.

use std::rc::Rc;

use shuck_ast as ast;
use shuck_ast::{BinaryOp, BuiltinCommand, Command, CompoundCommand, ConditionalExpr, RedirectKind};
use shuck_parser::ShellDialect;
use shuck_parser::parser::Parser;

use super::DEPTH_LIMIT;
use super::syntax::{Assignment, Node, Part, Redirect, Value, Word};
use super::words::{SourceText, masked};
use super::zsh;

/// How many lines are given up, one at a time, in search of a start that parses.
const RETREATS: usize = 8;
/// What opens and closes a level, and how many may be open at once. The parser's own limits come too late: its
/// time grows with the square of most nesting, and doubles with each level of some that is inside `${`.
const NESTING: [(&[&str], u8, usize); 4] = [
    (&["${"], b'}', 10),
    (&["$(", "<(", ">("], b')', DEPTH_LIMIT),
    (&["("], b')', 1_000),
    (&["{"], b'}', 1_000),
];
/// The most `(` that one word of a pattern may leave open. The parser tries every way of closing eight of them.
const OPEN_GROUP_LIMIT: usize = 16;
/// The most commands that `&&`, `||` and `|` may join, since each is a level of the tree.
const CHAIN_LIMIT: usize = 1_000;

/// Quotes are not looked at. Any closing bracket counts, so text that only mentions an opening one does no harm.
fn is_too_deep(text: &str) -> bool {
    let text = text.as_bytes();
    NESTING.iter().any(|(openings, closing, limit)| {
        let mut depth = 0_usize;
        (0..text.len()).any(|at| {
            depth += usize::from(openings.iter().any(|opening| text[at..].starts_with(opening.as_bytes())));
            depth = depth.saturating_sub(usize::from(text[at] == *closing));
            depth > *limit
        })
    })
}

fn has_runaway_pattern(text: &str) -> bool {
    let left_open = |word: &str| {
        word.bytes().fold(0_usize, |open, byte| {
            (open + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'))
        })
    };
    text.split_ascii_whitespace().any(|word| left_open(word) > OPEN_GROUP_LIMIT)
        && ["[[", "case ", "${"].iter().any(|before_pattern| text.contains(before_pattern))
}

fn is_too_long(chain: &ast::BinaryCommand) -> bool {
    let links = std::iter::successors(Some(chain), |link| match &link.left.command {
        Command::Binary(earlier) => Some(earlier),
        _ => None,
    });
    links.take(CHAIN_LIMIT).count() == CHAIN_LIMIT
}

/// Whatever cannot be parsed is kept as [`Node::Unparsed`]: the line of the first error, and all after it.
pub(super) fn parse(text: &str) -> Node {
    if is_too_deep(text) || has_runaway_pattern(text) {
        return Node::TooComplex;
    }
    let text = masked(text);
    let mut end = text.len();
    for _ in 0..RETREATS {
        let start = &text[..end];
        let bash = Parser::new(start).parse();
        let error = bash.diagnostics.first().map(|error| (error.span.start.offset(), error.message.clone()));
        let zsh = || Some(Parser::with_dialect(start, ShellDialect::Zsh).parse()).filter(|zsh| zsh.is_ok());
        if let Some(parsed) = if bash.is_ok() { Some(bash) } else { zsh() } {
            let node = SourceText(start).list(&parsed.file.body);
            let rest = Node::Unparsed(text[end..].to_owned());
            return if end == text.len() { node } else { Node::List(vec![node, rest]) };
        }
        let (offset, message) = error.unwrap_or_default();
        if ["too deep", "too long", "fuel"].iter().any(|limit| message.contains(limit)) {
            return Node::TooComplex;
        }
        end = start[..start.floor_char_boundary(offset)].trim_end_matches('\n').rfind('\n').unwrap_or(0);
    }
    Node::Unparsed(text.into_owned())
}

fn nothing() -> Node {
    Node::List(Vec::new())
}

fn call(name: &str, args: impl IntoIterator<Item = Word>) -> Node {
    let words = std::iter::once(vec![Part::Text(name.to_owned())]).chain(args);
    Node::Simple { assignments: Vec::new(), words: words.collect() }
}

/// A loop that runs an unknown number of times.
fn repeat(header: Node, body: Node) -> Node {
    Node::While { condition: header.into(), body: body.into() }
}

impl SourceText<'_> {
    fn list(self, list: &ast::StmtSeq) -> Node {
        Node::List(list.stmts.iter().map(|statement| self.statement(statement)).collect())
    }

    fn statement(self, statement: &ast::Stmt) -> Node {
        let mut node = self.command(&statement.command);
        let mut redirects: Vec<_> =
            statement.redirects.iter().filter_map(|redirect| self.redirect(redirect)).collect();
        if let Node::Simple { words, .. } = &mut node {
            redirects.iter_mut().for_each(|redirect| zsh::force(redirect, words));
        }
        if !redirects.is_empty() {
            node = Node::Redirected(node.into(), redirects);
        }
        if statement.negated {
            node = Node::Not(node.into());
        }
        match statement.terminator {
            Some(ast::StmtTerminator::Background(_)) => Node::Background(node.into()),
            _ => node,
        }
    }

    fn command(self, command: &Command) -> Node {
        let builtin = |name, arg: &Option<ast::Word>| call(name, self.words(arg));
        match command {
            Command::Simple(simple) => {
                let named = !self.slice(simple.name.span).is_empty();
                Node::Simple {
                    assignments: simple.assignments.iter().map(|it| self.assignment(it)).collect(),
                    words: self.words(named.then_some(&simple.name).into_iter().chain(&simple.args)),
                }
            }
            Command::Builtin(BuiltinCommand::Break(command)) => builtin("break", &command.depth),
            Command::Builtin(BuiltinCommand::Continue(command)) => builtin("continue", &command.depth),
            Command::Builtin(BuiltinCommand::Return(command)) => builtin("return", &command.code),
            Command::Builtin(BuiltinCommand::Exit(command)) => builtin("exit", &command.code),
            Command::Decl(declaration) => self.declaration(declaration),
            Command::Binary(binary) if is_too_long(binary) => Node::TooComplex,
            Command::Binary(binary) => {
                match (binary.op, self.statement(&binary.left), self.statement(&binary.right)) {
                    (BinaryOp::And, left, right) => Node::And(left.into(), right.into()),
                    (BinaryOp::Or, left, right) => Node::Or(left.into(), right.into()),
                    (_, Node::Pipeline(mut stages), right) => {
                        stages.push(right);
                        Node::Pipeline(stages)
                    }
                    (_, left, right) => Node::Pipeline(vec![left, right]),
                }
            }
            Command::Compound(compound) => self.compound(compound),
            Command::Function(function) => {
                let name = function.header.entries.first().map_or("", |entry| self.slice(entry.word.span));
                Node::Function { name: name.to_owned(), body: Rc::new(self.statement(&function.body)) }
            }
            Command::AnonymousFunction(function) => self.statement(&function.body),
        }
    }

    fn compound(self, compound: &CompoundCommand) -> Node {
        let each = |name: &str, words, body| Node::For {
            name: name.to_owned(),
            words,
            body: self.list(body).into(),
        };
        match compound {
            CompoundCommand::If(choice) => {
                let last = choice.else_branch.as_ref().map_or_else(nothing, |body| self.list(body));
                let elifs = choice.elif_branches.iter().map(|(condition, then)| (condition, then));
                let arms = std::iter::once((&choice.condition, &choice.then_branch)).chain(elifs);
                arms.rfold(last, |otherwise, (condition, then)| Node::If {
                    condition: self.list(condition).into(),
                    then: self.list(then).into(),
                    otherwise: otherwise.into(),
                })
            }
            CompoundCommand::For(command) => {
                let name = command.targets.first().map_or("", |target| self.slice(target.span));
                each(name, command.words.as_ref().map(|words| self.words(words)), &command.body)
            }
            CompoundCommand::Foreach(command) => {
                each(&command.variable, Some(self.words(&command.words)), &command.body)
            }
            CompoundCommand::Select(command) => {
                each(&command.variable, Some(self.words(&command.words)), &command.body)
            }
            CompoundCommand::Repeat(command) => {
                repeat(self.opaque(command.count.span), self.list(&command.body))
            }
            CompoundCommand::ArithmeticFor(command) => repeat(
                self.opaque(command.left_paren_span.merge(command.right_paren_span)),
                self.list(&command.body),
            ),
            CompoundCommand::While(command) => {
                repeat(self.list(&command.condition), self.list(&command.body))
            }
            CompoundCommand::Until(command) => {
                repeat(Node::Not(self.list(&command.condition).into()), self.list(&command.body))
            }
            CompoundCommand::Case(command) => {
                let patterns =
                    |arm: &ast::CaseItem| arm.patterns.iter().map(|it| self.slice(it.span).into()).collect();
                let arms = command.cases.iter().map(|arm| (patterns(arm), self.list(&arm.body)));
                Node::Case { word: self.word(&command.word), arms: arms.collect() }
            }
            CompoundCommand::Subshell(body) => Node::Subshell(self.list(body).into()),
            CompoundCommand::BraceGroup(body) => self.list(body),
            CompoundCommand::Arithmetic(command) => self.opaque(command.span),
            CompoundCommand::Time(timed) => {
                timed.command.as_ref().map_or_else(nothing, |it| self.statement(it))
            }
            CompoundCommand::Conditional(command) => self.condition(&command.expression),
            CompoundCommand::Coproc(command) => Node::Background(self.statement(&command.body).into()),
            CompoundCommand::Always(both) => {
                Node::List(vec![self.list(&both.body), self.list(&both.always_body)])
            }
        }
    }

    /// `[[ … ]]`, as the `test` commands that mean the same.
    fn condition(self, expression: &ConditionalExpr) -> Node {
        use ast::{ConditionalBinaryOp as Binary, ConditionalUnaryOp as Unary};
        let operator = |span| vec![Part::Text(self.slice(span).to_owned())];
        let operand = |expression: &ConditionalExpr| match expression {
            ConditionalExpr::Word(word) => vec![Part::Quoted(self.word(word))],
            other => match self.slice(other.span()).trim_matches(['"', '\'']) {
                plain if !plain.contains(['*', '?', '[', '(', '$', '`', '\\', '"', '\'']) => {
                    vec![Part::Text(plain.into())]
                }
                pattern => vec![Part::Opaque(pattern.to_owned())],
            },
        };
        match expression {
            ConditionalExpr::Parenthesized(inner) => self.condition(&inner.expr),
            ConditionalExpr::Unary(it) if it.op == Unary::Not => Node::Not(self.condition(&it.expr).into()),
            ConditionalExpr::Unary(it) => call("test", [operator(it.op_span), operand(&it.expr)]),
            ConditionalExpr::Binary(it) => match it.op {
                Binary::And => Node::And(self.condition(&it.left).into(), self.condition(&it.right).into()),
                Binary::Or => Node::Or(self.condition(&it.left).into(), self.condition(&it.right).into()),
                _ => call("test", [operand(&it.left), operator(it.op_span), operand(&it.right)]),
            },
            other => call("test", [operand(other)]),
        }
    }

    fn opaque(self, span: ast::Span) -> Node {
        Node::Opaque(self.slice(span).to_owned())
    }

    fn declaration(self, declaration: &ast::DeclClause) -> Node {
        let (mut assignments, mut names, mut dynamic) = (Vec::new(), Vec::new(), Vec::new());
        let mut exports = declaration.variant.as_str() == "export";
        for operand in &declaration.operands {
            match operand {
                ast::DeclOperand::Flag(flag) => exports |= self.slice(flag.span).contains('x'),
                ast::DeclOperand::Name(variable) => names.push(variable.name.to_string()),
                ast::DeclOperand::Assignment(assignment) => assignments.push(self.assignment(assignment)),
                ast::DeclOperand::Dynamic(word) => dynamic.push(self.word(word)),
            }
        }
        let declare =
            Node::Declare { assignments, names, exports, local: declaration.variant.as_str() == "local" };
        if dynamic.is_empty() { declare } else { Node::List(vec![declare, call("export", dynamic)]) }
    }

    fn assignment(self, assignment: &ast::Assignment) -> Assignment {
        let value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => Value::Scalar(self.word(word)),
            ast::AssignmentValue::Compound(array) => {
                Value::Array(self.words(array.elements.iter().map(|element| {
                    use ast::ArrayElem::{Keyed, KeyedAppend, Sequential};
                    let (Sequential(value) | Keyed { value, .. } | KeyedAppend { value, .. }) = element;
                    &value.word
                })))
            }
        };
        Assignment { name: assignment.target.name.to_string(), value, append: assignment.append }
    }

    fn redirect(self, redirect: &ast::Redirect) -> Option<Redirect> {
        let word = match &redirect.target {
            ast::RedirectTarget::Heredoc(heredoc) => {
                return Some(Redirect::Text(self.heredoc(&heredoc.body)));
            }
            ast::RedirectTarget::Word(word) => word,
        };
        let stdout = redirect.fd.is_none_or(|fd| fd == 1) && redirect.fd_var.is_none();
        let output = |stdout, append| Some(Redirect::Output { stdout, append, target: self.word(word) });
        match redirect.kind {
            RedirectKind::Output | RedirectKind::Clobber | RedirectKind::OutputBoth => output(stdout, false),
            RedirectKind::Append => output(stdout, true),
            RedirectKind::ReadWrite => output(false, true),
            // `>&file` writes a file, and `>&2` does not.
            RedirectKind::DupOutput => {
                let names_file = self.slice(word.span).contains(|c: char| c.is_alphabetic() || c == '/');
                output(stdout, false).filter(|_| names_file && stdout)
            }
            RedirectKind::Input => Some(Redirect::Input(self.word(word))),
            RedirectKind::HereString => {
                Some(Redirect::Text(vec![Part::Quoted(self.word(word)), Part::Text("\n".into())]))
            }
            RedirectKind::DupInput | RedirectKind::HereDoc | RedirectKind::HereDocStrip => None,
        }
    }
}
