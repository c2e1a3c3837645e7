package redact

import (
	"io"
	"strings"
	"sync"
)

// Writer returns a writer that masks what it passes on to w, however the text
// is split into writes. It holds back only an ending that could begin a value,
// so whole lines arrive at once. It is safe for concurrent use. Close writes
// what was held back, and does not close w.
func (m *Masker) Writer(w io.Writer) io.WriteCloser {
	return &writer{masker: m, w: w}
}

type writer struct {
	masker *Masker
	w      io.Writer

	mu   sync.Mutex
	held string // shorter than the longest value
}

func (w *writer) Write(p []byte) (int, error) {
	if err := w.pass(p, true); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error { return w.pass(nil, false) }

func (w *writer) pass(text []byte, more bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	masked, rest := w.masker.matcher().mask(w.held+string(text), more)
	w.held = strings.Clone(rest)
	if masked == "" {
		return nil
	}
	_, err := io.WriteString(w.w, masked)
	return err
}
