//! What code sends to a database: SQL, and the calls with which libraries empty a table.

use base::effect::{UNKNOWN, is_known};
use base::text::{among, look_up};

use super::owned;
use super::tokens::Token::{self, Mark, Name};
use super::values::{ValueReader, chain_start, cut};
use crate::mcp::has_word;
use crate::table::Language;
use crate::{DRIVER, Shell};

/// The names under which the parts of an address are passed.
const ADDRESS_KEYS: &str = "connectionString connection_string conninfo connection datasourceUrl url uri dsn";
const DATABASE_KEYS: &str = "database dbname db";
const SCHEMES: &str =
    "postgres pgsql mysql maria mongodb redis mssql sqlserver cockroach libsql clickhouse oracle";

const DESTROYS: &str = "drop truncate delete update flushall flushdb";

#[derive(Debug, Clone, Copy)]
enum Breadth {
    Keys,
    Schema,
    Table,
    /// Every row, unless there is a filter.
    Rows,
    /// The same, by a name that files and lists have too.
    RowsOfModel,
}

const WIPES: &[(&str, Breadth)] = &[
    ("flushall flushAll flushdb flushDb", Breadth::Keys),
    ("drop_all dropDatabase drop_database dropAllTables dropAllSchemas sync", Breadth::Schema),
    (
        "drop dropTable dropTableIfExists dropIfExists drop_table dropCollection drop_collection",
        Breadth::Table,
    ),
    ("deleteMany delete_many", Breadth::Rows),
    ("delete del destroy delete_all destroy_all truncate", Breadth::RowsOfModel),
];
/// What narrows a query before its verb, and what may come after the verb without narrowing it.
const FILTERS: &str = "where whereIn whereNull filter filter_by exclude find get limit";
const FINISHING: &str = "then catch finally exec execute returning";
/// What narrows it after the verb, to a range of rows.
const RANGES: &str = "neq not gt gte lt lte like ilike is";

#[derive(Debug, Default)]
pub(super) struct Connection {
    /// A SQLite file. Without one it is a server.
    pub file: Option<String>,
    /// A URL, or `$NAME`. Empty where the project's settings say.
    address: String,
    statements: Vec<String>,
}

impl Connection {
    pub(super) fn to_file(file: Option<String>) -> Self {
        Self { file: Some(file.unwrap_or(UNKNOWN.into())), ..Self::default() }
    }

    /// The connection that the call at `at` opens, if it gives the address of a database.
    pub(super) fn opened(reader: &ValueReader, at: usize, shell: &Shell) -> Option<Self> {
        let named = |keys| reader.named(at, keys, shell);
        let first = || reader.arguments(at, shell).first()?.first().cloned();
        let parts = || {
            let (host, name) = (named("host")?, named(DATABASE_KEYS).unwrap_or_default());
            Some(if is_known(&host) { format!("postgres://{host}/{name}") } else { host })
        };
        let given = named(ADDRESS_KEYS).filter(|it| it != "\0").or_else(parts).or_else(first)?;
        let pair = |key| given.split([' ', ';', ':']).find_map(|pair| pair.strip_prefix(key));
        let address = match (given.split_once(':'), pair("host="), pair("dbname=")) {
            _ if given.starts_with("\0$") => given.trim_matches(UNKNOWN).to_owned(),
            (Some((scheme, file)), ..) if scheme.starts_with("sqlite") || scheme == "file" => {
                let file = file.strip_prefix("///").unwrap_or(file);
                return Some(Self::to_file(Some(if file == "//" { ":memory:" } else { file }.to_owned())));
            }
            (_, host, Some(name)) => format!("postgres://{}/{name}", host.unwrap_or("localhost")),
            (Some((scheme, rest)), ..) if SCHEMES.split(' ').any(|known| scheme.starts_with(known)) => {
                // The password stays behind.
                format!("{scheme}://{}", rest.trim_start_matches('/').rsplit('@').next().unwrap_or_default())
            }
            _ if given.trim_end_matches('/').ends_with(".supabase.co") => given.clone(),
            _ => return None,
        };
        let is_placed = !address.contains("://\0");
        Some(Self { address: if is_placed { address } else { String::new() }, ..Self::default() })
    }

    /// A statement with unknown parts counts only where no filter can hide in them.
    pub(super) fn query(&mut self, statement: &str) {
        let verb = statement.split_whitespace().next().unwrap_or_default().to_uppercase();
        let ends_with_table =
            || statement.split_whitespace().count() == 3 && statement.matches(UNKNOWN).count() == 1;
        if is_known(statement)
            || among(&verb, "DROP TRUNCATE CREATE")
            || (verb == "DELETE" && ends_with_table())
        {
            self.statements.push(statement.to_owned());
        }
    }

    /// The command that runs what has gathered. Statements go together, since one may make the table that another
    /// drops, or roll it back.
    pub(super) fn flush(&mut self) -> Option<Vec<String>> {
        let statements = std::mem::take(&mut self.statements);
        let start = match self.file.as_deref() {
            Some(file) if !statements.is_empty() => {
                owned(&["sqlite3", Some(file).filter(|file| is_known(file))?])
            }
            _ if !statements.iter().any(|it| has_word(it, DESTROYS)) => return None,
            _ => owned(&[DRIVER, "--", &self.address]),
        };
        Some([start, statements].concat())
    }
}

/// The statement that a library's method at `at` stands for, if it drops or empties something.
pub(super) fn wipe(tokens: &[Token], at: usize, grammar: Language) -> Option<String> {
    let ([before @ .., Mark('.')], [Name(method), after @ ..]) = tokens.split_at(at) else { return None };
    let reach = look_up(WIPES, method)?;
    let (args, rest) = match after {
        [Mark('('), inside @ ..] => {
            let args = cut(inside, "")[0];
            (args, inside.get(args.len() + 1..).unwrap_or_default())
        }
        _ => (&[][..], after),
    };
    let chain = &before[chain_start(before)..];
    let has = |names| chain.iter().any(|it| matches!(it, Name(name) if among(name, names)));
    let is_bare = args.iter().enumerate().all(|(at, token)| match token {
        Name("where" | "truncate" | "cascade") => args.get(at + 1) == Some(&Mark(':')),
        other => matches!(other, Mark(_) | Name("true")),
    });
    let is_model =
        matches!(chain, [Name(name)] | [Name(name), _, Name("all")] if name.starts_with(char::is_uppercase));
    let is_builder = chain.len() > 1
        && (has("objects query table") || matches!(chain, [Name("knex" | "db"), Mark('('), ..]));
    let table = last_name(args).filter(|_| !is_bare).or_else(|| last_name(chain)).unwrap_or("\0");
    let empties = match reach {
        Breadth::Keys => return Some(method.to_uppercase()),
        Breadth::Schema => {
            let is_forced = args.windows(3).any(|it| it == [Name("force"), Mark(':'), Name("true")]);
            return (*method != "sync" || is_forced).then(|| "DROP SCHEMA public".into());
        }
        Breadth::Table => {
            let is_drop = *method != "drop" || after.starts_with(&[Mark('('), Mark(')')]);
            return is_drop.then(|| format!("DROP TABLE {table}"));
        }
        Breadth::Rows => is_bare && !chain.is_empty(),
        Breadth::RowsOfModel if args.is_empty() && among(method, "destroy delete del") => is_builder,
        Breadth::RowsOfModel => match (chain, args) {
            ([Name("db" | "tx")], [Name(_)] | [Name("schema"), _, Name(_)]) => {
                grammar == Language::JavaScript
            }
            _ => is_bare && (is_model || is_builder),
        },
    };
    let next = match rest {
        [Mark('.'), Name(next), ..] | [Mark('\n'), Mark('.'), Name(next), ..] => Some(next),
        _ => None,
    };
    let is_narrowed = next.is_some_and(|next| !among(next, FINISHING));
    // A filter that names no key matches any number of rows.
    let is_key = |token: &Token| matches!(token, Name(name) if has_word(name, "id ids pk eq match"));
    let is_swept = match (reach, next) {
        (Breadth::Rows, _) => !chain.is_empty() && !args.iter().any(is_key) && args.contains(&Mark(':')),
        (_, Some(next)) if has("from") => among(next, RANGES),
        _ => is_builder && args.is_empty() && has(FILTERS) && !has("get find") && !chain.iter().any(is_key),
    };
    if is_swept {
        let model = if has("objects") { &chain[..1] } else { chain };
        return Some(format!("DELETE FROM {} WHERE picked", last_name(model).unwrap_or("\0")));
    }
    (empties && !has(FILTERS) && !is_narrowed).then(|| format!("DELETE FROM {table}"))
}

/// The last word that may name a table.
fn last_name<'a>(tokens: &'a [Token]) -> Option<&'a str> {
    let mut words = tokens.iter().rev().filter_map(|token| token.name().or(token.text()));
    words.find(|word| !among(word, "objects all query"))
}
