#!/usr/bin/env bash
# Installs what the demo needs on this machine, and runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "Compiling DriveSync (the first time takes a few minutes)"
if ! go run ./test/lab/cmd/lab check 2>/dev/null; then
  # The demo finds that out too, and says why.
  exec go run ./test/demo "$@"
fi
# Downloads wait on the network and the compiler on the CPU, so they overlap well.
hack/install-tools.sh "demo${1:+-full}" &
go build ./cmd/...
wait $!
exec go run ./test/demo "$@"
