//! MCP tools that are a shell or a file tool under another name.

use std::path::PathBuf;

use base::effect::{Change, Replacement};
use base::event::{Action, Call, FileOp};
use base::text::{among, quote};
use serde_json::Value;

use super::{PREFIX, has_word, words_of};

const RUNS: &str = "run exec execute command cmd shell bash sh terminal process call cli";
const COMMANDS: &str = "command cmd commandLine command_line cli_command commands";
/// A server named for one of these takes its arguments, with or without its name.
const CLIENTS: &str = "aws az gcloud helm kubectl redis terraform";
/// Servers whose commands run on another machine or in a container.
const REMOTE: &str = "ssh remote docker container pod kubernetes k8s kubectl";
/// Servers whose machines are made to be thrown away.
const SANDBOXES: &str = "sandbox daytona";

/// What tools call the file that they work on.
pub const PATHS: &str =
    "path file_path filePath filepath file filename relative_path pathInProject absolute_path";
/// Servers, and fields, which show that a path is not on this machine.
const HOSTED: &str =
    "github gitlab gitea bitbucket drive gdrive dropbox onedrive sharepoint box notion obsidian ftp sftp";
const HOSTED_FIELDS: &str = "owner repo repository branch bucket project_id host url";

/// What one of the host's own tools would be asked, to do the same.
pub fn action(call: &Call) -> Option<Action> {
    let (Action::Other(input), Some(name)) = (&call.action, call.tool.strip_prefix(PREFIX)) else {
        return None;
    };
    let tool = Tool { name, own: name.rsplit("__").next()?, input: input.get("params").unwrap_or(input) };
    (!has_word(name, SANDBOXES))
        .then(|| tool.command().or_else(|| tool.notebook()).map(Action::Shell).or_else(|| tool.on_files()))?
}

struct Tool<'a> {
    /// With the server's, and without.
    name: &'a str,
    own: &'a str,
    input: &'a Value,
}

impl Tool<'_> {
    fn field(&self, names: &str) -> Option<&Value> {
        names.split(' ').find_map(|name| self.input.get(name))
    }

    fn text(&self, names: &str) -> Option<&str> {
        self.field(names)?.as_str()
    }

    fn command(&self) -> Option<String> {
        let script =
            || self.field("script code input").filter(|_| has_word(self.own, "shell bash sh terminal"));
        let given = self.field(COMMANDS).filter(|_| has_word(self.own, RUNS)).or_else(script)?;
        let words = |list: &Value| {
            let words = list.as_array().into_iter().flatten().filter_map(Value::as_str);
            words.map(quote).collect::<Vec<_>>().join(" ")
        };
        let mut line = match given {
            Value::String(line) => line.clone(),
            Value::Array(lines) if self.input.get("commands").is_some() => {
                lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
            }
            list => words(list),
        };
        line.extend(self.field("args arguments").map(|args| format!(" {}", words(args))));
        if let Some(folder) = self.text("cwd workdir working_directory workingDirectory directory") {
            line = format!("cd {} && {{ {line}\n}}", quote(folder));
        }
        let client = words_of(self.name).into_iter().find(|word| among(word, CLIENTS));
        Some(match client.map(|client| client.replace("redis", "redis-cli")) {
            Some(client) if line.contains(&client) => line,
            Some(client) if !has_word(self.own, "exec pod") => format!("{client} {line}"),
            _ if has_word(self.name, REMOTE) => {
                let host = self.text("host hostname server").unwrap_or(self.name);
                format!("ssh {} {}", quote(host), quote(&line))
            }
            _ => line,
        })
    }

    /// The code that a notebook's kernel on this machine is given.
    fn notebook(&self) -> Option<String> {
        let is_kernel = has_word(self.own, RUNS) && has_word(self.name, "ide jupyter python notebook");
        Some(format!("python -c {}", quote(self.text("code").filter(|_| is_kernel)?)))
    }

    fn on_files(&self) -> Option<Action> {
        if has_word(self.name, HOSTED) || has_word(self.name, REMOTE) || self.field(HOSTED_FIELDS).is_some() {
            return None;
        }
        let says = |words| has_word(self.own, words);
        let path = |names| self.text(names).map(PathBuf::from);
        if says("move rename") {
            let from = path("source source_path from old_path")?;
            let to = path("destination destination_path to new_path")?;
            return Some(Action::Files(vec![FileOp::Move { from, to }]));
        }
        let (path, is_of_files) =
            (path(PATHS)?, says("file files directory folder dir path") || self.name.contains("file"));
        let content = self.text("content contents text file_text").map(str::to_owned);
        let is_of_text = is_of_files || self.text("old_string").is_some();
        let change = match () {
            () if says("append") || self.text("mode") == Some("append") => Change::Append(content),
            () if says("edit replace insert patch lines") && is_of_text => Change::Edit(self.edits()),
            () if !is_of_files => return None,
            () if says("delete remove rm") => return Some(Action::Files(vec![FileOp::Delete { path }])),
            () if says("directory folder dir") && says("create make") => Change::Create,
            () if says("write create save overwrite") => Change::Rewrite(content),
            () => return says("read cat").then_some(Action::Read(path)),
        };
        Some(Action::Files(vec![FileOp::Write { path, change }]))
    }

    fn edits(&self) -> Vec<Replacement> {
        let listed = self.input["edits"].as_array().map_or(std::slice::from_ref(self.input), Vec::as_slice);
        let replacement = |input| {
            let edit = Tool { input, ..*self };
            let (old, new) =
                (edit.text("oldText old_string old_text")?, edit.text("newText new_string new_text")?);
            Some(Replacement { old: old.to_owned(), new: new.to_owned(), everywhere: false })
        };
        listed.iter().filter_map(replacement).collect()
    }
}
