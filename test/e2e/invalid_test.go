//go:build e2e

package e2e

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
)

func TestBadSettingsAreNamedAndHarmNothing(t *testing.T) {
	s := newScene(t)
	ds, neighbour := s.driveSync("site"), s.driveSync("neighbour")
	ds.Spec.Destination.Path, neighbour.Spec.Destination.Path = "site", "neighbour"
	s.create(s.claim("content"), ds)
	s.awaitReady(ds)
	working := &batchv1.CronJob{ObjectMeta: s.meta(ds.Status.CronJobName)}
	s.must(s.read(working))
	patch := func(spec string) error {
		_, err := s.tryKubectl("patch", "drivesync", "site", "--type=merge", "--patch", `{"spec":`+spec+`}`)
		return err
	}

	for field, spec := range map[string]string{
		"spec.timeout":                       `{"timeout": "7d"}`,
		"spec.destination.trashRetention":    `{"destination": {"trashRetention": "7d"}}`,
		"spec.credentials.expiry.warnBefore": `{"credentials": {"expiry": {"warnBefore": "7d"}}}`,
		"spec.destination.path":              `{"destination": {"path": "site/../../etc"}}`,
		"spec.credentials":                   `{"credentials": {"externalSecret": {"secretStoreRef": {"name": "vault"}, "key": "site"}}}`,
	} {
		err := patch(spec)
		if err == nil {
			t.Fatalf("the API server took %s", spec)
		}
		s.wantText(err.Error(), field+": Invalid value")
	}

	// CEL cannot judge these, so they get as far as the operator.
	for _, bad := range []struct{ field, spec string }{
		{"spec.schedule", `{"schedule": "61 * * * *"}`},
		{"spec.schedule", `{"schedule": "0 0 30 2 *"}`},
		{"spec.timeZone", `{"schedule": "0 * * * *", "timeZone": "Europe/Atlantis"}`},
	} {
		s.must(patch(bad.spec))
		s.wantText(s.awaitNotReady(ds, v1alpha1.ReasonInvalidSpec), bad.field)
	}

	s.create(neighbour)
	s.awaitReady(neighbour)
	now := working.DeepCopy()
	s.must(s.read(now))
	if now.UID != working.UID || now.Generation != working.Generation {
		t.Errorf("the working CronJob has changed from %+v to %+v", working.Spec, now.Spec)
	}

	s.must(patch(`{"timeZone": "Europe/Lisbon"}`))
	s.awaitReady(ds)
}
