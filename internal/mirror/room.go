package mirror

import (
	"context"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/transfer"
)

// The space that a run needs for its own records.
const (
	recordsBase    = 32 << 10
	recordsPerFile = 512
)

func (a *applier) expireTrash() error {
	if a.Destination.TrashRetention == 0 {
		return a.publisher.KeepNoTrash()
	}
	return a.volume.Expire(a.start.Add(-a.Destination.TrashRetention))
}

// makeRoom finds an order of the writes that fits, and gives up as much of the
// trash as that takes. If none fits, the trash stays.
func (a *applier) makeRoom(staged map[string]int64) (plan.Schedule, error) {
	room, err := a.measure(staged)
	if err != nil {
		return plan.Schedule{}, err
	}
	need := a.plan.Need(room)
	if need > 0 && need > room.Free {
		room.Trash = a.volume.TrashSpace()
	}
	schedule, err := a.plan.Fit(room)
	if schedule.Tight {
		return schedule, a.keepNoTrash()
	}
	for err == nil && need > 0 && need > room.Free && a.giveUpTrash() {
		room, err = a.measure(staged)
	}
	return schedule, err
}

func (a *applier) measure(staged map[string]int64) (plan.Room, error) {
	space, err := a.volume.Space()
	reserve := a.Guards.MinFreeSpace.Of(space.Capacity)
	records := recordsBase + recordsPerFile*int64(a.plan.Mirrored+len(a.plan.Deletes)) + space.Block*int64(len(a.plan.MakeDirs))
	return plan.Room{Free: space.Free - reserve - records, Reserve: reserve, Block: space.Block, Staged: staged}, err
}

// withRoom does work, giving up the oldest trash for as long as it lacks space.
func (a *applier) withRoom(work func() error) error {
	err := work()
	// The last try counts even if there was nothing to give up: a parallel
	// download may just have done so.
	for more := true; more && transfer.OutOfSpace(err); err = work() {
		more = a.giveUpTrash()
	}
	return err
}

// evenWhenFull is withRoom that, as a last resort, does the plan's deletes first.
// Else a volume without one free block could never be relieved from Drive.
func (a *applier) evenWhenFull(ctx context.Context, work func() error) error {
	err := a.withRoom(work)
	if !transfer.OutOfSpace(err) || len(a.undeleted) == 0 {
		return err
	}
	if err := a.keepNoTrash(); err != nil {
		return err
	}
	if err := a.remove(ctx, &a.undeleted, result.Delete); err != nil {
		return err
	}
	return work()
}

func (a *applier) keepNoTrash() error {
	a.report.Warn("The volume is too small for old and new versions side by side, so the trash is emptied and this run cannot be undone.")
	return a.publisher.KeepNoTrash()
}

func (a *applier) giveUpTrash() bool {
	a.trashLock.Lock()
	defer a.trashLock.Unlock()
	dropped := a.publisher.GiveUpTrash()
	if dropped {
		a.report.Warn("The oldest trash was given up for space.")
	}
	return dropped
}
