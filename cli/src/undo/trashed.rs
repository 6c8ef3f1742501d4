//! Bringing back an entry of the trash.

use anyhow::{Result, bail};
use disk::keep::{Parcel, RestorePlan};
use guard::off_limits;

use super::Undo;

impl Undo<'_> {
    pub(super) fn restore(&self, parcel: &Parcel, plan: &RestorePlan) -> Result<()> {
        let (situation, id) = (self.situation, parcel.id());
        if plan.is_empty() {
            say!("Everything is already as {id} has it.");
            return Ok(());
        }
        if let Some(stop) = plan.unvouched().find_map(|path| off_limits(&path, situation)) {
            bail!(
                "nothing was restored, because {id} came from the project's own folder and names a guarded path. {} \
                 The user can copy what they want from {}",
                stop.reason,
                parcel.folder.display()
            );
        }
        let (conflicts, replaced) = (plan.conflicts(), plan.replaced());
        self.refuse_conflicts(id, &conflicts)?;
        if self.args.dry_run {
            say!("This would restore {}.", situation.show_some(&parcel.paths()));
            return Ok(());
        }
        let restore =
            || self.trash.restore(plan).map(|back| say!("Restored {}.", situation.show_some(&back)));
        let (roots, cause) = (vec![self.trash.root.to_owned()], format!("harness undo {id}"));
        let redo = match replaced.is_empty() {
            true => restore().map(|()| None)?,
            false => self.checkpoints.as_an_undo(roots, &replaced, &cause, || false, restore)?,
        };
        self.conclude(&conflicts, redo);
        Ok(())
    }
}
