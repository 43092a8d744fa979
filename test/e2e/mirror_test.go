//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/lab"
)

func TestFolderReachesVolumeThroughVault(t *testing.T) {
	s := newScene(t)
	s.folder.Write("img/logo.svg", "<svg/>")
	s.folder.WriteDoc("Timetable", fakedrive.Document, "Monday: maths")
	grant := s.drive.Grant(fakedrive.Consent{})
	ds := s.driveSync("site")
	// A zone other than UTC shows that the image has time zones.
	ds.Spec.Schedule, ds.Spec.TimeZone = everyMinute, "Asia/Kathmandu"
	ds.Spec.Credentials = s.vault(grant)
	s.create(s.claim("content"), ds)

	s.kubectl("wait", "--for=condition=Ready", "drivesync/site", "--timeout="+patience.String())
	dir := s.volumeDir("content")
	s.must(s.mirrored(dir))

	var external esv1.ExternalSecretList
	s.list(&external)
	if len(external.Items) != 1 || !metav1.IsControlledBy(&external.Items[0], ds) {
		t.Fatalf("want one ExternalSecret that the DriveSync controls, got %+v", external.Items)
	}
	secret := &corev1.Secret{ObjectMeta: s.meta(external.Items[0].Status.Binding.Name)}
	s.must(s.read(secret))
	s.wantText(fmt.Sprintf("%s", secret.Data), grant.RefreshToken)

	s.folder.Write("index.html", "<h1>Term starts on Monday</h1>")
	s.eventually("a run that brings the edit", func() error { return s.mirrored(dir) })
	s.eventually("that run to be the CronJob's", func() error {
		s.must(s.read(ds))
		job := &batchv1.Job{ObjectMeta: s.meta(ds.Status.LastRun.Job)}
		if err := s.read(job); err != nil {
			return err
		}
		if _, scheduled := job.Annotations[batchv1.CronJobScheduledTimestampAnnotation]; !scheduled || ds.Status.LastRun.Updated != 1 {
			return fmt.Errorf("the last run is %+v", ds.Status.LastRun)
		}
		return nil
	})
	s.wantText(strings.Join(strings.Fields(s.kubectl("get", "drivesync")), " "),
		"NAME READY REASON SUSPEND LAST SYNC FILES TOKEN EXPIRES AGE", "site True Synced")
}

func TestDeletionKeepsTheClaimAndItsFiles(t *testing.T) {
	s := newScene(t)
	ds := s.driveSync("site")
	ds.Spec.Credentials = s.vault(s.drive.Grant(fakedrive.Consent{}))
	// Even a claim that the operator made is not the operator's to remove.
	ds.Spec.Destination.Create = &v1alpha1.ClaimTemplate{Size: resource.MustParse("100Mi")}
	s.create(ds)
	s.awaitReady(ds)
	children := func() string { return s.kubectl("get", "cronjobs,jobs,pods,externalsecrets", "-o", "name") }
	s.wantText(children(), "cronjob.batch/", "job.batch/", "pod/", "externalsecret.external-secrets.io/")

	s.kubectl("delete", "drivesync", "site")

	s.eventually("its children to go", func() error {
		if left := children(); left != "" {
			return fmt.Errorf("these are left: %s", left)
		}
		return nil
	})
	claim := s.claim("content")
	s.must(s.read(claim))
	if claim.DeletionTimestamp != nil || len(claim.OwnerReferences) > 0 {
		t.Errorf("the claim is bound to go: %+v", claim.ObjectMeta)
	}
	s.must(s.mirrored(s.volumeDir("content")))
}

func TestOperatorCannotTouchSecrets(t *testing.T) {
	s := newScene(t)
	account := s.kubectl("get", "pods", "--namespace", lab.OperatorNamespace, "--selector", operatorSelector,
		"-o", "jsonpath={.items[0].spec.serviceAccountName}")
	can := func(verb, kind string) string {
		// It exits with 1 for "no".
		answer, _ := s.tryKubectl("auth", "can-i", verb, kind, "--as=system:serviceaccount:"+lab.OperatorNamespace+":"+account)
		return strings.TrimSpace(answer)
	}
	if got := can("create", "jobs"); got != "yes" {
		t.Fatalf("may %s create Jobs? %q; is it the operator's account?", account, got)
	}
	for _, verb := range []string{"get", "list", "watch", "create", "update", "patch", "delete"} {
		if got := can(verb, "secrets"); got != "no" {
			t.Errorf("may the operator %s Secrets? %q", verb, got)
		}
	}
}
