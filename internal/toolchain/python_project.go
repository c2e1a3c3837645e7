package toolchain

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"
)

// A pythonProject is what the files of one folder say about its Python.
type pythonProject struct {
	folder
	manifest pyproject
	// lock is the name of uv's or Poetry's lock file, if there is one.
	lock string
	// workflows holds the repository's CI files, without their comments.
	workflows string
	// tests holds the project's test files, relative to its folder.
	tests []string
}

// A pyproject holds the parts of a pyproject.toml that detection reads. A pointer is
// nil if its table is absent.
type pyproject struct {
	Project *struct {
		Name         string
		Dynamic      []string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	// An item of a group is a requirement, or a table that includes another group.
	Groups map[string][]any `toml:"dependency-groups"`
	Build  *struct {
		Requires []string
	} `toml:"build-system"`
	Tool struct {
		Pytest, Tox *struct{}
		Ruff        *struct{ Format *struct{} }
		Black       *struct {
			Exclude       string
			ExtendExclude string `toml:"extend-exclude"`
		}
		Poetry *struct {
			Dev   map[string]any `toml:"dev-dependencies"`
			Group map[string]struct {
				Dependencies map[string]any
			}
		}
	}
}

func readPythonProject(f folder) *pythonProject {
	p := &pythonProject{folder: f}
	_ = toml.Unmarshal([]byte(p.text("pyproject.toml")), &p.manifest) // the tools will say what is wrong
	for _, name := range []string{"poetry.lock", "uv.lock"} {
		if f.has(name) {
			p.lock = name
		}
	}
	p.findTests()
	if len(p.tests) > 0 || f.has("pyproject.toml") {
		p.readWorkflows()
	}
	return p
}

// text returns a file without a byte-order mark and with LF line ends, or "".
func (p *pythonProject) text(name string) string {
	return strings.ReplaceAll(strings.TrimPrefix(p.read(name), "\ufeff"), "\r\n", "\n")
}

// isPackage reports whether pip could install the folder.
func (p *pythonProject) isPackage() bool {
	return p.manifest.Project != nil || p.manifest.Build != nil || p.manifest.Tool.Poetry != nil || p.has("setup.py")
}

// owns reports whether member is a part of this project, whose tests pytest collects from here.
func (p *pythonProject) owns(member folder) bool {
	if !within(member.dir, p.dir) || member.has("uv.lock") || member.has("poetry.lock") {
		return false
	}
	isSupport := slices.Contains([]string{"test", "tests", "doc", "docs"}, path.Base(member.dir))
	return isSupport || p.lock != "" || p.isPackage() || p.configuresPytest()
}

func (p *pythonProject) findTests() {
	isProject := func(f folder) bool {
		return slices.ContainsFunc([]string{"pyproject.toml", "setup.py", "requirements.txt"}, f.has)
	}
	_ = fs.WalkDir(p.files, p.dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == p.dir {
			return nil //nolint:nilerr // what cannot be listed has no tests
		}
		if entry.IsDir() {
			below := folder{files: p.files, dir: name}
			// Only the folder's own name counts, since tests may lie deep below tests/.
			if isAside(entry.Name()) || isProject(below) && !p.owns(below) {
				return fs.SkipDir
			}
		} else if strings.HasSuffix(name, ".py") && named(name, "test_*.py", "*_test.py", "tests.py") {
			p.tests = append(p.tests, strings.TrimPrefix(name, p.dir+"/"))
		}
		return nil
	})
}

var yamlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|[ \t])#.*$`) })

func (p *pythonProject) readWorkflows() {
	root := pythonProject{folder: folder{files: p.files, dir: "."}}
	names, _ := fs.Glob(p.files, ".github/workflows/*.y*ml") // the pattern is sound
	for _, name := range append(names, ".gitlab-ci.yml", ".circleci/config.yml", ".travis.yml", "azure-pipelines.yml") {
		p.workflows += yamlComment().ReplaceAllString(root.text(name), "") + "\n"
	}
}

// hooks returns the pre-commit settings of the repository.
func (p *pythonProject) hooks() string {
	root := pythonProject{folder: folder{files: p.files, dir: "."}}
	return yamlComment().ReplaceAllString(root.text(".pre-commit-config.yaml"), "")
}

// commands returns the files in which the project would call its linter and formatter.
func (p *pythonProject) commands() string {
	return strings.Join([]string{p.workflows, p.hooks(), p.text("Makefile"), p.text("justfile"), p.text("tox.ini"), p.text("pyproject.toml")}, "\n")
}

// hookExcludesFiles reports whether pre-commit keeps some files from the formatter.
func (p *pythonProject) hookExcludesFiles() bool {
	var settings struct {
		Files, Exclude string
		Repos          []struct {
			Hooks []struct{ ID, Files, Exclude string }
		}
	}
	if yaml.Unmarshal([]byte(p.hooks()), &settings) != nil {
		return false
	}
	for _, repo := range settings.Repos {
		for _, hook := range repo.Hooks {
			if hook.ID == "ruff-format" || hook.ID == "black" {
				return settings.Files+settings.Exclude+hook.Files+hook.Exclude != ""
			}
		}
	}
	return false
}

// mentionsTool reports whether content has the name of a tool or of one of its plug-ins.
func mentionsTool(content, tool string) bool {
	isBoundary := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }
	return slices.Contains(strings.FieldsFunc(content, isBoundary), tool)
}

// requiresTool reports whether one of requirements names tool or one of its plug-ins.
func requiresTool(requirements []string, tool string) bool {
	return slices.ContainsFunc(requirements, func(requirement string) bool {
		name := requirementName(requirement)
		return name == tool || strings.HasPrefix(name, tool+"-")
	})
}

var requirementStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]*`) })

// requirementName returns the name in a requirement such as "Py_Test>=8", in its normal form.
func requirementName(requirement string) string {
	name := requirementStart().FindString(strings.TrimSpace(requirement))
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
}

// declares reports whether the project lists tool among what it or its developers need.
func (p *pythonProject) declares(tool string) bool {
	lists := [][]string{p.dependencies(), strings.Fields(p.text("environment.yml"))}
	lists = slices.AppendSeq(lists, maps.Values(p.extras()))
	lists = slices.AppendSeq(lists, maps.Values(p.groups()))
	for _, name := range slices.Concat([]string{"requirements.txt"}, testRequirementFiles) {
		lists = append(lists, strings.Split(p.text(name), "\n"))
	}
	return p.locks(tool) || requiresTool(slices.Concat(lists...), tool)
}

func (p *pythonProject) locks(tool string) bool {
	return p.lock != "" && strings.Contains(p.text(p.lock), "\nname = \""+tool+`"`)
}

func (p *pythonProject) dependencies() []string {
	if p.manifest.Project == nil {
		return nil
	}
	return p.manifest.Project.Dependencies
}

// extras returns the requirements of each extra.
func (p *pythonProject) extras() map[string][]string {
	if p.manifest.Project == nil {
		return nil
	}
	return p.manifest.Project.Extras
}

// groups returns the requirements of each dependency group, Poetry's own included.
func (p *pythonProject) groups() map[string][]string {
	groups := map[string][]string{}
	for name := range p.manifest.Groups {
		groups[name] = p.groupRequirements(name, map[string]bool{})
	}
	if poetry := p.manifest.Tool.Poetry; poetry != nil {
		groups["dev"] = slices.AppendSeq(groups["dev"], maps.Keys(poetry.Dev))
		for name, group := range poetry.Group {
			groups[name] = slices.AppendSeq(groups[name], maps.Keys(group.Dependencies))
		}
	}
	return groups
}

func (p *pythonProject) groupRequirements(name string, seen map[string]bool) []string {
	if seen[name] {
		return nil
	}
	seen[name] = true
	var requirements []string
	for _, item := range p.manifest.Groups[name] {
		switch item := item.(type) {
		case string:
			requirements = append(requirements, item)
		case map[string]any:
			included, _ := item["include-group"].(string)
			requirements = append(requirements, p.groupRequirements(included, seen)...)
		}
	}
	return requirements
}
