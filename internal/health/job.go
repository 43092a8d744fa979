package health

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/workload"
)

// Job is a sync Job and what has become of it.
type Job struct {
	*batchv1.Job
	Pods []*corev1.Pod
	// Refusal is the message of its latest FailedCreate event, which is the only
	// trace of a pod that quota or admission turned down.
	Refusal string
}

// verdict is the condition that decided the Job, or nil. It can come before
// the Job's pods have stopped.
func (j Job) verdict() *batchv1.JobCondition {
	return j.condition(batchv1.JobFailureTarget, batchv1.JobFailed, batchv1.JobSuccessCriteriaMet, batchv1.JobComplete)
}

func (j Job) finished() bool { return j.condition(batchv1.JobComplete, batchv1.JobFailed) != nil }

// condition is the first of these conditions that is True.
func (j Job) condition(types ...batchv1.JobConditionType) *batchv1.JobCondition {
	for _, wanted := range types {
		for i, condition := range j.Status.Conditions {
			if condition.Type == wanted && condition.Status == corev1.ConditionTrue {
				return &j.Status.Conditions[i]
			}
		}
	}
	return nil
}

// waiting reports whether the Job has yet to start its first pod or its next.
func (j Job) waiting() bool {
	if j.verdict() != nil || j.Status.Succeeded > 0 || j.DeletionTimestamp != nil {
		return false
	}
	return !slices.ContainsFunc(j.Pods, func(pod *corev1.Pod) bool {
		if end := termination(pod); end != nil {
			code := result.ExitCode(end.ExitCode)
			return code != result.ExitRetry && code <= result.ExitUnfinished // It will not be retried.
		}
		return pod.Status.Phase != corev1.PodPending && pod.Status.Phase != corev1.PodFailed
	})
}

// obsolete reports whether another Job should take this one's place: it is
// waiting with an old template, or the operator started it and it never got
// the volume's lock.
func (seen Observed) obsolete(j Job) bool {
	if j.waiting() {
		return seen.Template != "" && j.Annotations[v1alpha1.AnnotationTemplate] != seen.Template
	}
	crowdedOut := j.finished() && len(j.Pods) > 0 && !slices.ContainsFunc(j.Pods, func(pod *corev1.Pod) bool { return !seen.yielded(pod) })
	return crowdedOut && workload.OrderOf(j.Job).Sequence > 0
}

// busy reports whether a run or a task has the volume, or is about to.
func (seen Observed) busy() bool {
	return slices.ContainsFunc(seen.Jobs, func(j Job) bool { return !j.finished() && !seen.obsolete(j) }) ||
		slices.ContainsFunc(seen.Pods, func(pod *corev1.Pod) bool {
			return workload.TaskOf(pod) != v1alpha1.TaskSync && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
		})
}

// state is that of the container that runs the command.
func state(pod *corev1.Pod) corev1.ContainerState {
	for _, container := range pod.Status.ContainerStatuses {
		if container.Name == workload.Container {
			return container.State
		}
	}
	return corev1.ContainerState{}
}

func termination(pod *corev1.Pod) *corev1.ContainerStateTerminated { return state(pod).Terminated }

func podCondition(pod *corev1.Pod, wanted corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == wanted {
			return condition
		}
	}
	return corev1.PodCondition{}
}
