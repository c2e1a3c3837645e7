package opencode

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// entry is a line of OpenCode's log, reduced to what tewake reads. Text of the
// model's appears there only in quoted values, so it cannot pass for an entry.
type entry struct {
	message, session, agent, server, err string
}

var logField = regexp.MustCompile(`([^\s=]+)=("(?:[^"\\]|\\.)*"|\S*)`)

func parseEntry(line []byte) (e entry, ok bool) {
	if !bytes.HasPrefix(line, []byte("timestamp=")) {
		return e, false
	}
	fields := map[string]*string{"message": &e.message, "session.id": &e.session, "agent": &e.agent, "key": &e.server}
	for _, match := range logField.FindAllSubmatch(line, -1) {
		key, value := string(match[1]), string(match[2])
		if strings.HasPrefix(value, `"`) {
			_ = json.Unmarshal(match[2], &value) // what does not decode stays quoted
		}
		switch field := fields[key]; {
		case field != nil:
			*field = value
		case key == "error", key == "error.error", key == "error.error.message":
			e.err = strings.TrimPrefix(value, "AI_APICallError: ")
		}
	}
	return e, true
}

// The messages of the entries that tewake follows.
const (
	logStep       = "loop"         // a session is about to take a step
	logRequest    = "stream"       // a request is sent
	logFailed     = "stream error" // it failed; neither the status nor the wait is logged
	logProcess    = "process"      // a step begins, or has failed for good
	logEnd        = "exiting loop" // a session has answered
	logDeadServer = "server unavailable"
)
