//! Python.

use super::Role::{NoRunner, Plain};
use super::Wrapping::Here;
use super::*;

const PY: Option<Language> = Some(Language::Python);
const PYPI: Registry =
    Registry { name: "pypi", hosts: "pypi.org test.pypi.org", manifest: "pyproject.toml", look_up: "pip index versions" };

/// The options that choose an environment or a project.
const ENVIRONMENT: &str = "--with --from -p --python --project --directory --package --group --extra --env-file --spec -C";
const RUN: Use = runs("run", Here).valued("-n --name");
const PUBLISH: Use = when("publish|upload", Deed::Publishes(&PYPI))
    .valued("--token -r --repository -u --username --password --index");

pub(super) const ROWS: &[Program] = &[
    program("python pypy py").interpreter(Some(&interpreter("-c").module("-m"))).valued("-m -W -X").flags("-?"),
    program("coverage").interpreter(Some(&interpreter("").module("-m").verb("run"))).valued("-m --source --rcfile"),
    program("pip").role(Plain).valued("--python").does(&[when("index|download|search", Deed::LooksUp(&PYPI))]),
    program("uv poetry").valued(ENVIRONMENT).generates("uv.lock poetry.lock").does(&[
        runs("tool run", Here), RUN, when("search", Deed::LooksUp(&PYPI)),
        PUBLISH.like(&["poetry publish -n --build"]).unlike(&["uv publish --dry-run"]),
    ]),
    program("uvx").valued(ENVIRONMENT).does(&[runs("", Here)]),
    program("pipenv rye pipx conda mamba micromamba").valued(ENVIRONMENT).does(&[RUN]),
    program("pixi").valued(ENVIRONMENT).tasks(Some(&tasks().declared("pixi.toml:tasks pyproject.toml:tool.pixi.tasks"))).does(&[RUN]),
    program("hatch pdm").valued(ENVIRONMENT)
        .tasks(Some(&tasks().declared("pyproject.toml:tool.pdm.scripts pyproject.toml:tool.hatch.envs.default.scripts")))
        .does(&[RUN, proves("test", &[Tests]), PUBLISH.like(&["hatch publish"])]),
    program("twine flit").valued("-p").does(&[PUBLISH.like(&["python3 -m twine upload dist/app.whl"])]),

    program("pytest py.test").language(PY).dry_run("--collect-only|--co|--fixtures|--markers|--setup-plan|--setup-only")
        .does(&[proves("", &[Tests]).like(&["python3.12 -X dev -m pytest -c ci.ini", "coverage run -m pytest"])
            .unlike(&["pytest --co -q"])])
        .prints(&[tests("pytest").idle("no tests ran*|collected 0 items")
            .tally("{n} passed* in {n}*|{n} failed* in {n}*|{n} skipped* in {n}*|{n} deselected* in {n}*|\
                {n} error in {n}*s|{n} errors in {n}*s|{n} warning*, {n} error* in {n}*s")
            .fail("FAILED *::*|ERROR *.py|ERROR *.py - *|ERROR *.py::*|*Interrupted: {+} error*|\
                ImportError while loading conftest *")]),
    program("unittest").language(PY).does(TESTS).prints(&[tests("unittest").idle("NO TESTS RAN")
        .tally("Ran {n} test in *|Ran {n} tests in *").aside("OK (*={n})|FAILED (*={n})")]),
    program("nose2 behave").does(TESTS),
    program("tox nox").dry_run("-l|-a|--listenvs*|--notest|--install-only, list|l|config|c")
        .does(&[proves("", &[Tests, Lint, Types]).unlike(&["tox -l", "tox --notest"])]),
    program("mypy").language(PY).does(CHECKS_TYPES).prints(&[dialect("mypy", Types).pass("Success: no issues found*")
        .fail("Found {+} error* in {n} file*|*.py:{n}: error: *|*.py:{n}:{n}: error: *")]),
    program("pyright basedpyright pyre").language(PY).does(CHECKS_TYPES).prints(&[dialect("pyright", Types)
        .fail("{+} error*, {n} warning*, {n} information*").pass("0 errors, {n} warning*")]),
    program("ty").language(PY).does(CHECKS_TYPES)
        .prints(&[dialect("ty", Types).fail("error[invalid-*]: *|error[unresolved-*]: *")]),
    program("ruff").language(PY).role(NoRunner).does(&[proves("format", &[]), proves("", &[Lint])]).prints(&[
        dialect("ruff", Lint).fail("Found {+} error.|Found {+} errors.|Found {+} error*, {+} remaining).")
            .pass("All checks passed!|Found {n} error* fixed, 0 remaining)."),
    ]),
    program("pylint").language(PY).does(LINTS)
        .prints(&[dialect("pylint", Lint).fail("*.py:{n}:{n}: {w}{n}: *").pass("Your code has been rated at 10.00/10*")]),
    program("flake8").language(PY).does(LINTS).prints(&[dialect("flake8", Lint).fail("*.py:{n}:{n}: {w}{n} *")]),
    program("py_compile compileall").role(NoRunner).does(&[proves("", &[Build])]),
    program("build").does(&[proves("", &[Build])]),
    program("black isort").role(NoRunner),

    program("manage.py django-admin django").does(&[
        proves("test", &[Tests]),
        resets("flush, reset_db, reset_schema").like(&["python -W ignore manage.py flush --noinput"])
            .unlike(&["python manage.py flush --settings app.settings.test"]),
        undoes_migrations("migrate * zero").unless("--fake|--plan")
            .like(&["./manage.py migrate shop zero"]).unlike(&["./manage.py migrate"]),
        when("shell|shell_plus", Deed::Evaluates(Language::Python)).valued("-c --command"),
        sql("dbshell", &client("-c").database("--database")),
    ]),
    program("alembic").dry_run("--sql").does(&[undoes_migrations("downgrade base")
        .like(&["python -m alembic downgrade base"]).unlike(&["alembic downgrade -1", "alembic downgrade base --sql"])]),
    program("flask").dry_run("--sql")
        .does(&[undoes_migrations(".. db downgrade base").like(&["flask --app shop db downgrade base"])]),
];
