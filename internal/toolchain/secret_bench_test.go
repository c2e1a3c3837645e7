package toolchain

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// BenchmarkSecrets scans the diff that adds a file of 20 MB.
func BenchmarkSecrets(b *testing.B) {
	const size = 20 << 20
	binary := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(binary)
	const code = "\tconst token = await api.session(user, {private: true}) // renewed on access\n"
	source := bytes.Repeat([]byte(code), size/len(code))
	for name, content := range map[string][]byte{"binary": binary, "source": source} {
		patch := append([]byte("diff --git a/f b/f\n@@ -0,0 +1 @@\n+"), bytes.ReplaceAll(content, []byte("\n"), []byte("\n+"))...)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				if found, err := Secrets(bytes.NewReader(patch), func(string) bool { return false }); err != nil || len(found) > 0 {
					b.Fatal(found, err)
				}
			}
		})
	}
}
