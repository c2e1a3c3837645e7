package app

import (
	"strings"
	"testing"
)

func TestEveryRoleIsToldItsName(t *testing.T) {
	for _, r := range allRoles() {
		if strings.Count(r.Instructions, "# Your role: ") != 1 || !strings.Contains(r.Instructions, "# Your role: "+r.Name+"\n") {
			t.Errorf("the instructions of %s do not name it, once", r.Name)
		}
	}
}
