use std::fs;

use tempfile::TempDir;

use super::*;

const PROTECTIVE: &str =
    "[guard]\nprotected_branches = ['release']\nwritable = '/srv'\n[trash]\ndays = 365\n";

fn home() -> (TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::at(dir.path().into(), dir.path().join("home"));
    (dir, home)
}

/// What a hook goes by once the user has saved `text`.
fn saved(home: &Home, text: impl AsRef<[u8]>) -> Config {
    files::write_atomic(&home.config_file(), text).unwrap();
    Config::follow(home, None)
}

fn settings(config: &Config) -> Config {
    Config { faults: Vec::new(), ..config.clone() }
}

#[test]
fn a_project_can_tighten_but_not_loosen() {
    let (dir, home) = home();
    let project = "[guard]\nprotected_branches = 'release'\nwritable = ['/']\nask = true\n\
        allow = [{ rule = 'push-protected', target = 'main' }]\n[claims]\nmode = 'off'\n";
    files::write_atomic(&Config::project_file(dir.path()), project).unwrap();

    let mut expected = Config::default();
    expected.guard.protected_branches.push("release".into());
    expected.guard.named_branches.push("release".into());
    assert_eq!(Config::load(&home, Some(dir.path())), expected);
}

#[test]
fn faults_are_named() {
    let (_dir, home) = home();
    let fault = |text| saved(&home, text).faults[0].to_string();
    assert!(fault("\u{feff}[guard]\r\n\r\nask = 3\r\n").contains("config.toml, line 3: "));
    assert!(fault("[guard]\nwriteable = []\n").ends_with("unknown key `guard.writeable`"));
}

#[test]
fn a_bad_value_costs_only_itself() {
    let (_dir, home) = home();
    for (written, as_if) in [
        ("[memory]\npage_bytes = '8000'", ""),
        (
            "max_mb = -1\n[claims]\nmode = 'loud'\n[review]\nminutes = 1.5\nmax_usd = 2",
            "[review]\nmax_usd = 2",
        ),
        ("[[snapshots]]\ndays = 1", ""),
        ("[retention]\ninbox_days.value = 1\nreceipts_days = 7", "[retention]\nreceipts_days = 7"),
        ("[sessions]\nshared = ['a', 2, 'b']", "[sessions]\nshared = ['a', 'b']"),
        ("[meter.prices.a]\ninput = '1'\noutput = 2\n[meter]\nspend_margin = 1", "[meter]\nspend_margin = 1"),
        (
            "[[operations]]\nname = 'a'\ngrace = 'soon'\n[[operations]]\ntool = 'b'",
            "[[operations]]\nname = 'a'",
        ),
        ("[claims]\nmood = 'off'", ""),
    ] {
        let config = saved(&home, format!("{PROTECTIVE}{written}"));
        assert!(!config.may_expire(), "{written}");
        let expected = saved(&home, format!("{PROTECTIVE}{as_if}"));
        assert_eq!(settings(&config), expected, "{written}");
        assert!(expected.may_expire());
    }
}

#[test]
fn no_fault_loosens_the_guard() {
    let (_dir, home) = home();
    for written in [
        "protected_branches = [1]",
        "allow = [{ rule = 'a', target = 'b', project = 3 }]",
        "allow = [{ rule = 'a', target = 'b', projcet = 'app' }]",
        "[[guard.allow]]\nrule = 'a'\ntarget = 'b'\nproject = ['app']",
    ] {
        assert_eq!(saved(&home, format!("[guard]\n{written}")).guard, Guard::default(), "{written}");
    }
}

#[test]
fn a_file_that_cannot_be_parsed_keeps_the_last_good_one_in_force() {
    let (_dir, home) = home();
    let good = saved(&home, PROTECTIVE);
    let many = format!("[guard]\nwritable = [{}]", "1,".repeat(100));
    for broken in [b"[guard".as_slice(), b"<<<<<<< HEAD", b"\xff\xfe[\0", many.as_bytes()] {
        let config = saved(&home, broken);
        assert_eq!((settings(&config), &config.faults[0].cost), (good.clone(), &Cost::LatestEdit));
        assert!(!config.may_expire());
    }
    fs::remove_file(home.config_file()).unwrap();
    assert_eq!(Config::follow(&home, None), Config::default());
    assert_eq!(settings(&saved(&home, "[guard")), Config::default());
}

#[test]
fn with_no_good_version_the_protections_that_can_be_made_out_count() {
    let (_dir, home) = home();
    let config = saved(&home, format!("{PROTECTIVE}[claims]\nmode = \"warn\n"));
    assert_eq!(config.guard.protected_branches, ["main", "master", "release"]);
    assert!(config.guard.writable.is_empty() && config.faults[0].cost == Cost::File);
    let latin = saved(&home, [b"# caf\xe9\n", PROTECTIVE.as_bytes()].concat());
    assert_eq!(latin.guard.protected_branches, config.guard.protected_branches);
    assert!(latin.faults[0].to_string().contains("UTF-8"));
}

#[test]
fn a_projects_fault_keeps_its_protections_and_holds_up_no_expiry() {
    let (dir, home) = home();
    for text in ["[guard]\nprotected_paths = 'data'", "<<<<<<< HEAD"] {
        files::write_atomic(&Config::project_file(dir.path()), text).unwrap();
        let config = Config::follow(&home, Some(dir.path()));
        assert!(config.guard.protected_paths == ["data"] && config.may_expire());
    }
}
