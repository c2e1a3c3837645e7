package scenario

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var viewAddress = regexp.MustCompile(`http://127\.0\.0\.1:(\d+)/\?token=(\w+)`)

// browse asks the view that `start ui` began, and prints the status and the body:
//
//	browse [HEADER:VALUE]... PATH [FIELD=VALUE]...
//
// Fields make it a POST. Of a stream it prints the first event. It sets $PORT and
// $TOKEN, and with no argument does only that.
func browse(ts *testscript.TestScript, _ bool, args []string) {
	address := viewAddress.FindStringSubmatch(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), "out")))
	if address == nil {
		ts.Fatalf("no view has printed its address")
	}
	ts.Setenv("PORT", address[1])
	ts.Setenv("TOKEN", address[2])
	if len(args) == 0 {
		return
	}
	header, fields, method := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, url.Values{}, http.MethodGet
	for ; !strings.HasPrefix(args[0], "/"); args = args[1:] {
		name, value, _ := strings.Cut(args[0], ":")
		header.Set(name, value)
	}
	for _, field := range args[1:] {
		name, value, _ := strings.Cut(field, "=")
		fields.Add(name, value)
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, "http://127.0.0.1:"+address[1]+args[0], strings.NewReader(fields.Encode()))
	ts.Check(err)
	request.Header, request.Host = header, header.Get("Host")
	reply, err := (&http.Client{Timeout: patience}).Do(request)
	ts.Check(err)
	defer reply.Body.Close() //nolint:errcheck // only read

	out, body := ts.Stdout(), bufio.NewReader(reply.Body)
	for line := fmt.Sprintln("status", reply.StatusCode); ; {
		_, _ = io.WriteString(out, line) // a buffer
		if errors.Is(err, io.EOF) || line == "\n" && reply.Header.Get("Content-Type") == "text/event-stream" {
			return
		}
		ts.Check(err)
		line, err = body.ReadString('\n')
	}
}
