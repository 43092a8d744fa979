package volume

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/drivesync-io/drivesync/internal/result"
	"github.com/drivesync-io/drivesync/internal/tree"
)

// step is one line of a run's journal. It is written before it is carried out,
// so after a kill the last steps may not have been.
type step struct {
	Op   op      `json:"op"`
	Path rawPath `json:"path"`
	// Action is empty for a step that is not a change of its own: a directory,
	// the manifest, or the old place of a moved file.
	Action result.Action `json:"action,omitempty"`
	From   rawPath       `json:"from,omitempty"`
	// Was describes the file that went to the trash, if there was one.
	Was *tree.Record `json:"was,omitempty"`
}

type op string

const (
	opPut    op = "put"
	opRemove op = "remove"
	opMkdir  op = "mkdir"
	opRmdir  op = "rmdir"
)

// rawPath is a path that survives JSON: as a string, or, if it is not UTF-8, as
// {"base64": "…"}.
type rawPath string

type encodedPath struct {
	Base64 []byte `json:"base64"`
}

func (p rawPath) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(p)) {
		return json.Marshal(string(p))
	}
	return json.Marshal(encodedPath{[]byte(p)})
}

func (p *rawPath) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(p)) == nil {
		return nil
	}
	var encoded encodedPath
	err := json.Unmarshal(data, &encoded)
	*p = rawPath(encoded.Base64)
	return err
}
