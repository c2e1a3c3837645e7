package opencode

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/redact"
)

// providerKeys are the variables from which OpenCode takes the keys of its usual providers.
// Those that also serve other ends, such as AWS_SECRET_ACCESS_KEY, are left out.
var providerKeys = strings.Fields(`OPENCODE_API_KEY OPENCODE_AUTH_CONTENT ANTHROPIC_API_KEY OPENAI_API_KEY GEMINI_API_KEY
	GOOGLE_API_KEY GOOGLE_GENERATIVE_AI_API_KEY AWS_BEARER_TOKEN_BEDROCK AZURE_API_KEY AZURE_COGNITIVE_SERVICES_API_KEY
	AI_GATEWAY_API_KEY BASETEN_API_KEY CEREBRAS_API_KEY CHUTES_API_KEY COHERE_API_KEY DASHSCOPE_API_KEY DEEPINFRA_API_KEY
	DEEPSEEK_API_KEY FIREWORKS_API_KEY GROQ_API_KEY HELICONE_API_KEY KIMI_API_KEY LLMGATEWAY_API_KEY MINIMAX_API_KEY
	MISTRAL_API_KEY MOONSHOT_API_KEY NEBIUS_API_KEY NVIDIA_API_KEY OLLAMA_API_KEY OPENROUTER_API_KEY PERPLEXITY_API_KEY
	REQUESTY_API_KEY SAMBANOVA_API_KEY SILICONFLOW_API_KEY TOGETHER_API_KEY VENICE_API_KEY XAI_API_KEY ZHIPU_API_KEY`)

// variableReference matches what OpenCode, in settings, replaces with a variable's value.
var variableReference = regexp.MustCompile(`\{env:(\w+)\}`)

// literalKey matches a provider's key that is spelled out in settings.
var literalKey = regexp.MustCompile(`"apiKey"\s*:\s*"[^{"]`)

// needs leaves out the folder of settings, for which shield finds a way.
func needs(env []string) agent.Needs {
	folders := agent.FoldersOf(env)
	data := filepath.Join(folders.Data, program)
	n := agent.Needs{
		State: []string{data, filepath.Join(folders.State, program), filepath.Join(folders.Cache, program)},
		Login: agent.In(data, "auth.json", "mcp-auth.json"),
		Keys:  slices.Clone(providerKeys),
	}
	settings := []byte(proc.Getenv(env, contentVar))
	for _, place := range settingsPlaces(env) {
		for _, path := range agent.In(place.path, place.files...) {
			text, _ := os.ReadFile(path) // most are missing
			settings = append(settings, text...)
			if literalKey.Match(text) {
				n.Login, n.Credentials = append(n.Login, path), append(n.Credentials, path)
			}
		}
	}
	for _, match := range variableReference.FindAllSubmatch(settings, -1) {
		if name := string(match[1]); redact.IsCredential(name) {
			n.Keys = append(n.Keys, name)
		}
	}
	// The model that was last chosen counts, since a turn without a setting takes that.
	recent, _ := os.ReadFile(filepath.Join(folders.State, program, "model.json"))
	choices := slices.Concat(settings, recent)
	if bytes.Contains(choices, []byte(`"amazon-bedrock`)) {
		n.AddAWS(env)
	}
	if bytes.Contains(choices, []byte(`"google-vertex`)) {
		n.AddGoogleCloud(env)
	}
	return n
}
