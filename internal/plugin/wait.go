package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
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
