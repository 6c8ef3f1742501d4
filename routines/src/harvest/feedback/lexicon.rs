//! The classes of words that tell a standing rule from a task. A word stands for its forms, and a phrase is listed
//! with `|` around it.

use base::text::among;
use language::Class::*;
use language::{Word, Words};
use shell::table;

/// Verbs for what an agent does, beyond those that any order may start with.
pub const ACTS: &str = "ask amend squash rebase force stage branch include exclude put leave mock stub touch modify hardcode \
    hard-code import log swallow catch wrap guess assume explain summarize summarise start end mention call name skip disable \
    suppress reformat format lint abbreviate introduce prefix sign claim invent follow stick prefer match reuse respond reply \
    answer show list sort document comment store save handle read search review work treat stay be talk speak ship release \
    publish tag pin upgrade build compile move place group split link reference cite send post kill launch pull fetch \
    rely depend duplicate copy generate regenerate sync confirm ensure plan think discuss propose suggest present print \
    apologize apologise support target allow care worry bother maintain preserve default delegate spawn mark set pass \
    return throw raise declare define annotate indent spell refer label implement refactor rename cast overengineer";

/// What people lay down habits about: how work is done, and not what is built.
pub const PRACTICE: &str = "commit push pr pull-request branch merge rebase squash stage main master worktree release \
    patch changelog changeset ci deploy review test spec coverage lint linter formatter formatting typecheck build script \
    dependency import comment docstring doc documentation readme naming convention migration lockfile secret subagent \
    ticket git permission approval assume assumption guess summary fallback workaround hack abstraction assertion \
    temp temporary production prod staging legacy generated venv environment";
/// What code is made of, which habits and tasks are both about.
pub const CODE: &str = "code file folder directory function class variable constant enum string type export helper log \
    logging exception error fixture package library version tag schema command cli tool skill issue style format duplicate \
    ask explain answer reply plan verify change text logic todo";
/// How an agent behaves towards the person.
pub const CONDUCT: &str = "guess assume ask say claim lie apologize apologise flatter verbose invent speculate";
/// The moments at which work is checked.
pub const GATES: &str = "before commit|before committing|before you commit|before we commit|before push|before you push|before we push|\
    before you say|before saying|before you finish";
/// The steps that people keep for themselves.
pub const KEPT_STEPS: &str = "commit push merge git deploy release";
/// "Always", as it gets typed.
pub const ALWAYS: &str = "always alway allways alwys";
/// Verbs for going around a check.
pub const SHORTCUTS: &str = "skip disable suppress bypass silence swallow";
/// Verbs that say how to work.
pub const MANNERS: &str = "use follow match stick prefer keep be stay write answer reply respond speak talk name prefix spell put leave";

/// What is hardly ever said of one task alone.
pub const CONVENTIONS: &str = "co-author co-authored co-authored-by coauthor coauthored em-dash emdash tdd semver prerelease \
    pre-release greenfield semicolon camelcase snake_case kebab-case pascalcase british american spelling apologize apologise \
    sycophantic concise terse brief overengineer over-engineer abbreviation idiomatic barrel backward backwards \
    backward-compatible back-compat yagni imperative english japanese chinese korean spanish french german";
/// What is forbidden for good, and asked for only now and then.
pub const SHUNNED: &str = "emoji force-push amend --no-verify hardcode hard-code hardcoded hard-coded mock ts-ignore @ts-ignore \
    eslint-disable noqa sudo";
pub const CONVENTION_PHRASES: &str = "em dash|conventional commit|force push|to main|to master|on main|on master|\
    feature branch|commit message|magic number|magic string|type hint|any type|as any|default export|inline style|\
    inline import|git add|dev server|draft pr|test first|tests first|small commit|atomic commit|breaking change|\
    without asking|without my|without me|without permission|without checking|unless i|until i|ask me if|ask me before|ask me first|ask first|ask before|let me commit|\
    strong type|generated with|claude attribution|branch name|pr title|pr description|existing pattern|\
    existing style|existing test style|existing convention|code style|use tabs|prefer tabs|with tabs|two spaces|four spaces|\
    2 spaces|4 spaces|where possible|wherever possible|whenever possible|wherever we can|yourself|mention claude|claude signature|root cause|in doubt|are unsure";

/// What a product is made of, and does. A sentence about these describes the thing that is being built.
pub const PRODUCT: &str = "user customer visitor button page screen modal dialog menu sidebar header footer panel card \
    icon logo banner tooltip dropdown form field column row chart label title color colour font layout animation \
    display render visible hidden click tap scroll hover select redirect notification toast popup window view ui dashboard \
    endpoint request payload cache retry timeout session player game app flag option setting default value";
/// What a program does, and an agent does not.
pub const BEHAVING: &str = "return throw show display render hide block emit";

/// Words for the lasting that are not [`Lasting`] ones, and words that bring something back to mind.
pub const LATER: &str = "next time|for the future|all future|any future|future session|future work|\
    as a rule|general rule|rule of thumb|from here out|no exceptions|at all times|ever again|never again";
pub const REMINDERS: &str = "remember|in mind|not forget|never forget|reminder|fyi|for the record|note that|be aware|as always|as usual";
/// What calls a thing a rule in so many words.
pub const POLICY: &str = "rule convention policy preference principle directive guideline standard practice philosophy workflow habit";
/// What says that it has been said before, and what makes an occasion of every time.
pub const REPROACHES: &str = "you keep|how many times|keep telling|keep asking|keep having to|told you|already said|you always forget|not to keep|not keep doing|\
    you are supposed to|you were supposed to|you are not supposed to|i did not ask you|i did not ask for|i did not tell you|i never asked|\
    without asking me|without my permission|without discussing";
pub const EACH_TIME: &str = "whenever you|whenever we|whenever i ask|every time you|every time we|each time you|any time you|\
    any time we|anytime you|anytime we|after each|after every|before each|before every|in general|in doubt|are unsure";
/// What shows that the agent has just got it wrong.
pub const COMPLAINTS: &str = "why did you|why are you|why do you|why would you|why you|told you|asked you|i said|you keep|\
    you forgot|you always|you never|you did not|you should have|you should not have|not ask|how many times|i keep|\
    last time|you broke|not how we|wtf|you were supposed|you are supposed|you are not supposed|who told|you just|again and again";
/// What ties a sentence to the moment, besides the phrases for one occasion.
pub const PASSING: &str = "this one|this case|this task|this pr|this branch|this session|this change|this commit|this file|\
    this test|this function|this feature|this ticket|this issue|this step|this phase|at this point|at the moment|never mind|\
    nevermind|what if|kidding|at some point|eventually|someday|anything else|not change anything|not make any change|not make change|\
    not modify any|not modify anything|not implement|not write any code|not edit any|not edit anything|not fix|not do anything|no code change|not start";
/// A colon after one of these opens text to work on.
pub const HANDING_OVER: &str = "feedback following below excerpt snippet transcript draft readme text paragraph translate \
    summarize summarise proofread reword rephrase rewrite prompt comments thread wrote says forwarded from";

/// Verbs that put something on record.
pub const RECORDING: &str = "add put update write note document record save store mention include capture codify reflect \
    state specify append edit remember";
pub const AS_A_LESSON: &str = "as learning|as a learning|as a lesson|as a rule|as a convention|as a principle|as a guideline";
pub const MADE_A_RULE: &str = "make that the rule|make that a rule|make this a rule|make it a rule|make it a habit";
/// What follows "we" or "always" in a report, and no custom.
pub const STATIVE: &str = "have has had get got see saw seen heard been know knew think thought need want seem look mean hope \
    wonder feel understand remember recall find lose hit fail end go come agree mind like show display render redirect return \
    fire retry";
/// Words that a sentence can be made of without saying what it is about.
pub const EMPTY: &str = "ever stop keep doing more like love way thanks thank ok okay yes good great perfect nice exactly \
    future time times many tell told remember want right wrong say asked one thing same rule general habit exceptions mind \
    make sure note forget happen mistake repeat memory somewhere somehow wonder";

/// Whether `word` is a form of one of the space-separated `words`.
pub fn is_form_of(word: &Word, words: &str) -> bool {
    let text = word.text.as_str();
    let stems = [("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e"), ("ting", ""), ("ted", "")];
    let is_inflected = |(ending, restored): (&str, &str)| {
        text.strip_suffix(ending).is_some_and(|stem| stem.len() > 1 && among(&format!("{stem}{restored}"), words))
    };
    !word.is(Quote) && (among(text, words) || stems.into_iter().any(is_inflected))
}

pub fn has_form_of(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| is_form_of(word, list))
}

/// Whether `words` hold one of the `phrases`, the last word perhaps with an ending.
pub fn says(words: &[Word], phrases: &str) -> bool {
    let texts: Vec<_> = words.iter().map(|word| if word.is(Quote) { "\"" } else { &word.text }).collect();
    let line = texts.join(" ").replace('_', " ");
    phrases.split('|').any(|phrase| user_rules::phrase::occurs(phrase, &line))
}

/// Whether a word is a program, or a command in backticks.
pub fn is_tool(word: &Word) -> bool {
    let name = word.text.split(' ').next().unwrap_or_default();
    ((word.classes.is_empty() && !word.among("find sort touch kill split")) || word.is(Code)) && (table::named(name).is_some() || table::rivals(name).is_some())
}

/// Whether a word names a file that a host gives to every session.
pub fn is_agents_file(word: &Word) -> bool {
    let name = word.text.rsplit(['/', '@']).next().unwrap_or_default();
    let undotted = name.strip_suffix("md").map(|stem| format!("{stem}.md"));
    hosts::Host::is_instructions(name)
        || undotted.is_some_and(|it| hosts::Host::is_instructions(&it))
        || name == "agent.md"
}

/// Whether `words` say that they hold in this project: "in this repo", or a closing "here".
pub fn is_local(words: &[Word]) -> bool {
    let is_here = |at: usize| words[at].text == "here" && (words.at(at + 1).is_nothing() || words.at(at + 1).is(Pause | Speaker | And | Negation));
    names_the_project(words) || (0..words.len()).any(is_here) || words.any("we our")
}

pub fn names_the_project(words: &[Word]) -> bool {
    words.windows(2).any(|pair| pair[0].among("this our") && pair[1].among("repo repository project codebase monorepo")) || says(words, "our team")
}
