//go:build e2e

package e2e

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
)

// poolTaint keeps the pods of other tests off a scene's extra nodes.
const poolTaint = "example.com/pool"

// extraNode adds a tainted Node with no kubelet. The scheduler places pods on
// it as on any other, and they never start.
func (s *scene) extraNode(suffix string) string {
	s.t.Helper()
	name := s.namespace + "-" + suffix
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("8Gi"), corev1.ResourcePods: resource.MustParse("10")}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: poolTaint, Value: s.namespace, Effect: corev1.TaintEffectNoSchedule}}},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
	s.create(node)
	s.t.Cleanup(func() { s.must(kube.Delete(s.ctx, node)) })
	return name
}

// roamingClaim returns, without creating it, a ReadWriteOnce claim whose volume,
// like a network disk, does not tell the scheduler where a pod has to go.
func (s *scene) roamingClaim(name string) *corev1.PersistentVolumeClaim {
	s.t.Helper()
	claim := s.claim(name)
	claim.Spec.StorageClassName, claim.Spec.VolumeName = new(""), s.namespace+"-"+name
	dir := filepath.Join(cluster.Dir, "volumes", claim.Spec.VolumeName)
	s.must(errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o777)))
	volume := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: claim.Spec.VolumeName},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:            claim.Spec.AccessModes,
			Capacity:               claim.Spec.Resources.Requests,
			ClaimRef:               &corev1.ObjectReference{Namespace: s.namespace, Name: name},
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: dir}},
		},
	}
	s.create(volume)
	s.t.Cleanup(func() { s.must(kube.Delete(s.ctx, volume)) })
	return claim
}

// runAppOn puts a new revision of an app that uses the claim on an extra node.
func (s *scene) runAppOn(node, claim string) (stop func()) {
	s.t.Helper()
	app := s.pod("web", claim, "true")
	app.Name, app.Labels["pod-template-hash"] = node, rand.Text()
	app.Spec.NodeSelector = map[string]string{corev1.LabelHostname: node}
	app.Spec.Tolerations = []corev1.Toleration{{Key: poolTaint, Value: s.namespace}}
	s.create(app)
	s.eventually("the app to be scheduled", func() error {
		if err := s.read(app); err != nil || app.Spec.NodeName != "" {
			return err
		}
		return fmt.Errorf("it has %+v", app.Status.Conditions)
	})
	return func() { s.must(kube.Delete(s.ctx, app, client.GracePeriodSeconds(0))) }
}

// awaitFollowing waits until the CronJob's pods follow an app, or no longer do.
func (s *scene) awaitFollowing(ds *v1alpha1.DriveSync, want bool) {
	s.t.Helper()
	cronJob := &batchv1.CronJob{ObjectMeta: s.meta(ds.Status.CronJobName)}
	s.eventually(fmt.Sprint("following an app to be ", want), func() error {
		if err := s.read(cronJob); err != nil {
			return err
		}
		if affinity := cronJob.Spec.JobTemplate.Spec.Template.Spec.Affinity; (affinity != nil) != want {
			return fmt.Errorf("the affinity is %v", affinity)
		}
		return nil
	})
}

// nodeOfNextSync starts a Job as the schedule would, and takes it away again
// once the scheduler has placed its pod.
func (s *scene) nodeOfNextSync(ds *v1alpha1.DriveSync) string {
	s.t.Helper()
	job := "probe-" + strings.ToLower(rand.Text())
	s.kubectl("create", "job", job, "--from=cronjob/"+ds.Status.CronJobName)
	pod := s.awaitSyncPod("to be scheduled", func(pod *corev1.Pod) bool {
		return pod.Labels[batchv1.JobNameLabel] == job && pod.Spec.NodeName != ""
	})
	s.kubectl("delete", "job", job)
	s.must(client.IgnoreNotFound(kube.Delete(s.ctx, pod, client.GracePeriodSeconds(0))))
	return pod.Spec.NodeName
}

// awaitSyncPod returns a sync pod that fits, once there is one.
func (s *scene) awaitSyncPod(what string, fits func(*corev1.Pod) bool) (found *corev1.Pod) {
	s.t.Helper()
	s.eventually("a sync pod "+what, func() error {
		var pods corev1.PodList
		s.list(&pods, client.MatchingLabels{v1alpha1.LabelComponent: v1alpha1.ComponentSync})
		for i := range pods.Items {
			if found = &pods.Items[i]; fits(found) {
				return nil
			}
		}
		return fmt.Errorf("none of %d fits", len(pods.Items))
	})
	return found
}
