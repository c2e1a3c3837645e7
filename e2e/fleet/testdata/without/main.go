// Command without links what carries out turns on one machine, and does not use it.
package main

import (
	"fmt"
	"io"

	"github.com/tewake/tewake/internal/turn"
)

func main() { fmt.Fprint(io.Discard, turn.NewLocal) }
