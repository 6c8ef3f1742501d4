//! Amounts, as a person reads them.

use super::Tally;
use super::upfront::estimated_tokens;

/// `950`, `12.3k`, `4.56M`.
pub fn tokens(count: u64) -> String {
    // Each limit is where rounding would show a thousand of the unit below.
    let units = [(999_500_000, 1e9, 'B'), (999_500, 1e6, 'M'), (1_000, 1e3, 'k')];
    let Some((_, size, unit)) = units.into_iter().find(|(limit, ..)| count >= *limit) else {
        return count.to_string();
    };
    let amount = count as f64 / size;
    let decimals = usize::from(amount < 99.95) + usize::from(amount < 9.995);
    format!("{amount:.decimals$}{unit}")
}

/// About how many tokens so much text is.
pub fn tokens_in(bytes: u64) -> String {
    tokens(estimated_tokens(bytes))
}

pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.005 { "<$0.01".to_owned() } else { format!("${amount:.2}") }
}

/// A `+` stands for tokens that have no price.
pub fn cost(tally: &Tally) -> String {
    match tally.cost_usd {
        _ if tally.responses == 0 => "–".to_owned(),
        None => "unpriced".to_owned(),
        Some(amount) => dollars(amount) + if tally.unpriced_tokens > 0 { "+" } else { "" },
    }
}

/// How far `now` is from `usual`: `+12%`.
pub(super) fn change(now: f64, usual: f64) -> String {
    format!("{:+}%", ((now / usual - 1.0) * 100.0).round() as i64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_keeps_three_digits() {
        let counts = [999, 1_000, 9_996, 12_345, 999_499, 999_500, 4_560_000_000].map(super::tokens);
        assert_eq!(counts, ["999", "1.00k", "10.0k", "12.3k", "999k", "1.00M", "4.56B"]);
    }
}
