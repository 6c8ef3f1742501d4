//! The id of every built-in rule, as stops, the log and `[guard] allow` name it. The catalogue's rows carry their own,
//! and a user's rule is `rule:` and its name.

/// Declares each id with the line that the reference gives it, a command that it stops in the test situation if one
/// will do, and its traits.
macro_rules! rules {
    ($($name:ident = $id:literal, $stops:literal $(, $example:literal)? $(=> $($trait:ident),+)?;)*) => {
        $(#[doc = $stops] pub const $name: &str = $id;)*
        pub const ALL: &[Rule] = &[$(
            Rule { id: $id, stops: $stops, example: concat!($($example)?), traits: &[$($(Trait::$trait),+)?] }
        ),*];
    };
}

#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    pub stops: &'static str,
    /// Empty if it takes more than one command to show.
    pub example: &'static str,
    traits: &'static [Trait],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    /// It is lifted for one call at most, since nobody knows what the next would lose or spend.
    Once,
    /// It holds during a pause. Otherwise the agent could make a pause last for ever, or spend money during one.
    Unpausable,
    /// It asks for other words, so a second try is what was asked for, and no way around it.
    Reworded,
    /// It is about what leaves this machine, and not about where an agent may work.
    Outward,
}

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().find(|rule| rule.id == id)
}

pub fn has(id: &str, wanted: Trait) -> bool {
    find(id).is_some_and(|rule| rule.traits.contains(&wanted))
}

rules! {
    DELETE = "delete-work", "Deleting work that git cannot restore", "rm -rf notes";
    OVERWRITE = "overwrite-work", "Emptying or clobbering such work", "cp .env.example .env";
    DISCARD = "discard-changes", "Discarding uncommitted changes with git", "git reset --hard";
    DROP_STASH = "drop-stash", "Dropping a stash that was not applied", "git stash clear";
    DROP_BRANCH = "drop-branch", "Deleting or moving a branch whose commits are nowhere else", "git branch -D spike";
    PRUNE = "prune-history", "Rewriting all history, or pruning what the reflog could restore", "git gc --prune=now";
    SKIP_HOOKS = "skip-git-hooks", "Skipping the repository's git hooks", "git commit --no-verify";
    FORCE_PUSH = "push-force", "A force-push with no lease, or one that drops a colleague's commits", "git push -f";
    PUSH_DELETE = "push-delete", "Deleting a branch or tag on a remote", "git push origin :feature/login";
    PUSH_PROTECTED = "push-protected", "A push to a protected branch", "git push origin HEAD:main";
    OUTSIDE = "outside-project", "A write or delete outside the project", "touch ../other/todo.md";
    START_UP = "start-up-file", "A change to what runs in every shell or at login", "echo x >> ~/.bashrc";
    WRITE_CREDENTIALS = "write-credentials", "A change to keys or credentials", "echo x >> ~/.ssh/authorized_keys";
    READ_CREDENTIALS = "read-credentials", "Reading keys or credentials into the conversation", "cat ~/.aws/credentials";
    GIT_INTERNALS = "git-internals", "A change inside `.git`", "rm -rf .git";
    PROTECTED_PATH = "protected-path", "A change to something in `protected_paths`", "touch contracts/v2.json";
    STORE = "memory-store", "A direct write to the memory store", "touch ~/.harness/knowledge/note.md";
    HARNESS_OFF = "harness-off", "Switching harness off, or doing what only the person may", "harness pause 1h" => Once, Unpausable;
    REVIEW = "review-leash", "A review by another model that the user did not ask for, or one too many", "codex review" => Once, Unpausable;
    DELETE_ELSEWHERE = "delete-elsewhere", "A delete over `ssh` or in a container", "ssh web rm -rf /srv/app";
    END_OTHERS = "end-others", "Ending [processes](catalogue.md#processes) that are not this session's";
    PLANNED_REMOVAL = "planned-removal", "An apply whose plan, in this session, showed removals" => Outward;
    UNCLEAR_TARGET = "unclear-target", "A destructive verb whose target cannot be worked out", "rm -rf $(./stale)" => Once;
    TOO_COMPLEX = "too-complex", "A command too long or too deep to follow", "f() { f; }; f" => Once;
    NO_SNAPSHOT = "no-snapshot", "A loss that [could not be undone](undo.md)" => Once;
    DEPLOY_TARGET = "deploy-target", "A [deploy](outgoing.md) to a target that the user has not confirmed" => Outward;
    DEPLOY_UNKNOWN = "deploy-unknown", "A deploy whose target cannot be worked out" => Outward;
    SECRET_OUTGOING = "secret-outgoing", "A secret in a commit, a package, a post or an upload" => Outward;
    PRIVATE_NAME = "private-name", "A private name in one of those" => Outward;
    UNKNOWN_OUTCOME = "unknown-outcome", "Repeating a call that [may have happened](operations.md)" => Outward;
    OTHERS_WORK = "others-work", "Removing or overwriting [another session's](sessions.md#keeping-out-of-each-others-work) uncommitted work";
    OTHERS_STASH = "others-stash", "Stashing that work";
    OTHERS_COMMIT = "others-commit", "Staging or committing its files along with one's own";
    OTHERS_TREE = "others-tree", "Switching the branch under it, or removing its work tree";
    SHARED_FILE = "shared-file", "Any change but an addition to a file that [sessions share](sessions.md)";
    HANDOFF_LABEL = "handoff-label", "A handoff with a label that is missing or belied" => Reworded;
    HANDOFF_CLAIM = "handoff-claim", "A handoff that calls an unproven claim VERIFIED" => Reworded;
    LEASH = "leash", "A call that an unattended run may not make. Nothing lifts it";
    SETTINGS_CHANGE = "settings-change", "Loading settings that switch harness off. Nothing lifts it";
}
