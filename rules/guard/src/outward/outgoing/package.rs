//! The files that publishing a package would ship.

use std::path::{Path, PathBuf};

use base::paths;
use base::text::among;
use serde_json::Value;
use shell::pattern::PathGlob;

use super::{COUNT_LIMIT, Piece, Route, Step, TEXT_LIMIT, read_files};
use shell::args::Args;
use shell::table::{self, Deed};
use shell::view::Node;

pub(super) const PUBLISH: Route = Route {
    verb: "publish",
    fallback: "Take it out, or leave the file out of the package in its manifest or ignore file.",
};

/// What no packer ships.
const NEVER: &str = ".git node_modules .npmrc .venv __pycache__";

/// How a packer chooses files.
struct Packer<'a> {
    step: &'a Step<'a>,
    root: PathBuf,
    /// The manifest's own list, which overrides the ignore files.
    only: Option<Patterns>,
    /// In each folder, the first of these that exists is obeyed.
    ignore_files: &'static [&'static str],
    /// The patterns in force, outermost first.
    ignored: Vec<Patterns>,
}

/// The text that would be published.
pub(super) struct Package {
    pub pieces: Vec<Piece>,
    /// Whether that is all of it, since no later step would read the rest.
    pub is_whole: bool,
}

pub(super) fn read(step: &Step) -> Option<Package> {
    let command = &step.run.command;
    let registry = |deed| if let Deed::Publishes(registry) = deed { Some(registry) } else { None };
    let (registry, fit) = table::find(command, registry)?;
    let args = command.args();
    let folder = step.path(args.value("-C --dir --prefix --cwd").unwrap_or("."))?;
    let packer = match registry.name {
        // Other tools publish whichever packages of a workspace have changed.
        "npm" if table::of(command).tasks.is_some_and(|tasks| tasks.in_package) => {
            Packer::npm(step, &folder, fit.names.first().copied().or(args.value("-w --workspace --filter")))?
        }
        "cargo" => Packer::cargo(step, &folder, &args)?,
        "pypi" => Packer::new(step, folder).inheriting(),
        _ => return None,
    };
    let (root, (names, is_whole)) = (packer.root.clone(), packer.pack());
    let mut package = Package { pieces: Vec::new(), is_whole };
    let mut bytes = 0;
    for piece in names.iter().filter_map(|name| super::whole_file(step, &root, name)) {
        bytes += piece.text.len();
        if bytes > TEXT_LIMIT || package.pieces.len() == COUNT_LIMIT {
            return Some(Package { is_whole: false, ..package });
        }
        package.pieces.push(piece);
    }
    Some(package)
}

/// The files in `folder` that its `.gitignore` files leave.
pub(super) fn unignored(step: &Step, folder: &Path) -> Vec<Piece> {
    let (names, _) = Packer::new(step, folder.to_owned()).pack();
    read_files(step, folder, names.iter().map(String::as_str))
}

/// The folder of the package that `wanted` names by path or by name, or else of the one around `folder`.
fn locate(step: &Step, folder: &Path, manifest: &str, wanted: Option<&str>) -> Option<(PathBuf, Value)> {
    let open = |folder: &Path| {
        let value = shell::document::parse(manifest.as_ref(), &step.read(&folder.join(manifest))?)?;
        Some((paths::normalize(folder), value))
    };
    let Some(wanted) = wanted else { return folder.ancestors().find_map(open) };
    let members = ["", "packages", "crates"].into_iter().flat_map(|it| step.view.list(&folder.join(it)));
    let named = |(_, it): &(_, Value)| it["name"] == wanted || it["package"]["name"] == wanted;
    open(&folder.join(wanted))
        .or_else(|| members.chain([folder.to_owned()]).filter_map(|it| open(&it)).find(named))
}

impl<'a> Packer<'a> {
    fn new(step: &'a Step, root: PathBuf) -> Self {
        Self { step, root, only: None, ignore_files: &[".gitignore"], ignored: Vec::new() }
    }

    fn npm(step: &'a Step, folder: &Path, wanted: Option<&str>) -> Option<Self> {
        let (root, manifest) = locate(step, folder, "package.json", wanted)?;
        let only = strings(&manifest["files"]).map(|files| {
            let anchored = files.into_iter().chain(["package.json", "README*", "LICEN[SC]E*"]).map(|it| {
                match it.starts_with(['!', '/', '*']) {
                    true => it.to_owned(),
                    false => format!("/{}", it.trim_start_matches("./")),
                }
            });
            Patterns::new(&root, anchored)
        });
        Some(Self { only, ignore_files: &[".npmignore", ".gitignore"], ..Self::new(step, root) })
    }

    fn cargo(step: &'a Step, folder: &Path, args: &Args) -> Option<Self> {
        let by_path = args.value("--manifest-path").map(|path| path.trim_end_matches("Cargo.toml"));
        let (root, manifest) = locate(step, folder, "Cargo.toml", by_path.or(args.value("-p --package")))?;
        let only = strings(&manifest["package"]["include"]).map(|include| Patterns::new(&root, include));
        let excluded =
            strings(&manifest["package"]["exclude"]).unwrap_or_default().into_iter().chain(["/target"]);
        let excluded = Patterns::new(&root, excluded);
        let mut packer = Self { only, ..Self::new(step, root) }.inheriting();
        packer.ignored.push(excluded);
        Some(packer)
    }

    /// Obeys the ignore files above the package too, up to the top of its repository.
    fn inheriting(mut self) -> Self {
        let top = self.step.view.repository(&self.root).map_or(self.root.clone(), |it| it.root);
        let above = self.root.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
        self.ignored = above.filter_map(|folder| self.ignore_file(folder)).collect();
        self.ignored.reverse();
        self
    }

    fn ignore_file(&self, folder: &Path) -> Option<Patterns> {
        let text = self.ignore_files.iter().find_map(|name| self.step.read(&folder.join(name)))?;
        Some(Patterns::new(folder, text.lines()))
    }

    /// The names of the files, and whether the search came to its end.
    fn pack(mut self) -> (Vec<String>, bool) {
        let (mut files, mut folders) = (Vec::new(), vec![self.root.clone()]);
        // With a list of files, folders are searched that may hold none of them.
        let mut room = 10 * COUNT_LIMIT;
        while let Some(folder) = folders.pop() {
            self.ignored.retain(|patterns| folder.starts_with(&patterns.folder));
            self.ignored.extend(self.ignore_file(&folder));
            for path in self.step.view.list(&folder).into_iter().take(room) {
                room -= 1;
                let ignored =
                    self.ignored.iter().rev().find_map(|patterns| patterns.choose(&path)) == Some(true);
                let is_reached = || self.only.as_ref().is_some_and(|only| only.may_reach(&path));
                let listed = self.only.as_ref().map(|only| only.choose(&path) == Some(true));
                match self.step.view.node(&path) {
                    _ if among(paths::name(&path), NEVER) => {}
                    Some(Node::Folder) if !ignored || is_reached() => folders.push(path),
                    Some(Node::File(_)) if listed.unwrap_or(!ignored) => files.push(path),
                    _ => {}
                }
            }
        }
        let names = files.iter().filter_map(|file| file.strip_prefix(&self.root).ok()?.to_str());
        (names.map(str::to_owned).collect(), room > 0)
    }
}

fn strings(list: &Value) -> Option<Vec<&str>> {
    Some(list.as_array()?.iter().filter_map(Value::as_str).collect())
}

/// Lines in the manner of `.gitignore`.
struct Patterns {
    folder: PathBuf,
    lines: Vec<(String, PathGlob)>,
}

impl Patterns {
    fn new(folder: &Path, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines = lines.into_iter().map(|line| line.as_ref().trim().to_owned());
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let compiled = |line: String| (line.clone(), PathGlob::new(line.trim_start_matches('!')));
        Self { folder: folder.to_owned(), lines: lines.map(compiled).collect() }
    }

    /// What the last line to match `path`, or else its nearest folder, says: false for one with a `!`.
    fn choose(&self, path: &Path) -> Option<bool> {
        let mut paths =
            path.strip_prefix(&self.folder).ok()?.ancestors().filter(|it| !it.as_os_str().is_empty());
        let (last, _) = paths.find_map(|path| self.lines.iter().rfind(|(_, glob)| glob.matches(path)))?;
        Some(!last.starts_with('!'))
    }

    /// Whether a line names `folder`, something in it or a folder around it.
    fn may_reach(&self, folder: &Path) -> bool {
        let leads_in =
            |(line, _): &(String, _)| self.folder.join(line.trim_start_matches('/')).starts_with(folder);
        self.choose(folder) == Some(true) || self.lines.iter().any(leads_in)
    }
}
