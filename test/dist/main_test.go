//go:build dist

package dist

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/lab"
	"github.com/drivesync-io/drivesync/test/tools"
)

const version = "v9.8.7"

var cluster lab.Lab

// TestMain runs twice: once to build a release and start a bare lab, and again
// inside the lab, where nothing can be downloaded.
func TestMain(m *testing.M) {
	var inside bool
	if cluster, inside = lab.Inside(); inside {
		m.Run()
		return
	}
	ctx := context.Background()
	steps := []lab.Step{{Title: "Building a release", Run: buildRelease}}
	if err := lab.With(ctx, steps, func(l lab.Lab) error { return l.Reexec(ctx) }); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildRelease(l lab.Lab, ctx context.Context) error { //nolint:revive // A lab.Step has this shape.
	cmd := exec.CommandContext(ctx, "sh", "-ec", `go mod download; hack/dist.sh "$@"`, "-", version, "linux/"+runtime.GOARCH)
	cmd.Dir, cmd.Env = tools.Root(), append(os.Environ(), "DIST="+filepath.Join(l.Dir, "dist"))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// A user has a directory with the release's files in it, and a Drive folder.
type user struct {
	t      *testing.T
	dir    string
	drive  *fakedrive.Server
	folder *fakedrive.Item
}

func newUser(t *testing.T) *user {
	t.Helper()
	drive, err := fakedrive.Start(fakedrive.Options{Listen: lab.HostIP + ":0"})
	u := &user{t: t, dir: t.TempDir(), drive: drive}
	u.must(err)
	t.Cleanup(drive.Close)
	u.folder = drive.SharedFolder("site")
	u.folder.Write("index.html", "<h1>Welcome</h1>")
	u.folder.Write("img/logo.svg", "<svg/>")
	u.must(os.CopyFS(u.dir, os.DirFS(filepath.Join(cluster.Dir, "dist"))))
	u.must(os.WriteFile(filepath.Join(u.dir, "rclone.conf"), []byte(drive.Grant(fakedrive.Consent{}).RcloneConf()), 0o600))
	return u
}

// sh runs a script in the user's directory, with $VERSION, $ARCH and $CHECKOUT.
func (u *user) sh(script string, env ...string) string {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), "sh", "-ec", script)
	cmd.Dir = u.dir
	cmd.Env = append(append(os.Environ(), env...), "VERSION="+version, "ARCH="+runtime.GOARCH, "CHECKOUT="+tools.Root())
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (u *user) wantMirror(dir string) {
	u.t.Helper()
	differences, err := u.folder.Compare(dir)
	u.must(err)
	if len(differences) > 0 {
		u.t.Errorf("the mirror differs from Drive: %q", differences)
	}
}

func (u *user) wantText(text, part string) {
	u.t.Helper()
	if !strings.Contains(text, part) {
		u.t.Errorf("%q is missing from: %s", part, text)
	}
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}
