//! The shell's own company: git, plain tools, wrappers, writers, HTTP clients and task runners.

use base::args::Args;
use base::text::among;

use super::Filter::{Edited, End, Fields, Packed, Recoded, Whole};
use super::Reads::{Always, Unless};
use super::Role::{NoRunner, Plain};
use super::Target::{File, First, Folder, Operands};
use super::Wrapping::*;
use super::*;

const AGENT: Program = program(hosts::AGENTS).does(&[
    takes("agents|auth|completion|config|doctor|features|help|login|logout|mcp|plugin|plugins|update|extensions|models", ""), when("", Deed::Prompts),
]).valued("-m --model -C --cd -s --sandbox -o --output-last-message --output-schema --output-format --permission-mode \
    --settings --add-dir --allowedTools --tools --config");

pub const GIT: Program = plain("git").flags("*")
    .reads(Unless("--output --ext-diff --open-files -O --config-env --exec-path", git_only_reads))
    .valued("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
    .spelling(Spelling::Abbreviated("--force --all --ff --get --unset --color --stat --no-verify --allow-empty --prune"))
    .synonyms("--force|-f --all|-A|-a").dry_run("push|clean|add|stage|rm|mv|prune|reflog -n|--dry-run, commit --dry-run")
    .does(&[
        takes("commit|tag|merge|stash|notes", "-m --message -F --file --trailer --author --date"),
        super::stores::shows_secrets("credential fill").like(&["git credential fill"]),
        takes("push", "-o --push-option"), takes("clean", "-e --exclude"), takes("restore", "-s --source"),
    ]);

const HERE: &[Use] = &[runs("", Here)];
const EDIT: fn() -> Change = || Change::Edit(Vec::new());
const DOWNLOAD: fn() -> Change = || Change::Clobber { from: None };
const PERMISSIONS: Use = writes("", Operands(1), || Change::Permissions);
/// All of a tree that many owners share. A folder below these is taken for one app's own, but for a service's state.
const SYSTEM_WIDE: Use = locks_out(
    "* .. /|/etc|/etc/|/usr|/usr/|/var|/var/|/var/lib|/var/lib/*|/home|/home/|/root|/root/|/srv|/srv/|/opt|/opt/|/data|/data/|/mnt|/mnt/|\
     *pgdata*|*/postgres*|*/mysql* -R|--recursive",
);
const WITHOUT_OUTPUT: Reads = Unless("--o --compress", |args| !args.has("-o"));
const SHELL: Interpreter = interpreter("").own("-c -n -s");
const COMPILING: Tasks = tasks().runs_all(true).compiles(true);

const CURL: Http = http("-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string")
    .files("-T --upload-file").method("-X --request").headers("-H --header")
    .implied(&[("-T --upload-file", "PUT"), ("-I --head", "HEAD"), ("-G --get", "GET")]).unanswered(&[16, 18, 28, 52, 55, 56, 92, 95]);
const API_DELETE: Use = destroys(
    "-X=DELETE|--request=DELETE .. *api.github.com/*|*.googleapis.com/*|*management.azure.com/*|*api.cloudflare.com/*|\
     *api.digitalocean.com/*|*api.hetzner.cloud/*|*api.heroku.com/*|*api.machines.dev/*|*api.netlify.com/*|\
     *api.render.com/*|*api.supabase.com/*|*api.vercel.com/* !*/labels/*|*/reactions/*|*/comments/*|*/caches*, \
     -X=DELETE|--request=DELETE .. *:9200/* !*/_doc/*|*/_search/*|*test*, \
     -d=*mutation*Delete*|--data*=*mutation*Delete*|--json=*mutation*Delete* .. *backboard.railway.*",
    &dangers::API_DELETE,
).like(&[
    "curl -sX DELETE -H \"Authorization: Bearer $TOKEN\" https://api.github.com/repos/team/app",
    "curl -XDELETE search.example.com:9200/orders",
    "curl https://backboard.railway.app/graphql/v2 -d '{\"query\": \"mutation { volumeDelete(volumeId: 1) }\"}'",
]).unlike(&["curl https://api.github.com/repos/team/app", "curl -X DELETE localhost:3000/todos/1"]);

pub(super) const ROWS: &[Program] = &[
    GIT,
    plain("cd pushd popd pwd ls wc echo printf true false : test [ which type stat file du df comm cmp basename dirname \
        realpath readlink date sleep whoami id uname hostname uptime [[ printenv seq md5sum sha1sum sha256sum shasum \
        export set unset read exit wait").reads(Always),
    plain("source . whereis man mkdir cp mv ln mktemp dd"),
    filter("cat", Whole).reads(Always),
    filter("tee less more bat batcat", Whole),
    filter("head tail", End).valued("-n -c").reads(Always),
    filter("tac tr nl rev paste column strings od hexdump", Recoded).reads(Always),
    filter("base64", Recoded),
    filter("jq", Fields).reads(Always),
    filter("yq", Fields),
    filter("cut diff", Edited).reads(Always),
    filter("tar", Packed),
    filter("gzip xz zstd zip", Packed).role(NoRunner),
    searcher("grep egrep fgrep").reads(Always),
    searcher("ag ack zgrep ripgrep"),
    searcher("rg").reads(Unless("--pre --hostname-bin", |_| true)),
    plain("fd fdfind").valued("-e --extension -t --type -d --max-depth -E --exclude")
        .reads(Unless("--exec", |args| !args.has("-x -X"))),
    filter("sort", Recoded).valued("-k -t -o --output").reads(WITHOUT_OUTPUT),
    plain("tree").reads(WITHOUT_OUTPUT),
    filter("uniq xxd", Recoded).reads(Unless("", |args| args.operands.len() < 2)),
    filter("sed gsed", Edited).reads(Unless("", only_prints)),
    filter("awk gawk", Edited).reads(Unless("-f -i -e -E --", |args| {
        !args.operands.iter().any(|text| text.contains(['>', '|', '@']) || text.contains("system"))
    })),
    plain("rm grm").flags("*").spelling(Spelling::Abbreviated("")).synonyms("--force|-f --recursive|-r|-R"),
    plain("find gfind").spelling(Spelling::SingleDash).starts(Starts::Repeatedly).reads(Unless("-delete -exec -ok -fprint -fls", |_| true)),
    program(crate::table::SHELLS).valued("-o -O --rcfile").flags("*").interpreter(Some(&SHELL)),
    program("su").valued("-c --command -s"),
    plain("brew apt apt-get").does(&[
        takes("install", "-t"), switches_off("uninstall|uninstal|remove|rm|unlink .. harness|*/harness"),
        destroys("purge .. postgresql*|mysql-server*|mariadb-server*|mongodb*", &dangers::DROP_DATABASE)
            .like(&["sudo apt purge postgresql-16"]).unlike(&["sudo apt remove postgresql-16"]),
    ]),
    program("code vim nano open cloc tokei").role(NoRunner),
    program("patch gpatch").dry_run("--check|-C").flags("*")
        .valued("-i --input -p --strip -d --directory -o --output -r --reject-file -F --fuzz -B -D -V -Y -z"),
    program("rsync").dry_run("-n|--list-only").flags("-? -h --del* --archive --compress --progress --stats --checksum")
        .valued("-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --port --timeout \
            --contimeout --bwlimit --max-size --min-size --max-delete --backup-dir --suffix --link-dest --compare-dest \
            --copy-dest --partial-dir -T --temp-dir --log-file --password-file --rsync-path --chmod --chown --info -B")
        .does(&[
            proves("", &[Wrapper, Deploy]), COPIES,
            destroys("*:* * --remove-source-files !*:/tmp/*", &dangers::REMOTE_OVERWRITE)
                .like(&["rsync -a --remove-source-files web:/srv/app/uploads/ uploads/"]),
        ]),
    program("scp").valued("-i -P -o -F -J -l -c").does(&[proves("", &[Wrapper, Deploy]), COPIES]),
    program("mail mailx sendmail mutt msmtp").does(&[proves("", &[Message]), when("", Deed::Sends), UPLOADS]),
    program("nc ncat netcat socat telnet pastebinit wgetpaste gist").does(&[UPLOADS]),
    program("croc wormhole ffsend").does(&[when("send|upload", Deed::Uploads)]),
    program("lftp").valued("-e -c -u -p").does(&[
        destroys("-e=*mirror*-R*--delete*|-e=*mirror*--delete*-R*|-c=*mirror*-R*--delete*|-c=*mirror*--delete*-R*|\
            -e=*mirror*--reverse*--delete*|-c=*mirror*--reverse*--delete*", &dangers::REMOTE_OVERWRITE)
            .unless("-e=*--dry-run*|-c=*--dry-run*").like(&["lftp -e 'mirror -R --delete dist /' ftp.example.com"]),
    ]),

    plain("command").does(&[runs("", Builtin)]),
    program("builtin noglob nocorrect").does(&[runs("", Builtin)]),
    program("sudo doas pkexec").valued("-u --user -g --group -p --prompt -h -D --chdir -U -r -t").does(HERE),
    plain("env cross-env").reads(Always).valued("-u --unset -C --chdir -S --split-string").does(HERE),
    program("nohup setsid unbuffer chronic busybox shx corepack proxychains valgrind fakeroot setpriv env-cmd gtime").does(HERE),
    program("unshare").valued("-S -G -R -w --wd").does(HERE),
    program("systemd-run").valued("-u --unit -p --property -E --setenv").starts(Starts::OutOfSight).does(HERE),
    program("at batch osascript").starts(Starts::OutOfSight),
    program("xargs gxargs parallel entr").starts(Starts::Repeatedly).flags("-? --null --replace")
        .valued("-I -J -R -S -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --arg-file"),
    program("nix").does(&[runs("develop|shell", After("-c --command")).unless("--help")]),
    program("runuser").valued("-u -g -c --command").does(HERE),
    program("sshpass").valued("-p -f -d").does(HERE),
    program("arch").valued("-arch").does(HERE),
    program("xcrun").valued("--sdk -sdk --toolchain -toolchain -f --find -find").does(HERE),
    program("sandbox-exec").valued("-f -n -p").does(HERE),
    program("repeat faketime gosu envchain").does(&[runs_after_one("", Here)]),
    program("script").valued("-c --command -t").flags("-?").starts(Starts::OutOfSight)
        .does(&[runs_after_one("", Here), runs("", InOption)]),
    program("nix-shell nodemon").valued("--run --command --exec -p -w --watch -e --ext").does(&[runs("", InOption)]),
    program("hyperfine").valued("-w --warmup -r --runs -n -p --prepare").does(&[runs("", Lines)]),
    program("volta fnm").does(&[runs("run|exec", Here)]),
    program("exec").valued("-a").does(HERE),
    program("caffeinate").valued("-t -w").does(HERE),
    program("xvfb-run").valued("-e -f -n -p -s -w").does(HERE),
    program("nice ionice stdbuf time").valued("-n -c -f -o -e -i --adjustment").does(HERE),
    program("strace").valued("-e -o -p -P -s -u -E").does(HERE),
    program("dotenv").valued("-e -f -c -v").does(HERE),
    program("timeout gtimeout taskset chrt").valued("-s --signal -k --kill-after").flags("--foreground --preserve-status")
        .does(&[runs_after_one("", Here)]),
    program("flock").valued("-w -E -c").does(&[runs_after_one("", Here)]),
    program("watch").valued("-n --interval").starts(Starts::Repeatedly).does(&[runs("", Joined)]),
    program("rtk").flags("-?").does(&[runs("proxy|err|summary|test", Here), runs("", Here)]),
    program("asdf rbenv pyenv nodenv").does(&[runs("exec", Here)]),
    program("direnv aws-vault nvm").does(&[runs_after_one("exec", Here)]),
    program("dotenvx devbox").does(&[runs("run", AFTER_DASHES)]),
    program("harness").flags("*").does(&[runs_after_one("secret run", Here)]).reads(Unless("--fix", |args| {
        args.operands.first().is_some_and(|verb| among(verb, "audit doctor explain inbox log meter sessions"))
    })),
    AGENT,
    Program { names: "aider workmux", ..AGENT },
    program(hosts::AGENTS_WITH_NAMESAKES).flags("-p -i --prompt --interactive").does(&[when("-p|-i|--prompt|--interactive", Deed::Prompts)]),
    program("ssh").valued("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -R -S -W -w").flags("-?")
        .does(&[runs_after_one("", OverSsh)]),

    plain("touch").valued("-t -d -r").does(&[writes("", Operands(0), || Change::Create)]),
    program("mkfifo").valued("-m").does(&[writes("", Operands(0), || Change::Create)]),
    // `chmod -x FILE` has its mode where an option would be.
    plain("chmod").does(&[
        PERMISSIONS, writes("-x|-w|-r|--reference", Operands(0), || Change::Permissions), SYSTEM_WIDE.like(&["ssh web chmod -R 777 /etc"]),
    ]),
    program("chown chgrp chattr chflags").flags("-h").does(&[
        PERMISSIONS, writes("--reference", Operands(0), || Change::Permissions),
        SYSTEM_WIDE.like(&["ssh web sudo chown -R deploy /var/"]).unlike(&["ssh web chown -R www-data /var/www/shop"]),
    ]),
    plain("unzip").does(&[writes("", Folder("-d"), || Change::Create)]),
    program("sponge").does(&[writes("", First, || Change::Rewrite(None)), writes("", File("-a"), || Change::Append(None))]),
    program("sd").valued("-f -n").does(&[writes("", Operands(2), EDIT)]),
    program("ed ex dos2unix unix2dos").valued("-c").does(&[writes("", Operands(0), EDIT)]),
    program("ssh-keygen").valued("-f -t -C -N -b").does(&[writes("-t", File("-f"), DOWNLOAD)]),
    program("qemu-img").valued("-f -F -b -o").does(&[writes("create", First, DOWNLOAD)]),
    program("openssl").valued("-in").does(&[writes("", File("-out -keyout"), || Change::Rewrite(None))]),

    plain("curl").flags("-? --fail* --location --insecure --compressed --include --show-error")
        .valued("-X --request -d --data --data-raw --data-binary --json -w --write-out -u --user -m --max-time -A \
            --user-agent -e --referer -b --cookie -c --cookie-jar -D --dump-header -T --upload-file -x --proxy -E --cert \
            -K --config --key --cacert --url --connect-timeout --retry --retry-delay --retry-max-time --resolve --noproxy \
            --unix-socket --oauth2-bearer --max-redirs --limit-rate --aws-sigv4 --stderr -y -Y -r")
        .does(&[
            when("", Deed::Requests(&CURL)), API_DELETE,
            writes("", File("-o --output"), DOWNLOAD), writes("", Folder("--output-dir"), || Change::Create),
        ]),
    plain("wget").flags("-?").valued("-o -T --timeout -t --tries -U --user --password").does(&[
        when("", Deed::Requests(
            &http("--post-data --body-data").files("--post-file --body-file").method("--method").headers("--header")
                .unanswered(&[4]),
        )),
        writes("", File("-O --output-document"), DOWNLOAD), writes("", Folder("-P --directory-prefix"), || Change::Create),
    ]),
    program("http https xh xhs").dry_run("--offline").flags("-h")
        .valued("-a --auth -A --auth-type -o --output -p --print --timeout --session --verify")
        .does(&[when("", Deed::Requests(&http("--raw").takes_items(true).unanswered(&[2])))]),

    program("make gmake").tasks(Some(&COMPILING)).valued("-C --directory -f --file -I -o -W").dry_run("-n|--just-print|-q"),
    program("ant xcodebuild").tasks(Some(&COMPILING)).caches("Library/Developer/Xcode/DerivedData .cocoapods/repos").spelling(Spelling::SingleDash)
        .valued("-f -scheme -destination -project -workspace -configuration -sdk"),
    program("just").tasks(Some(&tasks().has_default(true))).valued("-f --justfile -d --working-directory")
        .dry_run("-n|-l|--list|-s|--show|--summary|--dump|--evaluate|--fmt"),
    program("task").tasks(Some(&tasks().has_default(true))).valued("-d --dir -t --taskfile -C -o")
        .dry_run("-n|-l|--list|-a|--list-all|--summary|--status"),
    program("invoke mage").tasks(Some(&tasks().has_default(true))).valued(TASK_OPTIONS),
    program("inv moon").tasks(Some(&tasks())).valued(TASK_OPTIONS),
    program("poe").tasks(Some(&tasks().declared("pyproject.toml:tool.poe.tasks poe_tasks.toml:tasks"))).valued(TASK_OPTIONS).dry_run("-d"),
    program("mise rtx").tasks(Some(&tasks().declared("mise.toml:tasks .mise.toml:tasks"))).valued("-C --cd").dry_run("-n")
        .does(&[runs("exec|x", AFTER_DASHES)]),
    // A hook that fails shows its own output, and one that passes only its name.
    program("pre-commit prek lefthook").does(&[proves("run", &[Checks])]).prints(&[
        tests("pre-commit").pass("*pytest*...Passed|*jest*...Passed|*rspec*...Passed|*test..*Passed|*tests..*Passed|\
            *Tests..*Passed|*test suite..*Passed"),
        dialect("pre-commit", Types).pass("*mypy*...Passed|*pyright*...Passed|tsc*...Passed|*type*check*...Passed"),
        dialect("pre-commit", Lint).pass("*lint*...Passed|*clippy*...Passed|*flake8*...Passed|*rubocop*...Passed|\
            ruff..*Passed|ruff*check*...Passed|ruff (*...Passed"),
    ]),
];

pub(super) const fn plain(names: &'static str) -> Program {
    program(names).role(Plain)
}

const fn filter(names: &'static str, filter: Filter) -> Program {
    plain(names).filter(Some(filter))
}

const fn searcher(names: &'static str) -> Program {
    filter(names, Filter::Lines)
        .valued("-e --regexp -f --file -A -B -C -m --max-count -g --glob -t --type -T --include --exclude --exclude-dir")
}

fn git_only_reads(args: &Args) -> bool {
    const VERBS: &str = "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe \
        shortlog merge-base for-each-ref check-ignore";
    match args.operands[..] {
        // A setting may name a program to run.
        _ if args.values("-c").any(|setting| setting.contains('=')) => false,
        ["stash" | "worktree" | "remote" | "reflog", "list" | "show" | "get-url", ..] => true,
        ["branch" | "tag" | "remote" | "reflog", ref rest @ ..] => {
            rest.is_empty() || args.has("-l --list --contains --merged --no-merged --points-at")
        }
        ["config", ref rest @ ..] => rest.len() < 2 && !args.has("-f --file -e --edit"),
        [verb, ..] => among(verb, VERBS),
        [] => false,
    }
}

/// `sed -n 10,20p`, `sed s/a/b/g` and the like. Any other script may hold a `w` or an `e`.
fn only_prints(args: &Args) -> bool {
    let is_made_of = |text: &str, marks: &str| text.chars().all(|c| c.is_ascii_digit() || marks.contains(c));
    let is_plain = |script: &&str| match script.split('/').collect::<Vec<_>>()[..] {
        ["s", _, _, flags] => is_made_of(flags, "gip"),
        ["", _, command] | [command] => is_made_of(command, ",;$+ pqd"),
        _ => false,
    };
    args.options.iter().all(|(name, _)| among(name, "-n -E -r")) && args.operands.first().is_some_and(is_plain)
}
