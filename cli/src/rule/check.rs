//! What is wrong with the rules, for `harness rule check` and the doctor.

use std::process::ExitCode;

use anyhow::Result;
use base::text::{count, printable};
use base::{Config, Home, Project};
use memory::frontmatter::Fault;
use rulebook::Book;
use serde::Serialize;
use user_rules::wording;

use super::{Here, place};
use crate::output;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Findings {
    pub rules: usize,
    pub examples: usize,
    /// Files that were skipped, and examples that went the wrong way.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

impl Findings {
    pub fn of(home: &Home, project: &Project, book: &Book) -> Self {
        let config = Config::load(home, Some(&project.root));
        let show = |fault: &Fault| fault.clone().abbreviated(home).to_string();
        let mut findings = Self { faults: book.faults.iter().map(show).collect(), ..Self::default() };
        for read in book.files.iter().filter(|read| !read.retired) {
            findings.rules += 1;
            findings.examples += read.examples.hit.len() + read.examples.miss.len();
            let failures = read.examples.failures(&read.rule, &project.root, home.user(), &config.guard);
            let file = place(home, read);
            findings.faults.extend(failures.iter().map(|failure| format!("{file}: {failure}")));
            findings.warnings.extend(read.ignored.iter().map(show));
            if wording::is_cut(&read.rule) {
                let why = "it is so long that the agent gets only its start and its end; split it";
                findings.warnings.push(format!("{file}: {why}"));
            }
        }
        findings.faults.sort();
        findings.warnings.extend(Book::over_budget(book.in_force(home, project), config.rules.budget));
        findings
    }

    pub fn summary(&self) -> String {
        format!("{} and {}", count(self.rules, "rule"), count(self.examples, "example"))
    }
}

pub(super) fn run(here: &Here, name: Option<&str>) -> Result<ExitCode> {
    let only = name.map(|name| here.book.find(name)).transpose()?;
    let only =
        only.map(|read| Book { files: vec![read.clone()], faults: read.fault.iter().cloned().collect() });
    let findings = Findings::of(here.home, &here.project, only.as_ref().unwrap_or(&here.book));
    if here.json {
        output::json(&findings);
    } else {
        for warning in &findings.warnings {
            say!("{} {}", output::notable("warning"), printable(warning));
        }
        for fault in &findings.faults {
            say!("{} {}", output::bad("fault"), printable(fault));
        }
        let verdict = match findings.faults.len() {
            0 => output::good("all is well"),
            faults => output::bad(format!("{} to mend", count(faults, "fault"))),
        };
        say!("Checked {}: {verdict}.", findings.summary());
    }
    Ok(if findings.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
