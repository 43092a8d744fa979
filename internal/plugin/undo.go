package plugin

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo NAME",
		Short: "Put the mirror back as it was before its last change",
		Long:  "Put the mirror back as it was before the last run that changed it.\nLater runs are held until Drive equals it again, or their plan is approved.",
	}
	return a.waiting(cmd, func(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
		run, err := a.runTask(ctx, c, ds, v1alpha1.TaskUndo)
		if err != nil {
			return err
		}
		report := undoReport{newChangeList(ds, run.result, run.log.changes, nil)}
		if !report.failed() {
			// Status would stay Ready until the next run, which may be days away.
			if err := c.annotate(ctx, ds, v1alpha1.AnnotationSyncRequested, new(newRequest())); err != nil {
				a.note("Status will not show the undo before the next run: %v", err)
			}
		}
		return a.print(report)
	})
}

type undoReport struct{ changeList }

func (r undoReport) failed() bool { return r.Outcome != result.Undone }

func (r undoReport) render(p *page) {
	r.list(p)
	p.headline(r.ref, r.Result)
	if r.failed() {
		p.paragraph(r.Message)
		return
	}
	p.paragraph("The last change is undone: " + tally(r.Counts) + ". Runs are held until Drive equals the mirror again, or you approve their plan: " + r.command("approve"))
}
