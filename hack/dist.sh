#!/usr/bin/env bash
# Builds a release's files into dist/, or into $DIST.
#
#   hack/dist.sh VERSION OS/ARCH...
set -euo pipefail
cd "$(dirname "$0")/.."
version=$1
shift
export CGO_ENABLED=0 PATH=$PWD/.cache/tools/bin:$PATH

dist=${DIST:-$PWD/dist}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ -n "${DIST:-}" ] || rm -rf "$dist"
mkdir -p "$dist"

# archive PROGRAM OS ARCH
archive() {
  local dir=$work/$1_$2_$3
  GOOS=$2 GOARCH=$3 go build -ldflags="-s -w -X main.version=$version" -o "$dir/" "./cmd/$1"
  cp LICENSE "$dir"
  (cd "$dir" && tar --owner 0 --group 0 --numeric-owner -czf "$dist/$1_${version}_$2_$3.tar.gz" -- *)
}

for platform; do
  os=${platform%/*} arch=${platform#*/}
  echo "Building for $platform"
  archive kubectl-drivesync "$os" "$arch"
  [ "$os" = windows ] || archive drivesync "$os" "$arch"
  if [ "$os" = linux ]; then
    hack/build-image.sh "localhost/drivesync:$version" "$dist/drivesync-image_${version}_$arch.tar" "$version" "$arch"
  fi
done

# Helm takes only a semantic version, which a bare commit is not.
chart_version=${version#v}
[[ $chart_version =~ ^[0-9]+\.[0-9]+\.[0-9]+ ]] || chart_version=0.0.0-g$version
helm package charts/drivesync --version "$chart_version" --app-version "$version" --destination "$dist" >/dev/null

cp -R config "$work"
(cd "$work/config/default" && kustomize edit set image "localhost/drivesync:$version" && kustomize build >"$dist/install.yaml")

(cd "$dist" && sha256sum -- * >"$work/checksums.txt" && mv "$work/checksums.txt" . && ls -1sh)
