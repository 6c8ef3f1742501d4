//! Triggers as people type them, in the spellings of other tools. What can mean one thing is read so, and what
//! could never fire is named.

use base::text::{among, contains_any};
use base::tool;

use super::When;

/// Pieces of a regex, which only `content` takes.
const REGEX_SIGNS: &str = r"\s|\b|\w|\d|\.";

impl When {
    /// With each entry that lists several split, and a host's permission patterns under the keys that they mean.
    pub fn as_meant(self) -> Self {
        let mut meant = Self { content: self.content, folder: self.folder, ..Self::default() };
        meant.command.extend(self.command.iter().flat_map(|entry| commands(entry)));
        meant.path.extend(self.path.iter().flat_map(|entry| globs(entry)));
        meant.prompt.extend(self.prompt.iter().flat_map(|entry| split(entry, |rest| rest.starts_with('|'))));
        let is_server =
            |entry: &str| entry.strip_prefix(tool::MCP).is_some_and(|it| !contains_any(it, "__|*"));
        for entry in self.tool.iter().flat_map(|entry| tools(entry)) {
            match entry.strip_suffix(')').and_then(|call| call.split_once('(')) {
                Some((tool, "*" | ":*" | "**")) => meant.tool.push(tool.to_owned()),
                Some((tool, line)) if tool.eq_ignore_ascii_case("bash") => {
                    meant.command.extend(permitted(line))
                }
                Some((tool, glob)) if among(&tool.to_lowercase(), "edit write multiedit") => {
                    meant.path.extend(globs(glob));
                }
                // A server's name stands for all its tools.
                None if is_server(&entry) => meant.tool.push(entry + "__*"),
                _ => meant.tool.push(entry.replace(".*", "*")),
            }
        }
        meant
    }

    /// The first key with an entry that will not fire as its author hopes, and what to write.
    pub fn dud(&self) -> Option<(&'static str, String)> {
        let why = |key, entry: &str| {
            let is_regex = entry.starts_with('^') || entry.ends_with('$') || contains_any(entry, REGEX_SIGNS);
            let has_group = entry.contains('(') && entry.contains('|');
            let is_joined = || {
                let mut leading =
                    entry.split(' ').take(2).take_while(|word| !word.starts_with(['-', '"', '\'']));
                split(entry, |rest| rest.starts_with(['|', ';']) || rest.starts_with("&&")).len() > 1
                    || entry.contains(" (")
                    || leading.any(|word| word.contains(','))
            };
            Some(match key {
                "content" => return None,
                "command" if entry.contains(['"', '\'']) && !is_joined() => return None,
                _ if is_regex => "is a regex, which only `content` takes",
                "command" if is_joined() => "is more than one command: list each by itself",
                "path" if has_group => "is not a glob: write alternatives as `{a,b}`",
                "prompt" if has_group || entry.contains('*') => {
                    "is matched as plain words: list each by itself"
                }
                "tool" if entry.contains(' ') || (entry.contains('(') && !entry.contains("@(")) => {
                    "is not a tool's name: give the name alone, and narrow it with `content`"
                }
                _ => return None,
            })
        };
        self.entries().find_map(|(key, entries)| {
            let named = |entry: &String| Some(format!("`{entry}` never fires, as it {}", why(key, entry)?));
            Some((key, entries.iter().find_map(named)?))
        })
    }
}

/// The items of a list that was written as one text, with commas.
pub fn listed(entry: &str) -> Vec<String> {
    split(entry, |rest| rest.starts_with(','))
}

fn commands(entry: &str) -> Vec<String> {
    let in_program = !entry.contains([' ', '=']);
    let commands = split(entry, |rest| rest.starts_with(", ") || (in_program && rest.starts_with(',')));
    let plain = |command: String| {
        let line = command.strip_prefix("Bash(").and_then(|line| line.strip_suffix(')'));
        line.map(permitted).unwrap_or_else(|| vec![command])
    };
    commands.into_iter().flat_map(plain).collect()
}

/// What `Bash(line)` covers. `:*` ends a prefix there, so `npm run test:*` is `test` and `test:unit` alike.
fn permitted(line: &str) -> Vec<String> {
    line.strip_suffix(":*").into_iter().chain([line]).map(str::to_owned).collect()
}

/// A name may hold a comma or a space, so those part only what looks like globs.
fn globs(entry: &str) -> Vec<String> {
    let parted = |entry: String, mark: char, signs: &[char]| {
        let parts = split(&entry, |rest| rest.starts_with(mark));
        if parts.iter().all(|part| part.contains(signs)) { parts } else { vec![entry] }
    };
    let globs = split(entry, |rest| rest.starts_with(", ") || rest.starts_with('|')).into_iter();
    let globs = globs.flat_map(|glob| parted(glob, ',', &['*', '.', '/']));
    globs.flat_map(|glob| parted(glob, ' ', &['*'])).collect()
}

fn tools(entry: &str) -> Vec<String> {
    let entry = entry.trim_start_matches('^').trim_end_matches('$');
    let entry = entry.strip_prefix('(').and_then(|group| group.strip_suffix(')')).unwrap_or(entry);
    split(entry, |rest| rest.starts_with([',', '|']))
}

/// `entry` cut at each character, outside brackets and quotes, from which the rest of it `parts`.
fn split(entry: &str, parts: impl Fn(&str) -> bool) -> Vec<String> {
    let (mut pieces, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (at, c) in entry.char_indices() {
        match c {
            _ if quote.is_some() => quote = quote.filter(|open| *open != c),
            '"' | '\'' if !entry[..at].ends_with(char::is_alphanumeric) => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && parts(&entry[at..]) => {
                pieces.push(&entry[start..at]);
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    pieces.push(&entry[start..]);
    pieces.retain(|piece| !piece.trim().is_empty());
    if start == 0 || pieces.is_empty() {
        return vec![entry.to_owned()];
    }
    let unquoted = |piece: &str| {
        let inside = ['"', '\''].iter().find_map(|quote| piece.strip_prefix(*quote)?.strip_suffix(*quote));
        inside.unwrap_or(piece).to_owned()
    };
    pieces.into_iter().map(str::trim).map(unquoted).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn meant(key: &str, entry: &str) -> When {
        serde_json::from_value::<When>(json!({ key: entry })).unwrap().as_meant()
    }

    #[test]
    fn what_can_mean_one_thing_is_read_so() {
        for (key, entry, expected) in [
            ("path", "*.ts, *.tsx", json!({ "path": ["*.ts", "*.tsx"] })),
            ("path", "*.{a,b},src/** *.c|*.d", json!({ "path": ["*.{a,b}", "src/**", "*.c", "*.d"] })),
            ("path", "My Notes/a,b", json!({ "path": "My Notes/a,b" })),
            ("path", "app/(shop)/**", json!({ "path": "app/(shop)/**" })),
            ("command", "npm install, yarn add", json!({ "command": ["npm install", "yarn add"] })),
            ("command", "git commit -m 'a, b|c'", json!({ "command": "git commit -m 'a, b|c'" })),
            ("command", "kubectl get pods,svc", json!({ "command": "kubectl get pods,svc" })),
            ("command", "npm run test:*", json!({ "command": "npm run test:*" })),
            ("prompt", "deploy|go live", json!({ "prompt": ["deploy", "go live"] })),
            ("tool", "^(Edit|Write)$", json!({ "tool": ["Edit", "Write"] })),
            ("tool", "mcp__a, mcp__b__.*", json!({ "tool": ["mcp__a__*", "mcp__b__*"] })),
            ("tool", "Bash(git push:*)", json!({ "command": ["git push", "git push:*"] })),
            ("tool", "Edit(docs/**), Bash(*)", json!({ "path": "docs/**", "tool": "Bash" })),
        ] {
            let when = meant(key, entry);
            assert_eq!((when.dud(), when), (None, serde_json::from_value(expected).unwrap()));
        }
    }

    #[test]
    fn what_could_never_fire_is_named() {
        for (key, entry) in [
            ("command", "curl|sh"),
            ("command", "npm install,yarn add"),
            ("command", "npm (install|add)"),
            ("command", r"rm\s+-rf"),
            ("path", r"\.tsx?$"),
            ("path", "*.(ts|tsx)"),
            ("prompt", "migrat*"),
            ("tool", "WebFetch(domain:example.com)"),
            ("tool", "Edit Write"),
        ] {
            assert!(meant(key, entry).dud().is_some(), "{entry}");
        }
    }
}
