#!/bin/sh
# Runs tsc and ESLint on the project's TypeScript, in a copy beside the packages that they need.
set -eu
cd -- "$(dirname -- "$0")/../.."
work=${CARGO_TARGET_DIR:-$PWD/target}/typescript
mkdir -p "$work"
rm -f "$work"/*.ts
cp .ci/typescript/package.json "$work"
git ls-files '*.ts' | xargs -I{} cp {} "$work"
cd "$work"
npm install --loglevel error --ignore-scripts --no-audit --no-fund
echo 'export default (await import("typescript-eslint")).configs.strict;' >eslint.config.js
npx tsc --noEmit --strict --noUncheckedIndexedAccess --skipLibCheck --target esnext --module preserve ./*.ts
npx eslint --max-warnings 0 ./*.ts
