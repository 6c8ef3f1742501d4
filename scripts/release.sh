#!/bin/sh
# Usage: release.sh [DIR [PROGRAMS]]
# Makes this machine's tarball in DIR (default: target/dist), which installs with no Rust and is also a Claude Code
# plugin. It builds the programs, unless it is given a folder that holds them. package.sh makes the rest of a release.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
out=${1:-$checkout/target/dist}
mkdir -p -- "$out"
out=$(CDPATH='' cd -- "$out" && pwd)
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT

[ $# -gt 1 ] || "$checkout/install.sh" --prefix "$work/built" --no-wire >/dev/null
harness=${2:-$work/built/bin}/harness
version=$("$harness" --version)
name=harness-${version#* }-$(rustc --print host-tuple)
"$harness" plugin "$work/$name" >/dev/null
(cd "$checkout" && cp -R install.sh LICENSE settings.json.example docs "$work/$name/")
chmod -R a+rX "$work/$name"

# Without this, the tar of macOS adds a file of attributes beside each.
COPYFILE_DISABLE=1 tar -czf "$out/$name.tar.gz" -C "$work" "$name"
echo "$out/$name.tar.gz"
