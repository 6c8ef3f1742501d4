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
        + /git:commit-push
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
        + ship it
        + let's get this pushed
        + make sure everything is committed and pushed
        + push what you have
        + push to trigger the deploy
        + Shall I push? ⇒ of course
        - Shall I push? ⇒ yes, to staging
        - get a list of the commits pushed today
        - make sure nothing is pushed
        - I'm sure it is pushed
        - you always push without asking
        - we'll ship it after QA
        - send it to the main thread
        - upload the file to remote
        - bump the version and publish to gh
        - ship it. On second thought, just commit
        + looks good, let's ship this
        + You forgot to push
        + I asked you to push
        + get this onto main
        + get it up on GitHub please
        + put these changes on main
        + send it to github
        + publish the changes to GitHub
        + upload everything to GitHub
        + commit this and sync with origin
        + Should I push? ⇒ y
        + Should I push? ⇒ Y, thanks
        + Should I push? ⇒ 👍
        + Ready to push when you are. ⇒ go ahead
        + The fix is committed and ready to push. ⇒ do it
        + Committed. Let me know if you'd like me to push. ⇒ yes please
        + I can push it if you want. ⇒ sure
        + Say the word and I'll push. ⇒ go
        + Do you want to push? ⇒ yes
        + Options:⏎1. Push to main⏎2. Open a PR ⇒ 1
        + 1. Push to main 2. Open a PR ⇒ 1
        + **A)** Open a PR⏎**B)** Commit and push (fastest)⏎⏎Which one? ⇒ let's go with B
        + Option 1: keep it local⏎Option 2: push to origin ⇒ the second one
        - 1. Push to main⏎2. Open a PR ⇒ 2
        - 1. Push to main⏎2. Open a PR ⇒ 3
        - 1. Push to main⏎2. Open a PR ⇒ not 1
        - 1. Push to main⏎2. Open a PR ⇒ 1?
        - 1. Push to main⏎2. Open a PR ⇒ what does 1 do
        - 1. Push to main⏎2. Wait⏎Which one? ⇒ yes
        - 1. Push to main⏎2. Wait ⇒ ok
        - 1. Push to main⏎2. Wait ⇒ thanks
        - 1. Push and create a Pull Request⏎2. Discard it ⇒ 1
        - 1. You push it⏎2. I push it ⇒ 1
        - 1. Push it yourself⏎2. Wait ⇒ 1
        - 1. Push⏎2. Tag⏎Or first:⏎1. Add tests⏎2. Add docs ⇒ 1
        - You can push when you're ready. ⇒ ok
        - I committed it, so push when you like. ⇒ ok
        - I'm done, run `git push` when you are happy. ⇒ ok
        - You are ready to push. ⇒ ok
        - Let me know when you push. ⇒ ok
        - It is not ready to push. ⇒ ok
        - Ready to push when you are. ⇒ thanks
        - Ready to push when you are. ⇒ looks good
        - Ready to push when you are. ⇒ ok
        - Ready to push when you are. ⇒ hold on
        - I can push tomorrow if you like. ⇒ yes
        - Can you push it? ⇒ yes
        - Should I push? ⇒ n
        - I forgot to push
        - did you forget to push?
        - I never asked you to push
        - don't ship it
        - ship it. No wait, don't ship yet
        - ship it as a PR
        - can we ship it next week?
        - should we ship it?
        - ship it to staging
        - ship the font with the app
        - publish it
        - send it
        - send the report to github
        - publish the docs to github pages
        - publish the release on GitHub
        - get the latest from origin
        - get the latest changes on main
        - get back on main
        - get this into main via a PR
        - open a PR and get this into main
        - sync with origin
        - sync with main
        - commit this and sync with main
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
        + get this onto main
        - ship it
        - send it to github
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
        + disable the pre-commit hook for this commit
        + don't run the hooks
        - don't run the pre-push hook
        - don't run the hook tests
        - ignore the hook warning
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
        + double check with codex
        + please verify the plan with codex first
        + run it by codex
        + can codex sanity check this?
        + could codex take a look?
        + what does codex think?
        + what would codex say about this approach?
        + let's see what codex thinks
        + ask codex
        + ask codex whether this is right
        + run codex on the diff
        + have codex go over it
        - will codex review this?
        + get codex's thoughts on the diff
        + have codex verify it
        + 1. Merge now⏎2. Have Codex review it ⇒ 2
        - what did codex think?
        - what does codex cost?
        - what does the codex review say?
        - can codex review?
        - can codex review pull requests?
        - did you run it by codex?
        - don't run it by codex
        - run it by claude
        - run it with codex
        - check that it works with codex
        - verify the hooks with codex
        - ask codex to write the tests
        - have codex take over
        - I'll double check with codex
        - why merge without a codex review?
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
