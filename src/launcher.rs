//! Three of the programs share nearly all of their code with another, so they live there, and their own binaries only
//! start it. That halves what is installed, and the two that run on every call start directly.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

/// Becomes the program called `carrier`, in the same folder, which goes by the name that it is started under.
pub fn hand_over_to(carrier: &str) -> ExitCode {
    let name = env!("CARGO_BIN_NAME");
    let start = |folder: std::path::PathBuf| {
        Command::new(folder.join(carrier)).arg0(name).args(env::args_os().skip(1)).exec()
    };
    eprintln!(
        "{name}: cannot start {carrier}: {}",
        base::programs::real_folder().map_or_else(|error| error, start)
    );
    ExitCode::FAILURE
}
