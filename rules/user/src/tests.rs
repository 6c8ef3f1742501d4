//! When rules fire. Every case also checks that the index would have let the rule through.

use std::path::Path;

use base::effect::{Change, Replacement};
use base::event::{Action, Call, FileOp};
use serde_json::{Value, json};

use super::*;
use shell::view::Blind;

fn rule(when: Value) -> Rule {
    let when: When = serde_json::from_value(when).unwrap();
    assert_eq!(when.fault(), None);
    Rule { name: "Test".into(), description: "Do not".into(), when, ..Rule::default() }
}

fn site() -> Site<'static> {
    Site { root: Path::new("/home/dev/app"), user: Path::new("/home/dev"), view: &Blind }
}

fn with_call<T>(tool: &str, action: Action, work: impl FnOnce(&Occasion) -> T) -> T {
    let effects = shell::effects(&action, site().root, &Blind, &Default::default());
    let call = Call { id: String::new(), parent: None, tool: tool.into(), action };
    work(&Occasion::call(&call, &effects, site()))
}

fn is_candidate(rule: &Rule, occasion: &Occasion) -> bool {
    index::candidates(&index::rows(rule, "here"), occasion) == ["here"]
}

fn fires_on(rule: &Rule, occasion: &Occasion) -> bool {
    let fires = !occasion.hits(rule).is_empty();
    assert!(!fires || is_candidate(rule, occasion), "the index hides {:?}", rule.when);
    fires
}

fn fires(rule: &Rule, tool: &str, action: Action) -> bool {
    with_call(tool, action, |occasion| fires_on(rule, occasion))
}

#[track_caller]
fn check(rule: &Rule, hits: &[&str], misses: &[&str]) {
    for line in hits.iter().chain(misses) {
        let fired = fires(rule, "Bash", Action::Shell((*line).into()));
        assert_eq!(fired, hits.contains(line), "{line}, against {:?}", rule.when);
    }
}

fn write(path: &str, change: Change) -> Action {
    Action::Files(vec![FileOp::Write { path: path.into(), change }])
}

#[test]
fn letter_case_counts_only_in_an_options_name() {
    check(&rule(json!({ "command": ["NPM Install"] })), &["npm install x", "npm i x"], &["npm test"]);
    check(&rule(json!({ "command": ["Rscript Wipe.R"] })), &["Rscript Wipe.R"], &["Rscript plot.R"]);
    check(&rule(json!({ "command": ["git branch -D"] })), &["git branch -D x"], &["git branch -d x"]);
}

#[test]
fn a_program_is_known_when_run_from_its_source() {
    let hits = ["go run ./cmd/acme sync", "cargo run -q --bin acme -- sync"];
    check(&rule(json!({ "command": ["acme sync"] })), &hits, &["go run ./cmd/other acme sync"]);
}

#[test]
fn a_command_is_a_program_and_its_leading_arguments() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        (
            "npm install",
            &[
                "cd web && npm install x",
                "sudo /usr/bin/npm i",
                "npm --prefix web -s install",
                "sh -c 'npm install'",
            ],
            &["echo npm install", "pnpm install", "npm -s run install", "git commit -m 'npm install'", "npm"],
        ),
        (
            "git push --force",
            &["git -C x push origin main --force", "git push -uf origin"],
            &["git push", "git push --force-with-lease", "git stash push -f"],
        ),
        ("rm -rf", &["rm -fR x", "rm -r --force x"], &["rm -r x", "rm -- -rf"]),
        ("find -delete", &["find . -delete"], &["find . -depth -ls -type d"]),
        ("pip install", &["python3 -m pip install x", "pip3 install x"], &["uv pip install x"]),
        ("kubectl delete -n prod*", &["kubectl --namespace=prod-1 delete x"], &["kubectl delete x -n dev"]),
        ("./scripts/deploy.sh", &["bash scripts/deploy.sh", "scripts/deploy.sh now"], &["cat deploy.sh"]),
        ("sudo", &["ls | sudo tee x"], &["echo sudo"]),
        ("npx prisma", &["npx -y prisma migrate"], &["prisma migrate"]),
        ("ssh prod", &["ssh -p 22 prod uptime"], &["ssh dev echo prod"]),
        ("git add -A", &["git add --all"], &["git add a"]),
        (
            "RAILS_ENV=prod* rails",
            &["RAILS_ENV=production rails c", "export RAILS_ENV=prod; rails c", "env RAILS_ENV=prod rails"],
            &["rails c", "RAILS_ENV=test rails c", "RAILS_ENV=prod ls; rails c"],
        ),
        (
            "manage.py migrate",
            &["python -u manage.py migrate", "python3 -W ignore app/manage.py --settings prod migrate"],
            &["python -u manage.py showmigrations migrate", "python -c 'print(1)' manage.py migrate"],
        ),
        ("python manage.py migrate", &["python3 -u manage.py migrate"], &["python other.py migrate"]),
        (
            "artisan db:seed",
            &["php artisan db:seed", "php -d a=1 artisan --env test db:seed"],
            &["php -l artisan"],
        ),
        (
            "kubectl scale",
            &["kubectl --cluster prod scale deploy/web", "kubectl --as-uid 7 scale deploy/web"],
            &["kubectl --cluster scale get pods", "kubectl --new get scale"],
        ),
        (
            "acme destroy",
            &["acme --env prod destroy", "acme -f destroy"],
            &["acme prod destroy", "acme -v help destroy"],
        ),
        (
            "acme --env prod destroy",
            &["acme --env prod destroy", "acme destroy --env=prod", "acme destroy --env prod"],
            &["acme --env dev destroy", "acme destroy"],
        ),
        ("rails db:migrate", &["bin/rails db:create db:migrate"], &["rails help db:migrate"]),
        ("make deploy", &["make build deploy"], &["make -C deploy build"]),
        ("git push --mirror", &["git push --mirro"], &["git push --tags"]),
        ("git push --force-with-lease", &["git push --force-with"], &["git push --force"]),
        ("kubectl delete -f prod/*", &["kubectl delete -f prod/app.yml"], &["kubectl delete -f dev/app.yml"]),
        ("docker compose -f prod.yml", &["docker compose -f prod.yml up"], &["docker compose -f dev.yml up"]),
        ("cd ..", &["cd .."], &["cd src"]),
        ("chmod +x", &["chmod +x a"], &["chmod 644 a"]),
        ("CI=1", &["CI=1 make"], &["echo CI=1"]),
        ("cargo build *", &["cargo +nightly build"], &["cargo test build"]),
    ];
    for (pattern, hits, misses) in cases {
        check(&rule(json!({ "command": pattern })), hits, misses);
    }
}

#[test]
fn doing_what_the_rule_asks_for_does_not_break_it() {
    let rule = Rule { instead: Some("Use `uv run pytest`.".into()), ..rule(json!({ "command": "pytest" })) };
    check(&rule, &["pytest", "env pytest", "uv run ls; pytest"], &["uv run pytest -q"]);
}

#[test]
fn globs_read_as_in_gitignore() {
    let cases: &[(Value, &[&str], &[&str])] = &[
        (json!("**/*.sql"), &["a.sql", "db/x/a.sql", "/srv/a.sql"], &["a.sqlite", "sql"]),
        (json!("*.{ts,tsx}"), &["a.ts", "src/.b.tsx"], &["a.js"]),
        (json!("./src/*.rs"), &["src/a.rs"], &["lib/src/a.rs", "src/x/a.rs", "/srv/src/a.rs"]),
        (
            json!(["docs/", "!docs/[i]nternal/**"]),
            &["docs/a.md", "web/docs/x/a"],
            &["docs/internal/a", "docsy"],
        ),
        (json!("app/[id]/**"), &["app/[id]/page.tsx", "app/i/a"], &["app/id/a"]),
        (json!("dev"), &["dev/a"], &["a"]),
        (json!(["~/notes/**", "/etc/*"]), &["/home/dev/notes/a", "/etc/a", "etc/a"], &["notes/a", "x/etc/a"]),
    ];
    for (globs, hits, misses) in cases {
        for path in hits.iter().chain(*misses) {
            let fired = fires(&rule(json!({ "path": globs })), "Write", write(path, Change::Rewrite(None)));
            assert_eq!(fired, hits.contains(path), "{path}, against {globs}");
        }
    }
    let sql = rule(json!({ "path": "**/*.sql" }));
    check(
        &sql,
        &["echo x >> a.sql", "sed -i s/a/b/ a.sql", "cp x db/a.sql"],
        &["cat a.sql", "chmod +r a.sql"],
    );
}

#[test]
fn content_narrows_to_what_is_written_or_sent() {
    let dash =
        rule(json!({ "path": "site/**", "command": "git commit", "tool": "mcp__crm__*", "content": "—" }));
    check(
        &dash,
        &["cat > site/a.md <<E\na — b\nE", "git commit -m 'a — b'", "git commit -F - <<E\n—\nE"],
        &["echo a > site/a.md; echo — > b.md", "grep — site/a.md", "echo —; git commit -m a"],
    );
    let edit = |old: &str, new: &str| {
        let edit = Replacement { old: old.into(), new: new.into(), everywhere: false };
        fires(&dash, "Edit", write("site/a.md", Change::Edit(vec![edit])))
    };
    assert!(edit("a", "a — b") && !edit("a — b", "a, b") && !edit("a — b\nc", "a — b\nd"));
    let send = |tool, text| fires(&dash, tool, Action::Other(json!({ "mail": [{ "body": text }] })));
    assert!(send("mcp__crm__send", "a — b") && !send("mcp__crm__send", "a") && !send("mcp__x__send", "—"));
}

#[test]
fn content_sees_the_variables_that_a_command_is_given() {
    check(
        &rule(json!({ "command": "*", "content": "NODE_ENV=production|^yarn " })),
        &["NODE_ENV=production node a.js", "export NODE_ENV=production; node a.js", "A=1 yarn add x"],
        &["NODE_ENV=test node a.js"],
    );
}

#[test]
fn no_regex_is_hidden_by_its_literals() {
    let cases = [
        (r"(?i)\btodo\b", "ToDo"),
        (r"^\s*console\.log\(", "a\n  console.log(1)"),
        (r"\p{Emoji_Presentation}", "🎉"),
        (r"(?i)école|ß", "ÉCOLE"),
        (r"[\u2013\u2014]", "–"),
        (r"\t+x?", "\t"),
        (r"\w+@(a|bc)*\.com", "me@.com"),
    ];
    for (content, text) in cases {
        let rule = rule(json!({ "content": content }));
        assert!(fires(&rule, "Write", write("a", Change::Rewrite(Some(text.into())))), "{content}");
    }
}

#[test]
fn an_ordinary_call_reads_no_rule() {
    let when = [
        json!({ "command": "git push" }),
        json!({ "path": "**/*.{sql,md}" }),
        json!({ "tool": "mcp__crm__*", "prompt": "git" }),
        json!({ "content": r"(?i)\s+fixme" }),
    ];
    with_call("Bash", Action::Shell("git status; echo done > a.rs".into()), |occasion| {
        assert!(!when.into_iter().any(|when| is_candidate(&rule(when), occasion)));
    });
}

#[test]
fn a_tool_goes_by_its_usual_name_in_every_host() {
    let patch = |change| fires(&rule(json!({ "tool": "Write" })), "apply_patch", write("a", change));
    assert!(patch(Change::Rewrite(None)) && !patch(Change::Edit(Vec::new())));
}

#[test]
fn a_prompt_is_matched_by_whole_words() {
    let rule = rule(json!({ "prompt": ["migration", "go live", "API", "迁移", "query", "release"] }));
    let said = |prompt| fires_on(&rule, &Occasion::prompt(prompt, site()));
    assert!(
        ["Two Migrations, please", "go\nlive!", "the api.", "slow queries", "releasing", "数据迁移吧"]
            .into_iter()
            .all(said)
    );
    assert!(!["immigration", "rapid", "apiary", "go lively"].into_iter().any(said));
}

#[test]
fn a_stop_says_what_broke_which_rule_and_what_to_do() {
    let rule = Rule { instead: Some("pnpm add".into()), ..rule(json!({ "command": "npm install" })) };
    let hits = with_call("Bash", Action::Shell("npm i x; npm i y".into()), |occasion| occasion.hits(&rule));
    let stops: Vec<_> = hits.iter().map(|hit| wording::stop(&rule, hit)).collect();
    let reason = "`npm i x` breaks the user's rule `Test`: Do not.";
    assert_eq!(stops, [base::Stop::new("rule:test", "npm install", reason, "Instead: pnpm add")]);
}

#[test]
fn a_list_keeps_to_its_room_and_shortens_the_lowest_ranks() {
    let numbered = |n| Rule { description: format!("Rule {n}"), text: "x".repeat(400), ..Rule::default() };
    let rules: Vec<_> = (0..10).map(numbered).collect();
    let (list, in_full) = wording::list("Rules", &rules.iter().collect::<Vec<_>>(), 2_000);
    assert!(list.len() <= 2_000 && list.contains("- Rule 9\n"), "{list}");
    assert_eq!((in_full, list.matches(&rules[0].text).count()), (4, 4));
}

#[test]
fn a_rule_of_any_length_fits_a_reply() {
    let rule = Rule { description: "é".repeat(900), text: "\x1b\n".repeat(9_000), ..Rule::default() };
    let (list, in_full) = wording::list(wording::ALWAYS_ON, &[&rule, &rule], 9_000);
    assert!(in_full == 1 && !list.contains('\x1b') && wording::is_cut(&rule));
}

#[test]
fn an_example_is_read_as_whatever_the_rule_watches() {
    let cases: &[(Value, &[&str], &[&str])] = &[
        (json!({ "command": "npm install" }), &["cd web && npm install x"], &["echo npm install"]),
        (json!({ "path": "**/*.sql" }), &["db/a.sql", "echo x > a.sql"], &["a.rs", "cat a.sql"]),
        (json!({ "tool": "mcp__crm__*", "prompt": "migration" }), &["mcp__crm__x", "a migration"], &["Bash"]),
        (
            json!({ "path": "site/**", "content": "—" }),
            &["site/a: a — b", "a — b"],
            &["a.md: —", "echo — > a", "a"],
        ),
    ];
    for (when, hit, miss) in cases {
        let owned = |cases: &[&str]| cases.iter().map(|case| (*case).to_owned()).collect();
        let failures = |hit, miss| {
            let examples = Examples { hit: owned(hit), miss: owned(miss) };
            examples.failures(&rule(when.clone()), site().root, site().user, &Default::default())
        };
        assert_eq!(failures(hit, miss), [""; 0]);
        assert_eq!(failures(miss, hit).len(), hit.len() + miss.len());
    }
}

#[test]
fn a_trigger_that_would_be_slow_is_refused() {
    for when in [
        json!({ "content": "x".repeat(3_000) }),
        json!({ "content": r"(\w{100}){100}" }),
        json!({ "tool": vec!["x"; 300] }),
        json!({ "path": "{a,b}".repeat(8) }),
        json!({ "path": "{a,b}".repeat(30) }),
        json!({ "path": "*a".repeat(20) }),
    ] {
        assert!(serde_json::from_value::<When>(when.clone()).unwrap().fault().is_some(), "{when}");
    }
}

#[test]
fn a_folder_narrows_a_command_to_runs_there() {
    let at = |folder| rule(json!({ "command": "npm test", "folder": folder }));
    check(&at("."), &["npm test", "cd web && cd .. && npm test"], &["cd web && npm test"]);
    for spelling in ["web", "./web/", "~/app/web"] {
        check(&at(spelling), &["cd web && npm test"], &["npm test", "cd web/src && npm test"]);
    }
}
