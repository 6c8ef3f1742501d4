//! What a program was run for. To know one more, add a row to [`KNOWN`].

use base::effect::Run;
use base::fact::Topic::{self, *};
use base::fact::{Fact, Finding};
use base::text::among;

use super::{about, names, scope, tasks};
use crate::args::Args;

/// Programs, the subcommands that follow them, and what that proves: its topic first, then what it covers.
/// The first row that fits decides, and one with no topics is known to prove nothing. A [`Wrapper`] counts for what
/// it covers if it succeeds, and against nothing if it fails.
const KNOWN: &[(&str, &str, &[Topic])] = &[
    ("cargo cross", "test|t|nextest|llvm-cov|tarpaulin|insta", &[Tests, Build, Types]),
    ("cargo", "clippy", &[Lint, Build, Types]),
    ("cargo cross go dotnet swift zig", "build|b|check|c|install|publish-aot", &[Build, Types]),
    ("cargo go dotnet swift", "run", &[Build, Types]),
    (
        "go dotnet swift mix flutter dart zig bazel bazelisk sbt stack cabal meson",
        "test",
        &[Tests, Build, Types],
    ),
    ("go", "vet", &[Lint, Build, Types]),
    ("golangci-lint staticcheck", "", &[Lint, Build, Types]),
    ("gotestsum ginkgo", "", &[Tests, Build, Types]),
    ("bun deno rails playwright ng manage.py artisan forge hatch", "test", &[Tests]),
    ("cypress", "run", &[Tests]),
    (
        "pytest py.test unittest nose2 jest vitest mocha ava tap jasmine karma rspec cucumber phpunit pest paratest ctest \
      bats prove behave busted",
        "",
        &[Tests],
    ),
    ("tox nox", "", &[Tests, Lint, Types]),
    ("ruff biome", "format", &[]),
    (
        "eslint biome oxlint stylelint ruff flake8 pylint rubocop standardrb shellcheck swiftlint ktlint phpcs hadolint \
      yamllint markdownlint markdownlint-cli2 actionlint clang-tidy tflint",
        "",
        &[Lint],
    ),
    ("mix", "credo", &[Lint]),
    ("deno next", "lint", &[Lint]),
    ("dart flutter", "analyze", &[Lint, Types]),
    ("tsc vue-tsc tsgo", "", &[Types, Build]),
    ("mypy pyright basedpyright pyre ty svelte-check phpstan psalm srb flow", "", &[Types]),
    ("deno mix", "check|dialyzer", &[Types]),
    ("mix", "compile", &[Build]),
    ("next ng bazel bazelisk flutter", "build", &[Build, Types]),
    ("vite astro nuxt docker podman bun mkdocs hugo parcel", "build", &[Build]),
    ("gcc g++ cc c++ clang clang++ rustc javac kotlinc swiftc msbuild ninja cmake", "", &[Build, Types]),
    ("webpack esbuild rollup tsup py_compile compileall build", "", &[Build]),
    ("pre-commit prek lefthook", "run", &[Checks]),
    ("kubectl oc", "apply|rollout|set|replace|patch", &[Deploy]),
    ("helm", "install|upgrade", &[Deploy]),
    ("terraform tofu terragrunt pulumi railway", "apply|up", &[Deploy]),
    ("wrangler", "publish", &[Deploy]),
    ("ansible-playbook", "", &[Deploy]),
    ("docker docker-compose", "compose up", &[Deploy]),
    ("aws", "s3|lambda|ecs sync|update-function-code|update-service", &[Deploy]),
    ("az", "webapp|functionapp|containerapp up|deploy|update", &[Deploy]),
    ("argocd", "app sync", &[Deploy]),
    ("gh-pages surge", "", &[Deploy]),
    ("rsync scp", "", &[Wrapper, Deploy]),
    ("systemctl pm2 supervisorctl", "restart|reload", &[Wrapper, Deploy]),
    ("npm pnpm yarn", "version", &[Wrapper, Commit]),
    (
        "npm pnpm yarn bun cargo poetry uv gem twine flit goreleaser",
        "publish|push|upload|release",
        &[Release],
    ),
    ("docker podman", "push", &[Release, Push]),
    ("mail mailx sendmail mutt msmtp", "", &[Message]),
    ("bd", "create", &[Issue]),
    ("gt", "submit", &[PullRequest, Push]),
    ("cargo go dotnet swift kubectl oc terraform helm docker podman playwright cypress", "", &[]),
];

const INTERPRETERS: &str = "python node tsx ts-node ruby php perl sh bash zsh elixir";

/// Programs that only show or move text and files, so that nothing they print is a result.
pub const PLAIN: &str = "echo printf cat head tail less more grep egrep fgrep rg ag sed awk cut tr sort uniq wc tee nl jq yq \
    ls find fd tree stat file du df cd pushd popd pwd true false : test [ set export unset source . exit sleep wait date which \
    type command whereis man mkdir touch rm cp mv ln chmod diff cmp ps pgrep kill pkill lsof env printenv basename dirname \
    realpath read git gh glab curl wget tmux base64 tar unzip mktemp pip pip3 apt apt-get brew";

/// Programs that are given tests to work on, and do not run them.
const NO_RUNNERS: &str = "black isort ruff biome rustfmt goimports clang-format gcc g++ cc c++ clang clang++ rustc javac \
    kotlinc swiftc py_compile compileall esbuild code vim nano open psql mysql sqlite3 createdb dropdb kubectl oc zip cloc tokei";
/// Subcommands that do the same.
const NO_RUNS: &str = "add remove rm install get new init fmt format fix list ls ps logs inspect show view stop down \
    pull tag cp clean doc mod generate check bench";

/// Options with which a program does none of its work.
const IDLE: &str = "--help --version --dry-run --dryrun --collect-only --co --listTests --list --list-tests -list --showConfig \
    --print-config --init --just-print --fixtures --noop";

/// What `run` was for. A fact's finding is [`Finding::Idle`] if the options rule the work out.
pub fn purposes(run: &Run) -> Vec<Fact> {
    let (program, args) = unwrapped(run);
    // With nothing to test, as in `pixi run test`, it is a task and not the shell's own.
    let task = program == "test" && args.is_empty();
    if among(program, PLAIN) && !run.written.starts_with("./") && !task {
        return Vec::new();
    }
    let mut facts = known(program, args).unwrap_or_else(|| unknown(run, program, args));
    if facts.iter().all(|fact| matches!(fact.topic, Build | Deploy)) {
        facts.extend(hinted(run, program, args));
    }
    let has = |names| args.iter().any(|arg| among(arg.trim_end_matches("=true"), names));
    let idle = has(IDLE)
        || args.iter().any(|arg| arg.starts_with("--dry-run="))
        || (among(program, "make just") && has("-n"))
        || (program == "ctest" && has("-N"));
    let only_builds = has("--no-run -DskipTests -Dmaven.test.skip") || (program == "go" && has("-c"));
    for fact in &mut facts {
        if fact.topic == Tests && only_builds {
            *fact = Fact { covers: vec![Types], ..about(Build) };
        }
        if fact.topic == Deploy && is_preview(program, args) {
            fact.scope.push("preview".to_owned());
        }
        if idle {
            fact.finding = Finding::Idle;
        }
    }
    facts
}

/// The program that an interpreter is given, as in `python -m pytest` and `php artisan test`.
fn unwrapped(run: &Run) -> (&str, &[String]) {
    let module = run
        .args
        .iter()
        .position(|arg| arg == "-m")
        .filter(|_| is_interpreter(&run.program) || run.program == "coverage");
    let script = || {
        let inline = run.args.first().is_some_and(|arg| among(arg, "-c -e -p - --eval -n"))
            || run.args.iter().any(|arg| arg == "--test");
        let at = run.args.iter().position(|arg| !arg.starts_with('-'));
        at.filter(|_| is_interpreter(&run.program) && !inline)
    };
    match module.map(|at| at + 1).or_else(script).and_then(|at| run.args[at..].split_first()) {
        Some((program, args)) => (program.rsplit('/').next().unwrap_or(program), args),
        None => (&run.program, &run.args),
    }
}

pub fn is_interpreter(program: &str) -> bool {
    among(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), INTERPRETERS)
}

fn known(program: &str, args: &[String]) -> Option<Vec<Fact>> {
    KNOWN.iter().filter(|(programs, ..)| among(program, programs)).find_map(|(_, subcommands, topics)| {
        let mut rest = args;
        for wanted in subcommands.split_whitespace() {
            let toolchain = usize::from(rest.first()?.starts_with('+'));
            let (word, after) =
                Args::leading(&rest[toolchain..], "-C -n --namespace --context -f").1.split_first()?;
            rest = wanted.split('|').any(|name| name == word).then_some(after)?;
        }
        let Some((&topic, covers)) = topics.split_first() else { return Some(Vec::new()) };
        let scope = if topic == Tests { scope::of(program, rest) } else { Vec::new() };
        Some(vec![Fact { covers: covers.to_vec(), scope, ..about(topic) }])
    })
}

fn unknown(run: &Run, program: &str, args: &[String]) -> Vec<Fact> {
    if among(program, tasks::RUNNERS) {
        return tasks::purposes(program, args);
    }
    if among(program, "node tsx") && args.iter().any(|arg| arg == "--test") {
        return vec![Fact { scope: scope::of(program, args), ..about(Tests) }];
    }
    let operands = Args::parse(args, "").operands;
    let subcommands: Vec<_> =
        operands.iter().take(3).take_while(|word| !word.contains(['/', '.', ' '])).collect();
    let short = subcommands.iter().map(|word| names::words(word)).take_while(|words| words.len() <= 2);
    let words: Vec<_> = short.flatten().collect();
    let by_name = names::task(program).filter(|topic| *topic != Wrapper);
    let by_subcommand =
        || subcommands.first().and_then(|word| names::task(word)).filter(|topic| *topic != Wrapper);
    if is_interpreter(program) {
        return Vec::new();
    }
    if let Some((topic, observed)) = names::act(&words).filter(|_| by_name.is_none()) {
        return vec![Fact { observed, ..about(topic) }];
    }
    let is_script = program.ends_with(".sh")
        || program.starts_with("run_")
        || ["script", "bin/", "tools/", "ci/"]
            .iter()
            .any(|folder| run.written.trim_start_matches(['.', '/']).starts_with(folder))
        || (run.written.strip_prefix("./") == Some(program) && args.is_empty());
    let deploys = program == "vercel" && operands.is_empty();
    let unsaid = || {
        names::task(program)
            .filter(|_| is_script && subcommands.first().is_none_or(|word| names::task(word).is_some()))
    };
    by_name
        .or_else(by_subcommand)
        .or(deploys.then_some(Deploy))
        .or_else(unsaid)
        .map(about)
        .into_iter()
        .collect()
}

/// The checks that the words of a command hint at, as those of `cargo xtask ci` and `docker compose run tests` do.
fn hinted(run: &Run, program: &str, args: &[String]) -> Option<Fact> {
    let parsed = Args::parse(args, "-C -p -n --namespace --package --bin -f");
    let verb = parsed.operands.iter().find(|word| **word != "compose").copied().unwrap_or_default();
    if among(program, NO_RUNNERS)
        || among(program, tasks::RUNNERS)
        || among(verb, NO_RUNS)
        || names::task(program).is_none()
        || is_interpreter(program)
    {
        return None;
    }
    let script = run.args.iter().find(|arg| is_interpreter(&run.program) && arg.ends_with(program));
    let built = verb == "build" && !among(program, "zig cmake");
    let operands = parsed
        .operands
        .iter()
        .copied()
        .take(if built { 0 } else { 4 })
        .filter(|word| names::words(word).len() <= 3);
    let mut words = operands.chain(script.map(String::as_str));
    let covers = words.find_map(|word| {
        let runner = known(word, &[]).and_then(|facts| Some(facts.first()?.topic));
        match runner.or_else(|| names::task(word))? {
            Checks => Some(vec![Tests, Build, Lint, Types, Checks]),
            topic @ (Tests | Lint | Types) => Some(vec![topic]),
            _ => None,
        }
    })?;
    Some(Fact { covers, ..about(Wrapper) })
}

/// Whether a deploy goes somewhere other than production.
fn is_preview(program: &str, args: &[String]) -> bool {
    let words: Vec<_> = args.iter().flat_map(|arg| names::words(arg)).collect();
    !names::any(&words, "prod production")
        && (among(program, "vercel netlify") || names::any(&words, "staging preview"))
}
