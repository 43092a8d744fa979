package fakedrive_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// The command's tests would pass too easily on a Drive that lacked these habits.

func TestOnlyTheFieldsAskedForAreSent(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	file := "files/" + c.MyDrive().Write("a.txt", "abc").ID()
	c.want(200, `{"size":"3","capabilities":{"canDownload":true}}`, file, "fields", "size,exportLinks,capabilities/canDownload")
	c.want(200, `"name":"a.txt","mimeType":"text/plain"}`, file)
	c.want(400, "Invalid field selection md5", file, "fields", "id,md5")
	c.want(400, "Invalid field selection", file, "fields", "capabilities(canEdit")
}

func TestHiddenFolderListsAsEmpty(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	full := func() *fakedrive.Item {
		folder := c.SharedFolder("site")
		folder.Write("a", "")
		return folder
	}
	c.wantListing(`[{"name":"a"}]`, full())
	for _, hidden := range []struct {
		folder *fakedrive.Item
		status int
		text   string
	}{
		{full().Unshare(), 404, "notFound"},
		{full().Delete(), 404, "notFound"},
		{full().RequireResourceKey(), 404, "notFound"},
		{full().Trash(), 200, `"trashed":true`},
		{full().LimitAccess(true), 200, `"canListChildren":false`},
	} {
		c.wantListing(`{"files":[],"incompleteSearch":false}`, hidden.folder)
		c.want(hidden.status, hidden.text, "files/"+hidden.folder.ID(), "fields", "*")
	}
}

func TestSpoiledListings(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	a, b := c.SharedFolder("a"), c.SharedFolder("b")
	a.Write("1", "")
	b.Write("2", "")
	for fault, want := range map[fakedrive.Fault]string{
		{}:                           `{"files":[{"name":"1"},{"name":"2"}],"incompleteSearch":false}`,
		fakedrive.HalfGroup():        `{"files":[{"name":"1"}],"incompleteSearch":false}`,
		fakedrive.TrailingGroup():    `{"files":[],"incompleteSearch":false}`,
		fakedrive.EmptyGroup():       `{"files":[],"incompleteSearch":false}`,
		fakedrive.IncompleteSearch(): `{"files":[{"name":"1"}],"incompleteSearch":true}`,
	} {
		stop := c.Fail(fakedrive.Any, fault)
		c.wantListing(want, a, b)
		stop()
	}

	catchUp := a.Lag()
	a.At("1").Rename("renamed")
	c.wantListing(`[{"name":"1"}]`, a)
	catchUp()
	c.wantListing(`[{"name":"renamed"}]`, a)
}

func TestSpoiledDownloads(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	file := "files/" + c.MyDrive().Write("a.txt", "abcdef").ID()
	c.FailTimes(1, fakedrive.Any, fakedrive.CutAfter(3))
	c.want(0, "unexpected EOF", file, "alt", "media")
	c.FailTimes(1, fakedrive.Any, fakedrive.Corrupt())
	c.want(200, "\x9ebcdef", file, "alt", "media")
	c.want(200, "abcdef", file, "alt", "media")
	if usage := c.Usage(); usage.Bytes != 15 || usage.Units != 600 {
		t.Errorf("counted %d bytes and %d units", usage.Bytes, usage.Units)
	}
}

func TestExportsDiffer(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	link := "https://docs.google.com/feeds/download/document/Export?exportFormat=md&id=" + c.MyDrive().WriteDoc("a", fakedrive.Document, "text").ID()
	_, first := c.send(http.MethodGet, link, "")
	_, second := c.send(http.MethodGet, link, "")
	if first == second || !strings.HasPrefix(first, fakedrive.Exported("text", "md")) {
		t.Errorf("exported %q and %q", first, second)
	}
}

func TestOnlyTheAPISaysWhyAnExportIsRefused(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	id := c.MyDrive().WriteDoc("a", fakedrive.Document, "text").Refuse(fakedrive.ExportTooLarge).ID()
	c.want(403, "exportSizeLimitExceeded", "files/"+id+"/export", "mimeType", "text/plain")
	status, body := c.send(http.MethodGet, "https://docs.google.com/feeds/download/document/Export?exportFormat=txt&id="+id, "")
	if status != 413 || !strings.HasPrefix(body, "<!DOCTYPE html>") {
		t.Errorf("the link gave %d %s", status, body)
	}
}

func TestFeed(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	site, team := c.SharedFolder("site"), c.SharedDrive("team")
	site.Write("a/inside", "")
	leaving := site.Write("leaving", "")
	ours, theirs := c.startToken(), c.startToken("driveId", team.ID())

	site.At("a").Rename("b").MoveTo(site.Mkdir("c"))
	c.Silently(func() { site.Write("missed", "") })
	leaving.MoveTo(team)
	const fields = "changes(removed,file/name)"
	c.want(200, `[{"removed":false,"file":{"name":"c"}},{"removed":false,"file":{"name":"b"}},{"removed":true}]`, "changes", "pageToken", ours, "fields", fields)
	c.want(200, `[{"removed":false,"file":{"name":"leaving"}}]`, "changes", "pageToken", theirs, "driveId", team.ID(), "fields", fields)
	c.want(400, "pageToken", "changes", "pageToken", "7")

	team.Unshare()
	c.want(403, "teamDriveMembershipRequired", "changes", "pageToken", theirs, "driveId", team.ID())
}

func TestQuota(t *testing.T) {
	c := newClient(t, fakedrive.Options{Quota: 10})
	c.want(200, "My Drive", "files/root")
	c.want(200, "My Drive", "files/root")
	c.want(403, "userRateLimitExceeded", "files/root")
	c.token = c.AccessToken("other@example.com")
	c.want(200, "My Drive", "files/root")
	if usage := c.Usage(); usage.Units != 15 || usage.Throttled != 1 {
		t.Errorf("counted %d units and %d throttled", usage.Units, usage.Throttled)
	}
}

func TestWritesAreRefusedAndRecorded(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	file := c.MyDrive().Write("a", "")
	if status, _ := c.send(http.MethodDelete, "https://www.googleapis.com/drive/v3/files/"+file.ID(), ""); status != 403 || len(c.Writes()) != 1 {
		t.Errorf("got %d, and recorded %v", status, c.Writes())
	}
}

func TestOtherHostsAreRefused(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	if status, body := c.send(http.MethodGet, "https://elsewhere.invalid/", ""); status != 0 || !strings.Contains(body, "Forbidden") {
		t.Errorf("got %d %s", status, body)
	}
}

func TestRefreshTokens(t *testing.T) {
	c := newClient(t, fakedrive.Options{})
	revoked := c.Grant(fakedrive.Consent{})
	revoked.Revoke()
	wrongSecret := *c.Grant(fakedrive.Consent{})
	wrongSecret.ClientSecret = "wrong"
	for grant, want := range map[*fakedrive.Grant]string{
		c.Grant(fakedrive.Consent{}):                                   `"expires_in":3599,"scope"`,
		c.Grant(fakedrive.Consent{Lifetime: time.Hour}):                `"refresh_token_expires_in":3`,
		c.Grant(fakedrive.Consent{Lifetime: time.Hour, HideEnd: true}): `"expires_in":3599,"scope"`,
		c.Grant(fakedrive.Consent{Lifetime: -time.Hour}):               `400 {"error":"invalid_grant"`,
		revoked:      `400 {"error":"invalid_grant"`,
		&wrongSecret: `401 {"error":"invalid_client"`,
	} {
		form := url.Values{"grant_type": {"refresh_token"}}
		for key, value := range grant.Keys() {
			form.Set(key, value)
		}
		status, body := c.send(http.MethodPost, fakedrive.TokenURL, form.Encode())
		if got := fmt.Sprint(status, " ", body); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	c.EndAccessTokens()
	c.want(401, "authError", "files/root")
}
