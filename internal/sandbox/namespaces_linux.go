package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// tempFolders are those that every program may write.
var tempFolders = []string{"/tmp", "/var/tmp"}

// enterNamespaces has a process start in a user and a mount namespace, under its own IDs.
func enterNamespaces(attr *syscall.SysProcAttr) (err error) {
	attr.Cloneflags |= unix.CLONE_NEWUSER | unix.CLONE_NEWNS
	if os.Geteuid() != 0 {
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
		return nil
	}
	// Root keeps every ID, since a test may start a database as another user.
	setgroups, _ := os.ReadFile("/proc/self/setgroups") // without the file, the maps below cannot be read either
	attr.GidMappingsEnableSetgroups = string(setgroups) == "allow\n"
	if attr.UidMappings, err = allIDs("/proc/self/uid_map"); err != nil {
		return err
	}
	attr.GidMappings, err = allIDs("/proc/self/gid_map")
	return err
}

// allIDs maps each ID of this process's own namespace to itself.
func allIDs(mapFile string) ([]syscall.SysProcIDMap, error) {
	content, err := os.ReadFile(mapFile)
	if err != nil {
		return nil, err
	}
	var ranges []syscall.SysProcIDMap
	for line := range strings.Lines(string(content)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err != nil {
			return nil, fmt.Errorf("read %s: %w", mapFile, err)
		}
		ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
	}
	return ranges, nil
}

// mountRules returns the mounts that p needs for cmd.
func (p Policy) mountRules(cmd *exec.Cmd) rules {
	// A browser's own sandbox writes to /proc, and shared memory lies in /dev/shm.
	p.Write = slices.Concat(p.Write, []string{"/proc", "/dev/shm"})
	own := p.existingRules()
	all := slices.Clone(own)
	for original, replacement := range p.Copies {
		// Of two rules for one path, that which allows more holds.
		all = append(all, confine.Rule{Path: Resolve(original), Access: confine.ReadOnly, Source: replacement})
	}
	for _, folder := range tempFolders {
		folder = Resolve(folder)
		if p.Temp == "" || own.ruleFor(folder).Access == confine.Writable { // the user shares it
			continue
		}
		if _, err := os.Stat(folder); err == nil {
			all = append(all, confine.Rule{Path: folder, Access: confine.Writable, Source: p.Temp})
			all = append(all, keptInSight(folder, own, cmd)...)
		}
	}
	var needed rules
	for _, rule := range all.sorted() {
		above := needed.ruleFor(rule.Path)
		if rule.Access != above.Access || rule.Source != "" || above.Source != "" {
			needed = append(needed, rule)
		}
	}
	return needed
}

// keptInSight returns the entries of a temporary folder that a process needs although
// it gets another folder there. They are the sockets of servers, such as a database's,
// and those that hold a read-only path, the program, or a path that it is given.
func keptInSight(folder string, own rules, cmd *exec.Cmd) rules {
	isNamed := map[string]bool{".X11-unix": true}
	for _, path := range pathsNamedBy(cmd, own, folder) {
		if below, ok := strings.CutPrefix(path, folder+"/"); ok {
			name, _, _ := strings.Cut(below, "/")
			isNamed[name] = true
		}
	}
	entries, _ := os.ReadDir(folder) // one that cannot be listed has nothing to keep
	var kept rules
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if (isNamed[entry.Name()] || entry.Type() == fs.ModeSocket && isServed(path)) && own.ruleFor(path).Path != path {
			kept = append(kept, confine.Rule{Path: path, Access: confine.ReadOnly})
		}
	}
	return kept
}

// isServed tells the socket of a running server from one that was left behind, which a
// process may want to replace.
func isServed(socket string) bool {
	table, _ := os.ReadFile("/proc/net/unix") // without it, none is known
	return strings.Contains(string(table), " "+socket+"\n")
}

// pathsNamedBy returns what may be paths in a command and in its read-only rules, and
// the targets of the programs that it finds as links in a temporary folder.
func pathsNamedBy(cmd *exec.Cmd, own rules, temp string) []string {
	paths := append([]string{cmd.Path, Resolve(cmd.Path)}, cmd.Args...)
	for _, rule := range own {
		if rule.Access == confine.ReadOnly {
			paths = append(paths, rule.Path)
		}
	}
	for _, variable := range cmd.Env {
		name, value, _ := strings.Cut(variable, "=")
		if name == "TMPDIR" { // whose neighbours are other workspaces'
			continue
		}
		for _, path := range filepath.SplitList(value) {
			paths = append(paths, path)
			if name == "PATH" && Contains(temp, path) {
				paths = append(paths, linkTargets(path)...)
			}
		}
	}
	return paths
}

func linkTargets(folder string) []string {
	entries, _ := os.ReadDir(folder) // PATH may name one that is missing
	var targets []string
	for _, entry := range entries {
		if target, err := os.Readlink(filepath.Join(folder, entry.Name())); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}
