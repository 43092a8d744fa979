//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/tools"
)

func TestTerraformWaitsForReadyAndThenPlansNothing(t *testing.T) {
	s := newScene(t)
	// The example is run as it is, so admission has to show its pods the way to the stand-in.
	s.mutateSyncPods(housePolicy + `,
		JSONPatch{op: "add", path: "/spec/volumes/-", value: Object.spec.volumes{name: "ca", configMap: Object.spec.volumes.configMap{name: "drive-ca"}}},
		JSONPatch{op: "add", path: "/spec/containers/0/volumeMounts/-", value: {"name": "ca", "mountPath": "/ca"}},
		JSONPatch{op: "add", path: "/spec/containers/0/env/-", value: {"name": "SSL_CERT_FILE", "value": "/ca/ca.crt"}},
		JSONPatch{op: "add", path: "/spec/containers/0/env/-", value: {"name": "HTTPS_PROXY", "value": "` + s.drive.ProxyURL() + `"}}`)
	s.secret("drive", map[string]string{"key.json": s.drive.ServiceAccount().JSON()})

	dir := t.TempDir()
	s.must(os.CopyFS(dir, os.DirFS(filepath.Join(tools.Root(), "examples", "terraform"))))
	tofu := func(args ...string) {
		t.Helper()
		cmd := cluster.Command(s.ctx, "tofu", append(args, "-no-color", "-input=false")...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Env, "KUBE_CONFIG_PATH="+os.Getenv("KUBECONFIG"), "TF_VAR_namespace="+s.namespace, "TF_VAR_folder="+s.folder.Link())
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("tofu %s: %v\n%s", args[0], err, out)
		}
	}
	tofu("init", "-plugin-dir="+filepath.Join(tools.Dir(), "conda", "terraform-provider-kubernetes", "plugins"))
	tofu("apply", "-auto-approve")

	ds := &v1alpha1.DriveSync{ObjectMeta: s.meta("site")}
	s.must(s.read(ds))
	if !ds.Is(v1alpha1.ConditionReady) {
		t.Errorf("apply returned at %+v", ds.Status.Conditions)
	}
	s.must(s.mirrored(s.volumeDir("content")))

	s.sync(ds) // The annotation and the new status are no drift either.
	tofu("plan", "-detailed-exitcode")
}
