// Package build says which build of DriveSync is running.
package build

import "runtime/debug"

// Version returns stamp, which the linker sets in a release. `go install` sets
// none, but records the module's version.
func Version(stamp string) string {
	if info, ok := debug.ReadBuildInfo(); stamp == "dev" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return stamp
}
