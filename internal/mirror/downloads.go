package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/source"
	"github.com/drivesync-io/drivesync/internal/transfer"
	"github.com/drivesync-io/drivesync/internal/tree"
	"github.com/drivesync-io/drivesync/internal/volume"
)

// outageAfter downloads that fail in a row for want of Drive end the run.
const outageAfter = 32

// downloads stages a plan's writes, and keeps account of how that went.
type downloads struct {
	*applier
	fetcher *transfer.Fetcher
	// earlier holds the paths for which an earlier run staged something.
	earlier  map[string]int64
	received func() int64

	mu        sync.Mutex
	filesLeft int
	// bytes is what the plan has to download, less what earlier runs did.
	bytes    int64
	failures []failure
	inARow   int
}

type failure struct {
	plan.Write
	err error
}

func newDownloads(ctx context.Context, a *applier, earlier map[string]int64) (*downloads, error) {
	d := &downloads{applier: a, earlier: earlier, filesLeft: len(a.plan.Writes), received: func() int64 { return transfer.Received(ctx) }}
	for _, w := range a.plan.Writes {
		if w.Fetch {
			d.bytes += max(w.Item.Size-earlier[w.Path], 0)
		}
	}
	var err error
	d.fetcher, err = transfer.NewFetcher(ctx, a.volume.StagingDir())
	return d, err
}

// stage stages writes side by side. It returns those to publish, and an error if
// the run cannot go on. A file that fails alone does not stop the others.
func (d *downloads) stage(ctx context.Context, writes []plan.Write) ([]volume.Staged, error) {
	var staged []volume.Staged
	failed, skipped := len(d.failures), len(d.plan.Skips)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(transfer.Workers(ctx))
	for i := 0; i < len(writes) && groupCtx.Err() == nil; i++ {
		group.Go(func() error {
			var file volume.Staged
			err := d.withRoom(func() (err error) {
				file, err = d.stageOne(groupCtx, writes[i])
				return err
			})
			d.mu.Lock()
			defer d.mu.Unlock()
			if err == nil {
				staged, d.filesLeft, d.inARow = append(staged, file), d.filesLeft-1, 0
				return nil
			}
			if groupCtx.Err() != nil {
				return nil
			}
			return d.fail(writes[i], err)
		})
	}
	err := group.Wait()
	slices.SortFunc(staged, func(a, b volume.Staged) int { return strings.Compare(a.Path, b.Path) })

	if transfer.OutOfSpace(err) {
		err = d.full(err)
		_, _ = d.volume.Sweep(nil) // The volume's readers may need the space.
		return nil, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	if len(d.plan.Skips) > skipped && d.result.Changes() == 0 {
		if blocked := d.plan.CheckSource(d.Guards); blocked != nil {
			return nil, blocked
		}
	}
	if len(d.failures) > failed {
		if gone := d.drive.CheckRoot(ctx, d.tree); result.ReasonOf(gone) == result.SourceNotFound {
			return nil, gone
		}
	}
	if err == nil && len(staged)+len(d.failures)-failed+len(d.plan.Skips)-skipped < len(writes) {
		err = ctx.Err()
	}
	return staged, err
}

func (d *downloads) stageOne(ctx context.Context, w plan.Write) (volume.Staged, error) {
	if !w.Fetch {
		return d.volume.StageMove(w, d.ledger[w.From.Path].MD5)
	}
	if _, begun := d.earlier[w.Path]; begun {
		if file, whole := d.volume.Recover(ctx, w); whole {
			return file, nil
		}
	}
	sum, err := d.fetcher.Fetch(ctx, d.drive.Object(w.Item), volume.DownloadName(w))
	if err != nil {
		return volume.Staged{}, err
	}
	file, err := d.volume.Seal(w, tree.ParseChecksum(sum))
	// Only now is an export's size known.
	if err == nil && w.Item.Kind == tree.Doc && d.belowReserve() {
		d.volume.Unstage(w)
		return file, errBelowReserve
	}
	return file, err
}

var errBelowReserve = fmt.Errorf("below the reserve: %w", syscall.ENOSPC)

func (d *downloads) belowReserve() bool {
	space, err := d.volume.Space()
	return err == nil && space.Free < d.Guards.MinFreeSpace.Of(space.Capacity)
}

func (d *downloads) full(err error) error {
	if !errors.Is(err, errBelowReserve) {
		return d.volume.Explain(errors.Join(syscall.ENOSPC, err))
	}
	space, _ := d.volume.Space()
	return result.Errorf(result.DestinationFull, "The exports would leave less than the %s that minFreeSpace keeps, of %s. Enlarge the volume, or exclude files.",
		size(d.Guards.MinFreeSpace.Of(space.Capacity)), size(space.Capacity))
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
	return fmt.Sprintf("Downloading: %s (%s) left", result.Plural(d.filesLeft, "file"), size(d.bytes-d.received()))
}

// remaining says what is left, or "" if this run got no further than the last.
func (d *downloads) remaining(deletes int) string {
	if !d.fetcher.Advanced() && d.result.Changes() == 0 {
		return ""
	}
	text := fmt.Sprintf("%s (%s) left to download", result.Plural(d.filesLeft, "file"), size(d.bytes-d.received()))
	if deletes > 0 {
		text += fmt.Sprintf(", and %d to delete", deletes)
	}
	return text
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
