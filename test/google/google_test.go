//go:build google

package google

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/api/drive/v3"
	"google.golang.org/api/googleapi"

	"github.com/drivesync-io/drivesync/internal/result"
)

var (
	credentialsPath = flag.String("credentials", "", "an absolute path to a credential, as for drivesync run")
	folderLink      = flag.String("folder", "", "a small folder with subfolders and a Doc, shared read-only with the account")
	unsharedLink    = flag.String("unshared", "", "a folder with files that is not shared with the account")
	editWindow      = flag.Duration("edit-window", 5*time.Minute, "how long to wait for your edit")
)

func TestRefreshSaysWhenTheTokenEnds(t *testing.T) {
	t.Parallel()
	began := time.Now()
	first := signIn(t).Token()
	signingIn := time.Since(began)
	time.Sleep(5 * time.Second) // A lifetime that does not count down moves the end by this much.
	began = time.Now()
	second := signIn(t).Token()
	signingIn += time.Since(began)
	if second.ExpirySource != result.ExpiryFromGoogle {
		t.Fatal("Google gave no refresh_token_expires_in. That is expected only of a service account or a published app.")
	}
	if drift := second.ExpiresAt.Sub(first.ExpiresAt).Abs(); drift > 2*time.Second+signingIn {
		t.Errorf("two refreshes put the token's end %v apart", drift)
	}
}

func TestHiddenFolderIsNotFoundButListsAsEmpty(t *testing.T) {
	g := connect(t)
	id := parseFolder(t, "unshared", *unsharedLink).ID
	if _, err := g.get(id); status(err) != http.StatusNotFound {
		t.Errorf("files.get gave %v; the stand-in gives 404", err)
	}
	if files, err := g.list(id); err != nil || len(files) > 0 {
		t.Errorf("files.list gave %d files and %v; the stand-in gives an empty list", len(files), err)
	}
}

func TestFolderThatNeverExistedCannotBeListed(t *testing.T) {
	if _, err := connect(t).list("1DriveSyncAsksForAFolderThatIsNot"); status(err) != http.StatusNotFound {
		t.Errorf("files.list gave %v; the stand-in gives 404", err)
	}
}

func TestGroupedListingDropsOnlyWholeFolders(t *testing.T) {
	g := connect(t)
	folders := g.walk(t)
	var ids []string
	for id := range folders {
		ids = append(ids, id)
	}
	ids = ids[:min(len(ids), 50)]
	files, err := g.list(ids...)
	if err != nil {
		t.Fatal(err)
	}
	grouped := map[string]int{}
	for _, file := range files {
		for _, parent := range file.Parents {
			grouped[parent]++
		}
	}
	for _, id := range ids {
		if n := grouped[id]; n != 0 && n != len(folders[id]) {
			t.Errorf("the folder %s has %d items alone and %d in a group", id, len(folders[id]), n)
		}
	}
}

// A burst of exports may be throttled, but never with a reply that would pass
// for a document or for a lasting refusal.
func TestExportLinksThrottleRecognisably(t *testing.T) {
	g := connect(t)
	var link string
	for _, files := range g.walk(t) {
		for _, file := range files {
			if pdf := file.ExportLinks["application/pdf"]; pdf != "" {
				link = pdf
			}
		}
	}
	if link == "" {
		t.Fatal("the folder holds no Doc")
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	for range 30 {
		reply, err := g.client.Do(request)
		if err != nil {
			t.Fatal(result.Unreachable("docs.google.com", err))
		}
		body, _ := io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		kind := reply.Header.Get("Content-Type")
		switch {
		case reply.StatusCode == http.StatusOK && kind == "application/pdf":
		case reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode == http.StatusForbidden && strings.HasPrefix(kind, "text/html"):
			t.Logf("throttled with %s, %s", reply.Status, kind)
		default:
			t.Fatalf("the export gave %s, %s: %.200q", reply.Status, kind, body)
		}
	}
}

func TestFeedReportsANestedEdit(t *testing.T) {
	t.Parallel()
	g := connect(t)
	folders := g.walk(t)
	delete(folders, g.root.ID)
	driveID := g.feedOwner(t)
	start := g.Changes.GetStartPageToken().SupportsAllDrives(true)
	if driveID != "" {
		start.DriveId(driveID)
	}
	position, err := start.Do()
	if err != nil {
		t.Fatal(err)
	}
	fmt.Printf("As the folder's owner, edit or upload a file in one of its subfolders within %v.\n", *editWindow)

	token := position.StartPageToken
	for deadline := time.Now().Add(*editWindow); time.Now().Before(deadline); time.Sleep(5 * time.Second) {
		read := g.Changes.List(token).SupportsAllDrives(true).IncludeItemsFromAllDrives(true).PageSize(1000).
			Fields("nextPageToken,newStartPageToken,changes(file(parents,modifiedTime))")
		if driveID != "" {
			read.DriveId(driveID)
		}
		page, err := read.Do()
		if err != nil {
			t.Fatal(err)
		}
		if file := nested(page.Changes, folders); file != nil {
			t.Logf("a file modified at %s was in the feed at %s", file.ModifiedTime, time.Now().UTC().Format(time.RFC3339))
			return
		}
		token = page.NextPageToken + page.NewStartPageToken
	}
	t.Error("the feed missed the edit; for this account, set fullListingInterval to the delay that you can accept")
}

func nested(changes []*drive.Change, folders map[string][]*drive.File) *drive.File {
	for _, change := range changes {
		if change.File != nil && len(change.File.Parents) > 0 {
			if _, ok := folders[change.File.Parents[0]]; ok {
				return change.File
			}
		}
	}
	return nil
}

func status(err error) int {
	if failure, ok := errors.AsType[*googleapi.Error](err); ok {
		return failure.Code
	}
	return 0
}
