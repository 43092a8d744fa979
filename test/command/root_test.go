//go:build e2e

package command

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// These tests need root, to mount a small filesystem or to be another user.

const (
	mib    = 1 << 20
	podUID = 65123
)

func (r *rig) mountTmpfs(options string) {
	r.Helper()
	r.must(os.Mkdir(r.dest, 0o755))
	if err := syscall.Mount("tmpfs", r.dest, "tmpfs", 0, options); err != nil {
		r.Fatalf("mounting a tmpfs, which needs root: %v", err)
	}
	dest := r.dest
	r.Cleanup(func() { r.must(syscall.Unmount(dest, syscall.MNT_DETACH)) })
}

func (r *rig) runAsPod() {
	r.Helper()
	r.user = &syscall.Credential{Uid: podUID, Gid: podUID}
	r.must(os.MkdirAll(r.dest, 0o755))
	r.must(os.Chown(r.dest, podUID, podUID))
	r.must(os.Chmod(filepath.Dir(r.TempDir()), 0o755))
}

func TestRootDestinationOfAnotherUser(t *testing.T) {
	r := newRig(t)
	r.runAsPod()
	r.must(os.Chown(r.dest, 1234, 1234))
	r.refuse(result.DestinationNotWritable).wantMessage("1234", "755", "65123", "securityContext").wantFetches(0)
}

func TestRootSubdirectoryOfAnotherUser(t *testing.T) {
	r := newRig(t)
	r.runAsPod()
	r.fill("a", 1)
	r.sync()
	r.must(os.Chown(r.path("a"), 1234, 1234))
	r.site.Write("a/0.txt", "edited")
	r.refuse(result.DestinationNotWritable).wantMessage("1234").wantFetches(0)
}

func TestRootUnreadableSubdirectoryIsNotTakenForEmpty(t *testing.T) {
	r := newRig(t)
	r.runAsPod()
	r.fill("a", 1)
	r.sync()
	r.must(os.Chmod(r.path("a"), 0))
	r.site.At("a/0.txt").Trash()
	r.refuse(result.DestinationNotWritable).wantMessage("0000")
}

func TestRootReadOnlyVolume(t *testing.T) {
	r := newRig(t)
	r.mountTmpfs("size=1m")
	r.sync()
	r.must(syscall.Mount("", r.dest, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	r.refuse(result.DestinationNotWritable).wantMessage("read-only")
}

func TestRootUnreadableLostAndFound(t *testing.T) {
	r := newRig(t)
	r.runAsPod()
	r.must(os.Mkdir(r.path("lost+found"), 0o700))
	doomed := r.site.Write("doomed.txt", "to be deleted")
	r.succeed()
	doomed.Trash()
	r.succeed()
	r.wantTree(fakedrive.Tree{"index.html": "home", "lost+found/": ""})
}

// A CronJob that ran rclone as root leaves files that we can replace, but
// neither link nor date.
func TestRootFilesOfAnotherUserInOurDirectory(t *testing.T) {
	r := newRig(t)
	r.runAsPod()
	r.plant("index.html", "home")
	r.plant("page.html", "old")
	r.plant("from.html", "moves")
	before := r.tree()
	r.site.Write("page.html", "edited")
	r.site.Write("to.html", "moves")
	r.sync()
	r.settle()
	r.undo().wantReason("")
	r.wantTree(before)
}
