package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// narrator prints the story. After its first error it does nothing more, so a
// story reads as a plain list of steps.
type narrator struct {
	// dir is where commands run, and env what they get beside our own environment.
	dir string
	env []string
	err error
}

func (n *narrator) say(text string) {
	if n.err != nil {
		return
	}
	text = "# " + strings.ReplaceAll(text, "\n", "\n# ")
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("NO_COLOR") == "" {
		text = "\x1b[1;36m" + text + "\x1b[0m"
	}
	fmt.Printf("\n%s\n", text)
}

// show types a command and lets it print.
func (n *narrator) show(ctx context.Context, command string) { n.showExit(ctx, 0, command) }

// showExit is show for a command that is meant to end with this exit code.
func (n *narrator) showExit(ctx context.Context, want int, command string) {
	n.do(func() error {
		fmt.Printf("\n$ %s\n", command)
		cmd := exec.CommandContext(ctx, "sh", "-c", command)
		cmd.Dir, cmd.Env = n.dir, append(os.Environ(), n.env...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
		err := cmd.Run()
		if got := cmd.ProcessState.ExitCode(); got != want {
			return errors.Join(fmt.Errorf("`%s` exited with %d, not %d", command, got, want), err)
		}
		return nil
	})
}

func (n *narrator) do(step func() error) {
	if n.err == nil {
		n.err = step()
	}
}

// check fails the story unless the directory holds exactly this tree.
func (n *narrator) check(dir string, want fakedrive.Tree) {
	n.do(func() error {
		got, err := fakedrive.ReadTree(dir)
		if differences := got.Diff(want); err == nil && len(differences) > 0 {
			return fmt.Errorf("the mirror is not as told: %q", differences)
		}
		return err
	})
}
