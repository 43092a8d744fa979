package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/drivesync-io/drivesync/internal/mirror"
	"github.com/drivesync-io/drivesync/internal/report"
	"github.com/drivesync-io/drivesync/internal/result"
)

// logFormat is the value of --log-format.
type logFormat string

const (
	logAuto logFormat = "auto"
	logJSON logFormat = "json"
	logText logFormat = "text"
)

func (f *logFormat) bind(flags *pflag.FlagSet) {
	*f = logAuto
	flags.Var(f, "log-format", "text on a terminal and JSON lines elsewhere, or always one: `auto|json|text`")
}

// logFormatOf returns the command's --log-format, if it has one.
func logFormatOf(cmd *cobra.Command) (*logFormat, bool) {
	flag := cmd.Flags().Lookup("log-format")
	if flag == nil {
		return nil, false
	}
	format, ok := flag.Value.(*logFormat)
	return format, ok
}

func (f *logFormat) Type() string   { return "format" }
func (f *logFormat) String() string { return string(*f) }

func (f *logFormat) Set(text string) error {
	if *f = logFormat(strings.ToLower(text)); *f != logAuto && *f != logJSON && *f != logText {
		return errors.New("use one of auto, json, text")
	}
	return nil
}

// reporter shows a run and then its result.
type reporter interface {
	mirror.Reporter
	Result(result.Result)
}

func (f *logFormat) reporter() reporter {
	terminal := term.IsTerminal(int(os.Stderr.Fd()))
	if *f == logText || *f == logAuto && terminal {
		return report.NewText(os.Stderr, terminal && os.Getenv("TERM") != "dumb")
	}
	return report.NewJSON(os.Stderr)
}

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
