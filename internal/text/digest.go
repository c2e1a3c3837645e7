package text

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Digest returns a short name for a list of strings. Journals hold digests, so
// the way of making them never changes.
func Digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(fmt.Appendf(nil, "%d:%s", len(part), part))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
