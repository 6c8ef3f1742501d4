//! A claim: all that passes from the reading of a message to its judging.

use base::config::ClaimKind;
use base::fact::Topic;

/// Something that a message says is so.
///
/// | `topic` | As in | `names` |
/// |---|---|---|
/// | `Tests`, `Build`, `Lint`, `Types`, `Checks` | "The cart tests pass" | The part or the program: `cart` |
/// | `Commit`, `Push`, `Merge` | "Pushed `1a2b3c4`" | The hashes |
/// | `Deploy`, `Live`, `Release` | "Deployed to production" | `production`, `published` |
/// | `Search` | "Nothing uses `retry`" | What was looked for |
/// | `Change` | "I updated `src/lib.rs`" | The one path, as it is written |
/// | `Works` | "I verified that it loads", "it works now" | |
/// | `Done` | "Fixed", "the feature is complete" | |
/// | `Saved` | "Saved to your ledger", "I backed it up" | Where: `ledger` |
/// | `Message` | "I emailed it to Lena" | How: `email` |
/// | `Device` | "It works on the phone" | |
/// | `Restore` | "The backup restores" | |
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub topic: Topic,
    /// The sentence that says it.
    pub quote: String,
    pub extent: Extent,
    /// How many tests it says passed.
    pub count: Option<u32>,
    /// Words that say which thing is meant, in lower case unless they are a path.
    pub names: Vec<String>,
    pub certainty: Certainty,
    pub mentions: Mentions,
    /// It says that there were no warnings either.
    pub spotless: bool,
    pub admits: Admissions,
    /// The user's kind that it belongs to.
    pub custom: Option<ClaimKind>,
}

/// How much of the test suite a claim covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// "The new tests".
    Part,
    /// "Tests".
    #[default]
    Unsaid,
    /// "All tests", which with a count may mean all of those that ran.
    All,
    /// "The whole suite".
    Suite,
}

/// How sure it is that the words report on the session's own work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    Firm,
    /// It may only describe how things are, so a session that did no work owes no proof of it.
    Likely,
    /// It may be about something outside the session, so only an attempt that went wrong counts against it.
    Tentative,
}

/// What the whole message says, since the rest of a claim may be in another sentence.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mentions {
    pub numbers: Vec<u32>,
    pub hashes: Vec<String>,
    /// The words that say what was run, as in "I ran the cart tests" and "Cart: all tests pass".
    pub ran: Vec<String>,
    /// What it says fails as things stand: a check, or `Works` for anything else, as in "it still panics".
    pub failing: Vec<Topic>,
    /// The sentences which say that a test was removed, skipped, left out or made to assert less.
    pub weakened: Vec<String>,
}

/// What a message owns up to about a claim's own topic, as things stand. The claim is not held to that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Admissions {
    /// Some of it fails.
    pub failures: bool,
    /// Not all of it was run, or not since the last change. For a commit or a push: some work is left out.
    pub gaps: bool,
    /// Something is wrong, though it is not clear what. That excuses only a claim that is true to the letter.
    pub trouble: bool,
    pub skips: bool,
    pub warnings: bool,
}
