#!/bin/sh
# Builds harness (a release is built already), copies its programs to PREFIX/bin, wires each host and checks the result.
set -eu

usage() {
    cat <<'END'
Usage: install.sh [--prefix DIR] [--no-wire] [--portable]

  --prefix DIR  put the programs in DIR/bin (default: ~/.local)
  --no-wire     only build and copy; leave your agents' settings as they are
  --portable    wire with $HOME in the paths, for settings that are synced between machines
END
}

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

prefix=$HOME/.local
wire=yes
portable=
while [ $# -gt 0 ]; do
    case $1 in
    --prefix) prefix=${2-} && [ $# -gt 1 ] && shift ;;
    --prefix=*) prefix=${1#*=} ;;
    --no-wire) wire=no ;;
    --portable) portable=yes ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && fail "unknown option $1" ;;
    esac
    shift
done
case $prefix in
'') fail "--prefix needs a folder" ;;
\~ | \~/*) prefix=$HOME${prefix#\~} ;;
esac

build() (
    cargo=$(command -v cargo) || fail "cargo was not found: install Rust from https://rustup.rs, then run this again"
    # rustup looks under HOME for its toolchains. Where they are not there, they are beside its own folder.
    cargo_home=${cargo%/bin/cargo}
    if [ -z "${RUSTUP_HOME-}" ] && [ ! -d "$HOME/.rustup/toolchains" ]; then
        for folder in "${cargo_home%/*}/.rustup" "${cargo_home%/*}/rustup"; do
            if [ -d "$folder/toolchains" ]; then
                export RUSTUP_HOME="$folder" CARGO_HOME="${CARGO_HOME:-$cargo_home}"
            fi
        done
    fi

    cd "$checkout"
    # Flags from the environment would replace those in .cargo/config.toml, and silently link dynamically.
    unset CARGO_ENCODED_RUSTFLAGS
    if [ "$(uname -s)" = Linux ]; then
        export RUSTFLAGS="-C target-feature=+crt-static"
    fi
    echo "Building harness. The first time takes a few minutes."
    # On the PATH, the staging folder draws no advice from cargo.
    env PATH="$PATH:$staging/bin" cargo install --quiet --locked --no-track --path . --target host-tuple --root "$staging"
)

mkdir -p -- "$prefix/bin"
bin=$(CDPATH='' cd -- "$prefix/bin" && pwd)
checkout=$(CDPATH='' cd -- "$(dirname -- "$(realpath -- "$0")")" && pwd)

# Inside the destination, so that each program is replaced by a rename and a running session never meets half of one.
staging=$(mktemp -d "$bin/.harness-install.XXXXXX")
trap 'rm -rf -- "$staging"' EXIT
trap 'exit 1' HUP INT TERM

# A release brings its programs with it.
if [ -f "$checkout/bin/harness" ] && [ ! -f "$checkout/Cargo.toml" ]; then
    cp -R -- "$checkout/bin" "$staging/"
    # macOS will not start what a browser downloaded, and the mark goes with each copy. A file without it is an error.
    if [ "$(uname -s)" = Darwin ]; then
        xattr -d com.apple.quarantine "$staging"/bin/* 2>/dev/null || true
    fi
else
    build
fi
mv -f -- "$staging"/bin/* "$bin/"
echo "Installed in $bin."
case :$PATH: in
*:"$bin":*) ;;
*) echo "Add that folder to your PATH to run harness by name. The hooks do not need it." ;;
esac

if [ $wire = yes ]; then
    echo
    "$bin/harness" install ${portable:+--portable}
    echo
    "$bin/harness" doctor --allow-pending
fi
