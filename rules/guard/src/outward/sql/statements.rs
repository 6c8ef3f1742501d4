//! What a script of SQL would destroy.

use std::collections::HashSet;

use shell::mcp::has_word;

use super::tokens::SqlToken::{Name, Sign, Text, Word};
use super::tokens::{Dialect, SqlToken, outermost, tokens};

/// How deep blocks and bracketed conditions are followed.
const DEPTH_LIMIT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SqlHarm {
    Drop,
    Truncate,
    Delete,
    Update,
    /// Deleting or updating the rows that a condition matches, which picks none by its key.
    Sweep(&'static str),
    /// Putting a whole other database in its place.
    Overwrite,
}

/// A database that a script names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Named {
    OnServer(String),
    File(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct DataLoss {
    pub harm: SqlHarm,
    /// A table, a column or a schema. Empty for a whole database.
    pub object: String,
    /// Set when it is not the one that the client connected to.
    pub database: Option<Named>,
}

#[derive(Default)]
struct Script {
    losses: Vec<DataLoss>,
    /// How many losses there were when the open transaction began.
    began: Option<usize>,
    /// Tables and columns that the script made, which hold nothing older than it.
    made: HashSet<String>,
    /// Tables that it copied whole into one that it made, as SQLite's way to alter a table does.
    copied: HashSet<String>,
    database: Option<Named>,
}

pub(super) fn losses(sql: &str, dialect: Dialect) -> Vec<DataLoss> {
    let mut script = Script::default();
    script.read(sql, dialect, 0);
    script.losses
}

impl Script {
    fn read(&mut self, sql: &str, dialect: Dialect, depth: usize) {
        let tokens = tokens(sql, dialect);
        let mut in_routine = false;
        for statement in tokens.split(|token| *token == Sign(';')) {
            let Some((verb, rest)) = statement.split_first() else { continue };
            // The body of a trigger or a procedure is stored, not run.
            if in_routine {
                in_routine =
                    !verb.is("end") || rest.first().is_some_and(|next| next.is("if loop while case"));
            } else if verb.is("create") && rest.iter().any(|token| token.is("begin")) {
                in_routine = !rest.last().is_some_and(|last| last.is("end"));
            } else if verb.is("do") && depth < DEPTH_LIMIT {
                for token in rest {
                    if let Text(block) = token {
                        self.read(block, dialect, depth + 1);
                    }
                }
            } else if depth > 0 && verb.is("begin if elsif else for foreach while loop") {
                let opener = statement.iter().rposition(|token| token.is("begin then else loop"));
                self.statement(&statement[opener.map_or(0, |at| at + 1)..], dialect);
            } else {
                self.statement(statement, dialect);
            }
        }
    }

    fn statement(&mut self, statement: &[SqlToken], dialect: Dialect) {
        let Some((Word(verb), rest)) = statement.split_first() else { return };
        let has = |keywords| rest.iter().any(|token| token.is(keywords));
        match verb.to_ascii_lowercase().as_str() {
            "begin" | "start" => self.began = self.began.or(Some(self.losses.len())),
            "commit" | "end" => self.began = None,
            "rollback" if !has("to") => self.roll_back(dialect),
            "use" => self.database = Some(Named::OnServer(name(rest))),
            ".open" => self.database = file(rest),
            ".restore" => self.lose_whole(SqlHarm::Overwrite, self.database.clone()),
            ".backup" | ".save" => self.lose_whole(SqlHarm::Overwrite, file(rest)),
            "create" => self.create(rest),
            "insert" if !has("where limit") && self.made.contains(&name(skip(rest, "into"))) => {
                self.copied.extend(after(rest, "from").map(name))
            }
            "drop" => self.drop(rest),
            "alter" if rest.first().is_some_and(|kind| kind.is("table")) => {
                self.alter(skip(rest, "table if exists only"))
            }
            "truncate" => list(rest)
                .for_each(|table| self.lose(SqlHarm::Truncate, name(skip(table, "table if exists only")))),
            // Cypher, where a pattern with no properties matches every node.
            "match" if has("delete") && !has("where limit") && !rest.contains(&Sign('{')) => {
                self.lose(SqlHarm::Delete, "every node".to_owned())
            }
            "explain" if !has("analyze analyse") => {}
            "delete" | "update" | "with" | "explain" => self.change_rows(statement),
            _ => {}
        }
    }

    fn lose(&mut self, harm: SqlHarm, object: String) {
        if !self.made.contains(&object) && !object.starts_with("temp.") && !object.starts_with("pg_temp.") {
            self.losses.push(DataLoss { harm, object, database: self.database.clone() });
        }
    }

    fn lose_whole(&mut self, harm: SqlHarm, database: Option<Named>) {
        self.losses.push(DataLoss { harm, object: String::new(), database });
    }

    fn roll_back(&mut self, dialect: Dialect) {
        let Some(began) = self.began.take() else { return };
        let stays = |loss: &DataLoss| {
            dialect == Dialect::MySql && matches!(loss.harm, SqlHarm::Drop | SqlHarm::Truncate)
        };
        self.losses.extract_if(began.., |loss| !stays(loss)).for_each(drop);
    }

    fn create(&mut self, rest: &[SqlToken]) {
        let [kind, table @ ..] = skip(rest, "temp temporary unlogged virtual") else { return };
        let may_exist = table.first().is_some_and(|first| first.is("if")) && !rest[0].is("temp temporary");
        if kind.is("table") && !may_exist {
            self.made.insert(name(skip(table, "if not exists")));
        }
    }

    fn drop(&mut self, rest: &[SqlToken]) {
        let Some((kind, names)) = rest.split_first() else { return };
        let cascades = kind.is("type domain extension") && names.iter().any(|token| token.is("cascade"));
        for object in list(skip(names, "if exists by")).map(name) {
            if kind.is("database keyspace") {
                self.lose_whole(SqlHarm::Drop, Some(Named::OnServer(object)));
            } else if (kind.is("table schema owned") || cascades) && !self.copied.contains(&object) {
                self.lose(SqlHarm::Drop, object);
            }
        }
    }

    fn alter(&mut self, rest: &[SqlToken]) {
        const HOLDS_NO_DATA: &str =
            "constraint index key primary foreign check default not identity expression";
        let table = name(rest);
        for (at, token) in outermost(rest) {
            let next = &rest[at + 1..];
            let column = || format!("{table}.{}", name(skip(next, "column partition if exists")));
            if token.is("add") {
                self.made.insert(column());
            } else if token.is("drop")
                && next.first().is_some_and(|what| !what.is(HOLDS_NO_DATA))
                && !self.made.contains(&table)
            {
                self.lose(SqlHarm::Drop, column());
            }
        }
    }

    /// Each `DELETE` and `UPDATE` in a statement, those inside a `WITH` included.
    fn change_rows(&mut self, statement: &[SqlToken]) {
        for (at, verb) in statement.iter().enumerate().filter(|(_, token)| token.is("delete update")) {
            let opens = at == 0
                || matches!(statement[at - 1], Sign('(' | ')'))
                || statement[at - 1].is("analyze analyse verbose");
            let rest = &statement[at + 1..];
            let reach = reach(rest);
            if !opens || reach == Reach::Picked {
                continue;
            }
            let table = name(skip(rest, "from only or replace ignore low_priority"));
            let sets = |column: &[SqlToken]| self.made.contains(&format!("{table}.{}", name(column)));
            if reach == Reach::Matching {
                self.lose(SqlHarm::Sweep(if verb.is("delete") { "DELETE" } else { "UPDATE" }), table);
            } else if verb.is("delete") {
                self.lose(SqlHarm::Delete, table);
            } else if !after(rest, "set").is_some_and(|columns| list(columns).all(sets)) {
                self.lose(SqlHarm::Update, table);
            }
        }
    }
}

/// Which rows of its table a statement changes.
#[derive(PartialEq)]
enum Reach {
    All,
    Matching,
    Picked,
}

fn reach(rest: &[SqlToken]) -> Reach {
    if outermost(rest).any(|(_, token)| token.is("limit top join")) {
        return Reach::Picked;
    }
    let Some(condition) = after(rest, "where") else { return Reach::All };
    let end = outermost(condition).find(|(_, token)| token.is("returning order")).map(|(at, _)| at);
    // The bracket that closes a `WITH` ends it too.
    let mut depth = 0;
    let closed = condition.iter().position(|token| {
        depth += i32::from(*token == Sign('(')) - i32::from(*token == Sign(')'));
        depth < 0
    });
    match &condition[..end.or(closed).unwrap_or(condition.len())] {
        condition if always_holds(condition, 0) => Reach::All,
        condition if picks_by_key(condition) => Reach::Picked,
        _ => Reach::Matching,
    }
}

fn picks_by_key(condition: &[SqlToken]) -> bool {
    let picks = |term: &[SqlToken]| {
        let is_key =
            has_word(&name(term), "id uuid pk email slug key name username code number sku token version");
        let mut operators =
            term.iter().filter(|it| matches!(it, Sign('=' | '<' | '>' | '!')) || it.is("in not like is"));
        is_key
            && operators.next().is_some_and(|it| *it == Sign('=') || it.is("in"))
            && !term.iter().any(|it| it.is("select"))
    };
    split(condition, |token| token.is("or")).all(|either| split(either, |token| token.is("and")).any(picks))
}

fn always_holds(condition: &[SqlToken], depth: usize) -> bool {
    let term_holds = |term: &[SqlToken]| match term {
        [only] => only.is("true 1"),
        [left, Sign('='), right] if left == right => {
            !matches!(left, Word(word) if !base::effect::is_known(word)) && *left != Sign('?')
        }
        [id, Sign('>'), Word("0")] | [id, Sign('>'), Sign('='), Word("0")] => id.is("id rowid 1"),
        [_, like, Text("%")] => like.is("like ilike"),
        [id, is, not, null] if is.is("is") => id.is("id rowid") && not.is("not") && null.is("null"),
        [Sign('('), inner @ .., Sign(')')] => depth < DEPTH_LIMIT && always_holds(inner, depth + 1),
        _ => false,
    };
    split(condition, |token| token.is("or"))
        .any(|either| split(either, |token| token.is("and")).all(term_holds))
}

/// The parts between the separators that are outside any brackets.
fn split<'t, 'a>(
    tokens: &'t [SqlToken<'a>],
    separates: impl Fn(&SqlToken) -> bool,
) -> impl Iterator<Item = &'t [SqlToken<'a>]> {
    let ends = outermost(tokens).filter(move |(_, token)| separates(token)).map(|(at, _)| at);
    ends.chain([tokens.len()]).scan(0, |start, end| Some(&tokens[std::mem::replace(start, end + 1)..end]))
}

fn list<'t, 'a>(tokens: &'t [SqlToken<'a>]) -> impl Iterator<Item = &'t [SqlToken<'a>]> {
    split(tokens, |token| *token == Sign(','))
}

fn after<'t, 'a>(tokens: &'t [SqlToken<'a>], keyword: &str) -> Option<&'t [SqlToken<'a>]> {
    outermost(tokens).find(|(_, token)| token.is(keyword)).map(|(at, _)| &tokens[at + 1..])
}

fn skip<'t, 'a>(tokens: &'t [SqlToken<'a>], keywords: &str) -> &'t [SqlToken<'a>] {
    &tokens[tokens.iter().take_while(|token| token.is(keywords)).count()..]
}

fn file(tokens: &[SqlToken]) -> Option<Named> {
    let [Name(file)] = tokens else { return None };
    Some(Named::File((*file).to_owned()))
}

/// The dotted name that `tokens` start with, in lower case and without the default schema.
fn name(tokens: &[SqlToken]) -> String {
    let mut parts = Vec::new();
    for pair in tokens.chunks(2) {
        let (Word(part) | Name(part) | Text(part)) = pair[0] else { break };
        parts.push(part.to_lowercase());
        if pair.get(1) != Some(&Sign('.')) {
            break;
        }
    }
    let default_schema = parts.len() > 1 && base::text::among(&parts[0], "public main dbo");
    parts[usize::from(default_schema)..].join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lost(sql: &str, dialect: Dialect) -> String {
        let losses = losses(sql, dialect).into_iter().filter(|loss| !matches!(loss.harm, SqlHarm::Sweep(_)));
        losses.map(|loss| format!("{:?} {}", loss.harm, loss.object)).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn losses_are_found_however_they_are_written() {
        for (sql, expected) in [
            ("drop /* it */ table if exists public.\"Users\", b cascade", "Drop users, Drop b"),
            ("select 'it''s'; truncate only a, b", "Truncate a, Truncate b"),
            ("select 'c:\\'; delete from a", "Delete a"),
            ("delete from a -- where id = 1", "Delete a"),
            ("delete from a where id = 1 or (1 = 1 and true)", "Delete a"),
            ("delete from a where id > 0 returning *", "Delete a"),
            ("update a set b = (select c from d where e = 1)", "Update a"),
            ("with gone as (delete from a returning *) select * from gone where id = 1", "Delete a"),
            ("with gone as (delete from a where true) select 1", "Delete a"),
            ("explain analyze delete from a", "Delete a"),
            ("do $x$ begin if true then drop table a; end if; end $x$", "Drop a"),
            ("begin; delete from a; commit; begin; delete from b; rollback", "Delete a"),
            (".mode csv\n\\set x 1\ndelete from a", "Delete a"),
            ("create table if not exists a (b); drop table a", "Drop a"),
            ("alter table a drop constraint c, drop b", "Drop a.b"),
        ] {
            assert_eq!(lost(sql, Dialect::Standard), expected, "{sql}");
        }
    }

    #[test]
    fn what_loses_nothing_passes() {
        for sql in [
            "select $$; drop table a$$, \"; drop table a\" -- ; drop table a",
            "delete from a where 1 = 1 and id = 2",
            "delete from a where email is not null",
            "explain delete from a",
            "with b as (select 1 for update) select * from b",
            "insert into a values (1) on conflict (id) do update set b = 2",
            "create temp table a (b); delete from a; drop table a",
            "create trigger t after insert on a begin update b set n = 1; delete from c; end",
            "alter table a add column b int; update a set b = 0",
            "alter table a alter b drop not null",
            "create table b (c); insert into b select c from a; drop table a; alter table b rename to a",
            "grant delete, truncate on a to b",
        ] {
            assert_eq!(lost(sql, Dialect::Standard), "", "{sql}");
        }
    }

    #[test]
    fn mysql_has_its_own_strings_and_cannot_undo_a_drop() {
        assert_eq!(lost("select 'a\\'; drop table a' # ; drop table b", Dialect::MySql), "");
        assert_eq!(lost("begin; delete from a; drop table b; rollback", Dialect::MySql), "Drop b");
    }
}
