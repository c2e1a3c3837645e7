package steps

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestLockConflictsOfOlderJournals(t *testing.T) {
	var got []lockConflict
	if err := json.Unmarshal([]byte(`["go.sum", {"path": "uv.lock", "sides": ["a"]}]`), &got); err != nil {
		t.Fatal(err)
	}
	want := []lockConflict{{Path: "go.sum"}, {Path: "uv.lock", Sides: []string{"a"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
