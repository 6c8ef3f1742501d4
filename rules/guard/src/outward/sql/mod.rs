//! SQL clients: where each takes its statements and its database from.

mod statements;
mod tokens;

use base::text::among;
use base::{Stop, Verdict};

use self::statements::{DataLoss, Named, SqlHarm};
use self::tokens::Dialect;
use super::database::Database;
use super::{Step, catalogue, production};
use shell::args::Args;
use shell::mcp;
use shell::table::dangers::{DROP_DATABASE, PRODUCTION_ROWS, SQL_DROP, SQL_TRUNCATE, SQL_UNBOUNDED};
use shell::table::{self, Deed, Operands, SqlClient};

/// Words in the name of an MCP server or tool that takes SQL.
const MCP_DATABASES: &str = "sql postgres postgresql pg mysql mariadb sqlite mssql supabase neon planetscale turso \
    clickhouse bigquery snowflake duckdb database db cypher";
/// Words in the name of a table whose rows are meant to expire.
const FLEETING: &str = "session sessions cache token tokens log logs job jobs lock locks migrations";

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    let takes_sql = || mcp::tool(step.run).is_some() && mcp::values(step.run, "sql").next().is_some();
    if mcp::is_named(step.run, MCP_DATABASES) || takes_sql() {
        return check_mcp(step, verdict);
    }
    let mut uses = table::uses(&step.run.command).map(|(it, _)| (it, it.deed));
    let Some((it, Deed::Sql(client))) = uses.find(|(_, deed)| matches!(deed, Deed::Sql(_))) else { return };
    let valued = it.options().chain([step.row().valued]).collect::<Vec<_>>().join(" ");
    let words: Vec<_> = step.run.words().iter().filter_map(|word| respell(client, &valued, word)).collect();
    let args = Args::parse(&words, &valued);
    let Some(operands) = it.fit(&args).map(|fit| fit.names) else { return };
    let database = database(client, step, &args, &operands);
    let dialect = if client.mysql { Dialect::MySql } else { Dialect::Standard };
    for loss in statements::losses(&script(client, step, &args, &operands), dialect) {
        report(step, &database, loss, verdict);
    }
}

fn check_mcp(step: &Step, verdict: &mut Verdict) {
    if !mcp::is_named(step.run, "execute exec run query apply sql write")
        || mcp::is_named(step.run, "search docs explain analyze")
    {
        return;
    }
    let texts = |names| mcp::values(step.run, names);
    let name = texts("database database_id databaseName db project_id projectId").next();
    let database = Database::on_server(step, mcp::server(step.run), name.unwrap_or_default());
    texts("sql query statement sqlStatements").for_each(|sql| check_text(step, &database, sql, verdict));
}

/// Statements that reach a database by some other way than its client.
pub(super) fn check_text(step: &Step, database: &Database, sql: &str, verdict: &mut Verdict) {
    statements::losses(sql, Dialect::Standard)
        .into_iter()
        .for_each(|loss| report(step, database, loss, verdict));
}

/// Whether the rows of a database are live: it is production, or a script is aimed at it on a server of its own.
pub(super) fn is_live(step: &Step, database: &Database) -> bool {
    let place = database.target("");
    let is_hosted =
        database.is_hosted() && !mcp::has_word(&place, "dev development staging stage preview sandbox");
    (step.run.scripted && is_hosted)
        || production::says_so(step, &place)
        || (mcp::tool(step.run).is_none() && production::database(step, false).is_some())
}

/// `word` as `getopt` can read it, unless it is an option that would only mislead.
fn respell(client: &SqlClient, valued: &str, word: &str) -> Option<String> {
    let is_option = word.starts_with('-') && !word.contains(char::is_whitespace);
    let listed = among(word, valued);
    let password = client.mysql && word.starts_with("-p");
    if password || (client.operands == Operands::FileThenSql && is_option && !listed) {
        return None;
    }
    // A statement may open with a comment.
    Some(if word.starts_with("-- ") { format!(" {word}") } else { word.to_owned() })
}

fn database(client: &SqlClient, step: &Step, args: &Args, operands: &[&str]) -> Database {
    let first = operands.first().copied().filter(|_| client.operands != Operands::Sql);
    if client.operands == Operands::FileThenSql {
        return Database::opened(step, first.unwrap_or_default());
    }
    let name = args.value(client.database).or(first).or(step.run.var("PGDATABASE"));
    Database::on_server(step, args.value(client.host).or(step.run.var("PGHOST")), name.unwrap_or_default())
}

/// Everything that the client would run.
fn script(client: &SqlClient, step: &Step, args: &Args, operands: &[&str]) -> String {
    let skipped = match client.operands {
        Operands::Database => operands.len(),
        Operands::DatabaseThenSql | Operands::FileThenSql => 1,
        Operands::Sql => 0,
    };
    let inline = args.values(client.sql).chain(operands.iter().copied().skip(skipped)).map(str::to_owned);
    let files = args.values(client.file).chain(["-"]).filter_map(|file| step.read_argument(file));
    let script = inline.chain(files).collect::<Vec<_>>().join("\n;\n");
    let lines = script.lines().map(|line| {
        let included = ["\\i ", ".read ", "source "].iter().find_map(|it| line.trim_start().strip_prefix(it));
        let text = included.and_then(|file| step.read_argument(file.trim_matches([' ', ';', '\'', '"'])));
        text.unwrap_or_else(|| line.to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn report(step: &Step, connected: &Database, loss: DataLoss, verdict: &mut Verdict) {
    let database = match &loss.database {
        Some(Named::OnServer(name)) => connected.sibling(step, name),
        Some(Named::File(file)) => Database::opened(step, file),
        None => connected.clone(),
    };
    let danger = match loss.harm {
        SqlHarm::Drop => SQL_DROP,
        SqlHarm::Truncate => SQL_TRUNCATE,
        SqlHarm::Delete | SqlHarm::Update => SQL_UNBOUNDED,
        SqlHarm::Overwrite => DROP_DATABASE,
        SqlHarm::Sweep(_) if !mcp::has_word(&loss.object, FLEETING) && is_live(step, &database) => {
            PRODUCTION_ROWS
        }
        SqlHarm::Sweep(_) => return,
    };
    if !database.disposable && !database.is_sessions(step) {
        let target = database.target(&loss.object);
        let verb = match loss.harm {
            SqlHarm::Sweep(verb) => verb.to_owned(),
            harm => format!("{harm:?}").to_uppercase(),
        };
        let stop = catalogue::stop(&danger, &format!("{verb} of {target}"), &target);
        verdict.stop(Stop { at_risk: database.files(), ..stop });
    }
}
