package fakedrive

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// object is a JSON object. An *Item in it stands for the file resource.
type object map[string]any

// selection is a parsed "fields" parameter. An empty one selects everything.
type selection []field

type field struct {
	name   string
	within selection
}

// schema holds the fields that a reply can have, and those sent unasked.
type schema struct{ known, unasked string }

func (s schema) selectFields(fields string) (selection, *apiError) {
	if fields = cmp.Or(fields, s.unasked); fields == "" {
		return nil, invalid("The 'fields' parameter is required for this method.")
	}
	known, _ := parseSelection(s.known)
	asked, rest := parseSelection(strings.ReplaceAll(fields, " ", ""))
	if unknown := cmp.Or(rest, asked.outside(known)); unknown != "" {
		return nil, invalid("Invalid field selection " + unknown)
	}
	return asked, nil
}

// parseSelection reads "a,b(c,d),e/f" up to an unmatched parenthesis.
func parseSelection(text string) (fields selection, rest string) {
	all := false
	for {
		var next field
		next, text = parseField(text)
		all = all || next.name == "*"
		if i := fields.index(next.name); i >= 0 {
			fields[i].within = append(fields[i].within, next.within...)
		} else {
			fields = append(fields, next)
		}
		var more bool
		if text, more = strings.CutPrefix(text, ","); !more {
			break
		}
	}
	if all {
		return nil, text
	}
	return fields, text
}

func parseField(text string) (f field, rest string) {
	end := strings.IndexAny(text, ",()/")
	if end < 0 {
		return field{name: text}, ""
	}
	f.name, rest = text[:end], text[end:]
	switch rest[0] {
	case '/':
		var inner field
		if inner, rest = parseField(rest[1:]); inner.name != "*" {
			f.within = selection{inner}
		}
	case '(':
		var closed bool
		f.within, rest = parseSelection(rest[1:])
		if rest, closed = strings.CutPrefix(rest, ")"); !closed {
			f.name += "("
		}
	}
	return f, rest
}

func (s selection) index(name string) int {
	return slices.IndexFunc(s, func(f field) bool { return f.name == name })
}

// outside names a field of s that known lacks.
func (s selection) outside(known selection) string {
	for _, f := range s {
		i := known.index(f.name)
		if i < 0 {
			return cmp.Or(f.name, ",")
		}
		if name := f.within.outside(known[i].within); name != "" {
			return name
		}
	}
	return ""
}

// appendJSON writes the selected parts of a value. It avoids reflection where
// a listing of a million files would feel it.
func appendJSON(b []byte, value any, fields selection) []byte {
	switch v := value.(type) {
	case *Item:
		if len(fields) == 0 {
			fields, _ = parseSelection(fileFields)
		}
		return appendObject(b, v.field, fields)
	case object:
		if len(fields) == 0 {
			for _, name := range slices.Sorted(maps.Keys(v)) {
				fields = append(fields, field{name: name})
			}
		}
		return appendObject(b, func(name string) any { return v[name] }, fields)
	case []*Item:
		return appendArray(b, v, fields)
	case []object:
		return appendArray(b, v, fields)
	case []string:
		return appendArray(b, v, fields)
	case string:
		if !strings.ContainsFunc(v, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
			return append(append(append(b, '"'), v...), '"')
		}
	}
	encoded, _ := json.Marshal(value)
	return append(b, encoded...)
}

func appendObject(b []byte, member func(string) any, fields selection) []byte {
	b = append(b, '{')
	empty := len(b)
	for _, f := range fields {
		if value := member(f.name); value != nil {
			if len(b) > empty {
				b = append(b, ',')
			}
			b = append(append(append(b, '"'), f.name...), `":`...)
			b = appendJSON(b, value, f.within)
		}
	}
	return append(b, '}')
}

func appendArray[T any](b []byte, values []T, fields selection) []byte {
	b = append(b, '[')
	for i, value := range values {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(b, value, fields)
	}
	return append(b, ']')
}
