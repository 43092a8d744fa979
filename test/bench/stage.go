package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// A run is repeated up to maxRounds times, while the runs have taken less than
// enough. A first sync is bound by pacing and varies little, so only it may have
// fewer than minRounds.
const (
	minRounds, maxRounds = 3, 5
	enough               = 8 * time.Second
)

// stage is a stand-in Drive that holds one tree, and the mirrors of it.
type stage struct {
	tree     tree
	programs programs
	dir      string
	drive    *fakedrive.Server
	site     *fakedrive.Item
	grant    *fakedrive.Grant
	rounds   int
}

func newStage(shape tree, programs programs, parent string) (*stage, error) {
	s := &stage{tree: shape, programs: programs, dir: filepath.Join(parent, "stage")}
	// Only a first sync comes near the quota; mirrors are planted or warmed at will.
	options := fakedrive.Options{}
	if shape.size > 0 {
		options.Quota = fakedrive.UserQuota
	}
	var err error
	if s.drive, err = fakedrive.Start(options); err != nil {
		return nil, err
	}
	s.site, s.grant = s.drive.SharedFolder("site"), s.drive.Grant(fakedrive.Consent{})
	shape.build(s.site)
	return s, os.Mkdir(s.dir, 0o755)
}

func (s *stage) close() {
	if s != nil {
		s.drive.Close()
		_ = os.RemoveAll(s.dir)
	}
}

// measure returns the run of median time, with the highest peak of them all.
func (s *stage) measure(ctx context.Context, r row, c contender) (figures, error) {
	var runs []figures
	var spent cost
	for len(runs) < maxRounds && (spent.Time < enough || !r.first && len(runs) < minRounds) {
		if err := s.prepare(ctx, r, c); err != nil {
			return figures{}, err
		}
		syscall.Sync() // Nobody pays for another's writes.
		one, err := s.run(ctx, r, c, latency, r.flags)
		if err != nil {
			return figures{}, err
		}
		runs, spent = append(runs, one), cost{spent.Time + one.Time, max(spent.Memory, one.Memory)}
	}
	slices.SortFunc(runs, func(a, b figures) int { return cmp.Compare(a.Time, b.Time) })
	median := runs[len(runs)/2]
	median.Memory = spent.Memory
	return median, s.verify(r, c, median)
}

func (s *stage) prepare(ctx context.Context, r row, c contender) error {
	s.rounds++
	if r.first {
		// A new account has its whole quota.
		s.grant = s.drive.Grant(fakedrive.Consent{Account: fmt.Sprintf("reader-%d@example.com", s.rounds)})
		return os.RemoveAll(s.dest(c))
	}
	_, err := os.Stat(s.dest(c))
	isNew := err != nil
	if isNew && s.tree.size == 0 {
		if err := plant(s.site, s.dest(c)); err != nil {
			return err
		}
	}
	if r.edit == nil && (!isNew || c != ours) {
		return nil
	}
	// The second run of DriveSync lists the changed folders once more, and is then idle.
	for range 2 {
		if _, err := s.run(ctx, r, c, 0, nil); err != nil {
			return err
		}
	}
	if r.edit != nil {
		r.edit(s.site, s.rounds)
	}
	return nil
}

// dest is shared by the rivals, which keep no state.
func (s *stage) dest(c contender) string {
	if c == ours {
		return filepath.Join(s.dir, "ours")
	}
	return filepath.Join(s.dir, "theirs")
}

func (s *stage) run(ctx context.Context, r row, c contender, latency time.Duration, flags []string) (figures, error) {
	// Like a Secret, the conf forgets the access token that rclone saves in it.
	conf := filepath.Join(s.dir, "rclone.conf")
	if err := os.WriteFile(conf, []byte(s.grant.RcloneConf()+"root_folder_id = "+s.site.ID()+"\n"), 0o600); err != nil {
		return figures{}, err
	}
	env := append(s.drive.Env(), "HOME="+s.dir, "PATH="+os.Getenv("PATH"), fmt.Sprint("DRIVESYNC_MEMORY_LIMIT=", r.memoryLimit()))
	s.drive.SetLatency(latency)
	s.drive.TakeUsage()
	spent, err := timed(ctx, env, s.programs.commands(c, conf, s.site.ID(), s.dest(c), flags))
	return figures{spent, s.drive.TakeUsage()}, err
}

// verify keeps a contender from winning by leaving work undone.
func (s *stage) verify(r row, c contender, run figures) error {
	if !r.first && r.edit == nil {
		if run.Bytes > 0 {
			return errors.New("an idle run fetched files")
		}
		return nil
	}
	differences, err := s.site.Compare(s.dest(c))
	if err == nil && len(differences) > 0 {
		err = fmt.Errorf("the mirror differs from Drive: %s", differences[0])
	}
	return err
}
