#!/bin/sh
# Runs this example in a scratch repository with a scratch harness home, and shows the proposal that survives.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")" "$scratch/filter"
cd "$scratch/filter"
git init -q
git add .
git -c user.name=example -c user.email=example@localhost -c commit.gpgSign=false commit -qm "Start"

export HARNESS_HOME="$scratch/home"
harness improve run --config improve.toml
echo
harness inbox p1
