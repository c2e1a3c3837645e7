package stream

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/proc"
)

var proxyVars = []string{"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}

// DirectLoopback returns env with the submit tool's address exempt from any
// proxy, which could not reach it.
func DirectLoopback(env []string) []string {
	if !slices.ContainsFunc(proxyVars, func(name string) bool { return proc.Getenv(env, name) != "" }) {
		return env
	}
	exempt := cmp.Or(proc.Getenv(env, "no_proxy"), proc.Getenv(env, "NO_PROXY"))
	if exempt == "*" {
		return env
	}
	exempt = strings.TrimPrefix(exempt+",127.0.0.1", ",")
	return append(proc.Without(env, "no_proxy", "NO_PROXY"), "no_proxy="+exempt, "NO_PROXY="+exempt)
}
