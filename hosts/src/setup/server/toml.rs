//! The server's entry in a `config.toml`. Each edit is one splice, so that removing what was added gives
//! back the very same bytes.

use std::ops::Range;

use anyhow::{Result, ensure};
use toml_edit::{Document, Item, Table, Value};

use crate::SERVER;
use crate::settings::Format;

pub(super) const KEY: &str = "mcp_servers";

/// `text` must not have the entry yet.
pub(super) fn add<'a>(
    text: &str,
    command: &str,
    args: impl IntoIterator<Item = &'a str>,
    more: &serde_json::Value,
) -> Result<String> {
    let mut fields =
        vec![format!("command = {}", Value::from(command)), format!("args = {}", Value::from_iter(args))];
    // A plain word is spelt as in JSON.
    fields.extend(more.as_object().into_iter().flatten().map(|(key, value)| format!("{key} = {value}")));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let table = format!("[{KEY}.{SERVER}]{newline}{}", fields.join(newline));
    let mut added = text.to_owned();
    let document = Document::parse(text)?;
    let inline = document.get(KEY).and_then(Item::as_inline_table);
    if let Some((servers, span)) = inline.and_then(|servers| Some((servers, servers.span()?))) {
        // An inline table can only be added to from within.
        let comma = if servers.is_empty() { "" } else { "," };
        added.insert_str(span.start + 1, &format!("{SERVER} = {{ {} }}{comma}", fields.join(", ")));
    } else if text.trim().is_empty() {
        added = format!("{table}{newline}");
    } else {
        let end = text.trim_end_matches(['\r', '\n']).len();
        added.insert_str(end, &format!("{newline}{newline}{table}"));
    }
    ensure!(Format::Toml.parse(&added).is_ok(), "`{KEY}` must be a table");
    Ok(added)
}

pub(super) fn remove(text: &str) -> Result<String> {
    let document = Document::parse(text)?;
    let found = document.get(KEY).and_then(Item::as_table_like).and_then(|all| all.get_key_value(SERVER));
    let Some((key, entry)) = found else { return Ok(text.to_owned()) };
    let mut spans = match (entry, key.span(), entry.span()) {
        (Item::Table(table), ..) => {
            ensure!(!table.is_dotted(), "write the server `{SERVER}` as a table, [{KEY}.{SERVER}]");
            sections(text, table)
        }
        (_, Some(key), Some(value)) => {
            std::iter::once(key.start..value.end + usize::from(text[value.end..].starts_with(','))).collect()
        }
        _ => Vec::new(),
    };
    spans.sort_by_key(|span| span.start);
    let mut bare = text.to_owned();
    for span in spans.into_iter().rev() {
        bare.replace_range(span, "");
    }
    Ok(bare)
}

/// A table and each table inside it, from the blank line before its header to its last value.
fn sections(text: &str, table: &Table) -> Vec<Range<usize>> {
    let own = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()).map(|header| {
        let ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
        without_line_break(without_line_break(&text[..header.start])).len()..ends.fold(header.end, usize::max)
    });
    let inner = table.iter().filter_map(|(_, item)| item.as_table()).flat_map(|inner| sections(text, inner));
    own.into_iter().chain(inner).collect()
}

fn without_line_break(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_of_file_comes_back_byte_for_byte() {
        for shape in [
            "model = 'x'",
            "# mine\r\nmodel = 'x' # why\r\n\r\n",
            "[mcp_servers]\n",
            "[mcp_servers.db]\ncommand = 'db'\n\n[tui]\nnote = '''\n[mcp_servers.harness]\n'''\n# end\n",
            "mcp_servers.db.command = 'db'\n",
            "mcp_servers = {}\n",
            "mcp_servers = { db = { command = 'db' } }\n",
        ] {
            let added = add(
                shape,
                "/it's \"here\"/harness-mcp",
                ["--home", "/home"],
                &serde_json::json!({ "mode": "on" }),
            )
            .unwrap();
            let entry = &Format::CodexConfig.parse(&added).unwrap()[KEY][SERVER];
            assert_eq!(entry["command"], "/it's \"here\"/harness-mcp");
            assert_eq!(remove(&added).unwrap(), shape);
        }
    }

    #[test]
    fn later_tables_stay_unless_they_are_the_servers() {
        let added =
            add("model = 'x'\n", "harness-mcp", ["--home", "/home"], &serde_json::json!({ "mode": "on" }))
                .unwrap();
        let later = format!("{added}\n[tui]\na = 1\n\n[mcp_servers.harness.env]\nA = 'b'\n");
        assert_eq!(remove(&later).unwrap(), "model = 'x'\n\n[tui]\na = 1\n");
    }
}
