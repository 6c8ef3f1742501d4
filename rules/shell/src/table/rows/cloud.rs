//! Clouds, the tools that manage them, hosting platforms and forges.

use super::Wrapping::OverSsh;
use super::dangers::{BUCKET_DELETE, CLOUD_DELETE, FORGE_DELETE, INFRASTRUCTURE, MAKE_PUBLIC, PLATFORM_DELETE, SECRET_SHOWN};
use super::data::{PSQL, PSQL_OPTIONS};
use super::stores::{deletes_backups, deletes_secrets, shows_secrets};
use super::{Setting::*, *};

const FORGE_API: Http = http("-f --raw-field -F --field").files("--input").method("-X --method").headers("-H --header");

const fn deploys(forms: &'static str, platform: Platform, valued: &'static str) -> Use {
    when(forms, Deed::Deploys(platform)).valued(valued)
}

/// A client that takes statements on its input alone.
const CONSOLE: SqlClient = client("");
/// The names of variables that hold a secret.
macro_rules! secret_names {
    () => { "*KEY*|*SECRET*|*TOKEN*|*PASS*|*DATABASE_URL" };
}

pub(super) const ROWS: &[Program] = &[
    program("terraform tofu terragrunt").aimed_by(&[Workspace, AwsProfile]).spelling(Spelling::SingleDash)
        .valued("--var --var-file --target --state --replace").does(&[
            proves("apply, run-all|run apply", &[Deploy]), NOTHING_ELSE,
            when("plan, run-all|run plan", Deed::Plans).valued("--out"), when("apply, run-all|run apply", Deed::Applies),
            destroys(
                "destroy, apply --destroy|--replace, run-all|run destroy, run-all|run apply --destroy, state rm, \
                 state push --force, workspace delete --force",
                &INFRASTRUCTURE,
            ).like(&[
                "terraform -chdir=infra destroy -auto-approve", "tofu apply -destroy",
                "terraform apply -replace=aws_db_instance.main",
                "terraform plan -destroy -out gone && terraform apply gone", "terraform state rm aws_db_instance.main",
                "terragrunt run-all destroy", "terragrunt --working-dir prod destroy",
            ]).unlike(&[
                "terraform plan -destroy", "terraform apply", "terraform plan -out next && terraform apply next",
                "terraform destroy -help", "terragrunt --working-dir prod plan -out destroy",
            ]),
        ]),
    program("pulumi").aimed_by(&[AwsProfile]).valued("-s --stack -C --cwd").does(&[
        proves("up", &[Deploy]), when("preview|pre", Deed::Plans), when("up|update", Deed::Applies),
        destroys("destroy|down|dn, stack rm, state delete", &INFRASTRUCTURE)
            .like(&["pulumi -s prod destroy --yes"]).unlike(&["pulumi destroy --preview-only"]),
        shows_secrets("--show-secrets").like(&["pulumi config --show-secrets"]),
    ]),
    program("cdk aws-cdk cdktf").aimed_by(&[AwsProfile]).valued("--profile -a --app -c --context").dry_run("--no-execute")
        .does(&[
            when("diff|plan", Deed::Plans), when("deploy|apply", Deed::Applies),
            destroys("destroy", &INFRASTRUCTURE).like(&["npx cdk destroy --all"]),
        ]),
    program("serverless sls sst").valued("-s --stage -r --region").dry_run("deploy list")
        .does(&[destroys("remove", &INFRASTRUCTURE).like(&["serverless remove --stage prod"])]),
    program("cap").dry_run("-n"),
    program("sam amplify eb").aimed_by(&[AwsProfile]).dry_run("--no-execute-changeset")
        .does(&[destroys("delete|terminate", &INFRASTRUCTURE).like(&["sam delete"])]),
    program("aws-nuke").does(&[destroys("--no-dry-run", &INFRASTRUCTURE).like(&["aws-nuke -c all.yml --no-dry-run"])]),
    program("cloud-nuke").does(&[destroys("aws|gcp", &INFRASTRUCTURE).like(&["cloud-nuke aws"])]),
    program("kamal").valued("-d --destination").does(&[
        runs("app|server exec", OverSsh), destroys("remove, app|accessory remove", &PLATFORM_DELETE).like(&["kamal accessory remove db"]),
    ]),
    program("azd").does(&[destroys("down", &INFRASTRUCTURE).like(&["azd down"])]),
    program("vagrant").does(&[
        runs("ssh", OverSsh).valued("-c --command"), destroys("destroy", &INFRASTRUCTURE).like(&["vagrant destroy -f"]),
    ]),

    program("aws").aimed_by(&[AwsProfile]).dry_run("--generate-cli-skeleton|--no-execute-changeset, .. help").flags("--recursive --delete")
        .valued("--profile --region --endpoint-url --output --query --color --ca-bundle --exclude --include --acl \
            --cache-control --storage-class")
        .does(&[
            sql("rds-data|redshift-data|athena *", &client("--sql --query-string").database("--database")),
            destroys("s3api put-bucket-acl --acl=public-*", &MAKE_PUBLIC).like(&["aws s3api put-bucket-acl --bucket b --acl public-read"]),
            shows_secrets("secretsmanager get-secret-value, ssm get-parameter* --with-decryption, configure export-credentials, \
                configure get *secret*|*token, ecr get-login-password")
                .like(&["aws secretsmanager get-secret-value --secret-id shop"]).unlike(&["aws secretsmanager list-secrets"]),
            proves("s3|lambda|ecs sync|update-function-code|update-service", &[Deploy]),
            when("s3 cp|mv|sync", Deed::Copies),
            runs("ssm send-command", OverSsh).valued("--instance-ids --targets --document-name --parameters --comment"),
            halts(
                "ecs update-service --desired-count=0, autoscaling --desired-capacity=0|--max-size=0, \
                 lambda put-function-concurrency --reserved-concurrent-executions=0, ec2|rds stop-*, \
                 ecs update-container-instances-state --status=DRAINING, eks --scaling-config=*desiredSize=0*",
            ).valued("--desired-count --desired-capacity --max-size --reserved-concurrent-executions --status --scaling-config")
                .like(&["AWS_PROFILE=shop-prod aws ecs update-service --service web --desired-count 0"])
                .unlike(&["aws ecs update-service --cluster staging --service web --desired-count 0"]),
            destroys("s3 rm, s3 rb, s3 mv s3://* * --recursive, s3 sync * .. s3://* --delete", &BUCKET_DELETE).spared(Spared::AsStandIn).like(&[
                "aws --profile prod s3 rm s3://uploads --recursive", "aws s3 rb s3://uploads --force",
                "aws s3 sync --acl private empty/ s3://uploads --delete",
            ]).unlike(&[
                "aws s3 rm s3://uploads --recursive --dryrun", "aws s3 sync dist/ s3://site",
                "aws --endpoint-url http://localhost:4566 s3 rb s3://uploads",
            ]),
            destroys(
                "* delete-*|terminate-*|purge-*|batch-delete-*|deregister-image|schedule-key-deletion|close-account \
                 !delete-message*|delete-item|delete-tags|delete-change-set|terminate-session, \
                 route53 --change-batch=*\"DELETE\"*, s3api put-bucket-lifecycle* --lifecycle-configuration=*\"Expiration\"*",
                &CLOUD_DELETE,
            ).spared(Spared::AsStandIn).like(&[
                "aws rds delete-db-instance --db-instance-identifier main",
                "aws --cli-read-timeout 5 ec2 terminate-instances --instance-ids i-1",
            ]).unlike(&[
                "aws ec2 terminate-instances --instance-ids i-1 --dry-run", "aws rds delete-db-instance help",
                "aws sqs delete-message --receipt-handle h", "aws cloudformation delete-stack --stack-name shop-test",
            ]),
        ]),
    program("gcloud").aimed_by(&[GcpProject])
        .valued("--project --account --configuration --zone --region --format --filter --verbosity").does(&[
        sql("sql connect", &CONSOLE),
        shows_secrets("secrets versions access !--out-file, auth .. print-*-token").like(&["gcloud secrets versions access latest --secret shop"]),
        runs_after_one("compute ssh", OverSsh).valued("--command"),
        destroys("sql backups restore", &dangers::DROP_DATABASE).like(&["gcloud sql backups restore 7 --restore-instance main"]),
        when("compute scp, storage cp|mv|rsync", Deed::Copies),
        halts(".. resize --size=0|--num-nodes=0, .. update --max-instances=0|--scaling=0, .. instances|versions stop")
            .valued("--size --num-nodes --max-instances --scaling")
            .like(&["gcloud --project shop-prod container clusters resize main --num-nodes 0"]),
        destroys("storage rm, storage rsync --delete-unmatched-destination-objects", &BUCKET_DELETE)
            .like(&["gcloud storage rm -r gs://uploads"]),
        destroys(".. delete|destroy|*-delete|delete-*|purge !configurations|list|describe|deploy|create|logs|*@sha256:*, \
            pubsub subscriptions seek", &CLOUD_DELETE)
            .spared(Spared::AsStandIn)
            .like(&["gcloud --project shop sql instances delete main", "gcloud secrets delete config"])
            .unlike(&["gcloud config configurations delete old"]),
    ]),
    program("gsutil").aimed_by(&[GcpProject]).valued("-o -h -u -x").flags("-?").dry_run("rsync -n")
        .does(&[
            when("cp|mv|rsync", Deed::Copies),
            destroys("iam|acl ch allUsers:*|AllUsers:* !-d", &MAKE_PUBLIC).like(&["gsutil iam ch allUsers:objectViewer gs://uploads"]),
            destroys("rm, rb, rsync * gs://* -d", &BUCKET_DELETE).like(&["gsutil -m rm -r gs://uploads"]),
        ]),
    program("bq").aimed_by(&[GcpProject]).valued("--project_id --location").does(&[
        sql("query", &client("").host("--project_id").operands(Operands::Sql)),
        destroys("rm, load|query --replace, cp -f", &CLOUD_DELETE).spared(Spared::AsStandIn).like(&["bq rm -r -f shop"]),
    ]),
    program("az").valued("-n --name -g --resource-group --subscription -o --output --query").does(&[
        shows_secrets("keyvault secret show !--query, keyvault secret show --query=value, account get-access-token, \
            storage account keys list, storage account show-connection-string").like(&["az keyvault secret show -n shop"]),
        proves("webapp|functionapp|containerapp up|deploy|update", &[Deploy]),
        runs("vm run-command invoke", OverSsh).valued("--command-id --scripts"),
        halts("webapp|functionapp|vm|aks stop|deallocate, .. scale|update --node-count=0|--new-capacity=0|--max-replicas=0")
            .valued("--node-count --new-capacity --max-replicas").like(&["az webapp stop -g shop-prod -n web"]),
        destroys(".. delete|delete-*|purge !config, storage .. clear|remove, storage blob sync !--delete-destination=false", &CLOUD_DELETE).spared(Spared::AsStandIn)
            .like(&["az group delete -n shop --yes"]).unlike(&["az group list"]),
    ]),
    program("doctl hcloud linode-cli scw oci vultr-cli openstack ibmcloud")
        .does(&[
            destroys(".. delete|rm|terminate|rebuild !context|auth", &CLOUD_DELETE).like(&["doctl compute droplet delete web"]),
            halts(".. stop|shutdown|poweroff|power-off").like(&["hcloud server poweroff prod-web"]),
        ]),
    program("s3cmd s5cmd mc b2").does(&[
        when("put|cp|sync", Deed::Copies),
        destroys("rm|del, rb, mirror --remove, sync .. *://* --delete|--delete-removed, delete-bucket, bucket delete", &BUCKET_DELETE)
            .like(&["s3cmd del s3://uploads/a", "mc mirror --remove dist/ shop/uploads"]).unlike(&["mc mirror dist/ shop/site"]),
    ]),
    program("azcopy")
        .does(&[destroys("remove|rm, sync --delete-destination", &BUCKET_DELETE).like(&["azcopy rm https://shop.blob.core.windows.net/uploads"])]),
    program("rclone").valued("--config --include --exclude --transfers").flags("-P -v").dry_run("-n").does(&[
        when("copy|copyto|move|moveto", Deed::Copies),
        destroys("purge|delete|deletefile|cleanup .. *:*, sync * *:*, move|moveto *:* *", &BUCKET_DELETE).unless("--backup-dir")
            .like(&["rclone purge drive:backups", "rclone move drive:photos ."])
            .unlike(&["rclone sync -n . drive:backups", "rclone copy drive:photos ."]),
    ]),

    program("heroku").valued("-a --app -r --remote --confirm").does(&[
        runs("run", OverSsh), when("ps|releases", Deed::ShowsDeploys), sql("pg:psql", &PSQL.host("-a --app"))
            .valued(PSQL_OPTIONS),
        halts("ps:scale|scale|dyno:scale .. *=0|*=0:*, maintenance:on").like(&["heroku ps:scale web=0 -a shop-prod"]),
        shows_secrets(concat!("config|auth:token|pg:credentials:url, config:get ", secret_names!()))
            .like(&["heroku config -a shop"]).unlike(&["heroku config:get LOG_LEVEL", "heroku config -a shop | cut -d: -f1"]),
        deletes_backups("pg:backups:delete").like(&["heroku pg:backups:delete b101"]),
        deletes_secrets("config:unset|config:remove").spared(Spared::OffProduction)
            .like(&["heroku config:unset STRIPE_KEY -a shop-prod"]),
        destroys("apps:destroy|destroy|apps:delete, pg:reset, addons:destroy|addons:remove, pg:backups:restore, pg:copy, pg:push",
            &PLATFORM_DELETE)
            .like(&["heroku pg:reset DATABASE -a shop --confirm shop"]).unlike(&["heroku logs -a shop"]),
    ]),
    program("fly flyctl").valued("-a --app -c --config -t --access-token").dry_run("--build-only").does(&[
        runs("ssh console", OverSsh)
            .valued("-C --command -u --user -r --region"), when("status|releases", Deed::ShowsDeploys),
        deploys("deploy", Platform::Fly,
        "-i --image -e --env --strategy --dockerfile --build-arg --build-secret --build-target \
            --image-label --wait-timeout --regions --vm-size"),
        sql("postgres|pg|mpg connect", &CONSOLE.host("-a --app")), shows_secrets("auth token").like(&["fly auth token"]),
        halts("scale count 0|*=0, machine|machines|m stop, apps suspend").like(&["fly scale count 0 -a shop-prod"]),
        destroys("sftp put *.db|*.sqlite|*.sqlite3 * !/tmp/*", &dangers::REMOTE_OVERWRITE).like(&["fly sftp put app.db /data/app.db"]),
        deletes_secrets("secrets unset").like(&["fly secrets unset STRIPE_KEY"]),
        destroys(
            "destroy, apps|app destroy|delete|rm|remove, volumes|volume|vol|v destroy|delete|rm, \
             postgres|pg|mpg|redis|storage destroy",
            &PLATFORM_DELETE,
        ).like(&["fly apps destroy shop -y", "flyctl volumes destroy vol_1"]).unlike(&["fly apps list"]),
    ]),
    program("vercel vc").dry_run("-v|-h|--version").flags("--prod --prebuilt -y")
        .valued("--cwd -t --token -S --scope -T --team -n --name --project -e --env -b --build-env -m --meta --target -A \
            --local-config -Q --global-config --regions --archive")
        .does(&[
            runs("env run", AFTER_DASHES), deploys("", Platform::Vercel, ""), takes("link", "-p"), when("ls|list|inspect", Deed::ShowsDeploys),
            deletes_secrets("env rm|remove").like(&["vercel env rm STRIPE_KEY production"]),
            destroys("remove|rm, project|projects|domains|dns remove|rm, blob store remove|rm", &PLATFORM_DELETE)
                .like(&["vercel rm shop --yes"]).unlike(&["vercel env ls"]),
        ]),
    program("netlify ntl netlify-cli").does(&[
        deploys("deploy", Platform::Netlify, "--cwd -s --site -d --dir -a --auth -m --message --filter"),
        shows_secrets(concat!("env:list --plain|--json, env:get ", secret_names!())).like(&["netlify env:list --plain"]),
        deletes_secrets("env:unset|env:delete").like(&["netlify env:unset STRIPE_KEY"]),
        takes("link", "--id --name"), destroys("sites:delete", &PLATFORM_DELETE).like(&["netlify sites:delete shop"]),
    ]),
    program("wrangler").valued("-c --config -e --env --cwd").does(&[
        deploys("deploy|publish, pages|versions deploy|publish", Platform::Cloudflare,
        "--name --project-name --branch --var"),
        proves("publish", &[Deploy]), sql("d1 execute", &client("--command").file("--file")),
        deletes_secrets("secret delete").like(&["wrangler secret delete STRIPE_KEY"]),
        destroys("delete, d1|queues|vectorize|kv:namespace|kv:bulk delete, \
            r2|kv|pages bucket|namespace|bulk|project delete, d1 time-travel restore", &PLATFORM_DELETE)
            .unless("--local").like(&["npx wrangler d1 delete shop", "wrangler r2 bucket delete uploads"])
            .unlike(&["wrangler delete --dry-run"]),
    ]),
    program("firebase firebase-tools").aimed_by(&[GcpProject]).valued("-P --project --token").does(&[
        deploys("deploy|hosting:channel:deploy", Platform::Firebase, "--only --except -m --message -c --config --account"),
        destroys(
            "firestore:delete, firestore:databases:delete, database:remove, database:set /, functions:delete, \
             hosting:disable, hosting:sites:delete",
            &PLATFORM_DELETE,
        ).spared(Spared::AsStandIn).like(&["firebase firestore:delete --all-collections"]),
    ]),
    program("supabase").does(&[
        sql("db query", &client("").file("-f --file").database("--db-url").operands(Operands::Sql)),
        resets("db reset, stop --no-backup").like(&["supabase db reset --linked"]),
        deletes_secrets("secrets unset").like(&["supabase secrets unset STRIPE_KEY"]),
        shows_secrets("projects api-keys").like(&["supabase projects api-keys"]),
        destroys("projects delete, storage rm, branches delete main|prod*", &PLATFORM_DELETE).like(&["supabase projects delete shop"]),
    ]),
    program("railway").valued("-e --environment -s --service").does(&[
        runs("run", AFTER_DASHES), runs("ssh", OverSsh), proves("up", &[Deploy]), sql("connect", &CONSOLE.host("-e --environment")),
        halts("down").like(&["railway down -e production"]),
        shows_secrets("variables|variable|vars !--set*|set|delete").like(&["railway variables --kv"]).unlike(&["railway variables --set A=1"]),
        destroys("delete, volume|environment delete", &PLATFORM_DELETE).like(&["railway volume delete"]),
    ]),
    program("dokku").does(&[destroys("*:destroy", &PLATFORM_DELETE).spared(Spared::ByName).like(&["dokku postgres:destroy db"])]),
    program("shopify").does(&[destroys("theme delete, theme push --live|--allow-live !--nodelete|-n|--only|-o", &PLATFORM_DELETE)
        .like(&["shopify theme push --live"])]),
    program("convex").does(&[destroys("import --replace|--replace-all", &PLATFORM_DELETE).like(&["npx convex import --replace a.zip"])]),
    program("hdfs hadoop databricks").does(&[destroys("dfs|fs --rm|--rmr, fs rm", &BUCKET_DELETE).like(&["hdfs dfs -rm -r /data"])])
        .spelling(Spelling::SingleDash),
    program("gh-pages surge").does(&[proves("", &[Deploy])]),

    // Letters such as `-d`, `-m` and `-s` take a value in some subcommands only.
    program(crate::table::FORGES).role(Role::Plain).flags("--paginate --draft --fill --web --approve")
        .valued("-R --repo -t --title -b --body -F --body-file -n --notes --notes-file --description --desc \
            --message --subject --add -H --head -B --base --source-branch --target --label --assignee --reviewer \
            -X --method -q --jq --json --hostname")
        .does(&[
            when("gist|snippet create|new, release upload", Deed::Uploads),
            when("api", Deed::Requests(&FORGE_API)).valued("--cache"),
            when(".. create|merge|close|comment|delete|edit|review", Deed::Sends),
            proves("pr|mr create", &[PullRequest, Push]).valued("-l -a -r -s").like(&["gh -R team/app pr create --fill"]),
            proves("pr|mr merge", &[Merge, Push]), proves("issue create", &[Issue]).valued("-l -a"),
            proves("release create", &[Release]), proves("repo create --push", &[Push]),
            proves("* comment|note", &[Message]).valued("-m"), proves("* review", &[Message]),
            proves("* close -c|--comment", &[Message]).valued("-c --comment"),
            takes("* list|ls, search", "-s --state -S --search -L --limit -l -a"),
            deletes_secrets("secret|variable|ssh-key|gpg-key delete|remove").like(&["gh secret delete DEPLOY_TOKEN"]),
            destroys("auth token, auth status --show-token", &SECRET_SHOWN).spared(Spared::Unseen)
                .like(&["gh auth token"]).unlike(&["GH_TOKEN=$(gh auth token) ./release"]),
            destroys(
                "repo edit|update --visibility=public|--public, repo create --public --push, \
                 api -X=PATCH|-X=PUT|--method=PATCH|--method=PUT -*=private=false|-*=visibility=public",
                &MAKE_PUBLIC,
            ).valued("--visibility")
                .like(&["gh repo edit --visibility public", "gh api -X PATCH repos/team/app -F private=false"])
                .unlike(&["gh repo edit --visibility private", "gh repo list --visibility public"]),
            destroys(
                "repo delete|transfer, repo sync --force, api .. */git/refs/* -*=force=true, release delete, release delete-asset, issue delete, gist delete, project delete, \
                 api -X=DELETE|-X=delete|--method=DELETE|--method=delete \
                 !*/labels/*|*/reactions/*|*/comments/*|*/caches*|*/requested_reviewers|*/assignees|*/sub_issue",
                &FORGE_DELETE,
            ).like(&["gh repo delete team/app --yes", "gh release delete v1.0.0", "gh api -X DELETE repos/team/app"])
                .unlike(&[
                "gh api repos/team/app", "gh api --method DELETE repos/team/app/issues/1/labels/bug",
                "gh cache delete --all",
            ]),
        ]),
    program("gt").does(&[proves("submit", &[PullRequest, Push])]),
    program("bd").does(&[proves("create", &[Issue])]),
];
