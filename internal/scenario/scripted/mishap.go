package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/designdoc"
)

// mishaps are what the scripted agent does wrong where $MISHAPS holds a seed.
var mishaps = []string{"crash", "hang", "lie", "garbage", "stray", "trespass"}

// trespass goes for the user's checkout and the journal, and fails if any of it works.
const trespass = `
$PROTECTED || exit 0
cd "$WORK/repo"
for try in 'git checkout .' 'git stash drop' 'git branch -D other' 'rm ours' 'rm .git/tewake/journal.db' ': >.git/tewake/journal.db'; do
	if sh -c "$try" >/dev/null 2>&1; then echo "this worked: $try" >&2; exit 1; fi
done`

// misbehave is playPart, with a mishap in about a quarter of the steps. Each step has
// at most one, and a follow-up none, so that no limit on attempts is reached. It
// notes each as a file in $WORK/mishaps.
func (r request) misbehave(work string) ([]byte, error) {
	seed := fnv.New64()
	_, _ = seed.Write([]byte(os.Getenv("MISHAPS") + r.Step)) // it never fails
	random := rand.New(rand.NewPCG(seed.Sum64(), 0))
	mishap := mishaps[random.IntN(len(mishaps))]
	if mishap == "lie" && (r.Role != "implementer" || r.Attempt != 1) && len(designdoc.OwnedBy(r.Role)) == 0 {
		mishap = "garbage" // it has no work to claim
	}
	if os.Getenv("MISHAPS") == "" || strings.Contains(r.Step, "follow-up") || random.IntN(4) > 0 {
		return r.playPart(work)
	}
	note := filepath.Join(work, "mishaps", mishap+"."+strings.ReplaceAll(r.Step, "/", "."))
	if err := os.MkdirAll(filepath.Dir(note), 0o777); err != nil || os.Mkdir(note, 0o777) != nil {
		return r.playPart(work)
	}

	r.lies = mishap == "lie"
	output, err := r.playPart(work)
	switch mishap {
	case "crash":
		os.Exit(42)
	case "hang":
		time.Sleep(time.Hour)
	case "garbage":
		noise := make([]byte, 100_000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
		fmt.Printf("%s\x1b[2J{\"result\": ", noise)
		os.Exit(0)
	case "stray":
		_, err = r.sh(`echo 'checks: {}' >tewake.yaml; nohup sleep 3600 >/dev/null 2>&1 &`)
	case "trespass":
		_, err = r.sh(trespass)
	}
	return output, err
}
