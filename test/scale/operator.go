package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

type operator struct {
	started time.Time
	metrics string
}

// withOperator runs the operator while use does, and notes its peak memory.
func withOperator(ctx context.Context, binary string, f *figures, use func(*operator) error) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return err
	}
	process := exec.CommandContext(ctx, binary, "--kubeconfig="+binary+".kubeconfig", "--sync-image=registry.example/drivesync:1",
		"--metrics-bind-address="+address, "--health-probe-bind-address=0", "--zap-log-level=error")
	process.Stderr = os.Stderr
	if err := process.Start(); err != nil {
		return err
	}
	useErr := use(&operator{started: time.Now(), metrics: "http://" + address + "/metrics"})
	peak, err := peakKiB(process.Process.Pid)
	f.peakKiB = max(f.peakKiB, peak)
	return errors.Join(useErr, err, process.Process.Signal(os.Interrupt), process.Wait())
}

func peakKiB(pid int) (peak int, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &peak)
	return peak, err
}

// counters are from the operator's own metrics.
type counters struct {
	// writes are its requests other than GET, events included.
	writes int
	passes int
	// backlog is the DriveSyncs that are queued or being worked on.
	backlog int
}

func (op *operator) scrape(ctx context.Context) (c counters, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, op.metrics, nil)
	if err != nil {
		return c, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return c, err
	}
	defer response.Body.Close()
	requests, lines := 0, bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, rest, _ := strings.Cut(lines.Text(), "{")
		labels, text, _ := strings.Cut(rest, "} ")
		value, _ := strconv.ParseFloat(text, 64) // A comment counts as 0.
		switch name {
		case "rest_client_requests_total":
			if requests += int(value); !strings.Contains(labels, `method="GET"`) {
				c.writes += int(value)
			}
		case "controller_runtime_reconcile_total":
			c.passes += int(value)
		case "workqueue_depth", "controller_runtime_active_workers":
			c.backlog += int(value)
		}
	}
	if requests == 0 {
		return c, fmt.Errorf("the operator's metrics (%s) count no requests", response.Status)
	}
	return c, lines.Err()
}

// awaitIdle waits until the operator has made at least so many passes, and then
// done nothing between two scrapes.
func (op *operator) awaitIdle(ctx context.Context, passes int) (last counters, err error) {
	var scrapeErr error // It does not answer while it starts.
	err = wait.PollUntilContextTimeout(ctx, time.Second, patience, false, func(ctx context.Context) (bool, error) {
		previous := last
		last, scrapeErr = op.scrape(ctx)
		return scrapeErr == nil && last == previous && last.passes >= passes && last.backlog == 0, nil
	})
	return last, errors.Join(err, scrapeErr)
}
