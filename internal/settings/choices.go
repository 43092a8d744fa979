package settings

import (
	"errors"
	"fmt"
	"strings"
)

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

// Event is something that a notification can report.
type Event string

// The events.
const (
	EventChanged       Event = "Changed"
	EventSucceeded     Event = "Succeeded"
	EventTokenExpiring Event = "TokenExpiring"
)

// Target is one receiver of notifications. Its URL is a credential, so it is
// read from a file and never appears in an argument.
type Target struct {
	Events  []Event
	URLFile string
}

func parseTarget(text string) (Target, error) {
	events, file, _ := strings.Cut(text, "=")
	if file == "" {
		return Target{}, errors.New("write EVENTS=FILE, such as Changed,TokenExpiring=/path/to/file-with-the-url")
	}
	target := Target{URLFile: file}
	for name := range strings.SplitSeq(events, ",") {
		event, err := oneOf(name, EventChanged, EventSucceeded, EventTokenExpiring)
		if err != nil {
			return Target{}, err
		}
		target.Events = append(target.Events, event)
	}
	return target, nil
}

func (t Target) String() string { return join(t.Events, ",") + "=" + t.URLFile }

// oneOf finds text among the options, in any letter case.
func oneOf[T ~string](text string, options ...T) (T, error) {
	for _, option := range options {
		if strings.EqualFold(strings.TrimSpace(text), string(option)) {
			return option, nil
		}
	}
	return "", fmt.Errorf("use one of %s", join(options, ", "))
}

func join[T ~string](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, separator)
}
