//! Files of secrets that a request, a copy or a pipe would send to another machine.

use base::effect::{Place, Run};
use base::secrets::{self, Confidence};
use base::text::{Among, among};
use base::{Stop, Verdict, paths};
use shell::mcp;
use shell::table::{self, Deed, Filter, Part, Request};

use super::super::copies::{self, Copy};
use super::super::{Step, aim};
use crate::{credentials, rule};

const PRIVATE_KEY: &str = "PRIVATE KEY-----";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let Some((host, files)) = sent(step) else { return };
    let archived = files.iter().filter_map(|file| packer(step, file)).flat_map(carried);
    let mut leaks: Vec<_> =
        files.iter().copied().chain(archived).filter_map(|file| secrets_in(step, file)).collect();
    if Copy::of(step).is_none() {
        leaks.extend(files.iter().find_map(|file| packed_settings(step, file)));
    }
    if leaks.is_empty() && files.contains(&"-") {
        // Settings that go to a server over `ssh` are no more than a deploy.
        let counts = |file: &&str| step.run.place == Place::Here || !copies::is_settings(file);
        for run in step.piped().take_while(|run| carries(run)) {
            let feeder = Step { run, ..*step };
            leaks.extend(carried(run).filter(counts).filter_map(|file| secrets_in(&feeder, file)));
        }
        leaks.extend(secrets_on_input(step).filter(|_| leaks.is_empty()));
    }
    for what in leaks {
        let reason = format!(
            "This would send the secrets in {what} to {host}, from where they cannot be called back."
        );
        let instead = "Send a copy with the values taken out, or only a key's public half.";
        verdict.stop(Stop::new(rule::SECRET_OUTGOING, format!("{what} to {host}"), reason, instead));
    }
}

/// The run by which the line has made `archive`.
fn packer<'a>(step: &'a Step, archive: &str) -> Option<&'a Run> {
    step.earlier_runs().find(|run| run.is("tar zip") && run.args.iter().any(|word| word == archive))
}

/// The `.env` in a folder that the line has packed whole into `archive`.
fn packed_settings(step: &Step, archive: &str) -> Option<String> {
    let run = packer(step, archive).filter(|run| !run.command.args().has("-x -X --exclude -C"))?;
    let mut files = carried(run).map(|folder| format!("{folder}/.env"));
    secrets_in(step, &files.find(|file| step.read_argument(file).is_some())?)
}

/// Where a run sends files, and which. `-` is its input.
fn sent<'a>(step: &'a Step) -> Option<(String, Vec<&'a str>)> {
    let run = step.run;
    let (host, files) = if let Some(request) = Request::of(run) {
        let host = aim::server(request.url)?.split('/').next()?.to_owned();
        let attached = |part: &Part<'a>| match *part {
            Part::File(file) => Some(file),
            Part::Text(field) => field.split_once('@').or(field.split_once("=<"))?.1.split(';').next(),
        };
        let pasted = step.earlier_runs().filter(|it| it.is("cat base64")).flat_map(carried);
        let is_pasted = |file: &&str| {
            let text =
                step.read_argument(file).filter(|text| text.contains('=') || text.contains(PRIVATE_KEY));
            let holds = |part: &Part| matches!((part, &text), (Part::Text(body), Some(text)) if body.contains(text.trim()));
            request.body.iter().any(holds)
        };
        (host, request.body.iter().filter_map(attached).chain(pasted.filter(is_pasted)).collect())
    } else if let Some(copy) = Copy::of(step) {
        // Settings that go to a server are a deploy.
        let files = copy.sources.iter().copied().filter(|file| copy.is_bucket || !copies::is_settings(file));
        (copy.host.to_owned(), files.collect())
    } else if table::does(&run.command, |deed| matches!(deed, Deed::Uploads)) {
        let is_local = run.args.any_among("localhost 127.0.0.1");
        let files = run.args.iter().map(String::as_str).chain(["-"]);
        (format!("where `{}` leads", run.program), Some(files.collect()).filter(|_| !is_local)?)
    } else if mcp::tool(run).is_some_and(|tool| mcp::has_word(tool, "upload attach attachment send")) {
        let files =
            mcp::fields(run).filter(|(field, _)| mcp::has_word(field, "path paths file files attachments"));
        (mcp::server(run)?.to_owned(), files.map(|(_, file)| file).collect())
    } else if run.place == Place::Elsewhere && run.wrappers().any(|wrapper| wrapper == "ssh") {
        ("another machine".to_owned(), vec!["-"])
    } else {
        return None;
    };
    Some((host, files))
}

/// Whether a run passes what it is given on, in one form or another.
fn carries(run: &Run) -> bool {
    let only_counts = |filter| filter == Filter::Lines && run.command.args().has("-c --count -q -l");
    table::filter(run).is_some_and(|filter| filter != Filter::Edited && !only_counts(filter))
}

fn carried(run: &Run) -> impl Iterator<Item = &str> {
    let is_excluded = |at: usize| at > 0 && among(&run.args[at - 1], "--exclude -x");
    let places = (0..run.args.len()).filter(move |at| !is_excluded(*at));
    places.map(|at| run.args[at].as_str()).filter(|word| !word.starts_with('-'))
}

/// The name of `file`, if it is one for secrets.
fn secrets_in(step: &Step, file: &str) -> Option<String> {
    // An MCP server reads what it sends on this machine.
    let path = step.path(file).or_else(|| mcp::tool(step.run).map(|_| step.situation.cwd.join(file)))?;
    let name = paths::name(&path);
    // The same endings serve for certificates and public keys.
    let is_public = || {
        (name.ends_with(".pem") || name.ends_with(".key"))
            && step.read(&path).is_some_and(|text| !text.contains(PRIVATE_KEY))
    };
    let is_secret = secrets::is_secrets_file(name)
        && !is_public()
        && (name.contains(['.', '_']) || !step.is_missing(&path));
    (is_secret || credentials::are_in(&path, step.situation)).then(|| step.situation.show(&path))
}

/// What a run's input is, if that is a key, a list of settings with a secret, or the whole environment.
fn secrets_on_input(step: &Step) -> Option<String> {
    let is_environment = |run: &Run| run.is("env printenv") && run.args.is_empty();
    if step.piped().find(|run| !carries(run)).is_some_and(is_environment) {
        return Some("the environment".to_owned());
    }
    let text = step.run.stdin.as_deref()?;
    let is_settings = || {
        let is_name =
            |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        aim::assignments(text).any(|(name, _)| is_name(name))
            && secrets::find(text).iter().any(|secret| secret.confidence >= Confidence::Possible)
    };
    (text.contains(PRIVATE_KEY) || (step.run.place == Place::Here && is_settings()))
        .then(|| "its input".to_owned())
}
