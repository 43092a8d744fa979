// Package lab runs a real one-node Kubernetes cluster without Docker or a
// registry. The cluster has a network of its own with no way out, so a program
// must be inside to talk to it: see Command and Reexec.
package lab

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/drivesync-io/drivesync/test/tools"
)

// Fixed names and addresses inside every lab.
const (
	// HostIP is where pods reach a program that runs inside the lab.
	HostIP = "10.88.0.1"
	// Node is the only node with a kubelet.
	Node = "node1"
	// Busybox is an image that is already on the node.
	Busybox = "localhost/busybox:lab"
)

// insideEnv tells a program that it runs inside a lab, and which.
const insideEnv = "DRIVESYNC_LAB"

// Lab is a running cluster.
type Lab struct {
	// Dir holds the cluster's state, and goes when the cluster does.
	Dir string
}

// Inside returns the lab that this process runs in, if any.
func Inside() (Lab, bool) {
	dir := os.Getenv(insideEnv)
	return Lab{dir}, dir != ""
}

// Shared returns the lab that `make lab` keeps up for this checkout, if any.
func Shared() (Lab, bool) {
	dir, err := filepath.EvalSymlinks(sharedLink())
	if err != nil {
		return Lab{}, false
	}
	// After a power cut the directory may be there, and its PID be anyone's.
	l := Lab{dir}
	cwd, err := os.Readlink(l.proc("cwd"))
	return l, err == nil && cwd == dir
}

// Share makes this the lab that Shared finds.
func (l Lab) Share() error {
	if err := os.Remove(sharedLink()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.Symlink(l.Dir, sharedLink())
}

func sharedLink() string { return filepath.Join(tools.Root(), ".cache", "lab") }

// Logs is the directory of the daemons' logs. It outlives the lab.
func (l Lab) Logs() string {
	return filepath.Join(tools.Root(), ".cache", "logs", filepath.Base(l.Dir))
}

func (l Lab) path(name string) string { return filepath.Join(l.Dir, name) }

// proc names a file in /proc of the process that holds the lab's namespaces.
func (l Lab) proc(name string) string {
	pid, _ := os.ReadFile(l.path("unshare.pid")) // If it is gone, the name leads nowhere.
	return filepath.Join("/proc", string(bytes.TrimSpace(pid)), name)
}

// Command prepares a program to run inside the lab as the cluster's admin,
// with the installed tools and the kubectl plugin on its PATH. It dies with
// this process.
func (l Lab) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	enter := []string{"--pdeathsig", "KILL", "nsenter", "--net=" + l.proc("ns/net"), name}
	cmd := exec.CommandContext(ctx, "setpriv", append(enter, args...)...)
	cmd.Env = l.environ()
	return cmd
}

func (l Lab) environ() []string {
	return append(os.Environ(),
		insideEnv+"="+l.Dir,
		"PATH="+strings.Join([]string{l.path("bin"), tools.Bin(), os.Getenv("PATH")}, ":"),
		"TMPDIR="+l.path("tmp"),
		"KUBECONFIG="+l.path("kubeconfig"),
		"KUBECACHEDIR="+l.path("kube-cache"),
		"VAULT_ADDR="+vaultURL,
		"VAULT_TOKEN="+vaultToken,
		"HTTP_PROXY=", "HTTPS_PROXY=", "http_proxy=", "https_proxy=",
	)
}

// Run runs a program inside the lab and returns its standard output.
func (l Lab) Run(ctx context.Context, name string, args ...string) (string, error) {
	return output(l.Command(ctx, name, args...), name+" "+strings.Join(args, " "))
}

// Reexec runs this very program again inside the lab, to its end.
func (l Lab) Reexec(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := l.Command(ctx, self, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// output runs cmd. An error holds all that it printed.
func output(cmd *exec.Cmd, what string) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("%s: %w\n%s%s", what, err, out, &stderr)
	}
	return string(out), nil
}
