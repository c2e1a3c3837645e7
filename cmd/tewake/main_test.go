package main

import (
	"testing"

	"github.com/tewake/tewake/internal/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

func TestScripts(t *testing.T) {
	t.Parallel()
	scenario.Run(t, "testdata/script", nil)
}
