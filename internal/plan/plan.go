package plan

import (
	"iter"
	"slices"
	"strings"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/tree"
)

// Input is all that a plan is made from.
type Input struct {
	Want   *Layout
	Disk   tree.Disk
	Ledger tree.Ledger
	Prune  bool
}

// Plan is the difference between a layout and the volume.
type Plan struct {
	Writes  []Write
	Deletes []Removal
	// MakeDirs has parents first, and RemoveDirs children first.
	MakeDirs   []NewDir
	RemoveDirs []string
	// Retimes are current files that only have the wrong time.
	Retimes []File
	// Adopted holds records for files that turned out to be current.
	Adopted tree.Ledger
	// Unreadable holds directories that the mirror needs and we may not list.
	Unreadable []string

	Skips []result.Skip
	// Stale counts the old copies of skipped items.
	Stale int
	// Mirrored counts the Drive files that are, or will be, on the volume, and
	// Kept those among them whose content is there already. An empty file proves
	// nothing about whose directory this is, so it is never counted as kept.
	Mirrored, Kept int
	// Files and Bytes measure the mirror before the plan is carried out.
	Files, Bytes int64

	want *Layout
	// blocked holds wanted paths that something on the volume is in the way of.
	blocked map[string]bool
}

// Write puts a file in place.
type Write struct {
	File
	// Replaces is the file that is there now, if any.
	Replaces tree.Entry
	// From is the old place of a moved file.
	From Removal
	// Fetch is false when From has the content.
	Fetch bool
	// Late is set when the path is free only after the deletes.
	Late bool
}

// Removal is a file that goes.
type Removal struct {
	Path string
	tree.Stamp
}

// NewDir is a directory to make.
type NewDir struct {
	Path string
	Late bool
}

// Change describes the write to the user.
func (w Write) Change() result.Change {
	switch {
	case w.From.Path != "":
		return result.Change{Action: result.Move, Path: w.Path, From: w.From.Path}
	case w.Replaces.Type == tree.File:
		return result.Change{Action: result.Update, Path: w.Path}
	default:
		return result.Change{Action: result.Add, Path: w.Path}
	}
}

// HasOldCopy reports whether the volume has an earlier version to fall back on.
func (w Write) HasOldCopy() bool { return w.Replaces.Type == tree.File || w.From.Path != "" }

// size is the file's size. An export's is not known before it is made, so its
// last version stands in for it.
func (w Write) size() int64 {
	if w.Item.Kind == tree.Doc {
		return max(w.Replaces.Size, w.From.Size)
	}
	return w.Item.Size
}

// Make compares the layout with the volume. The ledger must have learned the
// files that Doubts named.
func Make(in Input) *Plan {
	p := &Plan{want: in.Want, Skips: slices.Clone(in.Want.Skips), Adopted: tree.Ledger{}, blocked: map[string]bool{}}
	extra := sortExtras(in)
	p.Stale, p.Files, p.Bytes, p.RemoveDirs = extra.stale, extra.files, extra.bytes, extra.goingDirs
	p.placeDirs(in, extra)
	p.placeFiles(in, extra)
	slices.SortFunc(p.Writes, func(a, b Write) int { return strings.Compare(a.Path, b.Path) })
	p.Deletes = pairMoves(p.Writes, extra.goingFiles, in.Ledger)
	for _, w := range p.Writes {
		if w.From.Size > 0 {
			p.Kept++
		}
	}
	slices.SortFunc(p.Skips, func(a, b result.Skip) int { return strings.Compare(a.Path, b.Path) })
	return p
}

// Changes yields every change to a file.
func (p *Plan) Changes() iter.Seq[result.Change] {
	return func(yield func(result.Change) bool) {
		for _, w := range p.Writes {
			if !yield(w.Change()) {
				return
			}
		}
		for _, d := range p.Deletes {
			if !yield(result.Change{Action: result.Delete, Path: d.Path}) {
				return
			}
		}
	}
}

// ChangesFiles reports whether any file is written or deleted.
func (p *Plan) ChangesFiles() bool { return len(p.Writes)+len(p.Deletes) > 0 }

// After measures the mirror as the plan would leave it.
func (p *Plan) After() (files, bytes int64) {
	files, bytes = p.Files, p.Bytes
	for _, w := range p.Writes {
		files, bytes = files+1, bytes+w.size()
		if w.Replaces.Type == tree.File {
			files, bytes = files-1, bytes-w.Replaces.Size
		}
		if w.From.Path != "" {
			files, bytes = files-1, bytes-w.From.Size
		}
	}
	for _, d := range p.Deletes {
		files, bytes = files-1, bytes-d.Size
	}
	return files, bytes
}

// Mirrors reports whether the plan keeps the file at path equal to Drive.
func (p *Plan) Mirrors(path string) bool {
	return p.want.Item(path) != nil && !p.blocked[path] && !p.blocked[tree.Parent(path)]
}

// Skip takes a write out of the mirror, because Drive refuses it for good.
func (p *Plan) Skip(w Write, why string) {
	p.block(w.Path, why)
	p.Mirrored--
	if w.HasOldCopy() {
		p.Stale++
	}
}

// Departures yields each path that goes, with the nearest directory that stays.
// Only the folders behind that directory can confirm that the path is gone.
func (p *Plan) Departures() iter.Seq2[string, string] {
	paths := slices.Clone(p.RemoveDirs)
	for change := range p.Changes() {
		if change.Action == result.Delete {
			paths = append(paths, change.Path)
		} else if change.From != "" {
			paths = append(paths, change.From)
		}
	}
	return func(yield func(path, witness string) bool) {
		for _, path := range paths {
			witness := tree.Parent(path)
			for witness != "" && p.want.Dirs[witness] == nil {
				witness = tree.Parent(witness)
			}
			if !yield(path, witness) {
				return
			}
		}
	}
}

// Touched returns the existing directories that the plan changes, sorted.
func (p *Plan) Touched(disk tree.Disk) []string {
	var dirs []string
	touch := func(path string) {
		if dir := tree.Parent(path); dir == "" || disk[dir].Type == tree.Directory {
			dirs = append(dirs, dir)
		}
	}
	for path := range p.Departures() {
		touch(path)
	}
	for _, w := range p.Writes {
		touch(w.Path)
	}
	for _, dir := range p.MakeDirs {
		touch(dir.Path)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
