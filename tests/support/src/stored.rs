//! What the hooks of a scene have stored.

use rusqlite::Connection;
use rusqlite::types::FromSql;

use crate::Scene;

impl Scene {
    /// The first column of a query on the ledger, after a reader has taken in whatever was set aside.
    #[track_caller]
    pub fn stored<T: FromSql>(&self, query: &str) -> Vec<T> {
        self.harness(&["log"]).success();
        let db = Connection::open(self.path("~/.harness/data/ledger.db")).unwrap();
        let mut query = db.prepare(query).unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }
}
