//! Standing rules in a language other than English. Its grammar is not read, so the signs are those of a whole sentence.

use language::Class::*;
use language::Language::{Chinese, Japanese};
use language::{Reader, Sentence, Word, Words};

use super::lexicon::*;
use super::signs::ENOUGH;

/// Each kind of word is read as one English word of that kind.
#[rustfmt::skip]
static READER: Reader = Reader::new(&[
    (Japanese, &[
        ("from_now_on", "今後 これからは 次回から 次からは 以後 二度と"),
        ("remember", "覚えて 何度も言 前にも言"),
        ("rule", "必ず 絶対 基本的に 原則 忘れずに ようにして このプロジェクトでは このリポジトリでは"),
        ("must", "ないで 禁止 やめて 避けて べき すること ないこと 使って 書いて にして 答えて 回答して"),
        ("add", "追記 追加して 記載して 明記 記録して 書いておいて"),
        ("commit", "コミット プッシュ ブランチ マージ テスト レビュー コメント ドキュメント リリース 依存 命名"),
        ("concise", "日本語で 英語で 簡潔に 絵文字 勝手に 許可なく 確認なし 後方互換 ハードコード"),
        ("screen", "画面 ボタン 表示 ユーザー ページ クリック"),
        ("yet", "今回 一旦 いったん とりあえず 今は まだ 今後の 予定"),
    ]),
    (Chinese, &[
        ("from_now_on", "以后 以後 今后 今後 下次 从现在 從現在 不要再 别再 別再"),
        ("remember", "记住 記住 说过 說過"),
        ("always", "始终 始終 永远 永遠 一律"),
        ("rule", "务必 務必 记得 記得 统一 統一 原则 原則 约定 約定"),
        ("must", "不要 别 別 禁止 不许 不許 不准 避免 必须 必須 都要 不需要 回答 回复 回覆"),
        ("add", "写入 寫入 写到 寫到 写进 寫進 加到 加入 记到 記到 记录到 記錄到"),
        ("commit", "提交 推送 分支 合并 合併 测试 測試 注释 註解 文档 依赖 依賴 命名"),
        ("concise", "用中文 用英文 简洁 簡潔 表情符号 擅自 未经 未經 向后兼容 向後相容 硬编码 硬編碼"),
        ("screen", "页面 頁面 界面 按钮 按鈕 显示 顯示 用户 用戶 点击 點擊"),
        ("yet", "这次 這次 暂时 暫時 先不 先别 先別 再说 再說 不记得 不記得"),
    ]),
]);

/// A weight, and when a sentence gets it.
type Sign = (i32, fn(&[Word]) -> bool);

const SIGNS: &[Sign] = &[
    (6, |it| it.any("add") && it.iter().any(is_agents_file)),
    (6, is_for_later),
    (5, |it| it.any("remember")),
    (4, |it| it.iter().any(|word| word.is(Lasting) && word.is(Habit))),
    (4, |it| has_form_of(it, CONVENTIONS)),
    (3, |it| it.any("rule")),
    (2, |it| it.has(Request) || it.any("must")),
    (1, |it| has_form_of(it, PRACTICE) || it.iter().any(is_tool)),
    (-3, |it| has_form_of(it, PRODUCT)),
    (-6, |it| it.any("yet") || it.has(Question | Hedge)),
];

pub(super) fn is_a_rule(sentence: &Sentence) -> bool {
    READER.read_in(sentence.text, sentence.language).iter().any(|sentence| {
        let signs = SIGNS.iter().filter(|(_, holds)| holds(&sentence.words));
        signs.map(|(weight, _)| weight).sum::<i32>() >= ENOUGH
    })
}

/// "From now on" opens a clause. After a verb, 以后 is only "after".
fn is_for_later(words: &[Word]) -> bool {
    words.split(Word::is_joint).any(|clause| {
        let first = clause.trim_start(|word| word.is(Request | Speaker | Listener | Adverb)).at(0);
        first.is(Lasting) && !first.is(Habit)
    })
}
