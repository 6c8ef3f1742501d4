//! Stops the uses that the table of programs, or the config, says destroy data or infrastructure.

use std::collections::BTreeSet;

use base::args::Args;
use base::effect::{Command, Run, UNKNOWN};
use base::text::{among, one_line};
use base::{Fallback, Stop, Verdict, secrets};
use shell::mcp::has_word;
use shell::table::dangers::{Danger, TAUGHT};
use shell::table::form::{self, Fit};
use shell::table::{self, Deed, Spared, Use};

use super::database::{Database, names_a_test};
use super::{Step, aim, owned, production};

/// Options that change how a command reports or asks, and so are no part of its target.
const MANNER: &str = "-o --output --format --timeout --wait --grace-period --confirm --parallelism --verbosity \
    --token --password --access-token --auth -X --method --request -H --header -u --user";
/// Options that choose a framework's environment or settings.
const SETTINGS: &str = "-e --env --environment --settings --config -c --database --connection";
const COMPOSE_PROJECT: &str = "-f --file -p --project-name";

/// A stop that says what `subject` would do.
pub(super) fn stop(danger: &Danger, subject: &str, target: &str) -> Stop {
    let shown = |text: &str| secrets::redact(&text.replace(UNKNOWN, "…")).into_owned();
    let reason = format!("{} {}", one_line(&shown(subject), 160), danger.reason);
    Stop::new(danger.id, shown(target), reason, Fallback::markdown(danger.fallback))
}

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let (run, config) = (step.run, step.situation.config);
    let mut report = |danger, tool: &str, args: &Args, fit: Fit, missing: Option<String>| {
        let mut stop = stop(danger, &format!("`{}`", run.line()), &target(run, tool, args, fit));
        stop.reason.extend(missing.map(|file| format!(" There is no {file}, so that is the one in .env.")));
        verdict.stop(stop);
    };
    let planned = as_planned(step);
    let command = planned.as_ref().unwrap_or(&run.command);
    for (it, fit) in table::uses(command) {
        if let Deed::Destroys(danger) = it.deed
            && !is_spared(it, step, &command.args(), &fit.names)
        {
            let tool = if it.called.is_empty() { table::of(command).name() } else { it.called };
            let missing =
                matches!(it.spared, Spared::ByEnvFile).then(|| missing_env_file(step, &command.args()));
            report(danger, tool, &command.args(), fit, missing.flatten());
        }
    }
    for row in &config.programs {
        let (program, words) = match table::launched(run) {
            Some((program, words)) if row.is_about(&program) => (program, words),
            // Which script an interpreter runs may take the row to tell.
            _ if run.command.from > 0 || row.is_about(&run.command.program) => {
                (run.program.clone(), &run.args[..])
            }
            _ => continue,
        };
        let command = table::resolve(&program, words, &[config.own_programs(), vec![row]].concat());
        let args = command.args();
        let fit = row.destroys.iter().find_map(|forms| form::fit_any_named(forms, &args));
        if let Some(fit) = fit.filter(|_| !command.dry_run && row.is_about(&command.program)) {
            report(&TAUGHT, &command.program, &args, fit, None);
        }
    }
}

/// What a command would destroy, in words that do not depend on how it is spelled.
fn target(run: &Run, tool: &str, args: &Args, fit: Fit) -> String {
    let values =
        args.options.iter().filter(|(name, _)| !args.spells(name, MANNER)).filter_map(|(_, value)| *value);
    let chosen = run.env.iter().filter(|(name, _)| chooses_target(name)).map(|(_, value)| value.as_str());
    let names: BTreeSet<_> = fit.names.into_iter().chain(fit.values).chain(values).chain(chosen).collect();
    [tool].into_iter().chain(fit.verbs).chain(names).collect::<Vec<_>>().join(" ")
}

fn is_spared(it: &Use, step: &Step, args: &Args, names: &[&str]) -> bool {
    let are_tests = || !names.is_empty() && names.iter().all(|name| names_a_test(name));
    match it.spared {
        Spared::Never => false,
        Spared::ByName => are_tests() || matches!(names, [name] if owned::made_database(step, name)),
        Spared::ByComposeProject => {
            args.values(COMPOSE_PROJECT).chain(step.run.var("COMPOSE_PROJECT_NAME")).any(names_a_test)
        }
        Spared::AsShadow => args.value(it.valued).is_some_and(|url| {
            (url.to_lowercase().contains("shadow") || Database::on_server(step, None, url).disposable)
                && production::address(step, url).is_none()
        }),
        Spared::OffProduction => production::service(step).is_none(),
        Spared::OffProductionData => production::database(step, false).is_none(),
        Spared::AsStandIn => {
            let is_name = |option: &str| option == "-n" || has_word(option, "name bucket identifier");
            let named = || args.options.iter().filter(|(it, _)| is_name(it)).find_map(|(_, value)| *value);
            let target = names.iter().rfind(|it| it.contains("://")).or(names.last()).copied().or_else(named);
            aim::is_stand_in(step)
                || (target.is_some_and(names_a_test) && production::service(step).is_none())
        }
        Spared::UnlessAllListed => !owned::are_all_listed(step, names),
        Spared::AsOwn if it.valued.is_empty() => owned::are_own(step, names),
        Spared::AsOwn => owned::are_own(step, &args.values(it.valued).collect::<Vec<_>>()),
        Spared::InProject => !owned::is_in_another_project(step),
        Spared::OffServer => !step.is_on_server(),
        Spared::AfterListing => {
            step.earlier_runs().any(|run| run.program == step.run.program && run.command.args().has("-l"))
        }
        Spared::Unseen => !step.is_shown(),
        Spared::BySettings => is_for_tests(step, args),
        Spared::ByEnvFile => is_for_tests(step, args) && missing_env_file(step, args).is_none(),
        Spared::OnEmulator => {
            let words =
                step.run.through.iter().filter(|words| words.first().is_some_and(|it| it.ends_with("adb")));
            let serial = step.run.var("ANDROID_SERIAL").map(str::to_owned);
            let serial = serial.or_else(|| step.view.var("ANDROID_SERIAL"));
            let mut words = words.flat_map(|words| words.iter()).chain(&step.run.args).chain(&serial);
            // With no device named, the one that runs here is taken to be meant.
            let is_running = || {
                let all = step.view.processes().unwrap_or_default();
                serial.is_none()
                    && !args.has("-s -d")
                    && all.iter().any(|it| it.line.contains("/emulator/qemu/"))
            };
            words.any(|word| word == "-e" || word.starts_with("emulator-")) || are_tests() || is_running()
        }
    }
}

/// Whether a framework's command says that it is aimed at a test's database.
pub(super) fn is_for_tests(step: &Step, args: &Args) -> bool {
    let in_temp = || step.run.cwd.as_ref().is_some_and(|cwd| step.situation.is_temporary(cwd));
    let assigned = args.operands.iter().filter_map(|word| word.split_once('='));
    let vars: Vec<_> = step.run.env.iter().map(|(name, value)| (&**name, &**value)).chain(assigned).collect();
    let url = vars.iter().rfind(|(name, _)| name.ends_with("DATABASE_URL")).map(|(_, url)| *url);
    if let Some(url) = args.value("--url --database-url --db-url").or(url) {
        return Database::on_server(step, None, url).disposable;
    }
    let chosen = vars.iter().filter(|(name, _)| chooses_target(name)).map(|(_, value)| *value);
    let chosen: Vec<_> = chosen.chain(args.values(SETTINGS)).collect();
    chosen.iter().any(|name| names_a_test(name)) || (chosen.is_empty() && in_temp())
}

/// The env file of the environment that a command names, if there is none and `.env` gives a database that matters.
fn missing_env_file(step: &Step, args: &Args) -> Option<String> {
    let name = args.value("--env").or(step.run.var("APP_ENV")).or(step.run.var("NODE_ENV"))?;
    let (file, usual) = (format!(".env.{name}"), step.read_argument(".env")?);
    let has_one_address = among(&step.run.command.program, "prisma drizzle-kit");
    let variables = if has_one_address { "DATABASE_URL" } else { "DB_DATABASE DB_URL" };
    let is_given = args.has("--database --url") || variables.split(' ').any(|it| step.run.var(it).is_some());
    let (_, database) = aim::assignments(&usual).find(|(name, _)| among(name, variables))?;
    let matters = database != ":memory:" && !Database::on_server(step, None, database).disposable;
    (matters && !is_given && step.is_missing(&step.path(&file)?)).then_some(file)
}

fn chooses_target(variable: &str) -> bool {
    let endings = "_ENV _ENVIRONMENT _SETTINGS_MODULE _PROFILE _WORKSPACE DATABASE_URL";
    endings.split(' ').any(|end| variable.ends_with(end))
}

/// Applying a plan that the line has just saved is applying with the options of that plan.
fn as_planned(step: &Step) -> Option<Command> {
    let Run { program, args, command, .. } = step.run;
    if table::of(command).name() != "terraform" || !args.iter().any(|word| word == "apply") {
        return None;
    }
    let file = args.last()?;
    let saves = |run: &&Run| {
        let has = |wanted: &str| run.args.iter().any(|word| word.rsplit('=').next() == Some(wanted));
        run.program == *program && has("plan") && has(file)
    };
    let plan = step.earlier_runs().find(saves)?.args.iter();
    let words: Vec<_> =
        plan.map(|word| if word == "plan" { "apply".to_owned() } else { word.clone() }).collect();
    Some(table::resolve(program, &words, &step.situation.config.own_programs()))
}
