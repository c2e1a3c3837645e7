package terminal

import (
	"context"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/status"
)

type pageKind int

const (
	transcriptPage pageKind = iota
	reportPage
	diffPage
	pageKinds
)

var pageNames = [pageKinds]string{"Transcript", "Report", "Diff"}

// What a page holds is bounded, since a transcript is not.
const (
	mostPassages = 20_000
	mostBytes    = 4_000 // of each
)

// passage is a line of a page before it is wrapped.
type passage struct {
	tone  tone
	text  string
	exact bool // its spaces matter
}

func (p passage) lines(width int) []line {
	if p.exact {
		return p.tone.chop(p.text, width)
	}
	return p.tone.wrap(p.text, width)
}

// bounded drops the earlier half of too many passages.
func bounded(all []passage) (_ []passage, cut bool) {
	if len(all) <= mostPassages {
		return all, false
	}
	return slices.Concat([]passage{{tone: faint, text: "Earlier lines are left out; `tewake logs` has them."}}, all[len(all)-mostPassages/2:]), true
}

// page is a transcript, a report or a diff while it is being read.
type page struct {
	kind  pageKind
	close context.CancelFunc
	grown chan struct{} // closed at the end

	mu    sync.Mutex
	fresh []passage
	count int
	done  bool
}

// grown says that a page has more to take.
type grown struct{ page *page }

func load(ctx context.Context, project Project, run string, step status.Step, kind pageKind) *page {
	p := &page{kind: kind, grown: make(chan struct{}, 1)}
	ctx, p.close = context.WithCancel(ctx)
	read := [pageKinds]func(context.Context, Project, string, status.Step) error{p.readTranscript, p.readReport, p.readDiff}[kind]
	go func() {
		if err := read(ctx, project, run, step); err != nil {
			p.add(passage{tone: bad, text: fault.Explain(err)})
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done = true
		close(p.grown)
	}()
	return p
}

// add is for the goroutine that reads.
func (p *page) add(next passage) {
	if len(next.text) > mostBytes {
		next.text = strings.Clone(strings.ToValidUTF8(next.text[:mostBytes], "")) + "…"
	}
	p.count++
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fresh, _ = bounded(append(p.fresh, next))
	select {
	case p.grown <- struct{}{}:
	default:
	}
}

func (p *page) await() tea.Msg {
	<-p.grown
	return grown{p}
}

func (p *page) take() (fresh []passage, done bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fresh, p.fresh = p.fresh, nil
	return fresh, p.done
}
