package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/tools"
)

// commandStory is the story for a machine that cannot run a cluster.
func commandStory(ctx context.Context, noNode error) error {
	dir, err := os.MkdirTemp("", "drivesync-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build := exec.CommandContext(ctx, "go", "build", "-o", dir, "./cmd/drivesync")
	build.Dir, build.Stderr = tools.Root(), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building the command: %w", err)
	}
	drive, err := fakedrive.Start(fakedrive.Options{})
	if err != nil {
		return err
	}
	defer drive.Close()

	site, mirror := newSite(drive), filepath.Join(dir, "www")
	n := narrator{dir: dir, env: append(drive.Env(), "PATH="+dir+":"+os.Getenv("PATH"), "FOLDER="+site.Link())}
	storeToken := func(conf string) {
		n.do(func() error { return os.WriteFile(filepath.Join(dir, "rclone.conf"), []byte(conf), 0o600) })
	}
	const run = `drivesync run --credentials rclone.conf --folder "$FOLDER" --dest www --log-format text`

	n.say(fmt.Sprintf("No cluster here: %v.\nSo this is the command that a sync pod runs, against a stand-in for Google.", noNode))
	storeToken(rcloneConf(drive, 7*day))
	n.show(ctx, run+" 2>&1 | tail -n 3")
	n.show(ctx, "ls www")
	n.check(mirror, site.Mirror())

	n.say("Someone edits index.html in Drive.")
	site.Write("index.html", editedPage)
	n.show(ctx, run)
	n.show(ctx, "cat www/index.html")
	n.check(mirror, site.Mirror())

	n.say("Someone drags the photos folder to Drive's trash.")
	before := site.Mirror()
	site.At("photos").Trash()
	n.showExit(ctx, int(result.ExitBlocked), run+" --result result.json 2>log")
	n.show(ctx, "tail -n 3 log")
	n.show(ctx, "ls www/photos | wc -l")
	n.check(mirror, before)

	n.say("Every photo is still there. It was meant after all, so we approve.")
	plan := n.readPlan()
	n.show(ctx, run+" --approve "+plan+" 2>&1 | tail -n 3")
	n.show(ctx, "ls www")
	n.check(mirror, site.Mirror())

	n.say("Google ends the token of an OAuth app in Testing after seven days. We swap in one\nthat has a day left.")
	storeToken(rcloneConf(drive, day))
	n.show(ctx, run)

	n.say("Left out: the operator and its CronJob, status and events, the kubectl plugin, Vault\n" +
		"and alerts. To see those, run this as root on Debian or Ubuntu.")
	return n.err
}

func (n *narrator) readPlan() (plan string) {
	n.do(func() error {
		data, err := os.ReadFile(filepath.Join(n.dir, "result.json"))
		if err != nil {
			return err
		}
		blocked, err := result.Decode(data)
		plan = blocked.Plan
		return err
	})
	return plan
}
