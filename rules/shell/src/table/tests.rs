//! The table against itself, and the resolver's own cases.

use std::path::Path;

use base::config;
use base::event::Action;

use super::*;
use crate::view::Blind;

/// The last program that `line` starts.
fn command(line: &str) -> Command {
    let line = Action::Shell(line.to_owned());
    let effects = crate::effects(&line, Path::new("/app"), &Blind, &config::Guard::default());
    base::effect::runs(&effects).next_back().unwrap().command.clone()
}

#[test]
fn a_name_belongs_to_one_row() {
    for (index, program) in rows().enumerate() {
        for name in program.names.split_whitespace() {
            assert_eq!(position(name), Some(index), "{name}");
        }
    }
}

#[test]
fn whatever_destroys_or_publishes_has_an_example() {
    for program in rows() {
        let mut grave =
            program.does.iter().filter(|it| matches!(it.deed, Deed::Destroys(_) | Deed::Publishes(_)));
        assert!(grave.all(|it| !it.like.is_empty()), "{}", program.name());
    }
}

/// Those of what destroys are on the catalogue's page, which is played through the guard.
#[test]
fn every_example_of_a_proof_holds() {
    for program in rows() {
        for (it, topics) in program.does.iter().filter_map(|it| Some((it, it.topics()?))) {
            for line in it.like.iter().chain(it.unlike) {
                let command = command(line);
                let proved = of(&command).proof(&command.args()).map(|(topics, _)| topics);
                assert_eq!(proved == Some(topics) && !command.dry_run, it.like.contains(line), "{line}");
            }
        }
    }
}

#[test]
fn an_interpreter_is_looked_past() {
    for (line, program) in [
        ("python3 -u -W ignore manage.py migrate", "manage.py"),
        ("py -3 manage.py flush", "manage.py"),
        ("pypy3 manage.py flush", "manage.py"),
        ("vendor/bin/sail artisan db:seed", "artisan"),
        ("sail down", "sail"),
        ("k3s kubectl get pods", "kubectl"),
        ("python -um pip install x", "pip"),
        ("php8.2 -d memory_limit=1G artisan db:seed", "artisan"),
        ("node --title shop bin/cli serve", "cli"),
        ("node --no-warnings ace list", "ace"),
        ("bash -eo pipefail ci/run.sh", "run.sh"),
        ("bun run scripts/seed.ts", "seed.ts"),
        ("bun run test", "bun"),
        ("bun add chart.js", "bun"),
        ("python -u -c 'print(1)' manage.py", "python"),
        ("php -l artisan", "php"),
        ("python - data.csv", "python"),
    ] {
        assert_eq!(command(line).program, program, "{line}");
    }
}

#[test]
fn a_dry_run_is_told_by_the_programs_own_options() {
    for line in
        ["acme --dry-run", "acme drop -h", "npm run deploy -- --dry-run", "git push --dry", "rsync -an a b"]
    {
        assert!(command(line).dry_run, "{line}");
    }
    for line in [
        "acme --dry-run=false",
        "acme --dry-run=False",
        "acme --dry-run=no",
        "acme --dry-run False",
        "kubectl delete ns shop --dry-run=client --dry-run=none",
        "git push -n --no-dry-run",
        "acme -h db drop",
        "acme -n",
        "make help clean",
        "git commit -n",
        "git commit -m --dry-run",
        "git reset --h",
        "git restore --w a",
        "rsync -a a b -h",
    ] {
        assert!(!command(line).dry_run, "{line}");
    }
}

#[test]
fn an_unlisted_option_hides_no_verb() {
    let fits = |line| form::fit("db drop", &command(line).args()).is_some();
    for line in [
        "acme --env prod db drop",
        "acme -e prod db --wait 5 drop",
        "acme --all db drop",
        "acme --debug 2 db drop",
    ] {
        assert!(fits(line), "{line}");
    }
    for line in [
        "acme prod db drop",
        "acme --env=prod x db drop",
        "acme --all show db drop",
        "acme --verbose x db drop",
    ] {
        assert!(!fits(line), "{line}");
    }
}

#[test]
fn an_unlisted_option_hides_no_wrapped_command() {
    let mut lines = vec!["xargs --new x rm a".to_owned(), "parallel --new x rm ::: a".to_owned()];
    // A row that takes every option for a flag has listed all that are not.
    for row in rows().filter(|row| row.flags != "*") {
        for it in row.does {
            let Deed::Runs(wrapping, operands) = it.deed else { continue };
            if !matches!(wrapping, Wrapping::Lines | Wrapping::InOption | Wrapping::Only(_)) {
                let form = it.forms.split(", ").next().unwrap().split_whitespace();
                let verbs: Vec<_> = form.filter_map(|term| term.split('|').next()).collect();
                let (name, verbs, places) = (row.name(), verbs.join(" "), "there ".repeat(operands));
                lines.push(format!("{name} {verbs} --new x {places} rm a"));
                lines.push(format!("{name} --new x {verbs} --newer y {places} rm a"));
            }
        }
    }
    lines.retain(|line| command(line).program != "rm");
    assert_eq!(lines, [""; 0]);
    for line in ["uv run --color never --frozen ./clean.sh", "uv run --color never ./clean.sh"] {
        assert_eq!(command(line).program, "clean.sh", "{line}");
    }
    for line in [
        "uv run --new acme --env prod destroy",
        "uv run --new acme clean.sh",
        "kubectl exec --stdin web -- acme rm a",
    ] {
        assert_eq!(command(line).program, "acme", "{line}");
    }
}

#[test]
fn every_client_makes_the_same_request() {
    for line in [
        "curl -sS --new 3 x.test/a -d n=1",
        "wget -q --post-data n=1 x.test/a",
        "http x.test/a n=1",
        "gh api x.test/a --cache 1h -f n=1",
    ] {
        let mut words = line.split(' ').map(str::to_owned);
        let run = run(&words.next().unwrap(), words.collect());
        let request = Request::of(&run).unwrap();
        assert_eq!(
            (&*request.method, request.url, &*request.body),
            ("POST", "x.test/a", &[Part::Text("n=1")][..])
        );
    }
}
