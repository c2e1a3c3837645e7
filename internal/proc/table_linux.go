package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of start times in /proc, on every architecture.
const clockTick = 10 * time.Millisecond

func now() instant {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &ts) // zero only widens the search
	return instant(time.Duration(ts.Nano()) / clockTick)
}

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
})

// stat is the fields of /proc/PID/stat that follow the program's name.
type stat []string

// Field numbers, as proc(5) counts them.
const (
	statState    = 3
	statParent   = 4
	statSession  = 6
	statThreads  = 20
	statStart    = 22
	statEnvStart = 50
	statEnvEnd   = 51
)

func readStat(pid int) (stat, bool) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	s, ok := parseStat(data)
	return s, ok && err == nil
}

func parseStat(data []byte) (stat, bool) {
	s := stat(strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:])))
	return s, len(s) > statStart-statState
}

func (s stat) number(field int) uint64 {
	if field-statState >= len(s) {
		return 0
	}
	n, _ := strconv.ParseUint(s[field-statState], 10, 64)
	return n
}

// ended is false for a zombie whose other threads still run.
func (s stat) ended() bool {
	return (s[0] == "Z" || s[0] == "X") && s.number(statThreads) <= 1
}

func startOf(pid int) (instant, bool) {
	s, ok := readStat(pid)
	return instant(s.number(statStart)), ok
}

func processes() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if s, ok := readStat(pid); ok && !s.ended() {
			table = append(table, process{
				identity: identity{PID: pid, Start: instant(s.number(statStart))},
				parent:   int(s.number(statParent)),
				session:  int(s.number(statSession)),
			})
		}
	}
	return table, err
}

// environOf returns the environment that a process started with, if it can be
// read. In the middle of an exec it reads as empty, so that is waited out.
func environOf(pid int) []string {
	for range 50 {
		data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil || len(data) > 0 {
			return strings.Split(string(data), "\x00")
		}
		s, ok := readStat(pid)
		if !ok || s.ended() {
			break
		}
		if end := s.number(statEnvEnd); end != 0 && end == s.number(statEnvStart) {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}
