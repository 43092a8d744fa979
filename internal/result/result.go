// Package result is what comes out of a run: the JSON object that becomes the
// pod's termination message, the reasons and exit codes, and the log lines
// that other programs read.
package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// MaxSize bounds an encoded Result. The kubelet shares 12 KiB of termination
// messages among a pod's containers, so this fits beside five injected ones.
const MaxSize = 2048

// Result is the summary of one run.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	Message string  `json:"message"`
	Counts
	// Plan is the ID to approve, when approval lifts the reason.
	Plan string `json:"plan,omitempty"`
	// Token is absent when the run ended before it read its credentials.
	Token    *Token   `json:"token,omitempty"`
	Examples Examples `json:"examples,omitzero"`
}

// Counts are the numbers of a run. A dry or blocked run gives the changes that
// it would have made; any other gives those that it made.
type Counts struct {
	// Files and Bytes measure the mirror as the run left it (for a dry run, as
	// it would be). Both are zero when the run ended before it had a plan.
	Files int64 `json:"files"`
	Bytes int64 `json:"bytes"`

	Added   int64 `json:"added"`
	Updated int64 `json:"updated"`
	Moved   int64 `json:"moved"`
	Deleted int64 `json:"deleted"`

	// Skipped counts Drive items that cannot be mirrored, and Stale the files
	// on the volume that were kept although they cannot be refreshed.
	Skipped int64 `json:"skipped"`
	Stale   int64 `json:"stale"`
}

// Changes is the number of files that were, or would be, changed.
func (c Counts) Changes() int64 { return c.Added + c.Updated + c.Moved + c.Deleted }

// Examples are a few paths of each kind, exactly as they are named on the
// volume: pass them through Printable before showing them.
type Examples struct {
	Added   []string `json:"added,omitempty"`
	Updated []string `json:"updated,omitempty"`
	Deleted []string `json:"deleted,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
}

// Token identifies the credential that a run used, and says when it ends.
type Token struct {
	// Fingerprint is a short one-way hash of the refresh token or key.
	Fingerprint  string       `json:"fingerprint"`
	ExpiresAt    time.Time    `json:"expiresAt,omitzero"`
	ExpirySource ExpirySource `json:"expirySource"`
}

// ExpirySource says how a token's end is known.
type ExpirySource string

// The sources of a token's end, most trusted first.
const (
	// ExpiryFromGoogle is the token endpoint's refresh_token_expires_in.
	ExpiryFromGoogle ExpirySource = "Google"
	// ExpiryFromSecret is the Secret's refresh_token_expires_at.
	ExpiryFromSecret ExpirySource = "Secret"
	// ExpiryAssumed is the operator's estimate. A run never reports it.
	ExpiryAssumed ExpirySource = "AssumedLifetime"
	// ExpiryUnknown is a user's token with no known end.
	ExpiryUnknown ExpirySource = "Unknown"
	// ExpiryNever is a service account or a workload identity.
	ExpiryNever ExpirySource = "Never"
)

// ApproveAdvice ends the message of a run that approval would let through.
func ApproveAdvice(plan string) string {
	return " If this is intended, run again with --approve " + plan
}

// Cause is the message without the advice that only suits a command line, so
// that the operator can give its own.
func (r Result) Cause() string { return strings.TrimSuffix(r.Message, ApproveAdvice(r.Plan)) }

// Encode returns r as JSON of at most MaxSize bytes. To fit, it gives up
// examples first and then the middle of the message, whose end is the advice.
func (r Result) Encode() []byte {
	for {
		data := r.marshal()
		over := len(data) - MaxSize
		if over <= 0 {
			return data
		}
		if !r.Examples.dropOne() {
			r.Message = Shorten(r.Message, len(r.Message)-max(over/6, 8))
		}
	}
}

func (r Result) marshal() []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(r); err != nil {
		// Only a year past 9999 fails to encode, and such a token has no end.
		r.Token = &Token{Fingerprint: r.Token.Fingerprint, ExpirySource: ExpiryUnknown}
		return r.marshal()
	}
	return out.Bytes()
}

// dropOne removes the last path of the longest list, if there is any.
func (e *Examples) dropOne() bool {
	longest := &e.Added
	for _, list := range []*[]string{&e.Updated, &e.Deleted, &e.Skipped} {
		if len(*list) > len(*longest) {
			longest = list
		}
	}
	if len(*longest) == 0 {
		return false
	}
	*longest = (*longest)[:len(*longest)-1]
	return true
}

// Decode reads an encoded Result. Fields from a newer release are ignored.
func Decode(data []byte) (Result, error) {
	var r Result
	if err := json.Unmarshal(data, &r); err != nil {
		return Result{}, fmt.Errorf("not a run's result: %w", err)
	}
	if r.Outcome == "" {
		return Result{}, errors.New("not a run's result: it has no outcome")
	}
	return r, nil
}
