package gemini

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/sandbox"
)

const settingsFile = "settings.json"

// object is a JSON object whose members are kept as they were written.
type object map[string]json.RawMessage

// stringOrComment matches strings too, so that a // inside one is passed over.
var stringOrComment = regexp.MustCompile(`(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/`)

// readObject reads JSON with comments. A missing file is an empty object.
func readObject(path string) (object, error) { return readObjectFor(sandbox.Policy{}, path) }

// readObjectFor is readObject for a file of which a turn under policy gets a copy.
func readObjectFor(policy sandbox.Policy, path string) (object, error) {
	o := object{}
	data, err := stream.ReadFor(policy, path)
	if err == nil {
		err = json.Unmarshal(stringOrComment.ReplaceAll(data, []byte("$1 ")), &o)
	}
	if err == nil && o == nil {
		err = errors.New("it is not an object")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, stream.Fail(agent.Crash, "%s cannot be read (%v): mend it, as %s would ask you to", path, err, program)
	}
	return o, nil
}

// get returns the member at path, or zero if it is missing or of another type.
func get[T any](o object, path ...string) (value T) {
	if len(path) > 1 {
		return get[T](get[object](o, path[0]), path[1:]...)
	}
	_ = json.Unmarshal(o[path[0]], &value)
	return value
}

// set replaces the member at path, and keeps all around it.
func set[T any](o object, value T, path ...string) {
	if len(path) == 1 {
		o[path[0]], _ = json.Marshal(value) // only strings, lists and objects are set
		return
	}
	inner := object{}
	maps.Copy(inner, get[object](o, path[0]))
	set(inner, value, path[1:]...)
	set(o, inner, path[0])
}

// extend adds to the list at path.
func extend(o object, more []string, path ...string) {
	if len(more) > 0 {
		set(o, append(get[[]string](o, path...), more...), path...)
	}
}

type mcpServer struct {
	URL     string            `json:"httpUrl"`
	Headers map[string]string `json:"headers"`
}

// settingsFor returns the user's settings with what a turn needs. Gemini joins
// their lists to those of the project and of the system.
func settingsFor(req agent.Request, h home, submit agent.Endpoint) (object, error) {
	settings, err := readObjectFor(h.policy, h.usersPath(settingsFile))
	if err != nil {
		return nil, err
	}
	project, err := readObject(filepath.Join(req.Dir, folder, settingsFile))
	if err != nil {
		return nil, err
	}

	if allowed := get[[]string](project, "mcp", "allowed"); len(allowed) > 0 && !slices.Contains(allowed, agent.SubmitServer) {
		return nil, stream.Fail(agent.Crash, "the project's %s keeps %s from tewake's submit tool: add %q to mcp.allowed there",
			filepath.Join(folder, settingsFile), program, agent.SubmitServer)
	}

	var unnamed []string
	for _, file := range []object{settings, project} {
		for _, name := range slices.Sorted(maps.Keys(get[object](file, "mcpServers"))) {
			if name != agent.SubmitServer && !namesServer(req.Tools, name) {
				unnamed = append(unnamed, name)
			}
		}
	}
	extend(settings, unnamed, "mcp", "excluded")
	if len(get[[]string](settings, "mcp", "allowed")) > 0 {
		extend(settings, []string{agent.SubmitServer}, "mcp", "allowed")
	}
	set(settings, mcpServer{submit.URL, map[string]string{"Authorization": "Bearer " + submit.Token}}, "mcpServers", agent.SubmitServer)

	// Named paths replace the user's own folder of policies.
	if len(get[[]string](settings, "policyPaths")) == 0 {
		set(settings, []string{h.path("policies")}, "policyPaths")
	}
	extend(settings, []string{h.path(policyFile)}, "policyPaths")
	if req.Inputs != "" {
		extend(settings, []string{req.Inputs}, "context", "includeDirectories")
	}
	if req.Sandbox.Confines() {
		set(settings, false, "security", "toolSandboxing") // which cannot start inside tewake's sandbox
	}
	// Or any @word in a prompt would bring in a file with that word in its name.
	set(settings, false, "context", "fileFiltering", "enableRecursiveFileSearch")
	return settings, nil
}
