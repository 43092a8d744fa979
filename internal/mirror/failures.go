package mirror

import (
	"fmt"
	"slices"
	"strings"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/source"
	"github.com/drivesync-io/drivesync/internal/transfer"
)

// outageAfter downloads that fail in a row for want of Drive end the run.
const outageAfter = 32

type failure struct {
	plan.Write
	err error
}

// fail files a write's error. It returns it if other writes would meet it too.
func (d *downloads) fail(w plan.Write, err error) error {
	if transfer.OutOfSpace(err) {
		return err
	}
	err = transfer.Cause(err)
	if why := source.WhyRefused(err); why != "" {
		d.plan.Skip(w, why)
		d.tree.Refuse(w.Item, why)
		d.filesLeft, d.treeUnsaved = d.filesLeft-1, true
		return nil
	}
	switch reason := result.ReasonOf(err); {
	case reason.ExitCode() == result.ExitNeedsPerson:
		return err
	case reason == result.DriveUnreachable, reason == result.RateLimited:
		if d.inARow++; d.inARow >= outageAfter {
			return err
		}
	default:
		// The file may have changed or gone since it was listed.
		d.suspects[w.Item.ID] = true
	}
	d.failures = append(d.failures, failure{w, err})
	if w.HasOldCopy() {
		d.result.Stale++
	}
	d.report.Warn(fmt.Sprintf("Could not download %s: %s", result.Printable(w.Path), result.Printable(err.Error())))
	return nil
}

// failure is the run's error for the downloads that failed, or nil.
func (d *downloads) failure() error {
	if len(d.failures) == 0 {
		return nil
	}
	slices.SortFunc(d.failures, func(a, b failure) int { return strings.Compare(a.Path, b.Path) })
	paths, reason := make([]string, len(d.failures)), result.RateLimited
	for i, f := range d.failures {
		paths[i] = f.Path
		if result.ReasonOf(f.err) != result.RateLimited {
			reason = result.TransferFailed
		}
	}
	return result.Errorf(reason, "%s could not be downloaded (%s): %s. Old copies stay, and the next run tries again.",
		result.Plural(len(paths), "file"), result.List(paths), strings.TrimSuffix(result.Printable(d.failures[0].err.Error()), "."))
}

// missing counts the failed downloads that have no old copy to stand in.
func (d *downloads) missing() (n int) {
	for _, f := range d.failures {
		if !f.HasOldCopy() {
			n++
		}
	}
	return n
}

func (d *downloads) progress() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return fmt.Sprintf("Downloading: %s (%s) left", result.Plural(d.filesLeft, "file"), result.Size(d.bytes-d.received()))
}

// remaining says what is left, or "" if this run got no further than the last.
func (d *downloads) remaining(deletes int) string {
	if !d.fetcher.Advanced() && d.result.Changes() == 0 {
		return ""
	}
	text := fmt.Sprintf("%s (%s) left to download", result.Plural(d.filesLeft, "file"), result.Size(d.bytes-d.received()))
	if deletes > 0 {
		text += fmt.Sprintf(", and %d to delete", deletes)
	}
	return text
}
