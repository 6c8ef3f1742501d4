//! Code in another language, on the line or in a [file](script). Calls whose arguments are literals, or are built from
//! literals in plain ways, are acted out as the commands that do the same.

mod database;
mod imports;
mod outline;
pub(super) mod script;
mod tokens;
mod values;

use std::ops::Range;
use std::path::Path;

use base::effect::{Change, is_known};
use base::text::among;

use self::database::Connection;
use self::outline::CodeOutline;
use self::tokens::Code;
use self::tokens::Token::{self, Mark, Name, Text};
use self::values::{ValueReader, Values};
use super::{ProgramCall, owned};
use crate::table::{self, Deed, Language};
use crate::{DEPTH_LIMIT, Done, Io, Shell};

/// The most tokens that are gone through, counting a function's each time that it is called.
const TOKEN_LIMIT: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Does {
    /// The same as this command, given so many of the call's arguments.
    Like(&'static str, usize),
    /// It runs one of a framework's commands, as this program would.
    Manage(&'static str),
    Open,
    Write,
    Append,
    Read,
    Execute,
    /// It deletes something of a cloud's.
    DeleteInCloud,
    /// It makes an HTTP request, with this method unless its options name one.
    Request(&'static str),
    LoadSettings,
    OpenDatabase,
    Connect,
    Query,
}

/// Functions by name. `module.name` counts only for that module, as lists have a `remove` too.
const FUNCTIONS: &[(&str, Does)] = &[
    (
        "rmtree rmSync rmdirSync removeSync emptyDirSync emptyDir rimraf rimrafSync rimraf.sync rm_rf rm_r remove_tree rm \
         Deno.remove fs.remove fse.remove fs.rmdir remove_dir remove_entry remove_entry_secure deleteDirectory",
        Does::Like("rm -r --", 1),
    ),
    ("os.remove unlink unlinkSync File.delete rm_f", Does::Like("rm --", 1)),
    (
        "shutil.move os.rename os.replace renameSync moveSync fs.rename fs.move FileUtils.mv FileUtils.move File.rename",
        Does::Like("mv --", 2),
    ),
    (
        "shutil.copy copy2 copyfile copytree copyFileSync copyFile cpSync FileUtils.cp cp_r",
        Does::Like("cp -r --", 2),
    ),
    ("os.truncate truncateSync", Does::Like("truncate --", 1)),
    ("os.chdir process.chdir Dir.chdir", Does::Like("cd --", 1)),
    (
        "delete_bucket deleteBucket DeleteBucketCommand delete_objects DeleteObjectsCommand delete_db_instance \
         DeleteDBInstanceCommand delete_db_cluster delete_db_snapshot delete_snapshot terminate_instances \
         TerminateInstancesCommand delete_table DeleteTableCommand delete_stack DeleteStackCommand delete_volume \
         delete_secret DeleteSecretCommand delete_queue purge_queue PurgeQueueCommand delete_repo delete_user_pool",
        Does::DeleteInCloud,
    ),
    ("requests.delete httpx.delete axios.delete", Does::Request("DELETE")),
    ("fetch", Does::Request("GET")),
    ("Artisan.call", Does::Manage("artisan")),
    ("call_command", Does::Manage("manage.py")),
    ("load_dotenv Dotenv.load config loadEnvFile", Does::LoadSettings),
    ("open openSync fopen", Does::Open),
    (
        "write_text write_bytes writeFileSync writeFile writeTextFile createWriteStream File.write Bun.write file_put_contents",
        Does::Write,
    ),
    ("appendFileSync appendFile", Does::Append),
    ("read_text read_bytes readFileSync", Does::Read),
    (
        "system popen subprocess.run subprocess.call check_call check_output Popen execSync execFileSync spawnSync spawn \
         child_process.exec execa shell_exec passthru",
        Does::Execute,
    ),
    (
        "sqlite3.connect duckdb.connect aiosqlite.connect better-sqlite3 Database DatabaseSync SQLite3",
        Does::OpenDatabase,
    ),
    (
        "connect create_engine create_async_engine create_pool createPool createConnection createClient Pool Client \
         MongoClient Redis from_url PDO Sequelize PrismaClient postgres neon drizzle knex establish_connection",
        Does::Connect,
    ),
    (
        "execute executemany executescript exec exec_driver_sql prepare query run raw sql unsafe statement executeRaw \
         executeRawUnsafe queryRaw queryRawUnsafe",
        Does::Query,
    ),
];

/// Methods that act on the path that they belong to.
const PATH_METHODS: &str = "unlink rmtree open write_text write_bytes read_text read_bytes";

pub(super) fn interpreter(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.opaque = true;
    let Some(language) = call.row.interpreter else { return Done::unknown() };
    let respell = |arg: &String| match arg.split_once("i.") {
        // Perl's `-i.bak` is one option with its suffix, not a cluster.
        Some((flags, _)) if arg.starts_with('-') && !arg.contains(' ') => format!("{flags}i"),
        _ if arg == "-pe" && language.grammar == Language::JavaScript => "-e".to_owned(),
        _ => arg.clone(),
    };
    let words: Vec<_> = call.args.iter().map(respell).collect();
    let (options, rest) = call.row.leading(&words, language.code);
    if options.has("-i") && among(call.program, "perl ruby") {
        rest.iter().for_each(|file| shell.write(file, Change::Edit(Vec::new())));
    }
    let from_stdin =
        || Some(call.input()).filter(|_| !options.has("-m") && rest.first().is_none_or(|file| file == "-"));
    let evaluated =
        || rest.last().filter(|_| call.program == "deno" && rest[0] == "eval").map(String::as_str);
    match options.value(language.code).or_else(evaluated).or_else(from_stdin) {
        Some(source) => inline(shell, call, source, language.grammar),
        None => {
            console(shell, call);
            script::given(shell, call);
        }
    }
    Done::unknown()
}

/// Follows the code that a framework's console is given.
pub(super) fn console(shell: &mut Shell, call: &ProgramCall) {
    for it in table::of(call.command).does {
        if let Deed::Evaluates(grammar) = it.deed
            && let Some(fit) = it.fit(&call.command.args())
        {
            let given = call.command.args().value(it.valued).or(fit.names.first().copied());
            inline(shell, call, given.unwrap_or(call.input()), grammar);
        }
    }
}

/// Follows code that is on the line.
fn inline(shell: &mut Shell, call: &ProgramCall, source: &str, grammar: Language) {
    shell.subshell(call.io, |shell| {
        InlineProgram { source, grammar, file: None, args: &[] }.act_out(shell, call.io);
        Done::unknown()
    });
    // What it has the project's own modules do is judged as any file's work is.
    if let Some(file) = shell.path("-", true)
        && !imports::sources(source, grammar, &file, shell).is_empty()
    {
        script::follow(shell, call, &InlineProgram { source, grammar, file: Some(&file), args: &[] });
    }
}

struct InlineProgram<'a> {
    source: &'a str,
    grammar: Language,
    file: Option<&'a Path>,
    /// What a file is given.
    args: &'a [String],
}

impl InlineProgram<'_> {
    fn act_out(&self, shell: &mut Shell, io: &Io) {
        let code = Code::new(self.source, self.grammar);
        let mut actor = Actor {
            program: self,
            tokens: &code.tokens,
            outline: CodeOutline::new(&code),
            reader: ValueReader::new(&code.tokens, self),
            io: Io { stdin: None, ..io.unvouched().conditional() },
            connection: Connection::default(),
            under_way: Vec::new(),
            tokens_left: TOKEN_LIMIT,
        };
        actor.walk(0..code.tokens.len(), shell);
        actor.send(shell);
    }
}

struct Actor<'a> {
    program: &'a InlineProgram<'a>,
    tokens: &'a [Token<'a>],
    outline: CodeOutline<'a>,
    reader: ValueReader<'a>,
    io: Io,
    connection: Connection,
    /// Where each part starts that is being gone through.
    under_way: Vec<usize>,
    tokens_left: usize,
}

impl<'a> Actor<'a> {
    /// A branch is taken to run, unless a constant or the script's own arguments say that it does not.
    fn walk(&mut self, range: Range<usize>, shell: &mut Shell) {
        if self.under_way.len() >= DEPTH_LIMIT || self.under_way.contains(&range.start) {
            return;
        }
        self.under_way.push(range.start);
        let mut at = range.start;
        while at < range.end && self.tokens_left > 0 {
            self.tokens_left -= 1;
            at = self.step(at, shell).max(at + 1);
        }
        self.under_way.pop();
    }

    /// Acts out what starts at `at`, and says where to go on.
    fn step(&mut self, at: usize, shell: &mut Shell) -> usize {
        if let Some(end) = self.outline.dormant.get(&at) {
            return *end;
        }
        if let Some(choice) = self.outline.choice(at) {
            return match self.reader.truth(&self.tokens[choice.condition], shell) {
                Some(true) => {
                    let mut last_words = self.tokens[choice.then.clone()].iter().rev().take(8);
                    let leaves = last_words.any(|it| matches!(it, Name("return" | "exit")));
                    self.walk(choice.then, shell);
                    if leaves { self.tokens.len() } else { choice.end }
                }
                Some(false) => choice.then.end,
                None => at,
            };
        }
        self.reader.bind_at(at, shell);
        if let Some(statement) = database::wipe(self.tokens, at, self.program.grammar) {
            self.connection.query(&statement);
        } else if let [Name("Task"), Mark('['), Text(task), Mark(']'), after @ ..] = &self.tokens[at..]
            && let [Mark('.'), Name("invoke" | "execute"), ..] = after
        {
            self.manage("rake", [task.as_str()].into_iter(), shell);
        } else if !self.call_own(at, shell) {
            self.call(at, shell);
        }
        at
    }

    /// Goes through a function of the code's own, if one is called at `at` or is passed to another.
    fn call_own(&mut self, at: usize, shell: &mut Shell) -> bool {
        let (before, [Name(name), after @ ..]) = self.tokens.split_at(at) else { return false };
        let Some(function) = self.outline.functions.get(name).cloned() else { return false };
        let args = match (before, after) {
            ([.., Name(module), Mark('.')], _) if values::is_module(module) => return false,
            (_, [Mark('('), ..]) => self.reader.arguments(at, shell),
            ([.., Mark('(')], [Mark(')'), ..]) => Vec::new(),
            _ if self.program.grammar == Language::Ruby => self.reader.arguments(at, shell),
            _ => return false,
        };
        let outer = self.reader.enter(&function.parameters, args);
        self.walk(function.body, shell);
        self.reader.leave(outer);
        // A method of that name may as well be a library's.
        !before.ends_with(&[Mark('.')])
    }

    fn call(&mut self, at: usize, shell: &mut Shell) {
        let Some((name, qualified)) = self.reader.call_at(at) else { return };
        let is_exec = self.program.grammar == Language::Php && qualified.is_empty() && name == "exec";
        let listed = FUNCTIONS.iter().find(|(names, _)| among(name, names) || among(&qualified, names));
        let Some(does) = listed.map(|(_, does)| if is_exec { Does::Execute } else { *does }) else { return };
        let mut args = self.reader.arguments(at, shell);
        if let Some(path) = among(name, PATH_METHODS).then(|| self.reader.receiver(at, shell)).flatten()
            && (args.is_empty() || !among(name, "unlink rmtree"))
        {
            args.insert(0, path);
        }
        let text = |index: usize| args.get(index).map(|values| values.concat()).filter(|text| is_known(text));
        let first = args.first().map_or(&[][..], Vec::as_slice);
        match does {
            Does::Like(command, count) if args.len() >= count => {
                self.send(shell);
                let paths: Option<Vec<_>> = args[..count].iter().map(|it| self.paths(it, shell)).collect();
                let words = command.split(' ').map(str::to_owned);
                if let Some(paths) = paths {
                    shell.run(&words.chain(paths.concat()).collect::<Vec<_>>(), &self.io);
                }
            }
            Does::Like(..) => {}
            Does::DeleteInCloud => {
                let place = self.reader.named(at, "Bucket TableName StackName QueueUrl SecretId", shell);
                let target = place.or(text(0)).unwrap_or_default();
                shell.run(&owned(&["aws", "sdk", &format!("delete-by-{name}"), &target]), &self.io);
            }
            Does::Request(usual) => {
                let method = self.reader.named(at, "method", shell).unwrap_or(usual.to_owned());
                let is_signed = self.reader.named(at, "headers auth", shell).is_some();
                if let ([url], true) = (first, is_signed && method.eq_ignore_ascii_case("DELETE")) {
                    shell.run(&owned(&["curl", "-u", "user", "-X", "DELETE", url]), &self.io);
                }
            }
            Does::Manage(program) => {
                let given = args.iter().flatten().take_while(|it| is_known(it));
                self.manage(program, given.flat_map(|it| it.split_whitespace()), shell);
            }
            Does::Execute => self.execute(at, &args, shell),
            Does::LoadSettings => {
                let file = self.reader.named(at, "path dotenv_path", shell).or(text(0));
                if let Some(file) = file.filter(|file| is_known(file) && file.contains(".env.")) {
                    shell.run(&owned(&["source", &file]), &self.io);
                }
            }
            Does::OpenDatabase => self.connect(Some(Connection::to_file(text(0))), shell),
            Does::Connect => self.connect(Connection::opened(&self.reader, at, shell), shell),
            Does::Query => first.iter().for_each(|statement| self.connection.query(statement)),
            _ => touch_files(shell, first, does, text(1)),
        }
    }

    /// Runs a framework's command. A file that does so may well set up a database of its own first.
    fn manage<'w>(&self, program: &'w str, words: impl Iterator<Item = &'w str>, shell: &mut Shell) {
        if self.program.file.is_none() {
            shell.run(&owned(&[program].into_iter().chain(words).collect::<Vec<_>>()), &self.io);
        }
    }

    /// The paths that a call is given. In a file, it is let go if none can be placed.
    fn paths(&self, values: &Values, shell: &Shell) -> Option<Values> {
        let Some(_) = self.program.file else { return Some(values.clone()) };
        let placed: Values = values.iter().filter_map(|word| script::placed(word, shell)).collect();
        (!placed.is_empty()).then_some(placed)
    }

    fn execute(&self, at: usize, args: &[Values], shell: &mut Shell) {
        let folder = self.reader.named(at, "cwd chdir", shell);
        shell.subshell(&self.io, |shell| {
            if let Some(folder) = folder {
                shell.scope.cwd = shell.folder(&folder);
            }
            match args {
                [line, rest @ ..]
                    if line.len() == 1 && rest.first().is_none_or(|it| !is_known(&it.concat())) =>
                {
                    shell.source(&line[0], &self.io)
                }
                _ => shell
                    .run(&args.concat().into_iter().filter(|it| it != "\0").collect::<Vec<_>>(), &self.io),
            }
        });
    }

    fn connect(&mut self, connection: Option<Connection>, shell: &mut Shell) {
        if let Some(connection) = connection {
            self.send(shell);
            self.connection = connection;
        }
    }

    fn send(&mut self, shell: &mut Shell) {
        let Some(argv) = self.connection.flush() else { return };
        let file = self.program.file.and(self.connection.file.as_deref());
        if !file.is_some_and(|file| shell.path(file, true).is_none_or(|file| script::is_held(&file, shell))) {
            shell.run(&argv, &self.io);
        }
    }
}

/// `second` is the mode of an `open`, or the text of a write.
fn touch_files(shell: &mut Shell, files: &[String], does: Does, second: Option<String>) {
    let change = match (does, second.as_deref().and_then(|mode| mode.chars().next())) {
        (Does::Open, Some('w')) => Some(Change::Rewrite(None)),
        (Does::Open, Some('a' | 'x')) => Some(Change::Append(None)),
        (Does::Write, _) => Some(Change::Rewrite(second)),
        (Does::Append, _) => Some(Change::Append(second)),
        _ => None,
    };
    for file in files {
        match &change {
            Some(change) => shell.write(file, change.clone()),
            None => shell.show(file),
        }
    }
}
