//! `harness report`: all of it, as one page.

use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use base::{Home, Time, files, stored, text};
use routines::report;

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Since a date (2027-03-01) or within a time (12h, 7d)
    #[arg(long, value_name = "WHEN", value_parser = crate::replay::since, default_value = "30d")]
    since: Time,
    /// The .html file to write, or - for standard output [default: data/report.html in the harness home]
    #[arg(long, short, alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let page = || report::page(home, args.since, &crate::meter::read(home, Some(args.since)));
    let file = match &args.output {
        Some(dash) if dash.as_os_str() == "-" => {
            output::line(page());
            return Ok(());
        }
        Some(file) => path::absolute(file)?,
        None => stored::REPORT.path(home),
    };
    let shown = file.display();
    // An agent may run this command, so it must be no way to replace a file or to make a config.
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(
        text::among(&ending, "html htm"),
        "{shown} is not a page's name: give --output a file that ends in .html"
    );
    let existing = files::read_text(&file).with_context(|| format!("cannot replace {shown}"))?;
    let is_free = existing.map_or(!file.is_symlink(), |text| text.is_empty() || report::is_ours(&text));
    ensure!(is_free, "{shown} exists and is not a report: give --output another name");
    files::write_atomic(&file, page()).with_context(|| format!("cannot write {shown}"))?;
    output::line(text::printable(&shown.to_string()));
    Ok(())
}
