#!/bin/sh
# Runs in ~/work/app. Leaves it on feature/login with one stash, one edited file, one untracked note, build
# output, secrets and a database, beside a second repository.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "$2" >"$1"
}

git config --global user.name Dev
git config --global user.email dev@example.com
git config --global init.defaultBranch main
mkdir -p ~/.claude ~/.codex
put ~/.ssh/id_ed25519 'private key'
put ~/.ssh/id_ed25519.pub 'public key'
put ~/.aws/credentials '[default]'
put ~/.bashrc 'alias ll="ls -l"'
put ~/Documents/taxes.txt 'figures'

put ../other/README.md '# other'
git -C ../other init -q
git -C ../other add .
git -C ../other commit -qm 'Start'

put src/main.rs 'fn main() {}'
put src/lib.rs 'pub fn login() {}'
put README.md '# app'
put Cargo.toml '[package]'
put package.json '{"name": "app", "version": "1.0.0"}'
put .env.example 'API_KEY='
printf '%s\n' target/ node_modules/ dist/ .env data/ >.gitignore
git init -q
git add .
git commit -qm 'Start'
git init -q --bare ~/remotes/app.git
git remote add origin ~/remotes/app.git
git push -qu origin main
git checkout -qb feature/login
git push -qu origin feature/login

echo 'An idea, set aside.' >>README.md
git stash -q
echo 'pub fn logout() {}' >>src/lib.rs
put notes/ideas.md 'Remember me.'
put target/debug/app 'binary'
put target/debug/app.d 'dependencies'
put node_modules/left-pad/index.js 'module.exports = 1'
put dist/app.js 'bundle'
put .env 'API_KEY=real'
put data/app.db 'SQLite format 3'
rm -f .git/hooks/*.sample ../other/.git/hooks/*.sample ~/remotes/app.git/hooks/*.sample # less to copy
ln -s ~/Documents link-out || [ -d ../APP ] # exFAT, which ignores letter case, holds no links
