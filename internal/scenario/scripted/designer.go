package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tewake/tewake/internal/demo"
)

// designer is a command for parts. It writes the turn's documents as the demo has
// them without their faults, fills in any other outline, and prints the result.
// A role of the design that has no part does the same.
func designer() {
	var req request
	data, err := os.ReadFile(filepath.Join(os.Getenv("WORK"), "requests", strings.ReplaceAll(os.Getenv("STEP"), "/", ".")+".json"))
	if err = cmp.Or(err, json.Unmarshal(data, &req)); err == nil {
		data, err = req.design()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "designer:", err)
		os.Exit(1)
	}
	fmt.Printf("%s", data)
}

func (r request) design() ([]byte, error) {
	result, err := demo.WriteDesign(r.Role, r.Writes, demo.Mended)
	hint := regexp.MustCompile(`<!-- outline: .*`)
	for _, path := range r.Writes {
		if content, _ := os.ReadFile(path); hint.Match(content) { // one that is not due is not there
			err = cmp.Or(err, os.WriteFile(path, hint.ReplaceAll(content, []byte("Scripted.")), 0o666))
		}
	}
	return result, err
}
