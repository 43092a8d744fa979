package settings

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// parsed is a flag whose value has a parser of its own.
type parsed[T fmt.Stringer] struct {
	value *T
	parse func(string) (T, error)
}

func (p parsed[T]) Type() string { return "value" }

func (p parsed[T]) String() string { return (*p.value).String() }

func (p parsed[T]) Set(text string) error {
	value, err := p.parse(text)
	if err == nil {
		*p.value = value
	}
	return err
}

func choice[T interface {
	~string
	fmt.Stringer
}](value *T, options ...T) pflag.Value {
	return parsed[T]{value, func(text string) (T, error) { return oneOf(text, options...) }}
}

// oneOf finds text among the options, in any letter case.
func oneOf[T ~string](text string, options ...T) (T, error) {
	for _, option := range options {
		if strings.EqualFold(strings.TrimSpace(text), string(option)) {
			return option, nil
		}
	}
	return "", fmt.Errorf("use one of %s", join(options, ", "))
}

func join[T ~string](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, separator)
}
