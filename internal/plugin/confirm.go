package plugin

import (
	"bufio"
	"context"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"
)

// confirm takes anything but yes, and no answer at all, as no.
func (a *app) confirm(ctx context.Context, question string) bool {
	a.aside(func(p *page) { p.WriteString(question + " [y/N] ") })
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.streams.In).ReadString('\n')
		answers <- line
	}()
	var answer string
	select {
	case answer = <-answers:
	case <-ctx.Done():
	}
	if !printers.IsTerminal(a.streams.In) || !strings.HasSuffix(answer, "\n") {
		a.note("") // No newline was echoed.
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
