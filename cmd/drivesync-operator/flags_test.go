package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFlags(t *testing.T) {
	defaults := func(text string) string {
		file := filepath.Join(t.TempDir(), "defaults.yaml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return "--defaults=" + file
	}
	for _, c := range []struct{ arg, problem, priority string }{
		{defaults(""), "", ""},
		{defaults("pod: {priorityClassName: low}\r\nnetwork: {}\r\n"), "", "low"},
		{defaults("pod: {image: other}"), `unknown field "image"`, ""},
		{"--defaults=" + filepath.Join(t.TempDir(), "missing"), "--defaults", ""},
		{"--sync-image=", "--sync-image is missing", ""},
		{"--sync-image-pull-policy=always", "use Always", ""},
	} {
		var f flags
		set := flag.NewFlagSet("", flag.ContinueOnError)
		f.bind(set)
		if err := set.Parse([]string{"--sync-image=drivesync", c.arg}); err != nil {
			t.Fatal(err)
		}
		config, err := f.workload()
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) || config.Defaults.Pod.PriorityClassName != c.priority {
			t.Errorf("%s: got %+v, %v", c.arg, config.Defaults, err)
		}
	}
}
