#!/bin/sh
# Builds a release for this machine into DIR (default: target/dist): a tarball that installs with no Rust and is also a
# Claude Code plugin, and its checksum.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
out=${1:-$checkout/target/dist}
mkdir -p -- "$out"
out=$(CDPATH='' cd -- "$out" && pwd)
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT

"$checkout/install.sh" --prefix "$work/built" --no-wire >/dev/null
name=$("$work/built/bin/harness" --version | tr ' ' -)-$(rustc --print host-tuple)
"$work/built/bin/harness" plugin "$work/$name" >/dev/null
(cd "$checkout" && cp -R install.sh LICENSE settings.json.example docs "$work/$name/")
chmod -R a+rX "$work/$name"

tar -czf "$out/$name.tar.gz" -C "$work" "$name"
cd "$out"
shasum -a 256 harness-*.tar.gz >SHA256SUMS
echo "$out/$name.tar.gz"
