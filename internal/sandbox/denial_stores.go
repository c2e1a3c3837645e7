package sandbox

import (
	"regexp"
	"slices"
	"strings"
)

// A symptom is what tools say when they lack credentials, without naming the file.
type symptom struct {
	// stores holds the ends of the paths in which they may have looked.
	stores string
	// patterns holds their words. Each starts with plain text, which makes the search quick.
	patterns []string
}

func symptomOf(stores string, patterns ...string) symptom { return symptom{stores, patterns} }

var symptoms = []symptom{
	symptomOf(".ssh", `Permission denied \(publickey`, `Host key verification failed`, `Could not open a connection to your authentication agent`),
	symptomOf(".git-credentials git/credentials .netrc gh .gitconfig git/config", `could not read (Username|Password) for '`, `Authentication failed for 'http`),
	symptomOf(".gnupg", `gpg failed to sign`, `gpg: .*No (default )?secret key`),
	symptomOf("gh", `please run: +gh auth login`),

	// A registry may deny that a private package exists.
	symptomOf(".npmrc", `npm (error|ERR!) code (E401|E403|ENEEDAUTH)`, `npm (error|ERR!) 404.*/@[\w.-]+(%2[fF]|/)`),
	symptomOf(".npmrc pnpm/rc pnpm/auth.ini pnpm/config.yaml", `ERR_PNPM_FETCH_40[13]`, `ERR_PNPM_FETCH_404.*/@[\w.-]+(%2[fF]|/)`),
	symptomOf(".npmrc .yarnrc.yml", `Request failed \\*"40[13]`, `YN0041`),
	symptomOf(".npmrc .bunfig.toml", `error: GET \S+ - 40[13]`),
	symptomOf("pip.conf .netrc", `User for [\w.:-]+: `, `401 Error, Credentials not correct`),
	symptomOf("uv.toml uv/credentials .netrc", `lack of valid authentication credentials`),
	symptomOf("pypoetry/auth.toml .netrc", `Authorization error accessing http`),
	symptomOf(".netrc go/env", `reading http\S+: 401 Unauthorized`),
	symptomOf("credentials.toml .cargo/credentials .cargo/config.toml", `no token found( for|, please run)`),
	symptomOf(".m2/settings.xml", `Could not transfer .*(status( code)?: 40[13]|40[13] (Unauthorized|Forbidden))`),
	symptomOf("gradle.properties", `Received status code 40[13] from server`),
	symptomOf("composer/auth.json .composer/auth.json", `URL required authentication`, `Could not authenticate against`),
	symptomOf(".bundle/config", `Authentication is required for `),
	symptomOf("NuGet.Config", `Response status code does not indicate success: 40[13]`),
	symptomOf(".docker/config.json containers/auth.json", `pull access denied`, `no basic auth credentials`),

	symptomOf(".aws", `Unable to locate credentials`, `Could not load credentials from any providers`, `failed to refresh cached credentials`,
		`NoCredentialProviders`, `Unable to load credentials from any of the providers`, `The config profile \(.*\) could not be found`),
	symptomOf("gcloud", `ould not (find|load the) default credentials`, `Your default credentials were not found`, `do not currently have an active account selected`),
	symptomOf(".azure", `Please run ['"]az login`),
	symptomOf(".kube", `The connection to the server localhost:8080 was refused`, `invalid configuration: no configuration has been provided`),
}

// missedStores returns the hidden stores for want of which a process seems to have failed.
func (p Policy) missedStores(output string) []string {
	present := slices.DeleteFunc(slices.Clone(p.Hide), func(path string) bool { return !exists(path) })
	isInOutput := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(output) }
	var missed []string
	for _, s := range symptoms {
		suspects := s.storesAmong(present)
		if len(suspects) > 0 && slices.ContainsFunc(s.patterns, isInOutput) {
			missed = append(missed, suspects...)
		}
	}
	return slices.DeleteFunc(missed, func(store string) bool { return !p.Hides(store) })
}

func (s symptom) storesAmong(paths []string) []string {
	var stores []string
	for ending := range strings.FieldsSeq(s.stores) {
		for _, path := range paths {
			if strings.HasSuffix(path, "/"+ending) {
				stores = append(stores, path)
			}
		}
	}
	return stores
}
