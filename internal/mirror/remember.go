package mirror

import (
	"errors"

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
