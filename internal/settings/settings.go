// Package settings is what goes into a run. The operator turns a Run into
// arguments and the command turns them back, both through one table of flags.
package settings

import "time"

// Run holds every setting of `drivesync run`.
type Run struct {
	Source      Source
	Destination Destination
	Credentials Credentials
	Guards      Guards
	Notify      Notify
	// BandwidthLimit is in rclone's --bwlimit notation, such as "10M".
	BandwidthLimit string
	Timeout        time.Duration

	// The rest apply to one run, and are never part of a schedule.
	Approve string
	Full    bool
	DryRun  bool

	ResultFile string
}

// Source says what to mirror.
type Source struct {
	// Folder is a link or an ID; see ParseFolder.
	Folder              string
	Path                string
	Include, Exclude    []string
	GoogleDocs          DocsPolicy
	ExportFormats       []string
	Shortcuts           ShortcutPolicy
	FullListingInterval time.Duration
}

// Destination says where the mirror is kept.
type Destination struct {
	Dir            string
	Prune          bool
	TrashRetention time.Duration
	// Manifest is a path inside Dir, or empty for no manifest.
	Manifest string
}

// Credentials says how to sign in to Google.
type Credentials struct {
	// Path is a file, or a directory with a file for each key of a Secret.
	Path             string
	WorkloadIdentity bool
	RcloneRemote     string
	Impersonate      string
}

// Guards are the conditions that a plan must meet.
type Guards struct {
	MaxDelete     DeleteLimit
	MinFiles      int
	RequiredFiles []string
	MinFreeSpace  Space
}

// Notify says who is told about a run.
type Notify struct {
	Targets []Target
	// Name is how notifications call this mirror, such as "web/school-site".
	Name string
	// WarnBefore is how long before the token's end TokenExpiring is sent.
	WarnBefore time.Duration
}

// Defaults returns the settings of a run with no flags. They equal the
// defaults of the DriveSync resource.
func Defaults() Run {
	return Run{
		Source: Source{
			GoogleDocs:          DocsExport,
			ExportFormats:       []string{"docx", "xlsx", "pptx", "svg"},
			Shortcuts:           ShortcutsSkip,
			FullListingInterval: time.Hour,
		},
		Destination: Destination{Prune: true, TrashRetention: 7 * 24 * time.Hour},
		Guards:      Guards{MaxDelete: DeleteLimit{Count: 25}, MinFiles: 1},
		Notify:      Notify{WarnBefore: 48 * time.Hour},
		Timeout:     time.Hour,
	}
}
