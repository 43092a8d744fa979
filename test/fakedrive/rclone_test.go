package fakedrive_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/drivesync-io/drivesync/test/fakedrive"
	"github.com/drivesync-io/drivesync/test/tools"
)

// Stock rclone was written against the real Drive, so these tests keep the
// stand-in from drifting toward DriveSync's own client.

func rcloneSync(t *testing.T, drive *fakedrive.Server, conf, remote, dir string, flags ...string) {
	t.Helper()
	rclone, err := tools.Path("rclone")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), rclone, append([]string{"sync", remote, dir, "--create-empty-src-dirs", "--retries=1"}, flags...)...)
	cmd.Env = append(drive.Env(), "RCLONE_CONFIG="+save(t, conf), "HOME="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("rclone: %v\n%s", err, out)
	}
}

func save(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func wantMirror(t *testing.T, folder *fakedrive.Item, dir string) {
	t.Helper()
	if differences, err := folder.Compare(dir); err != nil || len(differences) > 0 {
		t.Fatal(differences, err)
	}
}

func fill(site *fakedrive.Item) {
	for i := range 30 {
		site.Write(fmt.Sprintf("dir%d/sub/it's %d.txt", i%7, i), fmt.Sprint("file ", i))
	}
	site.Write("empty.txt", "")
	site.Write("slash", "odd").Rename("a/b é.txt")
	site.Write("trashed.txt", "gone").Trash()
	site.Mkdir("hollow")
	site.Generate("large.bin", 3<<20, 1)
	site.WriteDoc("notes", fakedrive.Document, "a document")
	site.WriteDoc("sums", fakedrive.Spreadsheet, "a sheet")
	site.WriteDoc("talk", fakedrive.Presentation, "slides")
	site.WriteDoc("plan", fakedrive.Drawing, "a drawing")
	site.WriteDoc("survey", fakedrive.Form, "a form")
}

func TestStockRcloneSyncsFromIt(t *testing.T) {
	t.Parallel()
	drive, dir := fakedrive.New(t), t.TempDir()
	drive.SetPageLimit(4)
	site := drive.MyDrive().Mkdir("web/site")
	fill(site)
	conf := drive.Grant(fakedrive.Consent{}).RcloneConf()

	rcloneSync(t, drive, conf, "gdrive:web/site", dir, "--multi-thread-cutoff=1M", "--multi-thread-chunk-size=1M")
	wantMirror(t, site, dir)
	if ranges := drive.TakeUsage().Count(fakedrive.Is(fakedrive.OpDownload).For(site.At("large.bin"))); ranges != 3 {
		t.Errorf("the large file came in %d ranges, want 3", ranges)
	}

	site.Write("dir1/new.txt", "new")
	site.At("notes").SetContent("edited")
	site.At("dir2").Delete()
	rcloneSync(t, drive, conf, "gdrive:web/site", dir, "--fast-list")
	wantMirror(t, site, dir)
	if fetched := drive.Usage().Count(fakedrive.Is(fakedrive.OpDownload, fakedrive.OpExport)); fetched != 2 {
		t.Errorf("two edits took %d downloads", fetched)
	}
}

func TestStockRcloneReadsASharedDriveAsAServiceAccount(t *testing.T) {
	t.Parallel()
	drive, dir := fakedrive.New(t), t.TempDir()
	team := drive.SharedDrive("team")
	fill(team)
	conf := fmt.Sprintf("[gdrive]\ntype = drive\nscope = drive.readonly\nteam_drive = %s\nimpersonate = ann@example.com\nservice_account_file = %s\n",
		team.ID(), save(t, drive.ServiceAccount("ann@example.com").JSON()))

	rcloneSync(t, drive, conf, "gdrive:", dir, "--fast-list")
	wantMirror(t, team, dir)
}

// The accident that DriveSync exists to prevent must be possible here.
func TestStockRcloneEmptiesTheMirrorOfAnUnsharedFolder(t *testing.T) {
	t.Parallel()
	drive, dir := fakedrive.New(t), t.TempDir()
	site := drive.SharedFolder("site")
	site.Write("index.html", "home")
	conf := drive.Grant(fakedrive.Consent{}).RcloneConf() + "root_folder_id = " + site.ID() + "\n"
	rcloneSync(t, drive, conf, "gdrive:", dir)
	wantMirror(t, site, dir)

	site.Unshare()
	rcloneSync(t, drive, conf, "gdrive:", dir)
	if left, err := fakedrive.ReadTree(dir); err != nil || len(left) > 0 {
		t.Fatalf("rclone left %v (%v)", left, err)
	}
}
