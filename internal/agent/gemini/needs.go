package gemini

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

// cloudLogins are the values of security.auth.selectedType that use Google Cloud's credentials.
var cloudLogins = []string{"vertex-ai", "compute-default-credentials", "cloud-shell"}

func needs(env []string) agent.Needs {
	dir := filepath.Join(cmp.Or(proc.Getenv(env, homeVar), agent.FoldersOf(env).Home), folder)
	// The folder is writable as a whole, since its list of projects is locked and replaced there.
	n := agent.Needs{
		State: []string{dir},
		Settings: agent.In(dir, settingsFile, instructionsFile, trustFile,
			"policies", "extensions", "commands", "skills", "agents", "hooks"),
		Login: agent.In(dir, "oauth_creds.json", "gemini-credentials.json", "mcp-oauth-tokens.json", "a2a-oauth-tokens.json", ".env"),
		Keys:  []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"},
	}
	// Gemini reads only the first of these two, so a placeholder for the first would hide the other.
	first, second := filepath.Join(dir, ".env"), filepath.Join(filepath.Dir(dir), ".env")
	if !slices.Equal(agent.Existing(first, second), []string{second}) {
		n.Settings = append(n.Settings, first)
	}
	settings, _ := readObject(filepath.Join(dir, settingsFile)) // a turn reports a file that cannot be read
	login := get[string](settings, "security", "auth", "selectedType")
	if slices.Contains(cloudLogins, login) || proc.Getenv(env, "GOOGLE_GENAI_USE_VERTEXAI") == "true" {
		n.AddGoogleCloud(env)
	}
	return n
}
