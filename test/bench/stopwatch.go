package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// stopwatchCommand makes this program run another and report its cost. On Linux
// a child's peak memory starts at its parent's, and the bench holds a whole
// Drive, so a small process has to stand between them.
const stopwatchCommand = "stopwatch"

// cost is what running programs took.
type cost struct {
	Time time.Duration
	// Memory is the peak resident set, in bytes.
	Memory int64
}

func stopwatch(argv []string) error {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	spent := cost{Time: time.Since(start), Memory: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		spent.Memory *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(spent)
}

// timed runs commands one after another.
func timed(ctx context.Context, env []string, commands [][]string) (total cost, err error) {
	self, err := os.Executable()
	if err != nil {
		return total, err
	}
	for _, argv := range commands {
		var log bytes.Buffer
		cmd := exec.CommandContext(ctx, self, append([]string{stopwatchCommand}, argv...)...)
		cmd.Env, cmd.Stderr = env, &log
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		out, err := cmd.Output()
		if err != nil {
			return total, fmt.Errorf("%s: %w\n%s", argv[0], err, log.Bytes()[max(log.Len()-2000, 0):])
		}
		var one cost
		if err := json.Unmarshal(out, &one); err != nil {
			return total, err
		}
		total = cost{total.Time + one.Time, max(total.Memory, one.Memory)}
	}
	return total, nil
}
