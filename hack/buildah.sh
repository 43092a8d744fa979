#!/usr/bin/env bash
# Builds an image archive with no daemon, no registry and no lasting storage.
#
#   hack/buildah.sh IMAGE ARCHIVE BUILD_ARGUMENT...
#
# `ctr images import`, `docker load` and `kind load image-archive` read the archive.
set -euo pipefail
image=$1 archive=$2
shift 2
tools=$(cd "$(dirname "$0")/../.cache/tools" && pwd)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo '{"default": [{"type": "insecureAcceptAnything"}]}' >"$work/policy.json"
cat >"$work/containers.conf" <<CONF
engine.helper_binaries_dir = ["$tools/debian/netavark/usr/lib/podman"]
network.network_config_dir = "$work/networks"
CONF

rm -f "$archive"
CONTAINERS_CONF=$work/containers.conf "$tools/bin/buildah" build --quiet \
  --root "$work/root" --runroot "$work/run" --storage-driver vfs --signature-policy "$work/policy.json" \
  --ulimit "nofile=$(ulimit -n)" --ulimit "nproc=$(ulimit -u | sed s/unlimited/-1/)" \
  --isolation chroot --pull=never --format docker --timestamp 0 --tag "docker-archive:$archive:$image" "$@" >/dev/null
