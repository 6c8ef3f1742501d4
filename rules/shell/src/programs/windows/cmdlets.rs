//! PowerShell's commands for files and processes, as the programs that do the same.

use base::text::{among, look_up};

use super::powershell::Stage;
use super::{QuotedWord, native, spaced};

/// The parameters that take a value. Any start of one will do.
const VALUED: &str = "path literalpath filepath destination newname filter include exclude value itemtype type name depth \
    encoding erroraction ea warningaction childpath inputobject outfile uri id totalcount tail processname \
    method infile query serverinstance database localport";
const LISTING: &str = "get-childitem gci ls dir";

const PROCESSES: &str = "get-process gps ps get-ciminstance gcim get-wmiobject gwmi";

type Translation = fn(&Given) -> String;

/// Each cmdlet with its aliases.
const CMDLETS: &[(&str, Translation)] = &[
    ("remove-item ri rm del erase rd rmdir", remove),
    (LISTING, |it| it.search(1, if it.has("recurse") || it.has("depth") { "" } else { "-maxdepth 1" })),
    ("get-item gi resolve-path", |it| format!("printf '%s\\n' {}", it.paths())),
    ("move-item mi mv move", |it| it.transfer(if it.has("force") { "mv" } else { "mv -n" })),
    ("copy-item cpi cp copy", |it| it.transfer(if it.has("recurse") { "cp -r" } else { "cp" })),
    ("rename-item rni ren", |it| {
        let (path, name) = (it.path(), it.second("newname").map(QuotedWord::text).unwrap_or_default());
        format!("OLD={path} && mv -n \"$OLD\" \"$(dirname \"$OLD\")\"/{name}")
    }),
    ("set-content sc out-file export-csv tee-object", |it| {
        it.write(if it.has("append") { ">>" } else { ">" })
    }),
    ("add-content ac", |it| it.write(">>")),
    ("clear-content clc", |it| it.with_paths("truncate -s 0")),
    ("new-item ni", |it| match it.values("itemtype type").next().map(QuotedWord::program) {
        Some(kind) if kind.starts_with('d') => it.with_paths("mkdir -p"),
        _ if it.has("force") => it.write(">"),
        _ => it.with_paths("touch"),
    }),
    ("mkdir md", |it| it.with_paths("mkdir -p")),
    ("set-location sl cd chdir", |it| it.with_paths("cd")),
    ("push-location", |it| it.with_paths("pushd")),
    ("pop-location", |_| "popd".into()),
    ("get-location gl", |_| "pwd".into()),
    ("get-content gc cat type", |it| it.with_paths("cat")),
    ("test-path", |it| it.with_paths("test -e")),
    ("join-path", |it| {
        format!("echo {}/{}", it.path(), it.second("childpath").map(QuotedWord::text).unwrap_or_default())
    }),
    ("write-output write-host echo", |it| {
        format!("echo {}", spaced(it.operands.iter().copied(), QuotedWord::text))
    }),
    ("invoke-expression iex", |it| {
        format!("pwsh -c {}", spaced(it.operands.iter().copied(), QuotedWord::text))
    }),
    ("invoke-webrequest iwr invoke-restmethod irm", |it| {
        let signed = if it.has("headers") || it.has("credential") { "-u user" } else { "" };
        let options = it.options(&[("outfile", "-o"), ("method", "-X"), ("infile", "-T"), ("uri", "--url")]);
        format!("curl {signed} {options} {}", spaced(it.operands.iter().copied(), QuotedWord::text))
    }),
    ("invoke-sqlcmd", |it| {
        format!("sqlcmd {}", it.options(&[("serverinstance", "-S"), ("database", "-d"), ("query", "-Q")]))
    }),
    ("format-volume clear-disk remove-partition", |_| "mkfs /dev/disk".into()),
    ("restart-computer stop-computer", |_| "reboot".into()),
    ("get-nettcpconnection", |it| format!("lsof -t -sTCP:LISTEN {}", it.options(&[("localport", "-i")]))),
    ("get-ciminstance gcim get-wmiobject gwmi", |it| {
        // `Name='node.exe'` and `CommandLine LIKE '%vite%'`.
        let wanted = it.values("filter").next().map(|filter| filter.0.split('\'').nth(1).unwrap_or("\0"));
        format!("pgrep -lif {}", regex(&QuotedWord(wanted.unwrap_or("*").replace('%', "*"))))
    }),
    (PROCESSES, |it| match it.values("id").next() {
        Some(id) => format!("echo {}", id.text()),
        None if it.process_names().is_empty() => "pgrep -l .".into(),
        None => format!("pgrep -lix {}", it.process_names()),
    }),
    ("stop-process spps kill", |it| match it.values("name processname").next() {
        Some(_) => format!("pkill -ix {}", it.process_names()),
        None if it.is_piped => "xargs kill".into(),
        None => {
            format!("kill {}", spaced(it.values("id").chain(it.operands.iter().copied()), QuotedWord::text))
        }
    }),
    // The arguments of a method arrive as one word, with a value on each line.
    ("[io.directory]::delete [system.io.directory]::delete", |it| {
        format!("read FOLDER <<< {} && rm -r -- \"$FOLDER\"", it.path())
    }),
    ("[io.file]::delete [system.io.file]::delete", |it| it.with_paths("rm --")),
];

/// What a cmdlet is given.
struct Given<'a> {
    parameters: Vec<(String, Option<&'a QuotedWord>)>,
    operands: Vec<&'a QuotedWord>,
    is_piped: bool,
}

pub(super) fn is_known(name: &QuotedWord) -> bool {
    look_up(CMDLETS, &name.program()).is_some()
}

pub(super) fn command(name: &QuotedWord, args: &[QuotedWord], is_piped: bool) -> String {
    let given = Given::new(args, is_piped);
    match look_up(CMDLETS, &name.program()) {
        Some(_) if given.has("whatif") => ":".into(),
        Some(translate) => translate(&given),
        None if name.program().starts_with("remove-az") && !given.has("whatif") => {
            format!("az resource delete {}", given.options(&[("name", "-n")]))
        }
        None => native(name, args),
    }
}

pub(super) fn lists(stage: &Stage) -> bool {
    stage.words.first().is_some_and(|name| among(&name.program(), LISTING))
}

/// The condition of a `Where-Object`.
fn condition(stage: &Stage) -> Option<&[QuotedWord]> {
    let (name, plain) = stage.words.split_first()?;
    let words = stage.blocks.first().and_then(|block| block.first()).map_or(plain, |inner| &inner.words);
    among(&name.program(), "where-object where ?").then_some(words)
}

/// The `grep` that a `Where-Object` stands for, if the stage `before` it lists processes.
pub(super) fn process_filter(before: &Stage, stage: &Stage) -> Option<String> {
    before.words.first().filter(|name| among(&name.program(), PROCESSES))?;
    let is_in_line = |it: &QuotedWord| {
        among(it.program().trim_start_matches('\0'), "name processname path commandline ${item}")
    };
    // What the grep for one comparison would be given.
    let test = |comparison: &[QuotedWord]| match comparison {
        [property, operator, pattern] if is_in_line(property) => match operator.program().as_str() {
            "-eq" | "-like" => Some(("", regex(pattern))),
            "-ne" | "-notlike" | "-notmatch" => Some(("-v", regex(pattern))),
            _ => Some(("", pattern.text())),
        },
        // One that is picked by its id is known to whoever picks it.
        [_, operator, _] if among(&operator.program(), "-eq -in -contains") => {
            Some(("", "\"\0\"".to_owned()))
        }
        // Its age or its size may let any through.
        _ => None,
    };
    let grep = |either: &[QuotedWord]| {
        let tests: Vec<_> = either.split(|it| it.program() == "-or").map(test).collect::<Option<_>>()?;
        let patterns: Vec<_> = tests.iter().map(|(_, pattern)| pattern.as_str()).collect();
        Some(format!("grep -i {} {} | ", tests.first()?.0, patterns.join("'|'")))
    };
    Some(condition(stage)?.split(|it| it.program() == "-and").filter_map(grep).collect::<String>() + "cat")
}

fn regex(wildcard: &QuotedWord) -> String {
    QuotedWord(wildcard.0.trim_end_matches(".exe").replace('.', "[.]").replace('*', ".*")).text()
}

/// The test of `find` that a `Where-Object` stands for, if it compares a name with one pattern.
pub(super) fn filter(stage: &Stage) -> Option<String> {
    let [property, operator, pattern] = condition(stage)? else { return None };
    let start = match property.program().trim_start_matches('\0') {
        "name" => "",
        "extension" => "*",
        _ => return None,
    };
    let negation = match operator.program().as_str() {
        "-eq" | "-like" => "",
        "-ne" | "-notlike" => "!",
        _ => return None,
    };
    Some(format!(" {negation} -iname \"{start}{}\"", pattern.0))
}

fn remove(given: &Given) -> String {
    let rm = if given.has("recurse") || given.has("rf") || given.has("fr") { "rm -r --" } else { "rm --" };
    match given.values("filter include exclude").next() {
        Some(_) if given.has("recurse") => format!("{} | xargs -d '\\n' {rm}", given.search(0, "-type f")),
        Some(_) => format!("{} | xargs -d '\\n' {rm}", given.search(0, "-maxdepth 0")),
        None => given.with_paths(rm),
    }
}

impl<'a> Given<'a> {
    fn new(args: &'a [QuotedWord], is_piped: bool) -> Self {
        let mut given = Self { parameters: Vec::new(), operands: Vec::new(), is_piped };
        // The patterns of a list all go to the parameter before them.
        let (mut words, mut listing) = (args.iter(), None);
        while let Some(word) = words.next() {
            match (word.program().strip_prefix('-'), &listing) {
                (Some(name), _) => {
                    let whole =
                        VALUED.split_whitespace().find(|whole| name.len() > 1 && whole.starts_with(name));
                    let whole = whole.filter(|_| name != "file");
                    listing = whole.filter(|whole| among(whole, "include exclude path literalpath"));
                    let value = whole.and_then(|_| words.next());
                    given.parameters.push((whole.unwrap_or(name).replace(":true", ""), value));
                }
                (None, Some(name)) => given.parameters.push(((*name).to_owned(), Some(word))),
                (None, None) => given.operands.push(word),
            }
        }
        given
    }

    fn has(&self, switch: &str) -> bool {
        self.parameters.iter().any(|(name, _)| !name.is_empty() && switch.starts_with(name.as_str()))
    }

    fn values(&self, names: &'static str) -> impl Iterator<Item = &'a QuotedWord> {
        self.parameters.iter().filter(move |(name, _)| among(name, names)).filter_map(|(_, value)| *value)
    }

    /// Each parameter that is given, as the option of a program that means the same.
    fn options(&self, spellings: &[(&'static str, &str)]) -> String {
        let option = |(name, option): &(&'static str, &str)| {
            Some(format!("{option} {} ", self.values(name).next()?.text()))
        };
        spellings.iter().filter_map(option).collect()
    }

    fn process_names(&self) -> String {
        spaced(self.values("name processname").chain(self.operands.iter().copied()), regex)
    }

    fn all_paths(&self) -> Vec<&'a QuotedWord> {
        self.values("path literalpath filepath").chain(self.operands.iter().copied()).collect()
    }

    fn paths(&self) -> String {
        spaced(self.all_paths(), QuotedWord::path)
    }

    fn path(&self) -> String {
        self.all_paths().first().map_or("\"\0\"".into(), |word| word.path())
    }

    /// The parameter that may also come after the path with no name.
    fn second(&self, name: &'static str) -> Option<&'a QuotedWord> {
        self.values(name).next().or_else(|| self.all_paths().get(1).copied())
    }

    fn with_paths(&self, program: &str) -> String {
        format!("{}{program} {}", if self.is_piped { "xargs -d '\\n' " } else { "" }, self.paths())
    }

    fn transfer(&self, program: &str) -> String {
        let to = spaced(self.values("destination"), QuotedWord::path);
        let from = if self.is_piped { "xargs -I {} " } else { "" };
        format!("{from}{program} {} {} {to}", if self.is_piped { "{}" } else { "" }, self.paths())
    }

    fn write(&self, operator: &str) -> String {
        let source = match self.second("value inputobject") {
            Some(value) => format!("printf '%s\\n' {}", value.text()),
            None => if self.is_piped { "cat" } else { ":" }.into(),
        };
        format!("{source} {operator} {}", self.path())
    }

    /// A `find` from this depth down. A wildcard at the end of a path is a filter.
    fn search(&self, depth: u8, limit: &str) -> String {
        let (mut roots, mut wanted) =
            (Vec::new(), self.values("filter include").map(QuotedWord::text).collect::<Vec<_>>());
        for path in self.all_paths() {
            match path.0.rsplit_once('/').unwrap_or((".", &path.0)) {
                (folder, name) if name.contains('*') && depth > 0 => {
                    wanted.extend((name != "*").then(|| QuotedWord(name.to_owned()).text()));
                    roots.extend(
                        (folder != "." || roots.is_empty()).then(|| QuotedWord(format!("{folder}/"))),
                    );
                }
                _ => roots.push(path.clone()),
            }
        }
        let names = (!wanted.is_empty()).then(|| format!("'(' -iname {} ')'", wanted.join(" -o -iname ")));
        let excluded: String = self.values("exclude").map(|it| format!(" ! -iname {}", it.text())).collect();
        let is = |switch: &str| self.parameters.iter().any(|(name, _)| name == switch);
        let kind = [("file", " -type f"), ("directory", " -type d")].into_iter().find(|it| is(it.0));
        let (roots, names, kind) =
            (spaced(&roots, QuotedWord::path), names.unwrap_or_default(), kind.map_or("", |it| it.1));
        // Without `-Force` it passes over what is hidden.
        let hidden = if self.has("force") { "" } else { " ! -path '*/.git*'" };
        format!("find {roots} -mindepth {depth} {limit} {names}{excluded}{kind}{hidden}")
    }
}
