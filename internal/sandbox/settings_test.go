package sandbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/sandbox"
)

// loggedIn is a home folder. Each credential in it is "hunter2", and each line with
// "kept" is a setting that must stay as it is.
const loggedIn = `
-- .npmrc --
registry=https://kept.example.com/
@corp:registry=https://token.example.com:8080/kept
//registry.npmjs.org/:_authToken=hunter2
; //old.example.com/:_authToken = hunter2
//npm.example.com/:_password="hunter2"
_auth=hunter2
//kept.example.com/:_authToken=${NPM_TOKEN}
proxy=http://me:hunter2@proxy.example.com
-- .yarnrc.yml --
npmRegistryServer: "https://kept.example.com"
npmScopes:
  corp: {npmAuthToken: hunter2, npmAlwaysAuth: true}
npmAuthIdent: 'me:hunter2'
-- .bunfig.toml --
[install.scopes]
corp = { token = "hunter2", url = "https://example.com" }
-- .config/pip/pip.conf --
[global]
index-url = https://me%40example.com:p@hunter2@example.com/simple
extra-index-url = https://kept.example.com/simple
-- .config/uv/uv.toml --
index-url = "https://hunter2@example.com/simple"
keyring-provider = "kept"
-- .m2/settings.xml --
<settings>
  <server><id>kept</id>
    <password>
      hunter2
    </password>
    <passphrase><![CDATA[hunter2]]></passphrase>
    <password>${env.kept}</password>
    <configuration><httpHeaders><property><name>Private-Token</name><value>hunter2</value></property></httpHeaders></configuration>
  </server>
  <properties><sonar.token>hunter2</sonar.token></properties>
</settings>
-- .gradle/gradle.properties --
org.gradle.java.home=/kept
android.compat=kept
gpr.key=hunter2
ossrhPassword: hunter2
nexusPass=hunter2
signingKey=-----BEGIN\
  hunter2\
  -----END
org.gradle.jvmargs=-Xmx1g -Dhttp.proxyPassword=hunter2
-- .gradle/init.d/mirror.gradle --
kept
-- .config/composer/auth.json --
{"github-oauth": {"github.com": "hunter2"}}
-- .bundle/config --
---
BUNDLE_MIRROR__ALL: "https://kept.example.com"
BUNDLE_BUILD__PG: "--kept"
BUNDLE_GEMS__EXAMPLE__COM: "me:hunter2"
BUNDLE_HTTPS://GEMS__EXAMPLE__COM/: "hunter2"
-- .nuget/NuGet/NuGet.Config --
<configuration>
  <packageSources><add key="corp" value="https://kept.example.com" /></packageSources>
  <packageSourceCredentials><corp><add key="ClearTextPassword" value="hunter2" /></corp></packageSourceCredentials>
  <apikeys><add key="https://example.com" value="hunter2" /></apikeys>
  <config><add key="http_proxy.password" value="hunter2" /></config>
</configuration>
-- .gitconfig --
[user]
	signingkey = kept
[url "https://me:hunter2@example.com/"]
	insteadOf = https://kept.example.com/
[http]
	extraHeader = Authorization: Bearer hunter2
-- .docker/config.json --
{"auths": {"example.com": {"auth": "hunter2"}},
"currentContext":"kept"
}
`

func newHome(t *testing.T, files string) string {
	home := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(files)), home); err != nil {
		t.Fatal(err)
	}
	return home
}

func copySettings(t *testing.T, policy sandbox.Policy, env ...string) sandbox.Settings {
	settings, err := sandbox.CopySettings(policy, env, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

var underLandlock = sandbox.Policy{Mechanism: sandbox.Mechanism{Kind: sandbox.Landlock}}

func TestCopiesKeepSettingsAndLoseCredentials(t *testing.T) {
	home := newHome(t, loggedIn)
	copies := copySettings(t, underLandlock, "HOME="+home).Copies
	for _, file := range txtar.Parse([]byte(loggedIn)).Files {
		path, isCopied := copies[filepath.Join(home, file.Name)]
		if isCopied != strings.Contains(string(file.Data), "hunter2") {
			t.Errorf("%s: copied is %v", file.Name, isCopied)
		}
		if !isCopied {
			continue
		}
		content, _ := os.ReadFile(path)
		if strings.Contains(string(content), "hunter2") {
			t.Errorf("%s gives up a credential:\n%s", file.Name, content)
		}
		for line := range strings.Lines(string(file.Data)) {
			if strings.Contains(line, "kept") && !strings.Contains(string(content), strings.TrimSpace(line)) {
				t.Errorf("%s has lost %q:\n%s", file.Name, line, content)
			}
		}
	}
}

func TestVariablesLeadToCopiesAndTheirNeighbours(t *testing.T) {
	home := newHome(t, loggedIn+"-- moved/npmrc --\n_authToken=hunter2\nmoved=yes\n")
	env := []string{"HOME=" + home, "npm_config_userconfig=" + home + "/moved/npmrc"}
	settings := copySettings(t, underLandlock, env...)
	env = settings.Env(env)
	for _, c := range []struct {
		variable   sandbox.Variable
		name, want string
	}{
		{sandbox.Variable{Name: "npm_config_userconfig"}, "", "_authToken=\nmoved=yes\n"},
		{sandbox.Variable{Name: "GRADLE_USER_HOME"}, "gradle.properties", "ossrhPassword: \n"},
		{sandbox.Variable{Name: "GRADLE_USER_HOME"}, "init.d/mirror.gradle", "kept"},
		{sandbox.Variable{Name: "MAVEN_OPTS", Option: "-Duser.home="}, ".m2/settings.xml", "<passphrase></passphrase>"},
	} {
		content, err := os.ReadFile(filepath.Join(c.variable.Get(env), c.name))
		if !strings.Contains(string(content), c.want) {
			t.Errorf("%s leads to %q, %v", c.variable.Name, content, err)
		}
	}
	if err := settings.Remove(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(home, ".gradle/init.d/mirror.gradle")); err != nil {
		t.Errorf("after the copies were removed: %v", err)
	}
}

func TestNoCopyOfWhatIsAllowedOrHoldsNoCredential(t *testing.T) {
	home := newHome(t, "-- .npmrc --\n_authToken=hunter2\n-- .yarnrc.yml --\nnpmAuthToken: \"${NPM_TOKEN}\"\n-- .docker/config.json --\n{}\n")
	policy := underLandlock
	policy.Read = []string{home, filepath.Join(home, ".npmrc")}
	if copies := copySettings(t, policy, "HOME="+home).Copies; len(copies) > 0 {
		t.Errorf("copied %q", copies)
	}
}
