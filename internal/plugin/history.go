package plugin

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history NAME", Short: "List the runs that changed the mirror, newest first"}
	return a.waiting(cmd, func(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
		runs, err := a.history(ctx, c, ds)
		if err != nil {
			return err
		}
		return a.print(historyReport{refOf(ds), runs})
	})
}

func (a *app) history(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) ([]result.HistoryEntry, error) {
	run, err := a.runTask(ctx, c, ds, v1alpha1.TaskHistory)
	switch {
	case err != nil:
		return nil, err
	case !run.succeeded:
		return nil, errors.New(run.result.Message)
	case run.log.history == nil:
		return nil, errors.New("the pod's log holds no history")
	}
	return run.log.history, nil
}

type historyReport struct {
	ref
	Runs []result.HistoryEntry `json:"runs"`
}

func (historyReport) failed() bool { return false }

func (r historyReport) render(p *page) {
	if len(r.Runs) == 0 {
		p.paragraph("No run of " + r.String() + " can be undone. Runs are kept for spec.destination.trashRetention.")
		return
	}
	number := func(n int64) cell { return cell{text: strconv.FormatInt(n, 10)} }
	var rows [][]cell
	for _, run := range r.Runs {
		rows = append(rows, []cell{
			{text: p.date(run.Time)}, {text: duration.ShortHumanDuration(p.now.Sub(run.Time))},
			number(run.Added), number(run.Updated), number(run.Moved), number(run.Deleted), {text: result.Size(run.TrashBytes)},
		})
	}
	p.table([]string{"TIME", "AGE", "ADDED", "UPDATED", "MOVED", "DELETED", "TRASH"}, rows)
}
