package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/workload"
)

const (
	pollInterval = 500 * time.Millisecond
	// startAllowance is the time, beyond spec.timeout, for a pod to be scheduled and started.
	startAllowance = 10 * time.Minute
)

// waiting is named, for a command that waits for a Job and so has a --timeout.
func (a *app) waiting(cmd *cobra.Command, act func(context.Context, *cluster, *v1alpha1.DriveSync) error) *cobra.Command {
	cmd.Flags().DurationVar(&a.timeout, "timeout", 0, "how long to wait (default: spec.timeout and 10m)")
	return a.named(cmd, func(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
		if a.timeout < 0 {
			return errors.New("--timeout cannot be negative")
		}
		if a.timeout == 0 && ds.Spec.Timeout != nil {
			a.timeout = ds.Spec.Timeout.Duration + startAllowance
		}
		return act(ctx, c, ds)
	})
}

// A check says what is still being waited for, or "" once the wait is over.
type check func(context.Context) (waitingFor string, err error)

// await repeats a check, telling the user each time that its answer changes.
func (a *app) await(ctx context.Context, check check) error {
	ctx, cancel := context.WithTimeoutCause(ctx, a.timeout, fmt.Errorf("gave up after %s", a.timeout))
	defer cancel()
	for said := ""; ; {
		state, err := check(ctx)
		switch {
		case err == nil && state == "":
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("%w. %s", context.Cause(ctx), said)
		case err != nil && !passing(err):
			return err
		case err != nil:
			state = "Waiting for the API server: " + err.Error()
		}
		if state != said {
			a.note("%s", state)
			said = state
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
}

// passing reports whether an error is the kind that a restarting API server gives.
func passing(err error) bool {
	return utilnet.IsConnectionRefused(err) || utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err) ||
		apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err) || apierrors.IsTimeout(err) || apierrors.IsInternalError(err)
}

// progress says how far an unfinished Job is. Its pod may be nil.
func (c *cluster) progress(ctx context.Context, job *batchv1.Job, pod *corev1.Pod) string {
	cause := ""
	if pod != nil {
		cause = podObstacle(pod)
	} else {
		var events corev1.EventList
		refusals := client.MatchingFields{"involvedObject.uid": string(job.UID), "reason": "FailedCreate"}
		if c.List(ctx, &events, client.InNamespace(job.Namespace), refusals) == nil && len(events.Items) > 0 {
			// Each refusal names another pod, so the first stands for them all.
			cause = events.Items[0].Message
		}
	}
	if cause != "" {
		return "Job " + job.Name + " cannot start yet: " + cause
	}
	return "Waiting for Job " + job.Name + "."
}

func podObstacle(pod *corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return condition.Message
		}
	}
	for _, container := range pod.Status.ContainerStatuses {
		if waiting := container.State.Waiting; waiting != nil && waiting.Message != "" {
			return waiting.Message
		}
	}
	return ""
}

// ending returns the condition with which a Job has ended, or nil if it has not.
func ending(job *batchv1.Job) *batchv1.JobCondition {
	for _, condition := range job.Status.Conditions {
		if (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) && condition.Status == corev1.ConditionTrue {
			return &condition
		}
	}
	return nil
}

// termination returns how a pod's command ended, or nil if it has not.
func termination(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	if pod != nil {
		for _, container := range pod.Status.ContainerStatuses {
			if container.Name == workload.Container {
				return container.State.Terminated
			}
		}
	}
	return nil
}

// resultOf reads a finished Job's result. No result is a failure.
func resultOf(job *batchv1.Job, pod *corev1.Pod) result.Result {
	lost := result.Result{Outcome: result.Failed, Reason: result.Reason(v1alpha1.ReasonResultLost)}
	ended := termination(pod)
	if ended == nil {
		lost.Message = "Job " + job.Name + " ended, and its pod left no result."
		if end := ending(job); end != nil {
			lost.Message += " " + end.Message
		}
		return lost
	}
	if r, err := result.Decode([]byte(ended.Message)); err == nil {
		return r
	}
	lost.Message = fmt.Sprintf("The pod ended with exit status %d (%s) and left no result. See its log: kubectl -n %s logs %s",
		ended.ExitCode, ended.Reason, pod.Namespace, pod.Name)
	return lost
}
