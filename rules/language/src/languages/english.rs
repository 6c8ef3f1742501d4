use base::text::among;

use super::Table;
use crate::Class::*;
use crate::Classes;

pub const ENGLISH: Table = &[
    (
        Negation,
        "not never no nope nothing none nobody neither nor without unable hardly barely almost nearly \
        no_longer yet_to far_from failed_to",
    ),
    (Refusal, "avoid avoiding stop quit ban banned instead_of rather_than"),
    (
        Hedge,
        "should ought might may maybe perhaps probably likely unlikely possibly presumably apparently \
        supposedly hopefully seemingly theoretically hypothetically ideally seem seems seemed appear_to \
        appears_to appeared_to appears_that looks_like sounds_like could_be could_work must_have in_theory \
        in_principle on_paper with_luck fingers_crossed assuming expected_to supposed_to believed_to \
        is_expected_that is_possible_that not_sure not_certain pretty_sure fairly_sure fairly_certain \
        fairly_confident am_confident i_think we_think i_believe we_believe i_assume we_assume i_assumed \
        we_assumed i_guess i_would_guess i_suspect i_expect i_hope i_suppose i_reckon my_guess \
        in_my_opinion as_far_as_i_can_tell as_far_as_i_know afaik afaict iirc",
    ),
    (
        Modal,
        "will would shall can could must need needs going_to have_to has_to about_to ready_to meant_to \
        eventually be",
    ),
    (
        Condition,
        "if unless once until till when whenever whether assuming provided suppose supposing in_case as_long_as \
        as_soon_as so_that in_order_to by_the_time given_that either worst_case best_case in_that_case",
    ),
    (
        Thought,
        "assume imagine expect expects expected expecting expectation hope think thought believe guess \
        suspect predict doubt confident wish want wants wait waiting verify confirm ensure ensures ensuring \
        guarantee guarantees sure prove mean means imply implies say claim tell know hear why how e.g goal \
        aim plan chances odds require requires requiring enforces asserts verifies check_that checks_that \
        that_checks logs_that see_that take_back glad_it glad_that glad_this i_think we_think i_believe we_believe i_assume i_expect \
        i_hope i_guess i_suspect my_guess looks_like sounds_like as_far_as_i_can_tell as_far_as_i_know",
    ),
    (
        Report,
        "said says saying told tells mentioned mentions wrote notes_that notes_the claims claimed claiming \
        states stated reports reported noted explains suggests suggested announce announces announced \
        commented confirmed confirming pasted according_to going_by",
    ),
    (Avowal, "confirm confirmed confirming report say wrote noted commented announced"),
    (Interrogative, "what how why when where which who whether"),
    (Request, "please pls plz kindly let"),
    (
        Verb,
        "add apply bump change check click commit consider create delete deploy do double-check edit fix \
        get give go ignore install keep look make merge open ping push re-run rebuild remember remove \
        repeat rerun restart revert run say see tell test try update use validate verify visit wait watch \
        write",
    ),
    (
        Past,
        "was were had did been done ran reran re-ran wrote written rewrote rewritten built rebuilt made \
        sent went gone got took gave came found kept left saw split cut put said told confirmed noted \
        reported commented announced",
    ),
    (
        Earlier,
        "previously originally initially earlier formerly yesterday ago used_to at_first at_the_time \
        at_that_point since_been last_time last_week last_month",
    ),
    (
        Habit,
        "always usually normally typically sometimes often automatically every_time each_time on_every \
        on_each after_every after_each every_night every_day",
    ),
    (
        Lasting,
        "always henceforth from_now_on from_here_on going_forward moving_forward in_future in_the_future",
    ),
    (
        Adverb,
        "now still also again already just too indeed therefore together only even first next here yet \
        anyway afterwards overall otherwise once_more once_again one_more_time at_last as_well as_expected \
        as_requested as_asked as_intended as_planned as_before as_usual as_it_should as_they_should \
        of_course in_fact for_sure so_far this_time went_ahead gone_ahead",
    ),
    (Auxiliary, "is are was were be been being am has have had do does did"),
    (Definite, "the this that these those my our your its their his her"),
    (Indefinite, "a an any each some most many few half several another"),
    (All, "all every both everything"),
    (
        Preposition,
        "in on at to for from of with without by as into onto under over across within against via through \
        after before about per using including except up out inside behind alongside since according_to \
        going_by",
    ),
    (Speaker, "i we me us"),
    (Listener, "you your yours"),
    (Pronoun, "it they them this that these those everything"),
    (And, "and or then plus as_well_as"),
    (Link, "so so_that in_order_to because since while which now_that"),
    (Turn, "but however though although whereas"),
    (
        Plain,
        "apply reply supply family assembly early daily nightly weekly anomaly july red bed embed in_may",
    ),
];

/// Numbers that are spelt out, from nought.
pub const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
/// A full stop after one of these ends no sentence.
pub const ABBREVIATIONS: &str = "e.g i.e vs cf approx z.b bzw ej";
/// Kinds of text. What follows one and a colon is quoted.
pub const WRITINGS: &str =
    "message comment email output log logs error slack ticket posted replied writes reads";

/// Contractions that are irregular or often typed with no apostrophe, and their two words.
pub const SHORT_FORMS: &[(&str, &str, &str)] = &[
    ("cant", "can", "not"),
    ("cannot", "can", "not"),
    ("wont", "will", "not"),
    ("dont", "do", "not"),
    ("doesnt", "does", "not"),
    ("didnt", "did", "not"),
    ("isnt", "is", "not"),
    ("shouldnt", "should", "not"),
    ("mustnt", "must", "not"),
    ("lets", "let", "us"),
];

/// An ending, its word, and the stems that it is that word after, if not all.
pub const CONTRACTIONS: &[(&str, &str, &str)] = &[
    ("n't", "not", ""),
    ("'ve", "have", ""),
    ("'ll", "will", ""),
    ("'d", "would", ""),
    ("'re", "are", ""),
    ("'m", "am", ""),
    ("'s", "is", "it that everything nothing there here what who all"),
];

/// The class of a word that is in no table.
pub fn by_ending(word: &str) -> Classes {
    match word {
        _ if word.contains(['.', '/', '_']) => Classes::NONE,
        _ if word.ends_with("ly") => Adverb.into(),
        _ if word.ends_with("ed") && (!word.ends_with("eed") || among(word, "agreed freed")) => Past.into(),
        _ => Classes::NONE,
    }
}
