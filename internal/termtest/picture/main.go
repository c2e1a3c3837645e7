// Command picture prints a screen of `tewake demo` as SVG. Its argument is a
// scratch folder that holds the binary; scripts/picture-terminal makes one.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tewake/tewake/internal/termtest"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("run scripts/picture-terminal")
	}
	work := os.Args[1]
	demo := exec.Command(filepath.Join(work, "tewake"), "demo")
	demo.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + work, "TMPDIR=" + work}
	terminal, err := termtest.Start(demo, 104, 28)
	if err != nil {
		log.Fatal(err)
	}
	picture, err := terminal.Picture("1 of 3 tasks", "└ scripted  Working on", "^C stop")
	if err = errors.Join(err, terminal.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Print(picture)
}
