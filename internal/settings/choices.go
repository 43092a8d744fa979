package settings

// DocsPolicy says what happens to Google Docs, Sheets, Slides and Drawings.
type DocsPolicy string

// The policies for Google Docs.
const (
	DocsExport DocsPolicy = "Export"
	DocsSkip   DocsPolicy = "Skip"
)

// ShortcutPolicy says what happens to Drive shortcuts.
type ShortcutPolicy string

// The policies for shortcuts.
const (
	ShortcutsSkip   ShortcutPolicy = "Skip"
	ShortcutsFollow ShortcutPolicy = "Follow"
)

func (p DocsPolicy) String() string { return string(p) }

func (p ShortcutPolicy) String() string { return string(p) }
