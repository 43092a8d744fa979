package fakedrive

import (
	"strconv"
	"time"
)

// firstToken keeps a small number, or another program's token, from being valid.
const firstToken = 1000

// changeLog is the account's feed, or a shared drive's. It says only which
// items changed; an entry shows the item as it is when the feed is read.
type changeLog struct {
	// entries has nil where a later entry has taken over.
	entries []*Item
	latest  map[*Item]int
}

func (l *changeLog) add(it *Item) {
	if l.latest == nil {
		l.latest = map[*Item]int{}
	}
	if i, ok := l.latest[it]; ok {
		l.entries[i] = nil
	}
	l.latest[it] = len(l.entries)
	l.entries = append(l.entries, it)
}

// feed is the one log that reports the item: a member of a shared drive hears
// of its items only in the drive's own.
func (it *Item) feed() *changeLog {
	switch drive := it.sharedDrive(); {
	case !it.visible():
		return nil
	case drive.visible():
		return drive.log
	default:
		return &it.server.userLog
	}
}

// record logs the item alone, never what it holds.
func (it *Item) record() {
	if log := it.feed(); log != nil && it.server.silent == 0 {
		log.add(it)
	}
}

func (s *Server) logOf(c *call) (*changeLog, *apiError) {
	drive, failure := s.memberDrive(c)
	if drive != nil {
		return drive.log, nil
	}
	return &s.userLog, failure
}

func (s *Server) startToken(c *call) (object, *apiError) {
	log, failure := s.logOf(c)
	if failure != nil {
		return nil, failure
	}
	return object{"kind": "drive#startPageToken", "startPageToken": strconv.Itoa(firstToken + len(log.entries))}, nil
}

func (s *Server) changes(c *call) (object, *apiError) {
	log, failure := s.logOf(c)
	if failure != nil {
		return nil, failure
	}
	size, failure := s.pageSize(c)
	if failure != nil {
		return nil, failure
	}
	token, _ := strconv.Atoi(c.query.Get("pageToken"))
	at := token - firstToken
	if at < 0 || at > len(log.entries) {
		return nil, invalid("Invalid Value: pageToken")
	}

	var changes []object
	for ; at < len(log.entries) && len(changes) < size; at++ {
		if it := log.entries[at]; it != nil && c.wantsChange(it, log) {
			changes = append(changes, it.changeEntry(log))
		}
	}
	page := object{"kind": "drive#changeList", "changes": changes}
	if at < len(log.entries) {
		page["nextPageToken"] = strconv.Itoa(firstToken + at)
	} else {
		page["newStartPageToken"] = strconv.Itoa(firstToken + at)
	}
	return page, nil
}

func (c *call) wantsChange(it *Item, log *changeLog) bool {
	switch {
	case it.sharedDrive() != nil && !c.allDrives():
		return false
	case it.feed() != log:
		return c.query.Get("includeRemoved") != "false"
	default:
		return !c.flag("restrictToMyDrive") || it.top() == it.server.myDrive
	}
}

func (it *Item) changeEntry(log *changeLog) object {
	removed := it.feed() != log
	entry := object{"kind": "drive#change", "time": time.Now().UTC().Format(timeFormat), "removed": removed}
	if it.log != nil {
		entry["changeType"], entry["driveId"], entry["drive"] = "drive", it.id, object{"id": it.id, "name": it.name}
		return entry
	}
	entry["changeType"], entry["fileId"] = "file", it.id
	if !removed {
		entry["file"] = it
	}
	return entry
}
