package agent

import "time"

// FailureKind says what to do about a failed turn. It is read from an agent's
// error events or its own records, never from what the model wrote.
type FailureKind string

// The kinds of failure.
const (
	Auth      FailureKind = "auth"      // the user must log in
	Limit     FailureKind = "limit"     // a usage limit holds until it resets
	Transient FailureKind = "transient" // a server error or a stall; try again later
	Offline   FailureKind = "offline"   // no connection to the provider could be made
	Overflow  FailureKind = "overflow"  // the conversation is too long for the model
	Lost      FailureKind = "lost"      // the conversation to continue is unknown
	Timeout   FailureKind = "timeout"   // the turn ran past its time
	Crash     FailureKind = "crash"     // anything else
)

// Failure is a turn that an agent could not take.
type Failure struct {
	Kind     FailureKind `json:"kind"`
	Message  string      `json:"message"`
	ResetsAt time.Time   `json:"resets_at,omitzero"` // of a Limit, if known
}

func (f *Failure) Error() string { return string(f.Kind) + ": " + f.Message }
