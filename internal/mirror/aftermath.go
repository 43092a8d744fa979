package mirror

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/drivesync-io/drivesync/internal/notify"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/source"
)

// remember saves the caches, whatever the outcome. The old ones stay true if
// this fails, so it only costs the next run some time.
func (r *run) remember() {
	if r.tree == nil {
		return
	}
	if r.result.Reason == result.SourceNotFound {
		// The feed is silent about what happens while access is lost.
		r.tree.Feed, r.treeUnsaved = "", true
	}
	var err error
	if source.Relist(r.tree, r.tree.Holders(r.suspects)...); r.treeUnsaved || len(r.suspects) > 0 {
		err = r.volume.SaveTree(r.tree)
	}
	if r.want != nil && r.ledgerUnsaved {
		err = errors.Join(err, r.volume.SaveLedger(r.ledger))
	}
	if err != nil {
		r.report.Warn("The run's state was not saved. " + r.volume.Explain(err).Error())
	}
}

// announce sends the notifications that are due. None of this fails the run.
func (r *run) announce(ctx context.Context) {
	if len(r.Notify.Targets) == 0 || r.volume == nil || ctx.Err() != nil {
		return
	}
	run := notify.Run{Result: r.result, Now: time.Now()}
	if r.plan != nil && r.state.Generation != "" {
		run.Revision = revision(r.ledger)
	}
	memory, errs := notify.Announce(ctx, r.http, r.Notify, run, r.state.Notify)
	if !reflect.DeepEqual(memory, r.state.Notify) {
		r.state.Notify = memory
		if err := r.volume.SaveState(r.state); err != nil {
			errs = append(errs, r.volume.Explain(err))
		}
	}
	for _, err := range errs {
		r.report.Warn(err.Error())
	}
}
