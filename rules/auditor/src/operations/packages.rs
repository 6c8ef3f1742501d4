//! Publishing a package, and looking it up in its registry.

use base::effect::Run;
use base::operation::Source;
use base::text::{among, quote};
use serde_json::Value;

use super::{CallSetting, Visit, Write};
use shell::table::{self, Deed};

const PICKS: &str = "-p --package -w --workspace --filter -C --dir --prefix --manifest-path";

pub(super) fn registry_at(host: &str) -> Option<&'static str> {
    table::rows().flat_map(|row| row.does).find_map(|it| match it.deed {
        Deed::Publishes(registry) if among(host, registry.hosts) => Some(registry.name),
        _ => None,
    })
}

pub(super) fn visit(run: &Run, setting: CallSetting) -> Option<Visit> {
    let (registry, published) = table::uses(&run.command).find_map(|(it, fit)| match it.deed {
        Deed::Publishes(registry) => Some((registry, Some(fit.names))),
        Deed::LooksUp(registry) => Some((registry, None)),
        _ => None,
    })?;
    let (source, args) = (Source::new(registry.name, [""]), run.command.args());
    let Some(operands) = published else { return Some(Visit::Read(source)) };
    let manifest = run.cwd.as_ref().and_then(|cwd| setting.view.read(&cwd.join(registry.manifest)));
    let manifest = manifest.and_then(|text| shell::document::parse(registry.manifest.as_ref(), &text));
    let [name, version] = ["name", "version"].map(|key| field(manifest.as_ref()?, key));
    // Twine's `-p` is a password.
    let picked: Vec<_> = args.values(PICKS).filter(|_| run.command.program != "twine").collect();
    let shown = picked.last().copied().or(name.as_deref()).map_or("NAME".to_owned(), quote);
    let package = name.or_else(|| Some(run.cwd.as_ref()?.display().to_string()));
    let named = picked.into_iter().chain(operands).map(str::to_owned);
    Some(Visit::Write(Write {
        source,
        content: package.into_iter().chain(version).chain(named).collect(),
        read_back: Some(format!("`{} {shown}`", registry.look_up)),
        ..Write::default()
    }))
}

/// A field of a manifest, in whichever table its ecosystem keeps it.
fn field(manifest: &Value, key: &str) -> Option<String> {
    let tables = ["", "/package", "/project", "/tool/poetry", "/workspace/package"];
    tables.into_iter().find_map(|table| manifest.pointer(table)?[key].as_str()).map(str::to_owned)
}
