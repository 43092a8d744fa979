#!/usr/bin/env bash
# Builds the Dockerfile's image without Docker: the host's Go does the work of
# the stage "build".
#
#   hack/build-image.sh IMAGE ARCHIVE [VERSION [ARCH]]
set -euo pipefail
image=$1 archive=$2 version=${3:-dev} arch=${4:-$(go env GOARCH)}
root=$(cd "$(dirname "$0")/.." && pwd)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
CGO_ENABLED=0 GOOS=linux GOARCH=$arch go -C "$root" build -ldflags="-s -w -X main.version=$version" \
  -o "$stage/rootfs/" ./cmd/drivesync ./cmd/drivesync-operator
# Mozilla's roots, not the host's, which may trust a company's own CA.
install -D -m 644 "$root/.cache/tools/conda/ca-certificates/ssl/cacert.pem" "$stage/rootfs/etc/ssl/certs/ca-certificates.crt"
install -D -m 644 "$(go env GOROOT)/lib/time/zoneinfo.zip" "$stage/rootfs/usr/share/zoneinfo.zip"

"$root/hack/buildah.sh" "$image" "$archive" --platform "linux/$arch" --build-context "build=$stage" "$root"
