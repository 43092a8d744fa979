package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// podMemory is the sync pod's default memory limit.
const podMemory = 512 * mib

// row is one piece of work.
type row struct {
	name, work string
	tree       tree
	// first starts from an empty directory, under Google's quota. Any other
	// row starts from a current mirror.
	first bool
	// edit is made in Drive before each measured run.
	edit func(site *fakedrive.Item, round int)
	// flags and memory are DriveSync's; the default memory limit is podMemory.
	flags  []string
	memory int64

	rivals []contender
	// scaledFrom names the row with a tenth of the files.
	scaledFrom string
	targets    []target
}

func (r row) contenders() []contender { return append([]contender{ours}, r.rivals...) }

func (r row) memoryLimit() int64 { return cmp.Or(r.memory, podMemory) }

var (
	both = []contender{recipe, tuned}
	full = []string{"--full"}

	tenThousand     = tree{files: 10_000, folders: 1000}
	hundredThousand = tree{files: 100_000, folders: 10_000}
	million         = tree{files: 1_000_000, folders: 100_000}
)

// rows that follow each other with one tree share its set-up.
var rows = []row{
	{
		name: "idle-33", work: "Idle, 33 files", tree: tree{files: 33, folders: 4}, rivals: both,
		targets: []target{atMost(requests, 5), within(memory, 0.6, tuned)},
	},
	{
		name: "idle-10k", work: "Idle, 10,000 files in 1,000 folders", tree: tenThousand, rivals: both,
		targets: []target{atMost(requests, 3), within(duration, 1.0/3, tuned)},
	},
	{
		name: "edit-10k", work: "One edit in that tree", tree: tenThousand, rivals: both,
		edit: func(site *fakedrive.Item, round int) {
			site.At("folder-1/folder-11/page-11.html").SetContent(fmt.Sprint("edit ", round))
		},
		targets: []target{atMost(units, 600), within(duration, 0.5, tuned)},
	},
	{
		name: "idle-100k", work: "Idle, 100,000 files in 10,000 folders", tree: hundredThousand, rivals: both,
		targets: []target{atMost(requests, 3), atMost(memory, 128*mib)},
	},
	{
		name: "full-100k", work: "Full listing of that tree", tree: hundredThousand, flags: full,
		targets: []target{atMost(memory, 128*mib)},
	},
	{
		name: "first-1k", work: "First sync, 1,000 files of 4 KiB", tree: tree{files: 1000, folders: 10, size: 4 * kib}, first: true, rivals: both,
		targets: []target{within(duration, 1.1, tuned), atMost(throttled, 0)},
	},
	{
		name: "rename", work: "A folder of 24 MiB renamed", tree: tree{files: 48, folders: 1, size: mib / 2, under: "img"}, rivals: both,
		edit:    func(site *fakedrive.Item, round int) { site.Children()[0].Rename(fmt.Sprint("images-", round)) },
		targets: []target{atMost(fetched, 0)},
	},
	{
		name: "quota", work: "First sync, 5,000 files of 4 KiB", tree: tree{files: 5000, folders: 50, size: 4 * kib}, first: true,
		targets: []target{usesQuota(0.9)},
	},
	{
		name: "large", work: "One file of 2 GiB", tree: tree{files: 1, folders: 1, size: 2 * gib}, first: true, rivals: []contender{flushed},
		targets: []target{within(duration, 1, flushed), atMost(memory, podMemory)},
	},
	{
		name: "idle-1m", work: "Idle, 1,000,000 files in 100,000 folders", tree: million, memory: 2 * gib,
		scaledFrom: "idle-100k", targets: []target{scales(duration), scales(memory)},
	},
	{
		name: "full-1m", work: "Full listing of that tree", tree: million, memory: 2 * gib, flags: full,
		scaledFrom: "full-100k", targets: []target{scales(duration), scales(memory)},
	},
}

// latency is the stand-in's delay before each reply of a measured run.
const latency = 50 * time.Millisecond
