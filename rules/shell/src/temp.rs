//! `$TMPDIR`, which a host may set for its commands and not for its hooks.

use std::borrow::Cow;
use std::path::Path;

use crate::Shell;
use crate::scope::Machine;
use crate::syntax::Part;

impl Shell<'_> {
    /// `word` with a temp folder for a leading `$TMPDIR` that is not set, if it would be as harmless were that empty.
    pub(super) fn in_temp<'w>(&self, word: &'w [Part]) -> Cow<'w, [Part]> {
        let mut leaves = word.iter().flat_map(|part| match part {
            Part::Quoted(parts) => parts,
            part => std::slice::from_ref(part),
        });
        let (Some(Part::Parameter(name)), Some(Part::Bare(rest) | Part::Text(rest))) =
            (leaves.next(), leaves.next())
        else {
            return word.into();
        };
        let is_new = |top: &str| {
            !top.is_empty()
                && !top.contains(['*', '?', '[', '{'])
                && self.view.node(&Path::new("/").join(top)).is_none()
        };
        if name != "TMPDIR"
            || self.scope.site != Machine::Here
            || self.scope.variables.contains_key(name)
            || self.variable(name).is_some()
            || !rest.strip_prefix('/').and_then(|rest| rest.split('/').next()).is_some_and(is_new)
        {
            return word.into();
        }
        let mut word = word.to_vec();
        let first = match &mut word[0] {
            Part::Quoted(parts) if !parts.is_empty() => &mut parts[0],
            part => part,
        };
        *first = Part::Text("/tmp".to_owned());
        word.into()
    }
}
