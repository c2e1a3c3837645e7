package ports

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// Supervisor answers the calls of one sandbox.
type Supervisor struct {
	listener int
	stop     int // an eventfd, to which Close writes
	serving  sync.WaitGroup

	mu     sync.Mutex
	claims []int             // the descriptors that hold them
	own    map[uint16]bool   // the ports that it has claimed
	moved  map[uint16]uint16 // the real port, by the one that the sandbox asked for
}

// Supervise takes over the listener of a port filter, and answers on it until Close.
func Supervise(listener int) (*Supervisor, error) {
	stop, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(listener))
	}
	// A call waits for less time if tewake runs on the caller's processor. Before Linux 6.6 it cannot.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	s := &Supervisor{listener: listener, stop: stop, own: map[uint16]bool{}, moved: map[uint16]uint16{}}
	s.serving.Go(s.serve)
	return s, nil
}

// Close frees the sandbox's ports for others. Its processes must have ended.
func (s *Supervisor) Close() {
	_, _ = unix.Write(s.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // an eventfd takes any count but zero
	s.serving.Wait()
	for _, claim := range s.claims {
		_ = unix.Close(claim)
	}
	_ = unix.Close(s.stop)
	_ = unix.Close(s.listener)
}

func (s *Supervisor) serve() {
	for {
		polled := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}, {Fd: int32(s.stop), Events: unix.POLLIN}}
		_, _ = unix.Poll(polled, -1) // a signal leaves no event, and the wait starts again
		if polled[0].Revents&unix.POLLHUP != 0 || polled[1].Revents != 0 {
			return
		}
		if polled[0].Revents&unix.POLLIN == 0 {
			continue
		}
		if c, ok := receive(s.listener); ok {
			// A connect may wait for a server that is itself waiting for an answer.
			s.serving.Go(func() { c.send(s.listener, s.answer(c)) })
		}
	}
}

func (s *Supervisor) answer(c call) answer {
	if c.number == unix.SYS_GETSOCKNAME {
		return s.answerName(c)
	}
	a, ok := c.readAddress()
	switch {
	case !ok || a.port() == 0:
		return proceed
	case c.number == unix.SYS_BIND:
		return c.withSocket(func(socket int) answer { return result(s.bind(socket, a)) })
	}
	return s.answerConnect(c, a)
}

// bind binds a socket to the port that it asks for, unless another sandbox has that.
func (s *Supervisor) bind(socket int, a address) unix.Errno {
	s.mu.Lock()
	defer s.mu.Unlock()
	if actual, isMoved := s.moved[a.port()]; isMoved {
		return bind(socket, a.withPort(actual))
	}
	if s.own[a.port()] {
		return s.bindClaimed(socket, a)
	}
	claim, err := claimToPort(a.port()).take()
	if err != nil {
		errno := bind(socket, a.withPort(0))
		if errno == 0 {
			s.moved[a.port()] = addressOf(socket).port()
		}
		return errno
	}
	if errno := s.bindClaimed(socket, a); errno != 0 {
		_ = unix.Close(claim) // the port may be the user's, whose bind fails for all alike
		return errno
	}
	s.own[a.port()] = true
	s.claims = append(s.claims, claim)
	return 0
}

// bindClaimed binds a socket, and claims it too, by which others know whose it is.
func (s *Supervisor) bindClaimed(socket int, a address) unix.Errno {
	errno := bind(socket, a)
	var stat unix.Stat_t
	if errno != 0 || unix.Fstat(socket, &stat) != nil {
		return errno
	}
	if claim, err := claimToSocket(stat.Ino).take(); err == nil {
		s.claims = append(s.claims, claim)
	}
	return 0
}

func (s *Supervisor) answerConnect(c call, a address) answer {
	s.mu.Lock()
	actual, isMoved := s.moved[a.port()]
	isOwn := s.own[a.port()]
	s.mu.Unlock()
	isContested := isMoved || !isOwn && belongsToSandbox(a.port())
	if !isContested || !a.isThisMachine() {
		return proceed
	}
	return c.withSocket(func(socket int) answer {
		if isMoved {
			return result(connect(socket, a.withPort(actual)))
		}
		return result(unix.ECONNREFUSED)
	})
}

// answerName tells a server that was moved the port that it asked for.
func (s *Supervisor) answerName(c call) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.moved) == 0 {
		return proceed
	}
	return c.withSocket(func(socket int) answer {
		a := addressOf(socket)
		for asked, actual := range s.moved {
			if actual == a.port() && c.writeAddress(a.withPort(asked)) {
				return result(0)
			}
		}
		return proceed
	})
}
