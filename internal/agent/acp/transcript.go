package acp

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/tewake/tewake/internal/agent/stream"
)

// note is a line that the adapter adds to a transcript. The protocol's own lines
// cannot be described one by one: a message comes a few letters at a time, a
// call in several parts, and a loaded session repeats all that went before.
type note struct {
	Text string `json:"tewake"`
}

func (program) Describe(line []byte) []string {
	var e struct {
		message
		note
	}
	switch {
	case !stream.Decode(line, &e):
	case e.Text != "":
		return []string{e.Text}
	case e.Version != "" && e.Error != nil:
		return []string{"error: " + classify(e.Error).Message}
	case e.Version != "":
		return nil
	}
	return stream.Verbatim(line)
}

// transcript puts notes between the lines of a process. It is safe for concurrent use.
type transcript struct {
	to io.Writer // nil discards

	mu      sync.Mutex
	midLine bool // an oversized line is passing through
	held    bytes.Buffer
	err     error // the first
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.write(p)
	t.midLine = !bytes.HasSuffix(p, []byte("\n"))
	t.release()
	if t.err != nil {
		return 0, t.err
	}
	return len(p), nil
}

func (t *transcript) note(text string) {
	if text == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	encoder := json.NewEncoder(&t.held)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(note{text}) // a string always encodes
	t.release()
}

func (t *transcript) release() {
	if !t.midLine && t.held.Len() > 0 {
		t.write(t.held.Bytes())
		t.held.Reset()
	}
}

func (t *transcript) write(p []byte) {
	if t.to != nil && t.err == nil {
		_, t.err = t.to.Write(p)
	}
}

func (t *transcript) failed() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}
