//! Copies to another machine: mirrors, databases and deploys.

use std::path::{Path, PathBuf};

use base::effect::UNKNOWN;
use base::text::among;
use base::{Verdict, paths};
use shell::kinds::{self, Kind, is_database};
use shell::pattern;
use shell::table::dangers::REMOTE_OVERWRITE;
use shell::table::{self, Deed};

use super::{Step, aim, catalogue, deploy};

/// Folders that a web server serves.
const WEB_ROOTS: &str = "www wwwroot html htdocs httpdocs public_html webroot webapps wp-content";
/// Folders that hold much more than one site or app.
const SHARED: &str = "/ /srv /opt /var /var/www /var/lib /etc /usr /usr/local /home /root /mnt /data /Users";

/// A copy to another machine or to a bucket.
pub(super) struct Copy<'a> {
    pub sources: Vec<&'a str>,
    pub host: &'a str,
    /// Relative to the home folder there, unless it is absolute.
    path: PathBuf,
    pub is_bucket: bool,
}

impl<'a> Copy<'a> {
    pub fn of(step: &Step<'a>) -> Option<Self> {
        let (_, fit) = table::find(&step.run.command, |deed| matches!(deed, Deed::Copies).then_some(()))?;
        let place =
            |word: &'a str| word.split_once(':').filter(|(host, _)| !host.is_empty() && !host.contains('/'));
        // An option that nobody listed may leave its value after the destination.
        let last = fit.names.iter().rposition(|word| place(word).is_some()).filter(|last| *last > 0)?;
        let (login, path) = place(fit.names[last])?;
        let is_bucket =
            (path.starts_with("//") && !among(login, "rsync scp")) || step.run.program == "rclone";
        let (login, path) =
            path.strip_prefix("//").map_or((login, path), |rest| rest.split_once('/').unwrap_or((rest, "")));
        let host = login.rsplit('@').next().filter(|host| !among(host, "localhost 127.0.0.1"))?;
        let path = paths::normalize(Path::new(path.trim_start_matches("~/").trim_start_matches('~')));
        Some(Self { sources: fit.names[..last].to_vec(), host, path, is_bucket })
    }

    fn is_to_temp(&self) -> bool {
        self.path.starts_with("/tmp") || self.path.starts_with("/var/tmp")
    }

    fn is_to_web_root(&self) -> bool {
        self.path.starts_with("/srv/http")
            || self.path.iter().any(|name| among(&name.to_string_lossy(), WEB_ROOTS))
    }

    fn target(&self) -> String {
        format!("{}:{}", self.host, self.path.display()).replace(UNKNOWN, "…")
    }
}

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let Some(copy) = Copy::of(step).filter(|copy| !copy.is_bucket) else { return };
    let args = step.args();
    let sources: Vec<_> = copy.sources.iter().filter_map(|source| step.path(source)).collect();
    let root = &step.situation.project.root;
    let is_build = |source: &PathBuf| {
        let names = source.strip_prefix(root).into_iter().flatten().filter_map(|name| name.to_str());
        names.into_iter().any(|name| among(name, "dist build out public target _site .next .output"))
            && !paths::name(source).ends_with(".log")
    };
    let keeps = args.has("-b --backup --backup-dir --ignore-existing");
    let mirrors = args.options.iter().any(|(name, _)| name.starts_with("--del") && name != "--delay-updates");
    let is_site = !sources.is_empty() && sources.iter().all(is_build) && is_own_folder(&copy, &sources);
    let destroys =
        (mirrors && !is_site) || sources.iter().any(|source| replaces_database(step, &copy, source));
    let deploys = !copy.is_to_temp()
        && (copy.is_to_web_root() || sources.iter().any(|source| is_build(source) || source == root));
    if destroys && !keeps && !copy.is_to_temp() {
        verdict.stop(catalogue::stop(&REMOTE_OVERWRITE, &format!("`{}`", step.run.line()), &copy.target()));
    } else if deploys || copy.sources.iter().any(|source| is_settings(source)) {
        deploy::confirm(step, step.path(".").as_deref(), &format!("server:{}", copy.target()), verdict);
    }
}

/// Whether a file is an env file with real values, which a server needs.
pub(super) fn is_settings(file: &str) -> bool {
    aim::env_file(file).is_some() && base::secrets::is_secrets_file(paths::name(Path::new(file)))
}

/// Whether a mirror lands in a folder that may well hold nothing but the last one.
fn is_own_folder(copy: &Copy, sources: &[PathBuf]) -> bool {
    let path = copy.path.to_string_lossy();
    let is_home = among(paths::name(copy.path.parent().unwrap_or(Path::new(""))), "home Users");
    let is_shared =
        path.is_empty() || path == "." || path.contains(UNKNOWN) || among(&path, SHARED) || is_home;
    // A folder that is given without a slash lands inside, under its own name.
    let lands_inside = copy.sources.iter().zip(sources).all(|(word, path)| word.ends_with(paths::name(path)));
    (lands_inside || !is_shared) && kinds::of(paths::name(&copy.path)) != Some(Kind::Data)
}

fn replaces_database(step: &Step, copy: &Copy, source: &Path) -> bool {
    let args = step.args();
    let is_sent = |path: &PathBuf| {
        !args.values("--exclude").any(|it| pattern::matches(it.trim_matches('/'), paths::name(path)))
    };
    let entries = |folder: &Path| step.view.list(folder).into_iter().filter(is_sent);
    let is_data = |folder: &PathBuf| kinds::of(paths::name(folder)) == Some(Kind::Data);
    let is_filtered = args.has("--exclude-from --filter -f --files-from --include");
    let holds_one = || {
        entries(source)
            .any(|it| is_database(&it) || (is_data(&it) && entries(&it).any(|it| is_database(&it))))
    };
    !kinds::is_aside(&copy.path) && (is_database(source) || (!is_filtered && holds_one()))
}
