#!/usr/bin/env bash
# Makes a whole release around this machine's tarball, and installs from it by the script and by npm, all from local files.
set -euo pipefail
tarball=$(realpath "$1")
cd "$(dirname "$0")/.."

. .ci/common.sh

dist=$scratch/dist
own=$(rustc --print host-tuple)
stem=$(basename "$tarball" "-$own.tar.gz")
package=@example/harness
declare -A machines=(
    [aarch64-apple-darwin]='Darwin arm64' [x86_64-apple-darwin]='Darwin x86_64'
    [aarch64-unknown-linux-gnu]='Linux aarch64' [x86_64-unknown-linux-gnu]='Linux x86_64'
)

# Runs a command as a new user of Claude Code, who has no Rust, and whose ~/bin comes first.
as_user() {
    local home="$scratch/$1"
    shift
    mkdir -p "$home/.claude"
    env -i -C "$home" HOME="$home" PATH="$home/bin:/usr/bin:/bin" "$@"
}

stand_in() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

step "a release, in which the other machines' programs only say what they are for"
mkdir "$dist"
cp "$tarball" "$dist"
for target in "${!machines[@]}"; do
    [[ $target != "$own" ]] || continue
    stand_in "$scratch/$stem-$target/bin/harness" "echo $target"
    cp install.sh "$scratch/$stem-$target"
    tar -czf "$dist/$stem-$target.tar.gz" -C "$scratch" "$stem-$target"
done
scripts/package.sh "$dist" "file://$dist" https://example.com "$package"
(cd "$dist" && shasum --check --quiet SHA256SUMS)

step "the install script, piped to a shell"
as_user piped sh <"$dist/install-harness.sh"
grep -qF "$scratch/piped/.local/bin/harness-guard" "$scratch/piped/.claude/settings.json" || fail "nothing was wired"

step "the install script on the other machines"
for target in "${!machines[@]}"; do
    [[ $target != "$own" ]] || continue
    machine=${machines[$target]}
    stand_in "$scratch/$target/bin/uname" "case \$1 in -s) echo ${machine% *} ;; -sm) echo $machine ;; esac"
    stand_in "$scratch/$target/bin/xattr" 'echo "$@" >~/lifted'
    as_user "$target" sh "$dist/install-harness.sh" --prefix "my programs" --no-wire >/dev/null
    [[ $("$scratch/$target/my programs/bin/harness") == "$target" ]] || fail "$machine got another's programs"
    if [[ $machine == Darwin* ]]; then
        grep -q '^-d com.apple.quarantine .*/harness$' "$scratch/$target/lifted" || fail "the quarantine was not lifted"
    fi
done

step "the formula"
ruby -wc "$dist/harness.rb"
for target in "${!machines[@]}"; do
    system=linux processor=intel file=$dist/$stem-$target.tar.gz
    [[ $target != *darwin ]] || system=macos
    [[ $target != aarch64* ]] || processor=arm
    found=$(sed -n "/on_$system/,/^  end/p" "$dist/harness.rb" | grep -A2 "on_$processor" | xargs)
    [[ $found == "on_$processor do url file://$file sha256 $(shasum -a 256 <"$file" | cut -d' ' -f1)" ]] ||
        fail "for $target the formula has: $found"
done

step "npm, from a registry of these files on loopback, over the first release's home"
old_home npm
python3 -u -m http.server --bind 127.0.0.1 --directory "$dist" 0 >"$scratch/served" 2>/dev/null &
until registry=$(grep -so 'http://[0-9.:]*' "$scratch/served"); do kill -0 $! && sleep 0.2 || exit; done
mkdir "$dist/${package%/*}"
for file in "$dist"/*.tgz; do
    manifest=$(tar -xOzf "$file" package/package.json)
    printf '{"versions": {"%s": {"dist": {"tarball": "%s"}, %s}}' "${stem#harness-}" "$registry/${file##*/}" "${manifest#\{}" \
        >"$dist/$(sed -n 's/.*"name": "\(.*\)",/\1/p' <<<"$manifest")"
done
npm_install() {
    as_user "$1" env PATH="$PATH" npm install --registry "$registry" --loglevel error --ignore-scripts --no-audit --no-fund \
        --no-update-notifier "${@:2}" "$package"
}
npm_install npm --global --prefix "$scratch/npm"
as_user npm harness install
guard=$(grep -om1 '/[^"]*/harness-guard' "$scratch/npm/.claude/settings.json")
[[ $(file --brief "$guard") == ELF* ]] || fail "the hooks run $guard, which is no native program"
[[ $guard != *"${stem#harness-}"* ]] || fail "the hooks run $guard, which an upgrade would remove"
as_user npm harness doctor
check_old_home npm harness
npm_install mac --prefix "$scratch/mac" --os darwin --cpu arm64
stand_in "$scratch/mac/bin/uname" 'echo Darwin'
[[ $(as_user mac node_modules/.bin/harness) == aarch64-apple-darwin ]] || fail "npm gave a Mac another's programs"

step "a download that was altered"
echo >>"$dist/$stem-$own.tar.gz"
if said=$(as_user altered sh "$dist/install-harness.sh" 2>&1); then fail "it was installed"; fi
[[ $said == *"wrong checksum"* && ! -e $scratch/altered/.local ]] || fail "$said"
echo refused
