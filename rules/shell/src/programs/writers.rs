//! Programs that write to the files that their arguments name.

use super::ProgramCall;
use crate::Shell;
use crate::table::{self, Deed, Target};

pub(super) fn apply(shell: &mut Shell, call: &ProgramCall) {
    for (it, fit) in table::uses(call.command).filter(|_| !call.command.dry_run) {
        let Deed::Writes(target, change) = it.deed else { continue };
        let (operands, args) = (fit.names.into_iter().map(str::to_owned), call.command.args());
        let files: Vec<String> = match target {
            Target::Operands(skip) => operands.skip(skip).collect(),
            Target::First => operands.take(1).collect(),
            Target::File(option) => args.values(option).map(str::to_owned).collect(),
            Target::Folder(option) => args.values(option).map(|folder| format!("{folder}/\0")).collect(),
        };
        for file in files.into_iter().filter(|file| file != "-") {
            shell.write(&shell.tilde(file), change());
        }
    }
}
