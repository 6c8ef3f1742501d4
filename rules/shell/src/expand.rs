//! From words to values: parameters, substitutions, splitting, braces, `~` and wildcards.

use base::effect::{Flow, Sink, UNKNOWN, is_known};
use base::text::among;

use super::pattern::{self, Matcher};
use super::scope::Machine;
use super::syntax::{Part, Word, is_in_name};
use super::{Io, Shell, TEXT_LIMIT, bounded, words, zsh};

/// Set by the shell itself, to values that are not modelled.
const SHELL_VARIABLES: &str = "? $ ! - _ RANDOM SECONDS LINENO PPID BASHPID UID EUID OSTYPE HOSTNAME PIPESTATUS \
    BASH_REMATCH BASH_VERSION FUNCNAME OPTARG OPTIND REPLY EPOCHSECONDS";
/// Longest first, so that each is found before its own prefix.
const OPERATORS: &[&str] = &[":-", ":=", ":+", ":?", "%%", "##", "//", "-", "=", "+", "?", "%", "#", "/"];
/// The longest value that is searched for a pattern, which takes quadratic time.
const TRIM_LIMIT: usize = 1_024;

/// An expansion that makes the shell give up on the command, such as `${unset:?}`.
#[derive(Debug)]
pub(super) struct Aborted;

pub(super) type Expanded<T> = Result<T, Aborted>;

/// The patterns that one word makes, as they are built up.
#[derive(Debug, Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
}

impl Fields {
    fn current(&mut self) -> &mut String {
        self.open.get_or_insert_default()
    }

    fn split(&mut self) {
        self.done.extend(self.open.take());
    }

    fn push(&mut self, values: &[String], quoted: bool) {
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                self.split();
            }
            if quoted {
                self.current().push_str(&pattern::escape(value));
                continue;
            }
            for (index, piece) in value.split([' ', '\t', '\n']).enumerate() {
                if index > 0 {
                    self.split();
                }
                if !piece.is_empty() {
                    pattern::push_escaped(self.current(), piece, "({},~");
                }
            }
        }
    }
}

impl Shell<'_> {
    /// The patterns that `words` make. [`Shell::glob`] turns them into arguments.
    pub(super) fn patterns(&mut self, words: &[Word], io: &Io) -> Expanded<Vec<String>> {
        let mut patterns = Vec::new();
        for word in words {
            let mut fields = Fields::default();
            self.add_parts(&self.in_temp(word), false, io, &mut fields)?;
            fields.split();
            fields.done.iter().for_each(|field| self.run_qualifiers(field, io));
            let spelled = fields.done.into_iter().map(zsh::choices_as_braces);
            patterns.extend(spelled.flat_map(pattern::braces).map(|field| self.tilde(field)));
        }
        Ok(patterns)
    }

    pub(super) fn arguments(&mut self, words: &[Word], io: &Io) -> Expanded<Vec<String>> {
        let patterns = self.patterns(words, io)?;
        Ok(patterns.iter().flat_map(|pattern| self.glob(pattern)).collect())
    }

    /// The files that a pattern names, or the pattern itself if there are none.
    pub(super) fn glob(&self, pattern: &str) -> Vec<String> {
        if let Some(found) = self.qualified_glob(pattern) {
            return found;
        }
        let literal = || vec![pattern::unescape(pattern)];
        let cwd = self.scope.cwd.as_deref().or(pattern.starts_with('/').then_some("/".as_ref()));
        let is_wild = self.scope.site == Machine::Here && pattern::is_wild(pattern) && is_known(pattern);
        let Some(cwd) = cwd.filter(|_| is_wild) else { return literal() };
        match self.tree.glob(cwd, pattern, self.scope.options.dotglob) {
            Some(found) if found.is_empty() && !self.scope.options.nullglob => literal(),
            Some(found) => found,
            None => vec![format!("{}{UNKNOWN}", pattern.split(['*', '?', '[']).next().unwrap_or_default())],
        }
    }

    /// A word as one value, as in an assignment: no splitting and no wildcards.
    pub(super) fn value(&mut self, word: &[Part], io: &Io) -> Expanded<String> {
        let mut text = String::new();
        for part in self.in_temp(word).iter() {
            match part {
                Part::Bare(bare) if text.is_empty() => text += &self.tilde(bare.clone()),
                Part::Bare(plain) | Part::Text(plain) => text += plain,
                Part::Quoted(parts) => text += &self.value(parts, io)?,
                other => text += &self.substitute(other, io)?.join(" "),
            }
        }
        Ok(bounded(text))
    }

    /// The pattern written as `source`, as in a `case` arm.
    pub(super) fn pattern(&mut self, source: &str, io: &Io) -> Expanded<String> {
        let mut fields = Fields::default();
        match &words::operand(source)[..] {
            [Part::Text(text)] if text == source => return Ok(text.clone()),
            parts => self.add_parts(parts, false, io, &mut fields)?,
        }
        fields.split();
        Ok(fields.done.join(" "))
    }

    /// Follows the substitutions in text whose value is not modelled.
    pub(super) fn skim(&mut self, text: &str, io: &Io) {
        if text.contains("$(") || text.contains('`') {
            self.nested(io, |shell| shell.value(&words::embedded(text), io).ok());
        }
    }

    /// The values of a variable, or `None` if it is not set.
    pub(super) fn variable(&self, name: &str) -> Option<Vec<String>> {
        let unknown = || Some(vec![UNKNOWN.to_string()]);
        let folder = |path: &Option<std::path::PathBuf>| {
            path.as_ref().map_or_else(unknown, |it| Some(vec![it.to_string_lossy().into()]))
        };
        if let Some(variable) = self.scope.variables.get(name) {
            return variable.values.as_deref().map(<[_]>::to_vec);
        }
        let positional = &self.scope.positional;
        match name {
            "@" => Some(positional.clone()),
            "*" => Some(vec![positional.join(" ")]),
            "#" if positional.iter().all(|word| is_known(word)) => Some(vec![positional.len().to_string()]),
            "0" | "BASH_SOURCE" => {
                self.scope.script.clone().map_or_else(unknown, |script| Some(vec![script]))
            }
            "PWD" => folder(&self.scope.cwd),
            "OLDPWD" => folder(&self.scope.previous),
            "PPID" if self.scope.site == Machine::Here && self.scope.script.is_none() => {
                self.host_process().map_or_else(unknown, |id| Some(vec![id.to_string()]))
            }
            _ if name == "#" || among(name, SHELL_VARIABLES) => unknown(),
            _ => match name.parse::<usize>() {
                Ok(number) => positional.get(number.saturating_sub(1)).map(|word| vec![word.clone()]),
                Err(_) if self.scope.site != Machine::Here => unknown(),
                Err(_) if let Some(value) = self.view.var(name).or_else(|| telling_address(name)) => {
                    Some(vec![value])
                }
                Err(_) => unknown().filter(|_| self.scope.murky),
            },
        }
    }

    /// The parent of the agent's shell, which is also the nearest above this check that is no shell.
    fn host_process(&self) -> Option<u32> {
        let all = self.view.processes()?.into_iter();
        let above = all.filter(|it| it.above.is_some() && !among(&it.name, crate::table::SHELLS));
        above.min_by_key(|it| it.above).map(|it| it.id)
    }

    pub(super) fn tilde(&self, word: String) -> String {
        let Some(after) = word.strip_prefix('~') else { return word };
        let (name, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let value = |name| self.variable(name).map_or(UNKNOWN.into(), |values| values.concat());
        match name {
            "" => value("HOME") + rest,
            "+" => value("PWD") + rest,
            "-" => value("OLDPWD") + rest,
            user if value("HOME").ends_with(&format!("/{user}")) => value("HOME") + rest,
            user if user.chars().all(char::is_alphanumeric) => format!("/home/{after}"),
            _ => word,
        }
    }

    fn add_parts(&mut self, parts: &[Part], quoted: bool, io: &Io, fields: &mut Fields) -> Expanded<()> {
        let mut parts = parts.iter().peekable();
        while let Some(part) = parts.next() {
            if let (Part::Parameter(name), Some(Part::Bare(next) | Part::Text(next))) = (part, parts.peek())
                && let Some((value, rest)) = self.unbraced_subscript(name, next)
            {
                fields.push(&[value], true);
                fields.current().push_str(&if quoted { pattern::escape(rest) } else { rest.to_owned() });
                parts.next();
                continue;
            }
            match part {
                Part::Parameter(source) if !quoted && self.keeps_whole(source) => {
                    let mut values = self.substitute(part, io)?;
                    values.retain(|value| !value.is_empty());
                    fields.push(&values, true);
                }
                Part::Bare(text) if text.is_empty() => {}
                Part::Bare(text) if !quoted => fields.current().push_str(text),
                Part::Bare(text) | Part::Text(text) => fields.current().push_str(&pattern::escape(text)),
                Part::Quoted(parts) if parts.is_empty() => drop(fields.current()),
                Part::Quoted(parts) => self.add_parts(parts, true, io, fields)?,
                other => fields.push(&self.substitute(other, io)?, quoted),
            }
        }
        Ok(())
    }

    fn substitute(&mut self, part: &Part, io: &Io) -> Expanded<Vec<String>> {
        let mut capture = |source: &str, output| {
            let io = Io { flow: Flow { vouched: false, output, ..io.flow.clone() }, ..io.clone() };
            // `$(<file)` is `$(cat <file)`.
            let source = if source.trim_start().starts_with('<') { &format!("cat {source}") } else { source };
            self.subshell(&io, |shell| shell.source(source, &io)).text
        };
        let values = match part {
            Part::Command(source) => vec![capture(source, Sink::Captured).trim_end_matches('\n').to_owned()],
            Part::Process(source) => {
                let text = capture(source, Sink::Captured);
                vec![self.pipe_file(text)]
            }
            Part::Parameter(source) => self.parameter(source, io)?,
            Part::Opaque(text) => {
                self.skim(text, io);
                vec![UNKNOWN.into()]
            }
            Part::Bare(_) | Part::Text(_) | Part::Quoted(_) => {
                vec![self.value(std::slice::from_ref(part), io)?]
            }
        };
        // Each word is copied a few times on its way to being an argument.
        let bytes = values.iter().map(|value| value.len() + 8 * size_of::<String>()).sum();
        Ok(if self.afford(bytes, io) { values } else { vec![UNKNOWN.into()] })
    }

    /// `name`, `name[index]`, and either with an operator and its operand. An array's bare name is all of it, as in zsh.
    pub(super) fn parameter(&mut self, source: &str, io: &Io) -> Expanded<Vec<String>> {
        if let Some(values) = self.zsh_parameter(source, io) {
            return values;
        }
        let name_end = source.find(|c| !is_in_name(c)).unwrap_or(source.len());
        let (name, rest) =
            source.split_at(if name_end == 0 { source.ceil_char_boundary(1) } else { name_end });
        let (index, rest) =
            rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", rest));
        let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator)).copied();
        let position = index.parse::<usize>().ok().map(|at| at.saturating_sub(self.scope.options.zsh.into()));
        if (operator.is_none() && !rest.is_empty())
            || (position.is_none() && !among(index, "@ *") && !index.is_empty())
        {
            self.skim(source, io);
            return Ok(vec![UNKNOWN.into()]);
        }
        let values = self.variable(name).and_then(|values| match position {
            Some(position) if values.iter().all(|value| is_known(value)) || position == 0 => {
                values.into_iter().nth(position).map(|value| vec![value])
            }
            _ => Some(values),
        });
        match (operator, values) {
            (Some(operator), values) => self.operate(name, values, operator, &rest[operator.len()..], io),
            (None, Some(values)) => Ok(values),
            (None, None) if self.scope.options.nounset => Err(Aborted),
            (None, None) => Ok(vec![self.unset(name, io)]),
        }
    }

    fn operate(
        &mut self,
        name: &str,
        values: Option<Vec<String>>,
        operator: &str,
        operand: &str,
        io: &Io,
    ) -> Expanded<Vec<String>> {
        let is_set =
            values.as_ref().is_some_and(|values| !operator.starts_with(':') || !values.concat().is_empty());
        let values = values.unwrap_or_else(|| vec![self.unset(name, io)]);
        let known = values.iter().all(|value| is_known(value));
        let expand = |shell: &mut Self, text| {
            shell.nested(io, |shell| shell.value(&words::operand(text), io)).unwrap_or(Err(Aborted))
        };
        Ok(match operator.trim_start_matches(':') {
            "-" | "=" | "?" if is_set => {
                if !known {
                    self.skim(operand, &io.conditional());
                }
                values
            }
            "?" => return Err(Aborted),
            "-" => vec![expand(self, operand)?],
            "=" => {
                let value = vec![expand(self, operand)?];
                self.scope.set(name, value.clone());
                value
            }
            "+" => vec![if is_set { expand(self, operand)? } else { String::new() }],
            _ => {
                let (pattern, with) =
                    operand.split_once('/').filter(|_| operator.starts_with('/')).unwrap_or((operand, ""));
                let (pattern, with) = (self.pattern(pattern, io)?, expand(self, with)?);
                let rewritten = values.iter().map(|value| rewrite(value, operator, &pattern, &with));
                rewritten.map(|value| value.unwrap_or(UNKNOWN.into())).collect()
            }
        })
    }

    /// A variable that is not set is empty. One that the line never mentioned counts as unknown instead: the
    /// agent believes that it is set, and a shell profile might set it.
    fn unset(&self, name: &str, io: &Io) -> String {
        let is_sure = io.scripted || self.scope.variables.contains_key(name) || name.parse::<usize>().is_ok();
        if is_sure { String::new() } else { UNKNOWN.into() }
    }
}

/// `${value%pattern}` and its relatives.
fn rewrite(value: &str, operator: &str, pattern: &str, with: &str) -> Option<String> {
    if !is_known(pattern) || value.len() > TRIM_LIMIT {
        return None;
    }
    if operator.starts_with('/') {
        let plain = !pattern::is_wild(pattern) && !pattern.starts_with(['#', '%']) && !pattern.is_empty();
        let count = if operator == "//" { usize::MAX } else { 1 };
        let plain = plain && value.len() * with.len() <= TEXT_LIMIT;
        return plain.then(|| value.replacen(&pattern::unescape(pattern), with, count));
    }
    let matcher = Matcher::new(pattern);
    let cuts = (0..=value.len()).filter(|at| value.is_char_boundary(*at)).map(|at| value.split_at(at));
    let from_end = operator.starts_with('%');
    let mut kept = cuts
        .map(|(head, tail)| if from_end { (head, tail) } else { (tail, head) })
        .filter(|(_, cut)| matcher.matches(cut));
    let kept = if matches!(operator, "%" | "##") { kept.next_back() } else { kept.next() };
    Some(kept.map_or(value, |(kept, _)| kept).to_owned())
}

/// An address that only the agent's shell has is unknown, but for what its name says of it.
fn telling_address(name: &str) -> Option<String> {
    let has = |words| name.split('_').any(|word| among(word, words));
    (has("PROD PRODUCTION SHADOW") && has("URL URI DSN HOST")).then(|| format!("{UNKNOWN}{name}"))
}
