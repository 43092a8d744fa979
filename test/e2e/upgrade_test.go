//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/lab"
)

const slowFiles = 200

// slowNextRun adds files that keep the next run busy until release. They are
// many and slow, since the command gives up on one download that stalls.
func (s *scene) slowNextRun() (awaitBusy, release func()) {
	for i := range slowFiles {
		s.folder.Write(fmt.Sprint("slow/", i), fmt.Sprint("slow file ", i))
	}
	var busy atomic.Bool
	released := make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(release)
	s.drive.Intercept(func(request fakedrive.Request) fakedrive.Fault {
		if request.Op == fakedrive.OpDownload {
			busy.Store(true)
			select {
			case <-released:
			case <-time.After(15 * time.Second):
			}
		}
		return fakedrive.Fault{}
	})
	return func() {
		s.eventually("a download", func() error {
			if !busy.Load() {
				return errors.New("none has begun")
			}
			return nil
		})
	}, release
}

func TestUpgradeKeepsStatusAndTheRunInProgress(t *testing.T) {
	s := newSceneAlone(t)
	tag, err := cluster.ImageTag()
	s.must(err)
	next := lab.Repository + ":next"
	_, err = cluster.Run(s.ctx, "ctr", "--address", filepath.Join(cluster.Dir, "containerd.sock"), "--namespace", "k8s.io",
		"images", "tag", "--force", lab.Repository+":"+tag, next)
	s.must(err)

	ds := s.driveSync("site")
	s.secret(ds.Spec.Credentials.SecretRef.Name, s.drive.Grant(fakedrive.Consent{Lifetime: 24 * time.Hour}).Keys())
	s.create(s.claim("content"), ds)
	s.awaitReady(ds)
	awaitBusy, release := s.slowNextRun()
	s.update(ds, func() { metav1.SetMetaDataAnnotation(&ds.ObjectMeta, v1alpha1.AnnotationSyncRequested, "once") })
	awaitBusy()

	var running corev1.PodList
	s.eventually("the run to show", func() error {
		s.list(&running, client.MatchingLabels{v1alpha1.LabelTask: string(v1alpha1.TaskSync)}, client.MatchingFields{"status.phase": "Running"})
		if err := s.read(ds); err != nil || len(running.Items) == 1 && ds.Status.LastHandledRequest == "once" {
			return err
		}
		return fmt.Errorf("%d pods are running", len(running.Items))
	})
	before := ds.Status.DeepCopy()

	s.upgradeChart("--set", "image.tag=next,defaults.pod.labels.team=web,watchNamespace="+s.namespace)
	cronJob := &batchv1.CronJob{ObjectMeta: s.meta(ds.Status.CronJobName)}
	s.eventually("the new operator to update the CronJob and the status", func() error {
		if err := errors.Join(s.read(cronJob), s.read(ds)); err != nil {
			return err
		}
		if image := cronJob.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Image; image != next || ds.Status.Operator.AppliedCronJob == before.Operator.AppliedCronJob {
			return fmt.Errorf("it has %s", image)
		}
		return nil
	})
	after := ds.Status.DeepCopy()
	if after.Operator = before.Operator; !reflect.DeepEqual(after, before) {
		t.Errorf("the upgrade changed status from\n%+v to\n%+v", before, after)
	}

	release()
	s.eventually("the same pod's result", func() error {
		if err := s.read(ds); err != nil || ds.Status.LastRun.Pod == running.Items[0].Name {
			return err
		}
		return fmt.Errorf("the last run is %+v", ds.Status.LastRun)
	})
	if run := ds.Status.LastRun; run.Outcome != v1alpha1.OutcomeSynced || run.Added != slowFiles || ds.Status.Operator.LastStart.Job != run.Job {
		t.Errorf("the run ended as %+v, and the last to start was %+v", run, ds.Status.Operator.LastStart)
	}
	s.must(s.mirrored(s.volumeDir("content")))

	// With only Roles now, the operator starts a run that has the new values.
	run := s.sync(ds)
	pod := &corev1.Pod{ObjectMeta: s.meta(run.Pod)}
	s.must(s.read(pod))
	if run.Outcome != v1alpha1.OutcomeSynced || pod.Spec.Containers[0].Image != next || pod.Labels["team"] != "web" {
		t.Errorf("the next run was %s, from %s with the labels %v", run.Outcome, pod.Spec.Containers[0].Image, pod.Labels)
	}
}

func TestHelmWaitsForAChartsDriveSync(t *testing.T) {
	s := newScene(t)
	ds := s.driveSync("site")
	ds.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	manifest, err := yaml.Marshal(ds)
	s.must(err)
	chart := t.TempDir()
	s.must(os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml":          {Data: []byte("{apiVersion: v2, name: site, version: 1.0.0}")},
		"templates/site.yaml": {Data: manifest},
	}))
	s.create(s.claim("content"))

	_, err = cluster.Run(s.ctx, "helm", "install", "site", chart, "--namespace", s.namespace, "--wait", "--timeout", patience.String())
	s.must(err)
	s.must(s.read(ds))
	if !ds.Is(v1alpha1.ConditionReady) {
		t.Errorf("helm returned at %+v", ds.Status.Conditions)
	}
}
