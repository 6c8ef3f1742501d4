//! Commands that no row speaks of and MCP tools, which are taken at their word: a verb that destroys, and what it destroys.

use base::Verdict;
use base::effect::{Command, Run};
use base::text::{Among, among};
use shell::mcp::{self, words_of};
use shell::table::dangers::{
    BUCKET_DELETE, CLOUD_DELETE, CONTAINER_REMOVE, DROP_DATABASE, Danger, MAKE_PUBLIC, NAMED_DESTROY,
    PLATFORM_DELETE, PRODUCTION_OUTAGE, QUEUE_DELETE,
};
use shell::table::{self, Deed, form};

use super::database::names_a_test;
use super::{Step, api, catalogue, owned, production};

const DESTROYS: &str = "delete del destroy drop purge wipe erase truncate terminate nuke obliterate";
/// These may only take something off a list, or start it again, unless it is one of the [`STORES`].
const TIDIES: &str = "remove rm clear prune flush empty reset expire";
const STORES: &str = "backup snapshot secret vault keychain keyring queue topic stream volume disk pvc vm database db \
    bucket table collection dataset index indexes indices keyspace pool archive pv claim mount trash backlog";
const WHOLES: &str = "project repo repository repositories cluster instance server machine droplet namespace organization \
    org tenant account workspace site app application stack zone schema environment deployment service workflow \
    space base calendar mailbox domain dashboard distribution channel postgres redis";
/// A first word with which a program only talks about the rest, or does something else with it.
const OTHER_VERBS: &str =
    "help man search find grep list ls get show explain add create new generate test ask";
/// Programs whose operands are words, files or packages, whatever they say.
const TALKERS: &str = "say tldr cheat apropos info logger notify-send rmdir \
    dnf yum snap flatpak zypper apk port winget choco scoop";
/// Fields that say what a tool with many uses is to do, and to what.
const ACTIONS: &str = "action operation operation_name op method verb";
const KINDS: &str = "resource resourceType resource_type kind type";
/// Fields that say where to delete, and not what.
const PLACES: &str =
    "bucket database db collection table index namespace project projectId project_id confirm force";
/// A delete of more things than this is no longer of a few that were picked.
const HANDFUL: usize = 20;

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let run = step.run;
    if let Some(tool) = mcp::tool(run) {
        return check_tool(step, tool, verdict);
    }
    let program = &run.command.program;
    let is_taught = || step.situation.config.own_programs().iter().any(|row| row.is_about(program));
    if says_it_destroys(run)
        && !is_taught()
        && !run.args.iter().any(|word| names_a_test(word) || word.contains("emulator"))
    {
        let target = format!("{program} {}", run.operands().join(" "));
        verdict.stop(catalogue::stop(&NAMED_DESTROY, &format!("`{}`", run.line()), target.trim_end()));
    }
}

fn says_it_destroys(run: &Run) -> bool {
    let (command, is_listed) = (&run.command, run.command.row.is_some());
    if among(&command.program, TALKERS) || (is_listed && !is_left_open(command)) {
        return false;
    }
    // What a script really does is read where it can be, so its name does not count.
    let is_installed = !is_listed && command.from == 0 && !run.written.contains('/');
    let is_file = |word: &str| {
        word.contains([' ', '/']) || (word.contains('.') && !word.rsplit('.').take(1).any(is_verb))
    };
    let leading =
        command.parsed.operands.iter().take(5).take_while(|word| !is_file(word) && !among(word, OTHER_VERBS));
    let words: Vec<_> = leading.map(|word| words_of(word)).collect();
    let is_only_verb = |phrase: &[String]| matches!(phrase, [word] if is_verb(word));
    let is_pair = |(at, pair): (usize, &[Vec<String>])| {
        // After a noun and its verb comes a name, which may be any word.
        (is_only_verb(&pair[1]) || (is_only_verb(&pair[0]) && (at == 0 || !is_listed)))
            && is_destruction(&pair.concat())
    };
    // Many frameworks have taken up one another's `migrate:fresh`.
    let starts_afresh = matches!(&words.concat()[..], [noun, verb] if noun.starts_with("migrat") && among(verb, "fresh refresh reset"));
    starts_afresh
        || (is_installed && is_destruction(&words_of(&command.program)))
        || words.iter().any(|phrase| is_destruction(phrase))
        || words.windows(2).enumerate().any(is_pair)
}

/// Whether a command is one that the row of a hosted service does not speak of. Such tools keep gaining subcommands,
/// and one may have the name of an agent.
fn is_left_open(command: &Command) -> bool {
    let hosted = [PLATFORM_DELETE.id, CLOUD_DELETE.id, DROP_DATABASE.id, QUEUE_DELETE.id, BUCKET_DELETE.id];
    let row = table::of(command);
    row.tasks.is_none()
        && row.does.iter().any(|it| match it.deed {
            Deed::Destroys(danger) => hosted.contains(&danger.id),
            deed => matches!(deed, Deed::Prompts) && !it.forms.is_empty(),
        })
        && row.does.iter().all(|it| it.forms.is_empty() || form::fit(it.forms, &command.args()).is_none())
}

fn check_tool(step: &Step, tool: &str, verdict: &mut Verdict) {
    let run = step.run;
    let server = mcp::server(run).unwrap_or_default();
    let names: Vec<_> = mcp::fields(run).map(|(_, text)| text).take(3).collect();
    let mut words = words_of(tool);
    words.extend(mcp::values(run, ACTIONS).flat_map(words_of));
    if words.first().is_none_or(|first| among(first, OTHER_VERBS) && first != "create")
        || names.iter().any(|name| names_a_test(name))
    {
        return;
    }
    if let Some(danger) = danger_of(step, server, &words) {
        let what = base::text::one_line(&names.join(" "), 100);
        let subject = if what.is_empty() { format!("`{tool}`") } else { format!("`{tool}` of {what}") };
        verdict.stop(catalogue::stop(danger, &subject, format!("{server} {tool} {what}").trim_end()));
    }
}

/// What a tool would destroy, by the `words` of its name and of the action that it is given.
fn danger_of(step: &Step, server: &str, words: &[String]) -> Option<&'static Danger> {
    let run = step.run;
    let has = |wanted| words.any_among(wanted);
    let is = |names, texts| mcp::values(run, names).any(|text| among(text, texts));
    let takes_down = (has("scale update") && is("replicas count desired_count desiredCount", "0"))
        || has("drain")
        || (has("stop pause suspend") && words.iter().any(|word| is_whole(word)));
    if takes_down && production::service(step).is_some() {
        return Some(&PRODUCTION_OUTAGE);
    }
    if has("update edit set")
        && has("repo repository project")
        && (is("private", "false") || is("visibility", "public"))
    {
        return Some(&MAKE_PUBLIC);
    }
    let containers = mcp::fields(run).filter(|(field, _)| mcp::has_word(field, "container name id"));
    if has("remove rm delete")
        && has("container")
        && !owned::are_own(step, &containers.map(|it| it.1).collect::<Vec<_>>())
    {
        return Some(&CONTAINER_REMOVE);
    }
    let is_of_data = mcp::has_word(server, "neon supabase planetscale prisma");
    let starts_afresh = has("flushall flushdb")
        || (has("reset") && is_of_data && has("migrate branch"))
        || (has("uninstall") && has("helm"))
        || (has("rebuild") && has("server droplet instance"))
        || (has("remove")
            && !has("from")
            && words.last().is_some_and(|noun| among(noun, "project repository site")))
        || (has("push") && is("force", "true"))
        || (has("delete") && has("folder") && is("permanent permanently", "true"))
        || is("run_type", "is_destroy")
        || is("is_destroy", "true");
    // A sheet, a drawing or a browser has tables and snapshots of its own.
    let is_document = mcp::has_word(server, "word excel docs sheets figma playwright browser chrome");
    (starts_afresh || (!is_document && words[0] != "create" && deletes_much(run, words)))
        .then_some(&NAMED_DESTROY)
}

fn deletes_much(run: &Run, words: &[String]) -> bool {
    let values = |names| mcp::values(run, names);
    let has = |wanted| words.any_among(wanted);
    let picks =
        |(field, text): (&str, &str)| !among(field, PLACES) && !among(text, "{} *") && !text.is_empty();
    let fields: Vec<_> = mcp::fields(run).collect();
    let most_alike = fields.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max();
    let is_bulk = (has("delete purge destroy wipe") && most_alike > Some(HANDFUL))
        || (has(DESTROYS) && has("many all documents records rows objects") && !mcp::fields(run).any(picks));
    let with_kind = || values(KINDS).any(|kind| is_destruction(&[words, &words_of(kind)].concat()));
    let at_address = || {
        let mut paths = values("url path endpoint").map(|url| url.rsplit("://").next().unwrap_or(url));
        values(ACTIONS).any(|method| method == "DELETE") && paths.any(|path| api::is_whole(path, false))
    };
    is_bulk || is_destruction(words) || with_kind() || at_address()
}

fn is_verb(word: &str) -> bool {
    among(word, DESTROYS) || among(word, TIDIES)
}

fn is_among(noun: &str, nouns: &str) -> bool {
    among(noun, nouns) || noun.strip_suffix('s').is_some_and(|one| among(one, nouns))
}

/// Whether a noun is for something that holds much else.
pub(super) fn is_whole(noun: &str) -> bool {
    is_among(noun, STORES) || is_among(noun, WHOLES)
}

/// Whether a phrase destroys such a thing. Its last noun is its object: `delete project label` takes only a label.
pub(super) fn is_destruction(words: &[String]) -> bool {
    let clause =
        || words.iter().map(String::as_str).take_while(|word| !among(word, "by from in for of with"));
    let Some(verb) = clause().find(|word| is_verb(word)) else { return false };
    let object =
        clause().filter(|word| !is_verb(word) && !among(word, "all tool force permanently v")).last();
    object.is_some_and(|noun| is_among(noun, STORES) || (among(verb, DESTROYS) && is_whole(noun)))
}
