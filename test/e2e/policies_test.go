//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	admission "k8s.io/api/admissionregistration/v1beta1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
)

// housePolicy is what clusters with Kyverno commonly do to every pod.
const housePolicy = `
	JSONPatch{op: "add", path: "/spec/dnsConfig", value: Object.spec.dnsConfig{options: [Object.spec.dnsConfig.options{name: "ndots", value: "2"}]}},
	JSONPatch{op: "add", path: "/spec/containers/0/imagePullPolicy", value: "Never"},
	JSONPatch{op: "add", path: "/spec/containers/0/resources/limits", value: {"memory": "300Mi"}}`

// mutateSyncPods applies JSON patches, written in CEL, to the scene's new sync
// pods. It returns once admission does so.
func (s *scene) mutateSyncPods(patches string) {
	s.t.Helper()
	meta := metav1.ObjectMeta{Name: s.namespace}
	sync := map[string]string{v1alpha1.LabelComponent: v1alpha1.ComponentSync}
	policy := &admission.MutatingAdmissionPolicy{ObjectMeta: meta, Spec: admission.MutatingAdmissionPolicySpec{
		ReinvocationPolicy: admission.NeverReinvocationPolicy,
		MatchConstraints: &admission.MatchResources{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.namespace}},
			ObjectSelector:    &metav1.LabelSelector{MatchLabels: sync},
			ResourceRules: []admission.NamedRuleWithOperations{{RuleWithOperations: admission.RuleWithOperations{
				Operations: []admission.OperationType{admission.Create},
				Rule:       admission.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}}},
		},
		Mutations: []admission.Mutation{{
			PatchType: admission.PatchTypeJSONPatch,
			JSONPatch: &admission.JSONPatch{Expression: `[JSONPatch{op: "add", path: "/metadata/labels/mutated", value: "yes"},` + patches + `]`},
		}},
	}}
	binding := &admission.MutatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: admission.MutatingAdmissionPolicyBindingSpec{PolicyName: policy.Name}}
	s.create(policy, binding)
	s.t.Cleanup(func() { s.must(errors.Join(kube.Delete(s.ctx, binding), kube.Delete(s.ctx, policy))) })

	s.eventually("the policy to take effect", func() error {
		probe := s.pod("probe", "content", "true")
		probe.Labels[v1alpha1.LabelComponent] = v1alpha1.ComponentSync
		probe.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "PROBE"}}
		if err := kube.Create(s.ctx, probe, client.DryRunAll); err != nil || probe.Labels["mutated"] != "" {
			return err
		}
		return errors.New("pods are not mutated")
	})
}

func TestMutatedPodsSyncWithoutAFight(t *testing.T) {
	s := newScene(t)
	s.mutateSyncPods(housePolicy)
	ds := s.driveSync("site")
	s.create(s.roamingClaim("content"), ds)
	s.awaitReady(ds)

	pod := &corev1.Pod{ObjectMeta: s.meta(ds.Status.LastRun.Pod)}
	s.must(s.read(pod))
	container := pod.Spec.Containers[0]
	if got := fmt.Sprint(*pod.Spec.DNSConfig.Options[0].Value, " ", container.ImagePullPolicy, " ", container.Resources.Limits.Memory()); got != "2 Never 300Mi" {
		t.Errorf("the pod has ndots, pull policy and limit %s", got)
	}
	if len(container.VolumeMounts) != 3 || *pod.Spec.EnableServiceLinks {
		t.Errorf("the pod has service links, or mounts more than its claim, credentials and CA: %+v", container.VolumeMounts)
	}

	s.sync(ds)
	cronJob := &batchv1.CronJob{ObjectMeta: s.meta(ds.Status.CronJobName)}
	s.must(s.read(cronJob))
	var jobs batchv1.JobList
	s.list(&jobs)
	if cronJob.Generation != 1 || len(jobs.Items) > 2 {
		t.Errorf("two runs took %d Jobs and %d generations of the CronJob", len(jobs.Items), cronJob.Generation)
	}
}

func TestNamesStayTextInThePodsArguments(t *testing.T) {
	s := newScene(t)
	// The kubelet would expand the variables that the container has, and halve "$$".
	const path, file = "--dest=/$(HOME)/$(SSL_CERT_FILE)", "$$ $(HTTPS_PROXY).html"
	ds := s.driveSync("site")
	ds.Spec.Source.Path, ds.Spec.Destination.Path, ds.Spec.Guards.RequiredFiles = path, path, []string{file}
	s.folder = s.folder.Mkdir(path)
	s.folder.Write(file, "text")
	s.create(s.roamingClaim("content"), ds)
	s.awaitReady(ds)
	s.must(s.mirrored(filepath.Join(s.volumeDir("content"), path)))
}

func TestAFailedLookupIsReportedAsDNS(t *testing.T) {
	s := newScene(t)
	ds := s.driveSync("site")
	ds.Spec.Network = v1alpha1.Network{}
	// Nothing listens on the pod's own loopback.
	ds.Spec.Pod.DNSPolicy, ds.Spec.Pod.DNSConfig = corev1.DNSNone, &corev1.PodDNSConfig{Nameservers: []string{"127.0.0.1"}}
	s.create(s.roamingClaim("content"), ds)
	s.wantText(s.awaitNotReady(ds, v1alpha1.Reason(result.DriveUnreachable)), "DNS lookup of oauth2.googleapis.com", "dnsConfig")
}
