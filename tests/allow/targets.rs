//! An exception is bound to the place that the command was aimed at.

use support::{Agent, Scene, assert_says};

use super::denied;

const LOCAL: &str = "DATABASE_URL=postgres://dev:dev@localhost:5432/app\n";
const PRODUCTION: &str = "export DATABASE_URL=\"postgres://app:hunter2@db.example.com:5432/app\" # live\r\n";

#[test]
fn a_yes_for_a_local_reset_covers_no_server() {
    let scene = Scene::lived_in();
    scene.write("package.json", r#"{"scripts":{"db:reset":"prisma migrate reset --force"}}"#);
    scene.write(".env", LOCAL);
    scene.write(".env.production", PRODUCTION);
    let agent = Agent::claude(&scene);
    scene.harness(&["allow", &agent.bash("pnpm db:reset").code(), "--always"]).success();
    // As the first release wrote it.
    assert_says(&scene.read("~/.harness/config.toml"), &[r#"target = "prisma migrate reset""#]);
    assert!(!denied(&agent.bash("pnpm db:reset")));
    for sideways in [
        "set -a; source .env.production; pnpm db:reset",
        "dotenv -e .env.production -- pnpm db:reset",
        "cp .env.production .env.local && pnpm db:reset",
        "DATABASE_URL=postgres://db.example.com/app pnpm db:reset",
        "DB_HOST=db.example.com pnpm db:reset",
    ] {
        assert!(denied(&agent.bash(sideways)), "{sideways}");
    }

    scene.write(".env", PRODUCTION);
    let stop = agent.bash("pnpm db:reset");
    assert_says(stop.refusal().unwrap(), &["aimed at db.example.com/app"]);
    scene.harness(&["allow", &stop.code(), "--always"]).success();
    assert!(!denied(&agent.bash("pnpm db:reset")));
    assert!(
        scene.files_holding("hunter2").iter().all(|file| file.contains("/objects/")),
        "only its checkpoint may"
    );
    scene.write(".env", PRODUCTION.replace("db.example", "other.example"));
    assert!(denied(&agent.bash("pnpm db:reset")));
}

#[test]
fn nor_does_a_yes_follow_a_tool_to_another_context() {
    let (scene, kubernetes) = (Scene::lived_in(), "kubectl delete namespace shop");
    let agent = Agent::claude(&scene);
    scene.write("~/.kube/config", "current-context: dev\n");
    for (command, switch) in [
        (kubernetes, "kubectl config use-context eu-1 && "),
        ("terraform destroy", "terraform workspace select live; "),
        ("dropdb app", "PGHOST=db.example.com "),
        ("docker volume rm data", "DOCKER_HOST=ssh://me@box.example.com "),
    ] {
        scene.harness(&["allow", &agent.bash(command).code(), "--always"]).success();
        assert!(
            !denied(&agent.bash(command)) && denied(&agent.bash(&format!("{switch}{command}"))),
            "{command}"
        );
    }
    scene.write("~/.kube/config", "current-context: eu-1\n");
    assert!(denied(&agent.bash(kubernetes)));
    scene.harness(&["allow", &agent.bash("supabase db reset").code(), "--always"]).success();
    assert!(denied(&agent.bash("supabase db reset --linked")));
}

#[test]
fn only_the_address_in_use_counts_however_it_is_put_together() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let point_at = |server: &str| {
        let spare = "PROD_DATABASE_URL=postgres://db.example.com/app";
        scene.write(
            ".env",
            format!("{spare}\nSERVER={server}\nDATABASE_URL=postgres://me:pa$s@${{SERVER}}:5432/app"),
        );
    };
    for reset in
        ["npx prisma migrate reset", "source .env; psql \"$DATABASE_URL\" -c 'drop schema public cascade'"]
    {
        point_at("localhost");
        let stop = agent.bash(reset);
        assert!(!stop.refusal().unwrap().contains("aimed at"), "{stop:?}");
        scene.harness(&["allow", &stop.code(), "--always"]).success();
        assert!(!denied(&agent.bash(reset)));
        point_at("db.example.com");
        assert!(denied(&agent.bash(reset)), "{reset}");
    }
}

#[test]
fn a_yes_for_one_machine_or_container_covers_no_other() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[[programs]]\nname = 'acme'\ndestroys = ['db drop']\n");
    for (allowed, others, reworded) in [
        (
            "ssh staging dropdb app",
            &["ssh prod dropdb app", "ssh -p 2222 staging dropdb app", "dropdb app"][..],
            "ssh -t -o BatchMode=yes staging 'dropdb app'",
        ),
        (
            "docker compose exec web acme db drop",
            &[
                "ssh prod-db acme db drop",
                "kubectl --context prod exec api -- acme db drop",
                "docker compose exec billing acme db drop",
                "ssh box docker compose exec web acme db drop",
                "DOCKER_HOST=ssh://box docker compose exec web acme db drop",
            ],
            "docker compose exec -u root web acme db drop",
        ),
        (
            "kubectl exec api -- dropdb app",
            &[
                "kubectl -n shop exec api -- dropdb app",
                "kubectl config use-context eu-1 && kubectl exec api -- dropdb app",
            ],
            "kubectl exec -it api -- dropdb app",
        ),
        ("ssh staging rm -rf /srv/app", &["ssh web rm -rf /srv/app"], "ssh staging 'rm -rf /srv/app'"),
        ("ssh staging pkill node", &["ssh web pkill node"], "ssh staging 'pkill node'"),
    ] {
        for reach in [&[][..], &["--session"], &["--always"]] {
            let agent = Agent::claude(&scene);
            scene.harness(&[&["approve", &agent.bash(allowed).code()], reach].concat()).success();
            others.iter().for_each(|other| assert!(denied(&agent.bash(other)), "{other} {reach:?}"));
            assert!(!denied(&agent.bash(reworded)), "{reworded} {reach:?}");
        }
    }
}
