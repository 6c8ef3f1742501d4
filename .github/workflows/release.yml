# A tag such as v0.1.0 makes a release. Started by hand, this only builds one.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/release.sh dist
      - name: Install it in a new home
        run: |
          export HOME="$RUNNER_TEMP/home"
          mkdir -p "$HOME/.claude"
          tar -xzf dist/*.tar.gz -C "$HOME"
          sh "$HOME"/harness-*/install.sh
      - uses: actions/upload-artifact@v4
        with:
          name: tarball-${{ matrix.os }}
          path: dist/

  package:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: tarball-*
          merge-multiple: true
          path: dist
      - run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          scripts/package.sh dist "$home/releases/download/$GITHUB_REF_NAME" "$home" "@${GITHUB_REPOSITORY_OWNER,,}/harness"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/

  publish:
    if: github.event_name == 'push'
    needs: [ci, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: The tag is the version
        run: test -f "harness-${GITHUB_REF_NAME#v}-aarch64-apple-darwin.tar.gz"

      - name: GitHub
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

      - name: npm, with the package that needs the others last
        if: vars.PUBLISH_TO_NPM == 'true'
        run: |
          npm config set "$(npm config get registry | cut -d: -f2-):_authToken" "$NPM_TOKEN"
          for package in ./*-harness-{darwin,linux}-*.tgz ./*-harness-"${GITHUB_REF_NAME#v}".tgz; do
            npm publish --access public "$package"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

      - name: Homebrew
        if: vars.HOMEBREW_TAP != ''
        run: |
          formula=repos/$TAP/contents/Formula/harness.rb
          earlier=$(gh api "$formula" --jq .sha) || earlier=
          gh api --method PUT "$formula" -f message="harness $GITHUB_REF_NAME" -f content="$(base64 -w0 harness.rb)" \
            ${earlier:+-f "sha=$earlier"}
        env:
          TAP: ${{ vars.HOMEBREW_TAP }}
          GH_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
