package demo

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/designdoc"
)

//go:embed design.txtar
var designScript []byte

// Mended is the attempt from which the script's design has no planned fault.
const Mended = 2

// Documents returns the script's design as it is at an attempt, and each role's
// result as results/ROLE.
func Documents(attempt int) designdoc.Files {
	files := designdoc.Files{}
	for _, file := range txtar.Parse(designScript).Files {
		var content strings.Builder
		for line := range strings.Lines(string(file.Data)) {
			when, rest, _ := strings.Cut(line, ": ")
			if when != "FIRST" && when != "LATER" {
				content.WriteString(line)
			} else if (when == "FIRST") == (attempt < Mended) {
				content.WriteString(rest)
			}
		}
		files[file.Name] = content.String()
	}
	return files
}

// WriteDesign plays a role of the design in the current folder, and returns its
// result. writes are its documents; one that needs no change is left as it is.
func WriteDesign(role string, writes []string, attempt int) (json.RawMessage, error) {
	first, now := Documents(1), Documents(attempt)
	summary := "Nothing here has to change."
	for _, path := range writes {
		name := designdoc.Find(path)
		if ids := designdoc.IDs(path); len(ids) == 1 {
			name = designdoc.DetailOf(ids[0])
		}
		present, err := os.ReadFile(path)
		if err != nil || now[name] == "" || string(present) == designdoc.WithoutHints(string(present)) && (string(present) != first[name] || first[name] == now[name]) {
			continue
		}
		summary = "Wrote " + filepath.Base(path) + "."
		if err := os.WriteFile(path, []byte(now[name]), 0o666); err != nil {
			return nil, err
		}
	}
	if result, ok := now["results/"+role]; ok {
		return json.RawMessage(result), nil
	}
	return fmt.Appendf(nil, `{"summary": %q}`, summary), nil
}
