package mirror

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/settings"
	"github.com/drivesync-io/drivesync/internal/tree"
)

const (
	// maxRounds bounds how often a plan is made again because Drive changed
	// while its deletes were being confirmed.
	maxRounds = 8
	hashers   = 4
)

// makePlan leaves a plan that has passed the empty-source guard, and whose
// every delete Drive has confirmed.
func (r *run) makePlan(ctx context.Context) error {
	full, err := r.learn(ctx, r.Full)
	if err != nil {
		return err
	}
	if err := r.scanned(); err != nil {
		return err
	}
	confirmed := map[departure]bool{}
	for range maxRounds {
		if err := r.compare(ctx); err != nil {
			return err
		}
		if err := r.plan.CheckSource(r.Guards); err != nil {
			if full {
				return err
			}
			// The feed may have missed the files' return.
			if full, err = r.learn(ctx, true); err != nil {
				return err
			}
			continue
		}
		if changed, err := r.confirm(ctx, confirmed); err != nil || !changed {
			return err
		}
	}
	return result.Errorf(result.ListingIncomplete, "The folder kept changing while its deletions were being confirmed. Nothing was changed; the next run tries again.")
}

// learn brings the tree up to date, and reports whether it listed everything.
func (r *run) learn(ctx context.Context, everything bool) (full bool, err error) {
	r.report.Working(func() string { return "Listing Drive: " + result.Plural(r.drive.Listed(), "folder") })
	if r.Full {
		clear(r.tree.Refused)
	}
	learned, err := r.drive.Learn(ctx, r.tree, everything, r.start)
	r.treeUnsaved = r.treeUnsaved || learned.Changed
	if err != nil && r.drive.Listed() > 0 && r.tree.Feed != "" {
		r.left = result.Plural(r.drive.Listed(), "folder") + " listed, and more to go"
	}
	return learned.Full, err
}

// compare makes the plan for the tree as it is now known.
func (r *run) compare(ctx context.Context) (err error) {
	r.plan = nil
	r.want, err = plan.Lay(r.tree, plan.Rules{
		Naming: r.naming, SkipDocs: r.Source.GoogleDocs == settings.DocsSkip, Manifest: settings.CleanPath(r.Destination.Manifest),
	})
	if err != nil {
		return err
	}
	in := plan.Input{Want: r.want, Disk: r.disk, Ledger: r.ledger, Prune: r.Destination.Prune}
	if err := r.readDoubts(ctx, plan.Doubts(in)); err != nil {
		return err
	}
	r.ledgerUnsaved = r.ledger.Tidy(r.disk) || r.ledgerUnsaved
	r.plan = plan.Make(in)
	return nil
}

// readDoubts teaches the ledger the checksums of these files. One that cannot
// be read stays unknown, and so is downloaded again.
func (r *run) readDoubts(ctx context.Context, paths []string) error {
	var mu sync.Mutex
	read := 0
	left := func() string {
		mu.Lock()
		defer mu.Unlock()
		return result.Plural(len(paths)-read, "file") + " left to check"
	}
	r.report.Working(func() string { return "Reading the volume: " + left() })

	var group errgroup.Group
	group.SetLimit(hashers)
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			if sum, err := r.volume.Checksum(ctx, paths[i]); err == nil {
				mu.Lock()
				defer mu.Unlock()
				r.ledger.Learn(paths[i], r.disk[paths[i]].Stamp, sum)
				r.ledgerUnsaved = true
				read++
			}
			return nil
		})
	}
	_ = group.Wait()
	if ctx.Err() != nil && read > 0 {
		r.left = left()
	}
	return ctx.Err()
}

// departure is a path that goes, and the directory whose folders vouch for that.
type departure struct{ path, witness string }

// confirm asks Drive again about each path that the plan newly takes away, and
// reports whether the answers differ from the tree.
func (r *run) confirm(ctx context.Context, confirmed map[departure]bool) (changed bool, err error) {
	folders := map[string]*tree.Item{}
	for path, witness := range r.plan.Departures() {
		if d := (departure{path, witness}); !confirmed[d] {
			confirmed[d] = true
			for _, folder := range r.want.Dirs[witness] {
				folders[folder.ID] = folder
			}
		}
	}
	if len(folders) == 0 {
		return false, nil
	}
	r.report.Working(func() string { return "Confirming deletions in " + result.Plural(len(folders), "folder") })
	changed, err = r.drive.Confirm(ctx, r.tree, slices.Collect(maps.Values(folders)))
	r.treeUnsaved = r.treeUnsaved || changed || err != nil
	if err != nil {
		r.plan = nil // Its deletes are not to be believed.
	}
	return changed, err
}

// guard judges the plan, and returns the standing that carrying it out leaves.
func (r *run) guard() (plan.Standing, error) {
	id := r.plan.ID(r.state.Standing)
	approval := r.volume.Offered(r.Approve, r.state.Standing)
	if r.Approve == id {
		approval = r.plan.Approval()
	}
	standing, blocked := r.plan.Admit(r.Guards.MaxDelete, r.state.Standing, approval)
	if blocked == nil {
		return standing, nil
	}
	r.result.Plan = id
	if r.Approve != "" && approval == nil {
		blocked = result.Errorf(result.ReasonOf(blocked), "%w The approval was for another plan.", blocked)
	}
	if !r.DryRun {
		if err := r.volume.Offer(id, r.state.Standing, r.plan.Approval()); err != nil {
			r.report.Warn(r.volume.Explain(err).Error())
		}
	}
	return standing, blocked
}
