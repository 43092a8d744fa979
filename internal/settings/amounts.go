package settings

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// DeleteLimit is a count of files, or a percentage of those on the volume.
// At most one field is set.
type DeleteLimit struct {
	Count   int
	Percent float64
}

// ParseDeleteLimit reads "25" or "10%".
func ParseDeleteLimit(text string) (DeleteLimit, error) {
	if percent, ok := parsePercent(text); ok {
		return DeleteLimit{Percent: percent}, nil
	}
	if count, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && count >= 0 {
		return DeleteLimit{Count: count}, nil
	}
	return DeleteLimit{}, errors.New("use a count such as 25 or a percentage such as 10%; 100% allows any number")
}

// Of is the most files that may be deleted from a volume that has this many.
func (l DeleteLimit) Of(files int) int { return l.Count + int(l.Percent*float64(files)/100) }

func (l DeleteLimit) String() string { return formatAmount(int64(l.Count), l.Percent) }

// Space is a number of bytes, or a percentage of a filesystem. At most one
// field is set.
type Space struct {
	Bytes   int64
	Percent float64
}

// ParseSpace reads a size as Kubernetes writes it ("500Mi", "2G") or "10%".
func ParseSpace(text string) (Space, error) {
	if percent, ok := parsePercent(text); ok {
		return Space{Percent: percent}, nil
	}
	if size, err := humanize.ParseBytes(strings.TrimSpace(text)); err == nil && size <= math.MaxInt64 {
		return Space{Bytes: int64(size)}, nil
	}
	return Space{}, errors.New("use a size such as 500Mi or a percentage such as 10%")
}

// Of is the number of bytes on a filesystem of this capacity.
func (s Space) Of(capacity int64) int64 { return s.Bytes + int64(s.Percent*float64(capacity)/100) }

func (s Space) String() string { return formatAmount(s.Bytes, s.Percent) }

func parsePercent(text string) (float64, bool) {
	number, ok := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return percent, ok && err == nil && percent >= 0 && percent <= 100
}

func formatAmount(count int64, percent float64) string {
	if percent > 0 {
		return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
	}
	return strconv.FormatInt(count, 10)
}
