//! Control flow. A branch that is known not to run is skipped, and one that might run is followed.

use std::mem;

use base::effect::{Doubt, Flow, Sink, UNKNOWN, is_known};

use super::expand::Expanded;
use super::scope::{Leave, Scope};
use super::syntax::{Node, Part, Word};
use super::tree::Changes;
use super::{BYTE_LIMIT, DEPTH_LIMIT, Done, Io, SIZE_LIMIT, Shell, Status, parse, pattern, table};

/// How a part that may not run would end, and what it would leave.
struct Branch {
    status: Status,
    scope: Scope,
    changes: Changes,
}

impl Shell<'_> {
    /// Follows shell source in the current scope.
    pub(super) fn source(&mut self, text: &str, io: &Io) -> Done {
        // A tree takes up some thirty times its source.
        let fits = text.len() <= SIZE_LIMIT && self.afford(32 * text.len(), io);
        let node = if fits { parse::parse(text) } else { Node::TooComplex };
        self.nested(io, |shell| shell.walk(&node, io)).unwrap_or_else(Done::unknown)
    }

    /// Goes one level deeper, unless that is too deep.
    pub(super) fn nested<T>(&mut self, io: &Io, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // What one program starts is a step too, or each level of `find -exec` would multiply the work for free.
        self.steps_left = self.steps_left.saturating_sub(usize::from(self.running.len() > 1));
        if self.depth >= DEPTH_LIMIT || self.steps_left == 0 {
            self.steps_left = 0;
            self.unclear(io, Doubt::Size, "", None);
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Does `work` in a copy of the scope, so that its `cd`s and variables end with it.
    pub(super) fn subshell(&mut self, io: &Io, work: impl FnOnce(&mut Self) -> Done) -> Done {
        self.within(Scope { traps: Vec::new(), ..self.scope.clone() }, io, work)
    }

    /// Does `work` in a shell of its own.
    pub(super) fn within(&mut self, scope: Scope, io: &Io, work: impl FnOnce(&mut Self) -> Done) -> Done {
        let outer = mem::replace(&mut self.scope, scope);
        let done = work(self);
        self.run_traps(io);
        self.scope = outer;
        done
    }

    pub(super) fn run_traps(&mut self, io: &Io) {
        for trap in mem::take(&mut self.scope.traps) {
            self.scope.leaving = None;
            self.source(&trap, &io.unvouched());
        }
    }

    pub(super) fn walk(&mut self, node: &Node, io: &Io) -> Done {
        if self.scope.leaving.is_some() {
            return Done::quiet();
        }
        let Some(steps_left) = self.steps_left.checked_sub(1).filter(|_| self.tree.bytes() <= BYTE_LIMIT)
        else {
            self.unclear(io, Doubt::Size, "", None);
            return Done::unknown();
        };
        self.steps_left = steps_left;
        self.step(node, io).unwrap_or_else(|_| Done::silent(Status::Failure))
    }

    fn step(&mut self, node: &Node, io: &Io) -> Expanded<Done> {
        Ok(match node {
            Node::Simple { assignments, words } => self.simple(assignments, words, io)?,
            Node::Declare { assignments, names, exports, local } => {
                if *local {
                    let assigned = assignments.iter().map(|assignment| &assignment.name);
                    self.scope.shadowed.extend(self.scope.save(assigned.chain(names)));
                }
                self.declare(assignments, names, *exports, io)?
            }
            Node::Redirected(node, redirects) => self.redirected(node, redirects, io)?,
            Node::List(nodes) => self.list(nodes, io),
            Node::And(left, right) => self.and(left, right, io),
            Node::Or(left, right) => self.or(left, right, io),
            Node::Not(node) => {
                let done = self.walk(node, &io.unvouched());
                Done { status: done.status.negated(), ..done }
            }
            Node::Pipeline(stages) => self.pipeline(stages, io),
            Node::Background(node) => {
                let io =
                    Io { flow: Flow { vouched: false, background: true, ..io.flow.clone() }, ..io.clone() };
                self.unchecked(|shell| shell.subshell(&io, |shell| shell.walk(node, &io)))
            }
            Node::Subshell(node) => self.subshell(io, |shell| shell.walk(node, io)),
            Node::If { condition, then, otherwise } => self.choose(condition, then, otherwise, io),
            Node::For { name, words, body } => {
                let values = match words {
                    Some(words) => self.arguments(words, io)?,
                    None => self.scope.positional.clone(),
                };
                self.each(values, body, io, |shell, value| shell.scope.set(name, vec![value]))
            }
            Node::While { condition, body } => self.repeat(condition, body, io),
            Node::Case { word, arms } => self.case(word, arms, io)?,
            Node::Function { name, body } => {
                self.scope.functions.insert(name.clone(), body.clone());
                Done::ok()
            }
            Node::Opaque(text) => {
                self.skim(text, io);
                Done::quiet()
            }
            Node::Unparsed(text) => self.unparsed(text, io),
            Node::TooComplex => {
                self.unclear(io, Doubt::Size, "", None);
                Done::unknown()
            }
        })
    }

    fn list(&mut self, nodes: &[Node], io: &Io) -> Done {
        let mut done = Done::ok();
        for (index, node) in nodes.iter().enumerate() {
            let ends_on_failure = self.scope.options.errexit && !matches!(node, Node::And(..) | Node::Not(_));
            let is_last = index + 1 == nodes.len();
            let vouched = is_last || ends_on_failure || exits_on_failure(node);
            let walk =
                |shell: &mut Self| shell.walk(node, &if vouched { io.clone() } else { io.unvouched() });
            done = done.then(match () {
                () if is_last => walk(self),
                () if ends_on_failure || may_leave(node) => self.checked(walk),
                () => self.unchecked(walk),
            });
            if !is_last && let Some(folder) = self.scope.stranded.take().filter(|_| !ends_on_failure) {
                self.scope.cwd = Some(folder);
            }
        }
        done
    }

    fn and(&mut self, left: &Node, right: &Node, io: &Io) -> Done {
        let first = self.walk(left, io);
        if first.status == Status::Failure {
            return first;
        }
        self.depend_on(&first);
        let (status, leaving) = (first.status, self.scope.leaving);
        let mut done = first.then(self.walk(right, &io.conditional()));
        if status == Status::Unknown {
            // `check && exit` may well not exit.
            self.scope.leaving = leaving;
            done.status = if done.status == Status::Failure { Status::Failure } else { Status::Unknown };
        }
        done
    }

    fn or(&mut self, left: &Node, right: &Node, io: &Io) -> Done {
        self.tree.begin_branch();
        let walk = |shell: &mut Self| {
            shell.walk(left, &if is_failing_exit(right) { io.clone() } else { io.unvouched() })
        };
        let first = if leaves(right) { walk(self) } else { self.unchecked(walk) };
        let mut undone = self.tree.rewind();
        // One command that fails has done nothing: `trash notes || rm -r notes`. Of several, any may be the one.
        if first.status != Status::Unknown || !is_one_command(left) {
            self.tree.redo(mem::take(&mut undone));
        }
        let io = io.unvouched().conditional();
        match first.status {
            Status::Success => first,
            Status::Failure => first.then(self.walk(right, &io)),
            Status::Unknown => {
                self.depend_on(&first);
                let second = self.branch(|shell| {
                    shell.scope.cwd = shell.scope.stranded.take().or(shell.scope.cwd.take());
                    shell.walk(right, &io)
                });
                self.tree.redo(undone);
                self.tree.admit(second.changes);
                self.scope = match self.scope.stranded.take() {
                    // The `cd` fails, so this is the way that the line goes on.
                    Some(_) if second.scope.leaving.is_none() => second.scope,
                    _ => mem::take(&mut self.scope).merge(second.scope),
                };
                let status = if second.status == Status::Success { Status::Success } else { Status::Unknown };
                Done { status, ..first }
            }
        }
    }

    /// Follows a part that may not run, and leaves the scope and the files as they were.
    fn branch(&mut self, work: impl FnOnce(&mut Self) -> Done) -> Branch {
        let scope = self.scope.clone();
        self.tree.begin_branch();
        let status = work(self).status;
        Branch { status, scope: mem::replace(&mut self.scope, scope), changes: self.tree.rewind() }
    }

    /// Goes on from branches of which exactly one has run.
    fn one_of(&mut self, branches: Vec<Branch>) -> Done {
        let (scopes, changes): (Vec<_>, Vec<_>) =
            branches.into_iter().map(|it| (it.scope, it.changes)).unzip();
        changes.into_iter().for_each(|changes| self.tree.admit(changes));
        if let Some(merged) = scopes.into_iter().reduce(Scope::merge) {
            self.scope = merged;
        }
        Done::unknown()
    }

    fn choose(&mut self, condition: &Node, then: &Node, otherwise: &Node, io: &Io) -> Done {
        let first_step = self.relied_on.len();
        let tested = self.walk(condition, &io.unvouched());
        self.depend_on(&tested);
        let status = tested.status;
        // A `cd` to a folder that is not there fails, whatever was assumed for the parts behind it.
        let status = match self.scope.stranded.take() {
            Some(folder) => {
                self.scope.cwd = Some(folder);
                if is_negated(condition) { Status::Success } else { Status::Failure }
            }
            None => status,
        };
        match status {
            Status::Success => self.walk(then, &io.conditional()),
            Status::Failure => self.walk(otherwise, &io.conditional()),
            Status::Unknown => {
                let io = io.unvouched().conditional();
                let (worked, failed) =
                    if is_negated(condition) { (otherwise, then) } else { (then, otherwise) };
                let worked = self.branch(|shell| shell.walk(worked, &io));
                if !leaves(failed) {
                    self.distrust(first_step);
                }
                let failed = self.branch(|shell| shell.walk(failed, &io));
                self.one_of([worked, failed].into())
            }
        }
    }

    fn case(&mut self, word: &Word, arms: &[(Vec<String>, Node)], io: &Io) -> Expanded<Done> {
        let value = self.value(word, io)?;
        let io = io.unvouched().conditional();
        let mut possible = Vec::new();
        for (patterns, body) in arms {
            let patterns =
                patterns.iter().map(|source| self.pattern(source, &io)).collect::<Expanded<Vec<_>>>()?;
            if !is_known(&value) || !is_known(&patterns.concat()) {
                possible.push(body);
            } else if patterns.iter().any(|pattern| pattern::matches(pattern, &value)) {
                if possible.is_empty() {
                    return Ok(self.walk(body, &io));
                }
                possible.push(body);
            }
        }
        let nothing = Node::List(Vec::new());
        let bodies = possible.into_iter().chain([&nothing]);
        let branches = bodies.map(|body| self.branch(|shell| shell.walk(body, &io))).collect();
        Ok(self.one_of(branches))
    }

    fn each(&mut self, values: Vec<String>, body: &Node, io: &Io, bind: impl Fn(&mut Self, String)) -> Done {
        let io = io.looped().conditional();
        let mut done = Done::ok();
        for value in self.sample(values) {
            bind(self, value);
            done = done.then(self.walk(body, &io));
            let left = self.scope.leaving.take_if(|leave| matches!(leave, Leave::Iteration | Leave::Loop));
            if left == Some(Leave::Loop) || self.scope.leaving.is_some() {
                break;
            }
        }
        done
    }

    /// The values that a loop is unrolled over. A long list stands as one value, unknown after the start
    /// that they all share, until a delete depends on it.
    pub(super) fn sample(&mut self, values: Vec<String>) -> Vec<String> {
        const QUICK: usize = 32;
        if values.len() <= QUICK || (self.is_thorough() && values.len() * 8 < self.steps_left) {
            return values;
        }
        let shared =
            |a: &str, b: &str| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c).collect();
        let start = values.into_iter().reduce(|a, b| shared(&a, &b)).unwrap_or_default();
        vec![format!("{start}{UNKNOWN}")]
    }

    fn repeat(&mut self, condition: &Node, body: &Node, io: &Io) -> Done {
        if let Some(input) = io.stdin.as_ref().filter(|_| reads_a_line(condition)) {
            let lines = input.lines().map(str::to_owned).collect();
            return self.each(lines, body, &Io { stdin: None, ..io.clone() }, |shell, line| {
                shell.walk(condition, &Io { stdin: Some(line.into()), ..io.unvouched() });
            });
        }
        if self.walk(condition, &io.looped()).status == Status::Failure {
            return Done::ok();
        }
        // One pass shows what the body does. Whatever it changes is unknown after an unknown number more.
        let pass = self.branch(|shell| shell.each(vec![String::new()], body, io, |_, _| {}));
        self.tree.admit(pass.changes);
        self.scope = mem::take(&mut self.scope).merge(pass.scope);
        Done::unknown()
    }

    fn pipeline(&mut self, stages: &[Node], io: &Io) -> Done {
        let mut io = io.clone();
        let (outer, first_effect) = (io.flow.clone(), self.effects.len());
        let mut done = Done::ok();
        for (index, stage) in stages.iter().enumerate() {
            let piped = Flow {
                vouched: outer.vouched && self.scope.options.pipefail,
                output: Sink::Pipe,
                ..outer.clone()
            };
            io.flow = if index + 1 == stages.len() { outer.clone() } else { piped };
            let is_heard = index + 1 == stages.len() || self.scope.options.pipefail;
            let walk = |shell: &mut Self| shell.subshell(&io, |shell| shell.walk(stage, &io));
            done = if is_heard { walk(self) } else { self.unchecked(walk) };
            io.stdin = Some(done.text.as_str().into());
        }
        // What was read into the pipe is shown only if the last program passes its input on.
        let last = base::effect::runs(&self.effects).next_back();
        if !last.is_some_and(|run| table::shows_input(run) && run.flow.output == Sink::Conversation) {
            self.forget_reads(first_effect);
        }
        Done { status: Status::Unknown, ..done }
    }
}

/// Whether `node` is, or ends with, the command `name`. Returns its arguments.
fn ends_with_command<'n>(node: &'n Node, name: &str) -> Option<&'n [Word]> {
    match node {
        Node::Simple { words, .. } => {
            let (first, args) = words.split_first()?;
            matches!(&first[..], [Part::Bare(text) | Part::Text(text)] if text == name).then_some(args)
        }
        Node::List(nodes) => ends_with_command(nodes.last()?, name),
        _ => None,
    }
}

fn is_one_command(node: &Node) -> bool {
    match node {
        Node::Redirected(node, _) => is_one_command(node),
        other => matches!(other, Node::Simple { .. }),
    }
}

fn is_failing_exit(node: &Node) -> bool {
    let zero =
        |args: &[Word]| matches!(args, [word] if matches!(&word[..], [Part::Bare(code)] if code == "0"));
    ends_with_command(node, "exit").is_some_and(|args| !zero(args))
}

/// `command || exit 1`.
fn exits_on_failure(node: &Node) -> bool {
    matches!(node, Node::Or(_, right) if is_failing_exit(right))
}

/// Whether nothing that follows `node` runs after it.
fn leaves(node: &Node) -> bool {
    ["exit", "return", "break", "continue"].iter().any(|name| ends_with_command(node, name).is_some())
}

/// `command || return`, or the same with an `if`.
fn may_leave(node: &Node) -> bool {
    match node {
        Node::Or(_, right) => leaves(right),
        Node::If { condition, then, otherwise } => {
            leaves(if is_negated(condition) { then } else { otherwise })
        }
        _ => false,
    }
}

fn is_negated(condition: &Node) -> bool {
    match condition {
        Node::List(nodes) => nodes.last().is_some_and(is_negated),
        other => matches!(other, Node::Not(_)),
    }
}

fn reads_a_line(condition: &Node) -> bool {
    match condition {
        Node::List(nodes) => nodes.first().is_some_and(reads_a_line),
        Node::Or(left, _) | Node::And(left, _) => reads_a_line(left),
        other => ends_with_command(other, "read").is_some(),
    }
}
