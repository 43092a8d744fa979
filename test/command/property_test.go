package command

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/drivesync-io/drivesync/internal/result"
)

var (
	histories = flag.Uint64("histories", 6, "how many random histories TestRandomHistories tries")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history")
)

const steps = 12

// TestRandomHistories edits Drive at random, and after each few edits makes a
// run that may meet a guard, a fault or a kill. A seed fixes the edits and the
// faults, though not how threads interleave.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	for i := range *histories {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			h := newHistory(newRig(t), rand.New(rand.NewPCG(seed, 0)))
			for range steps {
				h.step()
			}
			h.Log("the last runs")
			h.sync(h.flags()...)
			h.settle("--full")
			h.wantSameFilesAs(h.fresh())
		})
	}
}

// history is one mirror's life.
type history struct {
	*rig
	*editor
	// versions holds the content of every file that there has been.
	versions map[string]bool
	// missed is set while the feed owes an event, which only a full listing repairs.
	missed bool
}

func newHistory(r *rig, random *rand.Rand) *history {
	r.mirror(places[pick(random, slices.Sorted(maps.Keys(places)))](r.drive))
	if random.IntN(4) > 0 {
		r.widen()
	}
	h := &history{rig: r, editor: newEditor(random, r.site, r.drive.SharedFolder("outside")), versions: map[string]bool{}}
	h.edit(20)
	return h
}

func (h *history) edit(n int) {
	for range n {
		h.Log(h.editOnce())
		maps.Copy(h.versions, values(h.site.Mirror()))
	}
}

func (h *history) flags() []string {
	if h.missed {
		return append(unguarded, "--full")
	}
	return unguarded
}

// fresh is a first sync, which knows nothing of the history.
func (h *history) fresh() *rig {
	other := h.elsewhere()
	other.sync(unguarded...)
	return other
}

func (h *history) step() {
	if h.IntN(12) == 0 {
		h.Log("the feed misses these:")
		h.drive.Silently(func() { h.edit(2) })
		h.missed = true
	}
	h.edit(h.IntN(6))
	before, wanted := h.tree(), h.site.Mirror()
	run, exact := pick(h.Rand, ordeals)(h)
	h.Logf("RUN: exit %d %s %+v", run.exit, run.Reason, run.Counts)
	now, wantedNow := h.tree(), h.site.Mirror()

	for name, content := range now {
		if !h.versions[content] && content != "" {
			h.Fatalf("%q holds %.60q, which was never in Drive: %v", name, content, run)
		}
	}
	for name := range before.Files() {
		_, kept := now[name]
		_, wasInDrive := wanted[name]
		if _, isInDrive := wantedNow[name]; wasInDrive && isInDrive && !kept {
			h.Fatalf("%q is in Drive, but was deleted: %v", name, run)
		}
	}
	switch {
	case run.Outcome == result.Blocked || run.Outcome == result.Planned:
		h.wantTree(before)
	case run.Outcome == result.Synced && exact && !h.missed:
		h.wantTree(wantedNow)
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
