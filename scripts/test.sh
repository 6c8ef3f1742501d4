#!/bin/sh
# Gets what the tests need, runs them all, and names any that this system cannot run. Arguments go to `cargo test`.
set -eu
cd -- "$(dirname -- "$0")/.."
PATH=$PATH:/usr/sbin:/sbin

# Each program, with the Debian package that has it.
needs='cc:build-essential chromium:chromium git:git ip:iproute2 mkfs.exfat:exfatprogs mount.exfat-fuse:exfat-fuse npm:npm
    shasum:perl strace:strace tmux:tmux unshare:util-linux zsh:zsh'
# shellcheck disable=SC2086 # a word for each
scripts/get.sh $needs || echo "Going on without them." >&2

# Reftable takes a newer git than some systems have.
git_from_conda=${CARGO_TARGET_DIR:-$PWD/target}/git
if ! git init -h 2>&1 | grep -q ref-format && command -v micromamba >/dev/null; then
    [ -d "$git_from_conda" ] || micromamba create -qy -p "$git_from_conda" -c conda-forge 'git>=2.45' || true
    PATH=$git_from_conda/bin:$PATH
fi

# Many tests spend their time waiting, for a host or for a limit to run out.
export RUST_TEST_THREADS="${RUST_TEST_THREADS:-$(($(getconf _NPROCESSORS_ONLN) + 2))}"

notes=$(mktemp -d)
trap 'rm -rf "$notes"' EXIT
export HARNESS_TEST_NOT_RUN="$notes/not-run"
{ cargo test --workspace --locked --no-fail-fast "$@" || touch "$notes/failed"; } | tee "$notes/output"

# The failures again, where whoever reads the end will see them.
sed -n '/^failures:$/,/^test result:/p' "$notes/output"

if [ -s "$HARNESS_TEST_NOT_RUN" ]; then
    printf '\nThese tests are counted above as passed, but did not run:\n'
    sort "$HARNESS_TEST_NOT_RUN"
fi
[ ! -e "$notes/failed" ]
