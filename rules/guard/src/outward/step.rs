//! One run of a command line, and the files as it will find them.

use std::path::{Path, PathBuf};

use base::effect::{Change, Place, Run, Sink, is_known};
use base::{Effect, paths};
use shell::View;
use shell::args::Args;
use shell::table::{self, Deed, Filter, Program, Use, Wrapping};

use crate::Situation;

pub(super) struct Step<'a> {
    pub run: &'a Run,
    /// What the line has done by then.
    pub earlier: &'a [Effect],
    /// What it goes on to do.
    pub later: &'a [Effect],
    pub situation: &'a Situation<'a>,
    pub view: &'a dyn View,
}

impl<'a> Step<'a> {
    pub fn args(&self) -> Args<'a> {
        self.run.command.args()
    }

    pub fn row(&self) -> &'static Program {
        table::of(&self.run.command)
    }

    /// The folders from its own up to the project's root.
    pub fn folders(&self) -> Vec<PathBuf> {
        let Some(here) = self.path(".") else { return Vec::new() };
        let is_near = |folder: &&Path| *folder == here || folder.starts_with(&self.situation.project.root);
        here.ancestors().take_while(is_near).map(Path::to_owned).collect()
    }
    /// The path on this machine that an argument names.
    pub fn path(&self, word: &str) -> Option<PathBuf> {
        let folder = self.run.cwd.as_deref().or(word.starts_with('/').then_some(Path::new("/")))?;
        (self.run.place == Place::Here && is_known(word)).then(|| paths::normalize(&folder.join(word)))
    }

    /// The text of a file once the earlier parts of the line have run, if that can be known.
    pub fn read(&self, file: &Path) -> Option<String> {
        self.changes(file).fold(self.view.read(file), |text, change| match change {
            Change::Clobber { from } => self.view.read(from.as_ref()?),
            change => change.apply(&text.unwrap_or_default()),
        })
    }

    /// The text of the file that an argument names, where `-` is standard input.
    pub fn read_argument(&self, word: &str) -> Option<String> {
        match word {
            "-" | "/dev/stdin" => self.run.stdin.clone(),
            file => self.read(&self.path(file)?),
        }
    }

    /// Whether nothing is at `path`, and the line has moved or copied nothing there.
    pub fn is_missing(&self, path: &Path) -> bool {
        let brings =
            |(to, change): (&Path, &Change)| path.starts_with(to) && matches!(change, Change::Clobber { .. });
        !self.view.is_blind() && self.view.node(path).is_none() && !self.writes().any(brings)
    }

    /// The files that the line has written by then, and how.
    pub fn writes(&self) -> impl Iterator<Item = (&Path, &Change)> {
        self.earlier.iter().filter_map(|effect| match effect {
            Effect::Write { path, change, .. } => Some((path.as_path(), change)),
            _ => None,
        })
    }

    pub fn changes(&self, file: &Path) -> impl Iterator<Item = &Change> {
        self.writes().filter(move |(path, _)| *path == file).map(|(_, change)| change)
    }

    /// The runs before this one, latest first.
    pub fn earlier_runs(&self) -> impl Iterator<Item = &Run> {
        base::effect::runs(self.earlier).rev()
    }

    /// The runs whose output is piped into this one, nearest first.
    pub fn piped(&self) -> impl Iterator<Item = &Run> {
        self.earlier_runs().take_while(|run| run.flow.output == Sink::Pipe)
    }

    /// Whether what it prints reaches the conversation, by itself or through programs that only pass it on.
    pub fn is_shown(&self) -> bool {
        let passes_on = |run: &Run| match table::filter(run) {
            Some(Filter::Lines) => !run.command.args().has("-q --quiet -c --count -l -o"),
            Some(Filter::Fields) => {
                !run.args.iter().any(|word| shell::mcp::has_word(word, "keys length has metadata"))
            }
            filter => matches!(filter, Some(Filter::Whole | Filter::End | Filter::Recoded)),
        };
        let later = base::effect::runs(self.later);
        let mut pipeline = [self.run].into_iter().chain(later.take_while(|run| passes_on(run)));
        let last = pipeline.find(|run| run.flow.output != Sink::Pipe);
        last.is_some_and(|run| run.flow.output == Sink::Conversation)
    }

    /// The nearest `wanted` run whose output may have become this one's arguments, and what filtered it on the way.
    pub fn fed_by(&self, wanted: impl Fn(&Run) -> bool) -> Option<(&Run, Vec<&Run>)> {
        let (mut feeds, mut filters) = (true, Vec::new());
        for run in self.earlier_runs() {
            if run.flow.output != Sink::Pipe {
                feeds = run.flow.output == Sink::Captured || run.program == "read";
                filters.clear();
            }
            if feeds && wanted(run) {
                return Some((run, filters));
            }
            filters.push(run);
        }
        None
    }

    /// Whether it runs on another machine, as against in a container.
    pub fn is_on_server(&self) -> bool {
        let is_remote = |it: &Use| matches!(it.deed, Deed::Runs(Wrapping::OverSsh, _));
        let mut wrappers = self.run.wrappers();
        self.run.place == Place::Elsewhere && wrappers.any(|name| table::row(name).does.iter().any(is_remote))
    }

    /// A variable as the program will see it.
    pub fn var(&self, name: &str) -> Option<String> {
        let inherited = || self.view.var(name).filter(|_| self.run.place == Place::Here);
        self.run.var(name).map(str::to_owned).or_else(inherited).filter(|value| !value.is_empty())
    }
}
