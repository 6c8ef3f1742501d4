//! `--help` with the commands in groups, shell completions, and the reference that is made from both.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Command, CommandFactory};

use crate::{Cli, output};

/// `--help` shows only the first, and `harness help` all.
const GROUPS: &[(&str, &str)] = &[
    ("Every day", "watch inbox approve reject undo log pause doctor"),
    ("Now and then", "status sessions answer allow resume trash handoff operations"),
    ("Rules and memory", "rule memory role import"),
    ("Looking back", "explain replay report meter audit"),
    ("Unattended work", "routine secret review harvest improve trial housekeeping"),
    ("Setting up", "install uninstall backup forget plugin completions"),
];

#[derive(Debug, clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

/// The command line's definition, with its help grouped.
pub fn command() -> Command {
    let command = Cli::command();
    let (groups, more) = match std::env::args_os().nth(1).is_some_and(|first| first == "help") {
        true => (GROUPS, ""),
        false => {
            (&GROUPS[..1], "New here? `harness install` sets it up. `harness help` lists all the commands.\n")
        }
    };
    let mut listing = String::new();
    for (title, names) in groups {
        listing += &format!("{}\n", output::strong(format!("{title}:")));
        for listed in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            listing += &format!("  {:<14}{}\n", listed.get_name(), listed.get_about().unwrap_or_default());
        }
        listing.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{}\n{{options}}\n\n\
         {more}With no command it shows the current state. `harness help COMMAND` says more.",
        output::strong("Options:")
    ))
}

pub fn completions(args: &CompletionsArgs) -> Result<ExitCode> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "harness", &mut script);
    io::Write::write_all(&mut io::stdout(), &script)?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    use super::*;

    fn grouped() -> impl Iterator<Item = &'static str> {
        GROUPS.iter().flat_map(|(_, names)| names.split(' '))
    }

    #[test]
    fn every_command_is_in_one_group() {
        let command = Cli::command();
        let mut shown: Vec<_> =
            command.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name).collect();
        let mut grouped: Vec<_> = grouped().collect();
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(shown, grouped);
    }

    /// What `--help` adds to an argument's own words.
    fn values(arg: &clap::Arg) -> String {
        let choices = arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let defaults = arg.get_default_values().iter().map(|value| value.display().to_string()).collect();
        let lists: [(_, Vec<_>); 2] = [("one of", choices), ("default", defaults)];
        let shown = lists.iter().filter(|(_, list)| arg.get_action().takes_values() && !list.is_empty());
        shown.map(|(label, list)| format!(" [{label}: {}]", list.join(", "))).collect()
    }

    fn describe(command: &mut Command, page: &mut String) {
        let usage = command.render_usage().to_string();
        let usage = usage.lines().next().unwrap().trim_start_matches("Usage: ");
        *page += &format!("\n### `{usage}`\n\n{}.\n", command.get_about().unwrap());
        // An option that a whole family takes is listed once, with its head.
        let is_head = command.get_bin_name().is_some_and(|name| name.split(' ').count() == 2);
        let own = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
        let own = own.filter(|arg| is_head || !arg.is_global_set());
        let rows = own.filter_map(|arg| Some(format!("- `{arg}`: {}{}\n", arg.get_help()?, values(arg))));
        let rows: String = rows.collect();
        if !rows.is_empty() {
            *page += &format!("\n{rows}");
        }
        for inner in command.get_subcommands_mut().filter(|it| !it.is_hide_set() && it.get_name() != "help") {
            describe(inner, page);
        }
    }

    #[test]
    fn the_reference_is_current() {
        let mut command = Cli::command();
        command.build();
        let mut page =
            "# Commands\n\n<!-- Generated from the command line's definition. See testing.md. -->\n"
                .to_owned();
        for (title, names) in GROUPS {
            page += &format!("\n## {title}\n");
            names.split(' ').for_each(|name| describe(command.find_subcommand_mut(name).unwrap(), &mut page));
        }
        expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md")].assert_eq(&page);
    }
}
