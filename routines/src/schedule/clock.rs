//! When a routine is due. Times are those on the wall, so a schedule follows summer time and travel.

use chrono::{Local, NaiveDateTime, TimeDelta};
use croner::Cron;
use croner::parser::{CronParser, Seconds};
use serde::{Serialize, Serializer};

/// A clock that goes back by more than this was wrong before, and its past is forgotten.
const CORRECTION: TimeDelta = TimeDelta::hours(3);

#[derive(Debug, Clone)]
pub struct Schedule {
    pub written: String,
    cron: Cron,
}

pub(super) fn wall_clock() -> NaiveDateTime {
    Local::now().naive_local()
}

impl Schedule {
    /// Five fields of cron, or a name such as `@daily`. One that never comes round is refused.
    pub fn parse(written: &str) -> Option<Self> {
        let parser = CronParser::builder().seconds(Seconds::Disallowed).sloppy_ranges(true).build();
        let schedule = Self { written: written.to_owned(), cron: parser.parse(written).ok()? };
        schedule.next(wall_clock()).map(|_| schedule)
    }

    pub fn next(&self, after: NaiveDateTime) -> Option<NaiveDateTime> {
        self.cron.find_next_occurrence(&after.and_utc(), false).ok().map(|next| next.naive_utc())
    }

    /// In words, such as "at 07:00, on Monday".
    pub fn describe(&self) -> String {
        let words = self.cron.describe().replacen("At ", "at ", 1);
        words.trim_end_matches('.').replace("Monday, Tuesday, Wednesday, Thursday, and Friday", "weekdays")
    }

    /// Whether a run is due, given the time up to which it was last asked, and that time for the next asking.
    /// However many runs were missed, one is due.
    pub(super) fn advance(&self, asked: Option<NaiveDateTime>, now: NaiveDateTime) -> (bool, NaiveDateTime) {
        let this_minute = now - TimeDelta::minutes(1);
        let asked = match asked {
            // The hour is being lived twice. A routine that has had its turn waits, and an hourly one carries on.
            Some(asked) if asked > now && (asked - now > CORRECTION || self.is_hourly(asked, now)) => {
                this_minute
            }
            asked => asked.unwrap_or(this_minute),
        };
        (self.next(asked).is_some_and(|next| next <= now), asked.max(now))
    }

    /// A step back of seconds is only the clock being trimmed, and must repeat nothing.
    fn is_hourly(&self, asked: NaiveDateTime, now: NaiveDateTime) -> bool {
        let hours = self.written.split_whitespace().nth(1);
        asked - now > TimeDelta::minutes(5) && (hours == Some("*") || self.written == "@hourly")
    }
}

impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of the ticks, each a day of March and a time, at which a run is due.
    fn runs<'a>(schedule: &str, ticks: &[&'a str]) -> Vec<&'a str> {
        let (schedule, mut asked) = (Schedule::parse(schedule).unwrap(), None);
        let is_due = |tick: &&str| {
            let now = NaiveDateTime::parse_from_str(&format!("2027-03-{tick}"), "%F %T").unwrap();
            let (due, next) = schedule.advance(asked, now);
            asked = Some(next);
            due
        };
        ticks.iter().copied().filter(is_due).collect()
    }

    #[test]
    fn days_of_sleep_are_made_up_with_one_run() {
        let ticks = ["01 02:59:00", "01 03:00:01", "01 03:00:40", "05 09:12:00", "05 09:13:00"];
        assert_eq!(runs("0 3 * * *", &ticks), ["01 03:00:01", "05 09:12:00"]);
    }

    #[test]
    fn a_new_routine_owes_nothing_for_the_past() {
        assert_eq!(runs("@daily", &["01 09:00:00", "01 09:01:00"]), [""; 0]);
    }

    #[test]
    fn a_skipped_hour_loses_no_run() {
        assert_eq!(runs("30 2 * * *", &["14 01:59:00", "14 03:00:00"]), ["14 03:00:00"]);
    }

    #[test]
    fn a_repeated_hour_repeats_only_what_runs_every_hour() {
        let ticks = ["07 01:30:00", "07 01:59:00", "07 01:01:00", "07 01:30:01", "07 02:01:00"];
        assert_eq!(runs("30 1 * * *", &ticks), ["07 01:30:00"]);
        assert_eq!(runs("30 * * * *", &ticks), ["07 01:30:00", "07 01:30:01"]);
    }

    #[test]
    fn a_clock_that_was_far_ahead_does_not_silence_a_routine() {
        assert_eq!(runs("0 3 * * *", &["28 12:00:00", "01 02:00:00", "01 03:00:00"]), ["01 03:00:00"]);
    }

    #[test]
    fn a_schedule_that_never_comes_is_refused() {
        for written in ["0 0 30 2 *", "61 * * * *", "* * * * * *", "often"] {
            assert!(Schedule::parse(written).is_none(), "{written}");
        }
    }
}
