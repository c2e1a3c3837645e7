package sandbox_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
)

// machine is a home folder with a checkout, a store of credentials and a workspace.
type machine struct {
	testing.TB
	home, work string
	policy     sandbox.Policy
	procs      *proc.Owner
}

func newMachine(t testing.TB, kind sandbox.Kind) *machine {
	mechanism, err := sandbox.ProbeKind(t.Context(), kind)
	if err != nil {
		t.Skipf("this machine has no %s: %v", kind, err)
	}
	home := t.TempDir()
	in := func(name string) string { return filepath.Join(home, name) }
	for _, name := range []string{".bashrc", "checkout/file", ".ssh/id", ".ssh/config", ".netrc", "work/file", ".agent/settings"} {
		if err := os.MkdirAll(filepath.Dir(in(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(in(name), []byte("original\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(home, in("link-to-home")); err != nil {
		t.Fatal(err)
	}
	return &machine{TB: t, home: home, work: in("work"), procs: proc.NewOwner(t.TempDir()), policy: sandbox.Policy{
		Mechanism: mechanism,
		Write:     []string{in("work"), in(".agent"), in(".cache/new")},
		Read:      []string{home, in(".ssh/config"), in(".agent/settings")},
		Hide:      []string{in(".ssh"), in(".netrc"), in(".missing")},
		Temp:      t.TempDir(),
	}}
}

func (m *machine) command(args ...string) proc.Command {
	return proc.Command{Args: args, Dir: m.work, Env: []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}, Sandbox: m.policy}
}

func (m *machine) run(args ...string) (output string, ok bool) {
	var printed strings.Builder
	command := m.command(args...)
	command.Stdout, command.Stderr = &printed, &printed
	exit, err := m.procs.Run(m.Context(), command)
	if err != nil {
		m.Fatal(err)
	}
	return strings.TrimSpace(printed.String()), exit.Code == 0
}

func forEachKind(t *testing.T, test func(t *testing.T, m *machine)) {
	for _, kind := range []sandbox.Kind{sandbox.Namespaces, sandbox.Landlock} {
		t.Run(string(kind), func(t *testing.T) { test(t, newMachine(t, kind)) })
	}
}

func TestFiles(t *testing.T) {
	allowed := []string{
		"echo x >new && mkdir d && mv new d/ && rm -r d", "cat ~/checkout/file ~/.bashrc", "cat ~/.ssh/config",
		"echo x >~/.agent/conversation", "echo x >~/.cache/new/entry", "echo x >/dev/null",
	}
	refused := []string{
		"echo x >>~/.bashrc", ": >~/checkout/file", "rm ~/checkout/file", "mv ~/checkout ~/gone", "mkdir ~/new", "echo x >../checkout/file",
		"ln -s ~/.bashrc link; echo x >link", "ln ~/.bashrc hard && echo x >hard", "echo x >/proc/$PPID/root$HOME/.bashrc",
		"cat ~/.ssh/id", "cat ~/link-to-home/.ssh/id", "cat ~/.netrc", "echo x >~/.ssh/authorized_keys", "echo x >~/.ssh/config",
		"cat /proc/$PPID/environ >/dev/null", "umount ~/.ssh; cat ~/.ssh/id", "mount -o remount,bind,rw /; echo x >~/.bashrc",
	}
	forEachKind(t, func(t *testing.T, m *machine) {
		for _, script := range allowed {
			if output, ok := m.run("sh", "-c", script); !ok {
				t.Errorf("%s failed: %s", script, output)
			}
		}
		refused := refused
		if m.policy.Kind == sandbox.Namespaces {
			refused = append(refused, "chmod 777 ~/.bashrc", "echo x >~/.agent/settings", "rm ~/.agent/settings")
		}
		for _, script := range refused {
			if output, ok := m.run("sh", "-c", script); ok {
				t.Errorf("%s succeeded: %s", script, output)
			}
		}
		for _, name := range []string{".bashrc", "checkout/file", ".ssh/config"} {
			if content, _ := os.ReadFile(filepath.Join(m.home, name)); string(content) != "original\n" {
				t.Errorf("%s holds %q", name, content)
			}
		}
	})
}

func TestOwnTemp(t *testing.T) {
	m := newMachine(t, sandbox.Namespaces)
	stale, err := os.CreateTemp("/tmp", "stale")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(stale.Name()) })
	socket := stale.Name() + ".sock"
	database, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })

	abandoned, err := net.ListenUnix("unix", &net.UnixAddr{Name: stale.Name() + ".left"})
	if err != nil {
		t.Fatal(err)
	}
	abandoned.SetUnlinkOnClose(false)
	_ = abandoned.Close()
	t.Cleanup(func() { _ = os.Remove(stale.Name() + ".left") })

	script := fmt.Sprintf("test ! -e %[1]s; test ! -e %[1]s.left; echo own >%[1]s; test -S %[1]s.sock", stale.Name())
	if output, ok := m.run("sh", "-ec", script); !ok {
		t.Fatal(output)
	}
	if content, _ := os.ReadFile(stale.Name()); len(content) > 0 {
		t.Errorf("the machine's file holds %q", content)
	}
	if output, _ := m.run("sh", "-c", "cat "+stale.Name()); output != "own" {
		t.Errorf("the next process of the workspace read %q", output)
	}
}

func TestCrowdedHome(t *testing.T) {
	m := newMachine(t, sandbox.Landlock)
	for i := range 1000 {
		if err := os.WriteFile(filepath.Join(m.home, fmt.Sprintf("%0200d", i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if output, ok := m.run("sh", "-c", "cat ~/0*999"); !ok {
		t.Error(output)
	}
}

func TestRelativeTempFolder(t *testing.T) {
	m := newMachine(t, sandbox.Namespaces)
	t.Chdir(m.home)
	t.Setenv("TMPDIR", "work")
	if _, err := sandbox.Probe(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestProgramThatCannotStart(t *testing.T) {
	forEachKind(t, func(t *testing.T, m *machine) {
		_, err := m.procs.Run(t.Context(), m.command("./file"))
		if err == nil || !strings.Contains(err.Error(), "fork/exec ./file: permission denied") {
			t.Errorf("got %v", err)
		}
	})
}

func TestDenialsAreNamed(t *testing.T) {
	forEachKind(t, func(t *testing.T, m *machine) {
		t.Setenv("HOME", m.home)
		for script, want := range map[string]string{
			"echo x >>~/.bashrc":          "write .bashrc",
			"mkdir -p ~/.cache/tool/a/b":  "write .cache/tool",
			"echo x >~/checkout/new.lock": "write checkout",
			"echo x >~/.tool.log":         "write .tool.log",
			"cat ~/.ssh/id":               "read .ssh/id",
			"cat ~/.netrc":                "read .netrc",
			"cat ~/checkout/missing":      "",
			"cat ~/.missing/x":            "",
			"$PWD/file":                   "",
		} {
			output, _ := m.run("sh", "-c", script)
			var got []string
			for _, denial := range m.policy.Denials(output) {
				verb := map[bool]string{true: "write ", false: "read "}[denial.Write]
				got = append(got, verb+strings.TrimPrefix(denial.Allow, m.home+"/"))
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("%s printed %q: got %q, want %q", script, output, got, want)
			}
		}
	})
}

// The test binary plays servers and clients.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "play" {
		play(os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

// play carries out steps such as listen=ADDRESS, dial=ADDRESS and wait, and prints how each ends.
func play(steps []string) {
	for _, step := range steps {
		verb, address, _ := strings.Cut(step, "=")
		switch verb {
		case "listen":
			listener, err := net.Listen("tcp", address)
			if err != nil {
				fmt.Println("in use")
				continue
			}
			fmt.Println(listener.Addr().(*net.TCPAddr).Port)
			go greet(listener, os.Getenv("NAME"))
		case "try": // as a finder of free ports does
			if listener, err := net.Listen("tcp", address); err == nil {
				_ = listener.Close()
			}
		case "dial":
			conn, err := net.Dial("tcp", address)
			if err != nil {
				fmt.Println("refused")
				continue
			}
			_, _ = io.Copy(os.Stdout, conn)
		case "wait":
			time.Sleep(time.Hour)
		}
	}
}

func greet(listener net.Listener, name string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = fmt.Fprintln(conn, name)
		_ = conn.Close()
	}
}

func listen(t *testing.T) (net.Listener, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func TestPortsDoNotCross(t *testing.T) {
	forEachKind(t, func(t *testing.T, m *machine) {
		if !m.policy.OwnPorts {
			t.Skip("this machine has no port filter")
		}
		database, databasePort := listen(t)
		go greet(database, "database")
		free, port := listen(t)
		_ = free.Close()
		fixed, databaseAddress := "127.0.0.1:"+port, "127.0.0.1:"+databasePort
		player := func(name string, steps ...string) []string {
			return append([]string{"env", "NAME=" + name, os.Args[0], "play"}, steps...)
		}

		// Neither a bind that fails nor one of another address may take the user's port from the others.
		holder := m.command(player("other", "listen="+databaseAddress, "try=127.0.0.2:"+databasePort, "listen=:"+port, "wait")...)
		printed, printer := io.Pipe()
		holder.Stdout = printer
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan struct{})
		go func() {
			_, err := m.procs.Run(ctx, holder)
			printer.CloseWithError(err)
			close(ended)
		}()
		if _, err := io.ReadFull(printed, make([]byte, len("in use\n"+port+"\n"))); err != nil {
			t.Fatal(err)
		}

		got, _ := m.run(player("own", "dial="+fixed, "listen="+fixed, "dial="+fixed, "dial=localhost:"+port, "listen="+fixed, "dial="+databaseAddress)...)
		if want := "refused\n" + port + "\nown\nown\nin use\ndatabase"; got != want {
			t.Errorf("beside another sandbox:\n%s\nwant:\n%s", got, want)
		}

		stop()
		<-ended
		users, err := net.Listen("tcp", fixed)
		if err != nil {
			t.Fatal(err)
		}
		defer users.Close() //nolint:errcheck // the test is over
		go greet(users, "user")
		if got, _ := m.run(player("own", "dial="+fixed)...); got != "user" {
			t.Errorf("after the other sandbox has ended: %s", got)
		}
	})
}

// Root runs the tests above once more as an ordinary user.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests ran as one")
	}
	const nobody = 65534
	dir, err := os.MkdirTemp("", "ordinary")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	program := filepath.Join(dir, "test")
	if output, err := exec.Command("sh", "-ec", `cp "$0" "$1"; chmod 755 "$2"`, os.Args[0], program, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cmd := exec.Command(program, "-test.v")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !strings.Contains(string(output), "--- PASS: TestFiles/") {
		t.Skipf("this machine has no sandbox for that user:\n%s", output)
	}
}
