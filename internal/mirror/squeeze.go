package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/transfer"
	"github.com/drivesync-io/drivesync/internal/volume"
)

// squeeze goes on with a batch that ran out of space after the trash was gone,
// as exports can, whose size is not known in advance. It publishes one file at a
// time, and does the deletes when it needs their space.
func (a *applier) squeeze(ctx context.Context, writes []plan.Write, staged []volume.Staged, cause error) error {
	if len(a.undeleted) == 0 && !slices.ContainsFunc(writes, plan.Write.HasOldCopy) || a.plan.CheckSource(a.Guards) != nil {
		return a.full(cause)
	}
	settled := map[string]bool{}
	for _, file := range staged {
		settled[file.Path] = true
	}
	for _, f := range a.downloads.failures {
		settled[f.Path] = true
	}
	if err := cmp.Or(a.keepNoTrash(), a.publish(staged)); err != nil {
		return err
	}
	for _, w := range writes {
		if settled[w.Path] {
			continue
		}
		staged, stopped := a.downloads.stage(ctx, []plan.Write{w})
		if transfer.OutOfSpace(stopped) && len(a.undeleted) > 0 {
			if err := a.deleteEarly(ctx); err != nil {
				return err
			}
			staged, stopped = a.downloads.stage(ctx, []plan.Write{w})
		}
		if transfer.OutOfSpace(stopped) {
			return a.full(stopped)
		}
		if err := cmp.Or(a.publish(staged), stopped); err != nil {
			return err
		}
	}
	return nil
}

// deleteEarly does the deletes for their space. They keep no trash, so they wait
// for a run whose downloads work.
func (a *applier) deleteEarly(ctx context.Context) error {
	if err := cmp.Or(a.downloads.failure(), a.plan.CheckSource(a.Guards)); err != nil {
		return err
	}
	return a.remove(ctx, &a.undeleted, result.Delete)
}

var errBelowReserve = fmt.Errorf("below the reserve: %w", syscall.ENOSPC)

func (a *applier) belowReserve() bool {
	space, err := a.volume.Space()
	return err == nil && space.Free < a.Guards.MinFreeSpace.Of(space.Capacity)
}

// full gives up for lack of space, and leaves what there is to the volume's readers.
func (a *applier) full(err error) error {
	defer func() { _, _ = a.volume.Sweep(nil) }()
	if !errors.Is(err, errBelowReserve) {
		return a.volume.Explain(errors.Join(syscall.ENOSPC, err))
	}
	space, _ := a.volume.Space()
	return result.Errorf(result.DestinationFull, "The exports would leave less than the %s that minFreeSpace keeps, of %s. Enlarge the volume, or exclude files.",
		result.Size(a.Guards.MinFreeSpace.Of(space.Capacity)), result.Size(space.Capacity))
}
