package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/drivesync-io/drivesync/internal/result"
)

// exitError ends a command that has already said why.
type exitError result.ExitCode

func (s exitError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// deliver hands out a result: to the file, the log and the exit status.
func deliver(res result.Result, file string, log reporter) error {
	writeResult(file, res)
	log.Result(res)
	if res.Reason != "" {
		return exitError(res.Reason.ExitCode())
	}
	return nil
}

// writeResult writes in place, because a termination log is a mounted file.
func writeResult(file string, res result.Result) {
	if file == "" {
		return
	}
	if err := os.WriteFile(file, res.Encode(), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "Cannot write the result:", result.Printable(err.Error()))
	}
}

// resultFileIn finds --result in arguments that could not be parsed as a whole.
func resultFileIn(args []string) string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.Usage = func() {}
	file := flags.String("result", "", "")
	_ = flags.Parse(args)
	return *file
}
