package forge

import "time"

// ErrorKind says what can be done about an Error.
type ErrorKind string

// The kinds of error.
const (
	Auth      ErrorKind = "auth"      // the token is wrong, has expired or lacks a right
	Limit     ErrorKind = "limit"     // a rate limit; ask again at Until
	Transient ErrorKind = "transient" // the network or the server; a write may have happened
	Refused   ErrorKind = "refused"   // asking again will not help
)

// Error is a request that failed. Its message gives the forge's own reason.
type Error struct {
	Kind    ErrorKind
	Message string
	Until   time.Time // of a Limit
}

func (e *Error) Error() string { return e.Message }
