//! One simple command: its assignments, its redirects and the program that it starts.

use std::mem;

use base::Effect;
use base::effect::{Change, Doubt, GitOp, Place, Run, Sink, is_known, runs};
use base::text::{Among, among};

use super::expand::Expanded;
use super::programs::{self, ProgramCall};
use super::scope::{Leave, Machine};
use super::syntax::{Assignment, Node, Redirect, Value, Word};
use super::{Done, Io, Shell, Status, pattern, table, words};

/// Words that may stand before a program's name.
const KEYWORDS: &str = "if then else elif do while until ! { time";

/// Programs that show or publish their arguments, and so whatever a substitution there has read.
const REPEATERS: &str = "echo printf gh glab";

impl Shell<'_> {
    pub(super) fn simple(&mut self, assignments: &[Assignment], words: &[Word], io: &Io) -> Expanded<Done> {
        let first_effect = self.effects.len();
        let patterns = self.patterns(words, io)?;
        if !patterns.first().is_some_and(|name| among(name, REPEATERS)) {
            self.forget_reads(first_effect);
        }
        let Some(name) = patterns.first().map(|name| pattern::unescape(name)) else {
            let before = self.effects.len();
            self.declare(assignments, &[], false, io)?;
            return Ok(if self.effects.len() == before { Done::ok() } else { Done::quiet() });
        };
        // Looking through folders is wasted on a program whose arguments are not followed.
        let followed = self.scope.functions.contains_key(&name)
            || name.contains('/')
            || programs::is_modelled(self, &name);
        let expand =
            |pattern: &String| if followed { self.glob(pattern) } else { vec![pattern::unescape(pattern)] };
        let argv: Vec<_> = patterns.iter().flat_map(expand).collect();

        let outer = self.scope.save(assignments.iter().map(|assignment| &assignment.name));
        self.declare(assignments, &[], true, io)?;
        let done = match self.scope.functions.get(&name).cloned() {
            Some(body) => self.function(&body, &argv[1..], io),
            None => self.run(&argv, io),
        };
        self.scope.restore(outer);
        Ok(done)
    }

    /// Starts a program whose words are already expanded.
    pub(super) fn run(&mut self, argv: &[String], io: &Io) -> Done {
        let Some((written, args)) = argv.split_first() else { return Done::ok() };
        let program = written.rsplit('/').next().unwrap_or_default();
        // To zsh, `=rm` is the path of `rm`.
        let program = program.strip_prefix('=').unwrap_or(program);
        let command = table::resolve(program, args, &self.config.own_programs());
        let row = if command.from == 0 { table::of(&command) } else { table::row(program) };
        let call = ProgramCall { program, written, args, row, command: &command, io };
        self.running.push(argv.into());
        let done = self.nested(io, |shell| programs::dispatch(shell, &call));
        self.running.pop();
        done.unwrap_or_else(Done::unknown)
    }

    /// Adds a call to the effects, as a program that really starts.
    pub(super) fn announce(&mut self, call: &ProgramCall) {
        let here = self.scope.site == Machine::Here;
        let (env, stdin) = (self.scope.exported(), call.io.stdin.as_deref().filter(|text| *text != "\0"));
        // A loop would otherwise keep thousands of copies of one long text.
        let words = call.args.iter().chain(&call.command.parsed.operands);
        let texts = words.chain(env.iter().map(|(_, value)| value)).map(String::as_str).chain(stdin);
        if !self.afford(texts.map(str::len).sum(), call.io) {
            self.steps_left = 0;
            return;
        }
        self.effects.push(Effect::Run(Run {
            program: call.program.to_owned(),
            written: call.written.to_owned(),
            args: call.args.to_vec(),
            command: call.command.clone(),
            cwd: self.scope.cwd.clone().filter(|_| here),
            env,
            stdin: stdin.map(str::to_owned),
            place: if here { Place::Here } else { Place::Elsewhere },
            scripted: call.io.scripted,
            through: self.running.split_last().map(|(_, outer)| outer.to_vec()).unwrap_or_default(),
            flow: call.io.flow.clone(),
        }));
    }

    fn function(&mut self, body: &Node, args: &[String], io: &Io) -> Done {
        let outer = mem::replace(&mut self.scope.positional, args.to_vec());
        let callers = mem::take(&mut self.scope.shadowed);
        let done = self.nested(io, |shell| shell.walk(body, io));
        let shadowed = mem::replace(&mut self.scope.shadowed, callers);
        self.scope.restore(shadowed);
        self.scope.positional = outer;
        self.scope.leaving.take_if(|leave| *leave == Leave::Function);
        Done { status: Status::Unknown, ..done.unwrap_or_else(Done::unknown) }
    }

    pub(super) fn declare(
        &mut self,
        assignments: &[Assignment],
        names: &[String],
        exports: bool,
        io: &Io,
    ) -> Expanded<Done> {
        let first_effect = self.effects.len();
        for Assignment { name, value, append } in assignments {
            let mut values = self.variable(name).filter(|_| *append).unwrap_or_default();
            match value {
                Value::Scalar(word) => values = vec![values.concat() + &self.value(word, io)?],
                Value::Array(words) => values.extend(self.arguments(words, io)?),
            }
            self.scope.set(name, values);
        }
        self.forget_reads(first_effect);
        for name in assignments.iter().map(|assignment| &assignment.name).chain(names) {
            let inherited = self.view.var(name).is_some();
            if let Some(variable) = self.scope.variables.get_mut(name) {
                variable.exported |= exports || inherited;
            }
        }
        Ok(Done::ok())
    }

    pub(super) fn redirected(&mut self, node: &Node, redirects: &[Redirect], io: &Io) -> Expanded<Done> {
        let mut inner = io.clone();
        let (mut outputs, mut input, mut may_fail) = (Vec::new(), None, false);
        for redirect in redirects {
            match redirect {
                Redirect::Text(word) => {
                    let first_effect = self.effects.len();
                    inner.stdin = Some(self.value(word, io)?.into());
                    self.forget_reads(first_effect);
                }
                Redirect::Input(word) => {
                    let file = self.value(word, io)?;
                    inner.stdin = Some(self.read(&file).into());
                    input = Some(file);
                }
                Redirect::Output { stdout, append, target } => {
                    let files = self.arguments(std::slice::from_ref(target), io)?;
                    may_fail |= files.len() != 1 || !self.can_open(&files[0]);
                    if *stdout && !files.any_among("/dev/stdout /dev/stderr /dev/tty") {
                        let path = files.first().and_then(|file| self.path(file, true));
                        inner.flow.output =
                            path.filter(|it| it != "/dev/null").map_or(Sink::Nowhere, Sink::File);
                    }
                    outputs.extend(files.into_iter().map(|file| (file, *stdout, *append)));
                }
            }
        }

        let first_effect = self.effects.len();
        let mut done = self.walk(node, &inner);
        if may_fail && done.status == Status::Success {
            done.status = Status::Unknown;
        }
        let writes = |run: &&Run| run.flow.output == inner.flow.output && !run.scripted;
        let run = runs(&self.effects[first_effect..]).rfind(writes).cloned();
        if let (Some(file), Some(run)) = (&input, &run)
            && table::shows_input(run)
            && matches!(run.flow.output, Sink::Conversation | Sink::Pipe)
        {
            self.show(file);
        }
        for (file, stdout, append) in outputs {
            let text = Some(done.text.clone()).filter(|text| stdout && text != "\0");
            let change = match &run {
                _ if append => Change::Append(text),
                Some(run) if stdout => self
                    .replacement(&file, run, input.as_deref(), first_effect)
                    .unwrap_or(Change::Rewrite(text)),
                _ => Change::Rewrite(text),
            };
            if self.path(&file, true).is_none() {
                self.unclear(io, Doubt::Target, &file, None);
            }
            self.write(&file, change);
        }
        Ok(if inner.flow.output == io.flow.output { done } else { Done::silent(done.status) })
    }

    /// What `run > file` does to the file, when that is not writing new content into it.
    fn replacement(&self, file: &str, run: &Run, input: Option<&str>, first_effect: usize) -> Option<Change> {
        let path = self.path(file, true)?;
        let is_target = |word: &str| word.len() < 1_024 && self.path(word, true).as_ref() == Some(&path);
        // The shell empties the file before the program gets to read it.
        if table::shows_input(run) && run.args.iter().map(String::as_str).chain(input).any(is_target) {
            return Some(Change::Rewrite(Some(String::new())));
        }
        let alone = runs(&self.effects[first_effect..]).count() == 1;
        match (run.program.as_str(), &run.args[..]) {
            ("cat", [source]) if alone && !source.starts_with(['-']) && source != "/dev/null" => {
                Some(self.clobber(self.path(source, true).as_deref()))
            }
            ("git", [verb, ..])
                if among(verb, "show cat-file") && run.args.iter().any(|arg| arg.contains(':')) =>
            {
                Some(Change::Clobber { from: None })
            }
            _ => None,
        }
    }

    /// Text that could not be parsed is cut at every separator, and each piece is tried as a command. Any that
    /// would destroy files makes the whole unclear, since its real arguments may differ.
    pub(super) fn unparsed(&mut self, text: &str, io: &Io) -> Done {
        let text = words::unmasked(text);
        let mut verb = None;
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let pieces = lines.flat_map(|line| line.split([';', '&', '|', '(', ')', '`']));
        for piece in pieces.take(self.steps_left) {
            let words =
                piece.split_whitespace().skip_while(|word| among(word, KEYWORDS) || word.contains('='));
            let argv: Vec<_> =
                words.map(|word| word.replace(['"', '\''], "").replace(['$', '*'], "\0")).collect();
            let first_effect = self.effects.len();
            if argv.first().is_some_and(|program| is_known(program) && !among(program, "exit return")) {
                self.run(&argv, &io.unvouched().conditional());
            }
            if self.effects.extract_if(first_effect.., |effect| destroys(effect)).count() > 0 {
                verb = argv.into_iter().next();
            }
        }
        self.unclear(io, Doubt::Syntax, text.trim(), verb.as_deref());
        Done::unknown()
    }
}

fn destroys(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Delete { .. }
            | Effect::Unclear { verb: Some(_), .. }
            | Effect::Git { op: GitOp::Discard { .. } | GitOp::Clean { .. }, .. }
    )
}
