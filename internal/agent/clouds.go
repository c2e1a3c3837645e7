package agent

import (
	"cmp"
	"path/filepath"

	"github.com/tewake/tewake/internal/proc"
)

// AddAWS lets an agent log in with the user's AWS profile. It may write only the
// tokens that a single sign-on or a role renews.
func (n *Needs) AddAWS(env []string) {
	dir := filepath.Join(FoldersOf(env).Home, ".aws")
	n.Credentials = append(n.Credentials, dir)
	if moved := proc.Getenv(env, "AWS_SHARED_CREDENTIALS_FILE"); moved != "" {
		n.Credentials = append(n.Credentials, moved)
	}
	n.State = append(n.State, Existing(In(dir, "sso/cache", "cli/cache", "login/cache")...)...)
}

// AddGoogleCloud lets an agent log in with the user's application default credentials.
func (n *Needs) AddGoogleCloud(env []string) {
	usual := filepath.Join(FoldersOf(env).Home, ".config/gcloud")
	n.Credentials = append(n.Credentials, cmp.Or(proc.Getenv(env, "CLOUDSDK_CONFIG"), usual))
}

// AddAzure lets an agent log in through the az command, which writes its folder whenever it runs.
func (n *Needs) AddAzure(env []string) {
	usual := filepath.Join(FoldersOf(env).Home, ".azure")
	n.State = append(n.State, Existing(cmp.Or(proc.Getenv(env, "AZURE_CONFIG_DIR"), usual))...)
}
