package fakedrive

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Intercept calls hook before every reply, until stop is called. The hook may
// edit Drive, block, or return a Fault; the zero Fault lets the reply be. Hooks
// run side by side for different requests. The first Fault wins.
func (s *Server) Intercept(hook func(Request) Fault) (stop func()) {
	h := &s.hooks
	h.mu.Lock()
	defer h.mu.Unlock()
	h.list = append(h.list, &hook)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.list = slices.DeleteFunc(h.list, func(other *func(Request) Fault) bool { return other == &hook })
	}
}

// Fail spoils every reply that matches, until stop is called.
func (s *Server) Fail(match Match, fault Fault) (stop func()) {
	return s.Intercept(func(r Request) Fault {
		if match(r) {
			return fault
		}
		return Fault{}
	})
}

// FailTimes spoils the next n replies that match.
func (s *Server) FailTimes(n int, match Match, fault Fault) (stop func()) {
	var seen atomic.Int64
	return s.Fail(func(r Request) bool { return match(r) && seen.Add(1) <= int64(n) }, fault)
}

// OnRequest calls act once, before the reply to the nth request that matches,
// counting from 1.
func (s *Server) OnRequest(n int, match Match, act func()) (stop func()) {
	var seen atomic.Int64
	return s.Intercept(func(r Request) Fault {
		if match(r) && seen.Add(1) == int64(n) {
			act()
		}
		return Fault{}
	})
}

type hooks struct {
	mu   sync.Mutex
	list []*func(Request) Fault
}

func (h *hooks) run(request Request) Fault {
	h.mu.Lock()
	list := slices.Clone(h.list)
	h.mu.Unlock()
	var first Fault
	for _, hook := range list {
		if fault := (*hook)(request); first == (Fault{}) {
			first = fault
		}
	}
	return first
}
