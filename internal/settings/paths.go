package settings

import (
	"path"
	"slices"
	"strings"
)

// StateDir is the directory in the destination that holds state and trash.
const StateDir = ".drivesync"

// PathParts splits a slash-separated path, ignoring stray slashes and ".".
func PathParts(p string) []string {
	return slices.DeleteFunc(strings.Split(p, "/"), func(part string) bool { return part == "" || part == "." })
}

// CleanPath writes a path in the mirror as plans do: "./a//b" becomes "a/b".
func CleanPath(p string) string { return path.Join(PathParts(p)...) }

// Requires reports whether the file at path is one of the required files.
func (g Guards) Requires(path string) bool {
	return slices.ContainsFunc(g.RequiredFiles, func(required string) bool { return CleanPath(required) == path })
}

func insideMirror(p string) bool {
	parts := PathParts(p)
	return len(parts) > 0 && !slices.Contains(parts, "..") && !slices.Contains(parts, StateDir)
}
