//! A user's home with a project in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use chrono::{Local, NaiveTime, TimeDelta};
use tempfile::TempDir;

use crate::image::Image;
use crate::scratch;

/// What `scene.sh` makes. It runs once, before any test has a process of its own.
pub(crate) static LIVED_IN: LazyLock<Image> = LazyLock::new(|| {
    let scene = Scene::at(scratch::folder().join("lived-in"), None);
    if !scene.home.exists() {
        fs::create_dir_all(&scene.project).unwrap();
        scene.live_in();
    }
    Image::of(&scene.home)
});

/// Much depends on what day it is, so a test that could run into midnight starts after it.
fn stay_within_one_day() {
    let last_start = NaiveTime::MIN - TimeDelta::minutes(3);
    while Local::now().time() > last_start {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
}

/// One of the built programs.
pub fn binary(name: &str) -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().with_file_name(name)
}

/// Checks that each of `parts` is in `text`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[derive(Debug)]
pub struct Scene {
    pub home: PathBuf,
    /// `~/work/app`.
    pub project: PathBuf,
    /// The folder of the programs that its agents and commands run.
    pub programs: PathBuf,
    /// More variables for every program that runs in it.
    pub env: Vec<(&'static str, String)>,
    /// `None` [`in_process`](crate::in_process), where the scene is another process's to remove.
    pub(crate) scratch: Option<TempDir>,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scene {
    /// An empty home, and a project folder that is not a repository.
    pub fn bare() -> Self {
        stay_within_one_day();
        let scratch =
            tempfile::Builder::new().prefix("s").rand_bytes(4).tempdir_in(scratch::folder()).unwrap();
        let scene = Self::at(scratch.path().join("home"), Some(scratch));
        fs::create_dir_all(&scene.project).unwrap();
        scene
    }

    pub(crate) fn at(home: PathBuf, scratch: Option<TempDir>) -> Self {
        Self { project: home.join("work/app"), home, programs: binary(""), env: Vec::new(), scratch }
    }

    /// A home and a project in the middle of a day's work, as `scene.sh` makes them.
    pub fn lived_in() -> Self {
        let scene = Self::bare();
        LIVED_IN.lay_down(&scene);
        scene
    }

    /// Makes a bare scene [lived in](Self::lived_in), by running the script with the scene's own git and settings.
    pub fn live_in(&self) {
        self.sh(include_str!("scene.sh"));
    }

    /// A path in the project, or in the home if it starts with `~/`.
    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.project.join(path), |rest| self.home.join(rest))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if !contents.as_ref().starts_with(b"#!") {
            return fs::write(path, contents).unwrap();
        }
        // A child that another test is starting holds this process's open files for a moment, and a script that is open
        // for writing is too busy to run. The lock lasts until the last of them has let go.
        let mut script = fs::File::create(&path).unwrap();
        script.lock().and_then(|()| script.write_all(contents.as_ref())).unwrap();
        drop(script);
        fs::File::open(path).unwrap().lock_shared().unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A program to run in the project, with nothing in its environment but `HOME` and a system `PATH`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear().env("HOME", &self.home).env("PATH", "/usr/bin:/bin");
        command.envs(self.env.iter().cloned());
        command
    }

    /// Runs a test's own set-up script, which must succeed. Never give it a command that is under test.
    pub fn sh(&self, script: &str) -> String {
        Output::of(self.command("/bin/sh").args(["-ec", script]), "").success()
    }

    /// From here on, git is started through a script that first runs `lines`.
    pub fn wrap_git(&mut self, lines: &str) {
        let git = self.sh("command -v git");
        self.write("~/wrapped/git", format!("#!/bin/sh\n{lines}\nexec {} \"$@\"\n", git.trim()));
        self.sh("chmod +x ~/wrapped/git");
        self.env.push(("PATH", format!("{}:/usr/bin:/bin", self.path("~/wrapped").display())));
    }

    pub fn harness(&self, args: &[&str]) -> Output {
        Output::of(self.command(self.programs.join("harness")).args(args), "")
    }

    /// Puts the built programs in `folder`, each by a rename as an upgrade does.
    pub fn copy_programs_to(&self, folder: &str) {
        let (built, folder) = (binary(""), self.path(folder));
        // A copy made by this process could be open in a child of another test's, and so be too busy to run.
        let script = r#"mkdir -p "$0"; for name; do cp "$name" "$0/new"; mv -f "$0/new" "$0/$name"; done"#;
        let mut shell = self.command("/bin/sh");
        shell.current_dir(built).args(["-ec", script]).arg(folder).args(base::PROGRAMS.split(' '));
        Output::of(&mut shell, "").success();
    }

    /// `text` without the parts that differ from run to run.
    pub fn tidy(&self, text: &str) -> String {
        let programs = binary("harness").parent().unwrap().display().to_string();
        text.replace(&programs, "$BIN").replace(&self.home.display().to_string(), "~")
    }
}

impl Output {
    pub fn of(command: &mut Command, stdin: impl AsRef<[u8]>) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A program may well exit without reading it all.
        child.stdin.take().unwrap().write_all(stdin.as_ref()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Standard output, after checking for exit status 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Both streams, after checking for exit status 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self.stdout + &self.stderr
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }
}
