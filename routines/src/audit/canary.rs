//! Proving that a detector still fires, on a made-up home that is thrown away afterwards.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use base::{Home, Project, files};
use hosts::Setup;
use ledger::inbox::Draft;

use super::{Audited, Detector};

pub(super) fn prove(detector: &Detector, real: &Audited) -> Result<()> {
    let scratch =
        tempfile::Builder::new().prefix("harness-canary-").tempdir().context("no folder for its canary")?;
    let user = scratch.path().canonicalize()?;
    let root = user.join("project");
    // The temporary folder may itself lie in a repository.
    files::write_atomic(&root.join(".git/HEAD"), "ref: refs/heads/main\n")?;
    let mut site = Audited {
        home: Home::at(user.clone(), user.join(".harness")),
        setups: Vec::new(),
        projects: vec![Project::containing(&root)],
        programs: real.programs.clone(),
        doctor: real.doctor,
        now: real.now,
    };
    let planted = (detector.canary)(&mut site).context("its canary could not be set up")?;
    let found = (detector.scan)(&site).context("it failed on its canary")?;
    for words in planted {
        let tells = |Draft { subject, content, .. }: &Draft| {
            subject.starts_with(detector.subjects)
                && (content.title.contains(words) || content.body.contains(words))
        };
        ensure!(found.iter().any(tells), "it missed its canary: nothing that it found mentions `{words}`");
    }
    Ok(())
}

/// Shaped like a token, and put together here so that no scanner finds one in this program.
pub(super) fn token() -> String {
    ["ghp", "Zq8Lw3Xn7Vb2Kd9Rt4Ys6Hm1Jc5Pf0GaEu3N"].join("_")
}

impl Audited {
    /// Writes a file of the made-up user's, such as `.harness/config.toml` or `project/CONTEXT.md`.
    pub(super) fn plant(&self, path: &str, text: &str) -> Result<PathBuf> {
        let file = self.home.user().join(path);
        files::write_atomic(&file, text)?;
        Ok(file)
    }

    pub(super) fn plant_host(&mut self) -> Result<()> {
        self.setups.push(Setup::known_bad(&self.home, &self.programs, &token())?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Doctor, secrets};
    use super::*;

    #[test]
    fn a_detector_that_has_gone_blind_is_caught_and_closes_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().into(), dir.path().join(".harness"));
        let doctor = Doctor { wiring: |_| Ok(Vec::new()), files: |_| Ok(Vec::new()) };
        let site = Audited {
            setups: Vec::new(),
            ..Audited::new(&home, Project::containing(dir.path()), dir.path(), doctor)
        };
        site.plant(".harness/knowledge/leak.md", &token()).unwrap();
        let open_after = |detector: Detector| {
            super::super::file(&site, &mut [detector.run(&site)]).unwrap();
            let open = ledger::Ledger::open(&home).unwrap().open_items().unwrap();
            open.into_iter().map(|item| item.subject).collect::<Vec<_>>()
        };
        let leak = "audit/secrets/~/.harness/knowledge/leak.md";
        assert_eq!(open_after(secrets::SECRETS), [leak]);
        assert_eq!(
            open_after(Detector { scan: |_| Ok(Vec::new()), ..secrets::SECRETS }),
            [leak, "audit/blind/secrets"]
        );
        assert_eq!(open_after(secrets::SECRETS), [leak]);
    }
}
