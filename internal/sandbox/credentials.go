package sandbox

import (
	"cmp"
	"path/filepath"
)

// Credentials returns the usual stores of credentials, other than those of coding agents.
// [CopySettings] sees to the files that hold settings too.
func Credentials(getenv func(name string) string) []string {
	home := getenv("HOME")
	config := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	data := cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
	var stores []string
	add := func(folder string, names ...string) {
		for _, name := range names {
			if path := filepath.Join(folder, name); filepath.IsAbs(path) {
				stores = append(stores, path)
			}
		}
	}
	// Keys, passwords and forges.
	add(home, ".ssh", ".gnupg", ".password-store", ".netrc", ".git-credentials", ".git-credential-cache", ".vault-token")
	add(config, "git/credentials", "gh", "hub", "glab-cli", "tea", "op", "sops")
	add(data, "keyrings", "kwalletd")
	// Clouds.
	add(home, ".aws", ".azure", ".kube", ".oci", ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json")
	add(config, "gcloud", "doctl", "rclone", "containers/auth.json")
	// Publishing packages.
	add(home, ".pypirc", ".gem/credentials", ".m2/settings-security.xml", ".hex/hex.config", ".pub-cache/credentials.json")
	add(config, "dart/pub-credentials.json", "dart/pub-tokens.json")
	add(data, "gem/credentials", "uv/credentials", "python_keyring")
	add(cmp.Or(getenv("CARGO_HOME"), filepath.Join(home, ".cargo")), "credentials", "credentials.toml")
	// Browsers' cookies and passwords.
	add(home, ".mozilla")
	add(config, "google-chrome", "chromium", "BraveSoftware", "microsoft-edge")
	add(filepath.Join(home, "Library"), "Cookies", "Application Support/Google/Chrome", "Application Support/Firefox")
	// Stores that a variable has moved.
	for _, name := range []string{"GNUPGHOME", "GH_CONFIG_DIR", "AWS_SHARED_CREDENTIALS_FILE", "CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR", "PASSWORD_STORE_DIR", "NETRC"} {
		add("", getenv(name))
	}
	return stores
}
