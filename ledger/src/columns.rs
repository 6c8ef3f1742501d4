//! How values that SQLite has no type for are stored.

use std::path::PathBuf;

use base::Time;
use rusqlite::types::Type;
use rusqlite::{Error, Result, Row};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

pub(crate) fn micros(time: Time) -> i64 {
    time.timestamp_micros()
}

pub(crate) fn time(row: &Row, column: &str) -> Result<Time> {
    Ok(optional_time(row, column)?.unwrap_or_default())
}

pub(crate) fn optional_time(row: &Row, column: &str) -> Result<Option<Time>> {
    Ok(row.get::<_, Option<i64>>(column)?.and_then(Time::from_timestamp_micros))
}

pub(crate) fn path(row: &Row, column: &str) -> Result<PathBuf> {
    row.get::<_, String>(column).map(PathBuf::from)
}

/// A plain enum is stored under the name that it has in JSON.
pub(crate) fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

pub(crate) fn named<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    let name: String = row.get(column)?;
    T::deserialize(name.into_deserializer())
        .map_err(|error: value::Error| Error::FromSqlConversionFailure(0, Type::Text, error.into()))
}
