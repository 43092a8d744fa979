package lab

import (
	"context"
	"fmt"
	"os"
	"strings"
)

// Apply applies a manifest in a namespace.
func (l Lab) Apply(ctx context.Context, namespace, manifest string) error {
	apply := l.Command(ctx, "kubectl", "apply", "--namespace", namespace, "-f", "-")
	apply.Stdin = strings.NewReader(manifest)
	_, err := output(apply, "kubectl apply")
	return err
}

const hostClaim = `
apiVersion: v1
kind: PersistentVolume
metadata: {name: %[1]s}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  hostPath: {path: %[2]q}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: %[3]s}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: ""
  volumeName: %[1]s
`

// HostClaim makes a claim on a new directory that anyone may write, for a lab
// without Storage.
func (l Lab) HostClaim(ctx context.Context, namespace, name string) (dir string, err error) {
	volume := namespace + "-" + name
	dir = l.path("volumes/" + volume)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if err := os.Chmod(dir, 0o777); err != nil {
		return "", err
	}
	return dir, l.Apply(ctx, namespace, fmt.Sprintf(hostClaim, volume, dir, name))
}
