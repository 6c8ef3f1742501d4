//! A real terminal: a tmux server of the test's own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::{Output, Scene, eventually, need};

#[derive(Debug)]
pub struct Tmux {
    pub socket: PathBuf,
    program: PathBuf,
    home: PathBuf,
}

#[derive(Debug)]
pub struct Pane<'a> {
    tmux: &'a Tmux,
    /// Such as `%3`.
    pub id: String,
}

impl Tmux {
    /// `None` if there is no tmux, and the test has to return.
    pub fn start(scene: &Scene, columns: u16, rows: u16) -> Option<Self> {
        if need::TMUX.is_lacking() {
            return None;
        }
        let socket = scene.home.with_file_name("tmux");
        let tmux = Self { socket, program: need::program("tmux"), home: scene.home.clone() };
        tmux.run(&["new-session", "-d", "-x", &columns.to_string(), "-y", &rows.to_string(), "cat"]);
        tmux.run(&["set-option", "-g", "remain-on-exit", "on"]);
        Some(tmux)
    }

    /// Runs `command` in a new window, with its own folder and variables.
    pub fn open(&self, command: &Command) -> Pane<'_> {
        let mut tmux = self.command();
        tmux.args(["new-window", "-P", "-F", "#{pane_id}", "-c"])
            .arg(command.get_current_dir().unwrap())
            .arg("/usr/bin/env");
        for (name, value) in command.get_envs() {
            tmux.arg(OsString::from_iter([name, "=".as_ref(), value.unwrap()]));
        }
        let id = Output::of(tmux.arg(command.get_program()).args(command.get_args()), "").success();
        Pane { tmux: self, id: id.trim().to_owned() }
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        Output::of(self.command().args(args), "").success()
    }

    fn command(&self) -> Command {
        let mut tmux = Command::new(&self.program);
        tmux.env_clear().envs([("PATH", "/usr/bin:/bin"), ("SHELL", "/bin/sh"), ("LANG", "C.UTF-8")]);
        tmux.env("HOME", &self.home).args(["-u", "-f", "/dev/null", "-S"]).arg(&self.socket);
        tmux
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.command().arg("kill-server").output().ok();
    }
}

impl Pane<'_> {
    /// Presses keys, by tmux's names for them. Any other word is typed.
    pub fn press(&self, keys: &[&str]) {
        self.tmux.run(&[&["send-keys", "-t", &self.id], keys].concat());
    }

    /// Waits until all of `words` are on the screen, and returns it.
    #[track_caller]
    pub fn expect(&self, words: &[&str]) -> String {
        eventually(|| {
            let screen = self.tmux.run(&["capture-pane", "-p", "-t", &self.id]);
            match words.iter().find(|words| !screen.contains(**words)) {
                Some(missing) => Err(format!("{missing:?} is not on the screen:\n{screen}")),
                None => Ok(screen),
            }
        })
    }

    /// The screen, with the escapes that paint it.
    pub fn painted(&self) -> String {
        self.tmux.run(&["capture-pane", "-ep", "-t", &self.id])
    }

    /// Waits until one of tmux's flags, such as `window_active`, is set for it.
    #[track_caller]
    pub fn expect_flag(&self, flag: &str) {
        let value = || self.tmux.run(&["display-message", "-p", "-t", &self.id, &format!("#{{{flag}}}")]);
        eventually(|| if value().trim() == "1" { Ok(()) } else { Err(format!("{flag} is not set")) });
    }
}
