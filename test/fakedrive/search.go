package fakedrive

import (
	"regexp"
	"slices"
	"strings"
)

// search is a parsed "q" parameter of files.list.
type search struct {
	// parents are the folders that it names.
	parents []string
	matches predicate
}

type predicate func(*Item) bool

var searchToken = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|!=|\w+|\S`)

// parseSearch knows and, or, not, "in parents", name, mimeType and trashed.
func parseSearch(q string) (s search, ok bool) {
	p := &searchParser{tokens: searchToken.FindAllString(q, -1)}
	matches := p.or()
	return search{p.parents, matches}, !p.failed && len(p.tokens) == 0
}

type searchParser struct {
	tokens  []string
	parents []string
	failed  bool
}

func (p *searchParser) or() predicate {
	terms := []predicate{p.and()}
	for p.accept("or") {
		terms = append(terms, p.and())
	}
	return func(it *Item) bool { return slices.ContainsFunc(terms, func(term predicate) bool { return term(it) }) }
}

func (p *searchParser) and() predicate {
	terms := []predicate{p.term()}
	for p.accept("and") {
		terms = append(terms, p.term())
	}
	return func(it *Item) bool {
		return !slices.ContainsFunc(terms, func(term predicate) bool { return !term(it) })
	}
}

func (p *searchParser) term() predicate {
	switch {
	case p.accept("not"):
		inner := p.term()
		return func(it *Item) bool { return !inner(it) }
	case p.accept("("):
		inner := p.or()
		p.expect(")")
		return inner
	case p.accept("trashed"):
		equal, trashed := p.equals(), p.accept("true")
		if !trashed {
			p.expect("false")
		}
		return func(it *Item) bool { return (it.inTrash() == trashed) == equal }
	case p.accept("name"):
		equal, name := p.equals(), p.text()
		return func(it *Item) bool { return strings.EqualFold(it.name, name) == equal }
	case p.accept("mimeType"):
		equal, mimeType := p.equals(), p.text()
		return func(it *Item) bool { return (it.mimeType() == mimeType) == equal }
	}
	id := p.text()
	p.expect("in")
	p.expect("parents")
	if !slices.Contains(p.parents, id) {
		p.parents = append(p.parents, id)
	}
	return func(it *Item) bool { return it.parent.id == id || id == myDriveAlias && it.parent == it.server.myDrive }
}

func (p *searchParser) equals() bool {
	if p.accept("!=") {
		return false
	}
	p.expect("=")
	return true
}

func (p *searchParser) text() string {
	if len(p.tokens) == 0 || len(p.tokens[0]) < 2 || p.tokens[0][0] != '\'' {
		p.failed = true
		return ""
	}
	quoted := p.tokens[0]
	p.tokens = p.tokens[1:]
	return unescape.Replace(quoted[1 : len(quoted)-1])
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

func (p *searchParser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *searchParser) expect(token string) {
	if !p.accept(token) {
		p.failed = true
	}
}
