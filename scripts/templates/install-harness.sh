#!/bin/sh
# Downloads harness @VERSION@ for this machine, checks it, and runs its install.sh with the options given here.
set -eu

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

# One function, so that half of this script, piped to a shell, does nothing.
main() {
    case $(uname -sm) in
    'Darwin arm64') target=aarch64-apple-darwin sum=@aarch64-apple-darwin@ ;;
    'Darwin x86_64') target=x86_64-apple-darwin sum=@x86_64-apple-darwin@ ;;
    'Linux aarch64') target=aarch64-unknown-linux-gnu sum=@aarch64-unknown-linux-gnu@ ;;
    'Linux x86_64') target=x86_64-unknown-linux-gnu sum=@x86_64-unknown-linux-gnu@ ;;
    *) fail "there is no release for $(uname -sm): build harness from its source" ;;
    esac
    name=harness-@VERSION@-$target
    url="@URL@/$name.tar.gz"

    work=$(mktemp -d)
    trap 'rm -rf -- "$work"' EXIT
    trap 'exit 1' HUP INT TERM

    echo "Downloading $url"
    curl --fail --silent --show-error --location --retry 2 --output "$work/tarball" "$url" || fail "cannot download $url"
    found=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$work/tarball")
    [ "${found%% *}" = "$sum" ] || fail "the download has the wrong checksum, so nothing was installed"
    tar -xzf "$work/tarball" -C "$work"
    sh "$work/$name/install.sh" "$@"
}

main "$@"
