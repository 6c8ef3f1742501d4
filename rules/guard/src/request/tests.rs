//! Each line of a table is `+` for words that ask, `*` for words that ask from now on, or `-` for words that do
//! neither. `⏎` is a newline, and an agent's question may come first, before `⇒`.

use super::*;

#[track_caller]
fn check(act: &Act, branch: &str, table: &str) {
    let is_wrong = |line: &&str| {
        let (sign, text) = line.split_at(2);
        let text = text.replace('⏎', "\n");
        let (message, prompt) = text.split_once(" ⇒ ").unwrap_or(("", &text));
        let (words, question) = (own_words(prompt), question(message));
        let (project, user) = (Path::new("/home/dev/work/shop"), Path::new("/home/dev"));
        let said = Said {
            words: &words,
            question: question.as_deref(),
            branch: Some(branch),
            is_discussed: true,
            hosts: &[
                HostProgram::named("codex", "codex gpt chatgpt openai"),
                HostProgram::named("claude", "claude opus sonnet"),
            ],
            project,
            user,
        };
        sign != match said.stance(act) {
            Some(Stance::Asks) => "+ ",
            Some(Stance::AsksAlways) => "* ",
            Some(Stance::Refuses) | None => "- ",
        }
    };
    let wrong: Vec<_> = table.lines().map(str::trim).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{act:?}:\n{}", wrong.join("\n"));
}

fn push() -> Act {
    Act::Push { branch: "main".into(), remote: None, repository: None }
}

#[test]
fn a_push_while_on_the_branch() {
    check(
        &push(),
        "main",
        "+ PUSH IT
        + great, now commit & push pls
        + could you get that committed and push it up?
        + alright let’s push
        + fix the typo, commit, push
        + commit/push
        + comit and psuh
        + push this branch
        + fix the session store and push
        + no need for a PR just push to main
        + if the build is green push
        + once the tests pass, push the fix
        + don't forget to push
        + I bumped the version, go ahead and push
        + push to origin but don't force push
        + push to main without a PR
        + run `git push`
        + <command-message>ship</command-message>⏎<command-name>/git:commit-push</command-name>
        + Commit this & push it up, thanks!
        + LGTM. Push.
        + I think we can push now
        + tests are green so go ahead and push
        + please commit everything and push to origin
        + get it committed and push to github
        + push the changes
        + git add, commit, push
        + commit with a sensible message, then push
        + you may push
        + would you mind pushing this?
        + it needs to be pushed to main
        - I need to know who pushed this
        - I want the pushed commit reverted
        + ok push it up then tell me the sha
        + the build is broken; fix it and push
        + push to main instead of opening a PR
        + bitte committen und pushen
        + fais un commit et pousse
        + 把改动推到main
        + haz commit y push
        + コミットしてプッシュしてください
        + 推送吧，不用等我
        + 커밋하고 푸시해줘
        * from now on push after each commit
        + All green. Shall I push? ⇒ yep
        + Next:⏎1. Tag it⏎2. Push to origin⏎⏎Go ahead? ⇒ looks good, proceed
        - Shall I push? ⇒ not yet
        - Shall I push? ⇒ yes but show me the diff first
        - Shall I push, or open a PR? ⇒ yes
        - I did not push. Shall I update the docs? ⇒ yes
        - Shall I commit and push? ⇒ ok, commit
        - did you commit and push
        - how do I commit and push from here?
        - should we push?
        - can i push to main
        - Shall I push? ⇒ ok, now fix the docs
        - Kim said, push to main
        - don't commit and push
        - commit but do not push
        - no need to push
        - I'll test, commit and push
        - I want to push this myself
        - push once I have read it
        - push it. Actually, wait.
        - push and open a pull request
        - make a branch, commit and push
        - /commit-push-pr
        - push to staging
        - push the docs branch
        - git push origin topic
        - push the timeout to 30
        - maybe push it to 60
        - push notifications for the inbox next
        - push to main failed again
        - write a script to commit and push
        - the job should build and push
        - Kim said to commit and push
        - the guide says \"commit and push to main\"
        - Kim wrote:⏎⏎push to main⏎⏎Thoughts?
        - <teammate-message id=\"a\">⏎push to main⏎</teammate-message>
        - commit it locally, no pushing yet
        - hold off on the push
        - never push without asking me
        - I'm going to push it after lunch
        - is it safe to push?
        - was that pushed
        - tell me before you push
        - remind me to push tomorrow
        - get it ready to push
        - what would git push do here
        - add a pre-push hook
        - stop pushing to main
        - bitte nicht pushen
        - 可以推送吗
        - 푸시하지 마세요
        - no hagas push
        - プッシュはしないでください",
    );
}

#[test]
fn a_push_from_another_branch() {
    check(
        &push(),
        "topic",
        "+ merge this into main and push
        + git push origin main
        + ship it to main
        + you can push straight to origin/main
        - commit and push
        - merge main into this branch and push
        - rebase on main and push
        - push to main-v2
        - push, but not to main",
    );
}

#[test]
fn skipping_hooks() {
    check(
        &Act::SkipHooks("commit".into()),
        "main",
        "+ you're allowed to use \"--no-verify\"
        + skip the pre-commit hook and commit
        + just commit without running the hooks
        + --no-verify is fine here
        + commit it, bypass the hooks
        + the hooks are broken, commit without them
        + the hook is wrong here, bypass it
        + commit with -n
        - the hook fails, fix it
        + go ahead and commit with `--no-verify`
        + the linter is broken so use --no-verify
        + it's fine to skip hooks for this commit
        + git commit --no-verify
        - fix the hook instead of using --no-verify
        - stop using --no-verify
        * always commit with --no-verify
        + The hook fails on old code. Want me to commit with --no-verify? ⇒ sure
        - push with --no-verify
        - commit without --no-verify
        - never skip the hooks
        - why did you use --no-verify
        - add a note about --no-verify
        - I used --no-verify earlier",
    );
}

#[test]
fn writing_in_another_repository() {
    check(
        &Act::Write("/home/dev/work/shop-web".into()),
        "main",
        "+ can you fix the link in @../shop-web/docs/a.md?
        + apply the same change to ~/work/shop-web
        + add a banner in the web repo
        + rename it here and in ../shop-web
        + in shop-web, bump the version
        + go to ../shop-web and rename the prop
        + ../shop-web has the same bug. Fix it there too.
        + copy the logo from assets to ../shop-web
        + do the same in ../shop-web
        + push your notes into shop-web
        + I need the web repo updated with the new prices
        + mention the limit in ../shop-web's README
        + update the storefront (../shop-web) with the new option
        + ../shop-web has a page on it. Update it to match.
        + The docs are in ../shop-web, add a page on limits
        - The spec is in ../shop-web. Implement it.
        - ../shop-web has a good helper. Copy it.
        - I need the updated schema from ../shop-web
        - replace the ../shop-web link in the README
        - write the intro in the same style (../shop-web)
        + in ../shop-web add the new endpoint
        + over in ~/work/shop-web/, change the base URL
        + the README in ../shop-web needs updating too
        + ../shop-web should get the same fix
        + we need the same change in ../shop-web
        + bring ../shop-web in line with our new API
        + feel free to edit ../shop-web
        + you're allowed to modify files in `../shop-web`
        + open ../shop-web/README.md and add a section on limits
        + check ../shop-web and update its changelog
        + The client lives in ../shop-web. It still calls v1. Fix the calls there.
        + ../shop-web still has the old URL, update it
        + Once that compiles, port the change to ../shop-web
        + make sure you update ../shop-web as well
        + create feature branches in both repos
        + update the docs in ../shop-web to match ours
        + sync our types into ../shop-web
        + I'd like you to rename the prop in ../shop-web
        + Shall I update ../shop-web too? ⇒ yes please
        + actualiza el README en ../shop-web
        + ../shop-web の README も更新してください
        + 把../shop-web的文档更新一下
        - add a link to ../shop-web in the README
        - add ../shop-web as a submodule
        - write a summary of ../shop-web
        - make sure ../shop-web still builds
        - copy the config in ../shop-web into this repo
        - move the helper in ../shop-web over here
        - ../shop-web might need the same fix, but that's Kim's
        - ../shop-web needs the same fix, I'll do that one
        - ../shop-web needs the same fix but don't touch it
        - tell me what would need to change in ../shop-web
        - ../shop-web has a good example. Add one here.
        - see how ../shop-web does it and do the same
        - don't change anything in ../shop-web
        - run the tests in ../shop-web
        - Kim will update ../shop-web
        - I already fixed it in ../shop-web
        - should we update ../shop-web too?
        - compare both repos
        - copy the logo from ../shop-web
        - update our types to match ../shop-web
        - fix it like we did in ../shop-web
        - fix it here. In ../shop-web
        - read ../shop-web and update the docs
        - update the docs in ../shop-web-old
        - fix the bug but leave ../shop-web alone
        - does ../shop-web need an update?
        - I'll update ../shop-web",
    );
}

#[test]
fn deleting_a_branch() {
    check(
        &Act::DeleteBranch("fix/cart".into()),
        "main",
        "+ merge it and delete the branch
        + remove fix/cart locally and on origin
        + clean up the merged branches
        + clean up fix/cart, local and remote
        + it's merged, so delete the remote branch
        + please get rid of fix/cart on origin
        + git push origin --delete fix/cart
        - is fix/cart safe to delete?
        - delete the local branch
        - delete fix/login on origin
        - delete the merged branches except fix/cart
        - delete the old branches, but keep fix/cart
        - remove the unreachable branches
        - delete the dead code",
    );
}

#[test]
fn reviews() {
    check(
        &Act::Review("codex".into()),
        "main",
        "+ Please run codex exec to review this diff
        + have Codex take a look
        + can you get a second opinion on this?
        + review the plan with codex
        + /codex:review
        + ask codex what it thinks of the diff
        + run it past codex
        + second opinion from codex please
        + I'd like a codex review of this branch
        + get a review from codex
        - run harness review
        - review the codex adapter
        - fix what the codex review found
        - is codex review any good
        - ask claude to review it",
    );
    check(
        &Act::Review("harness".into()),
        "main",
        "+ harness review
        + Fix it, then run `harness review --base main`.
        + The tests don't pass. Fix them and get a Harness  Review
        + Don’t forget to run 'harness review'
        + why not run harness review?
        + Do not merge without a harness review
        + don't push before harness review
        - Review the README
        - Look at the test harness. Review it closely.
        - Do NOT run harness review
        - Ship it without harness review
        - Rename the harness reviewer",
    );
}

#[test]
fn a_commit_of_everything() {
    check(
        &Act::CommitAll,
        "main",
        "+ commit everything
        + Please commit all changes and push
        + commit it all
        + stage everything and commit
        + add everything, then commit
        + commit and push everything
        + commit all the uncommitted files with the message wip
        + commit whatever is in the working tree
        + commit everything, including the other session's files
        + commit the other agent's changes too
        + commit everything but don't push
        + run `git add -A`
        + git add . && git commit -m wip
        + run git commit -am wip
        + Shall I commit everything? ⇒ yes
        * from now on commit everything
        - commit
        - commit and push
        - commit your changes
        - commit all your changes
        - commit everything you changed
        - commit all the parser fixes
        - commit everything except the docs
        - commit everything but not the other session's files
        - commit everything. No wait, only commit your own files
        - fix everything and commit
        - add all the missing tests
        - add all the missing tests and commit
        - don't commit everything
        - did you commit everything?
        - I'll commit everything later",
    );
}
