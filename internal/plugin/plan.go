package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan NAME",
		Short: "Show what a sync would change, and change nothing",
		Long:  "Show what a sync would change, by a dry run in the cluster.\nExits with 1 if the sync would fail or be blocked.",
	}
	return a.waiting(cmd, func(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
		run, err := a.runTask(ctx, c, ds, v1alpha1.TaskPlan)
		if err != nil {
			return err
		}
		return a.print(planReport{newChangeList(ds, run.result, run.log.planned, run.log.skipped)})
	})
}

// A changeList is a result with every file that it counts.
type changeList struct {
	ref
	result.Result
	Changes      []result.Change `json:"changes"`
	SkippedItems []result.Skip   `json:"skippedItems,omitempty"`
}

// Deletes come last, so that they are still on the screen when the list ends.
var actionOrder = []result.Action{result.Add, result.Update, result.Move, result.Delete}

var actionTones = map[result.Action]tone{result.Add: good, result.Update: warning, result.Move: warning, result.Delete: bad}

func newChangeList(ds *v1alpha1.DriveSync, r result.Result, changes []result.Change, skipped []result.Skip) changeList {
	r.Message, r.Examples = r.Cause(), result.Examples{}
	changes = append([]result.Change{}, changes...)
	slices.SortFunc(changes, func(a, b result.Change) int {
		return cmp.Or(slices.Index(actionOrder, a.Action)-slices.Index(actionOrder, b.Action), cmp.Compare(a.Path, b.Path))
	})
	return changeList{refOf(ds), r, changes, skipped}
}

func (l changeList) list(p *page) {
	for _, skip := range l.SkippedItems {
		p.line(skipCells(skip)...)
	}
	for _, change := range l.Changes {
		p.line(changeCells(change)...)
	}
	// The kubelet rotates a long log, and serves only its last part.
	if missing := l.Counts.Changes() - int64(len(l.Changes)); missing > 0 {
		p.line(cell{fmt.Sprintf("… and %d more that the pod's log does not hold", missing), warning})
	}
	if p.Len() > 0 {
		p.line()
	}
}

func changeCells(change result.Change) []cell {
	cells := []cell{{pad(string(change.Action), 8), actionTones[change.Action]}}
	if change.From != "" {
		cells = append(cells, cell{text: change.From}, cell{text: " -> "})
	}
	return append(cells, cell{text: change.Path})
}

func skipCells(skip result.Skip) []cell {
	return []cell{{text: pad("skip", 8)}, {text: skip.Path}, {text: ": "}, {text: skip.Why}}
}

type planReport struct{ changeList }

func (r planReport) failed() bool { return r.Outcome != result.Planned }

func (r planReport) render(p *page) {
	r.list(p)
	if r.failed() {
		p.headline(r.ref, r.Result)
		p.paragraph(r.Message)
		return
	}
	if r.Counts.Changes() == 0 {
		p.paragraph(r.String() + " is up to date.")
		return
	}
	p.paragraph(fmt.Sprintf("Plan for %s: %s.\nThe mirror would have %s, %s. Nothing was changed.",
		r.ref, tallyPlanned(r.Counts), result.Plural(r.Files, "file"), result.Size(r.Bytes)))
}
