//! The hosts' programs as the table of programs lists them: joined by the compiler, which also builds that table's index.

use crate::PROGRAMS;

/// The names that always start an agent.
pub const AGENTS: &str = text(&joined(false));
/// Those that [may start another program](base::layout::HostProgram::has_namesake).
pub const AGENTS_WITH_NAMESAKES: &str = text(&joined(true));

const fn joined(with_namesakes: bool) -> [u8; 512] {
    let (mut all, mut end, mut programs) = ([b' '; 512], 0, PROGRAMS.as_slice());
    while let [program, later @ ..] = programs {
        let names = program.names.as_bytes();
        if program.has_namesake == with_namesakes && !names.is_empty() {
            all.split_at_mut(end).1.split_at_mut(names.len()).0.copy_from_slice(names);
            end += names.len() + 1;
        }
        programs = later;
    }
    all
}

const fn text(padded: &[u8]) -> &str {
    let Ok(text) = str::from_utf8(padded.trim_ascii_end()) else { panic!("a name was cut") };
    text
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use walkdir::WalkDir;

    use crate::Host;

    /// Words that are not only a host's, and where they may stand.
    const SHARED: &[(&str, &str)] = &[
        // A shell command too, which any agent may type.
        ("apply_patch", "rules/shell"),
        // An example in the table of rules.
        ("codex", "rules/guard"),
        // The login of GitHub's plugins for editors.
        ("copilot", "rules/guard"),
        // What people say, as in "do not mention Claude".
        ("claude", "routines/src/harvest"),
        // A name in the format of routines.
        ("NotebookEdit", "routines/src/schedule"),
    ];

    /// Its folder, its variables and those of its tools whose names are no plain words.
    fn own_words(host: Host) -> Vec<&'static str> {
        let spec = host.spec();
        let tools = spec.tools.iter().map(|row| row.0).chain(spec.aliases.iter().map(|row| row.0));
        let is_coined = |name: &&str| name[1..].contains(|c: char| c == '_' || c.is_uppercase());
        let tools = tools.flat_map(str::split_whitespace).filter(is_coined);
        let lists = [spec.folder, spec.moved_by, spec.sign, spec.sandbox_signs, spec.program.names];
        let others = lists.into_iter().flat_map(str::split_whitespace);
        others.chain(spec.session_variables.iter().copied()).chain(tools).collect()
    }

    /// What stands between quotes in a file's code, tests aside.
    fn strings(source: &str) -> String {
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        let code = code.join("\n").replace(r"\\", "").replace(r#"\""#, "").replace(r#"'"'"#, "");
        code.split('"').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn no_code_outside_the_hosts_folders_spells_their_words() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let is_passed_over = |path: &Path| {
            let name = base::paths::name(path);
            let is_a_hosts = path.parent() == Some(&root.join("hosts/src")) && name.parse::<Host>().is_ok();
            is_a_hosts || name.starts_with('.') || base::text::among(name, "target tests tests.rs benches")
        };
        let files = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|it| !is_passed_over(it.path()));
        let words: Vec<_> =
            Host::CALLERS.into_iter().filter(|host| *host != Host::Other).flat_map(own_words).collect();
        let mut found = Vec::new();
        for file in files.flatten().filter(|it| it.path().extension().is_some_and(|ending| ending == "rs")) {
            let strings = strings(&std::fs::read_to_string(file.path()).unwrap());
            let goes_on = |c: char| c.is_alphanumeric() || c == '_';
            let is_spelt = |word: &&&str| {
                strings.match_indices(**word).any(|(at, _)| {
                    !strings[..at].ends_with(goes_on) && !strings[at + word.len()..].starts_with(goes_on)
                })
            };
            found.extend(words.iter().filter(is_spelt).map(|word| (*word, file.path().to_owned())));
        }
        assert!(!found.is_empty(), "not even the shared words were found");
        found.retain(|(word, file)| {
            !SHARED.iter().any(|it| it.0 == *word && file.starts_with(root.join(it.1)))
        });
        assert_eq!(found, [], "take these from the host's spec");
    }
}
