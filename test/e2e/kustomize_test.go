//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"

	"github.com/drivesync-io/drivesync/test/lab"
	"github.com/drivesync-io/drivesync/test/tools"
)

// overlay keeps clear of the lab's Helm release, and leaves the CRD to it.
const overlay = `
resources: [config/default]
namespace: kustomized
nameSuffix: -kustomized
images: [{name: localhost/drivesync, newName: %q, newTag: %q}]
configMapGenerator: [{name: drivesync-defaults, behavior: replace, literals: ["defaults.yaml=pod: {labels: {installed: kustomize}}"]}]
patches:
  - patch: "{$patch: delete, apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: drivesyncs.drivesync.io}}"
`

func TestTheKustomizeBaseSyncs(t *testing.T) {
	s := newSceneAlone(t)
	tag, err := cluster.ImageTag()
	s.must(err)
	dir := t.TempDir()
	s.must(os.CopyFS(filepath.Join(dir, "config"), os.DirFS(filepath.Join(tools.Root(), "config"))))
	s.must(os.CopyFS(dir, fstest.MapFS{"kustomization.yaml": {Data: fmt.Appendf(nil, overlay, lab.Repository, tag)}}))
	kubectl := func(args ...string) {
		_, err := cluster.Run(s.ctx, "kubectl", append(args, "--kustomize", dir)...)
		s.must(err)
	}
	s.stopOperator()
	t.Cleanup(func() { kubectl("delete", "--ignore-not-found") })
	kubectl("apply", "--server-side")

	ds := s.driveSync("site")
	s.create(s.claim("content"), ds)
	s.awaitReady(ds)
	s.must(s.mirrored(s.volumeDir("content")))
	pod := &corev1.Pod{ObjectMeta: s.meta(ds.Status.LastRun.Pod)}
	s.must(s.read(pod))
	if image := pod.Spec.Containers[0].Image; image != lab.Repository+":"+tag || pod.Labels["installed"] != "kustomize" {
		t.Errorf("the sync pod has the image %s and the labels %v", image, pod.Labels)
	}
	_, err = cluster.Run(s.ctx, "kubectl", "rollout", "status", "deployment", "--namespace", "kustomized", "--timeout", patience.String())
	s.must(err)
}
