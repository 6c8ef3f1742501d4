//! Who reviews and who judges. All of it is settled before anything is spent.

use std::fmt;

use anyhow::{Context, Result, ensure};
use base::config::{self, Panelist};
use base::{Home, Project};
use hosts::Host;
use ledger::Ledger;

use crate::roles;

#[derive(Debug)]
pub(super) struct Panel {
    pub reviewers: Vec<Member>,
    pub judge: Option<Member>,
}

#[derive(Debug)]
pub(super) struct Member {
    pub host: Host,
    pub model: String,
    /// Its role, bound to the project.
    pub method: String,
    role: String,
    family: String,
}

impl Panel {
    pub fn assemble(
        home: &Home,
        project: &Project,
        config: &config::Review,
        only: Option<Host>,
    ) -> Result<Self> {
        let member = |panelist: &Panelist, role| Member::new(home, project, panelist, role);
        let alone =
            |host: Host| member(&Panelist { host: host.name().into(), ..Panelist::default() }, "reviewer");
        let reviewers = match (only, &config.panel[..]) {
            (Some(host), _) => return Ok(Self { reviewers: vec![alone(host)?], judge: None }),
            (None, []) => vec![alone(outsider(home, project)?)?],
            (None, panelists) => {
                panelists.iter().map(|panelist| member(panelist, "reviewer")).collect::<Result<_>>()?
            }
        };
        let judge = config.judge.as_ref().map(|panelist| member(panelist, "judge")).transpose()?;
        if let Some(judge) = &judge
            && let Some(same_family) = reviewers.iter().find(|reviewer| reviewer.family == judge.family)
        {
            anyhow::bail!(
                "the judge, {judge}, is of the same family ({}) as {same_family}, and models favour their own kind. \
                 Change `judge` or `panel` under [review] in config.toml",
                judge.family
            );
        }
        Ok(Self { reviewers, judge })
    }
}

/// The host that did not write the change: not the one that asks, or else not the last to work here.
fn outsider(home: &Home, project: &Project) -> Result<Host> {
    let last = || Ledger::open(home).ok()?.last_host_in(&project.id()).ok()??.parse().ok();
    let Some(author) = Host::running_us().or_else(last) else {
        let names = Host::either(Host::headless(), |it| format!("`{}`", it.name()));
        let installed = Host::headless().filter(|host| host.is_on_path()).last();
        return installed.with_context(|| format!("no {names} is on the PATH: install one"));
    };
    let other = author.other();
    ensure!(
        other.is_on_path(),
        "{author} worked on this change, and {other} is not on the PATH to review it. Install {other}, or settle \
         for a fresh session of the same host with `--host {}`",
        author.name()
    );
    Ok(other)
}

impl Member {
    fn new(home: &Home, project: &Project, panelist: &Panelist, usual_role: &str) -> Result<Self> {
        let host: Host = panelist.host.parse().context("[review] in config.toml")?;
        ensure!(host.is_on_path(), "`{}` is not on the PATH: install {host}", host.name());
        let binding = roles::bind(home, panelist.role.as_deref().unwrap_or(usual_role), &project.root)?;
        Ok(Self {
            host,
            model: panelist.model.clone().unwrap_or_else(|| host.usual_model(home.user())),
            method: binding.prompt,
            role: binding.role.name,
            family: panelist.family.as_deref().unwrap_or(host.family()).to_lowercase(),
        })
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}, {})", self.host, self.model, self.role)
    }
}
