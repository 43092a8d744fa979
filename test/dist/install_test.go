//go:build dist

package dist

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestArchives(t *testing.T) {
	u := newUser(t)
	u.wantText(u.sh("sha256sum --check checksums.txt"), "install.yaml: OK")
	for _, program := range []string{"drivesync", "kubectl-drivesync"} {
		u.wantText(u.sh(`tar -xzf "${NAME}_${VERSION}_linux_$ARCH.tar.gz"; "./$NAME" --version`, "NAME="+program), version)
	}
	u.syncWithCommand()
}

func TestGoInstall(t *testing.T) {
	u := newUser(t)
	// Git takes the module from this checkout's HEAD, and Go the rest from its cache.
	u.sh(`export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$CHECKOUT.insteadOf" GIT_CONFIG_VALUE_0="https://$MODULE"
		export GOBIN="$PWD" GOPROXY="file://$(go env GOMODCACHE)/cache/download" GOPRIVATE="$MODULE" GOSUMDB=off
		for name in drivesync kubectl-drivesync; do go install "$MODULE/cmd/$name@$(git -C "$CHECKOUT" rev-parse HEAD)"; done`,
		"MODULE=github.com/drivesync-io/drivesync")
	u.wantText(u.sh("./drivesync --version"), "version v")
	u.wantText(u.sh("./kubectl-drivesync --version"), "version v")
	u.syncWithCommand()
}

func TestPackagedChart(t *testing.T) {
	u := newUser(t)
	u.loadReleaseImage()
	u.sh("helm install drivesync drivesync-*.tgz --namespace drivesync-system --create-namespace --wait")
	u.syncInCluster()
}

func TestInstallYAML(t *testing.T) {
	u := newUser(t)
	u.loadReleaseImage()
	u.sh("kubectl apply --server-side -f install.yaml; kubectl wait --for=condition=Established crd/drivesyncs.drivesync.io")
	u.syncInCluster()
}

func TestDockerfileWithItsGoStage(t *testing.T) {
	u := newUser(t)
	u.sh(`root=$(go env GOROOT) modules=$(go env GOMODCACHE) cache=$(go env GOCACHE)
		"$CHECKOUT/hack/buildah.sh" localhost/golang:host "$PWD/golang.tar" --file "$CHECKOUT/test/dist/testdata/golang.Dockerfile" \
			--build-arg "GOROOT=$root" --build-arg "GOMODCACHE=$modules" --build-arg "GOCACHE=$cache" "$CHECKOUT/.cache/tools"
		"$CHECKOUT/hack/buildah.sh" localhost/drivesync:from-source "$PWD/image.tar" --from "docker-archive:$PWD/golang.tar" \
			--volume "$root:$root:ro" --volume "$modules:$modules" --volume "$cache:$cache" "$CHECKOUT"`)
	u.must(cluster.LoadImage(t.Context(), filepath.Join(u.dir, "image.tar")))
	u.sh("helm install drivesync drivesync-*.tgz --namespace drivesync-system --create-namespace --wait --set image.tag=from-source")
	u.syncInCluster()
}

func (u *user) syncWithCommand() {
	u.t.Helper()
	u.sh(`./drivesync run --credentials rclone.conf --folder "$FOLDER" --dest www`, append(u.drive.Env(), "FOLDER="+u.folder.Link())...)
	u.wantMirror(filepath.Join(u.dir, "www"))
}

func (u *user) loadReleaseImage() {
	u.t.Helper()
	u.must(cluster.LoadImage(u.t.Context(), filepath.Join(u.dir, "drivesync-image_"+version+"_"+runtime.GOARCH+".tar")))
}

const driveSync = `
apiVersion: drivesync.io/v1alpha1
kind: DriveSync
metadata: {name: site}
spec:
  timeZone: Europe/Lisbon
  source: {folder: %q}
  destination: {claimName: content}
  credentials: {secretRef: {name: google}}
  network: {proxy: {url: %q}, caBundle: {name: stand-in, key: ca.crt}}
`

// syncInCluster runs the main job on the operator that is installed, and then
// clears the cluster for the next way to install it.
func (u *user) syncInCluster() {
	u.t.Helper()
	ctx, namespace := u.t.Context(), strings.ToLower(u.t.Name())
	defer u.sh(`kubectl delete --ignore-not-found --wait -f install.yaml
		kubectl delete clusterroles,clusterrolebindings --selector app.kubernetes.io/name=drivesync`)

	u.sh(`kubectl create namespace "$NS"
		kubectl -n "$NS" create secret generic google --from-file rclone.conf
		kubectl -n "$NS" create configmap stand-in --from-file "ca.crt=$CA"`, "NS="+namespace, "CA="+u.drive.CAFile())
	dir, err := cluster.HostClaim(ctx, namespace, "content")
	u.must(err)
	u.must(cluster.Apply(ctx, namespace, fmt.Sprintf(driveSync, u.folder.Link(), u.drive.ProxyURL())))
	u.sh(`kubectl -n "$NS" wait --for=condition=Ready drivesync/site --timeout=4m`, "NS="+namespace)
	u.wantMirror(dir)

	u.folder.Write("index.html", "<h1>Edited</h1>")
	u.sh(`tar -xzf kubectl-drivesync_*.tar.gz; ./kubectl-drivesync -n "$NS" sync site --wait`, "NS="+namespace)
	u.wantMirror(dir)
}
