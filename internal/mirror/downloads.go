package mirror

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/transfer"
	"github.com/drivesync-io/drivesync/internal/tree"
	"github.com/drivesync-io/drivesync/internal/volume"
)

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
	writes = slices.DeleteFunc(slices.Clone(writes), func(w plan.Write) bool { return !d.plan.Mirrors(w.Path) })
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
		return staged, err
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

// probe begins downloads without keeping them, until one has worked and every
// required file has been tried. It stops a run that keeps no trash from starting
// on what it cannot finish.
func (d *downloads) probe(ctx context.Context, writes []plan.Write) error {
	worked := false
	for _, w := range writes {
		if len(d.failures) > 0 || !w.Fetch || worked && !d.Guards.Requires(w.Path) {
			continue
		}
		body, err := d.drive.Object(w.Item).Open(ctx)
		if err == nil {
			worked, _ = true, body.Close()
			continue
		}
		d.mu.Lock()
		err = cmp.Or(ctx.Err(), d.fail(w, err))
		d.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return cmp.Or(d.failure(), d.plan.CheckSource(d.Guards))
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
