//! What `gh`, `glab` and the MCP tools of forges and trackers would post.

use base::text::among;

use super::{Piece, Route, Step};
use shell::mcp;
use shell::table::{Part, Request};

pub(super) const POST: Route =
    Route { verb: "post", fallback: "Take it out, or put a placeholder there, and send it again." };

const FILES: &str = "-F --body-file --notes-file --add";
/// Options that say where a post goes, and are no part of it.
const ADDRESS: &str =
    "-R --repo -B --base -H --head --header -a --assignee -r --reviewer --hostname -X --method -q --jq";

pub(super) fn pieces(step: &Step) -> Vec<Piece> {
    if let Some(api) = Request::of(step.run) {
        return request(step, &api);
    }
    let args = step.args();
    let [kind, action, operands @ ..] = &args.operands[..] else { return Vec::new() };
    let posts = among(kind, "pr mr issue release gist snippet discussion")
        && among(action, "create new edit update comment note review merge close reopen upload");
    if !posts {
        return Vec::new();
    }
    let attaches = among(kind, "release gist snippet");
    let files =
        args.values(FILES).chain(operands.iter().filter(|_| attaches).filter_map(|it| it.split('#').next()));
    let words = operands.iter().copied().filter(|word| !word.starts_with("https://") || word.contains(' '));
    let words = words.filter(|word| !attaches || step.read_argument(word).is_none());
    let posted = args.options.iter().filter(|(name, _)| !among(name, ADDRESS) && !among(name, FILES));
    let texts = posted.filter_map(|(_, value)| *value).chain(words).chain(step.run.stdin.as_deref());
    let what = format!("the text of `{} {kind} {action}`", step.run.program);
    let attachments = files.filter_map(|file| attachment(step, file));
    texts.map(|text| Piece::prose(&what, text)).chain(attachments).collect()
}

/// The fields of an MCP call, if it is one that posts.
pub(super) fn mcp_pieces(step: &Step) -> Option<Vec<Piece>> {
    let named = |words| mcp::is_named(step.run, words);
    let posts = named("github gitlab gitea bitbucket linear jira atlassian")
        && named("create add update edit write save push submit merge reply")
        && !named("get list search secret");
    posts.then(|| {
        let sent = mcp::fields(step.run).filter(|(field, _)| !among(field, "owner repo project_id team"));
        sent.map(|(field, text)| Piece::prose(&format!("the field `{field}`"), text)).collect()
    })
}

/// The fields of a call to the API that writes.
fn request(step: &Step, request: &Request) -> Vec<Piece> {
    let stores_secret = request.url.contains("/secrets") || request.url.contains("/hooks");
    let piece = |part: &Part| match *part {
        Part::File(file) => attachment(step, file),
        Part::Text(field) => {
            let (_, value) = field.split_once('=').filter(|(key, _)| !among(key, "owner repo"))?;
            let file = value.strip_prefix('@').and_then(|file| attachment(step, file));
            file.or_else(|| Some(Piece::prose("the request", value)))
        }
    };
    request.body.iter().filter(|_| request.writes() && !stores_secret).filter_map(piece).collect()
}

fn attachment(step: &Step, file: &str) -> Option<Piece> {
    let name = if file == "-" { "standard input" } else { base::paths::name(file.as_ref()) };
    Some(Piece::file(name, 1, step.read_argument(file)?))
}
