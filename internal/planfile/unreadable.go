package planfile

import "github.com/tewake/tewake/internal/fault"

// Unreadable is the error for a document that may be a sound plan, but whose
// tasks could only be guessed. A planner can still read Text.
type Unreadable struct {
	Text  string // the whole document, decoded
	Cause *fault.Input
}

func (e *Unreadable) Error() string { return e.Cause.Error() }
func (e *Unreadable) Unwrap() error { return e.Cause }

func (d *document) unreadable(cause *fault.Input, remedy string) error {
	cause.Hint = remedy
	return &Unreadable{Text: d.content, Cause: cause}
}
