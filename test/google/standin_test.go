//go:build !google

package google

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// The checks must pass on the stand-in, or a failure at Google would say nothing.
func TestChecksPassOnTheStandIn(t *testing.T) {
	drive := fakedrive.New(t)
	site, hidden := drive.SharedFolder("site"), drive.SharedFolder("hidden").Unshare()
	hidden.Write("private.txt", "text")
	page := site.Write("a/b/page.html", "old")
	site.WriteDoc("a/notes", fakedrive.Document, "text")
	drive.OnRequest(1, fakedrive.Is(fakedrive.OpChanges), func() { page.SetContent("edited") })
	conf := filepath.Join(t.TempDir(), "rclone.conf")
	if err := os.WriteFile(conf, []byte(drive.Grant(fakedrive.Consent{Lifetime: 7 * 24 * time.Hour}).RcloneConf()), 0o600); err != nil {
		t.Fatal(err)
	}

	checks := filepath.Join(t.TempDir(), "checks")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-tags=google", "-o", checks).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), checks, "-credentials", conf, "-folder", site.Link(), "-unshared", hidden.Link())
	cmd.Env = drive.Env()
	if out, err := cmd.CombinedOutput(); err != nil || drive.Usage().Count(fakedrive.Is(fakedrive.OpChanges)) == 0 || len(drive.Writes()) > 0 {
		t.Fatalf("%v\n%s", err, out)
	}
}
