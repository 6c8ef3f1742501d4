//! Forms: the one way to say which uses of a program are meant.
//!
//! A form is a line of terms, and `, ` parts several forms. Within a term, `|` parts alternatives and `*` is any run
//! of characters. The empty form fits every use.
//!
//! | Term | Holds when |
//! |---|---|
//! | `word` | the next operand is this |
//! | `*` | any operand comes here |
//! | `..` | any number of operands come here |
//! | `-o`, `-o=value` | the option is given, anywhere. Spaces in its value do not count |
//! | `!term` | no option or operand is this |
//!
//! An operand that may be the value of an unlisted option is passed over where it does not fit.

use crate::pattern::matches_stars;
use base::args::Args;
use base::text::among;

/// How arguments fit a form.
#[derive(Debug, Default)]
pub struct Fit<'a> {
    /// The form's words, each in its first spelling.
    pub verbs: Vec<&'a str>,
    /// The other operands.
    pub names: Vec<&'a str>,
    /// The operands that were taken for the values of unlisted options.
    pub values: Vec<&'a str>,
    /// The operand that the form's last word stands for.
    pub last: Option<&'a str>,
    /// How many operands there are up to the form's last word without a wildcard.
    spelled: usize,
}

/// How `args` fit the first of `forms` that they do.
pub fn fit<'a>(forms: &'a str, args: &Args<'a>) -> Option<Fit<'a>> {
    forms.split(", ").find_map(|form| fit_unless(form, args, |term, _| is_given(term, args)))
}

/// Like [`fit`], for a use that destroys each thing that it names: `rm * !draft-*` spares only a run that names
/// nothing but drafts. Without a wildcard, as in `secrets !list`, an exception is a subcommand.
pub fn fit_any_named<'a>(forms: &'a str, args: &Args<'a>) -> Option<Fit<'a>> {
    forms.split(", ").find_map(|form| {
        fit_unless(form, args, |term, fit| {
            let named = &args.operands[fit.spelled..];
            let spared = named.iter().filter(|operand| is_one_of(term, operand)).count();
            let is_partial = form.contains('*') && (1..named.len()).contains(&spared);
            term.split('|').any(|it| (it.starts_with('-') || !is_partial) && is_given(it, args))
        })
    })
}

/// How `args` fit one `form`, unless one of its `!` terms `excepts` them.
fn fit_unless<'a>(form: &'a str, args: &Args<'a>, excepts: impl Fn(&str, &Fit) -> bool) -> Option<Fit<'a>> {
    let terms = || form.split_whitespace();
    let is_condition = |term: &&str| term.starts_with(['-', '!']);
    let words = terms().filter(|term| !is_condition(term)).map(|term| Some(term).filter(|it| *it != ".."));
    let fit = leads(words, args, is_one_of)?;
    let holds =
        |term: &str| term.strip_prefix('!').map_or_else(|| is_given(term, args), |term| !excepts(term, &fit));
    let fits = terms().filter(is_condition).all(holds);
    fits.then_some(fit)
}

/// How the operands start with `terms`, where `fits` compares one term with one operand and `None` is `..`.
pub fn leads<'a>(
    terms: impl Iterator<Item = Option<&'a str>> + Clone,
    args: &Args<'a>,
    fits: impl Fn(&str, &str) -> bool,
) -> Option<Fit<'a>> {
    // A wildcard would take an option's value, so a second try keeps it from any that may be one.
    let attempt = |wary: bool| {
        let (mut fit, mut skipping) = (Fit::default(), false);
        let mut operands = args.operands.iter().copied().enumerate();
        for term in terms.clone() {
            let Some(term) = term else {
                skipping = true;
                continue;
            };
            let (at, operand) = loop {
                let (at, operand) = operands.next()?;
                match (fits(term, operand), args.is_doubtful(at)) {
                    (true, doubtful) if !(doubtful && wary && term.contains('*')) => break (at, operand),
                    _ if skipping => fit.names.push(operand),
                    (_, true) => fit.values.push(operand),
                    (_, false) => return None,
                }
            };
            (skipping, fit.last) = (false, Some(operand));
            if !term.contains('*') {
                fit.spelled = at + 1;
            }
            match term.split('|').next() {
                Some("*") => fit.names.push(operand),
                first => fit.verbs.push(first.filter(|_| !term.contains('*')).unwrap_or(operand)),
            }
        }
        fit.names.extend(operands.map(|(_, operand)| operand));
        Some(fit)
    };
    attempt(false).or_else(|| (!args.doubtful.is_empty()).then(|| attempt(true))?)
}

/// Whether any option or operand is one of the alternatives in `term`.
pub fn is_given(term: &str, args: &Args) -> bool {
    term.split_terminator('|').any(|pattern| {
        if !pattern.starts_with('-') {
            return args.operands.iter().any(|operand| matches_stars(pattern, operand));
        }
        let (wanted, pattern) =
            pattern.split_once('=').map_or((pattern, None), |(name, value)| (name, Some(value)));
        let options = args.options.iter().enumerate();
        let mut named =
            options.filter(|(_, (name, _))| matches_stars(wanted, name) || args.spells(name, wanted));
        // An option that is not yet known to take a value may have left it among the operands.
        let after =
            |at| args.operands.get(args.doubtful.iter().find(|(_, option)| *option == at)?.0).copied();
        named.any(|(at, (_, value))| match pattern {
            Some(pattern) => value
                .or_else(|| after(at))
                .is_some_and(|value| matches_stars(pattern, &value.replace(' ', ""))),
            None => !value.is_some_and(is_off),
        })
    })
}

/// Whether an option with this value counts as not given.
pub(super) fn is_off(value: &str) -> bool {
    among(&value.to_ascii_lowercase(), "false none no off 0")
}

/// Whether `word` is one of the alternatives in `term`.
pub fn is_one_of(term: &str, word: &str) -> bool {
    term.split('|').any(|pattern| matches_stars(pattern, word))
}
