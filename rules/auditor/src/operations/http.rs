//! Requests made with `curl`, `wget` and HTTPie. Of the methods, only POST is unsafe to repeat.

use base::effect::{Run, Sink, UNKNOWN, is_known};
use base::operation::Source;
use base::secrets;
use base::text::{among, quote};
use serde_json::Value;

use super::{CallSetting, Visit, Write, forge, names_idempotency_key, packages, take_idempotency_key};
use shell::table::Request;

/// The last words of addresses where a POST only asks.
const ASKS: &str = "search _search _msearch _count query list history health healthz ping echo validate \
    lookup preview introspect completions embeddings tokenize count_tokens";
/// The last words of the JSON-RPC methods that only ask.
const ASKING_METHODS: &str = "initialize ping list get read";

pub(super) fn visit(run: &Run, request: Request, setting: CallSetting) -> Option<Visit> {
    let body = super::body(run, &request, setting.view);
    let Request { method, url, headers, .. } = request;
    let source = source(url, setting);
    if method == "GET" || (method == "POST" && only_asks(&source, &body)) {
        return is_known(url.split('?').next()?).then_some(Visit::Read(source));
    }
    let mut headers = headers.iter().filter_map(|header| header.split_once(':'));
    let key = headers.find(|(name, _)| names_idempotency_key(name)).map(|(_, key)| key.trim().to_owned());
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (mut content, keys): (Vec<_>, Vec<_>) = body.iter().map(|part| canonical(part)).unzip();
    let (rest, in_query) = canonical(query);
    content.retain(|part| !part.is_empty());
    // Form fields are the same in any order, and in one option or several.
    if content.iter().all(|part| part.contains('=') && !part.starts_with(['{', '[', '<'])) {
        content = content.iter().flat_map(|part| part.split('&')).map(str::to_owned).collect();
        content.sort();
    }
    content.push(rest);
    let advice = if source.is_procedure() {
        "a request to that server which lists those records".to_owned()
    } else {
        format!("`curl {}`, with the same credentials, or another GET of those records", quote(address))
    };
    let read_back = is_known(address).then_some(advice);
    let idempotency_key = key.or(keys.into_iter().flatten().next()).or(in_query);
    let write = Write { source, content, read_back, idempotency_key, url: Some(url.to_owned()) };
    (method == "POST").then_some(Visit::Write(write))
}

/// Whether what the server sends is thrown away, so that at most its status shows.
pub(super) fn is_unseen(run: &Run) -> bool {
    run.flow.output == Sink::Nowhere || run.args.iter().any(|arg| arg.ends_with("/dev/null"))
}

pub(super) fn only_asks(source: &Source, body: &[String]) -> bool {
    let asks_by_method = |part: &String| {
        let call: Value = serde_json::from_str(part).unwrap_or_default();
        let method = call["method"].as_str().filter(|_| call["jsonrpc"].is_string());
        method.and_then(|it| it.rsplit(['/', '.']).next()).is_some_and(|verb| among(verb, ASKING_METHODS))
    };
    match source.path.last().map(String::as_str) {
        _ if !body.is_empty() && body.iter().all(asks_by_method) => true,
        Some("graphql") => body.iter().all(|part| is_known(part) && !part.contains("mutation")),
        last => last.and_then(|last| last.rsplit('.').next()).is_some_and(|last| among(last, ASKS)),
    }
}

/// JSON or form fields without their idempotency key, and that key. JSON is the same however it is spaced or ordered.
fn canonical(body: &str) -> (String, Option<String>) {
    let Ok(mut json) = serde_json::from_str::<Value>(body) else {
        let key = |field: &str| {
            Some(field.split_once('=').filter(|(name, _)| names_idempotency_key(name))?.1.to_owned())
        };
        let fields = body.trim().split('&');
        let rest: Vec<_> = fields.clone().filter(|field| key(field).is_none()).collect();
        return (rest.join("&"), fields.filter_map(key).next());
    };
    let key = take_idempotency_key(&mut json);
    json.sort_all_objects();
    (json.to_string(), key)
}

pub(super) fn source(url: &str, setting: CallSetting) -> Source {
    let url = secrets::redact(url).replace(UNKNOWN, "…");
    let address =
        url.split_once("://").map_or(&*url, |(_, rest)| rest).split(['?', '#']).next().unwrap_or_default();
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let host =
        authority.rsplit('@').next().unwrap_or_default().to_lowercase().replace("localhost", "127.0.0.1");
    match packages::registry_at(&host) {
        Some(registry) => Source::new(registry, [""]),
        None if host == "api.github.com" => forge::endpoint(path, None, setting),
        None => Source::new(host, path.trim_end_matches(".json").split('/')),
    }
}
