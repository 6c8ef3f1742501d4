//! The doctor's checks, as the audit runs them: on a site that may be made up, and over several projects.

use anyhow::Result;
use base::Config;
use hosts::Setup;
use routines::audit::{Audited, Doctor, Examined};

use super::{TestHome, config_fault, nothing_wired, rules, store, stored, wired};

pub(crate) const FOR_AUDIT: Doctor = Doctor { wiring, files };

fn wiring(site: &Audited) -> Result<Examined> {
    let (scratch, mut examined) = (TestHome::new()?, Examined::new());
    for setup in site.setups.iter().filter(|setup| setup.is_wanted()) {
        let mut faults = wired(setup, &site.home, None, &scratch).faults;
        faults.extend(site.projects.iter().flat_map(|project| setup.faults(Some(&project.root))));
        examined.push((setup.host.to_string(), faults));
    }
    examined.push(("The checks".into(), scratch.demonstrate(&site.setups).faults));
    if !site.setups.iter().any(Setup::is_wanted) {
        examined.push(("Wiring".into(), vec![nothing_wired(&site.setups)]));
    }
    Ok(examined)
}

fn files(site: &Audited) -> Result<Examined> {
    let mut examined = vec![
        ("Memory".into(), store::examine(&site.home).faults),
        ("Home".into(), stored(&site.home, None).faults),
    ];
    for project in &site.projects {
        let faults = Config::load(&site.home, Some(&project.root)).faults;
        examined.push(("Home".into(), faults.iter().filter(|it| it.is_projects).map(config_fault).collect()));
        examined.push(("Rules".into(), rules::examine(&site.home, project).faults));
    }
    Ok(examined)
}
