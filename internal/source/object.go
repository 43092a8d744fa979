package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rclone/rclone/fs"
	"github.com/rclone/rclone/fs/hash"
	"github.com/rclone/rclone/fs/object"
	"google.golang.org/api/googleapi"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/tree"
)

const apiHost = "www.googleapis.com"

// refusals explains the answers that stay the same until the file changes.
var refusals = map[string]string{
	"cannotDownloadAbusiveFile":   "Google has flagged it as malware or spam",
	"cannotDownloadFile":          "its owner has turned off downloads",
	"cannotExportFile":            "its owner has turned off downloads",
	"exportSizeLimitExceeded":     "it is too large for Google to export",
	"fileNotDownloadable":         "Google offers no download of it",
	"fileNotExportable":           "Google offers no export of it",
	"insufficientFilePermissions": "this account may not download it",
}

// WhyRefused explains a download that Drive refuses for good, or returns "".
func WhyRefused(err error) string {
	if answer, ok := errors.AsType[*denial](err); ok && refusals[answer.reason] != "" {
		return refusals[answer.reason] + " (" + answer.reason + ")"
	}
	return ""
}

// Object returns item as something that rclone can copy, with no lookup.
func (d *Drive) Object(item *tree.Item) fs.Object {
	size, sum := item.Size, ""
	if item.Kind == tree.Doc {
		size = -1
	}
	if item.Verifiable() {
		sum = item.MD5.String()
	}
	info := object.NewStaticObjectInfo(item.ID, item.ModTime(), size, true, map[hash.Type]string{hash.MD5: sum}, md5Only{object.MemoryFs})
	return &download{ObjectInfo: info, drive: d, item: item}
}

type download struct {
	fs.ObjectInfo
	drive *Drive
	item  *tree.Item
}

// Open fetches the content, or the range of it that options ask for.
func (o *download) Open(ctx context.Context, options ...fs.OpenOption) (io.ReadCloser, error) {
	link := o.item.ExportLink
	if link == "" {
		link = "https://" + apiHost + "/drive/v3/files/" + url.PathEscape(o.item.ID) + "?alt=media&supportsAllDrives=true"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, http.NoBody)
	if err != nil {
		return nil, errors.New("its export link cannot be used")
	}
	addResourceKeys(request.Header, o.item)
	fs.FixRangeOption(options, o.Size())
	fs.OpenOptionAddHTTPHeaders(request.Header, options)

	return call(ctx, o.drive, costDownload, func() (io.ReadCloser, error) {
		response, err := o.drive.http.Do(request)
		if err != nil {
			return nil, err
		}
		if err := o.check(response, options); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		return response.Body, nil
	})
}

// check makes sure that the body's next byte is the first one asked for.
func (o *download) check(response *http.Response, options []fs.OpenOption) error {
	if err := googleapi.CheckResponse(response); err != nil {
		return err
	}
	// An export has no checksum to tell it from a sign-in or error page.
	page := o.item.Extension != "html" && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if o.item.Kind == tree.Doc && (page || response.Request.URL.Hostname() == "accounts.google.com") {
		return result.Errorf(result.TransferFailed, "Google sent a web page in place of the export")
	}
	for _, option := range options {
		// A proxy may drop the Range header.
		if part, ok := option.(*fs.RangeOption); ok && response.StatusCode != http.StatusPartialContent {
			if _, err := io.CopyN(io.Discard, response.Body, part.Start); err != nil {
				return fmt.Errorf("skipping to byte %d: %w", part.Start, err)
			}
		}
	}
	return nil
}

// Drive is only read.
func (*download) SetModTime(context.Context, time.Time) error { return fs.ErrorPermissionDenied }
func (*download) Remove(context.Context) error                { return fs.ErrorPermissionDenied }
func (*download) Update(context.Context, io.Reader, fs.ObjectInfo, ...fs.OpenOption) error {
	return fs.ErrorPermissionDenied
}

// md5Only stands for Drive as the filesystem that an object is in.
type md5Only struct{ fs.Info }

func (md5Only) Hashes() hash.Set { return hash.Set(hash.MD5) }
