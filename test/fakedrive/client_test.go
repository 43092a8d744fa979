package fakedrive_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// client speaks plain HTTP to a stand-in, signed in.
type client struct {
	*testing.T
	*fakedrive.Server
	token string
}

func newClient(t *testing.T, options fakedrive.Options) *client {
	t.Helper()
	t.Parallel()
	drive, err := fakedrive.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(drive.Close)
	return &client{t, drive, drive.AccessToken(fakedrive.DefaultAccount)}
}

func (c *client) send(method, address, form string) (status int, body string) {
	c.Helper()
	request, err := http.NewRequestWithContext(c.Context(), method, address, strings.NewReader(form))
	if err != nil {
		c.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := c.Client().Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		return 0, err.Error()
	}
	return reply.StatusCode, string(data)
}

// get takes the query as names and values in turn.
func (c *client) get(resource string, query ...string) (status int, body string) {
	c.Helper()
	values := url.Values{"supportsAllDrives": {"true"}, "includeItemsFromAllDrives": {"true"}}
	for i := 0; i < len(query); i += 2 {
		values.Set(query[i], query[i+1])
	}
	return c.send(http.MethodGet, "https://www.googleapis.com/drive/v3/"+resource+"?"+values.Encode(), "")
}

func (c *client) want(status int, text, resource string, query ...string) {
	c.Helper()
	if gotStatus, body := c.get(resource, query...); gotStatus != status || !strings.Contains(body, text) {
		c.Errorf("%s %q gave %d %s\nwant %d %s", resource, query, gotStatus, body, status, text)
	}
}

func (c *client) wantListing(text string, folders ...*fakedrive.Item) {
	c.Helper()
	var parents []string
	for _, folder := range folders {
		parents = append(parents, "'"+folder.ID()+"' in parents")
	}
	c.want(http.StatusOK, text, "files", "q", "trashed=false and ("+strings.Join(parents, " or ")+")", "fields", "files/name,incompleteSearch")
}

func (c *client) startToken(query ...string) string {
	c.Helper()
	var reply struct{ StartPageToken string }
	if _, body := c.get("changes/startPageToken", query...); json.Unmarshal([]byte(body), &reply) != nil {
		c.Fatal(body)
	}
	return reply.StartPageToken
}
