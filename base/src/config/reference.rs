//! The config's page of the manual, made from the comments on these structs and from their defaults.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use expect_test::expect_file;

use super::Config;

const MARK: &str = "<!-- The rest is generated from base/src/config. See testing.md. -->\n";

struct Field {
    name: String,
    rust_type: String,
    comment: String,
}

/// The fields of each struct in this folder.
fn structs(folder: &Path) -> BTreeMap<String, Vec<Field>> {
    let mut structs = BTreeMap::new();
    for file in fs::read_dir(folder).unwrap() {
        for block in fs::read_to_string(file.unwrap().path()).unwrap().split("\npub struct ").skip(1) {
            let Some((name, body)) = block.split("\n}").next().unwrap().split_once(" {\n") else { continue };
            let (mut fields, mut comment) = (Vec::new(), Vec::new());
            // What a file cannot set comes last.
            let body = body.split("#[serde(skip)]").next().unwrap();
            for line in body.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
                if let Some(words) = line.strip_prefix("/// ") {
                    comment.push(words);
                } else if let Some((name, rust_type)) = line.trim_start_matches("pub ").split_once(": ") {
                    let comment = std::mem::take(&mut comment).join(" ");
                    fields.push(Field { name: name.to_owned(), rust_type: rust_type.to_owned(), comment });
                }
            }
            structs.insert(name.to_owned(), fields);
        }
    }
    structs
}

/// The default of a key of a section, unless that is nothing.
fn default(section: &str, key: &str) -> Option<String> {
    let all = format!("{:#?}", Config::default());
    let section = all.split_once(&format!("\n    {section}: "))?.1.split("\n    }").next()?;
    let mut lines = section.split_once(&format!("\n        {key}: "))?.1.lines();
    let first = lines.next()?;
    let items: Vec<_> = lines.map(str::trim).take_while(|line| *line != "],").collect();
    let value = if first == "[" {
        format!("[{}]", items.join(" ").trim_end_matches(','))
    } else {
        first.replace(',', "")
    };
    (!crate::text::among(&value, "[] {} None")).then(|| format!(" = {value}"))
}

/// The keys under a field, as a list. Those of a struct that is in `listed` are not given again.
fn keys<'a>(
    structs: &'a BTreeMap<String, Vec<Field>>,
    listed: &mut BTreeMap<&'a str, &'a str>,
    of: &'a Field,
    depth: usize,
) -> String {
    let mut names = of.rust_type.split(|c: char| !c.is_alphanumeric());
    let Some((name, fields)) = names.find_map(|name| structs.get_key_value(name)) else {
        return String::new();
    };
    let indent = "  ".repeat(depth);
    if let Some(earlier) = listed.insert(name, &of.name) {
        return format!("{indent}- It takes the same keys as `{earlier}`.\n");
    }
    let line = |field: &'a Field| {
        let Field { name, comment, .. } = field;
        assert!(!comment.is_empty(), "`{}.{name}` needs a comment", of.name);
        let default = default(&of.name, name).unwrap_or_default();
        format!("{indent}- `{name}{default}`: {comment}\n{}", keys(structs, listed, field, depth + 1))
    };
    fields.iter().map(line).collect()
}

#[test]
fn the_page_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (structs, file) = (structs(&root.join("src/config")), root.join("../docs/config.md"));
    let mut page = fs::read_to_string(&file).unwrap().split_once(MARK).unwrap().0.to_owned() + MARK;
    for section in &structs["Config"] {
        let name = &section.name;
        let header =
            if section.rust_type.starts_with("Vec") { format!("[[{name}]]") } else { format!("[{name}]") };
        page += &format!("\n## `{header}`\n\n{}", keys(&structs, &mut BTreeMap::new(), section, 0));
    }
    expect_file![file].assert_eq(&page);
}
