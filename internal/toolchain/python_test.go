package toolchain

import (
	"slices"
	"strings"
	"testing"
)

// pythonRecipe describes what is detected at the root.
func pythonRecipe(project files) string {
	r := detectPython(folder{files: project.fs(), dir: "."})
	var parts []string
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	add("", strings.ReplaceAll(r.setup, pipInstall, "pip install "))
	add("", strings.ReplaceAll(r.build, pipInstall, "pip install "))
	add("test=", r.test.Run)
	add("lint=", r.lint.Run)
	for _, formatter := range r.format {
		add("format=", formatter.Run)
	}
	add("needs=", strings.Join(slices.Sorted(slices.Values(slices.Concat(r.needs, r.testNeeds, r.lintNeeds))), " "))
	return strings.Join(parts, " | ")
}

func TestPythonCommands(t *testing.T) {
	const (
		project  = "[project]\nname = 'calc'\n"
		function = "def test_sum():\n    assert 1\n"
		class    = "import unittest\n\nclass Sum(unittest.TestCase):\n    def test_sum(self): ...\n"
		lock     = "[[package]]\nname = \"pytest\"\n"
		tox      = "[tox]\nenvlist = py\n[testenv]\ndeps =\n    pytest\n\ncommands = pytest\n"
		ci       = ".github/workflows/ci.yml"
		hooks    = ".pre-commit-config.yaml"
		extras   = "[project.optional-dependencies]\ndev = ['pytest>=8']\ndocs = ['sphinx']\n'a;b' = ['ruff']\n" +
			"[dependency-groups]\ndev = ['ruff']\nlint = [{include-group = 'dev'}]\n"
	)
	for name, tc := range map[string]struct {
		project files
		want    string
	}{
		"no tests":           {files{"pyproject.toml": project}, ""},
		"tests of examples":  {files{"requirements.txt": "", "examples/test_a.py": function}, ""},
		"tests of a service": {files{"requirements.txt": "", "api/pyproject.toml": project, "api/test_a.py": function}, ""},
		"a script":           {files{"requirements.txt": "", "test_connection.py": "print(1)"}, ""},

		"pytest":          {files{"pyproject.toml": project, "tests/test_a.py": function}, "test=pytest | needs=pytest"},
		"pytest settings": {files{"pyproject.toml": "\ufeff[project]\r\n[tool.pytest.ini_options]\r\n"}, "test=pytest | needs=pytest"},
		"not a package":   {files{"setup.cfg": "[tool:pytest]"}, "test=python3 -m pytest | needs=pytest python3"},
		"requirements": {
			files{"requirements.txt": "flask", "requirements-dev.txt": "pytest==8\r\nruff\r\n"},
			"pip install -r requirements.txt -r requirements-dev.txt | test=python3 -m pytest | lint=ruff check . | needs=python3",
		},
		"requirements without pytest": {
			files{"requirements.txt": "flask", "test_a.py": function},
			"pip install -r requirements.txt | test=python3 -m pytest | needs=pytest python3",
		},
		"dependencies": {
			files{"pyproject.toml": project + `dependencies = ["a>=1; os_name == 'posix'", "--index-url=x", "b\n-e c"]
				optional-dependencies = {test = ["pytest", "Calc[fast, test]"], fast = ["numpy"], docs = ["sphinx"]}`},
			`pip install 'a>=1; os_name == "posix"' 'pytest' 'numpy' | test=python3 -m pytest | needs=python3`,
		},
		"src layout": {
			files{"pyproject.toml": project, "src/calc/__init__.py": "", "test_a.py": function},
			`{ python3 -c 'import importlib.util as u; exit(not u.find_spec("calc"))' || pip install -e .; } | test=python3 -m pytest | needs=pytest python3`,
		},
		"src on pytest's path": {
			files{"pyproject.toml": project + "[tool.pytest.ini_options]\npythonpath = 'src'", "src/calc/__init__.py": ""},
			"test=pytest | needs=pytest",
		},
		"extension": {
			files{"setup.py": "setup(ext_modules=[a])", "test_a.py": function},
			"pip install -e . | test=python3 -m pytest | needs=pytest python3",
		},
		"conda": {
			files{"environment.yml": "dependencies:\n  - pytest=8", "requirements.txt": "numpy"},
			"test=python3 -m pytest | needs=pytest python3",
		},

		"uv": {files{"pyproject.toml": project, "uv.lock": lock}, "uv sync --frozen | test=uv run pytest | needs=uv"},
		"uv extras": {
			files{"pyproject.toml": extras, "uv.lock": lock + "\nname = \"ruff\"\n"},
			"uv sync --frozen --extra dev --group lint | test=uv run pytest | lint=uv run ruff check . | needs=uv",
		},
		"uv with an extension": {
			files{"pyproject.toml": project + "[build-system]\nrequires = ['maturin>=1']", "uv.lock": lock},
			"uv sync --frozen --reinstall-package calc | test=uv run pytest | needs=uv",
		},
		"uv without pytest": {
			files{"pyproject.toml": project, "uv.lock": "", "test_a.py": function},
			"uv sync --frozen | test=uv run pytest | needs=pytest uv",
		},
		"poetry": {
			files{"pyproject.toml": "[tool.poetry.group.test]\noptional = true\ndependencies = {pytest = '*'}"},
			"poetry install --no-interaction --with test | test=poetry run pytest | needs=poetry",
		},

		"tox":       {files{"tox.ini": tox}, "test=tox -e py | needs=tox"},
		"tox in CI": {files{"tox.ini": tox, ci: "run: pip install pytest\nrun: python -m tox -e py"}, "test=tox -e py | needs=tox"},
		"tox beside pytest's own settings": {
			files{"tox.ini": tox, "pyproject.toml": "[tool.pytest.ini_options]"},
			"test=python3 -m pytest | needs=pytest python3",
		},
		"tox only for docs": {
			files{"tox.ini": tox, "test_a.py": class, ci: "run: tox -e docs\nrun: pytest"},
			"test=python3 -m pytest | needs=pytest python3",
		},
		"tox unused by CI":  {files{"tox.ini": tox, "test_a.py": class, ci: "run: make ci"}, "test=python3 -m unittest discover | needs=python3"},
		"flake8's settings": {files{"tox.ini": "[flake8]\n[testenv:docs]\ncommands = sphinx-build"}, ""},

		"unittest": {
			files{"setup.py": "", "tests/__init__.py": "", "tests/test_a.py": class},
			"test=python3 -m unittest discover | needs=python3",
		},
		"unittest in folder":  {files{"setup.py": "", "tests/test_a.py": class}, "test=python3 -m unittest discover -s tests | needs=python3"},
		"unittest misses one": {files{"setup.py": "", "tests/test_a.py": class, "tests/deep/test_b.py": class}, ""},
		"mixed styles":        {files{"setup.py": "", "test_a.py": class, "test_b.py": function}, "test=pytest | needs=pytest"},
		"django": {
			files{"setup.cfg": "", "manage.py": "", "a/__init__.py": "", "a/tests.py": class},
			"test=python3 manage.py test --noinput | needs=python3",
		},

		"ruff":         {files{"pyproject.toml": "[tool.ruff.lint]"}, "lint=ruff check . | needs=ruff"},
		"ruff formats": {files{"pyproject.toml": "[tool.ruff.format]"}, `lint=ruff check . | format=ruff format --force-exclude "$@" | needs=ruff`},
		"ruff only formats": {
			files{"pyproject.toml": project + "[tool.ruff]\n[tool.pytest]", ci: "run: ruff format --check"},
			`test=pytest | format=ruff format --force-exclude "$@" | needs=pytest`,
		},
		"black":          {files{"pyproject.toml": project + "[tool.black]\n[tool.pytest]"}, `test=pytest | format=black --quiet "$@" | needs=pytest`},
		"black excludes": {files{"pyproject.toml": project + "[tool.black]\nexclude = 'a'\n[tool.pytest]"}, "test=pytest | needs=pytest"},
		"hook excludes": {
			files{"pyproject.toml": project + "[tool.pytest]", hooks: "repos: [{hooks: [{id: ruff-format, exclude: ^data/}]}]"},
			"test=pytest | needs=pytest",
		},
	} {
		if got := pythonRecipe(tc.project); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, tc.want)
		}
	}
}
