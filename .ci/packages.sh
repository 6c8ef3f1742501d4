#!/usr/bin/env bash
# Installs harness in each way that it is offered, into a scratch home, and has it do the main job there.
set -euo pipefail
cd "$(dirname "$0")/.."

. .ci/common.sh

checkout=$PWD
target=$(realpath "${CARGO_TARGET_DIR:-target}")
pinned_hosts=$target/$(rustc --print host-tuple)/debug/hosts/bin

# Runs a command as a new user with both hosts, away from the checkout. Rust's own folders stay where they are, and
# nothing else may lead back to the real home or to this machine's hosts.
as_user() {
    local home="$scratch/$1"
    shift
    mkdir -p "$home/.claude" "$home/.codex"
    env -C "$home" -u CLAUDE_CONFIG_DIR -u CODEX_HOME -u HARNESS_HOME PATH="$pinned_hosts:$PATH" CARGO_TARGET_DIR="$target" \
        CARGO_HOME="${CARGO_HOME:-$HOME/.cargo}" RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}" HOME="$home" "$@"
}

check() {
    local home="$scratch/$1" name
    grep -q harness-guard "$home/.claude/settings.json" || fail "Claude Code was not wired"
    grep -q harness-guard "$home/.codex/hooks.json" || fail "Codex was not wired"
    for source in src/bin/*.rs; do
        name=$(basename "$source" .rs)
        headers=$(readelf --program-headers --dynamic "$home/.local/bin/$name")
        if grep -E 'INTERP|NEEDED' <<<"$headers"; then fail "$name is linked dynamically"; fi
        if [[ $name == harness || $name == harness-mcp ]]; then
            grep -q 'type is DYN' <<<"$headers" || fail "$name has given up address randomisation"
        fi
    done
    bytes=$(cat "$home"/.local/bin/harness* | wc -c)
    ((bytes < 40000000)) || fail "the programs take $bytes bytes, which is over 40 MB"
    echo "wired, static, and $((bytes / 1000000)) MB"
}

step "install.sh"
as_user "new user" "$checkout/install.sh"
check "new user"

step "the release tarball, with no Rust"
tarball=$(scripts/release.sh "$target/dist")
tar -xzf "$tarball" -C "$scratch"
release=$scratch/$(basename "$tarball" .tar.gz)
as_user "no rust" env PATH=/usr/bin:/bin "$release/install.sh"
check "no rust"

.ci/downloads.sh "$tarball"

step "an upgrade in place, which changes no wiring"
wiring() { cat "$scratch/new user"/{.claude/settings.json,.claude.json,.codex/hooks.json,.codex/config.toml}; }
before=$(wiring)
as_user "new user" "$release/install.sh" >/dev/null
[[ $(wiring) == "$before" ]] || fail "the wiring changed"

step "cargo install --git, over the first release's home"
old_home cargo
# From a repository of the files as they stand, committed or not.
mkdir "$scratch/source"
git ls-files -z | tar -c --null -T - | tar -x -C "$scratch/source"
git -C "$scratch/source" init -q
git -C "$scratch/source" add .
git -C "$scratch/source" -c user.name=CI -c user.email=ci@example.com commit -qm Snapshot
as_user cargo env RUSTFLAGS="-C target-feature=+crt-static" \
    cargo install --quiet --locked --target host-tuple --git "file://$scratch/source" --root .local harness
as_user cargo .local/bin/harness install
as_user cargo .local/bin/harness doctor --allow-pending
check cargo
check_old_home cargo .local/bin/harness
