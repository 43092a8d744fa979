//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
)

func TestAnIntervalScheduleFires(t *testing.T) {
	s := newScene(t)
	ds := s.driveSync("site")
	ds.Spec.Schedule = "@every 1h"
	s.create(s.claim("content"), ds)
	s.awaitReady(ds)

	s.folder.Write("news.html", "an hour later")
	s.kubectl("patch", "cronjob", ds.Status.CronJobName, "--subresource=status", "--type=merge", "--patch",
		fmt.Sprintf(`{"status":{"lastScheduleTime":%q}}`, time.Now().Add(-time.Hour).Format(time.RFC3339)))
	s.eventually("a scheduled sync", func() error { return s.mirrored(s.volumeDir("content")) })
}

// Kubernetes never ends such a Job, so its CronJob would start no other.
func TestAJobOnADeadNodeIsReplaced(t *testing.T) {
	s := newScene(t)
	ds := s.driveSync("site")
	s.create(s.roamingClaim("content"), ds)
	s.awaitReady(ds)

	cronJob := &batchv1.CronJob{ObjectMeta: s.meta(ds.Status.CronJobName)}
	s.must(s.read(cronJob))
	job := &batchv1.Job{ObjectMeta: cronJob.Spec.JobTemplate.ObjectMeta, Spec: cronJob.Spec.JobTemplate.Spec}
	job.Namespace, job.Name, job.Spec.Template.Spec.NodeName = s.namespace, "stranded", s.extraNode("dead")
	s.create(job)
	pod := s.awaitSyncPod("on the node", func(pod *corev1.Pod) bool { return strings.HasPrefix(pod.Name, job.Name) })
	s.t.Cleanup(func() { s.must(client.IgnoreNotFound(kube.Delete(s.ctx, pod, client.GracePeriodSeconds(0)))) })
	// The kubelet's last word, and then the eviction from a node that does not answer.
	s.kubectl("patch", "pod", pod.Name, "--subresource=status", "--type=merge", "--patch", `{"status":{"phase":"Running"}}`)
	s.must(kube.Delete(s.ctx, pod, client.GracePeriodSeconds(1)))

	s.folder.Write("news.html", "from another node")
	s.eventually("another sync", func() error { return s.mirrored(s.volumeDir("content")) })
	s.kubectl("wait", "job/"+job.Name, "--for=delete", "--timeout="+patience.String())
	s.await(ds, v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonSynced)
}
