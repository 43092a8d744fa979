package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/drivesync-io/drivesync/test/tools"
)

// Step is a part of setting a lab up.
type Step struct {
	// Title is shown while the step runs.
	Title string
	Run   func(Lab, context.Context) error
}

// Everything is every add-on, and then the operator.
func Everything() []Step { return []Step{Storage, Secrets, Monitoring, Operator} }

// Available says why no lab can run on this machine, or returns nil.
func Available(ctx context.Context) error {
	switch {
	case runtime.GOOS != "linux":
		return errors.New("a Kubernetes node needs Linux")
	case os.Geteuid() != 0:
		return errors.New("a Kubernetes node needs root")
	}
	probe := exec.CommandContext(ctx, "unshare", "--net", "--mount", "--cgroup", "--pid", "--fork", "true")
	if out, err := probe.CombinedOutput(); err != nil {
		return fmt.Errorf("a Kubernetes node needs Linux namespaces of its own (%s)", cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	if _, err := exec.LookPath("apt-get"); err != nil {
		return errors.New("the node's container runtime comes from Debian or Ubuntu, and this machine has no apt-get")
	}
	return nil
}

// With starts a cluster, takes the steps, calls use, and removes the cluster.
// Progress goes to standard error.
func With(ctx context.Context, steps []Step, use func(Lab) error) error {
	if err := Available(ctx); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "drivesync-lab-")
	if err != nil {
		return err
	}
	l := Lab{dir}
	stop, err := l.launch(context.WithoutCancel(ctx))
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	defer stop()

	for _, step := range append([]Step{{"Starting Kubernetes", Lab.awaitNode}}, steps...) {
		fmt.Fprintf(os.Stderr, "%s... ", step.Title)
		began := time.Now()
		if err := step.Run(l, ctx); err != nil {
			fmt.Fprintln(os.Stderr, "failed")
			return fmt.Errorf("%w\nThe lab's logs are in %s", err, l.Logs())
		}
		fmt.Fprintln(os.Stderr, time.Since(began).Round(time.Second))
	}
	return use(l)
}

// launch starts keeper.sh, which cleans up once its standard input closes.
func (l Lab) launch(ctx context.Context) (stop func(), err error) {
	if _, err := tools.Path("kubelet"); err != nil {
		return nil, err
	}
	if err := l.writeFiles(); err != nil {
		return nil, err
	}
	log, err := l.createLog("node")
	if err != nil {
		return nil, err
	}
	defer log.Close()

	keeper := exec.CommandContext(ctx, "bash", "keeper.sh")
	keeper.Dir, keeper.Env = l.Dir, append(l.environ(), "LOGS="+l.Logs())
	keeper.Stdout, keeper.Stderr = log, log
	// Its own session, so that a signal to our process group leaves it to its work.
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	leash, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	return func() {
		if err := errors.Join(leash.Close(), keeper.Wait()); err != nil {
			fmt.Fprintf(os.Stderr, "Stopping the lab: %v; see %s\n", err, log.Name())
		}
	}, nil
}

func (l Lab) awaitNode(ctx context.Context) error {
	err := retry(ctx, 30*time.Second, func() error {
		_, err := os.Stat(l.path("network.ready"))
		return err
	})
	if err != nil {
		log, _ := os.ReadFile(l.logPath("node"))
		return fmt.Errorf("the node's namespaces could not be set up: %s", log)
	}
	if err := l.loadBusybox(ctx); err != nil {
		return err
	}
	return l.retryRun(ctx, "kubectl", "wait", "--for=condition=Ready", "node/"+Node)
}

// retryRun runs a program until it succeeds, for daemons that are still starting.
func (l Lab) retryRun(ctx context.Context, name string, args ...string) error {
	return retry(ctx, 5*time.Minute, func() error {
		_, err := l.Run(ctx, name, args...)
		return err
	})
}

func retry(ctx context.Context, limit time.Duration, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}
