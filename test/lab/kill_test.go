//go:build e2e

package lab

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const ownerEnv = "DRIVESYNC_LAB_TEST_OWNER"

// TestMain can also be the owner that the test kills: it starts a lab with a
// pod and an add-on, prints the lab's directory, and waits.
func TestMain(m *testing.M) {
	if os.Getenv(ownerEnv) == "" {
		m.Run()
		return
	}
	ctx := context.Background()
	err := With(ctx, []Step{Monitoring}, func(l Lab) error {
		if err := l.retryRun(ctx, "kubectl", "run", "sleeper", "--image", Busybox); err != nil {
			return err
		}
		if err := l.retryRun(ctx, "kubectl", "wait", "--for=condition=Ready", "pod/sleeper"); err != nil {
			return err
		}
		fmt.Println(l.Dir)
		_, err := io.Copy(io.Discard, os.Stdin)
		return err
	})
	fmt.Fprintln(os.Stderr, err)
}

func TestKilledLabLeavesNothing(t *testing.T) {
	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env, owner.Stderr = append(os.Environ(), ownerEnv+"=1"), t.Output()
	owner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, inErr := owner.StdinPipe()
	stdout, outErr := owner.StdoutPipe()
	if err := errors.Join(inErr, outErr, owner.Start()); err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the lab did not start: %v", errors.Join(err, owner.Wait()))
	}
	dir := strings.TrimSpace(line)
	for kind, found := range traces(dir) {
		if len(found) == 0 {
			t.Errorf("a running lab shows no %s, so the test could not see any left behind", kind)
		}
	}

	if err := syscall.Kill(-owner.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = owner.Wait() // It reports the kill.

	err = retry(t.Context(), 3*time.Minute, func() error {
		for kind, found := range traces(dir) {
			if len(found) > 0 {
				return fmt.Errorf("%s left: %v", kind, found)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// traces lists what the lab in dir has on this machine, by kind.
func traces(dir string) map[string][]string {
	name := filepath.Base(dir)
	cgroups, _ := exec.CommandContext(context.Background(), "find", "/sys/fs/cgroup", "-name", name).Output()
	return map[string][]string{
		"files":     glob(dir),
		"cgroups":   strings.Fields(string(cgroups)),
		"processes": append(mentioning("/proc/[0-9]*/cgroup", name), mentioning("/proc/[0-9]*/environ", dir)...),
		"mounts":    mentioning("/proc/[0-9]*/mountinfo", name),
	}
}

func mentioning(pattern, text string) (paths []string) {
	for _, path := range glob(pattern) {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
	}
	return paths
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern)
	return paths
}
