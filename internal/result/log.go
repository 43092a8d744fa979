package result

import "time"

// Line is the "msg" of a JSON log line that other programs may read.
type Line string

// The log lines with a fixed shape. Each has its value under the key of the
// same name: {"msg":"change","change":{"action":"add","path":"a.html"}}.
const (
	// LineChange holds a Change that was made.
	LineChange Line = "change"
	// LinePlanned holds a Change that a dry or blocked run would make.
	LinePlanned Line = "planned"
	// LineSkipped holds a Skip.
	LineSkipped Line = "skipped"
	// LineResult holds the Result, and is the last line.
	LineResult Line = "result"
)

// Action is what happens to a file.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	Move   Action = "move"
	Delete Action = "delete"
)

// Change is one file's part in a run.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// From is the old path of a move.
	From string `json:"from,omitempty"`
}

// Skip is a Drive item that cannot be mirrored.
type Skip struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// HistoryEntry is a run that changed the mirror. `drivesync history --json`
// prints one line: an array of them, newest first.
type HistoryEntry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Added   int64     `json:"added"`
	Updated int64     `json:"updated"`
	Moved   int64     `json:"moved"`
	Deleted int64     `json:"deleted"`
	// TrashBytes is the size of the old versions that are kept for it.
	TrashBytes int64 `json:"trashBytes"`
}

// examples is how many paths of each kind a Result gives.
const examples = 5

// Note counts a change, and keeps its path if it is among the first of its kind.
func (r *Result) Note(change Change) {
	r.Count(change.Action)
	switch change.Action {
	case Add:
		r.Examples.Added = withExample(r.Examples.Added, change.Path)
	case Update:
		r.Examples.Updated = withExample(r.Examples.Updated, change.Path)
	case Delete:
		r.Examples.Deleted = withExample(r.Examples.Deleted, change.Path)
	case Move:
	}
}

// NoteSkip does the same for a skipped item.
func (r *Result) NoteSkip(skip Skip) {
	r.Skipped++
	r.Examples.Skipped = withExample(r.Examples.Skipped, skip.Path)
}

func withExample(paths []string, path string) []string {
	if len(paths) == examples {
		return paths
	}
	return append(paths, path)
}

// Count adds one change to the numbers.
func (c *Counts) Count(action Action) {
	switch action {
	case Add:
		c.Added++
	case Update:
		c.Updated++
	case Move:
		c.Moved++
	case Delete:
		c.Deleted++
	}
}
