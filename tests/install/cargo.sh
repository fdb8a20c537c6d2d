#!/usr/bin/env bash
# Installs `fairshare` from the packaged crate and from a git URL, and runs it outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=$PWD/target
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check NAME SOURCE...
check() {
  local root=$work/$1
  shift
  # The dependencies are those that the tests built.
  cargo install --locked --debug --quiet --target-dir "$target" --root "$root" \
    --config profile.dev.package.fairshare-explorer.opt-level=0 "$@"
  [ "$(ls "$root/bin")" = fairshare ]
  "$root/bin/fairshare" run --preset gvsu --json >"$root.json"
  grep -q '"utilization"' "$root.json"
}

cargo package --locked --no-verify --allow-dirty --quiet --target-dir "$work/packaged"
mkdir "$work/crate" "$work/repository"
tar -xzf "$work"/packaged/package/*.crate --strip-components=1 -C "$work/crate"
# A repository of its own holds the files as they are now, committed or not.
tar -c --exclude={./.git,./target,./fuzz/target,./dist,./node_modules} . | tar -x -C "$work/repository"
cd "$work/repository"
git init --quiet
git add --all
git -c user.name=test -c user.email=test@example.org commit --quiet --message "The files under test"

cd "$work"
check from-crate --path crate
check from-git --git "file://$work/repository" fairshare-explorer
cmp from-crate.json from-git.json
echo "fairshare installs from the crate and from git."
