//! Frontmatter as people and other tools write it.

use serde_json::json;

use super::*;

fn parse(text: &str) -> Result<Document, Fault> {
    Document::parse(Path::new("a.md"), text)
}

fn fields(head: &str) -> Fields {
    parse(&format!("---\n{head}\n---\n")).unwrap_or_else(|fault| panic!("{head}: {fault}")).fields
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let document =
        parse("\u{feff}\r\n--- \r\nType: Reference\r\nPINNED:Yes\r\n---\r\n\r\na\r\nb\r\n").unwrap();
    assert_eq!(document.fields.choice("type", &[("user", 1), ("reference", 2)]), Ok(Some(2)));
    assert_eq!(document.fields.flag("pinned"), Ok(Some(true)));
    assert_eq!(document.body, "a\nb");
}

#[test]
fn text_is_what_a_reader_would_take_it_for() {
    for (written, read) in [
        ("Use when: x", "Use when: x"),
        ("no", "no"),
        ("otter   # the line shown", "otter"),
        ("see #12", "see #12"),
        ("*.ts,*.tsx", "*.ts,*.tsx"),
        ("[WIP] it's `x`", "[WIP] it's `x`"),
        ("\"Done\" means shipped", "\"Done\" means shipped"),
        ("'it''s' # c", "it's"),
        (r#""\bTODO\d \\ \u2014""#, r"\bTODO\d \ —"),
        (r"rm\s+-rf|x: y", r"rm\s+-rf|x: y"),
        ("one\n  two", "one two"),
        ("\n  one\n  two", "one two"),
        ("\"one\n  two\"", "one two"),
        (">\n  one: 1\n  two", "one: 1 two"),
        ("|\n  one\n\n  # two", "one\n\n# two"),
    ] {
        let fields = fields(&format!("a: {written}\n# comment\nb:\nc: 1"));
        assert_eq!(fields.text("a"), Ok(Some(read)));
        assert_eq!((fields.text("b"), fields.number("c")), (Ok(None), Ok(Some(1.0))));
    }
}

#[test]
fn brackets_are_text_where_no_list_can_be_meant() {
    for (key, written, read) in [
        ("description", "[draft] # why", &["[draft]"][..]),
        ("content", "[—–]", &["[—–]"]),
        ("content", r"[^\x00-\x7F]", &[r"[^\x00-\x7F]"]),
        ("content", "[TODO]", &["TODO"]),
        ("content", "[—, –]", &["—", "–"]),
        ("content", "['—']", &["—"]),
        ("pattern", "[A-Z] # noqa", &["[A-Z] # noqa"]),
        ("pattern", r#""KEY=["']""#, &[r#"KEY=["']"#]),
    ] {
        let when = fields(&format!("when:\n\u{a0} {key}: {written}")).map("when").unwrap();
        assert_eq!(when.list(key).unwrap(), read);
    }
}

#[test]
fn a_file_in_another_encoding_is_named_with_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"---\ndescription: caf\xe9\n---\n").unwrap();
    let Fault { line, why, .. } = Document::read(file.path()).unwrap_err();
    assert_eq!((line, why.as_str()), (2, "this is not UTF-8: save the file in that encoding"));
}

#[test]
fn lists_take_globs_without_quotes() {
    for written in [
        "[**/*.{ts,tsx}, a b]",
        "[\"**/*.{ts,tsx}\", 'a b']  # c",
        "[\n    **/*.{ts,tsx},\n    a b,\n  ]",
        "\n    - **/*.{ts,tsx}\n    - a b",
        "\n  - \"**/*.{ts,tsx}\"\n  - a b",
    ] {
        let when = fields(&format!("when:\n\tpath: {written}\n  tool: mcp__*")).map("when").unwrap();
        assert_eq!(when.list("path").unwrap(), ["**/*.{ts,tsx}", "a b"]);
        assert_eq!(when.list("tool").unwrap(), ["mcp__*"]);
    }
}

#[test]
fn maps_nest_in_either_style() {
    let read =
        fields("e: {hit: [\"a: b\", it's], miss: c}\nl:\n  - f: x\n    p: \\.env$\n  - f: y\nmeta:\n  t: u");
    assert_eq!(read.map("e").unwrap().list("hit").unwrap(), ["a: b", "it's"]);
    assert_eq!(read.maps("l").unwrap()[0].text("p"), Ok(Some("\\.env$")));
    assert_eq!(read.flatten("meta").unknown("E l"), ["t"]);
}

#[test]
fn dates_are_read_unless_they_are_ambiguous() {
    let spellings = "2027-03-21|2027/3/21|20270321|21.03.2027|3/21/2027|21 Mar 2027|March 21st, 2027|\
        Sunday, 21 March 2027|2027-03-21T10:00:00Z|2027-03-21 10:00";
    for written in spellings.split('|') {
        assert_eq!(date(written), chrono::NaiveDate::from_ymd_opt(2027, 3, 21), "{written}");
    }
    for written in ["01/02/2027", "21/03/27", "soon", "2027-02-30"] {
        assert_eq!(date(written), None, "{written}");
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, line) in [
        ("\n---\na: 1\n", 2),
        ("---\na: 1\nA: 2\n---\n", 3),
        ("---\na: 1\nb: [x, y\n---\n", 3),
        ("---\na: 1\n  b: 2\n---\n", 3),
        ("---\njust words\n---\n", 2),
    ] {
        assert_eq!(parse(text).unwrap_err().line, line, "{text}");
    }
    let fault = fields("a: one\n  two\nweight: heavy").number("weight").unwrap_err();
    assert_eq!(fault.to_string(), "a.md, line 4: `weight` must be a number such as 2 or 0.5, not `heavy`");
}

#[test]
fn what_is_written_is_read_back() {
    for text in
        ["plain", "a: b", "x # y", "\\bz\\", "\"q\" 'r'", "two\n---\nlines", " é ", "null", "[x]", "*"]
    {
        let written = compose(&[("a", json!(text)), ("m", json!({ "l": [text], "n": null }))], "---\nbody");
        let document = parse(&written).unwrap();
        assert_eq!(document.fields.text("a"), Ok(Some(text)));
        assert_eq!(document.fields.map("m").unwrap().list("l").unwrap(), [text]);
        assert_eq!(document.body, "---\nbody");
    }
}

#[test]
fn setting_a_field_leaves_the_others_as_written() {
    let text = "---\nA:\n  - 1\n# why\nb: x: y  # mine\n---\nbody\n";
    let set = |key, value| with_field(Path::new("a.md"), text, key, &value).unwrap();
    assert_eq!(set("a", json!(true)), "---\na: true\n# why\nb: x: y  # mine\n---\nbody\n");
    assert_eq!(set("b", json!(null)), "---\nA:\n  - 1\n# why\n---\nbody\n");
    assert_eq!(set("c", json!(2)), text.replace("---\nbody", "c: 2\n---\nbody"));
}
