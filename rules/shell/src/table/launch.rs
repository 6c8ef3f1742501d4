//! Programs that are started from their source, as by `go run ./cmd/acme` and `cargo run --bin acme`.

use std::path::Path;

use base::effect::Run;
use base::paths;
use base::text::among;

/// The name of the program that `run` builds and starts, and the words that go to it.
pub fn launched(run: &Run) -> Option<(String, &[String])> {
    let row = super::of(&run.command);
    let launcher = row.launcher.filter(|_| run.operands().first().is_some_and(|it| it == "run"))?;
    let mut rest = &run.args[run.args.iter().position(|word| word == "run")? + 1..];
    let mut given = Vec::new();
    while let [option, after @ ..] = rest
        && option.starts_with('-')
    {
        rest = after;
        if option == "--" {
            break;
        } else if let Some(pair) = option.split_once('=') {
            given.push(pair);
        } else if [row.valued, launcher.valued, launcher.named_by].iter().any(|list| among(option, list)) {
            let (value, after) = rest.split_first()?;
            given.push((option, value));
            rest = after;
        }
    }
    let value = |wanted| given.iter().find(|(option, _)| *option == wanted).map(|(_, value)| *value);
    let source = if launcher.named_by.is_empty() {
        let (first, after) = rest.split_first()?;
        rest = after;
        first
    } else {
        launcher.named_by.split(' ').find_map(value).unwrap_or(".")
    };
    Some((name(source, run.cwd.as_deref().unwrap_or(Path::new("/")))?, rest))
}

/// A package goes by its folder, and so does a file that is called the same in every package.
fn name(source: &str, cwd: &Path) -> Option<String> {
    let path = paths::normalize(&cwd.join(source.split('@').next()?));
    let mut stems = path.ancestors().filter_map(|part| part.file_stem()?.to_str());
    stems.find(|stem| !among(stem, "main Cargo")).map(str::to_owned)
}
