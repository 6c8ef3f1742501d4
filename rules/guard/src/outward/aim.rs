//! Where a command is aimed when its own words do not say: by its wrappers, variables, env files and its tool's current context.
//!
//! Whatever is not on this machine becomes part of a stop's target, so that a yes for one place covers no other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::effect::{Run, is_known};
use base::text::{among, one_line};
use base::{Stop, paths};

use super::Step;
use shell::table::{self, Setting, form};

/// The rules for commands that find their database in the project's settings.
const FRAMEWORK_RULES: &str = "framework-reset migrations-undo-all production-data shadow-database";
/// The env files that frameworks load unasked. They disagree on which wins, so all count.
pub(super) const ENV_FILES: &str =
    ".envrc .env.development.local .env.local .env.development .env prisma/.env";
/// The variables that tools take a database's address from. One such as `PROD_DATABASE_URL` is only kept at hand.
pub(super) const ADDRESSES: &str = "DATABASE_URL DATABASE_URI DATABASE_HOST DB_URL DB_URI DB_HOST DIRECT_URL POSTGRES_URL \
    POSTGRES_PRISMA_URL POSTGRES_HOST PGHOST MYSQL_URL MYSQL_HOST MONGO_URL MONGO_URI MONGODB_URL MONGODB_URI \
    SHADOW_DATABASE_URL DATABASE_URL_UNPOOLED POSTGRES_URL_NON_POOLING SPRING_DATASOURCE_URL SQLALCHEMY_DATABASE_URI FLYWAY_URL \
    SUPABASE_DB_URL";
const ENVIRONMENTS: &str = "RAILS_ENV APP_ENV NODE_ENV MIX_ENV";
const LOCAL_HOSTS: &str = "localhost 127.0.0.1 0.0.0.0 ::1 host.docker.internal db database postgres postgresql pgsql mysql \
    mariadb mongo mongodb";
/// The first words of the names of contexts and environments that are on this machine, or are no choice at all.
const LOCAL_NAMES: &str = "default local dev development test testing kind k3d minikube microk8s docker desktop rancher \
    orbstack colima";
const LOCAL_CLUSTERS: &str =
    "kind-*|k3d-*|minikube|microk8s|docker-desktop|rancher-desktop|orbstack|colima|colima-*";
/// Flags that turn a tool from its local copy to the real thing.
const REMOTE_FLAGS: &str = "--linked --remote --prod --production";

/// The place that a setting names, unless an option overrides it.
pub(super) fn place(step: &Step, setting: Setting) -> Option<String> {
    let unless = |options| (!step.args().has(options)).then_some(step);
    match setting {
        Setting::PgHost => server(&unless("-h --host")?.var("PGHOST").or_else(|| step.var("PGSERVICE"))?),
        Setting::MysqlHost => server(&unless("-h --host")?.var("MYSQL_HOST")?),
        Setting::DockerHost => docker_daemon(unless("-H --host --context")?),
        Setting::KubeContext => named(&kubernetes_context(unless("--context --kube-context")?)?),
        Setting::Workspace => terraform_workspace(step),
        Setting::AwsProfile => named(&unless("--profile")?.var("AWS_PROFILE")?),
        Setting::GcpProject => google_project(unless("--project --project_id")?),
    }
}

/// `stop`, with the places that `step` is aimed at in its target.
pub(super) fn bind(step: &Step, stop: Stop) -> Stop {
    let settings = step.row().aimed_by.iter();
    let mut places: BTreeSet<_> = settings.filter_map(|setting| place(step, *setting)).collect();
    places.extend(destinations(step));
    places.extend(step.run.args.iter().filter(|word| among(word, REMOTE_FLAGS)).cloned());
    // An address that is not known until it runs has come from the project's settings too.
    if among(&stop.rule, FRAMEWORK_RULES)
        || !step.run.args.iter().all(|word| is_known(word)) && is_of_data(&stop)
    {
        places.extend(project_databases(step));
    }
    places.retain(|place| !stop.target.split([' ', '/']).any(|word| word == place));
    if places.is_empty() {
        return stop;
    }
    let places = one_line(&Vec::from_iter(places).join(", "), 600);
    Stop {
        target: format!("{} at {places}", stop.target),
        reason: format!("{} It is aimed at {places}.", stop.reason),
        ..stop
    }
}

/// The machines and containers that `step` runs in, and the context in which the first is looked up.
fn destinations(step: &Step) -> Vec<String> {
    let hops = step.run.through.iter().filter_map(|words| Some((words, shell::destination(words)?)));
    let (wrappers, way): (Vec<_>, Vec<_>) = hops.unzip();
    let Some((written, args)) = wrappers.first().and_then(|words| words.split_first()) else { return way };
    let (cwd, env) = (Some(step.situation.cwd.to_path_buf()), step.run.env.clone());
    let run = Run { cwd, env, ..table::run(written, args.to_vec()) };
    let (wrapper, settings) = (Step { run: &run, ..*step }, table::of(&run.command).aimed_by);
    settings.iter().filter_map(|setting| place(&wrapper, *setting)).chain([way.join(" ")]).collect()
}

fn is_of_data(stop: &Stop) -> bool {
    among(stop.rule.split('-').next().unwrap_or_default(), "sql database mongo")
}

fn project_databases(step: &Step) -> BTreeSet<String> {
    let texts: Vec<_> = env_files(step).iter().filter_map(|file| step.read(file)).collect();
    let written: Vec<_> = texts.iter().flat_map(|text| assignments(text)).collect();
    // A variable that is set already wins over every file.
    let values = |name: &str| match step.var(name).filter(|value| is_known(value)) {
        Some(set) => vec![set],
        None => {
            written.iter().filter(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned()).collect()
        }
    };
    let expand = |address: String| {
        let mut parts = address.split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |done, part| {
            let part = part.trim_start_matches('{');
            let rest = part.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
            let name = &part[..part.len() - rest.len()];
            done + &values(name).pop().unwrap_or_else(|| name.to_owned()) + rest.trim_start_matches('}')
        })
    };
    // The line's own `DATABASE_URL` is in the target as it is.
    let is_shown = |name: &str| name.ends_with("DATABASE_URL") && step.run.var(name).is_some_and(is_known);
    let addresses = ADDRESSES.split_whitespace().filter(|name| !is_shown(name)).flat_map(values);
    let environments = ENVIRONMENTS.split(' ').flat_map(values).filter_map(|name| named(&name));
    addresses.filter_map(|address| server(&expand(address))).chain(environments).collect()
}

/// Those from the run's folder up to the project's root, and those that the line names.
pub(super) fn env_files(step: &Step) -> BTreeSet<PathBuf> {
    let usual =
        step.folders().into_iter().flat_map(|folder| ENV_FILES.split(' ').map(move |it| folder.join(it)));
    let words = step.earlier_runs().chain([step.run]).flat_map(all_words);
    usual.chain(words.filter_map(|word| step.path(env_file(word)?))).collect()
}

/// The words of a run's wrappers, and its own arguments.
fn all_words(run: &Run) -> impl Iterator<Item = &String> {
    run.through.iter().flat_map(|words| words.iter()).chain(&run.args)
}

/// The env file that a word names, alone or as an option's value.
pub(super) fn env_file(word: &str) -> Option<&str> {
    let file = word.rsplit('=').next()?;
    let name = paths::name(Path::new(file));
    (name.starts_with(".env") || name.ends_with(".env")).then_some(file)
}

/// The `name = value` lines of an env or INI file.
pub(super) fn assignments(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter(|line| !line.trim_start().starts_with('#')).filter_map(|line| {
        let (name, value) = line.split_once('=')?;
        Some((name.split_whitespace().last()?, value.split_whitespace().next()?.trim_matches(['"', '\''])))
    })
}

/// A host or a URL as a place, without its password. `None` on this machine.
pub(super) fn server(address: &str) -> Option<String> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (login, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    let rest = rest.split(['?', ';']).next()?;
    let (host, name) = rest.split_once('/').unwrap_or((rest, ""));
    let host = host
        .strip_prefix('[')
        .map_or(host.split(':').next(), |bracketed| bracketed.split(']').next())?
        .to_lowercase();
    let is_file = address.starts_with("file:") || address.starts_with("sqlite");
    let is_local = is_file || host.is_empty() || among(&host, LOCAL_HOSTS) || host.ends_with(".localhost");
    // A tunnel makes a server look local.
    if is_local && !name.contains("prod") {
        return None;
    }
    // Behind a shared pooler, only the user's name tells one project from another.
    let tenant = login.split(':').next().and_then(|user| user.split_once('.')).map(|(_, tenant)| tenant);
    let parts = [Some(host.as_str()), tenant, Some(name)];
    Some(parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))
}

/// A context or an environment as a place. `None` on this machine.
fn named(name: &str) -> Option<String> {
    let (name, first) = (name.trim(), name.trim().split('-').next()?);
    (!name.is_empty() && (!among(first, LOCAL_NAMES) || name.contains("prod"))).then(|| name.to_owned())
}

fn in_home(step: &Step, file: &str) -> Option<String> {
    step.read(&step.situation.user.join(file))
}

/// The last word of the latest earlier run that fits `forms`, and so switched the context.
fn switched_by(step: &Step, forms: &str) -> Option<String> {
    step.earlier_runs().find(|run| form::fit(forms, &run.command.args()).is_some())?.args.last().cloned()
}

fn docker_daemon(step: &Step) -> Option<String> {
    let current = || {
        let config: serde_json::Value = serde_json::from_str(&in_home(step, ".docker/config.json")?).ok()?;
        config["currentContext"].as_str().map(str::to_owned)
    };
    match step.var("DOCKER_HOST") {
        Some(address) => server(&address),
        None => {
            named(&step.var("DOCKER_CONTEXT").or_else(|| switched_by(step, "context use")).or_else(current)?)
        }
    }
}

/// Whether a command goes to a cluster or an emulator on this machine, which is made again as a matter of course.
pub(super) fn is_stand_in(step: &Step) -> bool {
    let given = |options| step.args().value(options).map(str::to_owned);
    let is_local = |setting: &Setting| match setting {
        Setting::KubeContext => given("--context --kube-context")
            .or_else(|| kubernetes_context(step))
            .is_some_and(|context| form::is_one_of(LOCAL_CLUSTERS, &context)),
        Setting::AwsProfile => given("--endpoint-url")
            .or_else(|| step.var("AWS_ENDPOINT_URL"))
            .is_some_and(|url| server(&url).is_none() || url.contains("localstack")),
        Setting::GcpProject => step.run.env.iter().any(|(name, _)| name.ends_with("_EMULATOR_HOST")),
        _ => false,
    };
    step.row().aimed_by.iter().any(is_local)
}

fn kubernetes_context(step: &Step) -> Option<String> {
    let current = || {
        let given = step.args().value("--kubeconfig").map(str::to_owned);
        let texts: Vec<_> = match given.or_else(|| step.var("KUBECONFIG")) {
            Some(files) => files.split(':').filter_map(|file| step.read_argument(file)).collect(),
            None => in_home(step, ".kube/config").into_iter().collect(),
        };
        let mut lines = texts.iter().flat_map(|text| text.lines());
        let name = lines.find_map(|line| line.strip_prefix("current-context:"))?;
        Some(name.trim().trim_matches(['"', '\'']).to_owned())
    };
    let picked = || step.earlier_runs().find(|run| run.program == "kubectx")?.args.last().cloned();
    switched_by(step, "config use-context").or_else(picked).or_else(current)
}

fn terraform_workspace(step: &Step) -> Option<String> {
    let folder = step.args().value("--chdir").unwrap_or(".");
    let current = || step.read_argument(&format!("{folder}/.terraform/environment"));
    named(&step.var("TF_WORKSPACE").or_else(|| switched_by(step, "workspace select|new")).or_else(current)?)
}

fn google_project(step: &Step) -> Option<String> {
    let current = || {
        let active = in_home(step, ".config/gcloud/active_config")?;
        let text = in_home(step, &format!(".config/gcloud/configurations/config_{}", active.trim()))?;
        assignments(&text).find(|(name, _)| *name == "project").map(|(_, project)| project.to_owned())
    };
    step.var("CLOUDSDK_CORE_PROJECT").or_else(|| switched_by(step, "config set project")).or_else(current)
}
