//! The columns of the table. A list of names or of options is one string, with spaces between them.

use base::args::Args;
use base::effect::Change;
use base::fact::Topic;

use super::dangers::Danger;
use super::form::{self, Fit};

pub(super) type Text = &'static str;

/// Declares a part of a row. Each column has a default, and a method of its name that sets it.
macro_rules! columns {
    ($(#[$about:meta])* $name:ident, $new:ident($($given:ident: $given_type:ty),*) {
        $($(#[$column_about:meta])* $column:ident: $column_type:ty = $default:expr,)*
    }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy)]
        pub struct $name {
            $(pub $given: $given_type,)*
            $($(#[$column_about])* pub $column: $column_type,)*
        }

        pub const fn $new($($given: $given_type),*) -> $name {
            $name { $($given,)* $($column: $default,)* }
        }

        impl $name {
            $(pub const fn $column(self, $column: $column_type) -> Self {
                Self { $column, ..self }
            })*
        }
    };
}
pub(super) use columns;

columns! {
    /// One row: a program, or several that are used alike.
    Program, program(names: Text) {
        /// The options that take a value, whatever the subcommand.
        valued: Text = "",
        /// Options that take none, with `*`, and `-?` for any letter. The word after an option that is in neither
        /// list may be its value or an operand.
        flags: Text = "",
        /// The [forms](form) in which it does none of its work, besides `--dry-run`, `--help` and their like.
        dry_run: Text = "",
        spelling: Spelling = Spelling::Getopt,
        /// Words that mean the same, as in `"install|i --global|-g"`.
        synonyms: Text = "",
        role: Role = Role::Any,
        reads: Reads = Reads::Never,
        /// What it prints of the files or the input that it is given.
        filter: Option<Filter> = None,
        /// When it starts a command that it is given.
        starts: Starts = Starts::Once,
        /// The folders of the user's home in which it keeps what it can fetch or make again.
        caches: Text = "",
        /// Files and folders of a project that only it writes.
        generates: Text = "",
        interpreter: Option<&'static Interpreter> = None,
        launcher: Option<&'static Launcher> = None,
        tasks: Option<&'static Tasks> = None,
        /// The only language whose code it checks.
        language: Option<Language> = None,
        /// What says where it is aimed, when its own words do not.
        aimed_by: &'static [Setting] = &[],
        does: &'static [Use] = &[],
        /// The lines by which it reports how it did.
        prints: &'static [Dialect] = &[],
    }
}

columns! {
    /// What a program does when its arguments fit one of some [forms](form).
    Use, when(forms: Text, deed: Deed) {
        /// More options that take a value in this use.
        valued: Text = "",
        /// A term with which no form fits.
        unless: Text = "",
        /// What it goes by, if not the row's names: in a stop's target, or in a claim such as "Clippy passes".
        called: Text = "",
        spared: Spared = Spared::Never,
        /// Command lines that are this use, and look-alikes that are not. Tests play both.
        like: &'static [Text] = &[],
        unlike: &'static [Text] = &[],
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Deed {
    Destroys(&'static Danger),
    /// What it shows if it succeeds: its topic first, then what else it covers. With no topics, it is known to show
    /// nothing. A [`Topic::Wrapper`] counts for what it covers if it succeeds, and against nothing if it fails.
    Proves(&'static [Topic]),
    Publishes(&'static Registry),
    LooksUp(&'static Registry),
    /// It sends something out that cannot be called back.
    Sends,
    Deploys(Platform),
    ShowsDeploys,
    /// It runs the rest of its line, after this many operands: a duration, a host, a container.
    Runs(Wrapping, usize),
    /// It runs the code in an option of this use, in its next operand or on its input.
    Evaluates(Language),
    Writes(Target, fn() -> Change),
    Requests(&'static Http),
    Sql(&'static SqlClient),
    /// It ends the processes that it picks in this way.
    Ends(Pick),
    /// It prints the ids of those.
    Finds(Pick),
    /// It starts a container or a terminal session, under the name that an option of this use gives.
    Names,
    /// It makes the database that its first operand names.
    MakesDatabase,
    /// It copies its operands to the last one, which may be on another machine.
    Copies,
    /// It sends its input to another machine, and any files that it is given.
    Uploads,
    /// It shows what [`Deed::Applies`] would change.
    Plans,
    Applies,
    /// It gives its operands and its input to a model, unless an earlier use of its row fits.
    Prompts,
    Redis,
    Mongo,
    /// It uninstalls harness, or ends its programs.
    SwitchesOff,
    /// Nothing that a check asks about.
    Other,
}

#[derive(Debug, Clone, Copy)]
pub enum Spelling {
    Getopt,
    /// A long option may be cut short. These are options of their own, and not the start of a longer one.
    Abbreviated(Text),
    /// A long option may have one dash, so there are no clusters.
    SingleDash,
    /// A first word such as `+nightly` is no operand.
    Toolchain,
    /// After `delete`, `pvc/data` is `pvc data`.
    Kinds,
    /// `-rf` is taken for a cluster, and `-delete` for one option.
    Unknown,
}

/// Whether tests or other checks may run inside a program, where its row does not say that they do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Any,
    /// It may be given tests to work on, and does not run them.
    NoRunner,
    /// It only shows or moves text and files, so nothing that it prints is a result.
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    Whole,
    /// The first lines, or the last.
    End,
    /// All of it, in another order or notation.
    Recoded,
    /// The lines that a pattern picks.
    Lines,
    /// The fields that a query picks.
    Fields,
    /// Whatever its script or its options leave, which may well be nothing of a secret.
    Edited,
    /// All of it, in a form that nobody reads.
    Packed,
}

/// When a program is known to change no file.
#[derive(Debug, Clone, Copy)]
pub enum Reads {
    Never,
    Always,
    /// If no argument starts with one of these, and the arguments pass this test.
    Unless(Text, fn(&Args) -> bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Starts {
    Once,
    Repeatedly,
    /// Later, or where the session cannot see it.
    OutOfSight,
}

/// A setting that a program keeps outside its command line.
#[derive(Debug, Clone, Copy)]
pub enum Setting {
    PgHost,
    MysqlHost,
    DockerHost,
    KubeContext,
    Workspace,
    AwsProfile,
    GcpProject,
}

/// How a program picks processes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Id,
    Name,
    /// By a regular expression, as `pgrep` does.
    Pattern,
    Port,
    /// All of them, for the rest of a pipeline to choose from.
    All,
}

/// When a use that destroys passes after all. The first few are where it says that it is aimed at a test's data.
#[derive(Debug, Clone, Copy)]
pub enum Spared {
    Never,
    /// In the names that it deletes.
    ByName,
    /// In its environment, settings or database URL.
    BySettings,
    /// The same, unless that environment has no env file, so that `.env` gives the database after all.
    ByEnvFile,
    ByComposeProject,
    /// The database that it uses as scratch space is named as such.
    AsShadow,
    /// The service that it acts on is not production.
    OffProduction,
    /// The database that it acts on is not production.
    OffProductionData,
    /// It goes to a cluster or an emulator on this machine, or deletes what is named as a test's.
    AsStandIn,
    /// It names an emulator as its device, or deletes only a test's app.
    OnEmulator,
    /// Its targets are not the whole of what the same program has just listed.
    UnlessAllListed,
    /// What it names, in the options of this use or else its operands, is this session's or is made again at will.
    AsOwn,
    /// It runs in no repository but the project's.
    InProject,
    /// It does not run on a server.
    OffServer,
    /// The line has first listed what it replaces.
    AfterListing,
    /// What it prints does not reach the conversation.
    Unseen,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrapping {
    /// In the same shell, so that a `cd` lasts.
    Builtin,
    Here,
    /// The command starts after one of these words, if any is given.
    After(Text),
    /// Only a command that starts with one of these programs.
    Only(Text),
    /// The words are joined and given to a shell.
    Joined,
    /// In the background, where one word is a line for a shell.
    Detached,
    /// Each operand is a line for a shell.
    Lines,
    /// Only as a line that an option gives.
    InOption,
    /// In a container that is already running.
    InContainer,
    InNewContainer,
    /// Joined, on another machine.
    OverSsh,
}

/// The files that a program writes.
#[derive(Debug, Clone, Copy)]
pub enum Target {
    /// The operands, after this many that are not files.
    Operands(usize),
    /// The first operand alone.
    First,
    /// The value of an option.
    File(Text),
    /// Files of unknown name, in the folder that an option gives.
    Folder(Text),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Vercel,
    Cloudflare,
    Netlify,
    Fly,
    Firebase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    JavaScript,
    Python,
    Rust,
    Go,
    Java,
    DotNet,
    Ruby,
    Php,
    Perl,
    Elixir,
}

/// What a SQL client's operands are, after its subcommand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Database,
    DatabaseThenSql,
    FileThenSql,
    Sql,
}

#[derive(Debug)]
pub struct Registry {
    pub name: Text,
    pub hosts: Text,
    pub manifest: Text,
    /// The command that looks a package up, which takes its name.
    pub look_up: Text,
}

columns! {
    /// A program whose first operand is the real program. The options in `code` give it code in place of one.
    Interpreter, interpreter(code: Text) {
        /// The options with which it runs no script either.
        own: Text = "",
        /// The option that names a module to run.
        module: Text = "",
        /// A subcommand that may come first. A program that has one has others, so only a file is a script.
        verb: Text = "",
        grammar: Language = Language::Python,
    }
}

columns! {
    /// A toolchain whose `run` builds a program and starts it. The options of `run` in `valued` take a value.
    Launcher, launcher(valued: Text) {
        /// The options that name the program, the most exact first. With none, the first operand does.
        named_by: Text = "",
    }
}

columns! {
    /// A program whose operands are the names of tasks.
    Tasks, tasks() {
        /// They are the scripts of a `package.json`.
        in_package: bool = false,
        /// It runs every operand, where others pass the rest on to the first.
        runs_all: bool = false,
        /// It compiles whatever it tests.
        compiles: bool = false,
        /// With none, it runs a default task.
        has_default: bool = false,
        /// Tasks that run the tests without saying so.
        testing: Text = "",
        /// Where they are declared: each a TOML file, a colon and the dotted name of a table.
        declared: Text = "",
        /// The YAML file that lists a workspace's packages, where `package.json` does not.
        workspace: Text = "",
    }
}

columns! {
    /// The options with which a client gives the parts of a request.
    Http, http(texts: Text) {
        method: Text = "",
        files: Text = "",
        headers: Text = "",
        /// Options that choose a method without naming it.
        implied: &'static [(Text, Text)] = &[],
        /// The method, headers and fields are operands.
        takes_items: bool = false,
        /// Its exit statuses for a request that went out and got no whole answer.
        unanswered: &'static [i32] = &[],
    }
}

columns! {
    /// The options with which a client takes statements, a file of them, the database and its host.
    SqlClient, client(sql: Text) {
        file: Text = "",
        database: Text = "",
        host: Text = "",
        operands: Operands = Operands::Database,
        /// It quotes and comments as MySQL does.
        mysql: bool = false,
    }
}

columns! {
    /// Lines of output, as the auditor's patterns with `|` between them. [`Topic::Wrapper`] is for lines that could
    /// be about anything.
    Dialect, dialect(name: Text, topic: Topic) {
        /// It reports on each package or binary apart, so that a part of its output is a part of the run.
        piecemeal: bool = false,
        /// Whatever it reports on was compiled first.
        compiles: bool = false,
        /// Lines that say that there was nothing to do.
        idle: Text = "",
        /// Lines with counts of tests, which tell whether any passed.
        tally: Text = "",
        /// Lines with the other counts of a summary. A `tail` may leave only these, so they never say that nothing ran.
        aside: Text = "",
        fail: Text = "",
        pass: Text = "",
    }
}

impl Program {
    pub fn name(&self) -> Text {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// Whether it is a different tool with each subcommand.
    pub fn has_verbs(&self) -> bool {
        self.tasks.is_some() || self.does.iter().any(|it| it.forms.starts_with(char::is_alphabetic))
    }

    /// Whether it only reads, whatever it is given.
    pub fn is_harmless(&self) -> bool {
        matches!(self.reads, Reads::Always) && self.does.is_empty()
    }

    /// The use that says what `args` prove: the one whose verb comes first, or else one that needs no verb.
    pub fn proof<'a>(&self, args: &Args<'a>) -> Option<(&'static [Topic], Fit<'a>)> {
        let proofs =
            self.does.iter().filter_map(|it| Some((it.topics()?, it.fit(args)?, it.forms.is_empty())));
        proofs.min_by_key(|(_, fit, any)| (*any, fit.values.len())).map(|(topics, fit, _)| (topics, fit))
    }
}

impl Use {
    pub fn fit<'a>(&self, args: &Args<'a>) -> Option<Fit<'a>> {
        form::fit(self.forms, args).filter(|_| !form::is_given(self.unless, args))
    }

    pub fn topics(&self) -> Option<&'static [Topic]> {
        match self.deed {
            Deed::Proves(topics) => Some(topics),
            Deed::Publishes(_) => Some(&[Topic::Release]),
            _ => None,
        }
    }

    /// The lists of the options that take a value in this use.
    pub fn options(&self) -> impl Iterator<Item = Text> + use<> {
        let parts = match self.deed {
            Deed::Requests(it) => [it.texts, it.method, it.files, it.headers],
            Deed::Sql(it) => [it.sql, it.file, it.database, it.host],
            Deed::Writes(Target::File(options) | Target::Folder(options), _) => [options, "", "", ""],
            _ => [""; 4],
        };
        parts.into_iter().chain([self.valued]).filter(|options| !options.is_empty())
    }
}
