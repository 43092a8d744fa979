package health

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/workload"
)

// keptStarts is how many of the operator's own finished Jobs are kept for their logs.
const keptStarts = 3

// owed reports whether something has happened that calls for an automatic run.
func owed(ds *v1alpha1.DriveSync, seen Observed, finished bool) bool {
	start, last := ds.Status.Operator.LastStart, ds.Status.LastRun
	switch {
	case start == nil || seen.Settings != "" && start.Settings != seen.Settings:
		return true
	case edited(ds) && !ds.Is(v1alpha1.ConditionReady) && start.Generation < ds.Generation:
		return true
	case !start.Reported || last == nil:
		return false
	case finished && (last.Outcome == v1alpha1.OutcomeUnfinished || last.Settings != seen.Settings):
		return true
	default:
		return secretArrived(ds, seen)
	}
}

// wanted is the run that is called for, whether or not it can start yet.
func wanted(ds *v1alpha1.DriveSync, seen Observed) (workload.Order, bool) {
	status := &ds.Status
	order := workload.Order{Sequence: 1, Generation: ds.Generation}
	if start := status.Operator.LastStart; start != nil {
		order.Sequence = start.Sequence + 1
	}
	request, approval := ds.Annotations[v1alpha1.AnnotationSyncRequested], ds.Annotations[v1alpha1.AnnotationApprovePlan]
	if request != status.LastHandledRequest {
		order.Request = request
	}
	if approval != status.LastHandledApproval {
		order.Approval = approval
	}
	automatic := status.Operator.RunOwed
	for _, job := range seen.Jobs {
		if !seen.obsolete(job) || replaced(ds, job) {
			continue
		}
		automatic = !ds.Spec.Suspend
		inherited := workload.OrderOf(job.Job)
		order.Request = cmp.Or(order.Request, inherited.Request)
		if inherited.Approval == approval { // Otherwise it was withdrawn.
			order.Approval = approval
		}
	}
	return order, automatic || order.Request != "" || order.Approval != ""
}

// replaced reports whether the last Job that the operator started stands in
// for this one: it is the later of the two, or its result is still to come.
func replaced(ds *v1alpha1.DriveSync, job Job) bool {
	start := ds.Status.Operator.LastStart
	if start == nil || start.Job == job.Name {
		return false
	}
	return !start.Reported || workload.OrderOf(job.Job).Sequence > 0 || job.CreationTimestamp.Before(&start.Time)
}

// Due returns the run to start now, if there is one.
func Due(ds *v1alpha1.DriveSync, seen Observed, clock *Clock) (workload.Order, bool) {
	order, ok := wanted(ds, seen)
	return order, ok && seen.Problem == nil && !seen.busy() && !awaitingSecret(ds, seen, clock)
}

// Started notes a Job that the operator started. Record calls it for every Job
// as well, so a start is not repeated when the write that followed it was lost.
func Started(ds *v1alpha1.DriveSync, job *batchv1.Job) {
	status, order := &ds.Status, workload.OrderOf(job)
	if last := status.Operator.LastStart; order.Sequence == 0 || last != nil && order.Sequence <= last.Sequence {
		return
	}
	status.LastHandledRequest = cmp.Or(order.Request, status.LastHandledRequest)
	status.LastHandledApproval = cmp.Or(order.Approval, status.LastHandledApproval)
	status.Operator.RunOwed = false
	status.Operator.LastStart = &v1alpha1.Start{
		Job: job.Name, Sequence: order.Sequence, Time: job.CreationTimestamp,
		Generation: order.Generation, Settings: job.Annotations[v1alpha1.AnnotationSettings],
	}
}

// Disposable returns the Jobs to delete once the status has been written.
func Disposable(ds *v1alpha1.DriveSync, seen Observed) []*batchv1.Job {
	_, anotherWanted := wanted(ds, seen)
	start, success := ds.Status.Operator.LastStart, ds.Status.LastSuccessTime
	var jobs []*batchv1.Job
	for _, job := range slices.SortedFunc(slices.Values(seen.Jobs), byCreation) {
		var dispose bool
		switch sequence := workload.OrderOf(job.Job).Sequence; {
		case job.DeletionTimestamp != nil:
		case job.waiting() && seen.Problem != nil && seen.Problem.Halts():
			dispose = true
		case seen.obsolete(job):
			dispose = replaced(ds, job) || !anotherWanted
		case job.finished():
			failed := job.condition(batchv1.JobFailed)
			dispose = failed != nil && success != nil && failed.LastTransitionTime.Before(success) ||
				sequence > 0 && sequence <= start.Sequence-keptStarts ||
				// A finished pod keeps its claim from being deleted.
				seen.Problem != nil && seen.Problem.Reason == v1alpha1.ReasonClaimNotFound
		}
		if dispose {
			jobs = append(jobs, job.Job)
		}
	}
	return jobs
}
