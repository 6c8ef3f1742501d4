//! The calls that a rule's words forbid outright. A block is proposed from this, so a word that is not understood, a
//! proviso or a hedge means that there is none.

use std::collections::BTreeSet;

use base::text::among;
use language::Class::*;
use language::{Sentence, Word, Words, span};
use shell::table;
use user_rules::When;

use crate::stance::{self, Phrase};

/// Stems that say to run a thing or to write it in code, and those that say to change a file.
const USING: &str = "call invok execut install add leav pass command flag option statement packag dependenci dependency dep \
    manager management logg debugg tool cod anywher yourself hand anyth instead bar plain raw system";
const TOUCHING: &str = "edit hand-edit modify modifi chang touch writ overwrit updat alter";
const FILES: &str = "fil folder directory directori dir generat auto autogenerat content";
/// What makes a sentence less than a ban.
const SOFTENING: &str = "prefer preferred preferably try possible generally usually normally ideally rarely consider \
    might may necessary need";
/// Endings of files that are as often a member's name in code, as in `ctx.db`.
const MEMBERS: &str = "c h db html css xml csv pdf ini cfg conf mod example proto graphql prisma";

/// Acts that are written in plain words, by their stems.
const ACTS: &[(&str, &[&str])] = &[
    ("forc push", &["git push --force"]),
    ("forc main push", &["git push --force * main"]),
    ("forc master push", &["git push --force * master"]),
    ("forc main master push", &["git push --force * main", "git push --force * master"]),
    ("main push", &["git push * main"]),
    ("master push", &["git push * master"]),
    ("main master push", &["git push * main", "git push * master"]),
    ("amend", &["git commit --amend"]),
    ("amend commit", &["git commit --amend"]),
    ("rebas", &["git rebase"]),
    ("stash", &["git stash"]),
    ("hook skip", &["git --no-verify"]),
    ("commit hook pre skip", &["git --no-verify"]),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ban {
    pub when: When,
    pub instead: String,
}

impl Ban {
    /// The ban that a line of a few sentences states.
    pub fn in_words(text: &str) -> Option<Self> {
        let (mut when, mut instead, mut choice) = (When::default(), None, None);
        for sentence in language::read(text) {
            let phrases = stance::of_sentence(&with_commands(&sentence));
            let asked = || phrases.iter().filter(|phrase| !phrase.is_reason);
            let words = || asked().flat_map(|phrase| &phrase.words);
            let is_outright =
                !words().any(|word| stance::is_proviso(word) || word.is(Question) || word.among(SOFTENING));
            // "In tests, never…" and "For the API: use…" hold only there.
            let is_placed =
                |phrase: &Phrase| phrase.words.at(0).is(Preposition) && !is_plain(&phrase.words, "");
            let holds = is_outright && !asked().any(is_placed);
            for phrase in asked().filter(|_| holds) {
                if phrase.in_favour() {
                    instead = instead.or_else(|| remedy(phrase));
                    choice = choice.or_else(|| installer(phrase, &sentence.words));
                } else if let Some(more) =
                    forbidden(phrase, asked().any(|it| it.words.any("use uses run only")))
                {
                    join(&mut when, more);
                }
            }
        }
        if when.is_always() {
            let (chosen, rivals) = choice?;
            let others = rivals.split(' ').filter(|rival| *rival != chosen);
            when.command =
                others.flat_map(|rival| ["install", "add"].map(|verb| format!("{rival} {verb}"))).collect();
            instead = Some(chosen);
        }
        let fallback = match when.path.is_empty() || when.content.is_some() {
            true => "Do it another way, or ask the user.",
            false => "Leave it as it is. Change what it is made from, or ask the user.",
        };
        let is_sound = when.fault().or_else(|| when.dud()).is_none();
        is_sound.then(|| Self { when, instead: instead.unwrap_or_else(|| fallback.to_owned()) })
    }

    /// Whether a rule that fires on `other` stops all that this does.
    pub fn is_within(&self, other: &When) -> bool {
        let covered = |ours: &[String], theirs: &[String]| {
            ours.iter()
                .all(|it| theirs.iter().any(|wider| format!("{it} ").starts_with(&format!("{wider} "))))
        };
        let When { command, path, content, .. } = &self.when;
        covered(command, &other.command)
            && covered(path, &other.path)
            && *content == other.content
            && other.folder.is_none()
    }
}

/// A sentence's words, with a command that has no backticks around it as one piece of code.
fn with_commands<'a>(sentence: &Sentence<'a>) -> Vec<Word<'a>> {
    // After "run", a word that means something else in prose is an argument too.
    let is_argument = |word: &Word, follows_run: bool| {
        let is_free = word.classes.without(Verb | Plain).is_empty()
            || follows_run
                && !word.is(Code | Quote | Definite | Number | Question)
                && !stance::is_proviso(word)
                && !word.among(SOFTENING);
        word.among("install add up down") || is_free && !is_plain(std::slice::from_ref(word), "")
    };
    let (mut words, mut rest) = (Vec::<Word>::new(), &sentence.words[..]);
    while let [first, after @ ..] = rest {
        let follows_run = words.end().among("run");
        let is_run = words.end().among("run use") && first.classes.is_empty() && is_program(&first.text)
            || follows_run && !first.is(Code | Quote) && table::row(&first.text).has_verbs();
        let count = after.iter().take_while(|word| is_run && is_argument(word, follows_run)).count();
        let raw =
            &sentence.text[span(first.raw, sentence.text).start..span(rest[count].raw, sentence.text).end];
        // "Never run npm scripts" names no subcommand.
        let is_command = count > 0 && !after[..count].iter().any(|word| word.text.ends_with('s'));
        words.push(if is_command {
            Word { text: raw.to_lowercase(), raw, classes: Code.into() }
        } else {
            first.clone()
        });
        rest = &after[if is_command { count } else { 0 }..];
    }
    words
}

/// `content` narrows every other trigger, so it cannot share a rule with them.
fn join(when: &mut When, more: When) {
    if when.is_always() {
        *when = more;
    } else if when.content.is_none() && more.content.is_none() {
        when.command.extend(more.command);
        when.path.extend(more.path);
    }
}

/// `is_about_use` says that the sentence has the verb, as in "Use X, not Y".
fn forbidden(phrase: &Phrase, is_about_use: bool) -> Option<When> {
    let words = &phrase.words[..];
    // "It does not use npm" and "Do not need X" only describe.
    if words.any("does did was were has") || words.at(0).is(Pronoun) && !words.has(Hedge | Modal) {
        return None;
    }
    let (named, rest): (Vec<_>, Vec<_>) = words.iter().cloned().partition(is_named);
    let says = |verbs: &str| rest.iter().flat_map(stance::stems).any(|stem| among(&stem, verbs));
    let names = || named.iter().flat_map(|word| alternatives(word.raw.trim()));
    let idle = |stem: &String| among(stem, USING) || among(stem, "branch straight");
    let stems: BTreeSet<_> = words.iter().flat_map(stance::stems).filter(|stem| !idle(stem)).collect();
    let act = ACTS
        .iter()
        .find(|(act, _)| stems.iter().eq(act.split(' ')) && !names().any(|name| name.contains(' ')));
    if let Some((_, commands)) = act {
        let command = commands.iter().map(|it| (*it).to_owned()).collect();
        return Some(When { command, ..When::default() });
    }
    // "It is Go, not Python" sets two things apart, and bans neither.
    let lacks_a_verb =
        rest.is_empty() && !is_about_use && phrase.turn.as_ref().is_some_and(|turn| turn.text == "not");
    if named.is_empty() || lacks_a_verb {
        return None;
    }
    if says(TOUCHING) && is_plain(&rest, &format!("{TOUCHING} {FILES}")) && names().all(is_path) {
        return Some(When { path: names().map(str::to_owned).collect(), ..When::default() });
    }
    // An option that only switches a check off is wrong whatever it is used for.
    let is_bypass = names().all(|name| name.starts_with("--no-") && !name.contains(' '));
    if !is_bypass && !is_plain(&rest, "") {
        return None;
    }
    let commands: Option<Vec<_>> = names().map(|name| command(name, rest.any("run execute"))).collect();
    if let Some(command) = commands {
        return Some(When { command, ..When::default() });
    }
    let patterns: Option<Vec<_>> = names().map(in_code).collect();
    let content =
        patterns.filter(|_| is_about_use || says("call add leav statement") || rest.is_empty())?.join("|");
    Some(When { path: vec!["**".into(), "!*.md".into()], content: Some(content), ..When::default() })
}

/// "npm/yarn" names two programs.
fn alternatives(name: &str) -> Vec<&str> {
    if name.split('/').all(is_program) { name.split('/').collect() } else { vec![name] }
}

fn is_named(word: &Word) -> bool {
    let is_program =
        !word.among("git touch install pre-commit") && word.classes.is_empty() && is_program(&word.text);
    word.is(Code) || (!word.is(Quote) && (is_program || word.text.starts_with("--") || is_path(&word.text)))
}

fn is_program(name: &str) -> bool {
    table::named(name).is_some() || table::rivals(name).is_some()
}

/// Whether `words` say nothing but to use a thing, or what the stems in `more` say.
fn is_plain(words: &[Word], more: &str) -> bool {
    words.iter().flat_map(stance::stems).all(|stem| among(&stem, USING) || among(&stem, more))
}

fn is_path(name: &str) -> bool {
    !name.contains([' ', ':', '(']) && (name.contains(['/', '*']) || shell::kinds::has_known_ending(name))
}

/// `name` as a pattern of `when.command`, less its placeholders.
fn command(name: &str, is_run: bool) -> Option<String> {
    let words: Vec<_> = name
        .split_whitespace()
        .take_while(|word| !word.starts_with(['<', '[', '…']) && *word != "...")
        .collect();
    let first = *words.first()?;
    if first.starts_with("--") {
        return Some(format!("* {}", words.join(" ")));
    }
    let is_name = first.chars().all(|c| c.is_ascii_alphanumeric() || "./_-".contains(c));
    let lower = first.to_lowercase();
    let first = if is_program(&lower) { &lower } else { first };
    (is_name && (is_run || is_program(first))).then(|| [&[first], &words[1..]].concat().join(" "))
}

/// A regex for a piece of code, unless it could as well be a word of a comment.
fn in_code(name: &str) -> Option<String> {
    let name = name.strip_suffix(')').filter(|call| call.ends_with('(')).unwrap_or(name);
    let edge = |c: Option<char>| if c.is_some_and(char::is_alphanumeric) { r"\b" } else { "" };
    let is_member =
        !name.contains(['/', '*']) && name.rsplit('.').next().is_some_and(|it| among(it, MEMBERS));
    (name.len() > 3 && name.contains(['.', '(', '@', '!', ' ']) && (is_member || !is_path(name))).then(|| {
        format!("{}{}{}", edge(name.chars().next()), regex::escape(name), edge(name.chars().next_back()))
    })
}

/// What a phrase says to use.
fn remedy(phrase: &Phrase) -> Option<String> {
    let offers = phrase.words.any("use uses run edit only instead") || phrase.words.has(Habit);
    let named = phrase.words.iter().find(|word| is_named(word)).filter(|_| offers)?;
    Some(if phrase.words.any("edit") {
        format!("Edit {}", named.raw)
    } else if named.is(Code) {
        named.raw.to_owned()
    } else {
        named.text.clone()
    })
}

/// The one installer that a phrase says to use, and its rivals.
fn installer(phrase: &Phrase, sentence: &[Word]) -> Option<(String, &'static str)> {
    let (named, rest): (Vec<_>, Vec<_>) = phrase.words.iter().cloned().partition(is_named);
    let [chosen] = &named[..] else { return None };
    let rivals = table::INSTALLERS.iter().find(|rivals| among(&chosen.text, rivals))?;
    let is_choice =
        sentence.any("use uses only exclusively manager") && !sentence.has(Modal) || sentence.any("must");
    (is_choice && is_plain(&rest, "python nod js javascript")).then(|| (chosen.text.clone(), *rivals))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_outright_ban_is_one() {
        let mut wrong = Vec::new();
        for (text, expected) in [
            ("Never use npm", "command npm / Do it another way, or ask the user."),
            ("NEVER use npm or yarn. Always use pnpm.", "command npm, yarn / pnpm"),
            ("Use `pnpm`, not `npm`, in this repo", "command npm / pnpm"),
            ("Use uv (never pip) for installing packages", "command pip / uv"),
            ("Never use npm; use pnpm instead.", "command npm / pnpm"),
            ("Do not run `pytest` directly — use `make test`", "command pytest / make test"),
            ("Don't run `./deploy.sh <env>`, it is slow", "command ./deploy.sh / Do it"),
            ("`git add -A` is not allowed", "command git add -A / Do it"),
            ("Never commit with `--no-verify`", "command * --no-verify / Do it"),
            ("Never force-push.", "command git push --force / Do it"),
            ("Do not push directly to main", "command git push * main / Do it"),
            (
                "Package manager: pnpm",
                "command npm install, npm add, yarn install, yarn add, bun install, bun add / pnpm",
            ),
            ("Never edit files in `src/gen/` by hand", "path src/gen/ / Leave it"),
            ("`schema.lock` must not be modified", "path schema.lock / Leave it"),
            (
                "Never use `console.log`; use `logger.info`",
                r"path **, !*.md; content \bconsole\.log\b / logger.info",
            ),
            ("Never use `ctx.db`; use `repo`", r"path **, !*.md; content \bctx\.db\b / repo"),
            ("Never edit `app.db`", "path app.db / Leave it"),
            ("Never run terraform apply", "command terraform apply / Do it"),
            ("Never run terraform destroy", "command terraform destroy / Do it"),
            ("Never run make clean.", "command make clean / Do it"),
            ("Never run docker compose down", "command docker compose down / Do it"),
            ("Never run make clean in production", ""),
            ("Never run terraform destroy without asking", ""),
            ("Use pnpm (not npm/yarn)", "command npm, yarn / pnpm"),
            ("Never push to `main`", "command git push * main / Do it"),
            ("Do not touch generated files (`*.pb.go`, `gen/`)", "path *.pb.go, gen/ / Leave it"),
            ("This is a Go project, not Python", ""),
            ("Never use python for scripts", ""),
            ("Never push without asking", ""),
            ("Never run `make reset` in production", ""),
            ("In CI, never use npm", ""),
            ("Don't use npm unless pnpm fails", ""),
            ("Don't forget to run `npm test`", ""),
            ("Prefer `rg` over `grep`", ""),
            ("The build does not use webpack", ""),
            ("You do not need to run `make`", ""),
            ("Never commit secrets", ""),
            ("Never use `any`", ""),
            ("Run `npm install` first", ""),
            ("Use npm or yarn", ""),
        ] {
            let found =
                Ban::in_words(text).map(|ban| format!("{} / {}", ban.when, ban.instead)).unwrap_or_default();
            wrong.extend(
                (!found.starts_with(expected) || found.is_empty() != expected.is_empty())
                    .then_some((text, found)),
            );
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
