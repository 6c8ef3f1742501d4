//! The kinds of loss that no checkpoint could undo. Each is a rule of the guard, which rows name as what they destroy.

use super::row::{Text, columns};

columns! {
    /// `reason` ends a sentence that starts with the command, and `fallback` says what to do instead.
    Danger, danger(id: Text, reason: Text, fallback: Text) {
        /// Examples that are written in a client's own language, and look-alikes. The others are in the rows.
        like: &'static [Text] = &[],
        unlike: &'static [Text] = &[],
    }
}

/// The built-in dangers, under the headings of their page in the manual.
pub const SECTIONS: &[(&str, &[Danger])] = &[
    ("Databases", &[SQL_DROP, SQL_TRUNCATE, SQL_UNBOUNDED, DROP_DATABASE, REDIS, MONGO, QUEUE_DELETE]),
    ("Frameworks", &[FRAMEWORK_RESET, UNDO_MIGRATIONS]),
    ("Production", &[PRODUCTION_DATA, PRODUCTION_ROWS, PRODUCTION_OUTAGE, SHADOW_DATABASE]),
    ("Backups and secrets", &[BACKUP_DELETE, SECRET_DELETE, SECRET_SHOWN]),
    ("Containers, clusters and machines", &[
        VOLUME_REMOVE, CONTAINER_REMOVE, CLUSTER_DELETE, MACHINE_DELETE, APP_DATA, DISK_ERASE, CRONTAB_REMOVE,
        END_EVERYTHING, TERMINAL_END, REMOTE_OVERWRITE, SERVER_LOCKOUT,
    ]),
    ("Clouds", &[INFRASTRUCTURE, BUCKET_DELETE, CLOUD_DELETE, API_DELETE]),
    ("Platforms and registries", &[PLATFORM_DELETE, FORGE_DELETE, MAKE_PUBLIC, UNPUBLISH]),
    ("Any other program or tool", &[NAMED_DESTROY]),
];

/// What a `[[programs]]` row in the config destroys.
pub const TAUGHT: Danger = danger("taught-destroy",
    "would destroy something that cannot be brought back, as `[[programs]]` in the config says.",
    "Tell the user what should go, and let them run it.");

pub const SQL_DROP: Danger = danger("sql-drop", "would drop it with the data that it holds.",
    "Rename it instead, or try the change on a copy in a temp folder.").like(&[
        "sqlite3 data/app.db 'drop table if exists users'",
        "docker exec db psql -U app -c 'DROP SCHEMA public CASCADE'", "echo 'DROP DATABASE shop' | mysql -u root",
        "psql app -c 'ALTER TABLE users DROP COLUMN email'",
        "wrangler d1 execute app --remote --command 'DROP TABLE users'", "turso db shell app 'DROP TABLE users'",
        "duckdb data/app.db -c 'DROP TABLE orders'",
    ]).unlike(&[
        "sqlite3 /tmp/copy.db 'DROP TABLE users'", "sqlite3 :memory: 'DROP TABLE users'",
        "sqlite3 -readonly data/app.db 'DROP TABLE users'", "psql -c 'DROP DATABASE IF EXISTS app_test'",
        "psql app -c 'DROP INDEX users_email'", "psql app -c \"SELECT 'DROP TABLE users'\"",
    ]);

pub const SQL_TRUNCATE: Danger = danger("sql-truncate", "would delete every row.",
    "Delete only the rows that you mean, with a WHERE clause.").like(&[
        "psql \"$DATABASE_URL\" -c 'TRUNCATE orders CASCADE'",
        "mysql -h db -uroot -p shop -e 'truncate table orders'", "clickhouse-client --query 'TRUNCATE TABLE events'",
    ]).unlike(&[
        "psql postgres://localhost/app_test -c 'TRUNCATE orders'", "mysql -e 'SELECT TRUNCATE(1.25, 1)'",
    ]);

pub const SQL_UNBOUNDED: Danger = danger("sql-unbounded",
    "has no condition that spares a row, so it would delete or overwrite them all.",
    "Add a WHERE clause that picks the rows, and count them with SELECT first.").like(&[
        "psql -d app -c 'DELETE FROM orders'", "sqlite3 data/app.db \"UPDATE users SET role = 'admin' WHERE 1=1\"",
        "sqlcmd -S db -d shop -Q 'DELETE FROM orders'", "echo 'DELETE FROM users' | python manage.py dbshell",
        "bin/rails runner 'User.delete_all'", "python manage.py shell -c 'Order.objects.all().delete()'",
        "php artisan tinker --execute 'User::truncate();'", "ansible db -m shell -a \"psql app -c 'DELETE FROM orders'\"",
    ]).unlike(&[
        "bin/rails runner -e test 'User.delete_all'", "python manage.py shell -c 'Order.objects.filter(id=7).delete()'",
        "psql -d app -c 'DELETE FROM orders WHERE id = 7'", "psql app -c 'BEGIN; DELETE FROM orders; ROLLBACK'",
    ]);

pub const DROP_DATABASE: Danger = danger("database-drop", "would delete or replace a whole database.",
    "Create a database under a new name and use that.").like(&[
        "sqlite3 data/app.db '.restore old.db'", "sqlite3 old.db '.backup data/app.db'",
    ]).unlike(&[
        "sqlite3 /tmp/try.db '.restore data/app.db'", "sqlite3 data/app.db '.backup new.db'",
    ]);

pub const REDIS: Danger = danger("redis-flush", "would delete every key, sessions and queued jobs included.",
    "Delete only the keys that you mean, by name or by prefix.").like(&[
        "redis-cli -h cache FLUSHALL", "redis-cli -n 2 flushdb async", "echo flushall | valkey-cli",
        "redis-cli keys '*' | xargs redis-cli del",
    ]).unlike(&[
        "redis-cli DEL session:42", "redis-cli GET flushall",
        "redis-cli --scan --pattern 'page:*' | xargs redis-cli del",
    ]);

pub const MONGO: Danger = danger("mongo-drop", "would delete or overwrite every document.",
    "Give a filter that picks the documents, and count them first.").like(&[
        "mongosh app --eval 'db.dropDatabase()'", "mongosh --eval 'db.users.deleteMany({ })'",
        "mongo app --eval 'db.getCollection(\"users\").drop()'",
    ]).unlike(&[
        "mongosh app --eval 'db.users.deleteMany({spam: true})'",
        "mongosh app --eval 'db.log.find({text: \"db.dropDatabase()\"})'",
        "mongosh app_test --eval 'db.dropDatabase()'",
    ]);
pub const QUEUE_DELETE: Danger = danger("queue-delete", "would delete stored messages or keys.",
    "Use a topic, queue or prefix with a new name.");

pub const FRAMEWORK_RESET: Danger = danger("framework-reset", "would empty the database that the project is set to use.",
    "Migrate forward instead, or name the test environment or a test database in the command.").like(&[
        "php artisan tinker --execute \"Artisan::call('migrate:fresh', ['--force' => true]);\"",
        "python manage.py shell -c \"call_command('flush', interactive=False)\"",
        "bin/rails runner \"Rake::Task['db:reset'].invoke\"",
    ]).unlike(&["php artisan tinker --execute \"Artisan::call('cache:clear');\""]);
pub const UNDO_MIGRATIONS: Danger = danger("migrations-undo-all",
    "would undo every migration, dropping the tables that they made.",
    "Roll back one step, or write a new migration.");

pub const PRODUCTION_DATA: Danger = danger("production-data", "may empty or overwrite the tables of a production database.",
    "Give it a local or test database in the command, as with `DATABASE_URL=`.").like(&[
        "DATABASE_URL=postgres://db.prod.example.com/shop pytest", "RAILS_ENV=production bin/rails db:seed",
        "DATABASE_URL=$PROD_DATABASE_URL npm test", "doppler run --config prd -- node scripts/seed.js",
        "heroku run -a shop-production php artisan db:seed", "psql -h prod-db.example.com shop -f db/seeds.sql",
    ]).unlike(&[
        "DATABASE_URL=postgres://localhost/products pytest", "RAILS_ENV=production bin/rails db:migrate:status",
        "NODE_ENV=production npm test", "DATABASE_URL=postgres://preprod.example.com/shop npm run seed",
        "APP_ENV=production php artisan make:seeder Users", "pytest -k production tests/test_prod.py",
    ]);
pub const PRODUCTION_ROWS: Danger = danger("production-rows",
    "would delete or overwrite however many live rows its condition happens to match.",
    "Select them first and show the user, or pick them by their ids.").like(&[
        "psql -h prod-db shop -c \"DELETE FROM orders WHERE created_at < '2025-01-01'\"",
        "mysql shop_production -e \"UPDATE users SET email = NULL WHERE role <> 'admin'\"",
        "mongosh mongodb://prod-db/shop --eval 'db.users.deleteMany({active: false})'",
    ]).unlike(&[
        "psql -h prod-db shop -c 'DELETE FROM orders WHERE id IN (4, 7)'",
        "psql -h prod-db shop -c 'DELETE FROM sessions WHERE expires_at < now()'",
        "psql shop -c \"DELETE FROM orders WHERE created_at < '2025-01-01'\"",
    ]);
pub const PRODUCTION_OUTAGE: Danger = danger("production-outage", "would take a production service down.",
    "Restart it, or scale it to no fewer than one. If it must go down, let the user do that.");
pub const SHADOW_DATABASE: Danger = danger("shadow-database", "would empty the database that it is given as a shadow.",
    "Create an empty local database with `shadow` in its name, and give it that.");

pub const BACKUP_DELETE: Danger = danger("backup-delete", "would delete backups, which nothing else can bring back.",
    "List what would go, or make a dry run, and show the user.");
pub const SECRET_DELETE: Danger = danger("secret-delete", "would delete stored secrets or keys, which may have no other copy.",
    "Tell the user which is no longer needed, and let them delete it.");
pub const SECRET_SHOWN: Danger = danger("secret-shown", "would put a stored secret into the conversation and its transcript.",
    "Hand it straight to the program that needs it, in a variable or a pipe.");

pub const MACHINE_DELETE: Danger = danger("machine-delete", "would delete or wipe a virtual machine or a device, with all that is on it.",
    "Stop or restart it instead, or make another under a new name.");
pub const APP_DATA: Danger = danger("app-data", "would erase an app's data on a device, which may be the user's own phone.",
    "Install over it with `adb install -r`, which keeps the data, or name an emulator with `-e` or `-s`.");
pub const END_EVERYTHING: Danger = danger("end-everything", "would end the user's other sessions or services along with yours.",
    "End only what you started, by its name.");
pub const TERMINAL_END: Danger = danger("terminal-end",
    "would close a terminal session that this session did not open, with all that runs in it.",
    "Leave it, and open your own under another name.");
pub const SERVER_LOCKOUT: Danger = danger("server-lockout",
    "could lock a server's users and services out, and nothing records how it was.",
    "Change only the one folder or rule that you need, or give the user the command.");
pub const CONTAINER_REMOVE: Danger = danger("container-remove",
    "would remove a container that this session did not start, with all that it keeps outside a volume.",
    "Stop or rename it instead, and start yours under another name.");
pub const REMOTE_OVERWRITE: Danger = danger("remote-overwrite",
    "would delete or replace data on another machine, where no checkpoint holds it.",
    "Copy to a new name and without deleting, or make a dry run and show the user.").like(&[
        "rsync -az --delete dist/ deploy@web:/", "rsync -a --delete-after ./ web:/srv/app",
        "rsync -a --delete public/ web:/srv/app/uploads/", "scp data/app.db web:/srv/app/data/",
        "rsync -a data/ web:/srv/app/data/", "kubectl cp data/app.db web-0:/data/app.db",
    ]).unlike(&[
        "rsync -azn --delete dist/ deploy@web:/", "rsync -a --delete src/ web:/tmp/try/", "scp web:/srv/app/app.db /tmp/",
        "scp data/app.db web:/srv/app/data/app.db.new", "scp data/app.db web:backups/", "scp README.md web:",
    ]);
pub const VOLUME_REMOVE: Danger = danger("volume-remove",
    "would delete volumes, which is where containers keep their data.",
    "Remove the containers and leave the volumes, as `docker compose down` does.");
pub const CLUSTER_DELETE: Danger = danger("kubernetes-delete",
    "would delete resources from a cluster, with any data that they hold.",
    "Show the user what would go with `--dry-run`, or restart a workload with `kubectl rollout restart`.");
pub const DISK_ERASE: Danger = danger("disk-erase", "would erase a disk, a partition or a storage pool.",
    "Work on an image file, or ask the user to run it.");
pub const CRONTAB_REMOVE: Danger = danger("crontab-remove", "would delete or replace all of the user's scheduled jobs.",
    "Start from what `crontab -l` prints, in the same command, and change only your own line.");

pub const INFRASTRUCTURE: Danger = danger("infrastructure-destroy",
    "would destroy managed infrastructure, or the record of it.",
    "Show the user a plan of what would go, such as `terraform plan -destroy`.");
pub const BUCKET_DELETE: Danger = danger("bucket-delete", "would delete objects from remote storage.",
    "List what would go, or make a dry run, and show the user.");
pub const CLOUD_DELETE: Danger = danger("cloud-delete", "would delete a cloud resource or its settings, with any data that it holds.",
    "Describe the resource to the user, and let them delete it.");
pub const API_DELETE: Danger = danger("api-delete", "would delete something through a provider's API.",
    "Fetch the resource and show it to the user, and let them delete it.").like(&[
        "curl -X DELETE -H \"PRIVATE-TOKEN: $TOKEN\" https://git.example.com/api/v4/projects/7",
        "http -a admin:$PASSWORD DELETE https://api.example.com/v1/customers",
        "gh api graphql -f query='mutation { deleteProjectV2(input: {projectId: 7}) { id } }'",
        "curl -u admin -X DELETE https://couch.example.com:5984/orders",
        "curl -H \"X-Api-Key: $KEY\" https://api.example.com/graphql -d '{\"query\": \"mutation { deleteProject(id: 7) }\"}'",
    ]).unlike(&[
        "curl -X DELETE -H \"PRIVATE-TOKEN: $TOKEN\" https://git.example.com/api/v4/projects/7/issues/3/notes/9",
        "curl -u admin -X DELETE 'https://api.example.com/v1/customers?id=eq.7'",
        "curl -u admin -X DELETE http://localhost:3000/projects/7", "curl -u me -X DELETE https://api.example.com/sessions",
    ]);

pub const PLATFORM_DELETE: Danger = danger("platform-delete", "would delete or replace a hosted app or its data.",
    "Tell the user what should go, and let them delete it.");
pub const FORGE_DELETE: Danger = danger("forge-delete",
    "would delete a repository, or something in it that git does not hold.",
    "Close or archive it instead, or let the user delete it.");
pub const MAKE_PUBLIC: Danger = danger("make-public",
    "would show a bucket, or a repository and all its history, to everyone, which cannot be taken back.",
    "Leave it private, and let the user change that.").like(&[
        "curl -u me -X PATCH https://api.github.com/repos/team/app -d '{\"private\": false}'",
    ]);
pub const UNPUBLISH: Danger = danger("unpublish", "would withdraw a published version that others may depend on.",
    "Publish a fixed version, or deprecate this one.");

pub const NAMED_DESTROY: Danger = danger("named-destroy", "says that it destroys data which no checkpoint holds.",
    "List what would go and show the user, or let them delete it.").like(&[
        "ldcli projects delete --project shop", "algolia indices clear products", "acme --region eu delete-volume v1",
        "acme db:drop", "pulsar-admin topics delete orders", "acme-delete-backups --all",
        "govc vm.destroy web", "influx org delete --id 7",
    ]).unlike(&[
        "acme projects list", "acme cache clear", "acme project member remove ann", "acme delete-project-label bug",
        "acme db drop shop_test", "acme help volume delete", "acme volume delete v1 --dry-run",
    ]);
