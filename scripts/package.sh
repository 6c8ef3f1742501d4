#!/usr/bin/env bash
# Adds to a folder of the four tarballs from release.sh all else that a release offers: checksums, an install script, a
# Homebrew formula and the npm packages. It publishes nothing.
set -euo pipefail

fail() { echo "$1" >&2; exit 1; }

(($# == 4)) || fail "Usage: package.sh FOLDER URL_OF_THAT_FOLDER HOMEPAGE NPM_NAME"
url=$2 homepage=$3 name=$4
[[ $url$homepage$name =~ ^[[:alnum:]@%+:/._~-]+$ ]] || fail "an address or the name has a character that needs escaping"
checkout=$(realpath "$(dirname "$0")/..")
cd "$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

manifest() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" "$checkout/Cargo.toml" | head -1; }
version=$(manifest version)
description=$(manifest description)
blanks=(-e "s|@VERSION@|$version|g; s|@DESCRIPTION@|$description|; s|@URL@|$url|; s|@HOMEPAGE@|$homepage|; s|@NAME@|$name|")
fill() { sed "${blanks[@]}" "$checkout/scripts/templates/$1" >"$2/$1"; }

# Packs a folder as the npm package of this name, with more fields for its manifest.
pack() {
    cat >"$1/package.json" <<END
{
  "name": "$2",
  "version": "$version",
  "description": "$description",
  "homepage": "$homepage",
  "license": "MIT",
  $3
}
END
    cp "$checkout/LICENSE" "$1"
    npm pack --silent "$1"
}

natives=
while read -r target os cpu; do
    release=harness-$version-$target
    [[ -f $release.tar.gz ]] || fail "$release.tar.gz is missing"
    blanks+=(-e "s|@$target@|$(shasum -a 256 <"$release.tar.gz" | cut -d' ' -f1)|")
    tar -xzf "$release.tar.gz" -C "$work" "$release/bin"
    pack "$work/$release" "$name-$os-$cpu" "\"os\": [\"$os\"], \"cpu\": [\"$cpu\"], \"preferUnplugged\": true"
    natives+="${natives:+, }\"$name-$os-$cpu\": \"$version\""
done <<'END'
aarch64-apple-darwin      darwin arm64
x86_64-apple-darwin       darwin x64
aarch64-unknown-linux-gnu linux  arm64
x86_64-unknown-linux-gnu  linux  x64
END

mkdir "$work/npm"
fill npm-harness.sh "$work/npm"
chmod +x "$work/npm/npm-harness.sh"
cp "$checkout/README.md" "$work/npm"
pack "$work/npm" "$name" "\"bin\": { \"harness\": \"npm-harness.sh\" }, \"os\": [\"darwin\", \"linux\"], \"optionalDependencies\": { $natives }"

fill install-harness.sh .
fill harness.rb .
shasum -a 256 -- *.tar.gz *.tgz install-harness.sh harness.rb >SHA256SUMS
