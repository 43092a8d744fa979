//go:build e2e

package e2e

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/lab"
)

// patience bounds every wait. Only a failing test reaches it.
const patience = 4 * time.Minute

// eventually waits until check returns nil.
func (s *scene) eventually(what string, check func() error) {
	s.t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s: %v", what, err)
		}
		time.Sleep(500 * time.Millisecond)
	}
}

// await waits until the condition has this status and reason for the present
// spec, and leaves ds refreshed. The empty reason stands for any.
func (s *scene) await(ds *v1alpha1.DriveSync, kind v1alpha1.ConditionType, status metav1.ConditionStatus, reason v1alpha1.Reason) metav1.Condition {
	s.t.Helper()
	s.eventually(fmt.Sprintf("%s to have %s=%s %s", ds.Name, kind, status, reason), func() error {
		if err := s.read(ds); err != nil {
			return err
		}
		c := ds.Condition(kind)
		if c == nil || ds.Status.ObservedGeneration != ds.Generation || c.Status != status || (reason != "" && c.Reason != string(reason)) {
			return fmt.Errorf("at generation %d it has %+v", ds.Generation, c)
		}
		return nil
	})
	return *ds.Condition(kind)
}

func (s *scene) awaitReady(ds *v1alpha1.DriveSync) {
	s.t.Helper()
	s.await(ds, v1alpha1.ConditionReady, metav1.ConditionTrue, "")
}

// awaitNotReady returns the message that comes with the reason.
func (s *scene) awaitNotReady(ds *v1alpha1.DriveSync, reason v1alpha1.Reason) string {
	s.t.Helper()
	return s.await(ds, v1alpha1.ConditionReady, metav1.ConditionFalse, reason).Message
}

// sync requests a run, and returns it once it is in the status.
func (s *scene) sync(ds *v1alpha1.DriveSync) v1alpha1.Run {
	s.t.Helper()
	request := rand.Text()
	s.update(ds, func() { metav1.SetMetaDataAnnotation(&ds.ObjectMeta, v1alpha1.AnnotationSyncRequested, request) })
	s.eventually("the requested run of "+ds.Name, func() error {
		if err := s.read(ds); err != nil {
			return err
		}
		start, run := ds.Status.Operator.LastStart, ds.Status.LastRun
		if ds.Status.LastHandledRequest != request || start == nil || !start.Reported || run == nil {
			return fmt.Errorf("it has handled request %q and last started %+v", ds.Status.LastHandledRequest, start)
		}
		return nil
	})
	return *ds.Status.LastRun
}

// awaitPod waits for a phase, and leaves pod refreshed.
func (s *scene) awaitPod(pod *corev1.Pod, phase corev1.PodPhase) {
	s.t.Helper()
	s.eventually(fmt.Sprintf("pod %s to be %s", pod.Name, phase), func() error {
		if err := s.read(pod); err != nil || pod.Status.Phase == phase {
			return err
		}
		return fmt.Errorf("it is %s", pod.Status.Phase)
	})
}

// volumeDir waits for a claim to be bound, and returns its volume's directory.
func (s *scene) volumeDir(claimName string) string {
	s.t.Helper()
	claim, volume := s.claim(claimName), &corev1.PersistentVolume{}
	s.eventually("claim "+claimName+" to be bound", func() error {
		if err := s.read(claim); err != nil {
			return err
		}
		volume.Name = claim.Spec.VolumeName
		return s.read(volume)
	})
	if volume.Spec.Local != nil {
		return volume.Spec.Local.Path
	}
	return volume.Spec.HostPath.Path
}

// mirrored says how a directory differs from the scene's folder, or returns nil.
func (s *scene) mirrored(dir string) error {
	differences, err := s.folder.Compare(dir)
	if len(differences) > 0 {
		return errors.New(strings.Join(differences, "\n"))
	}
	return err
}

// events returns the events of ds that have this reason.
func (s *scene) events(ds *v1alpha1.DriveSync, reason v1alpha1.Reason) []corev1.Event {
	s.t.Helper()
	var events corev1.EventList
	s.list(&events, client.MatchingFields{"involvedObject.uid": string(ds.UID), "reason": string(reason)})
	return events.Items
}

// metric scrapes the operator for the series of ds with this name.
func (s *scene) metric(ds *v1alpha1.DriveSync, name string) (float64, error) {
	pods, err := clientset.CoreV1().Pods(lab.OperatorNamespace).List(s.ctx, metav1.ListOptions{LabelSelector: operatorSelector})
	if err != nil {
		return 0, err
	}
	for _, pod := range pods.Items {
		page, err := clientset.CoreV1().Pods(pod.Namespace).ProxyGet("http", pod.Name, "8080", "metrics", nil).DoRaw(s.ctx)
		if err != nil {
			return 0, err
		}
		for line := range strings.Lines(string(page)) {
			if strings.HasPrefix(line, name+"{") && strings.Contains(line, fmt.Sprintf("name=%q,namespace=%q", ds.Name, ds.Namespace)) {
				_, value, _ := strings.Cut(line, "} ")
				return strconv.ParseFloat(strings.TrimSpace(value), 64)
			}
		}
	}
	return 0, fmt.Errorf("the operator has no series %s for %s", name, ds.Name)
}

// wantText fails the test unless text has every part in it.
func (s *scene) wantText(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is missing from: %s", part, text)
		}
	}
}
