//go:build e2e

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/lab"
)

const podSecurityLabel = "pod-security.kubernetes.io/enforce"

// A scene is one test's part of the lab. Its methods fail the test on an error.
type scene struct {
	t *testing.T
	// ctx stays live during the test's clean-up.
	ctx context.Context
	// namespace enforces the restricted Pod Security Standard.
	namespace string
	drive     *fakedrive.Server
	// folder starts with one file, index.html.
	folder *fakedrive.Item
}

// newScene starts a test that runs in parallel with others.
func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	holdCluster(t, syscall.LOCK_SH)
	return setUp(t)
}

// newSceneAlone starts a test that has the cluster to itself, as one must that
// stops or upgrades the operator. It must put back what it changes.
func newSceneAlone(t *testing.T) *scene {
	t.Helper()
	holdCluster(t, syscall.LOCK_EX)
	return setUp(t)
}

func setUp(t *testing.T) *scene {
	t.Helper()
	s := &scene{t: t, ctx: context.WithoutCancel(t.Context())}
	drive, err := fakedrive.Start(fakedrive.Options{Listen: lab.HostIP + ":0"})
	s.must(err)
	t.Cleanup(drive.Close)
	s.drive, s.folder = drive, drive.SharedFolder("site")
	s.folder.Write("index.html", "<h1>Welcome</h1>")

	name := regexp.MustCompile("[^a-z0-9]+").ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "-")
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: name[:min(len(name), 24)] + "-",
		Labels:       map[string]string{podSecurityLabel: "restricted"},
	}}
	s.must(kube.Create(s.ctx, namespace))
	s.namespace = namespace.Name
	t.Cleanup(func() {
		s.checkPromises()
		if t.Failed() {
			s.describe()
		}
		s.must(kube.Delete(s.ctx, namespace))
	})

	s.create(&corev1.ConfigMap{ObjectMeta: s.meta("drive-ca"), Data: map[string]string{"ca.crt": string(drive.CA())}})
	s.eventually("the default service account", func() error {
		return s.read(&corev1.ServiceAccount{ObjectMeta: s.meta("default")})
	})
	return s
}

// holdCluster takes a lock on a file, so that it holds between test processes
// too. The gate keeps a stream of sharers from starving a test that waits to
// be alone.
func holdCluster(t *testing.T, how int) {
	t.Helper()
	lock := func(name string, how int) *os.File {
		file, err := os.Create(filepath.Join(cluster.Dir, name))
		if err == nil {
			err = syscall.Flock(int(file.Fd()), how)
		}
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	gate := lock("gate.lock", syscall.LOCK_EX)
	defer gate.Close()
	held := lock("cluster.lock", how)
	t.Cleanup(func() { held.Close() })
}

// allowRoot lifts the Pod Security Standard from the namespace.
func (s *scene) allowRoot() {
	s.t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}}
	s.update(namespace, func() { delete(namespace.Labels, podSecurityLabel) })
}

// checkPromises holds every test to two: Drive is only read, and no credential
// shows in an object or a log.
func (s *scene) checkPromises() {
	if writes := s.drive.Writes(); len(writes) > 0 {
		s.t.Errorf("something tried to change Drive: %v", writes)
	}
	visible := s.kubectl("get", "drivesyncs,cronjobs,jobs,pods,events", "-o", "json") + s.syncLogs()
	for _, secret := range s.drive.Secrets() {
		if strings.Contains(visible, secret) {
			s.t.Errorf("the credential %q shows in an object or a log", secret)
		}
	}
}

func (s *scene) describe() {
	s.t.Log("\n" + s.kubectl("get", "drivesyncs", "-o", `jsonpath={range .items[*]}{.metadata.name}: {.status}{"\n"}{end}`))
	s.t.Log("\n" + s.kubectl("get", "cronjobs,jobs,pods,persistentvolumeclaims"))
	s.t.Log("\n" + s.kubectl("events"))
	s.t.Log("\n" + s.syncLogs())
}

// syncLogs is the end of every sync pod's log, as far as it can still be read.
func (s *scene) syncLogs() string {
	logs, _ := s.tryKubectl("logs", "--selector=app.kubernetes.io/component=sync", "--tail=20", "--prefix", "--ignore-errors")
	return logs
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
