//! Whether a command is aimed at production, and the tests and seeds that must not be.

use std::path::PathBuf;

use base::effect::{Command, Run, Sink, UNKNOWN, is_known, runs};
use base::fact::Topic;
use base::text::{among, one_line};
use base::{Verdict, paths};
use shell::table::dangers::{FRAMEWORK_RESET, PRODUCTION_DATA, UNDO_MIGRATIONS};
use shell::table::{self, Deed, Role};
use shell::{mcp, pattern};

use super::aim::{self, ADDRESSES, ENV_FILES};
use super::{Step, catalogue};

const PRODUCTION: &str = "prod production prd proddb";
/// A name with one of these is only like production.
const LIKENESSES: &str = "non pre not staging stage copy clone mirror dump snapshot sandbox local fake mock";
/// Options whose value says where a command goes.
const CHOOSERS: &str = "--context --kube-context -n --namespace -namespace --profile --workspace -a --app -e --env \
    --environment --stage --cluster --project -h -H --host -c --config --settings --database --connection -d --dbname \
    -u --url --db-url --database-url";
/// More variables that say which database is meant.
const DATABASES: &str = "DB_DATABASE DB_NAME DATABASE_NAME PGDATABASE MYSQL_DATABASE DB_DSN DATABASE_DSN REDIS_URL \
    SUPABASE_URL TEST_DATABASE_URL";
/// Variables whose value chooses a framework's database, or an account.
const ENVIRONMENTS: &str = "RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV DJANGO_ENV DJANGO_SETTINGS_MODULE ENVIRONMENT \
    ASPNETCORE_ENVIRONMENT SPRING_PROFILES_ACTIVE ENV STAGE";
/// Where a project gives its tests a database of their own.
const TEST_FILES: &str = ".env.test.local .env.test .env.testing";
const SEEDS: &str = "seed seeds seeder seeders reseed loaddata fixtures";

/// Stops a test run or a seed on production. A task whose commands can be read is judged by those instead.
pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let run = step.run;
    let row = table::of(&run.command);
    let is_script = run.command.row.is_none() && run.written.contains('/');
    let tests = (row.role == Role::Any && runs_tests(&run.command))
        || (is_script && mcp::has_word(&run.program, "test tests"));
    if !(tests || seeds(step)) {
        return;
    }
    let is_followed = runs(step.later).next().is_some_and(|next| next.through.len() > run.through.len());
    if (row.tasks.is_some() || (is_script && tests)) && is_followed {
        return;
    }
    if let Some(place) = database(step, tests) {
        let subject = format!("`{}`, aimed at {place},", one_line(&run.line(), 60));
        let target = format!("{} at {place}", if tests { "tests" } else { "seeds" });
        verdict.stop(catalogue::stop(&PRODUCTION_DATA, &subject, &target));
    }
}

fn runs_tests(command: &Command) -> bool {
    let (row, args) = (table::of(command), command.args());
    match row.proof(&args) {
        Some((topics, _)) => topics.first() == Some(&Topic::Tests),
        None => row.tasks.is_some() && names_task(command, "test tests spec"),
    }
}

/// A dump that is piped into a client counts as one.
fn seeds(step: &Step) -> bool {
    let run = step.run;
    let (command, row) = (&run.command, table::of(&run.command));
    let is_framework = |deed| matches!(deed, Deed::Destroys(it) if [FRAMEWORK_RESET.id, UNDO_MIGRATIONS.id].contains(&it.id));
    if command.row.is_none() {
        let is_script = command.from > 0 || run.written.contains('/');
        let by_task = || {
            run.through.iter().any(|words| words.iter().skip(1).take(2).any(|it| mcp::has_word(it, SEEDS)))
        };
        return is_script
            && (mcp::has_word(&command.program, SEEDS)
                || is_reset(&command.program)
                || names_task(command, SEEDS)
                || by_task());
    }
    match row.does.iter().find_map(|it| if let Deed::Sql(client) = it.deed { Some(client) } else { None }) {
        _ if row.tasks.is_some() || row.does.iter().any(|it| is_framework(it.deed)) => {
            names_task(command, SEEDS)
                || (row.tasks.is_some() && command.parsed.operands.iter().any(|it| is_reset(it)))
                || (command.args().has("--seed") && names_task(command, "migrate"))
        }
        Some(client) => {
            let args = command.args();
            let piped = step.piped().flat_map(|run| run.operands()).filter(|word| !word.contains(' '));
            let mut files = args.values(client.file).chain(piped.map(String::as_str));
            files.any(|file| mcp::has_word(file, SEEDS) || mcp::has_word(file, "dump backup"))
                || step.piped().any(|run| run.program.ends_with("dump"))
        }
        None => row.role == Role::Any && command.args().has("--prod") && names_task(command, SEEDS),
    }
}

/// Whether a script or a task is named for emptying a database.
fn is_reset(name: &str) -> bool {
    mcp::has_word(name, "reset wipe truncate drop clear fresh")
        && mcp::has_word(name, "db database data tables")
}

/// Whether one of the first operands has one of `words`, and is not about writing or checking such code.
fn names_task(command: &Command, words: &str) -> bool {
    let says = |words| command.parsed.operands.iter().take(3).any(|operand| mcp::has_word(operand, words));
    says(words)
        && !says("make generate create new add install i remove lint format build typecheck status list")
}

/// Whether a name says that it is production, or the config does.
pub(super) fn says_so(step: &Step, name: &str) -> bool {
    let listed = |written: &String| name.split('/').chain([name]).any(|part| pattern::matches(written, part));
    let is_live = name.split(['.', '/']).any(|label| label.rsplit(['-', '_']).next() == Some("live"));
    step.situation.config.production.iter().any(listed)
        || ((is_live || mcp::has_word(name, PRODUCTION)) && !mcp::has_word(name, LIKENESSES))
}

/// The place that a name, a host or a URL stands for, if that is production.
pub(super) fn address(step: &Step, given: &str) -> Option<String> {
    let place = if given.contains([':', '@']) { aim::server(given)? } else { given.replace(UNKNOWN, "$") };
    says_so(step, &place).then_some(place)
}

/// The production that a command's options choose, or its wrappers', as `ssh` and `heroku run` do.
pub(super) fn chosen(step: &Step) -> Option<String> {
    let wrappers = step.run.through.iter().map(|words| &words[..]);
    let names = wrappers.chain([&step.run.args[..]]).flat_map(|words| {
        let parted = words.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
        let values = parted.chain(words.iter().filter_map(|word| word.split_once('=')));
        // The JVM takes its settings as `-Dspring.profiles.active=prod`.
        let is_property =
            |name: &str| name.starts_with("-D") && mcp::has_word(name, "profiles profile datasource jdbc db");
        let values = values
            .filter(move |(name, _)| among(name, CHOOSERS) || among(name, ENVIRONMENTS) || is_property(name));
        values.map(|(_, value)| value).chain(wrapped_in(words))
    });
    let mut names = names.filter(|name| !name.contains([' ', '=']) && !is_file(name));
    names.find_map(|name| address(step, name))
}

/// A file that is named for production may well be tried on this machine.
fn is_file(name: &str) -> bool {
    aim::env_file(name).is_some()
        || name.rsplit_once('.').is_some_and(|(_, it)| among(it, "js ts mjs json yml yaml toml ini xml sql"))
}

/// The host, profile or container that a wrapper takes ahead of its command.
fn wrapped_in(words: &[String]) -> Option<&str> {
    let (program, rest) = words.split_first()?;
    let row = table::row(program);
    let verbs = row.does.iter().find_map(|it| matches!(it.deed, Deed::Runs(_, 1)).then_some(it.forms))?;
    row.read(rest, "").operands.get(usize::from(!verbs.is_empty())).copied()
}

/// The production service that a command acts on.
pub(super) fn service(step: &Step) -> Option<String> {
    if aim::is_stand_in(step) {
        return None;
    }
    let args = step.args();
    let words = args.operands.iter().copied().chain(args.options.iter().filter_map(|(_, value)| *value));
    let settings = step.row().aimed_by.iter().filter_map(|setting| aim::place(step, *setting));
    let variables =
        ["HEROKU_APP", "FLY_APP", "NOMAD_NAMESPACE"].into_iter().filter_map(|name| step.var(name));
    // Of files, only a Compose project's says what is running.
    let is_name = |word: &&str| !is_file(word) || word.contains("compose");
    let mut names = words.filter(is_name).map(str::to_owned).chain(settings).chain(variables);
    chosen(step).or_else(|| names.find_map(|name| address(step, &name)))
}

/// The production database that a command would use. The first place to give any address decides.
pub(super) fn database(step: &Step, tests: bool) -> Option<String> {
    let args = step.args();
    let is_client =
        step.row().role != Role::Any || table::does(&step.run.command, |deed| matches!(deed, Deed::Sql(_)));
    let mut operands = args.operands.iter().filter(|word| is_client && !word.contains(' ') && !is_file(word));
    let flagged = || (!tests && args.has("--prod --production")).then(|| "production".to_owned());
    let given = chosen(step).or_else(|| operands.find_map(|word| address(step, word))).or_else(flagged);
    // An address that is not known until it runs comes from the project's settings.
    if given.is_some() || (is_client && step.run.args.iter().all(|word| word != "\0")) {
        return given.or_else(|| address(step, &step.var("PGHOST")?));
    }
    let is_address = |name: &str| among(name, ADDRESSES) || among(name, DATABASES);
    let decide = |variables: Vec<(String, String)>| {
        // Of two for the same thing, tests take their own.
        let own =
            variables.iter().find(|(name, _)| tests && name == "TEST_DATABASE_URL").map(std::slice::from_ref);
        let set =
            own.unwrap_or(&variables).iter().filter(|(_, value)| !value.trim_matches(UNKNOWN).is_empty());
        let (addresses, others): (Vec<_>, Vec<_>) = set.partition(|(name, _)| is_address(name));
        let environments = others.into_iter().filter(|(name, _)| among(name, ENVIRONMENTS));
        let found = addresses.iter().copied().chain(environments).find_map(|(_, value)| address(step, value));
        (found.is_some() || !addresses.is_empty()).then_some(found)
    };
    let in_file = |file: PathBuf| {
        let text = step.read(&file)?;
        // A file that is named for production says so of any server in it.
        let all = || aim::assignments(&text);
        let server = || all().filter(|(name, _)| among(name, ADDRESSES)).find_map(|it| aim::server(it.1));
        let found = decide(all().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())?;
        Some(found.or_else(|| says_so(step, paths::name(&file)).then(server)?))
    };
    let inherited = || {
        let names = [ADDRESSES, DATABASES].into_iter().flat_map(str::split_whitespace);
        decide(names.filter_map(|name| Some((name.to_owned(), step.var(name)?))).collect())
    };
    // Node's own variable also chooses how code is built, so a test run may well set it.
    let mode = step.run.var("NODE_ENV").filter(|mode| says_so(step, mode));
    let of_mode = || {
        let mode = mode?;
        in_file(step.path(&format!(".env.{mode}"))?).or((!tests).then(|| Some(mode.to_owned())))
    };
    let usual = || {
        let names = || TEST_FILES.split(' ').filter(|_| tests).chain(ENV_FILES.split(' '));
        step.folders().iter().flat_map(|folder| names().map(|name| folder.join(name))).find_map(in_file)
    };
    let named = || loaded_files(step).into_iter().find_map(in_file);
    // On the line, an address counts whatever its variable is called.
    let spelled = || {
        let values =
            step.run.env.iter().filter(|(name, _)| !mcp::has_word(name, PRODUCTION) && !is_address(name));
        values.filter_map(|(_, value)| database_in(value)).find_map(|place| address(step, place)).map(Some)
    };
    // What the line sets may have come from such a file.
    let is_set =
        |place: &String| step.run.env.iter().any(|(_, value)| aim::server(value).as_ref() == Some(place));
    let on_line = decide(step.run.env.clone()).map(|found| found.or_else(|| named()?.filter(is_set)));
    on_line.or_else(spelled).or_else(named).or_else(inherited).or_else(of_mode).or_else(usual)?
}

/// The URL of a database, or the server in a connection string.
fn database_in(value: &str) -> Option<&str> {
    let server =
        || value.split(';').find_map(|pair| pair.strip_prefix("Server=").or(pair.strip_prefix("Host=")));
    let is_url = |(scheme, _)| mcp::has_word(scheme, "postgres postgresql mysql mariadb mongodb sqlserver");
    value.split_once("://").is_some_and(is_url).then_some(value).or_else(server)
}

/// The env files that the line loads for a run, the one that wins first.
fn loaded_files(step: &Step) -> Vec<PathBuf> {
    let loads = |run: &&Run| run.is("source .") || matches!(run.flow.output, Sink::Captured | Sink::Pipe);
    let takes_output = step.run.env.iter().any(|(_, value)| !is_known(value))
        || step.earlier_runs().any(|run| run.program == "export")
        || step.run.wrappers().any(|wrapper| wrapper == "env");
    let earlier =
        step.earlier_runs().filter(loads).filter(|run| takes_output || run.flow.output != Sink::Pipe);
    let own = step.run.args.iter().chain(step.run.through.iter().flat_map(|words| words.iter()));
    let words =
        own.chain(step.run.env.iter().map(|(_, value)| value)).chain(earlier.flat_map(|run| &run.args));
    words.filter_map(|word| step.path(aim::env_file(word)?)).collect()
}
