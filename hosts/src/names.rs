//! The hosts' programs as the table of programs lists them: joined by the compiler, which also builds that table's index.

use crate::PROGRAMS;

/// The names that always start an agent.
pub const AGENTS: &str = text(&joined(false));
/// Those that [may start another program](base::layout::HostProgram::has_namesake).
pub const AGENTS_WITH_NAMESAKES: &str = text(&joined(true));

const fn joined(with_namesakes: bool) -> [u8; 512] {
    let (mut all, mut end, mut programs) = ([b' '; 512], 0, PROGRAMS.as_slice());
    while let [program, later @ ..] = programs {
        let names = program.names.as_bytes();
        if program.has_namesake == with_namesakes && !names.is_empty() {
            all.split_at_mut(end).1.split_at_mut(names.len()).0.copy_from_slice(names);
            end += names.len() + 1;
        }
        programs = later;
    }
    all
}

const fn text(padded: &[u8]) -> &str {
    let Ok(text) = str::from_utf8(padded.trim_ascii_end()) else { panic!("a name was cut") };
    text
}
