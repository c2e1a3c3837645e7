// Command scripted is the scenarios' agent, and under other names the commands of its
// parts. It is started thousands of times, and the test binary is slow to start.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func main() {
	switch filepath.Base(os.Args[0]) {
	case "designer":
		designer()
	case "after":
		after()
	default:
		scriptedAgent()
	}
}

// after prints the time after a duration, which date cannot on every system.
func after() {
	d, _ := time.ParseDuration(os.Args[1]) // the scenario's own
	fmt.Println(time.Now().Add(d).UTC().Format(time.RFC3339))
}
