// Command demo tells DriveSync's story with real commands and their real
// output, and fails if anything that it tells is not so.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/drivesync-io/drivesync/test/lab"
)

func main() {
	full := flag.Bool("full", false, "keep the token in Vault, and show its alert")
	play := flag.Bool("play", false, "tell no story; keep a full lab up until interrupted")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *full, *play)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, full, play bool) error {
	if l, inside := lab.Inside(); inside {
		return runInside(ctx, l, full, play)
	}
	enter := func(l lab.Lab) error { return l.Reexec(ctx) }
	if play {
		if _, running := lab.Shared(); running {
			return errors.New("a lab is up already; enter it with `make lab-shell`")
		}
		return lab.With(ctx, lab.Everything(), enter)
	}
	if noNode := lab.Available(ctx); noNode != nil {
		return commandStory(ctx, noNode)
	}
	if full {
		return lab.With(ctx, []lab.Step{lab.Secrets, lab.Monitoring, lab.Operator}, enter)
	}
	return lab.With(ctx, []lab.Step{lab.Operator}, enter)
}

func runInside(ctx context.Context, l lab.Lab, full, play bool) error {
	c, err := newCluster(ctx, l, full || play)
	if err != nil {
		return err
	}
	defer c.drive.Close()
	if play {
		return c.play(ctx)
	}
	return c.story(ctx)
}
