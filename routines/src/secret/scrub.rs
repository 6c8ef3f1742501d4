//! Keeping secrets out of what a program prints, wherever its output is cut.

use std::io::{self, Read, Write};

use base::secrets;

use super::Secret;

/// Replaces secrets with their names.
#[derive(Default)]
pub struct Scrubber {
    /// Each spelling with what stands in for it, the longest first.
    hidden: Vec<(String, String)>,
}

impl Scrubber {
    pub fn new(secrets: &[Secret]) -> Self {
        let each = |secret: &Secret| {
            let label = format!("{secret:?}");
            secrets::spellings(&secret.value).into_iter().map(move |spelling| (spelling, label.clone()))
        };
        let mut hidden: Vec<_> = secrets.iter().flat_map(each).collect();
        hidden.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Self { hidden }
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.take(&mut text.into(), true)).into_owned()
    }

    pub(super) fn copy(&self, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
        let (mut buffer, mut waiting) = (vec![0; 64 << 10], Vec::new());
        loop {
            let length = from.read(&mut buffer)?;
            waiting.extend(&buffer[..length]);
            to.write_all(&self.take(&mut waiting, length == 0))?;
            to.flush()?;
            if length == 0 {
                return Ok(());
            }
        }
    }

    /// Scrubs `waiting`, leaving in it an ending that the next read may turn into a secret.
    fn take(&self, waiting: &mut Vec<u8>, is_all: bool) -> Vec<u8> {
        let (mut clean, mut rest) = (Vec::with_capacity(waiting.len()), waiting.as_slice());
        while let Some(&first) = rest.first() {
            let fits = |secret: &[u8]| rest.starts_with(secret) || !is_all && secret.starts_with(rest);
            let starts_here = |secret: &[u8]| secret[0] == first && fits(secret);
            match self.hidden.iter().find(|(secret, _)| starts_here(secret.as_bytes())) {
                Some((secret, _)) if secret.len() > rest.len() => break,
                Some((secret, label)) => {
                    clean.extend(label.bytes());
                    rest = &rest[secret.len()..];
                }
                None => {
                    clean.push(first);
                    rest = &rest[1..];
                }
            }
        }
        *waiting = rest.to_vec();
        clean
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_wherever_the_reads_cut_it() {
        let scrubber = Scrubber::new(&[Secret { name: "KEY".into(), value: "aa\"b c".into() }]);
        let printed = br#"aaa"b c, "aa\"b c", ?k=aa%22b%20c aa""#;
        for cut in 0..printed.len() {
            let mut shown = Vec::new();
            scrubber.copy(printed[..cut].chain(&printed[cut..]), &mut shown).unwrap();
            assert_eq!(shown, br#"a[secret KEY], "[secret KEY]", ?k=[secret KEY] aa""#);
        }
    }
}
