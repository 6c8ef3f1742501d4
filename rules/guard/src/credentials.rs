//! Where keys and credentials live, and keeping them out of the conversation.

use std::path::{Path, PathBuf};

use base::layout::HostPath;
use base::text::{among, contains_any};
use base::{Stop, paths, secrets};

use super::places::listed;
use super::{Situation, rule};

/// In the user's home.
const STORES: &str = ".ssh .aws .azure .gnupg .kube .oci .password-store .docker/config.json .config/gcloud \
    .config/gh/hosts.yml .config/doctl .config/op .config/sops .config/rclone .terraform.d/credentials.tfrc.json \
    .cargo/credentials .cargo/credentials.toml .gem/credentials .fly/config.yml .git-credentials .netrc .pgpass \
    .vault-token Library/Keychains .config/glab-cli/config.yml .config/hub \
    .config/helm/registry/config.json .config/github-copilot .config/hcloud .config/stripe .local/share/keyrings .my.cnf .s3cfg \
    .boto .pulumi/credentials.json .kaggle/kaggle.json .cache/huggingface/token .databrickscfg";

/// Settings in the user's home that hold a token only sometimes.
const MIXED: &str = ".npmrc .pypirc .yarnrc.yml .m2/settings.xml .gradle/gradle.properties .bundle/config .mc/config.json \
    .terraformrc .wrangler/config .config/.wrangler/config .config/configstore .config/netlify .doppler .railway .sentryclirc";

/// What any tool calls the file in its own settings folder that holds its login, without the ending.
const LOGINS: &str = "auth credentials token tokens access-token access_token secrets";

/// Parts of the stores that hold no secret.
const PUBLIC: &str = ".ssh/config .ssh/config.d .ssh/known_hosts .ssh/known_hosts.old .ssh/authorized_keys \
    .ssh/allowed_signers .aws/config .gnupg/gpg.conf .gnupg/gpg-agent.conf .kube/cache .config/gcloud/configurations \
    .config/gcloud/logs";

/// Keys in folders with these names were made for tests.
const FIXTURES: &str =
    "test tests testdata test-data __tests__ fixtures __fixtures__ spec examples node_modules vendor";

const KEY_LIMIT: u64 = 64 << 10;

pub(super) fn stores(user: &Path) -> impl Iterator<Item = PathBuf> {
    listed(STORES, user).chain(listed(MIXED, user))
}

pub(super) fn are_in(path: &Path, situation: &Situation) -> bool {
    is_stored(path, situation) || is_private_key(path, situation)
}

pub(super) fn check_read(path: &Path, situation: &Situation) -> Option<Stop> {
    let shown = are_in(path, situation).then(|| situation.show(path))?;
    let reason =
        format!("This would put the credentials in {shown} into the conversation and its transcript.");
    let instead = "Let the program that needs them read them itself. `ls -l` shows whether they are there.";
    Some(Stop::new(rule::READ_CREDENTIALS, path.to_string_lossy(), reason, instead))
}

fn is_stored(path: &Path, situation: &Situation) -> bool {
    if path.starts_with(&situation.project.root) && !situation.user.starts_with(&situation.project.root) {
        return false;
    }
    let within = |names| listed(names, &situation.user).any(|store| path.starts_with(store));
    // A copy such as `config.bak` holds no more than its original.
    let is_public =
        listed(PUBLIC, &situation.user).any(|it| path.starts_with(&it) || path.with_extension("") == it);
    let holds_token = || situation.view.read(path).is_some_and(|text| secrets::redact(&text) != text);
    (within(STORES) && !is_public && !paths::name(path).ends_with(".pub"))
        || is_login(path, &situation.user)
        || (within(MIXED) && holds_token())
        || situation.hosts.role(path) == Some(HostPath::Credentials)
}

fn is_login(path: &Path, user: &Path) -> bool {
    let Ok(inside) = path.strip_prefix(user) else { return false };
    let name = paths::name(path).trim_start_matches('.');
    let (stem, ending) = name.split_once('.').unwrap_or((name, ""));
    let depth = inside.iter().count();
    let is_settings = (inside.to_string_lossy().starts_with('.') && depth <= 3)
        || (depth == 4
            && (inside.starts_with(".local/share") || inside.starts_with("Library/Application Support")));
    is_settings && among(stem, LOGINS) && (ending.is_empty() || among(ending, "json toml yml yaml ini"))
}

fn is_private_key(path: &Path, situation: &Situation) -> bool {
    let name = paths::name(path);
    let likely = name.starts_with("id_")
        || ["key", ".pem", ".p8"].iter().any(|end| name.ends_with(end))
        || (name.ends_with(".json") && contains_any(&name.to_lowercase(), "key|credential|account|adminsdk"));
    let for_tests = || {
        path.strip_prefix(&situation.project.root)
            .is_ok_and(|inside| inside.iter().any(|name| among(&name.to_string_lossy(), FIXTURES)))
    };
    likely
        && !for_tests()
        && !situation.is_temporary(path)
        && situation.view.size(path).is_some_and(|size| size <= KEY_LIMIT)
        && situation.view.read(path).is_some_and(|text| text.contains("PRIVATE KEY-----"))
}
