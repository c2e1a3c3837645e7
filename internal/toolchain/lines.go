package toolchain

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// lineBytes is how much of one line of a stream is ever held.
const lineBytes = 16 << 10

// eachLine calls f with each line of r, without its line end. Of a line longer
// than lineBytes, f gets the start.
func eachLine(r io.Reader, f func(line string)) error {
	in := bufio.NewReaderSize(r, lineBytes)
	for continued := false; ; {
		chunk, err := in.ReadSlice('\n')
		if len(chunk) > 0 && !continued {
			f(string(bytes.TrimRight(chunk, "\r\n")))
		}
		continued = errors.Is(err, bufio.ErrBufferFull)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !continued:
			return err
		}
	}
}

// eachWholeLine is eachLine with no bound on a line.
func eachWholeLine(r io.Reader, f func(line string)) error {
	in := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := in.ReadString('\n')
		if line != "" {
			f(strings.TrimRight(line, "\r\n"))
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
