package plan

import (
	"slices"

	"github.com/drivesync-io/drivesync/internal/tree"
)

// Doubts names the files whose checksum Make needs, because their stamp leaves
// open whether they are current, ours, or the old place of a moved file.
func Doubts(in Input) []string {
	missingSizes := map[int64]bool{}
	for _, file := range in.Want.Files {
		if file.Item.Verifiable() && in.Disk[file.Path].Type != tree.File {
			missingSizes[file.Item.Size] = true
		}
	}
	var doubts []string
	for path, entry := range in.Disk {
		record, recorded := in.Ledger[path]
		if entry.Type != tree.File || recorded && record.Stamp == entry.Stamp {
			continue
		}
		var doubt bool
		switch item := in.Want.Item(path); {
		case recorded && record.Size == entry.Size:
			doubt = true
		case item == nil:
			doubt = in.Prune && missingSizes[entry.Size] && in.Want.covers(path)
		case item.Verifiable():
			doubt = entry.Size == item.Size && (recorded || !entry.DatedAs(item))
		default:
			doubt = !recorded && entry.DatedAs(item)
		}
		if doubt {
			doubts = append(doubts, path)
		}
	}
	slices.Sort(doubts)
	return doubts
}
