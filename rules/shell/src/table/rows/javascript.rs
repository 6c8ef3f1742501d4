//! JavaScript and TypeScript.

use super::Wrapping::Here;
use super::*;

const JS: Option<Language> = Some(Language::JavaScript);
const REGISTRY: Registry = Registry {
    name: "npm", hosts: "registry.npmjs.org registry.yarnpkg.com www.npmjs.com", manifest: "package.json",
    look_up: "npm view",
};
const NODE: Interpreter = interpreter("-e --eval -p --print").own("--test --check -c").grammar(Language::JavaScript);
const NODE_TESTS: Use = proves("--test", &[Tests]).like(&["node --import tsx --test"]);

const EXEC: Use = runs("exec|dlx|x", Here).valued("-p --package -c --call");
const PUBLISH: Use = when("publish, npm publish", Deed::Publishes(&REGISTRY)).valued("--tag --access --otp");
const UNPUBLISH: Use = destroys("unpublish", &dangers::UNPUBLISH).valued("--otp").called("npm");
const VERSION: Use = proves("version", &[Wrapper, Commit]);
const OWN: Use = proves("ci|i|pm", &[]);
const LOOK_UP: Use = when("view|info|show|v|search|dist-tag, npm info", Deed::LooksUp(&REGISTRY));
/// A script of such a name is taken at its word.
const SENDS: Use = when(".. publish|upload|push", Deed::Sends);

const UNINSTALLS_US: Use =
    switches_off("uninstall|un|remove|rm|r|unlink .. @*/harness|@*/harness@* -g|--global|--location=global, global remove .. @*/harness");

/// What the package managers have in common.
const fn manager(names: &'static str, does: &'static [Use]) -> Program {
    const TASKS: Tasks = tasks().in_package(true).workspace("pnpm-workspace.yaml");
    program(names).tasks(Some(&TASKS)).does(does).synonyms("install|i --global|-g").flags("-s -g -r -w -y -D --global")
        .valued("--prefix -C --dir --cwd --workspace -F --filter --include --registry --loglevel")
}

pub(super) const ROWS: &[Program] = &[
    manager("npm", &[
        EXEC, VERSION, OWN, LOOK_UP, SENDS, UNINSTALLS_US,
        PUBLISH.like(&["npm -w web publish"]).unlike(&["npm publish --dry-run", "npm run publish"]),
        UNPUBLISH.like(&["npm unpublish app@1.0.0 --force"]).unlike(&["npm unpublish app@1.0.0 --dry-run"]),
    ]).synonyms("install|i|add --global|-g").valued("--prefix -C -w --workspace --registry --loglevel")
        .caches(".npm .node-gyp").generates("package-lock.json"),
    manager("pnpm yarn", &[
        EXEC, VERSION, OWN, LOOK_UP, SENDS, UNINSTALLS_US,
        PUBLISH.like(&["pnpm -r publish", "yarn npm publish"]), UNPUBLISH.like(&["pnpm unpublish app"]),
    ]).caches(".pnpm-store .local/share/pnpm/store Library/pnpm/store .yarn/cache .yarn/berry/cache")
        .generates(".pnpm-store pnpm-lock.yaml yarn.lock"),
    manager("bun", &[
        EXEC, OWN, LOOK_UP, SENDS, UNINSTALLS_US, PUBLISH.like(&["bun publish"]),
        proves("test", &[Tests]), proves("build", &[Build]),
    ]).caches(".bun/install/cache").generates("bun.lock bun.lockb")
        .interpreter(Some(&interpreter("-e --eval").verb("run").grammar(Language::JavaScript))).prints(&[
        tests("bun").idle("*did not match any test files*|error: regex * matched 0 tests*").tally("{n} pass")
            .aside("{n} fail|{n} skip").fail("(fail) *"),
    ]),
    program("npx pnpx bunx").valued("-p --package -c --call -w --workspace --prefix -C --dir -F --filter --cwd")
        .flags("-y").does(&[runs("", Here)]),
    program("lerna").tasks(Some(&tasks())).valued(TASK_OPTIONS).does(&[PUBLISH.like(&["lerna publish"])]),
    program("concurrently").valued("-n --names -c --prefix-colors -p --prefix -s --success -m").does(&[runs("", Wrapping::Lines)]),
    program("changeset").does(&[PUBLISH.like(&["npx changeset publish"])]),
    program("nx").tasks(Some(&tasks())).valued(TASK_OPTIONS),
    program("turbo").tasks(Some(&tasks().runs_all(true))).valued(TASK_OPTIONS),
    program("node nodejs tsx ts-node vite-node").interpreter(Some(&NODE)).valued("-r --require --import --input-type --loader --env-file")
        .does(&[NODE_TESTS]).prints(&[tests("node").tally("# pass {n}|ℹ pass {n}")
            .aside("# fail {n}|# cancelled {n}|# skipped {n}|ℹ fail {n}|ℹ cancelled {n}|ℹ skipped {n}")]),
    program("deno").interpreter(Some(&NODE.own("").verb("run"))).tasks(Some(&tasks())).valued("--cwd --filter")
        .does(&[proves("test", &[Tests]), proves("lint", &[Lint]), proves("check", &[Types])])
        .prints(&[
            tests("deno").idle("error: No test modules found").fail("error: Test failed")
                .tally("ok * {n} passed * {n} failed*|FAILED * {n} passed * {n} failed*"),
            dialect("deno check", Types).fail("TS{n} [ERROR]: *|error: Type checking failed."),
            dialect("deno lint", Lint).fail("Found {+} problem*"),
        ]),

    program("jest").language(JS).does(TESTS).prints(&[tests("jest").idle("No tests found*").tally("Tests: {n} * total")
        .fail("Test Suites: {+} failed*|FAIL *.test.*|FAIL *.spec.*")]),
    program("vitest").language(JS).does(TESTS).prints(&[tests("vitest").idle("No test files found*|Tests no tests")
        .tally("Tests {n} *({n})").fail("Test Files {+} failed*|Errors {+} error*")]),
    program("mocha").language(JS).does(TESTS).prints(&[tests("mocha").idle("Error: No test files found*")
        .tally("{n} passing*").aside("{n} failing|{n} pending").fail("Exception during run: *")]),
    program("jasmine").language(JS).does(TESTS)
        .prints(&[tests("jasmine").idle("No specs found").tally("{n} spec*, {n} failure*")]),
    program("ava").language(JS).does(TESTS).prints(&[tests("ava").idle("✘ Couldn’t find any *test*")
        .tally("{n} test passed|{n} tests passed").fail("{+} uncaught exception*")
        .aside("{n} test failed|{n} tests failed|{n} test skipped|{n} tests skipped")]),
    program("tap karma").does(TESTS),
    // Those that drive a browser check a server too, in whatever language.
    program("playwright").does(&[proves("test", &[Tests]).called("playwright"), NOTHING_ELSE]).prints(&[
        tests("playwright").idle("Error: No tests found*").tally("{n} passed (*)|{n} failed|{n} flaky|{n} skipped"),
    ]),
    program("cypress").does(&[proves("run", &[Tests]).called("cypress"), NOTHING_ELSE]),

    program("tsc vue-tsc tsgo").language(JS).does(&[proves("", &[Types, Build])]).prints(&[dialect("tsc", Types)
        .fail("*error TS{n}:*|Found {+} error* in *:{n}|Type error: *")
        .pass("Found 0 errors*|* Found 0 errors. Watching*")]),
    program("svelte-check flow").does(CHECKS_TYPES),
    // Stylelint ends in the same way.
    program("eslint").language(JS).does(LINTS).prints(&[dialect("eslint", Lint).pass("*{n} problem* (0 errors, *")
        .fail("*{n} problem* ({+} error*|{n}:{n} error *|ESLint found too many warnings*")]),
    program("biome").language(JS).role(Role::NoRunner).does(&[proves("format", &[]), proves("", &[Lint])])
        .prints(&[dialect("biome", Lint).fail("× Some {w} were emitted while *")
            .pass("Checked {n} file* in {n}*. No fixes applied.")]),
    program("oxlint").language(JS).does(LINTS).prints(&[dialect("oxlint", Lint)
        .fail("Found {n} warning* and {+} error*").pass("Found {n} warning* and 0 errors.")]),
    program("stylelint markdownlint markdownlint-cli2").does(LINTS),
    program("next").does(&[proves("lint", &[Lint]), proves("build", BUILD)]),
    program("ng").does(&[proves("test", &[Tests]), proves("build", BUILD)]),
    program("vite astro nuxt parcel mkdocs hugo").does(&[proves("build", &[Build])]),
    program("webpack rollup tsup").does(&[proves("", &[Build])]),
    program("esbuild").role(Role::NoRunner).does(&[proves("", &[Build])]),

    program("prisma").does(&[
        resets("migrate reset, db push --force-reset|--accept-data-loss").spared(Spared::ByEnvFile).like(&[
            "npx prisma migrate reset --force", "pnpm prisma db push --force-reset",
            "NODE_ENV=test DATABASE_URL=postgres://db/app npx prisma migrate reset",
        ]).unlike(&["DATABASE_URL=file:/tmp/try.db npx prisma migrate reset", "npx prisma db push"]),
        syncs_schema("migrate dev, db push").unless("--force-reset|--accept-data-loss|--create-only")
            .like(&["DATABASE_URL=postgres://prod-db/shop npx prisma migrate dev", "DB_HOST=prod-db npx prisma db push"])
            .unlike(&["DATABASE_URL=postgres://prod-db/shop npx prisma migrate deploy"]),
        destroys("migrate --shadow-database-url", &dangers::SHADOW_DATABASE).valued("--shadow-database-url")
            .spared(Spared::AsShadow)
            .like(&["npx prisma migrate diff --from-migrations m --shadow-database-url \"$DATABASE_URL\""])
            .unlike(&[
                "npx prisma migrate diff --from-migrations m --shadow-database-url postgres://localhost/shop_shadow",
                "npx prisma migrate diff --from-migrations m --shadow-database-url \"$SHADOW_DATABASE_URL\"",
            ]),
        sql("db execute", &client("").file("--file").database("--url")).valued("--schema"),
    ]),
    program("drizzle-kit").does(&[
        resets("push|push:* --force").spared(Spared::ByEnvFile).like(&["npx drizzle-kit push --force"]),
        syncs_schema("push|push:*").like(&["DATABASE_URL=postgres://prod-db/shop npx drizzle-kit push"]),
    ]),
    program("sequelize sequelize-cli").does(&[
        resets("db:drop").like(&["npx sequelize-cli db:drop"]),
        undoes_migrations("db:migrate:undo:all").like(&["npx sequelize db:migrate:undo:all"]),
    ]),
    program("typeorm typeorm*").does(&[
        resets("schema:drop").like(&["npx typeorm-ts-node-esm schema:drop -d source.ts"]),
        syncs_schema("schema:sync").like(&["DB_HOST=prod-db npx typeorm schema:sync"]),
    ]),
    program("mikro-orm").does(&[
        resets("schema:drop|schema:fresh -r|--run, migration:fresh").like(&["npx mikro-orm schema:drop --run"]),
        syncs_schema("schema:update -r|--run !--safe").like(&["DB_HOST=prod-db npx mikro-orm schema:update --run"]),
    ]),
    program("ace").does(&[resets("migration:fresh|migration:refresh|migration:reset, db:wipe|db:truncate").spared(Spared::ByEnvFile)
        .like(&["node --max-old-space-size 4096 ace migration:fresh"])]),
    program("knex kysely").does(&[undoes_migrations("migrate:rollback --all")
        .like(&["npx knex migrate:rollback --all"]).unlike(&["npx knex migrate:rollback"])]),
];
