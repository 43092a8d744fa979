package plugin

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/internal/result"
)

func (a *app) undoCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "undo NAME",
		Short: "Put the mirror back as it was before its last change",
		Long:  "Put the mirror back as it was before the last run that changed it.\nLater runs are held until Drive equals it again, or their plan is approved.",
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, even on a terminal")
	return a.waiting(cmd, func(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
		if !yes && printers.IsTerminal(a.streams.In) {
			if err := a.confirmUndo(ctx, c, ds); err != nil {
				return err
			}
		}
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

// confirmUndo names the run first, since to undo the first sync empties the mirror.
func (a *app) confirmUndo(ctx context.Context, c *cluster, ds *v1alpha1.DriveSync) error {
	runs, err := a.history(ctx, c, ds)
	if err != nil {
		return err
	}
	a.aside(historyReport{refOf(ds), runs[:min(len(runs), 1)]}.render)
	if len(runs) == 0 {
		return errReported
	}
	if !a.confirm(ctx, "Undo this run?") {
		return errors.New("not confirmed, so nothing was changed")
	}
	return nil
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
