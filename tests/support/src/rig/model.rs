//! A model that follows scripts, behind the hosts' APIs.

use std::collections::VecDeque;
use std::io::BufReader;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use oxhttp::Server;
use oxhttp::model::{Body, Request, Response};
use serde_json::Value;

use super::{chat, messages, responses};
use crate::wait_until;

/// Words of the request with which each host compacts a conversation.
const ASKS_FOR_SUMMARY: [&str; 2] = ["<summary> block", "CONTEXT CHECKPOINT COMPACTION"];
/// Words of the request with which Codex's terminal interface names a session.
const ASKS_FOR_TITLE: &str = "single-line task title";

/// One response of the model. Each host gets it as a call to its own tool for the job.
#[derive(Debug, Clone)]
pub enum Step {
    /// Ends the turn with this message.
    Say(String),
    Shell(String),
    /// Writes a whole file with the host's file tool.
    Write(PathBuf, String),
    /// Calls any tool, by the name that hooks see, such as `Agent` or `mcp__harness__memory_search`.
    Call(String, Value),
    /// Runs `true` and reports a full context, so that the host compacts the conversation before the next step.
    Overflow,
    /// No response: gives the cue of this name, now that all earlier steps have ended, and goes on to the next step.
    Cue(&'static str),
    /// No response: keeps the host waiting for the next step until that cue has been given.
    Await(&'static str),
}

impl Step {
    pub fn say(message: &str) -> Self {
        Self::Say(message.to_owned())
    }

    pub fn shell(command: &str) -> Self {
        Self::Shell(command.to_owned())
    }

    /// The input tokens that the response reports, if `usual` is what any other would.
    pub(super) fn tokens(&self, usual: u32) -> u32 {
        if matches!(self, Self::Overflow) { 990_000 } else { usual }
    }
}

/// How one API asks and is answered.
pub(super) struct Api {
    /// The key of the conversation in a request.
    pub conversation: &'static str,
    /// Whether the model itself wrote an item of the conversation.
    pub is_models: fn(&Value) -> bool,
    /// The events that stream a step as the answer to a request, under a unique id.
    pub events: fn(&Step, &Value, usize) -> Vec<Value>,
}

#[derive(Debug)]
struct Script {
    prompt: String,
    steps: VecDeque<Step>,
    heard: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Model {
    pub(super) url: String,
    scripts: Arc<Mutex<Vec<Script>>>,
    cues: Arc<Mutex<Vec<&'static str>>>,
}

impl Model {
    /// Serves until the test's process ends.
    pub(super) fn start() -> Self {
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let model = Self { url: format!("http://{free}"), scripts: Arc::default(), cues: Arc::default() };
        let (serving, ids) = (model.clone(), AtomicUsize::new(0));
        let server =
            Server::new(move |request| answer(request, ids.fetch_add(1, Ordering::Relaxed), &serving));
        server.bind(free).spawn().unwrap();
        model
    }

    /// Scripts the conversation whose latest prompt contains `prompt`, be it a session's or a subagent's.
    /// Once its steps run out, the model says "Done."
    pub fn on(&self, prompt: &str, steps: impl IntoIterator<Item = Step>) {
        let script =
            Script { prompt: prompt.to_owned(), steps: steps.into_iter().collect(), heard: Vec::new() };
        self.scripts.lock().unwrap().push(script);
    }

    /// Does for the test what [`Step::Cue`] does for a script.
    pub fn cue(&self, name: &'static str) {
        self.cues.lock().unwrap().push(name);
    }

    #[track_caller]
    pub fn await_cue(&self, name: &'static str) {
        wait_until(|| self.cues.lock().unwrap().contains(&name));
    }

    /// What was new to the model in each request of that conversation: first the prompt, then whatever came
    /// of each step.
    pub fn heard(&self, prompt: &str) -> Vec<String> {
        self.scripts.lock().unwrap().iter().rfind(|script| script.prompt == prompt).unwrap().heard.clone()
    }
}

fn answer(request: &mut Request<Body>, id: usize, model: &Model) -> Response<Body> {
    let path = request.uri().path().to_owned();
    let api = match &*path {
        "/v1/messages" => messages::API,
        "/v1/responses" => responses::API,
        "/v1/chat/completions" => chat::CHAT,
        _ if path.ends_with(":streamGenerateContent") => chat::GEMINI,
        _ => return Response::builder().status(404).body(Body::empty()).unwrap(),
    };
    let body: Value = serde_json::from_reader(BufReader::new(request.body_mut())).unwrap();
    // In the other hosts, a request with next to no tools is the host's own, for a title or the like.
    let is_aside = ["completions", "Content"].iter().any(|end| path.ends_with(end))
        && body["tools"].to_string().len() < 1_500;
    let step = if is_aside { None } else { next_step(&api, &body, model) };
    let frame = |event: &Value| match event["type"].as_str() {
        Some(kind) => format!("event: {kind}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    let mut stream: String =
        (api.events)(&step.unwrap_or_else(|| Step::say("Done.")), &body, id).iter().map(frame).collect();
    stream += if path.ends_with("completions") { "data: [DONE]\n\n" } else { "" };
    let response = Response::builder().header("content-type", "text/event-stream");
    response.header("request-id", format!("req_{id}")).body(stream.into()).unwrap()
}

fn next_step(api: &Api, body: &Value, model: &Model) -> Option<Step> {
    // A request with no tools is the host's own, for a title or the like, unless it is a routine's that has none.
    if body["tools"].as_array().is_some_and(Vec::is_empty) && !body.to_string().contains("unattended run") {
        return None;
    }
    if body.to_string().contains(ASKS_FOR_TITLE) {
        return None;
    }
    let conversation = body[api.conversation].as_array()?;
    let mut scripts = model.scripts.lock().unwrap();
    let is_prompt = |item: &&Value| item["role"] == "user" || item["type"] == "agent_message";
    let mut prompts = conversation.iter().rev().filter(is_prompt).map(text);
    let index = prompts.find_map(|said| scripts.iter().rposition(|script| said.contains(&script.prompt)))?;
    let news = conversation.rsplit(api.is_models).next()?;
    let news = news.iter().map(text).collect::<Vec<_>>().join("\n");
    if ASKS_FOR_SUMMARY.iter().any(|words| news.contains(words)) {
        // A summary that repeats the prompt keeps the conversation on its script.
        return Some(Step::Say(format!("<summary>{}</summary>", scripts[index].prompt)));
    }
    scripts[index].heard.push(news);
    drop(scripts);
    loop {
        let step = model.scripts.lock().unwrap()[index].steps.pop_front()?;
        match step {
            Step::Cue(name) => model.cue(name),
            Step::Await(name) => model.await_cue(name),
            _ => return Some(step),
        }
    }
}

/// The words in a message or a tool's result, however they are nested.
fn text(item: &Value) -> String {
    match item {
        Value::String(words) => words.clone(),
        Value::Array(parts) => parts.iter().map(text).collect::<Vec<_>>().join("\n"),
        _ => [
            "text",
            "content",
            "encrypted_content",
            "output",
            "parts",
            "functionResponse",
            "response",
            "error",
        ]
        .iter()
        .filter_map(|key| item.get(key))
        .map(text)
        .collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;
    use std::time::Duration;

    use super::*;

    /// A server with a pool of threads can leave one host's request behind another's idle connection.
    #[test]
    fn connections_that_open_together_and_stay_open_are_all_answered() {
        for _ in 0..10 {
            let model = Model::start();
            let connect = |_| TcpStream::connect(model.url.trim_start_matches("http://")).unwrap();
            let connections: Vec<_> = (0..16).map(connect).collect();
            for mut connection in &connections {
                let mut status = [0; 12];
                connection.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
                connection.write_all(b"GET / HTTP/1.1\r\nhost: model\r\n\r\n").unwrap();
                connection.read_exact(&mut status).unwrap();
                assert_eq!(&status, b"HTTP/1.1 404");
            }
        }
    }
}
