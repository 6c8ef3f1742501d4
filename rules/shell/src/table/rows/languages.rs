//! The JVM, .NET, Ruby, PHP, Elixir and the other languages.

use super::Language::*;
use super::Wrapping::Here;
use super::*;

const GEMS: Registry = Registry { name: "gem", hosts: "rubygems.org", manifest: "", look_up: "gem search" };
const COMPILING: Tasks = tasks().runs_all(true).compiles(true);
const MIGRATION_PLUGIN: Use = resets(".. *flyway*:clean|*flywayClean|*dropAll|*dropDatabase|*dropDb|*resetDatabase|*resetDb").called("mvn");
const RAILS_RESET: Use = resets(
    ".. db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:migrate:reset|db:schema:load|\
     db:structure:load|db:seed:replant",
).called("rails");
const RAILS_UNDO: Use = undoes_migrations(".. db:migrate .. VERSION=0").called("rails");
/// A development container that has the project's own tools as its subcommands.
pub(super) const RUNS_PHP_TOOLS: Use = runs("", Wrapping::Only("artisan php composer phpunit pest drush wp npm npx yarn"));
/// The options with which `rake` and `rails` only show their tasks.
const LISTS_TASKS: &str = "-T|-D|--tasks|--describe|--prereqs|--where";

pub(super) const ROWS: &[Program] = &[
    program("mvn mvnw").language(Some(Java)).tasks(Some(&COMPILING.testing("verify package install")))
        .valued("-f --file -pl --projects -P -D -s -T").caches(".m2/repository")
        .does(&[MIGRATION_PLUGIN.like(&["mvn flyway:clean"]).unlike(&["mvn clean install"])])
        .prints(&[tests("maven").piecemeal(true).compiles(true).idle("Tests are skipped.|No tests to run.|*: No tests were executed!*")
            .tally("Tests run: {n}, Failures: {n}, Errors: {n}, Skipped: {n}")
            .fail("*<<< FAILURE!*|*<<< ERROR!*|*: There are test failures*")]),
    // It gives counts only when a test fails. A pass is the task's name in a build that succeeds.
    program("gradle gradlew").language(Some(Java)).tasks(Some(&COMPILING.testing("build check"))).dry_run("-m")
        .valued("-p -P -D -x --exclude-task --tests").caches(".gradle/caches")
        .does(&[
            MIGRATION_PLUGIN.like(&["./gradlew :api:flywayClean"]),
            // Tests on a device end by uninstalling the app.
            super::machines::clears_app(".. uninstall*|*:uninstall*|*connected*AndroidTest|*connectedCheck|cAT")
                .unless("-P=*leaveApksInstalledAfterRun=true").like(&["./gradlew uninstallDebug", "./gradlew connectedAndroidTest"])
                .unlike(&["ANDROID_SERIAL=emulator-5554 ./gradlew connectedAndroidTest"]),
        ])
        .prints(&[tests("gradle").piecemeal(true).compiles(true).idle("> Task :test NO-SOURCE|> Task :test SKIPPED")
            .tally("{n} tests completed, *|{n} test completed, *")
            .fail("> Task *:test FAILED|* > * FAILED|> There were failing tests*")
            .pass("> Task *:test|> Task *:test UP-TO-DATE|> Task *:test FROM-CACHE")]),
    program("sbt").tasks(Some(&COMPILING)).caches(".ivy2/cache").does(&[proves("test", BUILT_TESTS)]),
    program("junit testng").does(TESTS),
    program("ktlint").does(LINTS),

    program("dotnet dotnet-ef").language(Some(DotNet)).caches(".nuget/packages")
        .launcher(Some(&launcher("-c --configuration -f --framework -lp --launch-profile").named_by("--project")))
        .does(&[
            proves("test", BUILT_TESTS), proves("build|publish-aot|run", BUILD), NOTHING_ELSE,
            resets(".. database drop").like(&["dotnet ef database drop -f"]),
            undoes_migrations(".. database update 0").like(&["dotnet ef database update 0"]),
            destroys("nuget delete", &dangers::UNPUBLISH).like(&["dotnet nuget delete App 1.0.0"]),
        ])
        .prints(&[tests("dotnet").piecemeal(true).compiles(true)
            .idle("No test is available*|No test matches*|Test run summary: Zero tests ran*")
            .tally("Passed! - Failed: *|Failed! - Failed: *|Skipped! - Failed: *|Test summary: total: *")
            .fail("Test Run Failed.|Test run summary: Failed!*").pass("Test Run Successful.|Test run summary: Passed!*")]),

    program("ruby").interpreter(Some(&interpreter("-e").own("-c").grammar(Language::Ruby))).valued("-r -I -C -E").flags("-?"),
    program("perl").interpreter(Some(&interpreter("-e -E").own("-c").grammar(Language::Perl))).valued("-m -M -I -C").flags("-?"),
    program("bundle").caches(".bundle/cache").generates("Gemfile.lock").does(&[runs("exec", Here)]),
    program("gem").does(&[
        when("push", Deed::Publishes(&GEMS)).valued("--otp").like(&["gem push app-1.0.0.gem"]),
        when("search|info|list|fetch", Deed::LooksUp(&GEMS)),
        destroys("yank !--undo", &dangers::UNPUBLISH).like(&["gem yank app -v 1.0.0"]),
    ]),
    program("rails").valued("-e --environment").dry_run(LISTS_TASKS).does(&[
        when("runner|r|console|c", Deed::Evaluates(Language::Ruby)),
        super::stores::shows_secrets("credentials:show").like(&["bin/rails credentials:show"]),
        proves("test", &[Tests]), sql("dbconsole", &client("").database("-e --environment")),
        RAILS_RESET.like(&["bin/rails db:drop db:create"])
            .unlike(&["RAILS_ENV=test bin/rails db:reset", "bin/rails db:migrate db:test:prepare"]),
        RAILS_UNDO.like(&["bin/rails db:migrate VERSION=0"]),
    ]),
    program("rake").tasks(Some(&tasks().runs_all(true).has_default(true))).valued("-C -f").dry_run(LISTS_TASKS).does(&[
        RAILS_RESET.like(&["bundle exec rake db:reset RAILS_ENV=production"]).unlike(&["rake -T db:drop"]),
        RAILS_UNDO.like(&["rake db:migrate VERSION=0"]),
    ]),
    program("rspec").language(Some(Ruby)).does(TESTS)
        .prints(&[tests("rspec").idle("No examples found.").tally("{n} example*, {n} failure*").fail("Failed examples:")]),
    program("minitest").language(Some(Ruby)).does(TESTS).prints(&[tests("minitest").tally("{n} runs, {n} assertions, *")]),
    program("test-unit").does(TESTS).prints(&[tests("test-unit").tally("{n} tests, {n} assertions, *")]),
    program("cucumber behat phpspec nunit xunit qunit").does(TESTS),
    program("rubocop standardrb").language(Some(Ruby)).does(LINTS).prints(&[dialect("rubocop", Lint)
        .fail("* inspected, {+} offense* detected|* inspected, {+} offense* autocorrectable|*.rb:{n}:{n}: {w}: {w}/{w}: *")
        .pass("* inspected, no offenses detected*")]),
    program("srb").does(&[proves("", &[Types]).called("sorbet")]),

    program("php").interpreter(Some(&interpreter("-r").own("-l -S").grammar(Language::Php))).valued("-c -d").flags("-?"),
    program("composer").tasks(Some(&tasks())).valued("-d --working-dir").caches(".composer/cache").generates("composer.lock")
        .does(&[runs("exec", Here)]),
    program("artisan").does(&[
        when("tinker", Deed::Evaluates(Language::Php)).valued("--execute"),
        proves("test", &[Tests]),
        destroys("queue:clear|queue:flush|horizon:clear", &dangers::QUEUE_DELETE).spared(Spared::OffProductionData)
            .like(&["php artisan queue:clear --env=production"]),
        resets(".. migrate:fresh, .. migrate:refresh, .. migrate:reset, .. db:wipe").spared(Spared::ByEnvFile)
            .like(&["php artisan migrate:fresh --seed", "sail artisan migrate:fresh", "ddev artisan migrate:fresh"])
            .unlike(&["php artisan migrate:fresh --env=testing"]),
    ]),
    program("sail").does(&[RUNS_PHP_TOOLS, super::machines::DOWN_WITH_VOLUMES.like(&["sail down -v"])]),
    program("console symfony").does(&[
        resets(".. doctrine:database:drop|d:d:d, .. doctrine:schema:drop --force|-f, .. doctrine:fixtures:load !--append")
            .like(&["php bin/console doctrine:database:drop --force"]),
        syncs_schema(".. doctrine:schema:update|d:s:u --force|-f")
            .like(&["php bin/console doctrine:schema:update --force --env=prod"])
            .unlike(&["php bin/console doctrine:schema:update --dump-sql --env=prod"]),
    ]),
    program("wp").does(&[resets("db reset|drop|clean|import, site empty").like(&["wp db reset --yes"])]),
    program("phinx").valued("-t").does(&[undoes_migrations("rollback -t=0").like(&["vendor/bin/phinx rollback -t 0"])]),
    program("drush").does(&[resets("sql:drop|sql-drop").like(&["drush sql:drop"])]),
    program("phpunit paratest").language(Some(Php)).does(TESTS).prints(&[tests("phpunit").idle("No tests executed!")
        .tally("OK ({n} test*|Tests: {n}, Assertions: *").fail("FAILURES!|ERRORS!|An error occurred inside PHPUnit.")]),
    program("pest").language(Some(Php)).does(TESTS).prints(&[tests("pest").tally("Tests: *({n} assertions)")]),
    program("phpstan psalm").language(Some(Php)).does(CHECKS_TYPES),
    program("phpcs").does(LINTS),

    program("mix").language(Some(Elixir)).tasks(Some(&tasks())).caches(".hex/packages")
        .does(&[
            proves("test", BUILT_TESTS).called("exunit"), proves("credo", &[Lint]).called("credo"),
            proves("check|dialyzer", &[Types]).called("dialyzer"), proves("compile", &[Build]),
            resets(".. ecto.drop, .. ecto.reset").like(&["mix ecto.reset"]).unlike(&["MIX_ENV=test mix ecto.reset"]),
            undoes_migrations("ecto.rollback --all").like(&["mix ecto.rollback --all"]),
        ])
        // The lines with `Result:` are those of Elixir 1.20 and later.
        .prints(&[tests("exunit").idle("There are no tests to run")
            .tally("{n} test*, {n} failure*|{n} doctest*, {n} failure*|{n} propert*, {n} failure*|\
                Result: {n} passed*|Result: {n}/{n} passed*|Result: 0 tests|Result: 0 tests, *")]),
    program("elixir").interpreter(Some(&interpreter("").own("-e"))),
    program("flutter dart").caches(".pub-cache").does(&[proves("test", BUILT_TESTS), proves("analyze", &[Lint, Types]), proves("build", BUILD)]),
    program("forge").does(&[proves("test", &[Tests])]),
    program("prove").does(TESTS)
        .prints(&[tests("prove").idle("Result: NOTESTS").fail("Result: FAIL").pass("All tests successful.")]),
    program("bats busted").does(TESTS),
    program("shellcheck")
        .does(LINTS).prints(&[dialect("shellcheck", Lint).fail("https://www.shellcheck.net/wiki/SC{n} -- *")]),
    program("hadolint yamllint actionlint tflint").does(LINTS),
];
