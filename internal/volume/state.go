package volume

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"

	"github.com/drivesync-io/drivesync/internal/notify"
	"github.com/drivesync-io/drivesync/internal/plan"
	"github.com/drivesync-io/drivesync/internal/settings"
)

// keptPlans is how many blocked plans can wait for approval at once. Drive may
// change between a person's look and their approval.
const keptPlans = 20

// State is what a run leaves for the next, apart from the caches. Later releases
// may add fields, and must not change these.
type State struct {
	plan.Standing
	Notify notify.Memory `json:"notify,omitzero"`
}

// LoadState returns the saved state. A missing or damaged one is that of a
// directory never synced before.
func (v *Volume) LoadState() (State, error) {
	state, _, err := readJSON[State](v, stateFile)
	return state, v.Explain(err)
}

// SaveState stores state durably.
func (v *Volume) SaveState(state State) error {
	err := writeJSON(v, stateFile, state)
	v.flushDir(settings.StateDir)
	return err
}

// Advance stores state for a mirror that is about to change, and so ends the
// offers to approve plans that were made for it as it is.
func (v *Volume) Advance(state *State) error {
	state.Generation = rand.Text()
	if err := v.SaveState(*state); err != nil {
		return err
	}
	return v.root.RemoveAll(plansDir)
}

// offer is a blocked plan that waits for approval.
type offer struct {
	Generation string `json:"generation"`
	plan.Approval
}

// Offer records a blocked plan, so that a later run can be told to approve it.
func (v *Volume) Offer(id string, standing plan.Standing, approval *plan.Approval) error {
	if err := v.root.MkdirAll(plansDir, privateDir); err != nil {
		return err
	}
	others, err := v.readDir(plansDir)
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range others[min(len(others), keptPlans):] {
		err = errors.Join(err, v.root.Remove(plansDir+"/"+old.Name()))
	}
	return errors.Join(err, writeJSON(v, plansDir+"/"+id+".json", offer{standing.Generation, *approval}))
}

var planID = regexp.MustCompile(`^[0-9a-f]+$`)

// Offered returns the plan recorded under id for the mirror as it is, or nil.
func (v *Volume) Offered(id string, standing plan.Standing) *plan.Approval {
	if !planID.MatchString(id) {
		return nil
	}
	if o, found, _ := readJSON[offer](v, plansDir+"/"+id+".json"); found && o.Generation == standing.Generation {
		return &o.Approval
	}
	return nil
}

func readJSON[T any](v *Volume, path string) (value T, found bool, err error) {
	file, err := v.open(path)
	if absent(err) {
		return value, false, nil
	} else if err != nil {
		return value, false, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(file)
	var decoded T
	if err != nil || json.Unmarshal(data, &decoded) != nil {
		return value, false, err
	}
	return decoded, true, nil
}

func writeJSON[T any](v *Volume, path string, value T) error {
	return v.replace(path, privateFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}
