//go:build e2e

package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
)

func TestGeminiChatOpensAHeadlessConversation(t *testing.T) {
	h := geminiHarness(t)
	const wanted, later = "WantedConversation", "LaterConversation"
	id := h.play(h.request(), model.Say(wanted)).Conversation.ID
	h.play(h.request(), model.Say(later))
	h.rig.WriteFile(".gemini/trustedFolders.json", fmt.Sprintf(`{%q:"TRUST_FOLDER"}`, h.dir))

	if screen := h.inTerminal(h.agent.Info().Chat(id), wanted); !strings.Contains(screen, wanted) || strings.Contains(screen, later) {
		t.Errorf("the conversation did not open:\n%s", screen)
	}
}
