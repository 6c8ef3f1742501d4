//! The figures as Markdown tables, and the limits that they missed.

use std::process::ExitCode;

use crate::measure::{EMPTY, Samples};

/// How many times its tenth percentile the empty binary's median may be.
const STEADY: f64 = 1.5;

#[derive(Default)]
pub struct Report {
    misses: Vec<String>,
}

impl Report {
    pub fn table(&self, title: &str, columns: &[&str]) {
        println!("\n{title}\n");
        self.row("", columns);
        println!("|{:-<46}|{}", "", format!("{:->13}|", ":").repeat(columns.len()));
    }

    pub fn row(&self, name: &str, cells: &[impl AsRef<str>]) {
        let cells: String = cells.iter().map(|cell| format!(" {:>11} |", cell.as_ref())).collect();
        println!("| {name:<44} |{cells}");
    }

    /// The cells for a figure and its limit. A figure over its limit fails the run.
    pub fn limit(&mut self, name: &str, figure: f64, limit: f64, show: fn(f64) -> String) -> [String; 2] {
        if figure > limit {
            self.misses.push(format!("{name}: {} is over {}", show(figure), show(limit)));
        }
        [figure, limit].map(show)
    }

    /// The median of the empty binary. Waiting for a core inflates it and flatters every ratio, so that fails
    /// the run too.
    pub fn yardstick(&mut self, empty: &Samples) -> f64 {
        let (median, quick) = (empty.median(), empty.percentile(10));
        if median > quick * STEADY {
            let (median, quick) = (ms(median), ms(quick));
            self.misses.push(format!("the machine is too busy: {EMPTY} took {median}, but at times {quick}"));
        }
        median
    }

    pub fn finish(self) -> ExitCode {
        if self.misses.is_empty() {
            println!("\nEvery figure is within its limit.");
            return ExitCode::SUCCESS;
        }
        println!("\nMissed:\n- {}", self.misses.join("\n- "));
        ExitCode::FAILURE
    }
}

pub fn ms(milliseconds: f64) -> String {
    format!("{milliseconds:.*} ms", if milliseconds < 10.0 { 2 } else { 0 })
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}x", if ratio < 10.0 { 2 } else { 1 })
}

pub fn mb(megabytes: f64) -> String {
    format!("{megabytes:.1} MB")
}
