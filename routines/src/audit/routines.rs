//! Routines that are late, have failed or were changed on disk. The findings are the watchdog's own.

use std::fs::File;
use std::time::SystemTime;

use super::Detector;
use crate::schedule::watchdog;

pub(super) const ROUTINES: Detector = Detector {
    name: "routines",
    subjects: watchdog::SUBJECTS,
    scan: |site| watchdog::watch(&site.home),
    canary: |site| {
        let late = "---\nschedule: '@daily'\nrun: 'true'\nstale_after: 30h\n---\n";
        File::open(site.plant(".harness/policies/routines/silent.md", late)?)?
            .set_modified(SystemTime::UNIX_EPOCH)?;
        site.plant(".harness/policies/routines/torn.md", "---\nschedule: often\n---\n")?;
        Ok(&["silent is late", "torn cannot be read"])
    },
};
