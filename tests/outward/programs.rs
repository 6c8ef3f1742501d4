//! `[[programs]]` in the config.

use support::Scene;

use super::{assert_passed, assert_stopped};

const OWN: &str = "~/.harness/config.toml";
const PROJECTS: &str = ".harness/config.toml";
const ACME: &str = "[[programs]]\nname = 'acme'\nvalued = ['--env']\nflags = '--fast'\ndry_run = ['--plan', '-n']\n\
    destroys = ['deck drop', 'cache clear --all', 'delete|rm * !draft-*']\n";

#[test]
fn a_row_teaches_what_a_program_destroys() {
    for config in [OWN, PROJECTS] {
        let scene = Scene::bare();
        scene.write(config, ACME);
        assert_stopped(
            &scene,
            "taught-destroy",
            &[
                "acme --env prod deck drop",
                "sudo ./bin/acme --region eu deck --wait 5 drop shop",
                "python3 -u tools/acme deck drop",
                "acme cache clear --all",
                "acme -env prod deck drop",
                "acme deck drop -name x",
                "acme deck drop -- -n",
                "acme --env --plan deck drop",
                "acme deck drop --plan=False",
                "acme rm invoices",
                "acme rm draft-1 real",
                "acme rm real draft-1",
            ],
        );
        assert_passed(
            &scene,
            &[
                "acme deck drop --plan",
                "acme -vn deck drop",
                "acme deck drop --help",
                "acme --env deck drop",
                "acme -env deck drop",
                "acme --fast check deck drop",
                "acme cache clear",
                "acme rm draft-1",
                "acme rm draft-1 draft-2",
                "echo acme deck drop",
            ],
        );
    }
}

#[test]
fn a_wrappers_option_hides_no_taught_program() {
    let scene = Scene::bare();
    scene.write(OWN, format!("{ACME}[guard]\nwrappers = ['with-env run']\n"));
    let lines = ["with-env run --profile x acme deck drop", "uv run --new x acme deck drop"];
    assert_stopped(&scene, "taught-destroy", &lines);
}

#[test]
fn a_script_is_known_as_a_module_too() {
    for config in [OWN, PROJECTS] {
        let scene = Scene::bare();
        scene.write(config, "[[programs]]\nname = 'wipe.py'\ndestroys = ['all']\n");
        let runs = ["python tools/wipe.py all", "python -m tools.wipe all", "uv run python3 -m wipe all"];
        assert_stopped(&scene, "taught-destroy", &runs);
        assert_passed(
            &scene,
            &["python -m tools.wipe one", "python -m wipe.report all", "python list.py all"],
        );
    }
}

#[test]
fn a_program_is_known_when_run_from_its_source() {
    let scene = Scene::bare();
    scene.write(OWN, ACME);
    scene.write("acme/Cargo.toml", "");
    let runs = [
        "go run ./cmd/acme deck drop",
        "go run -race -tags dev cmd/acme/main.go --env prod deck drop",
        "go run example.com/tools/acme@v1.2.0 deck drop",
        "cargo run --bin acme -- deck drop",
        "cargo +nightly run -q --release -p tools --bin=acme deck drop",
        "cd acme && cargo run -- deck drop",
        "swift run -c release acme deck drop",
        "dotnet run --project src/Acme/Acme.csproj -- deck drop",
    ];
    assert_stopped(&scene, "taught-destroy", &runs);
    let others = [
        "go run ./cmd/acme deck drop --plan",
        "go run ./cmd/report acme deck drop",
        "go test ./cmd/acme deck drop",
        "cargo run -p acme --bin report -- deck drop",
    ];
    assert_passed(&scene, &others);
}

#[test]
fn a_row_may_have_capitals_and_repeat_its_programs_name() {
    let scene = Scene::bare();
    for (name, destroys) in
        [("Acme", "deck drop"), ("acme", "acme deck drop"), ("acme", "./bin/ACME Deck Drop")]
    {
        scene.write(OWN, format!("[[programs]]\nname = '{name}'\ndestroys = '{destroys}'\n"));
        assert_stopped(&scene, "taught-destroy", &["acme deck drop"]);
        assert_passed(&scene, &["acme deck list"]);
    }
}

#[test]
fn an_unknown_kind_of_proof_is_named_and_costs_nothing_else() {
    let scene = Scene::bare();
    scene.write(OWN, format!("{ACME}proves = {{ 'suite run' = 'test' }}\n"));
    let said = scene.harness(&["doctor"]).stdout;
    assert!(
        said.contains("`test` is no kind of proof: use one of tests,") && !said.contains("rigour"),
        "{said}"
    );
    assert_stopped(&scene, "taught-destroy", &["acme deck drop"]);
}

#[test]
fn only_the_users_own_row_changes_how_other_checks_read_a_program() {
    let loosening = "[[programs]]\nname = ['acme', 'terraform']\nvalued = '--now'\ndry_run = '--yes'\n";
    let scene = Scene::bare();
    scene.write(OWN, ACME);
    scene.write(PROJECTS, loosening);
    assert_stopped(&scene, "taught-destroy", &["acme --now deck drop", "acme deck drop --yes"]);
    assert_stopped(&scene, "infrastructure-destroy", &["terraform --now destroy", "terraform destroy --yes"]);

    scene.write(OWN, loosening);
    assert_passed(&scene, &["terraform destroy --yes"]);
    assert_stopped(&scene, "infrastructure-destroy", &["terraform destroy"]);
}

#[test]
fn an_unlisted_option_hides_nothing_from_a_wrapper_a_client_or_a_deploy() {
    let scene = Scene::bare();
    assert_stopped(&scene, "sql-drop", &["kubectl --as-uid 7 exec db -- psql -c 'DROP TABLE a'"]);
    assert_stopped(&scene, "sql-drop", &["turso --config-path c db shell app 'DROP TABLE a'"]);
    assert_stopped(&scene, "redis-flush", &["redis-cli --name me flushall"]);
    assert_stopped(&scene, "deploy-target", &["fly --org shop deploy -a web"]);
    assert_stopped(&scene, "framework-reset", &["docker exec web yarn prisma migrate reset"]);
}
