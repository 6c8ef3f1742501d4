//! The entry in each scheduler, and what a tick runs.

use std::fs;

use support::{Output, assert_says};

use super::Desk;

#[test]
fn the_crontab_gets_one_line_that_works_and_keeps_the_rest() {
    let desk = Desk::new();
    let own = "MAILTO=me\n\n# mine\n5 4 * * * backup\n";
    desk.scene.write("~/crontab", own);
    desk.program("only-on-my-path", "echo ran >>~/ran");
    let home = desk.scene.path("~/it's 100% odd");
    desk.scene.write(
        "~/it's 100% odd/policies/routines/job.md",
        "---\nschedule: '* * * * *'\nrun: only-on-my-path\n---\n",
    );
    let harness = |args| Output::of(desk.command(args).env("HARNESS_HOME", &home), "").success();
    harness("routine schedule --with cron");
    harness("routine schedule");

    let table = desk.scene.read("~/crontab");
    let line = table.strip_prefix(own).unwrap().strip_prefix("* * * * * ").unwrap();
    assert_eq!((line.lines().count(), line.matches('%').count()), (1, line.matches(r"\%").count()));
    desk.scene.sh(&line.replace(r"\%", "%"));
    assert_eq!(desk.scene.read("~/ran"), "ran\n");

    harness("routine unschedule");
    assert_eq!(desk.scene.read("~/crontab"), own);
}

#[test]
fn an_install_from_another_folder_takes_the_schedule_over_and_names_an_older_release() {
    let desk = Desk::new();
    desk.harness("routine schedule --with cron").success();
    desk.scene.copy_programs_to("~/new");
    desk.program("harness", "exit 1");
    let path = format!("{}:/usr/bin:/bin", desk.scene.path("~/bin").display());
    let run = |verb| {
        Output::of(desk.scene.command(desk.scene.path("~/new/harness")).arg(verb).env("PATH", &path), "")
            .stdout
    };

    let said = run("install");
    assert!(said.contains("cron now calls this copy") && !said.contains("Plain `harness`"), "{said}");
    assert_says(&desk.scene.read("~/crontab"), &["/new/harness routine tick"]);
    desk.program("harness-guard", "echo harness-guard 0.0.9");
    for verb in ["install", "doctor"] {
        assert_says(&run(verb), &["Plain `harness` starts release 0.0.9, in "]);
    }
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_replaced() {
    let desk = Desk::new();
    desk.program("crontab", r#"[ "$1" = -l ] && { echo "not allowed" >&2; exit 1; }; touch ~/replaced"#);
    assert_says(&desk.harness("routine schedule --with cron").failure(), &["not allowed"]);
    assert!(!desk.scene.path("~/replaced").exists());
}

#[test]
fn a_timer_or_a_launch_agent_is_started_watched_and_removed() {
    for (scheduler, file, start, stop) in [
        (
            "systemd",
            "~/.config/systemd/user/harness-routines.service",
            "--user enable --now harness-routines.timer",
            "disable --now",
        ),
        ("launchd", "~/Library/LaunchAgents/harness-routines.plist", "launchctl bootstrap gui/", "bootout"),
    ] {
        let desk = Desk::new();
        desk.harness(&format!("routine schedule --with {scheduler}")).success();
        assert_says(&desk.scene.read(file).replace("</string><string>", " "), &["harness routine tick"]);
        assert_says(&desk.scene.read("~/calls"), &[start]);

        desk.scene.write(file, "something else");
        desk.harness("housekeeping").success();
        assert_eq!(
            desk.titles(),
            [format!("No routine is being run: the schedule in {file} was overwritten")]
        );
        desk.harness("routine schedule").success();
        assert_eq!(desk.titles(), [""; 0]);

        fs::remove_file(desk.scene.path("~/calls")).unwrap();
        desk.harness("uninstall").success();
        assert_says(&desk.scene.read("~/calls"), &[stop]);
        assert!(!desk.scene.path(file).exists());
    }
}

#[test]
fn a_launch_agent_is_loaded_once_the_old_one_has_left_and_launchd_is_ready() {
    let schedule = |bootstrap: &str| {
        let desk = Desk::new();
        let answers = format!(
            r#"echo $1 >>"$HOME/calls"; nth=$(grep -c $1 "$HOME/calls")
            case $1 in print) [ $nth -le 2 ] ;; bootstrap) {bootstrap} ;; esac"#
        );
        desk.program("launchctl", &answers);
        let done = desk.harness("routine schedule --with launchd");
        let calls = desk.scene.read("~/calls");
        assert!(calls.starts_with("bootout\nprint\nprint\nprint\nbootstrap\n"), "{calls}");
        (done.code == Some(0), calls.matches("bootstrap").count())
    };
    assert_eq!(schedule("[ $nth = 2 ] || exit 5"), (true, 2));
    assert_eq!(schedule("exit 5"), (false, 6));
    assert_eq!(schedule("exit 125"), (false, 1));
}

#[test]
fn ticks_after_a_sleep_make_up_one_run_of_what_is_on() {
    let desk = Desk::new();
    for (name, fields) in
        [("yearly", "schedule: '@yearly'"), ("off", "schedule: '@daily'\nenabled: no"), ("asked", "")]
    {
        desk.routine(name, &format!("run: echo {name} >>~/ran\n{fields}"));
        desk.sleep_through(name);
    }
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| desk.harness("routine tick").success())))
    });
    assert_eq!(desk.scene.read("~/ran"), "yearly\n");
}

#[test]
fn a_routine_whose_record_cannot_be_written_costs_no_other_its_run() {
    let desk = Desk::new();
    for name in ["first", "jammed", "last"] {
        desk.routine(name, &format!("run: touch ~/{name}\nschedule: '@yearly'"));
    }
    ["first", "last"].iter().for_each(|name| desk.sleep_through(name));
    desk.scene.write("~/.harness/data/routines/jammed", "a file, where its folder should be");
    desk.harness("routine tick").failure();
    assert!(desk.scene.path("~/first").exists() && desk.scene.path("~/last").exists());
}
