//! Waiting for what another process is about to do. A test waits for the thing itself, never for a length of time.

use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::Scene;

/// Tries until `attempt` succeeds, and fails with its last error if that takes far too long.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let began = Instant::now();
    loop {
        match attempt() {
            Ok(found) => return found,
            Err(error) => assert!(began.elapsed() < Duration::from_secs(120), "{error}"),
        }
        thread::sleep(Duration::from_millis(100));
    }
}

#[track_caller]
pub fn wait_until(happened: impl Fn() -> bool) {
    eventually(|| happened().then_some(()).ok_or_else(|| "it never happened".to_owned()));
}

impl Scene {
    /// The text of a file, once it holds `words`.
    #[track_caller]
    pub fn wait_for(&self, file: &str, words: &str) -> String {
        eventually(|| {
            let text = fs::read_to_string(self.path(file)).unwrap_or_default();
            if text.contains(words) { Ok(text) } else { Err(format!("{file} holds {text:?}")) }
        })
    }
}
