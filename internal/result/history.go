package result

import "time"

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
