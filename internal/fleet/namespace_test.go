package fleet

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
)

// emptyServer has no activities, and tells in which namespace it was asked for them.
type emptyServer struct {
	workflowservice.UnimplementedWorkflowServiceServer
	asked chan string
}

func (s emptyServer) ListActivityExecutions(_ context.Context, req *workflowservice.ListActivityExecutionsRequest) (*workflowservice.ListActivityExecutionsResponse, error) {
	s.asked <- req.GetNamespace()
	return &workflowservice.ListActivityExecutionsResponse{}, nil
}

func TestTheNamespaceComesFromTemporalsSettings(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "") // which restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	file := filepath.Join(t.TempDir(), "temporal.toml")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, os.WriteFile(file, []byte("[profile.default]\nnamespace = 'from-the-file'\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	server, empty := grpc.NewServer(), emptyServer{asked: make(chan string, 8)}
	workflowservice.RegisterWorkflowServiceServer(server, empty)
	go server.Serve(listener) //nolint:errcheck // the client tells
	defer server.Stop()

	for _, s := range []struct{ name, value, want string }{
		{"TEMPORAL_CONFIG_FILE", file, "from-the-file"},
		{"TEMPORAL_NAMESPACE", "from-the-variable", "from-the-variable"},
	} {
		t.Setenv(s.name, s.value)
		if _, err := Workers(t.Context(), listener.Addr().String(), "/remote.git"); err != nil {
			t.Fatal(err)
		}
		if got := <-empty.asked; got != s.want {
			t.Errorf("with %s the namespace is %q, want %q", s.name, got, s.want)
		}
	}
}
