#!/bin/sh
# The `harness` command of the npm package. It becomes the native program, from the package that npm chose for this
# machine. That one wires the hooks to its own folder, so they start neither this script nor Node.
package=$(dirname -- "$(realpath -- "$0")")
system=$(uname -s | tr '[:upper:]' '[:lower:]')

# A global install puts that package inside this one, and a local install beside it.
for program in "$package/node_modules/@NAME@-$system"-*/bin/harness "$package-$system"-*/bin/harness; do
    if [ -x "$program" ]; then exec "$program" "$@"; fi
done
echo "error: the programs for $(uname -sm) are missing: run npm install --global --include=optional @NAME@" >&2
exit 1
