//! A chart of stacked columns, in SVG. The style sheet gives it its colours.

use chrono::NaiveDate;
use maud::{Markup, Render, html};

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 180.0;
/// The edges of the plot. The labels are outside them.
const LEFT: f64 = 50.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 22.0;
/// A few columns stay as narrow as this many would be.
const FEWEST_SLOTS: usize = 10;
const MOST_DATES: usize = 6;
const MOST_STEPS: f64 = 4.0;

pub(super) struct Chart {
    pub label: String,
    /// From the bottom up.
    pub series: Vec<String>,
    pub columns: Vec<Column>,
    pub amount: fn(f64) -> String,
}

pub(super) struct Column {
    pub day: NaiveDate,
    /// One for each series.
    pub values: Vec<f64>,
    /// It is higher than it shows, by an amount that is not known.
    pub incomplete: bool,
}

impl Render for Chart {
    fn render(&self) -> Markup {
        let highest = self.columns.iter().map(|column| column.values.iter().sum()).fold(0.0, f64::max);
        let step = round_step(highest / MOST_STEPS);
        let steps = (highest / step).ceil().clamp(1.0, MOST_STEPS);
        let scale = (BOTTOM - TOP) / (step * steps);
        let slot = (WIDTH - LEFT) / self.columns.len().max(FEWEST_SLOTS) as f64;
        let date_every = self.columns.len().max(FEWEST_SLOTS).div_ceil(MOST_DATES);
        html! {
            figure {
                figcaption { (self.label) }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(self.label) {
                    @for amount in (0..=steps as u32).map(|line| f64::from(line) * step) {
                        @let y = BOTTOM - amount * scale;
                        line x1=(LEFT) x2=(WIDTH) y1=(px(y)) y2=(px(y)) {}
                        text x=(LEFT - 8.0) y=(px(y + 4.0)) text-anchor="end" { ((self.amount)(amount)) }
                    }
                    @for (index, column) in self.columns.iter().enumerate() {
                        @let middle = LEFT + slot * (index as f64 + 0.5);
                        (self.column(column, middle, slot * 0.7, scale))
                        @if index % date_every == 0 && middle < WIDTH - 20.0 {
                            text x=(px(middle)) y=(HEIGHT - 5.0) text-anchor="middle" { (column.day.format("%-d %b")) }
                        }
                    }
                }
                ul.legend {
                    @for (index, name) in self.series.iter().enumerate() { li { i class={ "series" (index) } {} (name) } }
                    @if self.columns.iter().any(|column| column.incomplete) { li { i.ring {} "Has unpriced tokens" } }
                }
            }
        }
    }
}

impl Chart {
    fn column(&self, column: &Column, middle: f64, width: f64, scale: f64) -> Markup {
        let top = |series: usize| BOTTOM - column.values[..series].iter().sum::<f64>() * scale;
        let shown = || column.values.iter().enumerate().filter(|(_, value)| **value > 0.0);
        html! {
            g {
                title {
                    (column.day.format("%a %-d %b"))
                    @for (series, value) in shown() { "\n" (self.series[series]) ": " ((self.amount)(*value)) }
                }
                @for (series, value) in shown() {
                    rect class={ "series" (series) } x=(px(middle - width / 2.0)) y=(px(top(series + 1)))
                        width=(px(width)) height=(px(value * scale)) {}
                }
                @if column.incomplete { circle cx=(px(middle)) cy=(px(top(column.values.len()) - 6.0)) r="2.5" {} }
            }
        }
    }
}

/// The least of 1, 2, 5, 10… times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let least = if least > 0.0 { least.max(0.01) } else { 1.0 };
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn px(length: f64) -> String {
    format!("{length:.1}")
}
