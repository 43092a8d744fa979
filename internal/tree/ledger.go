package tree

// Ledger says what the files on the volume contain, by path.
type Ledger map[string]Record

// Trusted returns the record for path, if the file has not changed since.
func (l Ledger) Trusted(path string, stamp Stamp) (Record, bool) {
	record, ok := l[path]
	return record, ok && record.Stamp == stamp
}

// Tidy forgets files that are gone, and what it knew of those that changed. It
// reports whether there were any.
func (l Ledger) Tidy(disk Disk) (changed bool) {
	// The path stays on record, so that its size and time alone never vouch for it.
	unknown := Record{Stamp: Stamp{Size: -1}}
	for path, record := range l {
		switch entry := disk[path]; {
		case entry.Type != File:
			delete(l, path)
			changed = true
		case entry.Stamp != record.Stamp && record != unknown:
			l[path], changed = unknown, true
		}
	}
	return changed
}

// Learn takes in the checksum of a file that was just read.
func (l Ledger) Learn(path string, stamp Stamp, sum Checksum) {
	record := l[path]
	if record.MD5 != sum {
		record = Record{MD5: sum}
	}
	record.Stamp = stamp
	l[path] = record
}

// Record is what a file contained when it had this stamp.
type Record struct {
	Stamp
	MD5 Checksum `json:"md5"`
	// Origin and Modified name the Drive item and its version. They are zero
	// for a file that was only read, and is not known to come from Drive.
	Origin   uint64 `json:"origin,string"`
	Modified int64  `json:"modified"`
}

// RecordOf describes a file that holds item's content.
func RecordOf(item *Item, stamp Stamp, sum Checksum) Record {
	return Record{Stamp: stamp, MD5: sum, Origin: item.Origin(), Modified: item.Modified}
}

// Ours reports whether the file came from Drive.
func (r Record) Ours() bool { return r.Origin != 0 }

// Holds reports whether the file has item's present content.
func (r Record) Holds(item *Item) bool {
	if item.Verifiable() {
		return r.MD5 == item.MD5
	}
	return r.Modified == item.Modified && r.Origin == item.Origin()
}

// Doubted returns r with a stamp that no file has, so that the file is read
// before r is believed.
func (r Record) Doubted() Record {
	r.ModTime = -1
	return r
}
