package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/transfer"
	"github.com/drivesync-io/drivesync/internal/volume"
)

// applier carries out a plan that has passed the guards.
type applier struct {
	*run
	publisher *volume.Publisher
	downloads *downloads
	// undeleted is what remains of the plan's deletes.
	undeleted []plan.Removal
	// vacated holds the old places of the moves that are staged or published.
	vacated []plan.Removal
	// late holds staged files whose place is free only after the deletes.
	late      []volume.Staged
	madeDirs  bool
	trashLock sync.Mutex
}

func (r *run) apply(ctx context.Context, standing plan.Standing) error {
	if err := r.volume.CheckWritable(slices.Concat(r.plan.Unreadable, r.plan.Touched(r.disk))); err != nil {
		return err
	}
	r.applying = true
	maps.Copy(r.ledger, r.plan.Adopted)
	r.ledgerUnsaved = r.ledgerUnsaved || len(r.plan.Adopted)+len(r.plan.Retimes) > 0 || r.plan.ChangesFiles()
	r.result.Files, r.result.Bytes = r.plan.Files, r.plan.Bytes

	a := &applier{run: r, undeleted: r.plan.Deletes}
	schedule, err := a.prepare(ctx, standing)
	if err != nil {
		return r.volume.Explain(err)
	}
	err = a.carryOut(ctx, schedule)
	r.left = a.downloads.remaining(len(a.undeleted))
	if result.ReasonOf(err).Outcome() != result.Blocked || r.result.Changes() > 0 {
		// However far the run came, the manifest says what the volume now holds.
		err = cmp.Or(err, r.volume.Explain(errors.Join(a.withRoom(a.writeManifest), a.publisher.Close())))
	}
	return err
}

// prepare saves what a later run must know if this one is killed, and makes room.
func (a *applier) prepare(ctx context.Context, standing plan.Standing) (plan.Schedule, error) {
	a.publisher = a.volume.Publisher(a.ledger, a.Destination.TrashRetention > 0, a.start)
	if err := a.expireTrash(); err != nil {
		return plan.Schedule{}, err
	}
	staged, err := a.volume.Sweep(a.plan.Writes)
	if err != nil {
		return plan.Schedule{}, err
	}
	if err := a.saveStanding(ctx, standing); err != nil {
		return plan.Schedule{}, err
	}
	if a.downloads, err = newDownloads(ctx, a, staged); err != nil {
		return plan.Schedule{}, err
	}
	// A required file that Drive refuses must be found before anything is published.
	first := 0
	for i, w := range a.plan.Writes {
		if a.Guards.Requires(w.Path) {
			a.plan.Writes[first], a.plan.Writes[i] = w, a.plan.Writes[first]
			first++
		}
	}
	return a.makeRoom(staged)
}

func (a *applier) saveStanding(ctx context.Context, standing plan.Standing) error {
	unchanged := reflect.DeepEqual(a.state.Standing, standing)
	a.state.Standing = standing
	switch {
	case a.plan.ChangesFiles() || standing.Generation == "":
		return a.evenWhenFull(ctx, func() error { return a.volume.Advance(&a.state) })
	case unchanged:
		return nil
	default:
		return a.withRoom(func() error { return a.volume.SaveState(a.state) })
	}
}

func (a *applier) carryOut(ctx context.Context, schedule plan.Schedule) error {
	a.report.Working(a.downloads.progress)
	if schedule.Tight {
		if err := a.downloads.probe(ctx, a.plan.Writes); err != nil {
			return err
		}
	}
	for _, batch := range schedule.Batches {
		if batch.DeleteFirst {
			if err := a.deleteEarly(ctx); err != nil {
				return err
			}
		}
		staged, stopped := a.downloads.stage(ctx, batch.Writes)
		if transfer.OutOfSpace(stopped) {
			staged, stopped = nil, a.squeeze(ctx, batch.Writes, staged, stopped)
		}
		if err := cmp.Or(a.publish(staged), stopped); err != nil {
			return err
		}
	}
	// Downloads that failed or were refused must not let the deletes empty the mirror.
	if blocked := a.plan.CheckSource(a.Guards); blocked != nil || a.plan.Mirrored+a.plan.Stale-a.downloads.missing() < a.Guards.MinFiles {
		return cmp.Or(blocked, a.downloads.failure())
	}
	return cmp.Or(a.finish(ctx), a.downloads.failure())
}
