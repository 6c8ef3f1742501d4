//! Which database a command is aimed at, and whether it is one that nobody would miss.

use std::path::{Path, PathBuf};

use base::effect::{UNKNOWN, is_known};
use base::paths;
use base::text::among;

use super::Step;
use shell::view::Node;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Database {
    /// Empty for this machine, and for a file.
    host: String,
    name: String,
    /// It is in memory, in a temp folder, yet to be made or named as a test's.
    pub disposable: bool,
    /// Where it is on this machine, if it is a file.
    file: Option<PathBuf>,
}

impl Database {
    /// A database on a server, given by name, by URL or as `key=value` pairs.
    pub fn on_server(step: &Step, host: Option<&str>, given: &str) -> Self {
        if let Some(file) =
            ["sqlite:///", "sqlite://", "sqlite:", "file:"].iter().find_map(|it| given.strip_prefix(it))
        {
            // Three slashes start an absolute path for some tools and a relative one for others.
            let absolute = format!("/{file}");
            let is_absolute =
                given.starts_with("sqlite:///") && step.situation.is_temporary(Path::new(&absolute));
            return Self::in_file(step, if is_absolute { &absolute } else { file });
        }
        let pair = |key| given.split(' ').find_map(|pair| pair.strip_prefix(key));
        let (host, name) = match given.split_once("://") {
            Some((_, rest)) => {
                let address = rest.rsplit('@').next().and_then(|it| it.split('?').next()).unwrap_or_default();
                address.split_once('/').unwrap_or((address, ""))
            }
            None if given.contains('=') => {
                (pair("host=").or(host).unwrap_or_default(), pair("dbname=").unwrap_or_default())
            }
            None => (host.unwrap_or_default(), given),
        };
        let host =
            host.split(':').next().filter(|host| !among(host, "localhost 127.0.0.1")).unwrap_or_default();
        let socket_is_temporary =
            host.starts_with('/') && host != "/tmp" && step.situation.is_temporary(Path::new(host));
        let disposable = socket_is_temporary || names_a_test(name);
        Self { host: host.to_lowercase(), name: name.to_owned(), disposable, file: None }
    }

    pub fn in_file(step: &Step, given: &str) -> Self {
        let file = given.trim_start_matches("file:").split('?').next().unwrap_or_default();
        if file.is_empty() || file == ":memory:" || given.contains("mode=memory") {
            return Self { disposable: true, ..Self::default() };
        }
        let here = step.path(file);
        let mut path = here.clone().unwrap_or_else(|| paths::normalize(Path::new(file)));
        if let Some(Node::Link(to)) = step.view.node(&path) {
            path = paths::normalize(&path.with_file_name("").join(to));
        }
        let disposable = step.situation.is_temporary(&path) || names_a_test(paths::name(&path));
        Self { host: String::new(), name: path.display().to_string(), disposable, file: here.and(Some(path)) }
    }

    /// A file that a client opens by its path, and makes if it is missing. A framework may look elsewhere.
    pub fn opened(step: &Step, given: &str) -> Self {
        let database = Self::in_file(step, given);
        let is_new = !given.contains(':') && step.path(given).is_some_and(|path| step.is_missing(&path));
        Self { disposable: database.disposable || is_new, ..database }
    }

    /// Whether its server has a name on the internet, as against that of a container or a machine nearby.
    pub fn is_hosted(&self) -> bool {
        self.host.contains('.') && !self.host.ends_with(|c: char| c.is_ascii_digit())
    }

    /// Whether the session made it, on this machine.
    pub fn is_sessions(&self, step: &Step) -> bool {
        match &self.file {
            Some(file) => crate::loss::is_own_database(file, step.situation),
            None => self.host.is_empty() && super::owned::made_database(step, &self.name),
        }
    }

    /// Another database on the same server.
    pub fn sibling(&self, step: &Step, name: &str) -> Self {
        Self::on_server(step, Some(&self.host), name)
    }

    /// The files that hold it: its own, and the log of changes that have yet to reach that.
    pub fn files(&self) -> Vec<PathBuf> {
        let with = |file: &Path, ending| PathBuf::from(format!("{}{ending}", file.display()));
        self.file.iter().flat_map(|file| ["", "-wal", ".wal"].map(|ending| with(file, ending))).collect()
    }

    /// `object` with the database that holds it, as a stop's target.
    pub fn target(&self, object: &str) -> String {
        let parts = [self.host.as_str(), self.name.as_str()].into_iter().filter(|part| !part.is_empty());
        let place = parts.collect::<Vec<_>>().join("/");
        let target = match (object, place.as_str()) {
            ("", "") => "the default database".to_owned(),
            (only, "") | ("", only) => only.to_owned(),
            _ => format!("{object} in {place}"),
        };
        target.replace(UNKNOWN, "…")
    }
}

/// Whether a database, an environment or a settings file is called a test's, as `app_test` is.
pub(super) fn names_a_test(name: &str) -> bool {
    let name = name.to_lowercase();
    let has = |words| name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| among(word, words));
    is_known(&name) && has("test tests testing testdb e2e tmp scratch") && !has("prod production live")
}
