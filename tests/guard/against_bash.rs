//! Generated commands are analysed and then really run, in a scratch tree that they cannot name a way out of.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use base::event::Action;
use base::{Effect, config};
use fastrand::Rng;
use support::Scene;

const ROUNDS: u64 = 400;
const FILES: [&str; 6] = ["a.txt", "b.txt", "c.md", "two words", "d/a.txt", "d/e/f.md"];

/// No word starts with `/` or `~`, holds `..` or can be empty ahead of a slash.
const WORDS: &[&str] = &[
    "a.txt",
    "b.txt",
    "c.md",
    "'two words'",
    "two\\ words",
    "d",
    "d/",
    "d/a.txt",
    "d/e",
    "e/f.md",
    "./a.txt",
    "new",
    "link",
    "link/a.txt",
    "*.txt",
    "*",
    "d/*",
    "?.md",
    "[ab].txt",
    "{a,b}.txt",
    "\"$v\"",
    "$v",
    "${v:-c.md}",
    "$(echo b.txt)",
    "'*.txt'",
];

/// `@` is a word.
const COMMANDS: &[&str] = &[
    "rm @",
    "rm -f @ @",
    "rm -rf @",
    "mv @ @",
    "cp @ @",
    "cp -r @ @",
    "echo x > @",
    "echo x >> @",
    ": > @",
    "touch @",
    "mkdir -p @",
    "cd @",
    "v=@",
    "unset v",
    "true",
    "false",
    "test -f @",
    "[ -d @ ]",
    "echo rm @",
    "echo x | tee @",
    "echo @ | xargs rm -f",
    "find . -name '*.md' -delete",
    "env A=1 rm -f @",
    "truncate -s 0 @",
];

/// `#` is a command.
const SHAPES: &[&str] = &[
    "#; #",
    "# && #",
    "# || #",
    "( # )",
    "{ #; }",
    "if #; then #; else #; fi",
    "for v in @ @; do #; done",
    "f() { #; }; f",
];

fn generate(rng: &mut Rng, depth: u8) -> String {
    let templates = if depth == 0 || (depth < 2 && rng.bool()) { COMMANDS } else { SHAPES };
    let template = rng.choice(templates).unwrap();
    let fill = |c| match c {
        '@' => (*rng.choice(WORDS).unwrap()).to_owned(),
        '#' => generate(rng, depth - 1)
            .replace("f()", &format!("f{depth}()"))
            .replace("}; f", &format!("}}; f{depth}")),
        other => other.to_string(),
    };
    template.chars().map(fill).collect()
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.is_symlink());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                contents(&path)
            } else {
                [(path.clone(), fs::read_to_string(path).unwrap())].into()
            }
        })
        .collect()
}

#[test]
fn whatever_bash_destroys_or_changes_was_predicted() {
    let scene = Scene::bare();
    let (mut destroyed, mut foreseen) = (0, 0);
    for seed in 0..ROUNDS {
        let root = scene.project.join(seed.to_string());
        FILES.iter().for_each(|file| scene.write(&format!("{seed}/{file}"), format!("<{file}>")));
        std::os::unix::fs::symlink("d", root.join("link")).unwrap();
        let line = generate(&mut Rng::with_seed(seed), 2);
        let before = contents(&root);

        let effects = rules::shell::effects(
            &Action::Shell(line.clone()),
            &root,
            &disk::Disk::default(),
            &config::Guard::default(),
        );
        // A bare `cd` goes home, so that is the tree too.
        scene
            .command("/bin/bash")
            .current_dir(&root)
            .env("HOME", &root)
            .args(["-c", &line])
            .output()
            .unwrap();
        let after = contents(&root);

        let touches = |file: &Path| {
            effects.iter().any(|effect| matches!(effect, Effect::Delete { path, .. } | Effect::Write { path, .. } | Effect::MoveAway { path } if file.starts_with(path)))
        };
        let loses = |file: &Path| {
            effects.iter().any(|effect| matches!(effect, Effect::Delete { loses, .. } | Effect::Write { loses, .. } if !loses.spares(file) && loses.paths.iter().any(|path| file.starts_with(path))))
        };
        let gave_up = effects.iter().any(|effect| matches!(effect, Effect::Unclear { verb: Some(_), .. }));
        for (file, text) in before.iter().filter(|_| !gave_up) {
            let survives = after.values().any(|now| now.contains(text));
            assert!(survives || loses(file), "seed {seed}: `{line}` destroyed {}", file.display());
            assert!(
                after.get(file) == Some(text) || touches(file),
                "seed {seed}: `{line}` changed {}",
                file.display()
            );
            destroyed += u32::from(!survives);
            foreseen += u32::from(loses(file));
        }
    }
    // A branch that may or may not run counts as running, but predicting everything would be no analysis.
    assert!(destroyed > 100 && foreseen < destroyed * 3 / 2, "{foreseen} foreseen, {destroyed} destroyed");
}
