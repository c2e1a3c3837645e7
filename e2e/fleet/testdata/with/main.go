// Command with links a fleet's two ends, and uses neither.
package main

import (
	"fmt"
	"io"

	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/turn"
)

func main() { fmt.Fprint(io.Discard, turn.NewLocal, fleet.Connect, (*fleet.Worker).Serve) }
