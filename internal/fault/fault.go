// Package fault defines the error for what the user can put right.
package fault

import (
	"errors"
	"fmt"
)

// Input is wrong usage, configuration or input, found before anything was
// started. The command line prints both parts and exits 2.
type Input struct {
	Message string `json:"message"` // the cause
	Hint    string `json:"hint"`    // the remedy
}

func (e *Input) Error() string { return e.Message }

// New returns an Input with the given cause. Finish it with Remedy.
func New(format string, args ...any) *Input {
	return &Input{Message: fmt.Sprintf(format, args...)}
}

// Remedy sets what the user should do about e, in sentences, and returns e.
func (e *Input) Remedy(format string, args ...any) error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Explain returns err's text, followed by its remedy if it has one.
func Explain(err error) string {
	if input, ok := errors.AsType[*Input](err); ok && input.Hint != "" {
		return err.Error() + ". " + input.Hint
	}
	return err.Error()
}
