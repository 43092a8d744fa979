package health_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/health"
	"github.com/drivesync-io/drivesync/internal/result"
)

const ready = v1alpha1.ConditionReady

func TestOverdueInstant(t *testing.T) {
	for _, c := range []struct{ name, schedule, zone, lastRun, next, overdue string }{
		{"every ten minutes", "*/10 * * * *", "Etc/UTC", "2030-01-07T12:00:05Z", "2030-01-07T12:10:00Z", "2030-01-07T12:21:00Z"},
		{"over a weekend", "0 9 * * 1-5", "America/New_York", "2030-01-11T14:00:05Z", "2030-01-14T14:00:00Z", "2030-01-15T14:01:00Z"},
		{"a half-hour zone", "0 0 * * *", "Asia/Kolkata", "2030-01-07T18:30:05Z", "2030-01-08T18:30:00Z", "2030-01-09T18:31:00Z"},
		{"a short day", "0 12 * * *", "Europe/Berlin", "2030-03-29T11:00:05Z", "2030-03-30T11:00:00Z", "2030-03-31T10:01:00Z"},
		{"a long day", "0 12 * * *", "Europe/Berlin", "2030-10-25T10:00:05Z", "2030-10-26T10:00:00Z", "2030-10-27T11:01:00Z"},
		{"a time that the clock skips", "30 2 * * *", "Europe/Berlin", "2030-03-30T01:30:05Z", "2030-04-01T00:30:00Z", "2030-04-02T00:31:00Z"},
		{"a time that comes twice", "30 2 * * *", "Europe/Berlin", "2030-10-26T00:30:05Z", "2030-10-27T00:30:00Z", "2030-10-27T01:31:00Z"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStory(t, c.schedule, c.zone, at(c.lastRun))
			if next := s.ds.Status.NextRunTime; !next.Time.Equal(at(c.next)) {
				t.Errorf("the next run is at %s", next.UTC())
			}
			s.wantChange(at(c.overdue), ready, "Synced", "Overdue")
		})
	}
}

func TestRunningSyncIsNotOverdue(t *testing.T) {
	s := newStory(t, "* * * * *", "Etc/UTC", noon)
	job := s.job()
	pod := s.pod(job)
	s.passAt(noon.Add(time.Hour))
	s.want(ready, "Synced")
	s.exit(pod, synced)
	s.end(job, "")
	s.pass()
	s.wantChange(noon.Add(63*time.Minute), ready, "Synced", "Overdue")

	s.pod(s.job()) // Only a success makes it Ready again.
	s.pass()
	s.want(ready, "Syncing")
}

func TestEveryReasonOfTheCommand(t *testing.T) {
	for _, reason := range result.Reasons() {
		s := yearly(t)
		s.run(time.Minute, failed(reason))
		wantReady, wantStalled := string(reason), string(reason)
		switch reason.ExitCode() {
		case result.ExitRetry:
			wantStalled = ""
		case result.ExitUnfinished:
			wantReady, wantStalled = "Syncing", ""
		default:
		}
		s.want(ready, wantReady)
		s.want(v1alpha1.ConditionStalled, wantStalled)
		if _, due := s.due(); due != (reason == result.TimedOut) || s.ds.Status.Mirror.Files != 33 {
			t.Errorf("%s: another run is due: %t; mirror %+v", reason, due, s.ds.Status.Mirror)
		}
	}
}

func TestStallInstants(t *testing.T) {
	s := yearly(t)
	s.job()
	s.wantChange(noon.Add(5*time.Minute), ready, "Synced", "PodNotStarted")

	s = yearly(t)
	pod := s.pod(s.job())
	pod.Status = corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}}}
	s.wantChange(noon.Add(30*time.Second), ready, "Synced", "Unschedulable")

	s = yearly(t)
	s.now = noon.Add(time.Minute)
	s.end(s.job(), "")
	s.wantChange(s.now.Add(5*time.Second), ready, "Synced", "ResultLost")
}

func TestJobThatNeverEndsIsNotARunningSync(t *testing.T) {
	s := newStory(t, "* * * * *", "Etc/UTC", noon)
	job := s.job()
	job.Spec.ActiveDeadlineSeconds = new(int64(3600))
	s.pod(job)
	s.wantChange(noon.Add(61*time.Minute), ready, "Synced", "DeadlineExceeded")
}

func TestPodRemovedAfterItWasRead(t *testing.T) {
	s := yearly(t)
	s.seen.Jobs[0].Status.Conditions[0].LastTransitionTime = metav1.NewTime(noon.Add(3 * time.Second))
	s.seen.Jobs[0].Pods, s.seen.Pods = nil, nil
	s.passAt(noon.Add(time.Hour))
	s.want(ready, "Synced")
}

func TestHowAPodEnds(t *testing.T) {
	evicted := []corev1.PodCondition{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}}
	for name, c := range map[string]struct {
		end  func(*story, *corev1.Pod)
		want string
	}{
		"interrupted": {func(s *story, p *corev1.Pod) { s.exit(p, failed(result.Interrupted)) }, "Interrupted"},
		"evicted":     {func(s *story, p *corev1.Pod) { s.exit(p, failed(result.Interrupted)); p.Status.Conditions = evicted }, "Synced"},
		"deleted and killed": {func(s *story, p *corev1.Pod) {
			s.exit(p, failed(result.Interrupted)).Message, p.DeletionTimestamp = "", new(metav1.NewTime(s.now))
		}, "Synced"},
		"evicted once it had a result": {func(s *story, p *corev1.Pod) { s.exit(p, failed(result.SourceEmpty)); p.Status.Conditions = evicted }, "SourceEmpty"},
		"exit 0 with no result":        {func(s *story, p *corev1.Pod) { s.exit(p, synced).Message = "" }, "Crashed"},
		"busy, alone":                  {func(s *story, p *corev1.Pod) { s.exit(p, failed(result.DestinationBusy)) }, "DestinationBusy"},
		"busy beside our own":          {func(s *story, p *corev1.Pod) { s.pod(s.job()); s.exit(p, failed(result.DestinationBusy)) }, "Synced"},
	} {
		t.Run(name, func(t *testing.T) {
			s := yearly(t)
			s.now = noon.Add(time.Minute)
			c.end(s, s.pod(s.job()))
			s.pass()
			s.want(ready, c.want)
		})
	}
}

func TestRequestThatNeverGotTheLockIsTriedAgain(t *testing.T) {
	s := yearly(t)
	s.now = noon.Add(time.Minute)
	s.ds.Annotations = map[string]string{v1alpha1.AnnotationApprovePlan: "3f9a1c07"}
	scheduled, ours := s.job(), s.job()
	ours.Annotations[v1alpha1.AnnotationSequence], ours.Annotations[v1alpha1.AnnotationApprovePlan] = "2", "3f9a1c07"
	holder := s.pod(scheduled)
	s.exit(s.pod(ours), failed(result.DestinationBusy))
	s.end(ours, batchv1.JobReasonBackoffLimitExceeded)
	s.pass()
	if _, due := s.due(); due || len(health.Disposable(s.ds, s.seen)) > 0 {
		t.Error("it acts while the other run goes on")
	}
	s.exit(holder, synced)
	s.end(scheduled, "")
	s.pass()
	if order, due := s.due(); !due || order.Approval != "3f9a1c07" {
		t.Errorf("due %t: %+v", due, order)
	}
	s.ds.Annotations = nil
	s.pass()
	if order, _ := s.due(); order.Approval != "" || s.ds.Status.LastHandledApproval != "" {
		t.Errorf("a withdrawn approval stands: %+v", order)
	}
}

func TestWaitingJobIsDeletedOnlyOnceReplaced(t *testing.T) {
	s := yearly(t)
	stale := s.job() // In the same second as the operator's first.
	s.seen.Template = "new"
	s.pass()
	if _, due := s.due(); !due || len(health.Disposable(s.ds, s.seen)) > 0 {
		t.Fatalf("due: %t; to delete: %v", due, health.Disposable(s.ds, s.seen))
	}
	s.job().Annotations[v1alpha1.AnnotationSequence] = "2"
	s.pass()
	if got := health.Disposable(s.ds, s.seen); !slices.Equal(got, []*batchv1.Job{stale}) {
		t.Errorf("to delete: %v", got)
	}
}

func TestOldSettingsFinishingLastCallForARun(t *testing.T) {
	s := yearly(t)
	s.now = noon.Add(time.Minute)
	job := s.job()
	job.Annotations[v1alpha1.AnnotationSettings] = "old"
	s.exit(s.pod(job), synced)
	s.end(job, "")
	s.pass()
	s.want(ready, "Syncing")
	if _, due := s.due(); !due {
		t.Error("no run is due")
	}
}

func TestSeniorityWithinOneSecond(t *testing.T) {
	named := func(name string, start *v1alpha1.Start) *v1alpha1.DriveSync {
		ds := &v1alpha1.DriveSync{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(noon)}}
		ds.Status.Operator.LastStart = start
		return ds
	}
	for _, pair := range [][]*v1alpha1.DriveSync{
		{named("z", &v1alpha1.Start{}), named("a", nil)},
		{named("a", nil), named("z", nil)},
	} {
		if health.Conflict(pair[0], pair) != nil || health.Conflict(pair[1], pair) == nil {
			t.Errorf("%s must run, and %s must not", pair[0].Name, pair[1].Name)
		}
	}
}

func TestJobRemovedForAConflictIsNoFailure(t *testing.T) {
	s := yearly(t)
	s.job().Annotations[v1alpha1.AnnotationSequence] = "2"
	s.pass()
	s.seen.Jobs, s.seen.StartGone, s.seen.Problem = s.seen.Jobs[:1], true, &health.Problem{Reason: v1alpha1.ReasonDestinationConflict, Message: "Taken."}
	s.pass()
	if last := s.ds.Status.LastRun; last.Outcome != v1alpha1.OutcomeSynced {
		t.Errorf("last run: %+v", last)
	}
}

func TestIncomplete(t *testing.T) {
	s := yearly(t)
	s.want(v1alpha1.ConditionIncomplete, "Complete")
	partial := synced
	partial.Skipped, partial.Examples.Skipped = 1, []string{"Form\x1b[2J"}
	s.run(time.Minute, partial)
	s.want(v1alpha1.ConditionIncomplete, "ItemsSkipped")
	if message := s.ds.Condition(v1alpha1.ConditionIncomplete).Message; !strings.Contains(message, `"Form\x1b[2J"`) {
		t.Errorf("message: %q", message)
	}
	partial.Stale = 1
	s.run(time.Minute, partial)
	s.want(ready, "Synced")
	s.run(time.Minute, failed(result.DriveUnreachable))
	s.want(v1alpha1.ConditionIncomplete, "StaleCopies")
}

func TestOnlyNewsIsAnEvent(t *testing.T) {
	s := yearly(t)
	changed := synced
	changed.Added = 1
	for _, r := range []result.Result{synced, changed, failed(result.SourceEmpty), failed(result.SourceEmpty), synced, synced} {
		s.run(time.Minute, r)
	}
	want := []health.Event{
		{Reason: "Synced", Message: synced.Message}, {Warning: true, Reason: "SourceEmpty", Message: "It did not work."}, {Reason: "Synced", Message: synced.Message},
	}
	if !slices.Equal(s.events, want) {
		t.Errorf("events: %+v", s.events)
	}
}
