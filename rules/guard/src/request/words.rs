//! The words by which a request is read, besides those that [`language`] has classes for. It spells contractions out.

use language::Language::*;
use language::Vocabulary;

// The shape of a sentence.

/// They end a remark that an order may follow with no comma: "if it is green push".
pub const OUTCOMES: &str = "pass passes green done finished ready good great fine works lgtm";
/// Steps that are listed with commas, so that one mood holds for the list.
pub const STEPS: &str = "add build commit lint merge rebase review stage tag test";
/// What may stand before the verb of an order, besides adverbs, modals and "please".
pub const LEADS: &str = "pelase pleae ok okay alright right cool nice perfect thanks straight today go ahead may you u we us \
    should have want wanna like id i to feel free make sure remember able time its it is are youre allowed allow permission \
    my mind try do run a git force safe fine good for from on forward not forget hesitate why i_think maybe welcome both \
    double sanity cross faz fais fait un um mach puedes pode peux tu kannst du";
/// What may stand before the verb of an agent's offer, besides.
pub const OFFERS: &str =
    "me shall am about ready proceed with this that these those plan know if whether happy glad";
/// Before a verb, the second of each pair makes an order of a complaint: "you forgot to push".
pub const REMINDERS: &str = "you_forgot i_asked i_told i_said";
/// In an agent's words, they leave the deed to the user.
pub const BY_HAND: &str = "yourself manually";
/// The names of each place in a list of options.
pub const PLACES: &[&str] = &["1 a first", "2 b second", "3 c third", "4 d fourth", "5 e fifth", "6 f sixth"];
/// What may stand beside them in a reply that only picks.
pub const PICKING: &str =
    "option options number the one with for lets take pick choose run and then just please pls thanks";
pub const YES: &str = "yes y yeah yea yess yep yup ya sure alright please of_course certainly ok okay k go proceed approved approve confirm confirmed continue do lgtm \
    absolutely definitely sounds looks sí si sim oui ja";
/// Only these agree when another order follows. "OK" may just change the subject.
pub const FIRM_YES: &str = "yes yeah yea yess yep yup sí sim oui ja";
/// They tell the agent to act, and do not just agree with it.
pub const URGES: &str = "go do proceed sure please approved";
/// They add nothing to a yes or a no.
pub const FILLERS: &str = "it that this so them both all yet off mind on up great with thank second sec";
/// They take something back or leave it out, as a negation would.
pub const RETRACTIONS: &str = "cancel scratch forget nevermind hold wait except";
/// Before a verb, they make a suggestion of a negation.
pub const REVERSALS: &str = "not_forget not_hesitate why_not";
pub const SUBJECTS: &str = "i we you it they";
/// Before "you" or "we" they give an order, whatever the punctuation.
pub const MODALS: &str = "can could would will puedes peux kannst";
/// The user will do it.
pub const SELF: &str = "ill im myself ourselves";
/// After "I" they hand the deed to the agent.
pub const WISHES: &str = "want need allow would think give authorize authorise said asked told";
pub const CONDITIONS: &str = "if when once after until unless as_soon_as";
/// After a condition they make it wait for the user's word.
pub const USER: &str = "i im ive my";
pub const LATER: &str = "later tomorrow eventually someday week";
/// They start a description inside an order: "add a job that will build and push".
pub const EMBEDS: &str = "that which how should will would script workflow job action command alias button";
/// They show that the word before was a noun: "push to main failed".
pub const PREDICATES: &str = "is was are were fails failed failing broke breaks keeps triggers takes hangs did \
    does gives gave got rejected worked went found flagged said says";
/// They make a request last.
pub const STANDING: &str = "today tonight whenever onwards every_time each_time after_each after_every";
pub const STANDING_PAIRS: &str = "you_go your_commits all_commits any_time every_commit this_session rest_of";
/// They make a yes less than plain.
pub const RESERVES: &str = "but only just first instead instead_of before after";
pub const ARTICLES: &str = "the a an my our your this that these those its";
pub const PRONOUNS: &str = "it them that this those these both";

// Pushing.

pub const PUSH: &str = "push repush re-push";
/// They mean a push only where the branch is named.
pub const SEND: &str = "ship land send publish";
/// They mean a push only of the work at hand, to a branch or to one of the [`FORGES`].
pub const CARRY: &str = "ship land send publish upload sync get put";
pub const FORGES: &str = "origin remote github gitlab bitbucket gh";
pub const TOWARDS: &str = "to into onto on a à auf nach para sur en";
pub const REMOTES: &str = "origin remote upstream github gitlab bitbucket gh git repo repository";
/// What is pushed, or how.
pub const WORK: &str = "it them everything all change changes commit commits fix fixes work code file files update updates \
    edits docs latest up now please pls again too directly straight away when once if after as for with whenever thanks \
    --no-verify -u --tags head branch what";
/// After "to" they say what a push is for, and not where it goes.
pub const PURPOSES: &str = "trigger see kick rerun";
/// They give the verb another sense.
pub const DIRECTIONS: &str =
    "back down left right further forward through notification notifications event events hook tags";
pub const PULL_REQUESTS: &str = "pr prs mr pull-request branch branches";
pub const OPEN: &str = "open create raise make draft submit start cut use put new pr";
/// They lead to the branch that the work is then on.
pub const MOVES: &str = "merge commit switch checkout go cherry-pick";

// Skipping git's hooks.

pub const NO_VERIFY: &str = "--no-verify -no-verify no-verify noverify husky=0 lefthook=0";
pub const HOOKS: &str = "hook hooks pre-commit precommit pre-push commit-msg husky lefthook";
pub const HOOK_PARTS: &str = "hook hooks check checks step failure failures error errors stuff";
pub const SKIP: &str = "skip bypass ignore disable skipping bypassing without";
pub const USE: &str =
    "use using commit push amend merge pass add run rerun retry skip bypass ignore disable with";
pub const ALLOWED: &str = "fine ok okay allowed";
/// They show that the act is a topic to write about.
pub const TOPICS: &str =
    "about docs readme documentation note script alias flag-name test tests rule support option";

// Writing in another repository.

pub const WRITE: &str = "add adapt adjust align append apply backport bring build bump carry change clean commit configure copy \
    correct create delete disable document draft drop edit enable extend fill fix format generate implement insert install \
    make migrate mirror modify move note patch pin port propagate put record refactor regenerate remove rename repair repeat \
    replace replicate restore revert reword rework rewrite save scaffold set swap sync touch translate tweak update upgrade \
    wire write refresh mention publish work";
/// After "needs", they say that a repository is to be changed.
pub const CHANGES: &str =
    "same updating updated update fixing fixed fix change changes changing bump bumping patch";
/// What is written about a repository, or points to it, is not written in it.
pub const POINTERS: &str =
    "link links path reference dependency symlink submodule summary overview report review plan list";
/// What they act on comes from the place that was named, and lands here.
pub const FETCH: &str = "copy port mirror bring move replicate repeat implement apply";
pub const READ: &str = "look see read check compare study search grep find";
pub const ENTER: &str = "in inside over cd switch open for";
/// What follows them is a model or a source, and is only read.
pub const SOURCES: &str = "from like as match matches matching how than based against using with following per mention \
    mentioning about reference import depend point way style";
pub const HERE: &str = "here ours";
pub const REPOSITORIES: &str =
    "repo repos repository repositories project checkout folder directory codebase";

// Deleting a branch.

pub const DELETE: &str = "delete remove drop prune clean cleanup nuke kill tidy";
pub const KEEP: &str = "keep leave";
pub const LOCAL: &str = "local locally";
/// They pick the branches that are done with.
pub const SPENT: &str =
    "merged stale old remote origin leftover unused dead finished obsolete both those these";
pub const BRANCHES: &str = "branch branches";

// Reviews.

pub const REVIEW: &str = "review reviews reviewed re-review critique audit opinion look check double-check revise thinks think eyes past";
pub const OTHER: &str = "another other second different independent external outside";
pub const MODELS: &str = "model llm ai opinion";
/// What a reviewer is asked to do, and what may stand before that.
pub const EXAMINE: &str = "review check double-check sanity-check cross-check verify validate vet audit critique inspect \
    confirm consult look";
pub const LIGHT: &str = "please to for its also just quickly double sanity cross take have a quick second";
/// What a reviewer does with an opinion, and what that is called.
pub const OPINES: &str = "think thinks say says make makes";
pub const VIEWS: &str = "thoughts take view input feedback opinion";
/// The work at hand, and the small words around it.
pub const AT_HAND: &str = "work change changes diff patch fix code plan design approach implementation branch commit pr \
    everything all of about at on please pls first too again now as_well";
/// Verbs that hand work to someone.
pub const HAND: &str = "have get ask let use run rerun do send give hand pass call request start kick launch work try want need \
    like review";
/// They come before the one who does the work.
pub const BY: &str = "have get ask let use run rerun do call request start off launch try want need like with by via using \
    from through to past";

/// Other languages, by the English word that does the same job.
#[rustfmt::skip]
pub const VOCABULARY: Vocabulary = &[
    (English, &[
        ("pr", "pull_request"), ("no-verify", "no_verify"), ("review", "go_over"), ("cancel", "on_second_thought on_second_thoughts"),
    ]),
    (Spanish, &[
        ("push", "push pushea sube"), ("commit", "commit"), ("use", "usa"), ("delete", "borra elimina"),
        ("update", "actualiza añade agrega corrige cambia arregla"), ("branch", "rama ramas"), ("do", "hacer"),
    ]),
    (Portuguese, &[
        ("push", "push pusha empurre"), ("commit", "commit"), ("delete", "apague apaga"),
        ("update", "atualize atualiza adicione adiciona corrija"),
    ]),
    (French, &[
        ("push", "push pousse pousser"), ("commit", "commit"), ("use", "utilise"), ("delete", "supprime"),
        ("update", "ajoute modifie mets corrige"), ("branch", "branche"),
    ]),
    (German, &[
        ("push", "push pushe pushen"), ("commit", "commit committe committen"), ("use", "nutze"), ("delete", "lösche"),
        ("update", "aktualisiere ändere ergänze korrigiere"),
    ]),
    (Chinese, &[
        ("push", "推送 推到 推上"), ("commit", "提交"), ("use", "使用 加上 用"), ("skip", "跳过 绕过"), ("hooks", "钩子"),
        ("update", "更新 修改 改 添加 加 写 修复"), ("delete", "删除 删掉 删 清理"), ("branch", "分支"), ("create", "新建 创建"),
        ("remote", "远程 远端"), ("local", "本地"), ("review", "审查 评审 审核"), ("like", "参考 参照 仿照 照着 从"),
        ("cancel", "算了 取消 等等"), ("myself", "我自己 我来 我会"), ("what", "是否 会不会 多少"), ("was", "失败 已经 报错"),
        ("yes", "好 好的 可以 是的 行"),
    ]),
    (Japanese, &[
        ("push", "プッシュ"), ("commit", "コミット"), ("use", "使用 付けて つけて 使って"), ("skip", "スキップ 飛ばして"),
        ("hooks", "フック"), ("update", "更新 修正 追加 変更 直して 書いて"), ("delete", "削除 消して"), ("branch", "ブランチ"),
        ("create", "作成 作って"), ("remote", "リモート"), ("local", "ローカル"), ("review", "レビュー"), ("like", "参考 参照 から"),
        ("cancel", "やっぱり 待って"), ("myself", "自分で 私が"), ("was", "失敗 しました した"), ("yes", "はい お願いします"),
    ]),
    (Korean, &[
        ("push", "푸시 푸쉬"), ("commit", "커밋"), ("use", "사용"), ("skip", "건너뛰"), ("hooks", "훅"),
        ("update", "수정 업데이트 추가"), ("delete", "삭제"), ("branch", "브랜치"), ("create", "만들"), ("remote", "원격"),
        ("local", "로컬"), ("review", "리뷰"), ("like", "참고"), ("cancel", "취소"), ("myself", "내가 제가"), ("was", "실패 했"),
        ("yes", "네 응"),
    ]),
];
