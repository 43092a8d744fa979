package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/settings"
)

// Standing is what earlier runs left for the guards to know.
type Standing struct {
	// Generation changes whenever the mirror does, so that an old approval
	// cannot fit a new plan. It is empty in a directory never synced before.
	Generation string `json:"generation,omitempty"`
	// Held is set by an undo, and cleared by an approval.
	Held bool `json:"held,omitempty"`
	// Approved holds deletes that a person approved, until they are done.
	Approved []string `json:"approved,omitempty"`
	// Moving holds the moves under way, from old path to new. A run that is
	// killed in the middle of one leaves both, and the old is then no loss.
	Moving map[string]string `json:"moving,omitempty"`
}

// Approval is a blocked plan that a person has let through.
type Approval struct {
	Deletes []string `json:"deletes"`
}

// ID names the plan for approval. It covers what the person is asked about: the
// deletes, or after an undo every change.
func (p *Plan) ID(s Standing) string {
	sum := sha256.Sum256(nil)
	add := func(text string) { sum = sha256.Sum256(append(sum[:], text...)) }
	add(s.Generation)
	for _, d := range p.Deletes {
		add(fmt.Sprint(d))
	}
	if s.Held {
		for _, w := range p.Writes {
			add(fmt.Sprint(w.Change(), w.Item.Origin(), w.Item.Modified))
		}
	}
	return hex.EncodeToString(sum[:4])
}

// Approval returns what approving this plan allows.
func (p *Plan) Approval() *Approval {
	approval := &Approval{}
	for _, d := range p.Deletes {
		approval.Deletes = append(approval.Deletes, d.Path)
	}
	return approval
}

// CheckSource is the empty-source guard, which no approval lifts.
func (p *Plan) CheckSource(guards settings.Guards) error {
	if found := p.Mirrored + p.Stale; found < guards.MinFiles {
		skipped := ""
		if len(p.Skips) > 0 {
			skipped = fmt.Sprintf(" (and %s that cannot be mirrored)", result.Plural(len(p.Skips), "item"))
		}
		return result.Errorf(result.SourceEmpty,
			"The Drive folder has %s to mirror%s, under the minimum of %d. Nothing was changed. Restore the files in Drive, check the folder and the filters, or lower minFiles (--min-files).",
			result.Plural(found, "file"), skipped, guards.MinFiles)
	}
	for _, required := range guards.RequiredFiles {
		path := settings.CleanPath(required)
		if p.Mirrors(path) {
			continue
		}
		cause := "is not in the Drive folder, or a filter drops it"
		if i := slices.IndexFunc(p.Skips, func(s result.Skip) bool { return s.Path == path }); i >= 0 {
			cause = "cannot be mirrored: " + p.Skips[i].Why
		}
		return result.Errorf(result.RequiredFileMissing,
			"The required file %s %s. Nothing was changed. Restore it in Drive, or take it out of requiredFiles (--require).",
			result.Printable(path), cause)
	}
	return nil
}

// Admit judges the whole plan by the guards that approval lifts; approval may
// be nil. It returns the standing to save before the plan is carried out, with
// the generation unchanged.
func (p *Plan) Admit(limit settings.DeleteLimit, s Standing, approval *Approval) (Standing, error) {
	approved := map[string]bool{}
	for _, path := range s.Approved {
		approved[path] = true
	}
	if approval != nil {
		for _, path := range approval.Deletes {
			approved[path] = true
		}
	}

	next := Standing{Generation: s.Generation, Moving: map[string]string{}}
	// An empty plan ends a hold only if it shows that Drive has been mended.
	next.Held = s.Held && approval == nil && (p.Stale > 0 || p.want.withheld)
	unwritten := map[string]bool{}
	for _, w := range p.Writes {
		unwritten[w.Path] = true
		if w.From.Path != "" {
			next.Moving[w.From.Path] = w.Path
		}
	}
	var losses []string
	for _, d := range p.Deletes {
		switch to, moving := s.Moving[d.Path]; {
		case approved[d.Path], approved[string([]rune(d.Path))]: // JSON does that to invalid UTF-8.
			next.Approved = append(next.Approved, d.Path)
		case moving && p.Mirrors(to) && !unwritten[to]:
			next.Moving[d.Path] = to
		default:
			losses = append(losses, d.Path)
		}
	}
	if len(next.Moving) == 0 {
		next.Moving = nil
	}

	switch most := limit.Of(int(p.Files)); {
	case approval == nil && s.Held && p.ChangesFiles():
		return s, result.Errorf(result.Held, "The mirror is held after an undo, and Drive still differs from it: %s to write and %d to delete. Nothing was changed.",
			result.Plural(len(p.Writes), "file"), len(p.Deletes))
	case approval == nil && s.Generation == "" && len(losses) > 0 && p.Kept == 0:
		return s, result.Errorf(result.DestinationNotEmpty, "The destination holds %s and nothing from this Drive folder, so it may be the wrong directory. A sync would delete %s. Nothing was changed.",
			result.Plural(len(losses), "other file"), result.List(losses))
	case len(losses) > most:
		return s, result.Errorf(result.DeleteLimitExceeded, "%s would be deleted, over the limit of %d (%s). Nothing was changed.",
			result.Plural(len(losses), "file"), most, result.List(losses))
	}
	return next, nil
}
