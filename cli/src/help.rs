//! `--help` with the commands in groups, shell completions, and the reference that is made from both.

use std::io;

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

pub fn completions(args: &CompletionsArgs) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "harness", &mut script);
    Ok(io::Write::write_all(&mut io::stdout(), &script)?)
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

    /// An argument as a synopsis writes it: in brackets, unless it is required.
    fn spelled(arg: &clap::Arg) -> String {
        let plain = arg.to_string().replace(['<', '>'], "");
        if arg.is_required_set() || plain.starts_with('[') { plain } else { format!("[{plain}]") }
    }

    fn describe(command: &Command, page: &mut String) {
        let name = command.get_bin_name().unwrap();
        // An option that a whole family takes is listed once, with its head.
        let is_head = name.split(' ').count() == 2;
        let own = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
        let own = own.filter(|arg| is_head || !arg.is_global_set());
        let args: String = own
            .map(|arg| format!("{} {}", if arg.is_last_set() { " --" } else { "" }, spelled(arg)))
            .collect();
        let (indent, last) = (if is_head { "" } else { "  " }, command.get_name());
        *page += &format!("{indent}- `{last}{args}`: {}.\n", command.get_about().unwrap());
        for inner in command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help") {
            describe(inner, page);
        }
    }

    #[test]
    fn the_reference_is_current() {
        const MARK: &str =
            "<!-- The rest is generated from the command line's definition. See testing.md. -->\n";
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");
        let mut page = std::fs::read_to_string(file).unwrap().split_once(MARK).unwrap().0.to_owned() + MARK;
        let mut command = Cli::command();
        command.build();
        for (title, names) in GROUPS {
            page += &format!("\n## {title}\n\n");
            names.split(' ').for_each(|name| describe(command.find_subcommand(name).unwrap(), &mut page));
        }
        expect_file![file].assert_eq(&page);
    }
}
