package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

func TestClashingNamesAllSurvive(t *testing.T) {
	r := newRig(t)
	r.site.Add("a.html", "older")
	r.site.Add("a.html", "newer")
	r.site.WriteDoc("report", fakedrive.Document, "a Doc")
	r.site.Add("report.docx", "an upload")
	r.site.AddFolder("thing").Write("inside", "a folder's")
	r.site.Add("thing", "a file")
	r.site.AddFolder("twin").Write("left", "1")
	r.site.AddFolder("twin").Write("right", "2")
	r.site.At("twin").Add("left", "3")

	if run := r.sync(); run.Files != 10 {
		t.Errorf("want 10 files: %v", run)
	}
	r.wantFile("a.html", "newer")
	r.drive.ReverseListings()
	r.settle()
	r.elsewhere().sync()
}

func TestTwinTakesOverTheName(t *testing.T) {
	r := newRig(t)
	r.sync()
	newer := r.site.Add("index.html", "uploaded again")
	r.sync("--max-delete=0")
	newer.Trash()
	r.sync()
	r.wantTree(fakedrive.Tree{"index.html": "home"})
}

func TestNameThatClashesWithATwinsNewName(t *testing.T) {
	r := newRig(t)
	r.site.Add("index.html", "newer")
	for name, content := range r.site.Mirror() {
		if content == "home" {
			r.site.Add(name, "named like the renamed twin")
		}
	}
	r.succeed()
	if contents := values(r.tree()); len(contents) != 3 {
		t.Errorf("want three different files, got %v", r.tree())
	}
	r.settle()
}

func values(tree fakedrive.Tree) map[string]bool {
	set := map[string]bool{}
	for _, content := range tree {
		set[content] = true
	}
	return set
}

func TestLongNames(t *testing.T) {
	r := newRig(t)
	fits, tooLong := strings.Repeat("語", 84), strings.Repeat("語", 100)
	r.site.Write(fits, "252 bytes")
	r.site.Write(tooLong, "300 bytes")
	r.site.Write("in/"+tooLong+"/file", "below 300 bytes")
	r.site.WriteDoc("doc/"+fits, fakedrive.Document, "too long once it has its extension")
	skipped := []string{tooLong, "in/" + tooLong, "doc/" + fits + ".docx"}
	r.sync().wantSkipped(skipped...)
	r.settle().wantSkipped(skipped...)

	r.site.Write(fits, "replaced, so the trash must hold the name too")
	r.sync()
	r.undo().wantReason("")
	r.wantFile(fits, "252 bytes")
}

var oddNames = []string{
	"a/b", "../escape", "/absolute", ".", "..", "...", " lead", "trail ", "trail.", "-rf", "back\\slash", "it's", `"quoted"`, "%2e%2e",
	"line\nbreak", "tab\t", "\x1b[31mred", "del\x7f", "nul\x00", "*?[x]{y}", "caf\u00e9", "emoji 🙂", "\u202eright-to-left", "x.rclonelink", "x.partial",
}

func addOddNames(folder *fakedrive.Item) {
	for _, name := range oddNames {
		folder.Add("files/new", "file "+name).Rename(name)
		folder.AddFolder("folders/new").Rename(name).Write("inside", "in "+name)
	}
}

func TestOddNamesStayInTheDestination(t *testing.T) {
	r := newRig(t)
	addOddNames(r.site)
	r.site.AddFolder("up").Rename("..").Write("escaped", "no")
	run := r.sync().wantSkipped()
	if strings.ContainsAny(run.log, "\x1b\x00") {
		t.Error("a control character reached the log unescaped")
	}
	if beside, _ := os.ReadDir(filepath.Dir(r.dest)); len(beside) != 1 {
		t.Errorf("beside the destination: %v", beside)
	}
	r.settle()

	before := r.tree()
	r.site.At("files").Trash()
	r.site.At("folders").Rename("moved")
	r.sync()
	r.undo().wantReason("")
	r.wantTree(before)
}

func TestNamesThatEncodeAlikeAllSurvive(t *testing.T) {
	r := newRig(t)
	names := []string{"a/b", "a／b", "a‛／b", "caf\u00e9", "cafe\u0301", "Case", "case", "x\n", "x␊"}
	for _, name := range names {
		r.site.Add("new", name).Rename(name)
	}
	r.succeed().wantSkipped()
	if contents := values(r.tree()); len(contents) != len(names)+1 {
		t.Errorf("a file was lost: %q", r.tree())
	}
	r.settle()
}

func TestReservedNamesAreSkipped(t *testing.T) {
	r := newRig(t)
	r.site.Write(".drivesync/state", "not ours")
	r.site.Write("lost+found/file", "not the filesystem's")
	r.site.Write("a/.nfs0001", "not NFS's")
	r.site.Write("a/.drivesync/lock", "would make a/ look like another mirror")
	r.succeed().wantSkipped(".drivesync", "lost+found", "a/.nfs0001", "a/.drivesync")
	r.wantTree(fakedrive.Tree{"index.html": "home", "a/": ""})
	r.settle()
}
