// Command lab works on the cluster that `make lab` keeps up.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/drivesync-io/drivesync/test/lab"
)

const usage = `usage:
  lab reload            give the lab the checkout's present image, chart and plugin
  lab enter PROGRAM...  run a program inside it, such as kubectl or a shell
  lab check             say whether this machine can run one`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Only an entered program's own exit is passed on in silence.
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	l, running := lab.Shared()
	switch {
	case args[0] == "check":
		return lab.Available(ctx)
	case !running:
		return errors.New("none is running; start one with `make lab`")
	case args[0] == "reload":
		return l.Deploy(ctx)
	case args[0] == "enter" && len(args) > 1:
		// Ctrl-C is for the program to handle.
		cmd := l.Command(context.WithoutCancel(ctx), args[1], args[2:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		return cmd.Run()
	}
	return errors.New(usage)
}
