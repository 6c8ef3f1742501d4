//! Scripts, recipes, wrappers and shells other than bash.

use std::collections::BTreeSet;

use base::event::Action;
use base::{Effect, config};
use serde_json::json;
use support::{Agent, Output, Scene, in_process, need};

use super::cases::play_table;

#[test]
fn scripts_and_recipes_are_followed() {
    let scene = || {
        let scene = Scene::lived_in();
        scene.sh(include_str!("scripts.sh"));
        Some(scene)
    };
    in_process(scene, |_| play_table(include_str!("scripts.txt")));
}

#[test]
fn other_shells_are_read_in_their_own_terms() {
    in_process(|| Some(Scene::lived_in()), |_| play_table(include_str!("other-shells.txt")));
}

#[test]
fn the_hosts_powershell_tool_is_read_as_powershell() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let is_stopped = |line| agent.call("PowerShell", json!({ "command": line }), || ()).refusal().is_some();
    assert!(is_stopped(r"Remove-Item -Recurse '~\Documents'"));
    assert!(!is_stopped(r"Remove-Item -Recurse '.\dist'"));
}

const ZSH_SET_UP: &str = "list=(a.txt 'two words' d); text='a.txt c.md'; file=d/e/f.md; empty=";
const ZSH_WORDS: &str = r#"*(.) *(/) *(@) *(^/) *(.D) *.txt(N) *.none(N) **/*(.) **/*.md(.N) d/*(/) *.(txt|md) $list
    $list[2] $list[-1] ${list[1]} ${list[@]} "${list[@]}" $text ${=text} $empty ${file:h} ${file:t} ${file:r} ${file:e}
    ${file:h:t} ${list:r} ${(f)"$(<a.txt)"} "${(@f)$(<a.txt)}""#;

#[test]
fn words_come_out_as_zsh_makes_them() {
    if need::ZSH.is_lacking() {
        return;
    }
    let scene = Scene::bare();
    ["a.txt", "c.md", ".hidden", "two words", "d/a.txt", "d/e/f.md"]
        .iter()
        .for_each(|file| scene.write(file, "one\ntwo words\n"));
    std::os::unix::fs::symlink("a.txt", scene.path("link")).unwrap();
    let wrong = ZSH_WORDS.split_whitespace().filter_map(|word| {
        let script = format!("{ZSH_SET_UP}; /usr/bin/printf '%s|' start {word}");
        let line = Action::Shell(format!("zsh -c {}", base::text::quote(&script)));
        let effects =
            shell::effects(&line, &scene.project, &disk::Disk::default(), &config::Guard::default());
        let run =
            effects.iter().rev().find_map(|it| if let Effect::Run(run) = it { Some(run) } else { None });
        let predicted: BTreeSet<_> = run.unwrap().args.iter().skip(1).map(String::as_str).collect();
        let real = Output::of(scene.command(need::program("zsh")).args(["-fc", &script]), "").success();
        (predicted != real.split_terminator('|').collect())
            .then(|| format!("{word}\n  {predicted:?}\n  {real}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
