# shellcheck shell=bash
# For the scripts that install harness. Each has its own `as_user`, whose homes are in `scratch`.

scratch=$(realpath "$(mktemp -d)")
trap 'jobs -p | xargs -r kill || true; rm -rf "$scratch"' EXIT

step() { printf '\n== %s\n' "$1"; }
fail() { echo "$1" >&2; exit 1; }

# Gives a user what the first release stored.
old_home() {
    local store="$scratch/$1/.harness"
    mkdir -p "$scratch/$1"
    cp -R tests/stored/homes/0.1.0 "$store"
    mv "$store/dot-git" "$store/.git"
    mv "$store/dot-gitignore" "$store/.gitignore"
}

# Takes the user and their `harness`.
check_old_home() {
    [[ $(as_user "$@" log --all) == *"cargo test walrus"* ]] || fail "the old log is gone"
    [[ $(as_user "$@" memory search --all cluster) == *"is called walrus"* ]] || fail "the old notes are gone"
}
