//! How each hosting platform's tool decides where a deploy goes.

use base::paths;
use base::text::among;
use serde_json::Value;

use super::Deploy;
use shell::table::Platform;

type Finder = fn(&Deploy) -> Option<String>;

/// A platform's name, how a command names the target, and how to find that.
pub(super) fn finder(platform: Platform) -> (&'static str, &'static str, Finder) {
    match platform {
        Platform::Vercel => ("vercel", "--project NAME", vercel),
        Platform::Cloudflare => ("cloudflare", "--name NAME", wrangler),
        Platform::Netlify => ("netlify", "--site ID", netlify),
        Platform::Fly => ("fly", "--app NAME", fly),
        Platform::Firebase => ("firebase", "--project ID", firebase),
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// The folder that a command such as `deploy web` names.
fn named_folder<'a>(deploy: &'a Deploy) -> &'a str {
    deploy.args.operands.iter().find(|operand| **operand != "deploy").unwrap_or(&".")
}

/// Any word that is not a subcommand is a folder.
pub(super) fn vercel_deploys(deploy: &Deploy) -> bool {
    const SUBCOMMANDS: &str = "alias api bisect blob build cache certs dev dns domains env flags git init inspect \
        install integration link list login logout logs ls mcp microfrontends open project projects promote pull \
        redeploy remove rm rollback switch target teams telemetry whoami";
    let is_folder =
        |name| deploy.folder.as_ref().is_some_and(|it| deploy.step.view.is_folder(&it.join(name)));
    deploy.args.operands.first().is_none_or(|first| {
        // The line may be about to build the folder, and new subcommands keep coming.
        let likely = among(first, "deploy dist out public") || first.contains(['/', '.']);
        !among(first, SUBCOMMANDS) && (likely || deploy.args.has("--prod --prebuilt") || is_folder(first))
    })
}

fn vercel(deploy: &Deploy) -> Option<String> {
    let within = named_folder(deploy);
    let link = deploy.config(within, &[".vercel/project.json"]).unwrap_or_default();
    let (id, name) = (text(&link["projectId"]), text(&link["projectName"]));
    let relinked = || Some(deploy.relinked("link")?.value("-p --project")?.to_owned());
    let given = deploy.given("--project -n --name", "VERCEL_PROJECT_ID").or_else(relinked);
    match (given.filter(|given| ![&id, &name].iter().any(|linked| linked.as_ref() == Some(given))), name, id)
    {
        (Some(other), ..) => Some(other),
        (_, Some(name), Some(id)) => Some(format!("{name} ({id})")),
        // A folder with no link goes to the project of the same name.
        (_, name, id) => name.or(id).or_else(|| {
            Some(paths::name(&paths::normalize(&deploy.folder.as_ref()?.join(within))).to_owned())
        }),
    }
}

fn wrangler(deploy: &Deploy) -> Option<String> {
    let config = match deploy.args.value("-c --config") {
        Some(file) => deploy.config(".", &[file]),
        None => deploy.config(".", &["wrangler.json", "wrangler.jsonc", "wrangler.toml"]),
    };
    let config = config.unwrap_or_default();
    let environment = deploy.given("-e --env", "CLOUDFLARE_ENV").filter(|name| !name.is_empty());
    let section = environment.as_ref().map_or(&Value::Null, |name| &config["env"][name]);
    let suffix = environment.map(|name| format!("-{name}")).unwrap_or_default();
    let given = deploy.args.value("--name --project-name").map(str::to_owned);
    let name = given.or_else(|| text(&section["name"])).or_else(|| Some(text(&config["name"])? + &suffix))?;
    let kind = if deploy.args.operands.first() == Some(&"pages") { "pages/" } else { "" };
    let account = text(&section["account_id"]).or_else(|| text(&config["account_id"]));
    let account =
        account.or_else(|| deploy.step.var("CLOUDFLARE_ACCOUNT_ID").filter(|id| base::effect::is_known(id)));
    Some(format!("{kind}{name}{}", account.map(|id| format!(" (account {id})")).unwrap_or_default()))
}

fn netlify(deploy: &Deploy) -> Option<String> {
    let relinked = || Some(deploy.relinked("link")?.value("--id --name")?.to_owned());
    let linked = || text(&deploy.config(".", &[".netlify/state.json"])?["siteId"]);
    deploy.given("-s --site", "NETLIFY_SITE_ID").or_else(relinked).or_else(linked)
}

fn fly(deploy: &Deploy) -> Option<String> {
    let file = deploy.args.value("-c --config").unwrap_or("fly.toml");
    let configured = || text(&deploy.config(named_folder(deploy), &[file])?["app"]);
    deploy.given("-a --app", "FLY_APP").or_else(configured)
}

fn firebase(deploy: &Deploy) -> Option<String> {
    let aliases = deploy.config(".", &[".firebaserc"]).unwrap_or_default();
    let switched = || Some((*deploy.relinked("use")?.operands.get(1)?).to_owned());
    // What `firebase use` chose is kept in the user's home, by folder.
    let active = || {
        let store =
            deploy.parse(&deploy.step.situation.user.join(".config/configstore/firebase-tools.json"))?;
        deploy.folder.as_ref()?.ancestors().find_map(|it| text(&store["activeProjects"][it.to_str()?]))
    };
    let sole =
        || aliases["projects"].as_object().filter(|all| all.len() == 1)?.values().next().and_then(text);
    match deploy.args.value("-P --project").map(str::to_owned).or_else(switched).or_else(active) {
        Some(chosen) => text(&aliases["projects"][&chosen]).or(Some(chosen)),
        None => text(&aliases["projects"]["default"]).or_else(sole),
    }
}
