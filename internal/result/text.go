package result

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

const (
	ellipsis       = "…"
	listedNames    = 3
	listedNameSize = 80
)

// Printable returns a name that is safe to show in a terminal or a message:
// as it is if it is plain, else quoted with its control characters escaped.
func Printable(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return name
	}
	return strconv.QuoteToGraphic(name)
}

// Shorten cuts the middle out of s, so that it has at most limit bytes.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	keep := (limit - len(ellipsis)) / 2
	if keep <= 0 {
		return ""
	}
	return strings.ToValidUTF8(s[:keep], "") + ellipsis + strings.ToValidUTF8(s[len(s)-keep:], "")
}

// List names the first few of names, for a message: "a, b, c, …".
func List(names []string) string {
	shown := make([]string, 0, listedNames+1)
	for _, name := range names[:min(len(names), listedNames)] {
		shown = append(shown, Shorten(Printable(name), listedNameSize))
	}
	if len(names) > listedNames {
		shown = append(shown, ellipsis)
	}
	return strings.Join(shown, ", ")
}

// Size writes a number of bytes: "1.5 MiB". Less than none counts as none.
func Size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

// Plural counts a regular noun: "1 file", "2 files".
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}
