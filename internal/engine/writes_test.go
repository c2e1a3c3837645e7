package engine

import (
	"strings"
	"testing"
)

func TestCIDefinitionsAreProtected(t *testing.T) {
	s := &Scope{x: &execution{}}
	s.x.Config.Protect = []string{"deploy"}
	for _, path := range strings.Fields(`deploy/run.sh .github/workflows/ci.yml .github/actions/build/index.js tools/lint/action.yaml action.yml
		.gitea/workflows/a.yml .forgejo/workflows/a.yml .gitlab-ci.yml ci/test.gitlab-ci.yml .gitlab/ci/test.yml .circleci/config.yml
		Jenkinsfile ci/Jenkinsfile.release azure-pipelines.yml ci/azure-pipelines-pr.yaml .buildkite/hooks/pre-command
		.woodpecker.yml .woodpecker/test.yaml bitbucket-pipelines.yml .travis.yml .drone.yml cloudbuild.yaml`) {
		if !s.Protects(path) {
			t.Errorf("%s is not protected", path)
		}
	}
	for _, path := range strings.Fields(`** .github .github/ISSUE_TEMPLATE/bug.md src/workflows/ci.yml src/transaction.yml docs/Jenkins.md`) {
		if s.Protects(path) {
			t.Errorf("%s is protected", path)
		}
	}
}
