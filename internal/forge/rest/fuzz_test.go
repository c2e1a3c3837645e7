package rest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"testing"
	"time"
)

// A limit's end is stored and waited for, whatever the forge's headers say.
func FuzzReset(f *testing.F) {
	f.Add("Fri, 01 Jan 2027 00:00:00 GMT", "120", "")
	f.Add("", "Fri, 01 Jan 2027 00:10:00 GMT", "")
	f.Add("Fri, 01 Jan 2027 01:00:00 GMT", "-1", "1798765200")
	f.Add("", "", "1798765200000")
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, date, after, at string) {
		got := reset(http.Header{"Date": {date}, "Retry-After": {after}, "X-Ratelimit-Reset": {at}, "X-Ratelimit-Remaining": {"0"}}, now)
		if _, err := json.Marshal(got); err != nil {
			t.Errorf("the limit ends at %v: %v", got, err)
		}
		if seconds, err := strconv.ParseUint(after, 10, 16); err == nil && got.Sub(now) != time.Duration(seconds)*time.Second {
			t.Errorf("Retry-After: %s ends at %v", after, got)
		}
	})
}
