#!/usr/bin/env bash
# Fails if `make generate` would change a file. It works on a copy, so that it
# neither needs a clean checkout nor touches this one.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/present"
tar -c --exclude ./.git --exclude ./.cache --exclude ./bin --exclude ./dist . | tar -x -C "$work/present"
ln -s "$PWD/.cache" "$work/present/.cache"
cp -RP "$work/present" "$work/generated"

make --silent -C "$work/generated" generate
if ! (cd "$work" && diff -ru -x .cache present generated); then
  echo "Generated files are out of date. Run: make generate" >&2
  exit 1
fi
