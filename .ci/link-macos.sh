#!/usr/bin/env bash
# Links every program for Apple silicon, from Linux, with zig as the C compiler and the linker. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() { echo "$1" >&2; exit 1; }

triple=aarch64-apple-darwin
work=$(realpath -m "${CARGO_TARGET_DIR:-target}/macos")
tools=$work/tools

if [[ ! -e $tools/complete ]]; then
    rm -rf "$tools"
    # conda-forge has no standard library for this target at our own version of Rust.
    micromamba create -qy -p "$tools/rust" -c conda-forge rust=1.96 "rust-std-$triple=1.96"
    python3 -m venv "$tools/zig"
    "$tools/zig/bin/pip" install -q --disable-pip-version-check ziglang==0.15.2 cargo-zigbuild==0.24.1
    touch "$tools/complete"
fi

# Zig knows the system's C library and none of its frameworks. chrono asks this one for the time zone.
mkdir -p "$work/frameworks/CoreFoundation.framework"
cat >"$work/frameworks/CoreFoundation.framework/CoreFoundation.tbd" <<'END'
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation
exports:
  - targets: [ arm64-macos ]
    symbols: [ _CFRelease, _CFStringGetBytes, _CFStringGetCStringPtr, _CFStringGetLength,
               _CFTimeZoneCopySystem, _CFTimeZoneGetName, _CFTimeZoneResetSystem ]
...
END

PATH=$tools/zig/bin:$tools/rust/bin:$PATH CARGO_TARGET_DIR=$work CARGO_INCREMENTAL=0 \
    CARGO_ZIGBUILD_CACHE_DIR=$work/cache ZIG_GLOBAL_CACHE_DIR=$work/cache \
    CARGO_ENCODED_RUSTFLAGS="-Lframework=$work/frameworks" \
    cargo-zigbuild zigbuild --quiet --locked --bins --target "$triple"

for source in src/bin/*.rs; do
    name=$(basename "$source" .rs)
    kind=$(file --brief "$work/$triple/debug/$name")
    [[ $kind == "Mach-O 64-bit arm64 executable"* ]] || fail "$name is $kind"
    echo "$name: ${kind%%,*}"
done
