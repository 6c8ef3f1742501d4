//! From a message to its author's own clauses, each with a mood. The words and their classes are [`language`]'s.

use base::text::{Among, among};
use language::Class::*;
use language::{Classes, Reader, Sentence, Source, Word, Words};

use super::words::*;

pub(super) static READER: Reader = Reader::new(VOCABULARY);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ClauseMood {
    /// It may be an order, if a verb leads it.
    Plain,
    /// It says not to, not yet, or that the user will.
    Against,
    /// It asks for an answer, or describes something.
    Idle,
}

#[derive(Debug)]
pub(super) struct Clause {
    pub words: Vec<String>,
    /// Those of each word.
    classes: Vec<Classes>,
    pub mood: ClauseMood,
    /// Its sentence says that it lasts.
    pub stands: bool,
    /// It goes on from the clause before.
    pub is_joined: bool,
    is_offer: bool,
}

/// A prompt without the lines that were pasted or quoted in it.
pub fn own_words(prompt: &str) -> String {
    let lines = language::lines(prompt);
    let own = lines.iter().filter(|line| line.source == Source::Own);
    own.map(|line| line.text).collect::<Vec<_>>().join("\n")
}

fn is_pair(words: [&str; 2], pairs: &str) -> bool {
    among(&words.join("_"), pairs)
}

/// Whether a word may stand before the verb of an order.
pub(super) fn leads(word: &str, classes: Classes) -> bool {
    classes.meets(Adverb | Modal | Request | Lasting) || among(word, LEADS) || among(word, YES)
}

/// The clauses of the user's own words or, if `is_offer`, of the question that they said yes to.
pub(super) fn clauses(text: &str, is_offer: bool) -> Vec<Clause> {
    // A path or an option may follow a word of an unspaced script with nothing between.
    let apart = |(before, c): (char, char)| {
        let is_unspaced = before.is_alphabetic() && before > '\u{2e80}';
        (is_unspaced && ".~-".contains(c)).then_some(' ').into_iter().chain([c])
    };
    let text: String = std::iter::once(' ').chain(text.chars()).zip(text.chars()).flat_map(apart).collect();
    // This dot is no full stop.
    let spell = |text: String, end| text.replace(&format!("git add .{end}"), &format!("git add --all{end}"));
    let text = [' ', '`', '\n'].into_iter().fold(text + "\n", spell);
    // Alone, "y" is not the Spanish for "and".
    let text = match text.trim_start().strip_prefix(['y', 'Y', '👍']) {
        Some(rest) if rest.starts_with(['\n', ',', '.', '!']) || rest.trim_start().starts_with("please") => {
            format!("yes{rest}")
        }
        _ => text,
    };
    READER.read(&text).iter().flat_map(|sentence| split(sentence, is_offer)).collect()
}

/// The words that say something of an act, which the number of an item does not. Code counts, and so do a name in
/// quotes and a command after "run".
fn words<'a>(sentence: &Sentence<'a>) -> Vec<Word<'a>> {
    let mut found = Vec::<Word>::new();
    for word in &sentence.words {
        let is_name = word.raw.is_ascii() && word.raw.split(' ').count() <= 2;
        let is_unread = !word.text.is_ascii() && sentence.language.is_unspaced();
        if word.is(Code) || (word.is(Quote) && (is_name || found.end().text == "run")) {
            found.extend(READER.read(word.raw).iter().flat_map(|inner| inner.words.iter().flat_map(parts)));
        } else if word.is(Quote) {
            found.push(Word { text: "…".to_owned(), ..Word::default() });
        } else if word.raw != "/"
            && !(word.is(Number) && found.is_empty())
            && (!is_unread
                || word.is_joint()
                || word.is(Negation | Refusal | Question | Interrogative | Lasting))
        {
            found.extend(parts(word));
        }
    }
    found
}

/// `commit/push` and `/commit-and-push` are several words, and a path is one.
fn parts<'a>(word: &Word<'a>) -> Vec<Word<'a>> {
    let plain = |text: &str| Word {
        text: text.to_owned(),
        classes: if text == "and" { And.into() } else { Classes::NONE },
        ..*word
    };
    let is_step = |part: &str| among(part, STEPS) || among(part, PUSH);
    let joined = |part| [if is_step(part) && part != "review" { "and" } else { "" }, part];
    match word.text.strip_prefix('/').filter(|name| !name.contains('/')) {
        Some(name) => {
            name.split(['-', '_', ':']).flat_map(joined).filter(|part| !part.is_empty()).map(plain).collect()
        }
        None if word.text.contains('/') && word.text.split('/').all(is_step) => {
            word.text.split('/').flat_map(|step| ["and", step]).skip(1).map(plain).collect()
        }
        None if is_slip(&word.text, "push") => vec![plain("push")],
        None => {
            vec![Word { text: word.text.trim_start_matches('@').trim_end_matches("'s").to_owned(), ..*word }]
        }
    }
}

/// Whether `word` is `meant` with two letters swapped, or with a stray one in front.
fn is_slip(word: &str, meant: &str) -> bool {
    let swapped = |at: usize| {
        let mut letters = meant.as_bytes().to_vec();
        letters.swap(at - 1, at);
        letters == word.as_bytes()
    };
    (word.starts_with(char::is_alphabetic) && word.get(1..) == Some(meant))
        || (word.len() == meant.len() && (1..meant.len()).any(swapped))
}

/// The runs of words that may each have a mood, and whether each goes on from the one before.
fn runs<'a>(words: &[Word<'a>]) -> Vec<(Vec<Word<'a>>, bool)> {
    let mut runs = vec![(Vec::<Word>::new(), false)];
    for (at, word) in words.iter().enumerate().filter(|(_, word)| word.text != "?") {
        let last = runs.last().map(|(words, _)| words.end().clone()).unwrap_or_default();
        let goes_on = word.is(And) || word.among("nor → (");
        if goes_on || (word.is_joint() && word.text != "which") || word.among("otherwise") {
            // In ", then" the comma has decided.
            if !last.is_nothing() {
                let is_listed = word.is(Pause) && (last.among(STEPS) || last.is(Report));
                runs.push((Vec::new(), goes_on || is_listed));
            }
        } else if word.among("except")
            || (word.among("let") && words.at(at + 1).among("us"))
            || (last.among(OUTCOMES) && word.among(USE))
            || (last.among(PULL_REQUESTS) && word.among("just"))
        {
            runs.push((vec![word.clone()], false));
        } else if let Some((words, _)) = runs.last_mut() {
            words.push(word.clone());
        }
    }
    runs.retain(|(words, _)| !words.is_empty());
    runs
}

fn split(sentence: &Sentence, is_offer: bool) -> Vec<Clause> {
    let words = words(sentence);
    let is_standing = |pair: &[Word]| is_pair([&pair[0].text, &pair[1].text], STANDING_PAIRS);
    let stands = words.has(Lasting) || words.any(STANDING) || words.windows(2).any(is_standing);
    let waits = words.windows(2).any(|pair| pair[0].among(CONDITIONS) && pair[1].among(USER));
    let (mut found, mut is_polite) = (Vec::<Clause>::new(), false);
    for (mut run, goes_on) in runs(&words) {
        if sentence.language.is_unspaced() {
            // Only the words with a gloss are read, so a lone negation is of something else.
            if run.iter().all(|word| word.is(Negation | Refusal)) {
                continue;
            }
            // These languages put the verb and its negation anywhere.
            let is_verb = |word: &Word| [PUSH, USE, WRITE, "review"].iter().any(|class| word.among(class));
            run.sort_by_key(|word| {
                (!word.is(Negation | Refusal | Question | Interrogative), !word.among(PUSH), !is_verb(word))
            });
        }
        let (texts, classes) = run.into_iter().map(|word| (word.text, word.classes)).unzip();
        let mut clause =
            Clause { words: texts, classes, mood: ClauseMood::Plain, stands, is_joined: goes_on, is_offer };
        is_polite |= clause.is_polite();
        let before = found.last().filter(|_| goes_on && !clause.has("please you"));
        clause.mood = match before {
            _ if clause.is_against() => ClauseMood::Against,
            _ if is_offer => ClauseMood::Plain,
            _ if clause.is_question() || (words.end().text == "?" && !is_polite) => ClauseMood::Idle,
            _ if waits => ClauseMood::Against,
            Some(before) if before.mood != ClauseMood::Plain => before.mood,
            Some(before) if before.describes() => ClauseMood::Idle,
            _ => ClauseMood::Plain,
        };
        found.push(clause);
    }
    found
}

impl Clause {
    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", String::as_str)
    }

    fn is(&self, at: usize, classes: impl Into<Classes>) -> bool {
        self.classes.get(at).is_some_and(|own| own.meets(classes))
    }

    /// Whether there is a word at `at`, and it is of none of the language's classes, as a noun is.
    pub fn is_unclassed(&self, at: usize) -> bool {
        self.classes.get(at).is_some_and(|classes| classes.is_empty())
    }

    pub fn find(&self, class: &str) -> Option<usize> {
        self.words.iter().position(|word| among(word, class))
    }

    pub fn has(&self, class: &str) -> bool {
        self.find(class).is_some()
    }

    /// Where the verb of an order stands, if it is of this class.
    pub fn order(&self, class: &str) -> Option<usize> {
        self.order_from(0, class)
    }

    /// Where a verb of this class stands in a wish: "I need it pushed", "would you mind pushing", "get it pushed".
    pub fn wish(&self, class: &str) -> Option<usize> {
        let ensures = || {
            self.order("get")
                .or_else(|| self.find("sure").filter(|at| *at > 0 && self.word(at - 1) == "make"))
        };
        let is_of_work = |wish: &usize| {
            let mut object = self.words[wish + 1..].iter().take_while(|word| !word.ends_with("ed"));
            object.all(|word| among(word, WORK) || among(word, ARTICLES) || among(word, "is are gets"))
        };
        let wish = self.find("need needs want mind").or_else(|| ensures().filter(is_of_work));
        let wish = wish.filter(|_| self.mood == ClauseMood::Plain)?;
        let ending = if self.word(wish) == "mind" { "ing" } else { "ed" };
        let is_verb = |at: &usize| {
            let stem = self.word(*at).strip_suffix(ending);
            // Before a noun it only describes that: "I need the updated schema".
            stem.is_some_and(|stem| among(stem, class) || among(&format!("{stem}e"), class))
                && !self.is(at - 1, Indefinite)
                && self.word(at - 1) != "the"
        };
        let is_told = |at: &usize| self.words[..*at].any_among("know see check if whether what who you");
        (wish + 1..self.words.len()).find(is_verb).filter(|at| ending == "ing" || !is_told(at))
    }

    /// The same as [`Self::order`], for an order that starts at the word `start`.
    pub fn order_from(&self, start: usize, class: &str) -> Option<usize> {
        let is_verb = |at: &usize| among(self.word(*at), class) && self.word(at + 1) != "sure";
        let at = (start..self.words.len()).find(is_verb)?;
        let is_lead = |at: usize| {
            leads(self.word(at), self.classes[at])
                || (self.is_offer && among(self.word(at), OFFERS))
                || (at > 0 && !self.is_offer && is_pair([self.word(at - 1), self.word(at)], REMINDERS))
        };
        // An agent offers what is ready, whatever that is.
        let start = if self.is_offer && at > 0 && self.word(at - 1) == "ready_to" { at } else { start };
        let mut own = self.words[at..].iter().take_while(|word| !self.starts_aside(word));
        let is_noun = own.any(|word| among(word, PREDICATES));
        (self.mood == ClauseMood::Plain && (start..at).all(is_lead) && !is_noun && !self.tells(at))
            .then_some(at)
    }

    /// Whether the verb at `at` only tells what somebody does: "you always push", "we will push", or an agent's "you can
    /// push".
    fn tells(&self, at: usize) -> bool {
        let Some(subject) = self.words[..at].iter().rposition(|word| among(word, "i me we you")) else {
            return false;
        };
        let mut between = subject + 1..at;
        match self.word(subject) {
            "you" if self.is_offer => !between.any(|at| among(self.word(at), "want like")),
            "you" if subject == 0 => between.all(|at| self.is(at, Adverb | Lasting)),
            "we" if subject == 0 && !self.is_offer => {
                between.all(|at| self.is(at, Adverb | Lasting) || self.word(at) == "will")
            }
            _ => false,
        }
    }

    fn starts_aside(&self, word: &str) -> bool {
        [CONDITIONS, EMBEDS, SUBJECTS, "what whatever whether as"].iter().any(|class| among(word, class))
    }

    /// Whether it holds nothing but words of `class`, and words that add nothing.
    pub fn is_only(&self, class: &str) -> bool {
        self.has(class) && (0..self.words.len()).all(|at| among(self.word(at), class) || self.is_idle(at))
    }

    fn is_idle(&self, at: usize) -> bool {
        self.is(at, Adverb | Modal | Request) || among(self.word(at), LEADS) || among(self.word(at), FILLERS)
    }

    fn negates(&self, at: usize) -> bool {
        self.is(at, Negation | Refusal) || among(self.word(at), RETRACTIONS)
    }

    /// Whether a negation stands before the word at `at`.
    pub fn is_negated_before(&self, at: usize) -> bool {
        (0..at).any(|before| self.negates(before))
    }

    /// Whether it only takes back what was said: "no, wait".
    pub fn is_retraction(&self) -> bool {
        self.mood == ClauseMood::Against
            && self.is_negated_before(self.words.len())
            && (0..self.words.len()).all(|at| self.negates(at) || self.is_idle(at))
    }

    pub fn pairs(&self) -> impl Iterator<Item = [&str; 2]> {
        self.words.windows(2).map(|pair| [&*pair[0], &*pair[1]])
    }

    fn is_suggestion(&self) -> bool {
        self.pairs().any(|pair| is_pair(pair, REVERSALS))
            || self.words.starts_with(&["why", "do", "not"].map(String::from))
    }

    fn is_polite(&self) -> bool {
        self.is_suggestion()
            || self.has("please pls")
            || self.pairs().any(|[first, second]| among(first, MODALS) && among(second, "you u we tu du"))
    }

    fn is_question(&self) -> bool {
        let (first, second) = (self.word(0), self.word(1));
        // "Do it" and "have Codex look" are orders.
        let inverts = match first {
            "do" | "have" | "should" => among(second, SUBJECTS) && second != "it",
            _ if among(first, MODALS) => among(second, "i it"),
            _ => self.is(0, Auxiliary) && first != "be",
        };
        let is_condition = first == "when" && !among(second, "do does did should will");
        let asks = self.is(0, Interrogative | Question) || among(first, "shall explain whats");
        (inverts || (asks && !is_condition)) && !self.is_suggestion()
    }

    fn is_against(&self) -> bool {
        // After the verb, a negation is about something else: "push without a PR".
        let verb = [PUSH, WRITE, DELETE, USE].iter().filter_map(|class| self.find(class)).min();
        let is_negated = self.is_negated_before(verb.unwrap_or(self.words.len())) || self.has("nicht pas");
        let is_own = |[first, second]: [&str; 2]| {
            (first == "i" && among(second, "will can shall am")) || [first, second] == ["let", "me"]
        };
        let is_users = self.has(SELF) || self.has(LATER) || self.pairs().take(3).any(is_own);
        (is_negated && !self.is_suggestion())
            || (is_users && !self.is_offer)
            || (self.is_offer && (self.has(LATER) || self.has(BY_HAND)))
            || (self.word(0) == "i" && !self.is_offer && verb == Some(1))
    }

    /// Whether a verb that is joined to it would tell what someone or something else does.
    fn describes(&self) -> bool {
        let is_users = self.word(0) == "i" && !among(self.word(1), WISHES);
        let lead = (0..self.words.len()).take_while(|at| self.is_idle(*at)).count();
        let is_step = |word: &str| among(word, STEPS);
        let embeds = self.words[lead..].windows(2).any(|pair| {
            (among(&pair[0], EMBEDS) && (pair[1] == "to" || is_step(pair[1].trim_end_matches('s'))))
                || (pair[0] == "to" && is_step(&pair[1]))
        });
        is_users
            || embeds
            || self.has("said says told")
            || (among(self.word(0), CONDITIONS) && among(self.word(1), "we you") && self.has(STEPS))
    }
}
