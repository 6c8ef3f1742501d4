//! The manual's links, and the files that the architecture page names.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn events(page: &Path) -> Vec<Event<'static>> {
    let text = fs::read_to_string(page).unwrap();
    Parser::new_ext(&text, Options::ENABLE_TABLES).map(Event::into_static).collect()
}

/// The anchor that GitHub gives each heading.
fn anchors(page: &Path) -> Vec<String> {
    let (mut anchors, mut words) = (Vec::new(), String::new());
    for event in events(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text.to_lowercase().replace(' ', "-"),
            Event::End(TagEnd::Heading(_)) => {
                anchors.push(words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

#[test]
fn every_link_resolves() {
    let root = Path::new(ROOT);
    let files = [root, &root.join("docs")].map(|folder| fs::read_dir(folder).unwrap()).into_iter().flatten();
    let files = files.map(|entry| entry.unwrap().path());
    let mut broken: Vec<(PathBuf, String)> = Vec::new();
    for page in files.filter(|file| file.extension().is_some_and(|it| it == "md")) {
        for event in events(&page) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && !dest_url.contains("://")
                && !resolves(&page, &dest_url)
            {
                broken.push((page.clone(), dest_url.into_string()));
            }
        }
    }
    assert_eq!(broken, []);
}

#[test]
fn every_file_in_the_architecture_exists() {
    let root = Path::new(ROOT);
    let named = events(&root.join("docs/architecture.md")).into_iter().filter_map(|event| match event {
        Event::Code(code) if code.contains("src/") || code.ends_with(".rs") => Some(code.into_string()),
        _ => None,
    });
    let (present, missing): (Vec<_>, Vec<_>) = named.partition(|path| root.join(path).exists());
    assert!(!present.is_empty() && missing.is_empty(), "{missing:#?}");
}
