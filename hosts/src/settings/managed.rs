//! Reading what an administrator set: in files, or on macOS in a configuration profile.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use base::child::Bounded;
use base::files;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::Format;

/// A file, and what it sets.
pub(crate) type Layer = (PathBuf, Value);

const PROFILES: &str = "/Library/Managed Preferences";

pub(crate) fn in_files(files: impl IntoIterator<Item = PathBuf>) -> Vec<Layer> {
    files.into_iter().filter_map(|file| Some((file.clone(), super::read(&file).ok()?))).collect()
}

/// What a profile sets in a preference `domain`.
pub(crate) fn in_profile(domain: &str) -> Option<Layer> {
    let user = env::var("USER").unwrap_or_default();
    profile(Path::new(PROFILES), &user, domain, || Command::new("/usr/bin/plutil"))
}

/// The user's own comes before the machine's. They are binary property lists, which `plutil` turns into JSON.
fn profile(folder: &Path, user: &str, domain: &str, plutil: impl Fn() -> Command) -> Option<Layer> {
    let plists = [&folder.join(user), folder].map(|folder| folder.join(format!("{domain}.plist")));
    plists.into_iter().filter(|plist| plist.is_file()).find_map(|plist| {
        let mut command = plutil();
        command.args(["-convert", "json", "-o", "-"]).arg(&plist);
        let done =
            Bounded::new(command, Duration::from_secs(5)).cap(files::TEXT_LIMIT as usize).run().ok()?;
        let set: Value = done.stdout.parse().ok()?;
        (!set.as_object()?.is_empty()).then_some((plist, set))
    })
}

/// The TOML that a profile holds under `key`, in base64.
pub(crate) fn encoded_toml((plist, set): &Layer, key: &str) -> Option<Layer> {
    let text = String::from_utf8(BASE64_STANDARD.decode(set[key].as_str()?.trim()).ok()?).ok()?;
    Some((plist.clone(), Format::Toml.parse(&text).ok()?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_users_profile_comes_before_the_machines_if_it_sets_anything() {
        let folder = tempfile::tempdir().unwrap();
        let [machines, users] = ["host.plist", "ann/host.plist"].map(|name| folder.path().join(name));
        let plutil = || {
            let mut stand_in = Command::new("/bin/sh");
            stand_in.args(["-c", r#"[ "$1 $2 $3 $4" = "-convert json -o -" ] && cat "$5""#, "plutil"]);
            stand_in
        };
        let read = || profile(folder.path(), "ann", "host", plutil);
        assert_eq!(read(), None);
        files::write_atomic(&machines, r#"{"for": "all"}"#).unwrap();
        for nothing in ["{}", "not a property list"] {
            files::write_atomic(&users, nothing).unwrap();
            assert_eq!(read(), Some((machines.clone(), json!({ "for": "all" }))));
        }
        files::write_atomic(&users, r#"{"for": "ann"}"#).unwrap();
        assert_eq!(read(), Some((users, json!({ "for": "ann" }))));
    }

    #[test]
    fn toml_is_read_out_of_a_profile() {
        let set = json!({ "good": "W2ZlYXR1cmVzXQpob29rcyA9IGZhbHNlCg==\n", "bad": "[features]" });
        let read = |key| encoded_toml(&(PathBuf::new(), set.clone()), key).map(|(_, set)| set);
        assert_eq!(
            ["good", "bad", "none"].map(read),
            [Some(json!({ "features": { "hooks": false } })), None, None]
        );
    }
}
