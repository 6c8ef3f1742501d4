//! Programs that find and end processes.

use super::dangers::{END_EVERYTHING, TERMINAL_END};
use super::system::plain;
use super::*;

const PGREP: &str = "-u --euid -U --uid -P --parent -g --pgroup -G -s --session -t --terminal -F --pidfile --signal -d";

const fn ends(forms: &'static str, pick: Pick) -> Use {
    when(forms, Deed::Ends(pick))
}

const fn finds(forms: &'static str, pick: Pick) -> Use {
    when(forms, Deed::Finds(pick))
}

const fn ends_everything(forms: &'static str) -> Use {
    destroys(forms, &END_EVERYTHING)
}

/// A use that closes the terminal session which one of the `options` names.
const fn closes(forms: &'static str, options: &'static str) -> Use {
    destroys(forms, &TERMINAL_END).valued(options).spared(Spared::AsOwn)
}

pub(super) const ROWS: &[Program] = &[
    plain("kill").does(&[ends("!-l|-L|--list", Pick::Id)]),
    plain("pkill").valued(PGREP).does(&[ends("", Pick::Pattern), switches_off(".. harness-")]),
    plain("killall").valued("-u --user -s --signal -o --older-than -y --younger-than")
        .does(&[ends("-r|--regexp|-m", Pick::Pattern), ends("!-l", Pick::Name)]),
    program("taskkill taskkill.exe fkill").does(&[ends("", Pick::Name)]),
    program("kill-port killport").does(&[ends("", Pick::Port)]),
    plain("fuser").does(&[ends("-k|--kill", Pick::Port), finds("", Pick::Port)]),
    plain("pgrep").reads(Reads::Always).valued(PGREP).does(&[finds("", Pick::Pattern)]),
    plain("pidof").reads(Reads::Always).does(&[finds("", Pick::Name)]),
    plain("lsof").reads(Reads::Always).does(&[finds("", Pick::Port)]),
    plain("ps").reads(Reads::Always).does(&[finds("-C", Pick::Name), finds("!-p|--pid|--ppid", Pick::All)]),

    // A server with a socket of its own is not the one that the person works in.
    plain("tmux").valued("-L -S -f -t").starts(Starts::OutOfSight).does(&[
        when("new-session|new", Deed::Names).valued("-s"),
        closes("kill-session -t=* !-a", "-t").unless("-L|-S")
            .like(&["tmux kill-session -t main", "tmux ls -F '#S' | xargs -n1 tmux kill-session -t"])
            .unlike(&["tmux kill-session -t dev-server", "tmux new -d -s look top; tmux kill-session -t look"]),
        runs("new-session|new|new-window|neww|split-window|splitw|run-shell|run", Wrapping::Detached)
            .valued("-s -n -c -e -F -x -y -l"),
        ends_everything("kill-server, kill-session -a, kill-session !-t=*").unless("-L|-S")
            .like(&["tmux kill-server"]).unlike(&["tmux -L try kill-server"]),
    ]),
    program("screen").valued("-S -t -p -r -x -Logfile").flags("-X").starts(Starts::OutOfSight).does(&[
        runs("", Wrapping::Detached).unless("-X"), when("!-X", Deed::Names).valued("-S"),
        closes("quit|kill -X -S|-r|-x", "-S -r -x")
            .like(&["for id in $(screen -ls | grep Detached | cut -d. -f1); do screen -S $id -X quit; done"]).unlike(&["screen -S dev -X quit"]),
        ends_everything("quit|kill -X !-S|-r|-x").like(&["screen -X quit"]),
    ]),
    program("zellij").starts(Starts::OutOfSight)
        .does(&[ends_everything("kill-all-sessions|ka|delete-all-sessions").like(&["zellij kill-all-sessions"])]),
    program("launchctl").starts(Starts::OutOfSight).does(&[ends_everything("reboot, bootout gui/*|user/* !*/*/*|*.plist")
        .like(&["launchctl bootout gui/501"]).unlike(&["launchctl bootout gui/501/com.example.shop"])]),
    program("loginctl").does(&[ends_everything("terminate-*|kill-*").like(&["loginctl terminate-user dev"])]),
    program("shutdown reboot poweroff halt killall5").dry_run("-c")
        .does(&[ends_everything("").like(&["sudo shutdown -r now"])]),
];
