// Command without runs a program as on a system that lacks some means of confinement:
//
//	without namespaces,mounts,landlock,filter PROGRAM [ARGUMENT...]
//
// It refuses their system calls, as a container's default profile does.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

func main() {
	runtime.LockOSThread() // the refusals hold for this thread, and for the program that it becomes
	program, err := exec.LookPath(os.Args[2])
	if err == nil {
		err = refuse(strings.Split(os.Args[1], ","))
	}
	if err == nil {
		err = syscall.Exec(program, os.Args[2:], os.Environ())
	}
	fmt.Fprintln(os.Stderr, "without:", err)
	os.Exit(125)
}
