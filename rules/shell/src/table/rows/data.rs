//! Databases, queues and migration tools.

use super::Operands::{DatabaseThenSql, FileThenSql};
use super::Role::NoRunner;
use super::dangers::{DROP_DATABASE, QUEUE_DELETE};
use super::{Setting::*, *};

pub(super) const PSQL: SqlClient = client("-c --command").file("-f --file").database("-d --dbname").host("-h --host");
pub(super) const PSQL_OPTIONS: &str = "-U --username -p --port -v --set --variable -o --output -P --pset -F -R -L";
const SQLITE: Use = sql("", &client("-cmd -c -s -e").file("-init -f").operands(FileThenSql))
    .valued("-separator -newline -nullvalue -vfs");

const fn drops(forms: &'static str) -> Use {
    destroys(forms, &DROP_DATABASE)
}

pub(super) const ROWS: &[Program] = &[
    program("psql pgcli usql").aimed_by(&[PgHost]).role(NoRunner).valued(PSQL_OPTIONS).does(&[sql("", &PSQL)]),
    program("mysql mariadb mycli mysqlsh").aimed_by(&[MysqlHost]).role(NoRunner).valued("-u --user -P --port -S --socket")
        .does(&[sql("", &client("-e --execute --init-command").database("-D --database").host("-h --host").mysql(true))]),
    program("sqlite3 sqlite duckdb litecli").role(NoRunner).spelling(Spelling::SingleDash).dry_run("--readonly")
        .does(&[SQLITE]),
    program("sqlite-utils").does(&[SQLITE, drops("drop-table !/tmp/*").like(&["sqlite-utils drop-table app.db users"])]),
    program("sqlcmd").valued("-U -P -o").does(&[sql("", &client("-Q -q").file("-i").database("-d").host("-S"))]),
    program("clickhouse-client clickhouse").valued("-u --user --password --port").dry_run("--readonly").does(&[
        sql("", &client("-q --query").file("--queries-file").database("-d --database").host("-h --host").mysql(true)),
    ]),
    program("cockroach").valued(PSQL_OPTIONS)
        .does(&[sql("sql", &SqlClient { sql: "-e --execute", ..PSQL.database("-d --database --url") })]),
    program("cqlsh").valued("-u -p").does(&[sql("", &client("-e --execute").file("-f --file").database("-k --keyspace"))]),
    program("snowsql snow trino presto").does(&[sql("", &client("-q --query --execute").file("-f --filename --file").database("-d --dbname"))]),
    program("sqlplus sqlcl").does(&[sql("", &client(""))]),
    program("cypher-shell").valued("-u -p")
        .does(&[sql("", &client("").file("-f --file").database("-d --database").host("-a --address").operands(Operands::Sql))]),
    program("turso").does(&[
        sql("db shell", &client("").operands(DatabaseThenSql)),
        drops("db|group destroy").like(&["turso db destroy app --yes"]),
    ]),
    program("redis-cli valkey-cli keydb-cli").does(&[when("", Deed::Redis)])
        .valued("-h -p -s -a -u -n -r -i -d -t --user --pass --cacert --cert --key --sni --pattern")
        .flags("-c -x -2 -3 --raw --csv --tls --scan"),
    program("mongosh mongo").does(&[when("", Deed::Mongo)])
        .valued("--eval -f --file --host --port -u --username -p --password --authenticationDatabase"),

    program("createdb").aimed_by(&[PgHost]).role(NoRunner).valued("-h --host -p --port -U --username -O --owner -T --template -E --encoding")
        .does(&[when("*", Deed::MakesDatabase)]),
    program(crate::DRIVER),
    program("dropdb").aimed_by(&[PgHost]).role(NoRunner).valued("-h --host -p --port -U --username --maintenance-db")
        .does(&[drops("*")
            .spared(Spared::ByName)
            .like(&["dropdb -h db --if-exists app"]).unlike(&["dropdb -U postgres app_test", "dropdb --help"])]),
    program("mysqladmin mariadb-admin").aimed_by(&[MysqlHost]).valued("-h --host -P --port -u --user -S")
        .does(&[drops(".. drop").spared(Spared::ByName)
            .like(&["mysqladmin -u root drop shop"]).unlike(&["mysqladmin status"])]),
    program("pg_restore").aimed_by(&[PgHost]).valued("-d --dbname -h -p -U -F -j -n -t").does(&[
        drops("-c|--clean -d|--dbname !-d=*_test|--dbname=*_test")
            .like(&["pg_restore --clean -d app old.dump"]).unlike(&["pg_restore --list old.dump"]),
        syncs_schema("-d=*prod*|--dbname=*prod*|-h=*prod*|--host=*prod* !-c|--clean")
            .like(&["pg_restore -h prod-db -d shop old.dump"]).unlike(&["pg_restore -d shop prod.dump"]),
    ]),
    program("pg_dropcluster pg_resetwal").dry_run("-n").does(&[drops("*").like(&["pg_dropcluster 16 main"])]),
    program("mongorestore")
        .does(&[drops("--drop").like(&["mongorestore --drop -h db dump/"]).unlike(&["mongorestore --drop --dryRun"])]),
    program("mongoimport").does(&[drops("--drop").like(&["mongoimport --drop users.json"])]),
    program("pscale").valued("--org").does(&[
        sql("shell", &client("").mysql(true)), drops("database|db delete, branch delete * main|prod*").like(&["pscale database delete shop"]),
    ]),
    program("neonctl neon").does(&[drops("projects|databases delete, branches|branch delete|reset|restore main|prod*").like(&["neonctl projects delete shop"])]),
    program("atlas").valued("-u --url --to --env").does(&[
        drops("clusters|cluster delete, schema clean").like(&["atlas clusters delete shop"]),
        destroys("--dev-url !--dev-url=docker*|--dev-url=*/dev*|--dev-url=*memory*", &dangers::SHADOW_DATABASE).valued("--dev-url").spared(Spared::AsShadow)
            .like(&["atlas migrate diff --dev-url postgres://prod-db/shop"]).unlike(&["atlas migrate diff --dev-url docker://postgres/16"]),
        syncs_schema("schema apply --auto-approve")
            .like(&["atlas schema apply -u postgres://prod-db/shop --to file://schema.hcl --auto-approve"]),
    ]),
    program("influx").does(&[drops("bucket delete, delete !-p|--predicate").like(&["influx bucket delete -n metrics"])]),

    program("kafka-topics kafka-topics.sh").does(&[destroys("--delete", &QUEUE_DELETE)
        .like(&["kafka-topics.sh --delete --topic orders"]).unlike(&["kafka-topics.sh --list"])]),
    program("kafka-delete-records kafka-delete-records.sh")
        .does(&[destroys("--offset-json-file", &QUEUE_DELETE).like(&["kafka-delete-records.sh --offset-json-file cut.json"])]),
    program("kafka-configs kafka-configs.sh").valued("--add-config").does(&[
        destroys("--add-config=retention.ms=0|--add-config=retention.ms=1|--add-config=retention.ms=100|--add-config=retention.ms=1000", &QUEUE_DELETE)
            .like(&["kafka-configs.sh --alter --topic orders --add-config retention.ms=1000"]),
    ]),
    program("kafka-consumer-groups kafka-consumer-groups.sh")
        .does(&[destroys("--delete|--delete-offsets, --reset-offsets --execute", &QUEUE_DELETE)
            .like(&["kafka-consumer-groups.sh --group mail --reset-offsets --to-latest --execute"])]),
    program("nats").does(&[destroys("stream|str|s rm|del|delete|purge, kv|object|obj rm|del|purge", &QUEUE_DELETE)
        .spared(Spared::ByName).like(&["nats stream rm ORDERS -f"]).unlike(&["nats stream info ORDERS"])]),
    program("rabbitmqctl").valued("-n -p")
        .does(&[destroys("reset|force_reset, purge_queue, delete_queue, delete_vhost", &QUEUE_DELETE)
            .like(&["rabbitmqctl purge_queue mail"]).unlike(&["rabbitmqctl list_queues"])]),
    program("etcdctl").valued("--endpoints")
        .does(&[destroys("del --prefix|--from-key", &QUEUE_DELETE).like(&["etcdctl del --prefix /"])]),
    program("consul").spelling(Spelling::SingleDash)
        .does(&[destroys("kv delete --recurse", &QUEUE_DELETE).like(&["consul kv delete -recurse shop/"])]),
    program("postsuper").valued("-d").does(&[destroys("-d=ALL", &QUEUE_DELETE).like(&["postsuper -d ALL"])]),
    program("rq").does(&[destroys("empty", &QUEUE_DELETE).like(&["rq empty --all"])]),
    program("celery").valued("-A --app -b --broker")
        .does(&[destroys("purge", &QUEUE_DELETE).like(&["celery -A app purge -f"])]),

    program("flyway").spelling(Spelling::SingleDash)
        .does(&[resets(".. clean").like(&["flyway -url=jdbc:postgresql://db/app clean"])]),
    program("liquibase").does(&[resets(".. drop-all|dropAll").like(&["liquibase drop-all"])]),
    program("skeema psqldef mysqldef").does(&[resets("--allow-unsafe|--enable-drop*").like(&["skeema push --allow-unsafe"])]),
    program("sqitch").does(&[undoes_migrations("revert !--to*|@HEAD*").like(&["sqitch revert -y"])]),
    program("dbmate").does(&[resets("drop").like(&["dbmate drop"])]),
    program("goose").spelling(Spelling::SingleDash)
        .does(&[undoes_migrations(".. reset, .. down-to 0").like(&["goose down-to 0"])]),
    program("migrate").spelling(Spelling::SingleDash)
        .does(&[undoes_migrations("drop, down --all").like(&["migrate -path db -database \"$URL\" drop -f"])]),
];
