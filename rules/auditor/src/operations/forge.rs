//! Issues, pull requests, releases and comments, made and read with `gh` and `glab`.

use base::effect::Run;
use base::operation::Source;
use base::text::{look_up, quote};

use super::{CallSetting, Visit, Write, file_text, http};
use shell::table::Request;

const BODY: &str = "-b --body -m --message --description";

/// Each kind of thing: its subcommands, and its name in an address.
const KINDS: &[(&str, &str)] = &[
    ("issue issues", "issues"),
    ("pr mr prs", "pulls"),
    ("release", "releases"),
    ("gist snippet", "gists"),
    ("workflow run", "runs"),
];

/// The field that tells one thing of a kind from another, so that a request is the same call as the subcommand.
const NAMED_BY: &[(&str, &str)] = &[("issues", "title="), ("pulls", "head="), ("releases", "tag_name=")];

pub(super) fn visit(run: &Run, api: Option<Request>, setting: CallSetting) -> Option<Visit> {
    if let Some(api) = api {
        return request(run, &api, setting);
    }
    let args = run.command.args();
    let (command, action, rest) = match &args.operands[..] {
        ["search", command, ..] => (*command, "list", &[][..]),
        [command, action, rest @ ..] => (*command, *action, rest),
        _ => return None,
    };
    let kind = look_up(KINDS, command)?;
    let named = args.value("-R --repo").or(run.var("GH_REPO"));
    let origin = origin(named, run, setting);
    let subject = rest.first().map(|word| word.rsplit('/').next().unwrap_or(word).trim_start_matches('#'));
    let suggest = |words: &str| {
        let repository = named.map(|name| format!(" --repo {}", quote(name))).unwrap_or_default();
        Some(format!("`{} {words}{repository}`", run.program))
    };
    let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
    let body = || {
        let files = args.values("-F --body-file").map(|file| file_text(run, file, setting.view));
        args.values(BODY).map(str::to_owned).chain(files).map(|it| it.trim().to_owned()).collect()
    };
    let (path, content, read_back) = match (command, action) {
        (_, "list" | "ls" | "status") => return Some(Visit::Read(Source::new(origin, [kind]))),
        (_, "view") => return Some(Visit::Read(Source::new(origin, [kind, subject.unwrap_or_default()]))),
        (_, "comment" | "note" | "review") => {
            let view = format!("{command} view {} --comments", subject.map(quote).unwrap_or_default());
            (vec![kind, subject.unwrap_or_default(), "comments"], body(), suggest(&view))
        }
        ("workflow", "run") => (vec![kind], run.args.clone(), suggest("run list")),
        ("pr" | "mr" | "issue", "create" | "new") => {
            // A forge takes one pull request from a branch, so the title is no part of its identity.
            let branch = || setting.view.branch(run.cwd.as_ref()?);
            let head = args.value("-H --head --source-branch").map(str::to_owned).or_else(branch);
            let title = args.value("-t --title").map(str::to_owned);
            let content = head.filter(|_| kind == "pulls").or(title).map_or_else(body, |name| vec![name]);
            let all = if run.program == "gh" { "--state all" } else { "--all" };
            (vec![kind], content, suggest(&format!("{command} list {all}")))
        }
        ("release", "create" | "new") => {
            (vec![kind], owned(&rest[..rest.len().min(1)]), suggest("release list"))
        }
        (_, "create" | "new") => (vec![kind], owned(rest), suggest(&format!("{command} list"))),
        _ => return None,
    };
    Some(Visit::Write(Write { source: Source::new(origin, path), content, read_back, ..Write::default() }))
}

fn request(run: &Run, request: &Request, setting: CallSetting) -> Option<Visit> {
    let address = request.url.split('?').next()?;
    let source = endpoint(address, Some(run), setting);
    let mut content = super::body(run, request, setting.view);
    content.sort();
    match request.method.as_str() {
        "POST" if !http::only_asks(&source, &content) => {
            let read_back = Some(format!("`{} api {}`", run.program, quote(address)));
            let field = NAMED_BY.iter().find(|(kind, _)| source.path == [*kind]).map(|(_, field)| field);
            let name = content.iter().find_map(|part| part.strip_prefix(field?)).map(str::to_owned);
            let content = name.map_or(content, |name| vec![name]);
            Some(Visit::Write(Write { source, content, read_back, ..Write::default() }))
        }
        "GET" | "POST" => Some(Visit::Read(source)),
        _ => None,
    }
}

/// What a path of the forge's API leads to.
pub(super) fn endpoint(path: &str, run: Option<&Run>, setting: CallSetting) -> Source {
    let parts: Vec<_> = path.trim_matches('/').split('/').collect();
    let (named, rest) = match &parts[..] {
        ["repos", owner, _, rest @ ..] if owner.starts_with(['{', ':']) => (None, rest),
        ["repos", owner, name, rest @ ..] => (Some(format!("{owner}/{name}")), rest),
        rest => (None, rest),
    };
    Source::new(origin(named.as_deref(), run.unwrap_or(&Run::default()), setting), rest)
}

/// A repository is known by its owner and name, whether the call names it or runs in a clone of it.
fn origin(named: Option<&str>, run: &Run, setting: CallSetting) -> String {
    let here = || {
        run.cwd.as_ref().and_then(|cwd| setting.view.repository(cwd)).unwrap_or(setting.project.clone()).id()
    };
    let id = named.map_or_else(here, str::to_owned).to_lowercase();
    let parts: Vec<_> = id.trim_end_matches(".git").trim_end_matches('/').split('/').collect();
    format!("forge {}", parts[parts.len().saturating_sub(2)..].join("/"))
}
