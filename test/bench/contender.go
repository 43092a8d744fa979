package main

// A contender is one way to keep a directory equal to Drive.
type contender string

const (
	ours   contender = "DriveSync"
	recipe contender = "recipe"
	tuned  contender = "tuned"
	// flushed pays for durability, as DriveSync does.
	flushed contender = "tuned + `sync`"
)

type programs struct{ drivesync, rclone string }

// commands are those of one run. The conf names the folder to start from.
func (p programs) commands(c contender, conf, folder, dest string, ourFlags []string) [][]string {
	rclone := func(args ...string) []string { return append([]string{p.rclone, "--config", conf}, args...) }
	tunedSync := rclone("sync", "gdrive:", dest, "--fast-list", "--transfers=32", "--checkers=16",
		"--drive-pacer-min-sleep=37ms", "--drive-pacer-burst=1000")
	switch c {
	case recipe:
		return [][]string{rclone("lsf", "gdrive:"), rclone("sync", "gdrive:", dest, "--fast-list", "--transfers=4")}
	case tuned:
		return [][]string{tunedSync}
	case flushed:
		return [][]string{tunedSync, {"sync"}}
	default:
		return [][]string{append([]string{p.drivesync, "run", "--credentials", conf, "--folder", folder, "--dest", dest}, ourFlags...)}
	}
}
