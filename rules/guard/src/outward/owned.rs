//! Whose a container, a terminal session or a database is. Only a daemon could say, so this goes by its name.

use base::effect::{Place, Run, is_known, runs};
use base::text::among;
use base::{Effect, paths};
use shell::mcp::has_word;
use shell::table::{self, Deed, Filter, Setting, form};

use super::Step;
use super::database::names_a_test;

/// Words in the name of something that is started for a job, and keeps nothing.
const JOBS: &str = "dev server web api frontend backend ui nginx proxy worker build builder watch preview demo debug try \
    probe temp smoke check";
/// Words in the name of something that keeps data, whatever else it is called.
const KEEPERS: &str =
    "db database data postgres postgresql pg mysql mariadb mongo mongodb sql prod production";
/// The forms in which a program lists all that it has.
const LISTINGS: &str =
    "ps|ls|list-sessions !-f|--filter|-l|--latest|-n|--last, container ls|list|ps !-f|--filter, -l -s";

/// The names under which these effects start containers and terminal sessions, and make databases.
pub fn names_given(effects: &[Effect]) -> Vec<String> {
    let given = |words: &[String]| {
        let (program, args) = words.split_first()?;
        let row = table::row(paths::name(program.as_ref()));
        let naming = row.does.iter().find(|it| matches!(it.deed, Deed::Names))?;
        let args = row.read(args, naming.valued);
        naming.fit(&args)?;
        args.values(naming.valued).next().map(str::to_owned)
    };
    let own = |run: &Run| {
        if table::does(&run.command, |deed| matches!(deed, Deed::MakesDatabase)) {
            // It fails if there is one already, so its success has to show.
            let name = run.operands().first().filter(|_| run.flow.vouched && is_local(run))?;
            return Some(as_database(name));
        }
        let is_starter = table::of(&run.command).does.iter().any(|it| matches!(it.deed, Deed::Names));
        is_starter.then(|| given(&[std::slice::from_ref(&run.program), &run.args].concat()))?
    };
    runs(effects).flat_map(|run| run.through.iter().filter_map(|it| given(it)).chain(own(run))).collect()
}

/// Whether the session made the database that a command means by `name`.
pub(super) fn made_database(step: &Step, name: &str) -> bool {
    is_local(step.run) && step.situation.session.gave_name(&as_database(name))
}

fn as_database(name: &str) -> String {
    format!("database {name}")
}

/// Whether a PostgreSQL client goes to this machine's usual server.
fn is_local(run: &Run) -> bool {
    let args = run.command.args();
    let mut places = args.values("-h --host -p --port").chain(run.var("PGHOST")).chain(run.var("PGPORT"));
    matches!(table::of(&run.command).aimed_by, [Setting::PgHost])
        && run.place == Place::Here
        && places.all(|place| among(place, "localhost 127.0.0.1 5432"))
}

/// Whether each of `names` is the session's, the project's, or that of something which is started again at will.
pub(super) fn are_own(step: &Step, names: &[&str]) -> bool {
    let project = paths::name(&step.situation.project.root).to_lowercase();
    let on_line = names_given(step.earlier);
    let is_own = |name: &&str| {
        let name = name.trim_start_matches('=');
        // An id was looked up, by whoever knew what they were after.
        let is_id = !is_known(name)
            || name.starts_with('$')
            || (name.len() >= 6 && name.chars().all(|c| c.is_ascii_hexdigit()));
        is_id
            || names_a_test(name)
            || name.strip_prefix(&project).is_some_and(|rest| rest.starts_with(['-', '_']))
            || (has_word(name, JOBS) && !has_word(name, KEEPERS))
            || on_line.iter().any(|given| given == name)
            || step.situation.session.gave_name(name)
    };
    !are_all_listed(step, names) && names.iter().all(is_own)
}

/// Whether a command is given all that its program has, with nothing to choose among them but their state.
pub(super) fn are_all_listed(step: &Step, names: &[&str]) -> bool {
    let chooses = |filter: &&Run| {
        let is_by_name =
            |word: &str| word.contains(char::is_alphabetic) && !has_word(word, "attached detached");
        let args = filter.command.args();
        let mut patterns = args.values("-e --regexp").chain(args.operands.iter().copied());
        filter.is("head") || (table::filter(filter) == Some(Filter::Lines) && patterns.any(is_by_name))
    };
    let lists_all = |(list, filters): (&Run, Vec<&Run>)| {
        form::fit(LISTINGS, &list.command.args()).is_some() && !filters.iter().any(chooses)
    };
    step.args().has("-a --all")
        || (!names.iter().all(|name| is_known(name))
            && step.fed_by(|run| run.command.row == step.run.command.row).is_some_and(lists_all))
}

/// Whether a command runs in another of the person's repositories.
pub(super) fn is_in_another_project(step: &Step) -> bool {
    let Some(here) = step.path(".").filter(|here| !step.situation.is_temporary(here)) else { return false };
    let is_ours = step.situation.project.worktrees().iter().any(|root| here.starts_with(root));
    !is_ours && !here.starts_with(&step.situation.project.root) && step.view.repository(&here).is_some()
}
