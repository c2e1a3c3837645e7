package toolchain

import (
	"bytes"
	"fmt"
	"io"
)

// What is stored of a command's output.
const (
	// MaxLogBytes is the most that is stored whole.
	MaxLogBytes = 4 << 20
	// Of more, the start and the end are kept. They leave room for the note between
	// them, so a log that was cut once is never cut again.
	logStartBytes = 1 << 20
	logEndBytes   = 2 << 20
)

// CapLog returns a writer that passes at most MaxLogBytes on to log. In place of the
// middle of longer output, it says how much is cut, and gives the Excerpt of that.
// The start is passed on at once, and the rest by Close, which does not close log.
// It is not for concurrent use.
func CapLog(log io.Writer) io.WriteCloser { return &cappedLog{log: log} }

type cappedLog struct {
	log     io.Writer
	started int // bytes of the start that have been passed on
	end     []byte

	cutBytes int64
	cut      *io.PipeWriter // to Excerpt; nil until something is cut
	excerpt  chan string
}

func (c *cappedLog) Write(p []byte) (int, error) {
	start := p[:min(len(p), logStartBytes-c.started)]
	if len(start) > 0 {
		n, err := c.log.Write(start)
		c.started += n
		if err != nil {
			return n, err
		}
	}
	c.end = append(c.end, p[len(start):]...)
	if len(c.end) > MaxLogBytes-logStartBytes {
		c.shorten()
	}
	return len(p), nil
}

// shorten cuts the end down to logEndBytes, from the start of a line if one is near.
func (c *cappedLog) shorten() {
	if c.cut == nil {
		r, w := io.Pipe()
		c.cut, c.excerpt = w, make(chan string, 1)
		go func() {
			excerpt, _ := Excerpt(r) // the pipe ends with no error
			c.excerpt <- excerpt
		}()
	}
	n := len(c.end) - logEndBytes
	if n <= 0 {
		return
	}
	n += bytes.IndexByte(c.end[n:n+lineBytes], '\n') + 1
	_, _ = c.cut.Write(c.end[:n]) // Excerpt reads to the end
	c.cutBytes += int64(n)
	c.end = append(c.end[:0], c.end[n:]...)
}

func (c *cappedLog) Close() error {
	if c.cut != nil {
		c.shorten()
		_ = c.cut.Close() // always nil
		_, err := fmt.Fprintf(c.log, "\ntewake: %d bytes are cut here, since a log keeps at most %d MiB. An excerpt of them:\n%s\ntewake: the output goes on:\n",
			c.cutBytes, MaxLogBytes>>20, <-c.excerpt)
		if err != nil {
			return err
		}
	}
	_, err := c.log.Write(c.end)
	c.cut, c.end = nil, nil
	return err
}
