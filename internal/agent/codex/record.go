package codex

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tewake/tewake/internal/agent/stream"
)

// recordTail is how much of the end of a conversation's file is read.
const recordTail = 2 << 20

// record is what Codex's own file of a conversation says of its latest turn.
// The zero value says nothing.
type record struct {
	total    *tokens
	code     string    // of the error that ended the turn
	status   int       // the HTTP status that came with code
	resetsAt time.Time // when the last of the exhausted limits ends
}

type recordLine struct {
	Type    string `json:"type"`
	Payload struct {
		Type string `json:"type"`
		Info struct {
			Total *tokens `json:"total_token_usage"`
		} `json:"info"`
		Limits struct {
			Primary   window `json:"primary"`
			Secondary window `json:"secondary"`
		} `json:"rate_limits"`
		Error struct {
			Info json.RawMessage `json:"codex_error_info"`
		} `json:"error"`
	} `json:"payload"`
}

type window struct {
	UsedPercent float64 `json:"used_percent"`
	ResetsAt    int64   `json:"resets_at"`
}

// readRecord makes do with what it can read: the file is not a public format.
func readRecord(home, thread string) record {
	sessions := filepath.Join(home, "sessions")
	names, _ := fs.Glob(os.DirFS(sessions), "*/*/*/rollout-*-"+thread+".jsonl")
	if len(names) == 0 {
		return record{}
	}
	file, err := os.Open(filepath.Join(sessions, names[len(names)-1]))
	if err != nil {
		return record{}
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-recordTail, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, recordTail))
	return parseRecord(tail)
}

func parseRecord(data []byte) record {
	var rec record
	for line := range bytes.Lines(data) {
		var l recordLine
		if !stream.Decode(line, &l) || l.Type != "event_msg" {
			continue
		}
		switch p := &l.Payload; p.Type {
		case "task_started":
			rec = record{total: rec.total}
		case "token_count":
			if p.Info.Total != nil {
				rec.total = p.Info.Total
			}
			rec.resetsAt = exhaustedUntil(p.Limits.Primary, p.Limits.Secondary)
		case "task_complete":
			rec.code, rec.status = errorCode(p.Error.Info)
		}
	}
	return rec
}

func exhaustedUntil(windows ...window) time.Time {
	var until time.Time
	for _, w := range windows {
		if reset := time.Unix(w.ResetsAt, 0); w.UsedPercent >= 100 && w.ResetsAt > 0 && reset.After(until) {
			until = reset
		}
	}
	return until
}

// errorCode reads "code" or {"code": {"http_status_code": N}}.
func errorCode(info json.RawMessage) (code string, status int) {
	var detailed map[string]struct {
		Status int `json:"http_status_code"`
	}
	if stream.Decode(info, &detailed) {
		for code, detail := range detailed {
			return code, detail.Status
		}
	}
	_ = json.Unmarshal(info, &code) // any other shape has no code
	return code, 0
}
