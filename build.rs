//! Links the programs so that they start quickly. A hook is a new process on every call, and most of its time goes
//! to the kernel, which maps its code in 64 KB at a time.

use std::path::PathBuf;
use std::{env, fs, io};

/// The functions that the guard runs on everyday calls, and after a blank line the recorder's others.
/// `benches/hooks/hot.rs` writes it.
const HOT: &str = include_str!("benches/hooks/hot-functions.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name| env::var(name).unwrap_or_default();
    if !var("CARGO_CFG_TARGET_FEATURE").contains("crt-static") || var("CARGO_CFG_TARGET_ENV") != "gnu" {
        return Ok(());
    }
    // A fixed address spares 15,000 relocations at each start. The stack and the heap are still placed at random.
    println!("cargo::rustc-link-arg-bins=-static");
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // The default linkers read this script, but mold and gold do not.
    let has_own_linker = !var("RUSTC_LINKER").is_empty() || var("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if var("PROFILE") == "release" && !has_own_linker {
        let script = PathBuf::from(var("OUT_DIR")).join("hot.ld");
        fs::write(&script, side_by_side(HOT))?;
        for hook in ["guard", "record"] {
            println!("cargo::rustc-link-arg-bin=harness-{hook}=-T{}", script.display());
        }
    }
    Ok(())
}

/// A linker script that puts each paragraph's functions together. One that no longer exists is passed over.
fn side_by_side(functions: &str) -> String {
    let group = |names: &str| {
        let sections: String =
            names.lines().map(|name| format!(".text.{name} .text.unlikely.{name}\n")).collect();
        format!("*({sections})\n")
    };
    let groups: String = functions.split("\n\n").map(group).collect();
    format!("SECTIONS {{ .text.hot : {{ {groups} }} }} INSERT BEFORE .text;")
}
