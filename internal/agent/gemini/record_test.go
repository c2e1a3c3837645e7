package gemini

import "testing"

func TestKeepStoppedWork(t *testing.T) {
	const (
		name    = ".gemini/tmp/work/chats/session-2026-01-01T00-00-12345678.jsonl"
		first   = `{"sessionId":"12345678-a"}` + "\n"
		message = `{"id":"m1","type":"user"}` + "\n"
		removal = `{"$patch":{"removeIds":["m1"]}}` + "\n" + `{"$set":{"lastUpdated":"now"}}` + "\n"
		another = `{"sessionId":"12345678-b"}` + "\n" + message + removal
	)
	for before, want := range map[string]string{
		first + message + removal:                     first + message,
		first + message + removal + message:           first + message + removal + message,
		first + message + removal + message + removal: first + message + removal + message,
		first + message + `{"$rewindTo":"m1"}` + "\n": first + message,
		another: another,
	} {
		_, h := account(t, map[string]string{name: before})
		keepStoppedWork(h, "12345678-a")
		if got := read(t, h.users+"/"+name); got != want {
			t.Errorf("%sbecame\n%s", before, got)
		}
	}
}
