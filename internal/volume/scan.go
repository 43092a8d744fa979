package volume

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/drivesync-io/drivesync/internal/settings"
	"github.com/drivesync-io/drivesync/internal/tree"
)

// scanners directories are read at once, which hides a network volume's latency.
const scanners = 4

// Scan returns everything in the destination. It follows no symlink.
func (v *Volume) Scan(ctx context.Context) (tree.Disk, error) {
	s := &scan{v: v, disk: tree.Disk{}}
	if v.root == nil {
		return s.disk, nil
	}
	s.group.SetLimit(scanners)
	s.group.Go(func() error { return s.read(ctx, "") })
	err := s.group.Wait()
	return s.disk, cmp.Or(ctx.Err(), v.Explain(err))
}

type scan struct {
	v     *Volume
	group errgroup.Group
	mu    sync.Mutex
	disk  tree.Disk
}

func (s *scan) read(ctx context.Context, dir string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	infos, err := s.v.readDir(dir)
	switch isState := func(info fs.FileInfo) bool { return info.Name() == settings.StateDir }; {
	case dir != "" && errors.Is(err, fs.ErrNotExist):
		return nil
	case dir != "" && errors.Is(err, fs.ErrPermission):
		s.note(dir, tree.Entry{Type: tree.Unreadable})
		return nil
	case err != nil:
		return err
	case dir != "" && slices.ContainsFunc(infos, isState):
		s.note(dir, tree.Entry{Type: tree.Foreign})
		return nil
	}
	for _, info := range infos {
		path, entry := tree.Join(dir, info.Name()), entryOf(info)
		s.note(path, entry)
		if entry.Type != tree.Directory {
			continue
		}
		if read := func() error { return s.read(ctx, path) }; !s.group.TryGo(read) {
			if err := read(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) note(path string, entry tree.Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.disk[path] = entry
}

func entryOf(info fs.FileInfo) tree.Entry {
	switch {
	case tree.Reserved(info.Name()):
		return tree.Entry{Type: tree.Foreign}
	case info.IsDir():
		return tree.Entry{Type: tree.Directory}
	case info.Mode().IsRegular():
		return tree.Entry{Type: tree.File, Stamp: stampOf(info)}
	default:
		return tree.Entry{Type: tree.Special}
	}
}

func stampOf(info fs.FileInfo) tree.Stamp {
	return tree.Stamp{Size: info.Size(), ModTime: info.ModTime().UnixNano()}
}
