//! What a task runner such as `make` or `npm` was asked for.

use base::effect::Run;
use base::fact::Fact;
use base::fact::Topic::*;
use base::text::among;

use super::{about, names, scope};
use shell::table::Tasks;

pub fn purposes(run: &Run, runner: &Tasks) -> Vec<Fact> {
    let (program, args, parsed) = (run.command.program.as_str(), run.words(), run.command.args());
    let own = &parsed.operands[..parsed.before_dashes.unwrap_or(parsed.operands.len())];
    // After an unlisted option, a word that says nothing is taken for its value if another follows.
    let is_value = |at: &usize| {
        parsed.is_doubtful(*at)
            && at + 1 < own.len()
            && own[*at] != "workspace"
            && names::task(own[*at]) == Some(Wrapper)
    };
    let own = &own[(0..own.len()).take_while(is_value).count()..];
    let own = if own.first() == Some(&"workspace") { own.get(2..).unwrap_or_default() } else { own };
    let named = own.iter().skip_while(|word| among(word, "run run-script r task run-many affected"));
    let named = named.copied().filter(|word| !word.contains('=') && word.parse::<u32>().is_err());
    let mut named: Vec<_> = named.chain(parsed.values("--target --targets")).collect();
    named.truncate(if runner.runs_all { 8 } else { 1 });
    if named.is_empty() {
        // A default task may do anything, but most that compile only build.
        let default = if runner.compiles { Some(Build) } else { runner.has_default.then_some(Wrapper) };
        return default.map(about).into_iter().collect();
    }
    let fact = |task: &str| {
        let topic = match task {
            _ if among(task, runner.testing) => Tests,
            "all" if runner.compiles => Wrapper,
            _ => match names::task(task)? {
                Wrapper => {
                    names::act(&names::words(task)).filter(|(_, looks)| !looks).map_or(Wrapper, |it| it.0)
                }
                topic => topic,
            },
        };
        let skips_tests = parsed.values("-x --exclude-task").any(|task| task == "test");
        let topic = if topic == Tests && skips_tests { Build } else { topic };
        let mut fact = about(topic);
        if topic == Tests {
            let after = args.iter().position(|arg| arg == task).map_or(&[][..], |at| &args[at + 1..]);
            fact.scope = scope::of(program, if runner.runs_all { args } else { after });
            fact.scope.retain(|word| !named.contains(&word.as_str()));
            fact.scope.extend(names::part_of_suite(task));
            // Gradle's `:core:test` is one module's task. Many projects have no module but `app`.
            let module =
                task.strip_prefix(':').and_then(|path| path.rsplit_once(':')).map(|(module, _)| module);
            fact.scope.extend(module.filter(|module| *module != "app").map(str::to_owned));
        }
        if topic == Build || (topic == Tests && runner.compiles) {
            fact.covers = vec![Build, Types];
        }
        Some(fact)
    };
    named.iter().filter_map(|task| fact(task)).collect()
}
